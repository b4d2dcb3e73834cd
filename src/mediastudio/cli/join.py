"""The `join` command."""

from typing import TYPE_CHECKING

import click

from mediastudio.cli.delivery import deliver
from mediastudio.cli.options import json_option, output_option
from mediastudio.cli.studio_access import in_studio
from mediastudio.studio.requests.joining import start_join

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


@click.command()
@click.argument("files", metavar="FILE…", nargs=-1, required=True)
@output_option
@json_option
def join(files: tuple[str, ...], output: str | None, as_json: bool) -> None:
    """Join videos, or sounds, in the order given. The first sets the shape."""

    async def work(studio: "Studio") -> None:
        await deliver(studio, [await start_join(studio, files, output)], output, as_json)

    in_studio(work)
