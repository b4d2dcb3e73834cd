"""Reading an option's text with one of the studio's own readers."""

from collections.abc import Callable
from typing import TypeVar

import click

from mediastudio.errors import StudioError

T = TypeVar("T")


def read_by(read: Callable[[str], T]) -> Callable[[click.Context, click.Parameter, str | None], T | None]:
    """A callback for an option. What `read` refuses is a usage error."""

    def callback(_context: click.Context, _option: click.Parameter, text: str | None) -> T | None:
        try:
            return None if text is None else read(text)
        except StudioError as error:
            raise click.BadParameter(error.message) from None

    return callback
