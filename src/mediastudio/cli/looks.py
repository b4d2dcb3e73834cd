"""The `looks` commands, for the person's own palettes and logo."""

from typing import TYPE_CHECKING

import click

from mediastudio.cli.options import json_option
from mediastudio.cli.output import print_json, print_result, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.studio.requests.files import asset_named
from mediastudio.timeline.palettes import PALETTES

if TYPE_CHECKING:
    from mediastudio.library.asset import Asset
    from mediastudio.studio.studio import Studio


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def looks(context: click.Context, as_json: bool) -> None:
    """List the palettes and your logo, or save your own."""
    if context.invoked_subcommand:
        return
    from mediastudio.studio.looks.results import looks_json

    saved = in_studio(lambda studio: studio.looks.saved())
    built_in = {name: colours.codes for name, colours in PALETTES.items()}
    if as_json:
        print_json(looks_json(saved) | {"built_in": built_in})
        return
    rows = [(name, codes, "") for name, codes in built_in.items()]
    rows += [(name, colours.codes, "yours") for name, colours in saved.palettes]
    if logo := saved.logo:
        rows.append(("Your logo", logo.id, logo.filename + (", in the trash" if logo.trashed_at else "")))
    print_table(rows)


@looks.command()
@click.argument("name")
@click.argument("colours", metavar="COLOUR...", nargs=-1, required=True)
@json_option
def save(name: str, colours: tuple[str, ...], as_json: bool) -> None:
    """Save a palette, or replace the one of that name.

    \b
    Each colour is a code such as 0b3d2e, or a name such as white:
      BACKGROUND                  the text is white or black, whichever reads
      BACKGROUND TEXT
      TOP BOTTOM TEXT
      TOP BOTTOM GLOW TEXT
    """
    saved = in_studio(lambda studio: studio.looks.save_palette(name, " ".join(colours)))
    if warning := saved.colours.warning:
        tell(warning)
    result = {"name": saved.name, "colours": saved.colours.codes, "warning": warning or None}
    print_result(result, f"Saved {saved.name}: {saved.colours.codes}", as_json)


@looks.command()
@click.argument("name")
@json_option
def remove(name: str, as_json: bool) -> None:
    """Remove a palette of yours. What was made with it keeps its colours."""
    removed = in_studio(lambda studio: studio.looks.remove_palette(name))
    result = {"name": removed.name, "colours": removed.colours.codes}
    print_result(result, f"Removed {removed.name}, which was {removed.colours.codes}", as_json)


@looks.command()
@click.argument("file", required=False)
@click.option("--remove", "is_removed", is_flag=True, help="Have no logo. The picture stays in the library.")
@json_option
def logo(file: str | None, is_removed: bool, as_json: bool) -> None:
    """Save a picture as your logo. With no FILE, print your logo's id, which any file input takes."""
    if file and is_removed:
        raise click.UsageError("Give a file or --remove, and not both.")
    if is_removed:
        in_studio(lambda studio: studio.looks.remove_logo())
        print_result({"logo": None}, "You have no logo now.", as_json)
        return

    async def work(studio: "Studio") -> "Asset":
        if file is None:
            return await studio.looks.logo_to_use()
        return await studio.looks.save_logo((await asset_named(studio, file)).id)

    asset = in_studio(work)
    print_result({"logo": asset.id}, asset.id, as_json)
