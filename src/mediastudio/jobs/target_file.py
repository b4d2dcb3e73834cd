"""The file outside the library that a job writes, and what stood at its path when the job was queued."""

from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.jobs.job import TARGET
from mediastudio.jobs.task_kind import Json, TaskRequest


def target_for(path: Path, *companions: Path) -> Json:
    """Where a job is to write, with what is there now. `companions` are written beside `path`."""
    files = [file.absolute() for file in (path, *companions)]
    return {"path": str(files[0]), "found": {str(file): _stamp(file) for file in files}}


def target_in(request: TaskRequest) -> Json:
    """A request gives either the result of `target_for` or a plain path."""
    target = request.values.get(TARGET)
    if isinstance(target, dict):
        return target
    if not isinstance(target, str) or not (request.paths_from or Path(target).is_absolute()):
        raise StudioError("invalid_input", "target is required: the full path of the file to write.")
    return target_for((request.paths_from or Path()) / target)


def has_changed(target: Json) -> bool:
    """A job that a kill left behind may run days later, and must not replace what was saved meanwhile."""
    return any(_stamp(Path(name)) not in (None, stamp) for name, stamp in target["found"].items())


def _stamp(path: Path) -> list[int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]
