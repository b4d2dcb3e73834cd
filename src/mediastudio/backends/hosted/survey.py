"""Where the live service differs from what we assume, found with free calls that change nothing."""

from mediastudio.backends.hosted import assumptions
from mediastudio.backends.hosted.backend import POLL_SECONDS, HostedBackend
from mediastudio.backends.hosted.replies import Json, rows, text_of
from mediastudio.backends.models import KINDS
from mediastudio.backends.protocol import BackendError

_MODEL_FIELDS = ("id", "name", "kind", "category", "price")
_JOB_FIELDS = ("job_id", "status", "model", "created_at")

_LIST_JOBS = {"limit": assumptions.JOBS_LISTED}
_LIST_VOICES = {"limit": 30, "page": 1, "licensed_only": True}
# The values that we choose ourselves. A paid tool cannot be tried, so these are held against its schema.
_OUR_VALUES: list[tuple[str, Json]] = [
    *(("media__list_models", {"kind": kind}) for kind in KINDS),
    ("media__generate", {"wait_seconds": assumptions.SUBMIT_WAIT_SECONDS}),
    ("media__get_result", {"wait_seconds": POLL_SECONDS}),
    ("media__list_jobs", _LIST_JOBS),
    ("media__list_voices", _LIST_VOICES),
    ("media__transcribe", {"timestamps": True, "language": "en", "tag_audio_events": False}),
]


async def differences(hosted: HostedBackend) -> list[str]:
    """Raises if the service cannot be reached or refuses the credential."""
    tools = await hosted.service.tools()
    found = tools.differences()
    for tool, arguments in _OUR_VALUES:
        found += tools.value_differences(tool, arguments)
    models = await _read_or_note(hosted, "media__list_models", {}, found)
    found += _missing_fields("media__list_models", models, assumptions.MODEL_ROWS, _MODEL_FIELDS)
    jobs = await _read_or_note(hosted, "media__list_jobs", _LIST_JOBS, found)
    found += _missing_fields("media__list_jobs", jobs, assumptions.JOB_ROWS, _JOB_FIELDS)
    if hosted.time_now() is None:
        found.append(
            "Its replies have no Date header, so a job whose reply was lost is never collected unasked."
        )
    # Only a job that has ended answers at once, whatever the wait.
    ended = [row for row in rows(jobs or {}, *assumptions.JOB_ROWS) if row.get("status") == "succeeded"]
    for row in ended[:1]:
        poll = {"job_id": text_of(row, *assumptions.JOB_ID), "wait_seconds": POLL_SECONDS}
        await _try_arguments(hosted, "media__get_result", poll, found)
    await _try_arguments(hosted, "media__list_models", {"kind": KINDS[0]}, found)
    await _try_arguments(hosted, "media__list_voices", _LIST_VOICES, found)
    for row in rows(models or {}, *assumptions.MODEL_ROWS)[:1]:
        model = await _read_or_note(
            hosted, "media__get_model", {"model": text_of(row, *assumptions.MODEL_ID)}, found
        )
        missing = [name for name in ("input_schema", "price") if model is not None and name not in model]
        found += [f"media__get_model gives no {name}." for name in missing]
    return found


async def _read_or_note(hosted: HostedBackend, tool: str, arguments: Json, found: list[str]) -> Json | None:
    try:
        return await hosted.service.read_patiently(tool, arguments)
    except BackendError as error:
        found.append(f"{tool} failed with {error.code}.")
        return None


async def _try_arguments(hosted: HostedBackend, tool: str, arguments: Json, found: list[str]) -> None:
    """For limits that the service enforces although its schema does not state them."""
    try:
        await hosted.service.read_patiently(tool, arguments)
    except BackendError as error:
        if error.code == "invalid_arguments":
            found.append(f"{tool} refuses the values that we send: {error.cause}")


def _missing_fields(
    tool: str, reply: Json | None, names: tuple[str, ...], fields: tuple[str, ...]
) -> list[str]:
    if reply is None:
        return []
    lines = [] if names[0] in reply else [f"{tool} gives no {names[0]}, but {', '.join(reply) or 'nothing'}."]
    return lines + [
        f"{tool} rows have no {name}."
        for row in rows(reply, *names)[:1]
        for name in fields
        if name not in row
    ]
