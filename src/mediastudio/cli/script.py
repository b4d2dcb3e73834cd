"""The `script` command, which speaks a script line by line."""

import functools
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.cli.consent import tell_downloads, with_consent
from mediastudio.cli.delivery import tell_cautions
from mediastudio.cli.job_progress import failure_of, wait_for_own
from mediastudio.cli.options import json_option, yes_option
from mediastudio.cli.output import print_json, print_lines, print_table, showing_progress, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.jobs.job import Job
from mediastudio.library.amounts import counted
from mediastudio.runs.run import Consent
from mediastudio.studio.requests.files import check_writable
from mediastudio.studio.requests.scripts import (
    FASTEST,
    LONGEST_PAUSE,
    SLOWEST,
    ScriptOptions,
    check_speakable,
    lines_json,
    plan_script,
)

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio
    from mediastudio.studio.voices.script_exports import ExportedScript
    from mediastudio.voices.check_marks import ScriptCheck
    from mediastudio.voices.plan import Plan, SpeechPrice
    from mediastudio.voices.script import Script


@click.command()
@click.argument("file", type=Path)
@click.option(
    "--voice", "voices", multiple=True, metavar="[SPEAKER=]V", help="Unnamed ones go in order of speaking."
)
@click.option("--model", metavar="M", help="The model for hosted voices.")
@click.option("--speed", default=1.0, type=click.FloatRange(SLOWEST, FASTEST))
@click.option("--pause", default=0.5, type=click.FloatRange(0, LONGEST_PAUSE), help="Seconds between lines.")
@click.option("--title", help="In place of the file's own.")
@click.option("--author", help="In place of the file's own.")
@click.option("--cover", metavar="PICTURE", help="A file, a link or an asset's id.")
@click.option("--check", is_flag=True, help="Listen to each take for misread words, and retry the free ones.")
@click.option("--loudness", type=float, metavar="LUFS", help="By default -16, and -19 for an M4B.")
@click.option("--tracks", is_flag=True, help="A file for each speaker, in place of the mix.")
@click.option("--subtitles", type=click.Choice(["srt", "vtt"], case_sensitive=False))
@click.option("--speaker-names/--no-speaker-names", default=True, help="Whether subtitles say who speaks.")
@click.option(
    "--preset",
    type=click.Choice(["acx"], case_sensitive=False),
    help="An MP3 for each chapter, to ACX's limits, in the folder that -o names.",
)
@click.option(
    "-o",
    "--output",
    type=Path,
    help="A .wav, .mp3, .flac, .opus, .m4a or .m4b file. Without it, nothing is paid for.",
)
@yes_option
@json_option
def script(
    file: Path,
    voices: tuple[str, ...],
    model: str | None,
    speed: float,
    pause: float,
    title: str | None,
    author: str | None,
    cover: str | None,
    check: bool,
    loudness: float | None,
    tracks: bool,
    subtitles: str | None,
    speaker_names: bool,
    preset: str | None,
    output: Path | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Speak FILE one line a call, and save a levelled recording. Lines spoken before are not spoken again.

    FILE is text, Markdown, Word, EPUB, PDF, CSV or subtitles. With no -o, this lists its lines and the price.
    One narrator reads prose, except for the characters that --voice casts.
    """
    from mediastudio.voices.export_options import ExportOptions

    export = ExportOptions(
        loudness=loudness,
        tracks=tracks,
        subtitles=subtitles or "",
        replaces=True,
        preset=preset or "",
        name_speakers=speaker_names,
    )
    target = output.expanduser() if output else None
    if target:
        export.check(target)
        check_writable(target.absolute() if preset else target.absolute().parent)
    given = [text.rpartition("=") for text in voices]
    options = ScriptOptions(
        cast={speaker: voice for speaker, _, voice in given if speaker},
        other_voices=[voice for speaker, _, voice in given if not speaker],
        model=model,
        speed=speed,
        pause=pause,
        title=title,
        author=author,
        cover=cover,
    )

    async def work(studio: "Studio") -> None:
        script, plan, remarks, speech_note = await plan_script(studio, file.expanduser(), options)
        for note in filter(None, [*remarks, speech_note]):
            tell(note)
        await tell_downloads(studio, [*plan.unspoken().model_uses, *([USUAL_WHISPER] if check else [])])
        if target:
            check_speakable(plan)
            await _speak(studio, plan, plan.unspoken(), yes)
        elif check:
            await _speak(studio, plan, _free_lines(plan), yes)
        checked = await _check(studio, script) if check else None
        if checked:
            script = checked.script
            plan = await studio.speech_jobs.plan_script(script)
        listing = {"title": script.title, "author": script.author, "lines": lines_json(script, plan, checked)}
        if target is None:
            _print_listing(listing, plan.unspoken().sentence, as_json)
            return
        with showing_progress() as progress:
            report = functools.partial(progress, "Levelling")
            exported = await studio.script_exports.save(script, plan, target, export, report=report)
        tell_cautions(exported.caution)
        _print_export(exported, listing, as_json)

    in_studio(work)


def _free_lines(plan: "Plan") -> "SpeechPrice":
    unspoken = plan.unspoken()
    return unspoken._replace(requests=[request for request in unspoken.requests if request.model.is_local])


async def _speak(studio: "Studio", plan: "Plan", unspoken: "SpeechPrice", yes: bool) -> None:
    """Speaks those lines, and puts their takes into the plan."""

    async def start(consent: Consent) -> list[Job]:
        jobs = await studio.speech_jobs.speak(unspoken, consent=consent)
        if not unspoken.is_free and not consent.to_question:
            tell(unspoken.sentence)
        return jobs

    for job in await wait_for_own(studio, [*plan.coming(), *await with_consent(start, yes)]):
        plan.note(job)
        if not job.assets:
            raise await failure_of(studio, job)


async def _check(studio: "Studio", script: "Script") -> "ScriptCheck":
    with showing_progress() as progress:
        checked = await studio.script_checks.check(script, progress=progress)
    for place in checked.marked:
        tell(f"Line {place + 1}, “{_shortened(script.lines[place].text)}”: {checked.lines[place].summary}")
    retried = f", and spoke {len(checked.retried):,} again" if checked.retried else ""
    tell(f"Checked {counted(len(checked.lines), 'line')}{retried}: {len(checked.marked):,} marked.")
    return checked


def _shortened(text: str) -> str:
    return textwrap.shorten(text, 50, placeholder="…")


def _print_listing(listing: dict[str, Any], cost: str, as_json: bool) -> None:
    if as_json:
        print_json(listing | {"cost": cost})
        return
    rows = []
    for line in listing["lines"]:
        words = f"# {line['text']}" if line["role"] == "heading" else line["text"]
        rows.append([line["speaker"], line["voice_id"], words, line["problem"] or ""])
    print_table(rows)
    tell(f"{cost} Give -o FILE to speak it.")


def _print_export(exported: "ExportedScript", listing: dict[str, Any], as_json: bool) -> None:
    paths = [str(path) for path in exported.paths]
    report = exported.report
    if as_json:
        saved = {"saved": paths, "loudness": round(exported.loudness, 1), "caution": exported.caution}
        print_json(saved | {"report": report.as_json() if report else None} | listing)
        return
    print_lines(paths)
    for row in report.words().splitlines() if report else ():
        tell(row)
