"""The service's error codes, sorted by what each proves about the call."""

from mediastudio.backends.protocol import NotRun, Refused
from mediastudio.errors import StudioError

_NEEDS_PERSON = {
    "missing_authorization": "CoreSpeed received no key. Connect with an API key.",
    "invalid_api_key": "CoreSpeed does not accept this API key. Make a new one at app.corespeed.io/keys.",
    "invalid_jwt": "CoreSpeed does not accept this credential. Connect with an API key.",
    "no_active_org": "This account has no organization yet. Open app.corespeed.io once.",
    "payment_required": "CoreSpeed has a billing hold. Add credit at app.corespeed.io/billing.",
    "key_spend_limit_exceeded": "This key has reached its monthly cap. Raise it at app.corespeed.io/keys.",
    "org_suspended": "The organization is suspended. Ask CoreSpeed to lift that.",
    "agent_suspended": "This agent key is suspended. Ask the organization's admin.",
    "endpoint_not_found": "There is no service at this URL. Check MEDIASTUDIO_SERVICE_URL.",
    "tool_not_found": "Media is switched off for this key. Turn it on under Capability controls.",
}
_TRY_LATER = {
    "rate_limit_exceeded": "CoreSpeed asks us to slow down.",
    "rate_limited": "CoreSpeed asks us to slow down.",
}
_IN_DOUBT = {
    "platform_db_unavailable",
    "upstream_unreachable",
    "upstream_response_invalid",
    "timeout",
    "cancelled",
}
_CODES_BY_STATUS = {401: "invalid_api_key", 404: "endpoint_not_found", 429: "rate_limit_exceeded"}


def failure(code: str | None, text: str, *, status: int = 200, wait: float | None = None) -> StudioError:
    """Decides by the code, never by the text, which is only shown."""
    code = code or _CODES_BY_STATUS.get(status) or ("service_error" if status == 200 else f"http_{status}")
    text = " ".join(text.removeprefix("Error: ").split())[:600] or f"CoreSpeed answered with {code}."
    if code in _NEEDS_PERSON:
        return NotRun(code, _NEEDS_PERSON[code], needs_person=True)
    if code in _TRY_LATER:
        return NotRun(code, _TRY_LATER[code], wait=wait)
    if code in _IN_DOUBT or status >= 500 or status == 408:
        return StudioError(code, text, retryable=True)
    return Refused(code, text)


def offline() -> NotRun:
    return NotRun("offline", "CoreSpeed cannot be reached.")


def no_key() -> NotRun:
    message = "Hosted models need a CoreSpeed API key. Connect in the window, or set CORESPEED_API_KEY."
    return NotRun("not_connected", message, needs_person=True)


def no_reply() -> StudioError:
    return StudioError("no_reply", "CoreSpeed's reply was lost or could not be read.", retryable=True)
