"""The commands `transcripts cut` and `transcripts clip`, which edit a recording by its words."""

import functools
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar, get_args

import click

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.cli.captions import captions_option
from mediastudio.cli.consent import tell_downloads
from mediastudio.cli.delivery import tell_cautions
from mediastudio.cli.options import json_option, parsed_with
from mediastudio.cli.output import ResultFailure, print_json, print_lines, print_table, showing_progress, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.cli.transcript_output import language_option, layout_options
from mediastudio.cuts.output import SHAPES, SUBTITLES, ClipFit, EditOutput
from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.studio.requests.edits import target_named, with_clip_defaults
from mediastudio.studio.requests.files import asset_named
from mediastudio.studio.requests.transcripts import subtitle_layout, transcript_named
from mediastudio.transcripts.cutting import cut_text, cuts_as_json
from mediastudio.transcripts.phrases import Moment, span_between
from mediastudio.transcripts.times import clock, read_time
from mediastudio.transcripts.transcript import Transcript

if TYPE_CHECKING:
    from pathlib import Path

    from mediastudio.library.transcripts import OpenedTranscript
    from mediastudio.studio.studio import Studio
    from mediastudio.studio.transcripts.editing import ChangedEdit

F = TypeVar("F", bound=Callable[..., Any])

_LONGEST_SHOWN = 60  # Characters of a cut's text, in the table.


def _moment(text: str) -> Moment:
    """A time such as 1:30, or else words."""
    with suppress(StudioError):
        return read_time(text)
    return text


def _chapters(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> tuple[Any, ...]:
    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"write it as 12:30=Title or as words=Title, not “{text[:80]}”.")
    pairs = (text.partition("=") for text in given)
    return tuple((_moment(start), title) for start, _, title in pairs)


def _focus(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        across, down = map(float, text.split(","))
        return across, down
    raise StudioError("invalid_input", f"write it as two numbers such as 0.3,0.5, not “{text[:40]}”.")


_OUTPUT_OPTIONS = (
    click.option(
        "-o", "--output", "path", metavar="PATH", help="Its extension picks the format. Or a folder."
    ),
    click.option("--format", default="", metavar="EXTENSION", help="For a folder or the library."),
    click.option("--subtitles", type=click.Choice(SUBTITLES, case_sensitive=False), help="Also save these."),
    click.option("--loudness", type=float, metavar="LUFS", help="Such as -16, which is usual for a podcast."),
    captions_option,
    layout_options,
    language_option,
    click.option("--shape", type=click.Choice(SHAPES), help="For a video. A sound becomes an audiogram."),
    click.option(
        "--fit",
        type=click.Choice(get_args(ClipFit), case_sensitive=False),
        help="How a video meets another shape. Default fill.",
    ),
    click.option(
        "--focus",
        metavar="X,Y",
        callback=parsed_with(_focus),
        help="What filling keeps in view, from 0,0 at the top left to 1,1.",
    ),
    click.option("--title", help="Shown on an audiogram."),
    click.option(
        "--palette", metavar="PALETTE", help="An audiogram's colours: a name that `looks` lists, or codes."
    ),
)


def _output_options(command: F) -> F:
    """Adds `path`, and the options that `_take_output` reads."""
    for option in reversed(_OUTPUT_OPTIONS):
        command = option(command)
    return command


def _take_output(values: dict[str, Any], is_captioned: bool) -> EditOutput:
    """Takes its options out of `values`."""
    style = values.pop("captions")
    layout = subtitle_layout(values.pop("line_length"), values.pop("lines"), values.pop("name_speakers"))
    names = ("subtitles", "language", "loudness", "shape", "fit", "focus", "title", "palette")
    given = {name: value for name in names if (value := values.pop(name)) is not None}
    if "shape" not in given and (framing := sorted(given.keys() & {"fit", "focus"})):
        raise click.UsageError(f"--{framing[0]} places the picture in another shape, so give --shape.")
    return EditOutput(
        format=values.pop("format").lower().removeprefix("."),
        captions=style if style or is_captioned else None,
        layout=layout,
        **given,
    )


@click.command()
@click.argument("name", metavar="ID")
@click.option("--words", multiple=True, metavar="TEXT", help="Cut each place where this is said.")
@click.option("--fillers/--keep-fillers", default=None, help="Cut every um and uh, or restore them.")
@click.option("--pauses", type=float, metavar="SECONDS", help="Shorten longer pauses to this.")
@click.option("--denoise/--keep-noise", default=None, help="Turn down steady noise, or stop.")
@click.option("--level/--keep-levels", default=None, help="Make the speakers equally loud, or stop.")
@click.option("--intro", metavar="FILE", help="A sound or a video to play first.")
@click.option("--outro", metavar="FILE", help="A sound or a video to play last.")
@click.option(
    "--chapter",
    "chapters",
    multiple=True,
    metavar="START=TITLE",
    callback=_chapters,
    help="Begin a chapter at a time or at some words.",
)
@click.option("--accept", multiple=True, metavar="ID|all", help="Make a cut that an agent proposed.")
@click.option("--reject", multiple=True, metavar="ID|all", help="Drop a cut that an agent proposed.")
@click.option("--restore", is_flag=True, help="First remove all cuts.")
@click.option("--keep-words", multiple=True, metavar="TEXT", help="Restore the cuts that take this out.")
@click.option("--keep-pauses", is_flag=True, help="Restore the pauses.")
@click.option("--no-intro", is_flag=True, help="Remove the intro.")
@click.option("--no-outro", is_flag=True, help="Remove the outro.")
@click.option("--no-chapters", is_flag=True, help="First remove all chapters.")
@click.option("--to-library", is_flag=True, help="Make the edit a new asset, with its transcript.")
@click.option("--burn", is_flag=True, help="Burn captions into the video, in the saved style.")
@_output_options
@json_option
def cut(name: str, path: str | None, to_library: bool, burn: bool, as_json: bool, **values: Any) -> None:
    """Add to a transcript's cuts, and save the edit as sound, video, subtitles, text or .otio.

    ID is the transcript's, or its asset's. The cuts are kept with the transcript, and the recording never
    changes. With no options, it lists them.
    """
    from mediastudio.studio.transcripts.editing import EditChanges

    output = _take_output(values, is_captioned=burn)
    if output != EditOutput() and not (path or to_library):
        raise click.UsageError("Those options shape the saved file, so give -o or --to-library.")

    async def work(studio: "Studio") -> None:
        opened = await transcript_named(studio, name)
        target = await target_named(studio, opened, path, output) if path else None
        if to_library and not target:
            await studio.edit_previews.settled(opened.listed.asset, output)
        bumpers: dict[str, Any] = {
            role: await asset_named(studio, file) for role in ("intro", "outro") if (file := values[role])
        }
        if values["fillers"] and not opened.transcript.is_verbatim:
            await tell_downloads(studio, [USUAL_WHISPER])
        with showing_progress() as progress:
            changed = await studio.editing.change(
                opened.listed.id, EditChanges(**values | bumpers), functools.partial(progress, "Cutting")
            )
        result = _edit_json(changed)
        try:
            result |= await _deliver(studio, changed.opened, output, target, to_library)
        except StudioError as error:
            raise ResultFailure(error.code, f"{error.message} The cuts are stored.", result) from error
        if as_json:
            print_json(result)
            return
        if target or to_library:
            print_lines([*result["saved"], *(each["asset_id"] for each in result["assets"])])
        else:
            print_table(_rows(changed.opened.transcript))
        tell(_summary(changed))

    in_studio(work)


@click.command()
@click.argument("name", metavar="ID")
@click.option(
    "--from",
    "start",
    required=True,
    metavar="TIME|WORDS",
    callback=parsed_with(_moment),
    help="Where it starts.",
)
@click.option(
    "--to",
    "end",
    metavar="TIME|WORDS",
    callback=parsed_with(_moment),
    help="Where it ends. By default, after the words of --from.",
)
@click.option("--no-captions", is_flag=True, help="Burn none in.")
@_output_options
@json_option
def clip(
    name: str,
    start: Moment,
    end: Moment | None,
    no_captions: bool,
    path: str | None,
    as_json: bool,
    **values: Any,
) -> None:
    """Make a captioned clip of a passage, in any shape, without what was cut from it.

    A sound gives an audiogram, unless a sound's format is asked for. With no -o, it goes into the library.
    """
    wanted = _take_output(values, is_captioned=not no_captions)
    if no_captions and wanted.captions:
        raise click.UsageError("--captions and --no-captions cannot go together.")

    async def work(studio: "Studio") -> None:
        opened = await transcript_named(studio, name)
        span = span_between(opened.transcript, start, end)
        output = with_clip_defaults(replace(wanted, within=span), opened, path)
        target = await target_named(studio, opened, path, output) if path else None
        result = await _deliver(studio, opened, output, target, to_library=not path)
        if as_json:
            print_json({"start": round(span[0], 3), "end": round(span[1], 3), **result})
        else:
            print_lines([*result["saved"], *(each["asset_id"] for each in result["assets"])])

    in_studio(work)


async def _deliver(
    studio: "Studio", opened: "OpenedTranscript", output: EditOutput, target: "Path | None", to_library: bool
) -> dict[str, Any]:
    from mediastudio.studio.jobs.results import asset_json

    recording = opened.listed.asset
    result: dict[str, Any] = {"saved": [], "assets": []}
    caution = None
    with showing_progress() as progress:
        report = functools.partial(progress, "Rendering")
        if target:
            saved = await studio.edit_exports.save(recording, opened.transcript, target, output, report)
            result |= {"saved": [str(file) for file in saved.files], "duration": saved.duration}
            output = replace(output, format=target.suffix)
            caution = saved.caution
        if to_library:
            made = await studio.edit_exports.make(recording, opened.transcript, output, report)
            job = await studio.jobs.get(str(made.job_id))
            assets = [await asset_json(asset, studio.assets) for asset in job.assets]
            result |= {"assets": assets, "duration": job.facts["duration"]}
            caution = made.caution
    tell_cautions(caution)
    return result


def _edit_json(changed: "ChangedEdit") -> dict[str, Any]:
    listed, transcript = changed.opened
    edit = transcript.edit
    proposals = [
        {
            "id": each.id,
            "start": round(each.cut.start, 3),
            "end": round(each.cut.end, 3),
            "text": cut_text(each.cut, transcript.words),
            "agent": each.agent,
            "reason": each.reason,
        }
        for each in edit.proposals
    ]
    return {
        "transcript_id": listed.id,
        "asset_id": listed.asset.id,
        "duration": changed.duration,
        "saved": [],
        "cuts": cuts_as_json(transcript),
        "proposals": proposals,
        "chapters": [chapter._asdict() for chapter in edit.chapters],
        "denoise": edit.denoise,
        "level": bool(edit.speaker_gains),
        "intro": edit.intro and edit.intro.asset_id,
        "outro": edit.outro and edit.outro.asset_id,
    }


def _rows(transcript: Transcript) -> list[tuple[str, str, str, str]]:
    """Its cuts, chapters and proposals, in the order of the recording."""
    edit = transcript.edit
    words = transcript.words
    rows = [(each.start, "", "chapter", each.title) for each in edit.chapters]
    rows += [
        (each.start, f"{each.end - each.start:.2f} s", each.kind, _brief(cut_text(each, words)))
        for each in edit.cuts
    ]
    for proposal in edit.proposals:
        own = proposal.cut
        text = f"{_brief(cut_text(own, words))} ({proposal.agent}: {proposal.reason or 'no reason given'})"
        rows.append((own.start, f"{own.end - own.start:.2f} s", f"proposed {proposal.id}", text))
    return [(clock(start), length, kind, text) for start, length, kind, text in sorted(rows)]


def _brief(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN - 1]}…"


def _summary(changed: "ChangedEdit") -> str:
    listed, transcript = changed.opened
    edit = transcript.edit
    waiting = f" Proposed cuts await --accept or --reject: {len(edit.proposals)}." if edit.proposals else ""
    extras = {
        counted(len(edit.cuts), "cut"): edit.cuts,
        "less noise": edit.denoise,
        "levelled speakers": edit.speaker_gains,
        "an intro": edit.intro,
        "an outro": edit.outro,
        counted(len(edit.chapters), "chapter"): edit.chapters,
    }
    parts = ", ".join(words for words, is_there in extras.items() if is_there)
    if not parts:
        return f"Nothing is cut.{waiting}"
    recorded = clock(round(listed.asset.info.duration or 0))
    return f"{recorded} becomes {clock(round(changed.duration))}, with {parts}.{waiting}"
