"""The task kind `burn-captions`, which makes a new video with captions drawn into it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.task_kind import Json, TaskRequest
from mediastudio.library.asset_writer import StagedFile
from mediastudio.library.library import Library
from mediastudio.media.progress import Report
from mediastudio.studio.tasks.asset_task import AssetTask, result_with
from mediastudio.studio.tasks.text_task import read_options
from mediastudio.studio.transcripts.captions import Captions, caption_rows
from mediastudio.timeline.caption_style import style_as_json, style_from_json
from mediastudio.timeline.model import Caption, CaptionWord

if TYPE_CHECKING:
    from mediastudio.timeline.segments import SegmentCache

# A caption's start, end and text, and perhaps the same three for each of its words.
_Timed = tuple[float, float, str]
_CaptionRows = list[tuple[float, float, str, list[_Timed]] | _Timed]


class BurnCaptionsTask(AssetTask):
    """It takes `asset`, and `captions`, each of which is a start, an end, its text and optionally its words.

    `style` has what is to differ from the saved style.
    `language` picks the sound track of a video that has one for each language.
    """

    name = "burn-captions"
    title = "Captions"
    activity = "Captioning"

    def __init__(self, library: Library, scratch: Path, captions: Captions, segments: "SegmentCache") -> None:
        super().__init__(library)
        self._segments = segments
        self._scratch = scratch
        self._captions = captions

    async def quote(self, request: TaskRequest) -> Quote:
        video = self.source_in(request.values)
        if video.kind != "video":
            raise StudioError("unsupported_type", f"{video.filename} is no video, so it takes no captions.")
        rows = read_options(_CaptionRows, request.values.get("captions"))
        style = style_from_json(request.values.get("style") or {}, await self._captions.style())
        values = {
            "captions": caption_rows([_caption(*row) for row in rows]),
            "style": style_as_json(style),
            "language": read_options(str, request.values.get("language") or ""),
        }
        return self.quote_for(video, values)

    def run(self, job: Job, report: Report) -> Json:
        from mediastudio.media.probe import probe
        from mediastudio.timeline.renderer import Encoding, render
        from mediastudio.timeline.sources import captioned

        asset_id = self.asset_id_for(job)
        if self.is_already_made(job):
            return result_with(self.library.records.get(asset_id))
        video = self.source_in(job.input)
        captions = [_caption(*row) for row in job.input["captions"]]
        style = style_from_json(job.input.get("style", {}))  # A job from an earlier version has none.
        timeline = captioned(self.library.files.path(video), captions, style, job.input["language"])
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            made = Path(folder, "made.mp4")
            encoding = Encoding(may_use_hardware=self.library.may_use_hardware)
            render(timeline, made, report, encoding, self._segments)
            staged = StagedFile.of(made, f"{PurePath(video.filename).stem}-captioned.mp4", probe(made))
            edit = {"name": "captions", "options": {}}
            return result_with(self.library.writer.add(staged, id=asset_id, source_id=video.id, edit=edit))


def _caption(start: float, end: float, text: str, words: Sequence[_Timed] = ()) -> Caption:
    return Caption(start, end, text, tuple(CaptionWord(*word) for word in words))
