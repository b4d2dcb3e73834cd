"""The service's error codes: what each proves about the call, its plain message and the next step."""

from mediastudio.backends.protocol import BackendError, NotRun, NotYet, Refused, Unfamiliar

# For each error code, its cause and the next step. In a cause, {} stands for the service's own text.
Messages = dict[str, tuple[str, str]]

_RECONNECT = "Connect again."
_WAITS = "It is tried again shortly."

_NEEDS_PERSON: Messages = {
    "not_connected": (
        "Hosted models need a CoreSpeed account.",
        "Connect one in the window.",
    ),
    "missing_authorization": ("CoreSpeed received no key.", _RECONNECT),
    "invalid_api_key": (
        "CoreSpeed does not accept this API key.",
        "Make a new one at app.corespeed.io/keys.",
    ),
    "invalid_jwt": ("The CoreSpeed sign-in has ended.", "Sign in again."),
    "no_active_org": (
        "This account has no organization yet.",
        "Open app.corespeed.io once, then sign in again.",
    ),
    "payment_required": ("CoreSpeed has a billing hold.", "Add credit at app.corespeed.io/billing."),
    "key_spend_limit_exceeded": (
        "This key has reached its monthly cap.",
        "Raise it at app.corespeed.io/keys.",
    ),
    "org_suspended": ("The organization is suspended.", "Ask CoreSpeed to lift that: credit will not."),
    "agent_suspended": ("This agent key is suspended.", "Ask the organization's admin."),
    "endpoint_not_found": ("There is no service at the address in the settings.", "Check that address."),
    "tool_not_found": ("Media is switched off for this account.", "Turn it on under Capability controls."),
}
_TRY_LATER: Messages = {
    "offline": ("CoreSpeed cannot be reached.", "Check the network."),
    "rate_limit_exceeded": ("CoreSpeed has had too many requests.", _WAITS),
    "rate_limited": ("CoreSpeed is throttling this tool.", _WAITS),
}
_NOT_YET: Messages = {
    "pricing_unavailable": ("This model has no rate at the moment.", "Try again soon."),
    "upload_failed": ("The upload failed. {}", "Check the network, then retry."),
}
_IN_DOUBT: Messages = {
    "no_reply": ("CoreSpeed's reply was lost or could not be read.", ""),
    "platform_db_unavailable": ("CoreSpeed had a passing fault.", ""),
    "upstream_unreachable": ("CoreSpeed could not reach the model's supplier.", ""),
    "upstream_response_invalid": ("The model's supplier gave a broken answer.", ""),
    "timeout": ("The model's supplier was too slow to answer.", ""),
    "cancelled": ("The call was cut off at CoreSpeed.", ""),
}
_FINAL: Messages = {
    "generation_failed": ("The model failed. {}", "Change the input, or retry."),
    "empty_output": ("The model finished without making a file.", "Change the input, or retry."),
    "generation_canceled": ("The job was canceled.", ""),
    "generation_expired": ("The job passed CoreSpeed's limit of 60 minutes.", "Ask for something smaller."),
    "job_not_found": ("CoreSpeed has no such job.", "Look at app.corespeed.io/media."),
    "files_gone": ("CoreSpeed no longer has this job's files.", "If they were moved, they are in Drive."),
    "upstream_error": ("The model's supplier refused. {}", "Change the input."),
    "invalid_arguments": ("CoreSpeed refused the call. {}", "Run `mediastudio doctor`."),
    "service_changed": ("CoreSpeed's tools are not as expected. {}", "Run `mediastudio doctor`."),
    "jwt_session_required": ("That needs a browser sign-in, not an API key.", "Sign in."),
    "approval_denied": ("The organization did not approve this. {}", "Ask its admin."),
    "too_large": ("That is too large for CoreSpeed. {}", "Use a smaller file, or a public https link."),
}
_CODES_BY_STATUS = {
    401: "invalid_api_key",
    404: "endpoint_not_found",
    413: "too_large",
    429: "rate_limit_exceeded",
}

KNOWN_CODES = _NEEDS_PERSON | _TRY_LATER | _NOT_YET | _IN_DOUBT | _FINAL


def failure(
    code: str | None, text: str = "", *, status: int = 200, wait: float | None = None
) -> BackendError:
    """Decides by the code, never by the text, which is only shown."""
    code = code or _CODES_BY_STATUS.get(status) or ("service_error" if status == 200 else f"http_{status}")
    text = " ".join(text.removeprefix("Error: ").split())[:600]
    text += "." if text[-1:].isalnum() else ""
    template, step = KNOWN_CODES.get(code, ("{}", ""))
    cause = template.format(text).strip() or f"CoreSpeed answered with {code}."
    if code in _NOT_YET:
        return NotYet(code, cause, step)
    if code in _NEEDS_PERSON or code in _TRY_LATER:
        return NotRun(code, cause, step, needs_person=code in _NEEDS_PERSON, wait=wait)
    if code in _IN_DOUBT or (code not in _FINAL and (status >= 500 or status == 408)):
        return BackendError(code, cause, retryable=True, wait=wait)
    return Refused(code, cause, step) if code in _FINAL or status != 200 else Unfamiliar(code, cause)


def missing_tool(name: str) -> BackendError:
    if name.startswith("drive__"):  # Only jobs that have files need Drive, so the queue is not held.
        return Refused(
            "drive_unavailable", "Drive is switched off for this account.", "Give a public https link."
        )
    return failure("tool_not_found")
