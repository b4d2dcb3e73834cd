"""The task kind `export`, which saves an asset outside the library, converted if need be."""

from pathlib import Path
from typing import get_args

from mediastudio.errors import StudioError
from mediastudio.jobs.job import TARGET, Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, TaskRequest
from mediastudio.library.exporting import RecipePlace
from mediastudio.library.names import unused_paths
from mediastudio.media.progress import Report
from mediastudio.studio.tasks.asset_task import AssetTask


class ExportTask(AssetTask):
    """It takes `asset`, a `target` from `target_for`, and optionally `recipe`."""

    name = "export"
    title = "Export"
    activity = "Exporting"
    icon = "export"
    takes_unconfirmed = True

    async def quote(self, request: TaskRequest) -> Quote:
        source = self.source_in(request.values)
        recipe = request.values.get("recipe", "none")
        if recipe not in get_args(RecipePlace):
            raise StudioError("invalid_input", f"recipe is one of: {', '.join(get_args(RecipePlace))}.")
        return self.quote_for(source, {TARGET: target_in(request), "recipe": recipe})

    def run(self, job: Job, report: Report) -> Json:
        path = Path(job.input[TARGET]["path"])
        if has_changed(job.input[TARGET]):
            path = next(unused_paths(path.parent, path.name))
        saved = self.library.exporter.save(self.source_in(job.input), path, job.input["recipe"], report)
        return {"saved": [str(saved)]}

    def has_result(self, job: Job) -> bool:
        return all(Path(saved).exists() for saved in (job.result or {})["saved"])

    def result_value(self, job: Job) -> str:
        return str((job.result or {})["saved"][0])


def target_for(path: Path, *companions: Path) -> Json:
    """Where a job is to write, with what is there now. `companions` are written beside `path`."""
    files = [file.absolute() for file in (path, *companions)]
    return {"path": str(files[0]), "found": {str(file): _stamp(file) for file in files}}


def target_in(request: TaskRequest) -> Json:
    """A step may give a plain path instead."""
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
