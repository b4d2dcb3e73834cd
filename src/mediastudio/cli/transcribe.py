"""`transcribe`."""

import functools
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.cli.consent import fresh_option, start_runs, yes_option
from mediastudio.cli.drive_files import asset_or_drive_file
from mediastudio.cli.job_progress import failure_of, see_through
from mediastudio.cli.output import ResultFailure, json_option, plain, print_json, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.cli.transcript_output import Destination, destination_options, tell_about
from mediastudio.errors import StudioError, explain
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import Job, State
from mediastudio.library.amounts import counted
from mediastudio.runs.run import RunPlan
from mediastudio.studio.batch import Failure
from mediastudio.studio.jobs.results import failure_json

if TYPE_CHECKING:
    from mediastudio.jobs.quote import Quote
    from mediastudio.library.asset import Asset
    from mediastudio.studio.studio import Studio
    from mediastudio.studio.transcripts.transcription import TranscribeOptions

backend_option = click.option(
    "--backend",
    type=click.Choice(["local", "hosted"], case_sensitive=False),
    default="local",
    help="Hosted costs credits. Local by default.",
)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@backend_option
@click.option("--language", default="", metavar="L", help="A code such as en. Detected by default.")
@click.option("--speakers", type=click.IntRange(1), metavar="N", help="Local: how many people speak.")
@click.option("--size", default="", metavar="SIZE", help="Local: Whisper's size, such as base or medium.")
@click.option("--names", multiple=True, metavar="A,B", help="Local: names and terms to favour.")
@click.option(
    "--track", type=click.IntRange(1), metavar="N", help="Hear only this sound track. They count from 1."
)
@destination_options
@fresh_option
@yes_option
@json_option
def transcribe(
    files: tuple[str, ...],
    backend: str,
    language: str,
    speakers: int | None,
    size: str,
    names: tuple[str, ...],
    track: int | None,
    fresh: bool,
    yes: bool,
    as_json: bool,
    **saving: Any,
) -> None:
    """Transcribe each FILE, with word times and speakers.

    FILE is a path, an asset id, an https link, or a folder of recordings and videos.
    """
    from mediastudio.studio.transcripts.transcription import TranscribeOptions, check_options, names_in

    wishes = TranscribeOptions(
        backend, language, size, speakers, names_in(",".join(names)), track=track, fresh=fresh
    )
    try:
        check_options(wishes)
    except StudioError as error:
        raise click.UsageError(error.message) from None
    named = files
    files = tuple(file for name in files for file in _recordings_in(name))
    where = Destination.of(len(named) > 1 or files != named, **saving)
    where.check_spares(files)
    if backend == "hosted" and (speakers or size or names):
        tell("The hosted service takes no --speakers, --size or --names, so they are left out.")

    async def work(studio: "Studio") -> None:
        quoted, troubles = await _quote(studio, files, wishes, where)
        started = await start_runs(studio, [RunPlan.of(quotes) for _, quotes in quoted], yes)
        batch = [run.jobs for run in started.runs]
        ended = {job.id: job for job in await see_through(studio, [job for jobs in batch for job in jobs])}
        # A note such as rough labels holds for every file.
        results = []
        tell_once = functools.cache(tell)
        for (name, _), jobs in zip(quoted, batch, strict=True):
            try:
                parts = [ended[job.id] for job in jobs]
                results.append(await deliver_transcript(studio, parts, where, as_json, tell_once))
            except StudioError as error:
                troubles.append(Failure(name, error))
        _finish(results, troubles, len(files), where.is_one_of_several, as_json)

    in_studio(work)


async def deliver_transcript(
    studio: "Studio",
    jobs: Sequence[Job],
    where: Destination,
    as_json: bool,
    tell_note: Callable[[str], None] = tell,
) -> dict[str, Any]:
    """`jobs` are the parts of one recording."""
    from mediastudio.studio.tasks.text_task import transcript_id

    if unsuccessful := [job for job in jobs if job.state is not State.SUCCEEDED]:
        failure = await failure_of(studio, first := unsuccessful[0])
        if len(unsuccessful) == len(jobs):
            raise failure
        count = f"{len(unsuccessful)} of {len(jobs)} parts did not succeed."
        kept = f"The others are paid for: `transcripts export {transcript_id(first)}` gives them."
        again = f" `jobs retry {first.id}` adds this one." if first.is_finished else ""
        raise ResultFailure(failure.code, f"{count} {failure.message} {kept}{again}", failure.result)
    opened = await studio.transcripts.open(transcript_id(jobs[0]))
    tell_about(opened, tell_note)
    return await where.deliver(studio, opened, as_json) | {"job_id": jobs[0].id}


def _recordings_in(name: str) -> list[str]:
    """Anything but a folder stands for itself. A folder's notes and covers stay out of the library."""
    from mediastudio.library.import_sources import files_in
    from mediastudio.media.probe import is_recording

    if not (name and os.path.isdir(folder := Path(name).expanduser())):  # noqa: PTH112
        return [name]
    found = files_in([folder], but=DataFolder.from_environment().root)
    # A folder among them is one that cannot be read, which importing it will say.
    if wanted := [str(path) for path in found if path.is_dir() or is_recording(path)]:
        return wanted
    raise StudioError("no_sound", f"The folder {name} holds no recordings or videos.")


async def _quote(
    studio: "Studio", files: Sequence[str], wishes: "TranscribeOptions", where: Destination
) -> tuple[list[tuple[str, list["Quote"]]], list[Failure]]:
    """The same file named twice is transcribed once."""
    quoted: dict[Asset, tuple[str, list[Quote]]] = {}
    troubles = []
    for name in files:
        try:
            if (asset := await asset_or_drive_file(studio, name, wishes.backend)) not in quoted:
                quotes = await studio.transcription.quote(asset, wishes)
                where.check(asset)
                quoted[asset] = name, quotes
        except (StudioError, OSError) as error:
            if not where.is_one_of_several or explain(error).code == "not_connected":
                raise
            troubles.append(Failure(name, explain(error)))
            tell(f"Leaving out {name}: {explain(error).message}")
    return list(quoted.values()), troubles


def _finish(
    results: list[dict[str, Any]], troubles: list[Failure], count: int, several: bool, as_json: bool
) -> None:
    if troubles and not several:
        raise troubles[0].error
    failures = [*map(failure_json, troubles)]
    result = {"transcripts": results, "failures": failures} if several else results[0]
    if troubles:
        name, error = troubles[0]
        named = "" if Path(name).name in error.message else f"{plain(Path(name).name)}: "
        summary = f"{len(troubles)} of {counted(count, 'file')} failed. {named}{error.message}"
        raise ResultFailure(error.code, summary, result)
    if as_json:
        print_json(result)
