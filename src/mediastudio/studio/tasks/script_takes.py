"""What the task kinds that export a script have in common: its takes, its cover and its tags."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mediastudio.errors import Location
from mediastudio.jobs.job import TARGET, Job
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.target_file import target_in
from mediastudio.jobs.task_kind import Json, TaskRequest
from mediastudio.jobs.thread_task import ThreadTask
from mediastudio.library.asset import Asset
from mediastudio.media.progress import Report

if TYPE_CHECKING:
    from mediastudio.timeline.tags import SoundTags
    from mediastudio.voices.mixdown import MixLine


class ScriptInputs(NamedTuple):
    takes: list[Asset]  # One for each line.
    tags: "SoundTags"
    cover_caution: str | None


class ScriptExportTask(ThreadTask):
    """It takes `title` and `lines`, and optionally `author` and `cover`, which is a picture's id.

    Each line has `speaker`, `text`, `pause` and `take`, which is an asset's id.
    """

    icon = "export"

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

    def script_inputs(self, job: Job, is_audiobook: bool) -> ScriptInputs:
        from mediastudio.timeline.tags import SoundTags, square_cover

        files = self.library.records.inputs_of(job.id)
        cover = files.get(("cover",))
        tags = SoundTags(
            title=job.input["title"],
            author=job.input.get("author", ""),
            album=job.input["title"] if is_audiobook else "",
            is_audiobook=is_audiobook,
            cover=square_cover(self.library.files.path(cover)) if cover else b"",
        )
        return ScriptInputs(
            takes=[files["lines", place, "take"] for place in range(len(job.input["lines"]))],
            tags=tags,
            cover_caution=cover.caution if cover else None,
        )

    def mix_lines(
        self, lines: Sequence[Json], takes: Sequence[Asset], stop_if_canceled: Callable[[], None]
    ) -> "list[MixLine]":
        from mediastudio.voices.mixdown import MixLine

        mixed = []
        for line, take in zip(lines, takes, strict=True):
            stop_if_canceled()  # Each take is checked against its hash, and a book has thousands.
            path = self.library.files.path(take)
            mixed.append(
                MixLine(
                    speaker=line["speaker"],
                    text=line["text"],
                    path=path,
                    pause=line["pause"],
                    respelled=line.get("respelled", ""),
                )
            )
        return mixed


def in_steps(report: Report) -> Report:
    """Each change of progress is announced with the job's whole input, which for a book is long."""
    return lambda done: report(round(done * 200) / 200)
