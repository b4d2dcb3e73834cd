"""The task kind `export`, which saves an asset outside the library, converted if need be."""

from pathlib import Path
from typing import get_args

from mediastudio.errors import StudioError
from mediastudio.jobs.job import TARGET, Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.target_file import has_changed, target_in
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
