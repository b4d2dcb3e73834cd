"""The `transcribe` command."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.cli.consent import start_runs
from mediastudio.cli.job_progress import wait_for_own
from mediastudio.cli.options import backend_option, fresh_option, json_option, yes_option
from mediastudio.cli.output import ResultFailure, print_json, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.cli.transcript_output import Destination, deliver_transcript, destination_options
from mediastudio.errors import StudioError, explain
from mediastudio.folders import DataFolder
from mediastudio.library.amounts import counted
from mediastudio.runs.run import RunPlan
from mediastudio.studio.batch import Failure
from mediastudio.studio.jobs.results import failure_json
from mediastudio.studio.requests.files import asset_named

if TYPE_CHECKING:
    from mediastudio.jobs.quote import Quote
    from mediastudio.studio.studio import Studio
    from mediastudio.studio.transcripts.transcription import TranscribeOptions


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
@click.option("--verbatim", is_flag=True, help="Local: keep fillers such as um and uh, to cut them later.")
@click.option("--translate", is_flag=True, help="Local: write it in English, whatever is spoken.")
@click.option("--recognise", is_flag=True, help="Listen even to speech that was made here from typed words.")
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
    verbatim: bool,
    translate: bool,
    recognise: bool,
    fresh: bool,
    yes: bool,
    as_json: bool,
    **destination_values: Any,
) -> None:
    """Transcribe each FILE, with word times and speakers.

    FILE is a path, an asset id, an https link, or a folder of recordings and videos.
    """
    from mediastudio.studio.transcripts.transcription import TranscribeOptions, check_options, names_in

    options = TranscribeOptions(
        backend=backend,
        language=language,
        size=size,
        speakers=speakers,
        names=names_in(",".join(names)),
        track=track,
        fresh=fresh,
        recognise=recognise,
        verbatim=verbatim,
        translate=translate,
    )
    try:
        check_options(options)
    except StudioError as error:
        raise click.UsageError(error.message) from None
    recordings = tuple(file for name in files for file in _recordings_in(name))
    has_folder = recordings != files
    destination = Destination.of(**destination_values, is_one_of_several=len(files) > 1 or has_folder)
    destination.check_is_not_among(recordings)
    if backend == "hosted" and (speakers or size or names):
        tell("The hosted service takes no --speakers, --size or --names, so they are left out.")

    async def work(studio: "Studio") -> None:
        quoted, failures = await _quote(studio, recordings, options, destination)
        started = await start_runs(studio, [RunPlan.of(quotes) for quotes in quoted.values()], yes)
        ended = {job.id: job for job in await wait_for_own(studio, started.jobs)}
        results = []
        tell_once = functools.cache(tell)  # A note such as that the labels are rough holds for every file.
        for name, run in zip(quoted, started.runs, strict=True):
            try:
                parts = [ended[job.id] for job in run.jobs]
                results.append(
                    await deliver_transcript(studio, parts, destination, as_json=as_json, tell_note=tell_once)
                )
            except StudioError as error:
                failures.append(Failure(name, error))
        if destination.is_one_of_several:
            _report_several(results, failures, file_count=len(recordings), as_json=as_json)
        elif failures:
            raise failures[0].error
        elif as_json:
            print_json(results[0])

    in_studio(work)


def _recordings_in(name: str) -> list[str]:
    """The recordings and videos in a folder, without its notes and covers. Any other name is kept."""
    from mediastudio.library.import_sources import files_in
    from mediastudio.media.probe import is_recording

    folder = Path(name).expanduser()
    if not (name and os.path.isdir(folder)):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [name]
    found = files_in([folder], but=DataFolder.from_environment().root)
    # `files_in` lists a folder only if it cannot be read. It is kept, so that importing it reports that.
    if wanted := [str(path) for path in found if path.is_dir() or is_recording(path)]:
        return wanted
    raise StudioError("no_sound", f"The folder {name} holds no recordings or videos.")


async def _quote(
    studio: "Studio", files: Sequence[str], options: "TranscribeOptions", destination: Destination
) -> tuple[dict[str, list["Quote"]], list[Failure]]:
    """The quotes by file, and the files that are left out. One that is named twice is transcribed once."""
    quoted: dict[str, list[Quote]] = {}
    asset_ids = set()
    failures = []
    for name in files:
        try:
            asset = await asset_named(studio, name, options.backend)
            if asset.id not in asset_ids and name not in quoted:
                quotes = await studio.transcription.quote(asset, options)
                destination.check(asset)
                asset_ids.add(asset.id)
                quoted[name] = quotes
        except (StudioError, OSError) as error:
            if not destination.is_one_of_several or explain(error).code == "not_connected":
                raise
            failures.append(Failure(name, explain(error)))
            tell(f"Leaving out {name}: {explain(error).message}")
    return quoted, failures


def _report_several(
    results: list[dict[str, Any]], failures: list[Failure], *, file_count: int, as_json: bool
) -> None:
    result = {"transcripts": results, "failures": [failure_json(failure) for failure in failures]}
    if failures:
        error = failures[0].error
        filename = Path(failures[0].name).name
        cause = error.message if filename in error.message else f"{filename}: {error.message}"
        summary = f"{len(failures)} of {counted(file_count, 'file')} failed. {cause}"
        raise ResultFailure(error.code, summary, result)
    if as_json:
        print_json(result)
