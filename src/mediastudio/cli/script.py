"""`script`."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.cli.consent import with_consent, yes_option
from mediastudio.cli.delivery import check_writable, tell_cautions
from mediastudio.cli.job_progress import failure_of, see_through
from mediastudio.cli.output import json_option, plain, print_json, print_table, showing_progress, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.runs.run import Consent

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
@click.option("--speed", default=1.0, type=click.FloatRange(0.5, 2))
@click.option("--pause", default=0.5, type=click.FloatRange(0, 60), help="Seconds between lines.")
@click.option("--loudness", default=-16.0, show_default=True, metavar="LUFS")
@click.option("--tracks", is_flag=True, help="A file for each speaker, in place of the mix.")
@click.option("--subtitles", type=click.Choice(["srt", "vtt"], case_sensitive=False))
@click.option(
    "-o", "--output", type=Path, help="A .wav, .mp3, .flac or .opus file. Without it, nothing is spoken."
)
@yes_option
@json_option
def script(
    file: Path, voices: tuple[str, ...], output: Path | None, yes: bool, as_json: bool, **options: Any
) -> None:
    """Speak FILE one line a call, and save a levelled recording. Lines spoken before are not spoken again.

    FILE is text, Markdown, Word, CSV or subtitles. With no -o, this lists its lines and the price.
    """
    from mediastudio.voices.export_options import ExportOptions

    finish = ExportOptions(options["loudness"], options["tracks"], options["subtitles"] or "", replaces=True)
    if output:
        finish.check(output := output.expanduser())
        check_writable(output.absolute().parent)

    async def work(studio: "Studio") -> None:
        cast = await _cast(studio, await studio.scripts.read(file.expanduser()), voices, options)
        plan = await studio.speech_jobs.plan_script(cast)
        for remark in dict.fromkeys(saying.remark for saying in plan.sayings if saying.remark):
            tell(remark)
        if output is None:
            _print_lines(cast, plan, as_json)
            return
        await _speak(studio, plan, yes)
        with showing_progress() as progress:
            exported = await studio.script_exports.save(
                cast, plan, output, finish, lambda done: progress("Levelling", done)
            )
        tell_cautions(exported.caution)
        paths = [str(path) for path in exported.paths]
        result = {"saved": paths, "loudness": round(exported.loudness, 1), "caution": exported.caution}
        print_json(result) if as_json else click.echo("\n".join(map(plain, paths)))

    in_studio(work)


async def _cast(studio: "Studio", read: "Script", voices: Sequence[str], options: dict[str, Any]) -> "Script":
    speakers = {speaker.casefold(): speaker for speaker in read.speakers}
    named = [voice.rpartition("=") for voice in voices]
    if unknown := [name for name, _, _ in named if name and name.strip().casefold() not in speakers]:
        raise StudioError(
            "invalid_input", f"There is no speaker {unknown[0]}, only {', '.join(read.speakers)}."
        )
    given = {speakers[name.strip().casefold()]: voice for name, _, voice in named if name}
    others = [speaker for speaker in read.speakers if speaker not in given]
    given |= zip(others, [voice for name, _, voice in named if not name], strict=False)
    cast = {}
    for (speaker, name), voice in zip(
        given.items(), await studio.voices.look_up([*given.values()]), strict=True
    ):
        if voice is None and not options["model"]:
            way = "`voices` lists them, and with --model any other is taken for a hosted id."
            raise StudioError("voice_not_found", f"There is no voice “{name}”. {way}")
        cast[speaker] = (voice or await studio.voices.take_as_hosted(name)).id
    model = options["model"] or read.delivery.hosted_model
    delivery = read.delivery._replace(speed=options["speed"], hosted_model=model)
    return dataclasses.replace(read, cast=cast, delivery=delivery, line_pause=options["pause"]).fully_cast()


async def _speak(studio: "Studio", plan: "Plan", yes: bool) -> None:
    for place, saying in enumerate(plan.sayings):
        if saying.problem:
            raise StudioError("invalid_input", f"Line {place + 1}: {saying.problem}")
    bill = plan.unspoken()

    async def speak(consent: Consent) -> list[Job]:
        jobs = await studio.speech_jobs.speak(bill, consent=consent)
        if not bill.is_free and not consent.to_question:
            tell(bill.sentence)
        return jobs

    earlier = {job.id: job for place in range(len(plan.sayings)) if (job := plan.under_way(place))}
    for job in await see_through(studio, [*earlier.values(), *await with_consent(speak, yes)]):
        plan.note(job)
        if not job.assets:
            raise await failure_of(studio, job)


def _print_lines(script: "Script", plan: "Plan", as_json: bool) -> None:
    rows = [
        {"speaker": line.speaker, "voice_id": script.cast[line.speaker], "text": line.text}
        | {"spoken": bool(plan.takes(place)), "problem": plan.trouble(place) or None}
        for place, line in enumerate(script.lines)
    ]
    if as_json:
        print_json({"lines": rows, "cost": plan.unspoken().sentence})
        return
    print_table([[str(row[key] or "") for key in ("speaker", "voice_id", "text", "problem")] for row in rows])
    tell(f"{plan.unspoken().sentence} Give -o FILE to speak it.")
