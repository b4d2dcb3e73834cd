"""What the task kinds that export a script have in common: its takes, its cover and its tags."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import TARGET, Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.target_file import target_in
from mediastudio.jobs.task_kind import Json, TaskRequest, work_key
from mediastudio.jobs.thread_task import ThreadTask
from mediastudio.library.asset import Asset, joined_cautions
from mediastudio.library.asset_writer import StagedFile
from mediastudio.library.library import Library
from mediastudio.library.records import batches
from mediastudio.media.progress import Report
from mediastudio.studio.tasks.asset_task import result_of_job

if TYPE_CHECKING:
    from mediastudio.timeline.tags import SoundTags
    from mediastudio.voices.mixdown import MixLine


_TAKES_AT_ONCE = 200


class ScriptInputs(NamedTuple):
    tags: "SoundTags"
    cover_caution: str | None


class ScriptExportTask(ThreadTask):
    """It takes `title` and `lines`, and optionally `author` and `cover`, which is a picture's id.

    Each line has `speaker`, `pause` and `take`, which is an asset's id. It has its `text` if that is needed.
    """

    icon = "export"

    def __init__(self, library: Library, scratch: Path) -> None:
        super().__init__(library)
        self.scratch = scratch

    async def quote(self, request: TaskRequest) -> Quote:
        values: Json = request.values
        if TARGET in values:
            values = values | {TARGET: target_in(request)}
        files: dict[Location, str] = {
            ("lines", place, "take"): line["take"] for place, line in enumerate(values["lines"])
        }
        if values.get("cover"):
            files["cover",] = values["cover"]
        return self.free_quote(values, subject=values["title"], assets=files)

    def key_of(self, quote: Quote) -> str:
        """Takes count by their ids. Work is shared only while it is under way, so that loses nothing."""
        return work_key(quote.task, quote.model.id, quote.values)

    def script_inputs(self, job: Job, is_audiobook: bool) -> ScriptInputs:
        from mediastudio.timeline.tags import SoundTags, square_cover

        cover = self.library.records.get(job.input["cover"]) if job.input.get("cover") else None
        tags = SoundTags(
            title=job.input["title"],
            author=job.input.get("author", ""),
            album=job.input["title"] if is_audiobook else "",
            is_audiobook=is_audiobook,
            cover=square_cover(self.library.files.path(cover)) if cover else b"",
        )
        return ScriptInputs(tags=tags, cover_caution=cover.caution if cover else None)

    def takes_of(self, lines: Sequence[Json]) -> Iterator[Asset]:
        """One for each line. They are read a few at a time, since a book has thousands."""
        for batch in batches(lines, _TAKES_AT_ONCE):
            found = {
                take.id: take for take in self.library.records.with_ids([line["take"] for line in batch])
            }
            for line in batch:
                if line["take"] not in found:
                    raise StudioError("asset_not_found", "A line's take has been deleted. Speak it again.")
                yield found[line["take"]]

    def mix_lines(self, lines: Sequence[Json], stop_if_canceled: Callable[[], None]) -> "list[MixLine]":
        from mediastudio.voices.mixdown import MixLine

        mixed = []
        for line, take in zip(lines, self.takes_of(lines), strict=True):
            stop_if_canceled()  # Each take is checked against its hash, which adds up.
            path = self.library.files.path(take)
            mixed.append(
                MixLine(
                    speaker=line["speaker"],
                    text=line.get("text", ""),
                    path=path,
                    pause=line["pause"],
                    respelled=line.get("respelled", ""),
                )
            )
        return mixed

    def caution_on(self, lines: Sequence[Json], cover_caution: str | None = None) -> str | None:
        takes = self.library.records.caution_on([line["take"] for line in lines])
        return joined_cautions([takes, cover_caution])

    def add_to_library(self, job: Job, number: int, path: Path, caution: str | None) -> None:
        """As the job's result it has every take as a source, and so their cost."""
        from mediastudio.media.probe import probe

        earlier = self.library.records.of_jobs([job.id])[job.id]
        if any(asset.job_output == number for asset in earlier):
            return
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            copy = Path(shutil.copy(path, folder))
            staged = StagedFile.of(copy, path.name, probe(copy))
            asset = self.library.writer.add(staged, **result_of_job(job, number))
        if asset.caution != caution:  # One speaker's track, or one chapter, may lack the other voices.
            self.library.records.change(asset.id, caution=caution)


def in_steps(report: Report) -> Report:
    """Each change of progress is announced with the job's whole input, which for a book is long."""
    return lambda done: report(round(done * 200) / 200)
