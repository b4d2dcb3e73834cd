"""Waiting for a command's jobs, saving their results and printing where they are."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mediastudio.backends.models import Model
from mediastudio.cli.job_progress import failure_of, wait_for_own
from mediastudio.cli.output import ResultFailure, print_json, print_lines, tell
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import Asset, joined_cautions
from mediastudio.media.formats import check_format
from mediastudio.media.info import EXTENSIONS
from mediastudio.studio.jobs.results import job_result_json
from mediastudio.studio.requests.files import check_writable, names_folder

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

_MOST_LISTED_FILES = 10  # Before a run. A dry run lists them all.


async def deliver(studio: "Studio", jobs: list[Job], output: str | None, as_json: bool) -> None:
    """What did succeed is saved and printed even if another job of the set did not."""
    jobs = await wait_for_own(studio, jobs)
    results = [await job_result_json(job, studio.assets) for job in jobs]
    result: dict[str, Any] = {"jobs": results} if len(jobs) > 1 else results[0]
    assets = [asset for job in jobs for asset in job.assets]
    if output and assets:
        try:
            result["saved"] = await _save(studio, assets, output, is_set=len(jobs) > 1)
        except StudioError as error:
            copies = [row["local_path"] for each in results for row in each["assets"] if "local_path" in row]
            comfort = f" The result is safe, at {copies[0]}" if copies else ""
            raise ResultFailure(error.code, error.message + comfort, result) from error
    elif written := [path for job in jobs for path in (job.result or {}).get("saved", ())]:
        result["saved"] = written  # A job such as an export writes outside the library.
    tell_cautions(joined_cautions(asset.caution for asset in assets))
    if not as_json:
        print_lines(result.get("saved") or [await studio.assets.path(asset) for asset in assets])
    if unsuccessful := [job for job in jobs if job.state is not State.SUCCEEDED]:
        failure = await failure_of(studio, unsuccessful[0])
        count = f"{len(unsuccessful)} of {len(jobs)} jobs did not succeed. " if len(jobs) > 1 else ""
        raise ResultFailure(failure.code, count + failure.message, result)
    if not assets and (output or "saved" not in result):
        no_files = "The job succeeded, and has no files in the library to show or save."
        if output:
            raise ResultFailure("asset_not_found", no_files, result)
        tell(no_files)
    if as_json:
        print_json(result)


async def _save(studio: "Studio", assets: list[Asset], output: str, *, is_set: bool) -> list[str]:
    target = Path(output).expanduser()
    if is_set or len(assets) > 1 or names_folder(output):
        return [str(await studio.exports.save_into(asset, target)) for asset in assets]
    return [str(await studio.exports.save(assets[0], target))]


def check_output(output: str, model: Model, several: bool) -> None:
    """Refuses now what would otherwise fail after the work is done and paid for."""
    path = Path(output).expanduser().absolute()
    is_folder = several or names_folder(output)
    check_writable(path if is_folder else path.parent)
    if is_folder or not model.kind or not path.suffix:
        return
    # A hosted model may make a format that we cannot convert to, such as SVG.
    native_suffixes = [
        suffix
        for mime_type, suffixes in EXTENSIONS.items()
        if mime_type.startswith(model.kind)
        for suffix in suffixes
    ]
    if model.is_local or path.suffix.lower() not in native_suffixes:
        check_format(model.kind, path.suffix)


def tell_reads(names: Sequence[str], lists_all: bool) -> None:
    listed = names if lists_all else names[:_MOST_LISTED_FILES]
    for name in listed:
        tell(f"Reads {name}")
    if unlisted := len(names) - len(listed):
        tell(f"Reads {unlisted:,} more, which --dry-run lists.")


def tell_cautions(cautions: str | None) -> None:
    for line in (cautions or "").splitlines():
        tell(line)
