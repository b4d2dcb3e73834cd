"""The task kind `render-edit`, which makes a file of a recording without what was cut from it."""

import asyncio
import dataclasses
import itertools
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.backends.protocol import Output
from mediastudio.cuts.output import OTIO, TEXTS, EditOutput
from mediastudio.errors import Location
from mediastudio.jobs.job import FACTS, TARGET, Job
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.jobs.target_file import has_changed, target_in
from mediastudio.jobs.task_kind import FetchOutput, Json, TaskRequest
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.asset_writer import StagedFile
from mediastudio.library.disk import write_whole, writing_to
from mediastudio.library.library import Library
from mediastudio.library.names import clean_name
from mediastudio.library.recipes import PACKED_TRANSCRIPT
from mediastudio.media.progress import Report
from mediastudio.studio.events import Events, WordsChanged
from mediastudio.studio.tasks.render import RenderPlan, RenderTask
from mediastudio.studio.tasks.text_task import read_options
from mediastudio.studio.transcripts.edit_previews import EditPreviews
from mediastudio.timeline.model import Timeline
from mediastudio.transcripts.edit import Edit
from mediastudio.transcripts.exporting import write_transcript
from mediastudio.transcripts.stored import packed, unpacked
from mediastudio.transcripts.transcript import Transcript

if TYPE_CHECKING:
    from mediastudio.cuts.finishing import FinishedEdit
    from mediastudio.timeline.segments import SegmentCache

_RECORDING = ("asset",)


class RenderEditTask(RenderTask):
    """It takes `asset`, a `packed_transcript` with its edit, and `output`, which has `EditOutput`'s fields.

    With a `target` it writes that file and adds nothing to the library. Otherwise it makes an asset.
    """

    name = "render-edit"
    title = "Edit"
    icon = "export"

    def __init__(
        self,
        library: Library,
        scratch: Path,
        segments: "SegmentCache",
        previews: EditPreviews,
        events: Events,
    ) -> None:
        super().__init__(library, scratch, segments)
        self._previews = previews
        self._events = events

    async def quote(self, request: TaskRequest) -> Quote:
        given = request.values
        recording = self.library.records.get(read_options(str, given.get("asset")))
        transcript = await asyncio.to_thread(unpacked, read_options(str, given.get(PACKED_TRANSCRIPT)))
        wanted = read_options(EditOutput, given.get("output") or {})
        output = await self._previews.settled(recording, wanted)
        transcript = dataclasses.replace(transcript, edit=_as_rendered(transcript.edit, output))
        await self._previews.finished(
            recording, transcript, output
        )  # This refuses an edit that cannot be made.
        bumpers = transcript.edit.asset_ids
        values = {
            "asset": recording.id,
            "bumpers": bumpers,
            PACKED_TRANSCRIPT: await asyncio.to_thread(packed, transcript),
            "output": dataclasses.asdict(output) | {"layout": output.layout._asdict()},
            "name": clean_name(f"{output.stem_for(recording)}.{output.format}", ""),
        }
        assets: dict[Location, str] = {("bumpers", place): each for place, each in enumerate(bumpers)}
        quote = self.free_quote(
            values, subject=recording.filename, assets={_RECORDING: recording.id} | assets
        )
        if TARGET in given:
            return dataclasses.replace(quote, values=values | {TARGET: target_in(request)})
        return dataclasses.replace(quote, reuse=ReusePolicy.ANY)

    def plan_render(self, job: Job, files: dict[Location, Path]) -> RenderPlan:
        return RenderPlan(self._finished(job, files).timeline, filename=job.input["name"], facts={})

    def run(self, job: Job, report: Report) -> Json:
        edit = self._finished(job, self.input_files(job, report))
        facts = {FACTS: {"duration": round(edit.transcript.duration, 3)}}
        if TARGET in job.input:
            saved = self._write(job, edit, _target_now(job), report)
            return facts | {"saved": [str(path) for path in saved]}
        self._add_to_library(job, edit, report)
        return facts

    async def collect(self, job: Job, outputs: Sequence[Output], fetch: FetchOutput) -> Json:
        if TARGET not in job.input:
            self._events.send(WordsChanged())
        return await super().collect(job, outputs, fetch)

    def has_result(self, job: Job) -> bool:
        if TARGET in job.input:
            return all(Path(saved).exists() for saved in (job.result or {})["saved"])
        return bool(job.assets) and not any(asset.trashed_at for asset in job.assets)

    def result_value(self, job: Job) -> str:
        return str((job.result or {})["saved"][0]) if TARGET in job.input else job.assets[0].id

    def _finished(self, job: Job, files: dict[Location, Path]) -> "FinishedEdit":
        from mediastudio.cuts.finishing import finish

        return finish(
            recording=files[_RECORDING],
            transcript=unpacked(job.input[PACKED_TRANSCRIPT]),
            files={each: files["bumpers", place] for place, each in enumerate(job.input["bumpers"])},
            output=_output_of(job),
            backdrops=self._previews.backdrops,
        )

    def _write(self, job: Job, edit: "FinishedEdit", target: Path, report: Report) -> list[Path]:
        """Returns `target`, then the subtitles beside it, and then the media of an OpenTimelineIO file."""
        output = _output_of(job)
        media: list[Path] = []
        if output.format == OTIO:
            media = _write_otio(edit.timeline, target, report)
        elif output.format in TEXTS:
            _write_text(edit.written, target, output)
        else:
            write_whole(target, lambda new: self.render_to(edit.timeline, new, report))
        saved = files_of(target, output)
        for beside in saved[1:]:
            _write_text(edit.written, beside, output)
        return [*saved, *media]

    def _add_to_library(self, job: Job, edit: "FinishedEdit", report: Report) -> None:
        """A job that is run again after a kill adds only what is missing."""
        output = _output_of(job)
        made = {asset.job_output: asset for asset in self.library.records.of_jobs([job.id])[job.id]}
        with tempfile.TemporaryDirectory(dir=self._scratch) as scratch:
            target = Path(scratch, "made", job.input["name"])
            files = files_of(target, output)
            if len(made) < len(files):
                self._write(job, edit, target, report)
                if output.format == OTIO:  # An asset is one file, and this needs its media.
                    files[0] = Path(
                        shutil.make_archive(str(Path(scratch, target.stem)), "zip", target.parent)
                    )
                for place, file in enumerate(files):
                    made[place] = made.get(place) or self._add(job, place, file)
        self.library.labels.inherit(made[0], [job.input["asset"]])
        if output.is_rendered:
            self.library.transcripts.add(
                transcript_id=f"trn_{job.id.removeprefix('job_')}",
                asset_id=made[0].id,
                transcript=edit.transcript,
                maker="Clip" if output.within else "Edit",
                requester=job.requester,
            )

    def _add(self, job: Job, place: int, file: Path) -> Asset:
        return self.library.writer.add(
            StagedFile.of(file, file.name, self.library.sniffer.identify(file, file.name)),
            job_id=job.id,
            job_output=place,
            owner=job.requester,
            temporary=job.requester != PERSON,
        )


def files_of(target: Path, output: EditOutput) -> list[Path]:
    """`target`, and then the subtitles that go beside it."""
    has_subtitles = output.subtitles not in ("", output.format)
    return [target, target.with_suffix(f".{output.subtitles}")] if has_subtitles else [target]


def unused_target(target: Path, output: EditOutput) -> Path:
    """If a name is taken, its files all get one number, so that they still belong together."""
    numbered = (target.with_stem(f"{target.stem}-{number}") for number in itertools.count(2))
    candidates = itertools.chain([target], numbered)
    return next(each for each in candidates if not any(file.exists() for file in files_of(each, output)))


def _as_rendered(edit: Edit, output: EditOutput) -> Edit:
    """What is neither heard nor seen must not make the same work look new, or enter its lineage."""
    edit = dataclasses.replace(edit, proposals=(), longest_pause=None)
    return dataclasses.replace(edit, intro=None, outro=None, chapters=()) if output.within else edit


def _output_of(job: Job) -> EditOutput:
    return read_options(EditOutput, job.input["output"])


def _target_now(job: Job) -> Path:
    """What was saved there since the job was queued is not replaced."""
    target = Path(job.input[TARGET]["path"])
    return unused_target(target, _output_of(job)) if has_changed(job.input[TARGET]) else target


def _write_text(transcript: Transcript, target: Path, output: EditOutput) -> None:
    format = target.suffix.lower().removeprefix(".")
    write_whole(target, lambda new: write_transcript(transcript, target.stem, format, new, output.layout))


def _write_otio(timeline: Timeline, target: Path, report: Report) -> list[Path]:
    from mediastudio.timeline.otio import export_otio

    with writing_to(target):
        text, media = export_otio(timeline, target, target.stem, report=report)
    write_whole(target, lambda new: new.write_text(text, encoding="utf-8"))
    return media
