"""The task kind `join`, which puts videos, or sounds, one after another."""

import itertools
from collections.abc import Sequence
from pathlib import Path, PurePath

from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, TaskRequest
from mediastudio.library.asset import Asset
from mediastudio.library.edits import format_for_edit
from mediastudio.library.joining import join_problem
from mediastudio.media.formats import RENDERED_FORMATS
from mediastudio.media.progress import Report
from mediastudio.studio.tasks.render import RenderPlan, RenderTask


class JoinTask(RenderTask):
    """It takes `assets`, which are ids in order, and optionally a `format` such as `m4a`."""

    name = "join"
    title = "Join"
    activity = "Joining"

    async def quote(self, request: TaskRequest) -> Quote:
        ids = request.values.get("assets")
        if not isinstance(ids, list) or not all(isinstance(each, str) for each in ids):
            raise StudioError("invalid_input", "assets is required: a list of assets' ids.")
        assets = [self.library.records.get(each) for each in ids]
        if problem := join_problem(assets):
            raise StudioError("invalid_input", problem)
        format = str(request.values.get("format") or _common_format(assets)).lower().lstrip(".")
        if f".{format}" not in (formats := RENDERED_FORMATS[assets[0].kind]):
            message = f"Cannot join {assets[0].kind} as .{format[:20]}. Use {', '.join(formats)}."
            raise StudioError("unsupported_format", message)
        name = f"{PurePath(assets[0].filename).stem}-joined.{format}"
        return self.free_quote(
            {"assets": ids, "format": format, "name": name},
            subject=name,
            assets={("assets", place): each for place, each in enumerate(ids)},
        )

    def run(self, job: Job, report: Report) -> Json:
        result = super().run(job, report)
        [joined] = self.library.records.of_jobs([job.id])[job.id]
        self.library.labels.inherit(joined, job.input["assets"])
        return result

    def plan_render(self, job: Job, files: dict[Location, Path]) -> RenderPlan:
        from mediastudio.timeline.sources import joined

        timeline = joined([files["assets", place] for place in range(len(job.input["assets"]))])
        durations = [clip.duration for clip in timeline.pictures or timeline.sounds]
        edges = [round(edge, 3) for edge in itertools.accumulate(durations, initial=0)]
        shots = [{"start": start, "end": end} for start, end in itertools.pairwise(edges)]
        return RenderPlan(timeline, filename=job.input["name"], facts={"shots": shots})


def _common_format(assets: Sequence[Asset]) -> str:
    formats = {format_for_edit(asset) for asset in assets}
    if len(formats) == 1:
        return formats.pop()
    return "mp4" if assets[0].kind == "video" else "flac"
