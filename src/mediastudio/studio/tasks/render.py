"""The base of the task kinds whose result is a rendered timeline."""

import abc
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mediastudio.errors import Location
from mediastudio.jobs.job import FACTS, Job
from mediastudio.jobs.task_kind import Json
from mediastudio.jobs.thread_task import ThreadTask
from mediastudio.library.asset_writer import StagedFile
from mediastudio.library.library import Library
from mediastudio.media.progress import Report
from mediastudio.studio.tasks.asset_task import result_of_job
from mediastudio.timeline.model import Timeline

if TYPE_CHECKING:
    from mediastudio.timeline.segments import SegmentCache


class RenderPlan(NamedTuple):
    timeline: Timeline
    filename: str  # Its extension names the format.
    facts: Json  # What the job's result says besides, such as when each shot starts.


class RenderTask(ThreadTask):
    """The result has each of the job's files as a source, and so their cost and their cautions.

    Rendered segments are kept, so a job that is run again after a kill or an edit encodes only what is new.
    """

    activity = "Rendering"

    def __init__(self, library: Library, scratch: Path, segments: "SegmentCache") -> None:
        super().__init__(library)
        self._scratch = scratch
        self._segments = segments

    @abc.abstractmethod
    def plan_render(self, job: Job, files: dict[Location, Path]) -> RenderPlan:
        """`files` has the path of the asset at each place in the job's input. It may block."""

    def run(self, job: Job, report: Report) -> Json:
        from mediastudio.media.probe import probe

        plan = self.plan_render(job, self.input_files(job, report))
        if not self.library.records.of_jobs([job.id])[job.id]:
            with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
                made = Path(folder, "made").with_suffix(Path(plan.filename).suffix)
                self.render_to(plan.timeline, made, report)
                staged = StagedFile.of(made, plan.filename, probe(made))
                self.library.writer.add(staged, **result_of_job(job, place=0))
        return {FACTS: plan.facts | {"duration": round(plan.timeline.duration, 3)}}

    def input_files(self, job: Job, report: Report) -> dict[Location, Path]:
        return {
            location: self.library.files.path(asset, lambda _fraction: report(0))
            for location, asset in self.library.records.inputs_of(job.id).items()
        }

    def render_to(self, timeline: Timeline, target: Path, report: Report) -> None:
        from mediastudio.timeline.renderer import Encoding, render

        encoding = Encoding(may_use_hardware=self.library.may_use_hardware)
        render(timeline, target, report, encoding, self._segments)
