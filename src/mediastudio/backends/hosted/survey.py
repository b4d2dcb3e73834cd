"""Where the live service differs from what we assume, found with free calls that change nothing."""

from mediastudio.backends.hosted import assumptions
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.replies import Json, rows, text_of
from mediastudio.backends.protocol import BackendError

_MODEL_FIELDS = ("id", "name", "kind", "category", "price")
_JOB_FIELDS = ("job_id", "status", "model", "created_at")


async def differences(hosted: HostedBackend) -> list[str]:
    """Raises if the service cannot be reached or refuses the credential."""
    found = (await hosted.service.tools()).differences()
    models = await _sample(hosted, "media__list_models", {}, found)
    found += _in_rows("media__list_models", models, assumptions.MODEL_ROWS, _MODEL_FIELDS)
    jobs = await _sample(hosted, "media__list_jobs", {"limit": 1}, found)
    found += _in_rows("media__list_jobs", jobs, assumptions.JOB_ROWS, _JOB_FIELDS)
    for row in rows(models or {}, *assumptions.MODEL_ROWS)[:1]:
        model = await _sample(
            hosted, "media__get_model", {"model": text_of(row, *assumptions.MODEL_ID)}, found
        )
        missing = [name for name in ("input_schema", "price") if model is not None and name not in model]
        found += [f"media__get_model gives no {name}." for name in missing]
    return found


async def _sample(hosted: HostedBackend, tool: str, arguments: Json, found: list[str]) -> Json | None:
    try:
        return await hosted.service.read_patiently(tool, arguments)
    except BackendError as error:
        found.append(f"{tool} failed with {error.code}.")
        return None


def _in_rows(tool: str, reply: Json | None, names: tuple[str, ...], fields: tuple[str, ...]) -> list[str]:
    if reply is None:
        return []
    lines = [] if names[0] in reply else [f"{tool} gives no {names[0]}, but {', '.join(reply) or 'nothing'}."]
    return lines + [
        f"{tool} rows have no {name}."
        for row in rows(reply, *names)[:1]
        for name in fields
        if name not in row
    ]
