"""The task kind `burn-captions`, which makes a new video with captions drawn into it."""

import tempfile
from pathlib import Path, PurePath

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, TaskRequest
from mediastudio.library.asset_writer import StagedFile
from mediastudio.library.library import Library
from mediastudio.media.progress import Report
from mediastudio.studio.tasks.asset_task import AssetTask, result_with
from mediastudio.studio.tasks.text_task import read_options
from mediastudio.timeline.model import Caption, CaptionStyle

Captions = list[tuple[float, float, str]]


class BurnCaptionsTask(AssetTask):
    """It takes `asset`, and `captions`, each of which is a start, an end and its text.

    `language` picks the sound track of a video that has one for each language.
    """

    name = "burn-captions"
    title = "Captions"
    activity = "Captioning"

    def __init__(self, library: Library, scratch: Path) -> None:
        super().__init__(library)
        self._scratch = scratch

    async def quote(self, request: TaskRequest) -> Quote:
        video = self.source_in(request.values)
        if video.kind != "video":
            raise StudioError("unsupported_type", f"{video.filename} is no video, so it takes no captions.")
        captions = read_options(Captions, request.values.get("captions"))
        language = read_options(str, request.values.get("language") or "")
        return self.quote_for(
            video, {"captions": [list(caption) for caption in captions], "language": language}
        )

    def run(self, job: Job, report: Report) -> Json:
        from mediastudio.media.probe import probe
        from mediastudio.timeline.renderer import Encoding, render
        from mediastudio.timeline.sources import captioned

        asset_id = self.asset_id_for(job)
        if self.is_already_made(job):
            return result_with(self.library.records.get(asset_id))
        video = self.source_in(job.input)
        captions = [Caption(start, end, text) for start, end, text in job.input["captions"]]
        timeline = captioned(self.library.files.path(video), captions, CaptionStyle(), job.input["language"])
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            made = Path(folder, "made.mp4")
            render(timeline, made, report, Encoding(may_use_hardware=self.library.may_use_hardware))
            staged = StagedFile.of(made, f"{PurePath(video.filename).stem}-captioned.mp4", probe(made))
            edit = {"name": "captions", "options": {}}
            return result_with(self.library.writer.add(staged, id=asset_id, source_id=video.id, edit=edit))
