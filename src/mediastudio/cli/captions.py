"""The `captions` command, which shows and changes the saved style, and the option that overrides it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from mediastudio.cli.options import json_option
from mediastudio.cli.output import print_json, print_table
from mediastudio.cli.studio_access import in_studio
from mediastudio.errors import StudioError
from mediastudio.timeline.caption_style import USUAL_STYLE, style_as_json, style_from_json

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


def _style_changes(
    _context: click.Context, _parameter: click.Parameter, words: Sequence[str]
) -> dict[str, Any]:
    """A word with no `=` is the look, so that `--captions highlight` is enough."""
    changes: dict[str, Any] = {}
    for word in (part for each in words for part in each.split(",")):
        key, _, value = word.partition("=") if "=" in word else ("style", "", word)
        changes[key.strip().replace("-", "_")] = value
    with suppress(KeyError, ValueError):  # What is no number is refused below.
        changes["size"] = float(changes["size"])
    try:
        style_from_json(changes)
    except StudioError as error:
        raise click.UsageError(error.message) from None
    return changes


captions_option = click.option(
    "--captions",
    multiple=True,
    metavar="STYLE",
    callback=_style_changes,
    help="For mp4: plain, boxed or highlight, or any KEY=VALUE of the `captions` command.",
)


@click.command()
@click.argument("changes", metavar="[KEY=VALUE]...", nargs=-1, callback=_style_changes)
@click.option("--reset", is_flag=True, help="Start again from the built-in style.")
@json_option
def captions(changes: dict[str, Any], reset: bool, as_json: bool) -> None:
    """Show the saved style of burned-in captions, or change it.

    \b
    style             plain, boxed or highlight
    font              sans, serif or mono
    size              0.5 to 2, where 1 suits the frame
    colour            a code such as #ffcc00, or a name such as yellow
    highlight_colour  behind the spoken word
    position          top, middle or bottom
    """

    async def work(studio: "Studio") -> dict[str, Any]:
        style = style_from_json(changes, USUAL_STYLE if reset else await studio.captions.style())
        if changes or reset:
            await studio.captions.save_style(style)
        return style_as_json(style)

    values = in_studio(work)
    if as_json:
        print_json(values)
    else:
        print_table([(key, str(value)) for key, value in values.items()])
