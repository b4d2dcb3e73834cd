"""The commands `crop` and `resize`, which give many pictures and videos one shape or size."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mediastudio.cli.library import report_batch
from mediastudio.cli.options import json_option
from mediastudio.cli.output import print_lines, print_table, showing_progress, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.library.framing import KEPT_PARTS, Framing, KeptPart
from mediastudio.studio.jobs.results import failure_json, listed_assets_json
from mediastudio.studio.requests.files import check_writable, reframe_files

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


def _shared_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        json_option,
        click.option("-o", "--output", metavar="FOLDER", help="Also save the results here."),
        click.option("--enlarge", is_flag=True, help="Let what is smaller grow to that size."),
        click.option("--height", type=int, help="The most pixels down."),
        click.option("--width", type=int, help="The most pixels across."),
        click.argument("files", metavar="FILE...", nargs=-1, required=True),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("shape")
@click.option(
    "--keep",
    type=click.Choice(KEPT_PARTS, case_sensitive=False),
    default="middle",
    show_default=True,
    help="The part that stays.",
)
@_shared_options
def crop(
    shape: str, keep: KeptPart, files: tuple[str, ...], output: str | None, as_json: bool, **size: Any
) -> None:
    """Crop pictures and videos to a SHAPE such as 9:16. Each gives a new asset.

    FILE is an asset's id, a file, a folder or a link. What fits already is skipped.
    """
    _reframe(files, Framing(shape=shape, keep=keep, **size), output, as_json)


@click.command()
@_shared_options
def resize(files: tuple[str, ...], output: str | None, as_json: bool, **size: Any) -> None:
    """Fit pictures and videos within a width and a height, keeping their shape. Each gives a new asset.

    FILE is an asset's id, a file, a folder or a link. What fits already is skipped.
    """
    _reframe(files, Framing(**size), output, as_json)


def _reframe(files: Sequence[str], framing: Framing, output: str | None, as_json: bool) -> None:
    framing.check()
    folder = Path(output).expanduser().absolute() if output else None
    if folder:
        check_writable(folder)

    async def work(studio: "Studio") -> None:
        with showing_progress() as progress:
            reframed = await reframe_files(studio, files, framing, progress)
        for skipped in reframed.skipped:
            tell(f"Skipped: {skipped.error.message}")
        if not (reframed.done or reframed.skipped or reframed.failures):
            tell("There are no files there.")
        saved = [await studio.exports.save_into(asset, folder) for asset in reframed.done] if folder else []
        result: dict[str, Any] = {
            "assets": await listed_assets_json(reframed.done, studio.assets, False) if as_json else [],
            "saved": [str(path) for path in saved],
            "skipped": [failure_json(skipped) for skipped in reframed.skipped],
        }
        if not as_json and folder:
            print_lines(saved)
        elif not as_json:
            print_table(
                [
                    (each.id, f"{each.info.width} × {each.info.height}", each.filename)
                    for each in reframed.done
                ]
            )
        report_batch(reframed.outcome, result, verb="changed", as_json=as_json)

    in_studio(work)
