"""Where a command puts a transcript: in a file, in a folder or on stdout."""

import functools
import os
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from mediastudio.cli.captions import captions_option
from mediastudio.cli.job_progress import failure_of
from mediastudio.cli.output import ResultFailure, print_json, print_lines, showing_progress, tell
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import Asset
from mediastudio.studio.requests.files import check_writable, names_folder
from mediastudio.studio.requests.transcripts import LONGEST_LINE, MOST_LINES, SHORTEST_LINE, subtitle_layout
from mediastudio.transcripts import exporting
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout

if TYPE_CHECKING:
    from mediastudio.library.transcripts import OpenedTranscript
    from mediastudio.studio.studio import Studio

F = TypeVar("F", bound=Callable[..., Any])

_STDOUT = ("-", "/dev/stdout")
_OPTIONS = (
    click.option(
        "-o", "--output", metavar="PATH", help="Its extension picks the format. A folder for several."
    ),
    click.option(
        "--format",
        type=click.Choice([*exporting.FORMATS, "mp4"], case_sensitive=False),
        help="For stdout or a folder. mp4 burns the captions into a video.",
    ),
)
_LAYOUT_OPTIONS = (
    click.option(
        "--line-length",
        type=click.IntRange(SHORTEST_LINE, LONGEST_LINE),
        help="Of a subtitle, in characters. Default 42.",
    ),
    click.option(
        "--lines",
        type=click.IntRange(1, MOST_LINES),
        default=USUAL_LAYOUT.lines,
        help="In a subtitle. Default 2.",
    ),
    click.option("--name-speakers", is_flag=True, help="Open each turn's subtitle with its speaker."),
)
language_option = click.option(
    "--language", metavar="CODE", help="Use its translation into this, such as fr."
)


def layout_options(command: F) -> F:
    """Adds the options whose values `subtitle_layout` takes."""
    for option in reversed(_LAYOUT_OPTIONS):
        command = option(command)
    return command


def destination_options(command: F) -> F:
    """Adds the options whose values `Destination.of` takes."""
    for option in reversed((*_OPTIONS, layout_options, captions_option)):
        command = option(command)
    return command


class Destination(NamedTuple):
    path: Path | None = None  # None is stdout.
    is_folder: bool = False
    format: str = "txt"
    layout: Layout = USUAL_LAYOUT
    is_one_of_several: bool = False
    style: dict[str, Any] | None = None  # What is to differ from the saved caption style.

    @classmethod
    def of(
        cls,
        output: str | None,
        *,
        format: str | None = None,
        line_length: int | None = None,
        lines: int = USUAL_LAYOUT.lines,
        name_speakers: bool = False,
        captions: dict[str, Any] | None = None,
        is_one_of_several: bool = False,
    ) -> "Destination":
        output = None if output in _STDOUT else output
        path = Path(output).expanduser().absolute() if output else None
        if path and path.exists() and not (path.is_file() or path.is_dir()):  # Saving would replace it.
            raise click.UsageError(f"{output} is a device or a pipe. Leave out -o to print the transcript.")
        is_folder = bool(output and (is_one_of_several or names_folder(output)))
        extension = path.suffix.lower().lstrip(".") if path else ""
        if is_folder and extension not in exporting.FORMATS:
            extension = ""
        if format and path and not is_folder and format != (extension or "txt"):
            raise click.UsageError(f"-o picks the format by its extension, so end it with .{format}.")
        if format in ("docx", "mp4") and not path:
            raise click.UsageError(f"A .{format} file cannot be printed. Give -o.")
        if captions and (format or extension) != "mp4":
            raise click.UsageError("--captions styles captions that are burned in, so end -o with .mp4.")
        return cls(
            path=path,
            is_folder=is_folder,
            format=format or extension or "txt",
            layout=subtitle_layout(line_length=line_length, lines=lines, name_speakers=name_speakers),
            is_one_of_several=is_one_of_several,
            style=captions,
        )

    def check_is_not_among(self, sources: Sequence[str]) -> None:
        named = {os.path.realpath(Path(source).expanduser()) for source in sources}
        if self.path and not self.is_folder and os.path.realpath(self.path) in named:
            raise click.UsageError("-o would replace the recording itself. Give another name.")

    def check(self, asset: Asset) -> None:
        """Refuses now what would otherwise fail after the work is done and paid for."""
        from mediastudio.studio.transcripts.transcript_exports import check_format

        check_format(self.format, asset)
        if self.path:
            check_writable(self.path if self.is_folder else self.path.parent)

    async def deliver(
        self, studio: "Studio", opened: "OpenedTranscript", *, is_quiet: bool
    ) -> dict[str, Any]:
        """Saves or prints it, and returns its JSON export with its ids and where it was saved."""
        listed = opened.listed
        result = exporting.as_json(opened.transcript) | {
            "transcript_id": listed.id,
            "asset_id": listed.asset.id,
        }
        result["filename"] = listed.asset.filename
        if self.path:
            try:
                result["saved"] = [str(await self._save(studio, opened, self.path))]
            except StudioError as error:
                safe = f"The transcript is safe: `transcripts export {listed.id}` saves it."
                raise ResultFailure(error.code, f"{error.message} {safe}", result) from error
        if self.path and not is_quiet:
            print_lines(result["saved"])
        elif not is_quiet:
            self._print(opened)
        return result

    async def _save(self, studio: "Studio", opened: "OpenedTranscript", path: Path) -> Path:
        asset = opened.listed.asset
        if self.is_folder:
            path = await studio.transcript_exports.free_path(path, PurePath(asset.filename).stem, self.format)
        with showing_progress() as progress:
            return await studio.transcript_exports.save(
                asset,
                opened.transcript,
                target=path,
                layout=self.layout,
                style=self.style,
                report=functools.partial(progress, "Captioning"),
            )

    def _print(self, opened: "OpenedTranscript") -> None:
        transcript = opened.transcript
        name = opened.listed.asset.filename
        if self.format == "json":
            print_json(exporting.as_json(transcript))
            return
        text = exporting.as_format(transcript, PurePath(name).stem, self.format, self.layout)
        lines = [f"==> {name} <==", *text.splitlines(), ""] if self.is_one_of_several else text.splitlines()
        print_lines(lines)


async def deliver_transcript(
    studio: "Studio",
    jobs: Sequence[Job],
    destination: Destination,
    *,
    as_json: bool,
    tell_note: Callable[[str], None] = tell,
) -> dict[str, Any]:
    """Prints or saves what `jobs` made, which are the finished parts of one recording."""
    from mediastudio.studio.tasks.text_task import transcript_id

    if unsuccessful := [job for job in jobs if job.state is not State.SUCCEEDED]:
        first = unsuccessful[0]
        failure = await failure_of(studio, first)
        if len(unsuccessful) == len(jobs):
            raise failure
        count = f"{len(unsuccessful)} of {len(jobs)} parts did not succeed."
        kept = f"The others are paid for: `transcripts export {transcript_id(first)}` gives them."
        again = f" `jobs retry {first.id}` adds this one." if first.is_finished else ""
        raise ResultFailure(failure.code, f"{count} {failure.message} {kept}{again}", failure.result)
    opened = await studio.transcripts.open(transcript_id(jobs[0]))
    tell_transcript_notes(opened, tell_note)
    return await destination.deliver(studio, opened, is_quiet=as_json) | {"job_id": jobs[0].id}


def tell_transcript_notes(opened: "OpenedTranscript", tell_note: Callable[[str], None] = tell) -> None:
    """Says on stderr what the transcript lacks, and passes its notes to `tell_note`."""
    if not opened.transcript.words:
        tell(f"There is no speech in {opened.listed.asset.filename}.")
    if missing := opened.listed.missing_parts:
        tell(f"Part {', '.join(map(str, missing))} of {opened.listed.asset.filename} is not transcribed yet.")
    for note in opened.transcript.notes:
        tell_note(note)
