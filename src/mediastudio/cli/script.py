"""The `script` command, which speaks a script line by line."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mediastudio.cli.consent import with_consent
from mediastudio.cli.delivery import tell_cautions
from mediastudio.cli.job_progress import failure_of, wait_for_own
from mediastudio.cli.options import json_option, yes_option
from mediastudio.cli.output import print_json, print_lines, print_table, showing_progress, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.jobs.job import Job
from mediastudio.runs.run import Consent
from mediastudio.studio.requests.files import check_writable
from mediastudio.studio.requests.speech import FASTEST, LONGEST_PAUSE, SLOWEST, cast_script, check_speakable

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio
    from mediastudio.voices.plan import Plan
    from mediastudio.voices.script import Script


@click.command()
@click.argument("file", type=Path)
@click.option(
    "--voice", "voices", multiple=True, metavar="[SPEAKER=]V", help="Unnamed ones go in order of speaking."
)
@click.option("--model", metavar="M", help="The model for hosted voices.")
@click.option("--speed", default=1.0, type=click.FloatRange(SLOWEST, FASTEST))
@click.option("--pause", default=0.5, type=click.FloatRange(0, LONGEST_PAUSE), help="Seconds between lines.")
@click.option("--loudness", default=-16.0, show_default=True, metavar="LUFS")
@click.option("--tracks", is_flag=True, help="A file for each speaker, in place of the mix.")
@click.option("--subtitles", type=click.Choice(["srt", "vtt"], case_sensitive=False))
@click.option(
    "-o",
    "--output",
    type=Path,
    help="A .wav, .mp3, .flac, .opus or .m4a file. Without it, nothing is spoken.",
)
@yes_option
@json_option
def script(
    file: Path,
    voices: tuple[str, ...],
    model: str | None,
    speed: float,
    pause: float,
    loudness: float,
    tracks: bool,
    subtitles: str | None,
    output: Path | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Speak FILE one line a call, and save a levelled recording. Lines spoken before are not spoken again.

    FILE is text, Markdown, Word, CSV or subtitles. With no -o, this lists its lines and the price.
    """
    from mediastudio.voices.export_options import ExportOptions

    export = ExportOptions(loudness=loudness, tracks=tracks, subtitles=subtitles or "", replaces=True)
    target = output.expanduser() if output else None
    if target:
        export.check(target)
        check_writable(target.absolute().parent)
    speakers_voices = {}
    other_voices = []
    for given in voices:
        speaker, _, voice = given.rpartition("=")
        if speaker:
            speakers_voices[speaker] = voice
        else:
            other_voices.append(voice)

    async def work(studio: "Studio") -> None:
        cast = await cast_script(
            studio,
            await studio.scripts.read(file.expanduser(), quoted_speech=False),
            cast=speakers_voices,
            other_voices=other_voices,
            model=model,
            speed=speed,
            pause=pause,
        )
        plan = await studio.speech_jobs.plan_script(cast)
        for remark in dict.fromkeys(line.remark for line in plan.sayings if line.remark):
            tell(remark)
        if target is None:
            _print_plan(cast, plan, as_json)
            return
        await _speak(studio, plan, yes)
        with showing_progress() as progress:
            report = functools.partial(progress, "Levelling")
            exported = await studio.script_exports.save(cast, plan, target, export, report=report)
        tell_cautions(exported.caution)
        paths = [str(path) for path in exported.paths]
        if as_json:
            print_json({"saved": paths, "loudness": round(exported.loudness, 1), "caution": exported.caution})
        else:
            print_lines(paths)

    in_studio(work)


async def _speak(studio: "Studio", plan: "Plan", yes: bool) -> None:
    """Speaks the lines that have no take, and puts the new takes into the plan."""
    check_speakable(plan)
    unspoken = plan.unspoken()

    async def start(consent: Consent) -> list[Job]:
        jobs = await studio.speech_jobs.speak(unspoken, consent=consent)
        if not unspoken.is_free and not consent.to_question:
            tell(unspoken.sentence)
        return jobs

    for job in await wait_for_own(studio, [*plan.coming(), *await with_consent(start, yes)]):
        plan.note(job)
        if not job.assets:
            raise await failure_of(studio, job)


def _print_plan(script: "Script", plan: "Plan", as_json: bool) -> None:
    rows = [
        {
            "speaker": line.speaker,
            "voice_id": script.cast[line.speaker],
            "text": line.text,
            "spoken": bool(plan.takes(place)),
            "problem": plan.trouble(place) or None,
        }
        for place, line in enumerate(script.lines)
    ]
    if as_json:
        print_json({"lines": rows, "cost": plan.unspoken().sentence})
        return
    print_table([[str(row[key] or "") for key in ("speaker", "voice_id", "text", "problem")] for row in rows])
    tell(f"{plan.unspoken().sentence} Give -o FILE to speak it.")
