"""Waiting for a command's jobs, saving their results and printing where they are."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.backends.models import Model
from mediastudio.cli.job_progress import failure_of, see_through
from mediastudio.cli.output import ResultFailure, plain, print_json, tell
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import joined_cautions
from mediastudio.media.formats import check_format
from mediastudio.media.info import EXTENSIONS
from mediastudio.studio.jobs.results import job_result_json

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

output_option = click.option(
    "-o", "--output", metavar="PATH", help="Save the result here, converted if need be. A folder for several."
)


async def deliver(studio: "Studio", jobs: list[Job], output: str | None, as_json: bool) -> None:
    """What did succeed is saved and printed even if another job of the set did not."""
    jobs = await see_through(studio, jobs)
    results = [await job_result_json(job, studio.assets) for job in jobs]
    result: dict[str, Any] = {"jobs": results} if jobs[1:] else results[0]
    paths = [asset["local_path"] for each in results for asset in each["assets"]]
    if output and paths:
        try:
            paths = result["saved"] = await _save(studio, jobs, output)
        except StudioError as error:
            raise ResultFailure(
                error.code, f"{error.message} The result is safe, at {paths[0]}", result
            ) from error
    tell_cautions(joined_cautions(asset.caution for job in jobs for asset in job.assets))
    for path in [] if as_json else paths:
        click.echo(plain(path))
    if unsuccessful := [job for job in jobs if job.state is not State.SUCCEEDED]:
        failure = await failure_of(studio, unsuccessful[0])
        count = f"{len(unsuccessful)} of {len(jobs)} jobs did not succeed. " if jobs[1:] else ""
        raise ResultFailure(failure.code, count + failure.message, result)
    if as_json:
        print_json(result)


async def _save(studio: "Studio", jobs: list[Job], output: str) -> list[str]:
    assets = [asset for job in jobs for asset in job.assets]
    target = Path(output).expanduser()
    if assets[1:] or jobs[1:] or names_folder(output):
        return [str(await studio.exports.save_into(asset, target)) for asset in assets]
    return [str(await studio.exports.save(assets[0], target))]


def names_folder(output: str) -> bool:
    return output.endswith(("/", os.sep)) or Path(output).expanduser().is_dir()


def check_output(output: str, model: Model, several: bool) -> None:
    """Refuses now what would otherwise fail after the work is done and paid for."""
    path = Path(output).expanduser().absolute()
    is_folder = several or names_folder(output)
    check_writable(path if is_folder else path.parent)
    # A hosted model may make a format that we cannot, such as SVG.
    its_own = [e for mime, ends in EXTENSIONS.items() if mime.startswith(model.kind) for e in ends]
    if model.kind and not is_folder and path.suffix.lower() not in ("", *([] if model.is_local else its_own)):
        check_format(model.kind, path.suffix)


def check_writable(folder: Path) -> None:
    nearest = next(place for place in (folder, *folder.parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise StudioError("file_error", f"Cannot write in {nearest}: it is not a folder, or is read-only.")


def tell_cautions(cautions: str | None) -> None:
    for line in (cautions or "").splitlines():
        tell(line)
