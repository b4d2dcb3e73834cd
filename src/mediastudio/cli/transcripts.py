"""The `transcripts` command, which lists, exports and imports transcripts."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.cli.consent import tell_downloads
from mediastudio.cli.options import json_option, parsed_with
from mediastudio.cli.output import print_json, print_table, showing_progress, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.cli.transcript_edits import clip, cut
from mediastudio.cli.transcript_output import (
    Destination,
    destination_options,
    language_option,
    tell_transcript_notes,
)
from mediastudio.library.amounts import counted
from mediastudio.studio.requests.files import asset_named
from mediastudio.studio.requests.transcripts import in_language, transcript_named, translate_transcript
from mediastudio.transcripts.times import read_time

if TYPE_CHECKING:
    from mediastudio.library.transcripts import OpenedTranscript
    from mediastudio.studio.studio import Studio


@click.group(invoke_without_command=True)
@click.option("--search", "query", default="", metavar="WORDS", help="Said in it, or in its file's name.")
@json_option
@click.pass_context
def transcripts(context: click.Context, query: str, as_json: bool) -> None:
    """List the transcripts, export or translate one, import subtitles, or edit a recording by its words."""
    from mediastudio.studio.jobs.text_results import listed_json

    if context.invoked_subcommand:
        return
    found = in_studio(lambda studio: studio.transcripts.listing(query))
    if as_json:
        print_json({"transcripts": [listed_json(summary) for summary in found]})
    elif found:
        print_table(
            [
                (each.id, each.asset.filename, each.language, counted(each.speakers, "speaker"), each.maker)
                for each in found
            ]
        )
    else:
        tell("No transcript matches." if query else "No transcripts yet. `transcribe FILE` makes one.")


@transcripts.command()
@click.argument("name", metavar="ID")
@click.option("--original", is_flag=True, help="As it was before any correction.")
@language_option
@destination_options
@json_option
def export(name: str, original: bool, language: str | None, as_json: bool, **destination_values: Any) -> None:
    """Print or save a transcript, with its corrections. ID is its own, or its asset's.

    It describes the whole recording. `transcripts cut` saves what is left after the cuts.
    """
    destination = Destination.of(**destination_values)

    async def work(studio: "Studio") -> None:
        opened = in_language(await transcript_named(studio, name, original), language)
        await _deliver(studio, opened, destination, as_json)

    in_studio(work)


@transcripts.command("import")
@click.argument("recording", metavar="FILE")
@click.argument("subtitles", type=Path)
@destination_options
@json_option
def import_(recording: str, subtitles: Path, as_json: bool, **destination_values: Any) -> None:
    """Take SUBTITLES, in SRT or WebVTT, as a transcript of FILE, which is a path or an asset id."""
    destination = Destination.of(**destination_values)

    async def work(studio: "Studio") -> None:
        opened = await studio.transcripts.import_subtitles(await asset_named(studio, recording), subtitles)
        if not as_json:
            tell(f"Imported as {opened.listed.id}.")
        await _deliver(studio, opened, destination, as_json)

    in_studio(work)


@transcripts.command()
@click.argument("name", metavar="ID")
@click.argument("subtitles", type=Path, required=False)
@click.option("--language", metavar="CODE", default="", help="Such as fr or pt-BR. With no SUBTITLES, en.")
@click.option("--remove", is_flag=True, help="Remove the translation into that language.")
@json_option
def translate(name: str, subtitles: Path | None, language: str, remove: bool, as_json: bool) -> None:
    """Give a transcript a translation: from SUBTITLES in any language, or else into English by Whisper."""
    if remove and subtitles:
        raise click.UsageError("--remove takes no SUBTITLES.")
    if (remove or subtitles) and not language:
        raise click.UsageError("Name the translation with --language, such as fr.")

    async def work(studio: "Studio") -> "OpenedTranscript":
        listed, _ = await transcript_named(studio, name)
        if remove:
            return await studio.translations.remove(listed.id, language)
        if not subtitles:
            await tell_downloads(studio, [USUAL_WHISPER])
        with showing_progress() as progress:
            report = functools.partial(progress, "Translating")
            return await translate_transcript(studio, listed.id, language or "en", subtitles, report)

    listed, transcript = in_studio(work)
    languages = [each.language for each in transcript.translations]
    if as_json:
        print_json({"transcript_id": listed.id, "asset_id": listed.asset.id, "translations": languages})
    else:
        tell(f"Translations of {listed.asset.filename}: {', '.join(languages) or 'none'}.")


@transcripts.command()
@click.argument("name", metavar="ID")
@click.option("--by", "seconds", required=True, type=float, metavar="SECONDS", help="Negative is earlier.")
@click.option(
    "--from", "since", metavar="TIME", callback=parsed_with(read_time), help="Leave earlier cues as they are."
)
@language_option
@destination_options
@json_option
def shift(
    name: str,
    seconds: float,
    since: float | None,
    language: str | None,
    as_json: bool,
    **destination_values: Any,
) -> None:
    """Move all of a transcript's subtitles earlier or later, and keep them so."""
    destination = Destination.of(**destination_values)

    async def work(studio: "Studio") -> None:
        listed = (await transcript_named(studio, name)).listed
        destination.check(listed.asset)
        opened = await studio.editing.shift_cues(listed.id, seconds, since or 0, language or "")
        if as_json or destination_values["output"] or destination_values["format"]:
            await _deliver(studio, in_language(opened, language), destination, as_json)
        else:
            tell(f"The cues are {abs(seconds):g} s {'earlier' if seconds < 0 else 'later'}.")

    in_studio(work)


transcripts.add_command(cut)
transcripts.add_command(clip)


async def _deliver(
    studio: "Studio", opened: "OpenedTranscript", destination: Destination, as_json: bool
) -> None:
    destination.check(opened.listed.asset)
    tell_transcript_notes(opened)
    result = await destination.deliver(studio, opened, is_quiet=as_json)
    if as_json:
        print_json(result)
