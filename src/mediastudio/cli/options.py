"""The options that several commands share, and readers for their values."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from mediastudio.errors import StudioError

T = TypeVar("T")


def _json_anywhere(context: click.Context, _option: click.Parameter, given: bool) -> bool:
    """Given to a group, it holds for the subcommand too."""
    context.meta["json"] = given or bool(context.meta.get("json"))
    return bool(context.meta["json"])


json_option = click.option(
    "--json", "as_json", is_flag=True, callback=_json_anywhere, help="Print one JSON object."
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask before a costly or unpriced job.")
fresh_option = click.option(
    "--fresh", is_flag=True, help="Hosted: pay again, although the same has been asked."
)
output_option = click.option(
    "-o", "--output", metavar="PATH", help="Save the result here, converted if need be. A folder for several."
)
backend_option = click.option(
    "--backend",
    type=click.Choice(["local", "hosted"], case_sensitive=False),
    default="local",
    help="Hosted costs credits. Local by default.",
)


def parsed_with(read: Callable[[str], T]) -> Callable[[click.Context, click.Parameter, str | None], T | None]:
    """A callback for an option. What `read` refuses is a usage error."""

    def callback(_context: click.Context, _option: click.Parameter, text: str | None) -> T | None:
        try:
            return None if text is None else read(text)
        except StudioError as error:
            raise click.BadParameter(error.message) from None

    return callback


def split_pairs(pairs: Sequence[str]) -> list[tuple[str, str]]:
    """The name and the text of each KEY=VALUE argument."""
    split = []
    for pair in pairs:
        name, equals_sign, text = pair.partition("=")
        if not name or not equals_sign:
            raise click.UsageError(f"Write each value as KEY=VALUE, not “{pair}”.")
        split.append((name, text))
    return split
