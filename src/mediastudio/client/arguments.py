"""Reading a caller's arguments, as click does for a command's."""

import os
from collections.abc import Collection, Sequence
from decimal import Decimal
from pathlib import Path

from mediastudio.catalog.money import read_credits
from mediastudio.errors import StudioError

FilePath = str | os.PathLike[str]


def absolute(path: FilePath) -> Path:
    return Path(path).expanduser().absolute()


def as_list(texts: str | Sequence[str]) -> list[str]:
    """One text is a sequence of its letters to Python, and nobody means that."""
    return [texts] if isinstance(texts, str) else list(texts)


def check_at_least(least: int, **numbers: float) -> None:
    for name, number in numbers.items():
        if not (isinstance(number, int | float) and number >= least):
            raise StudioError(
                "invalid_input", f"{name} must be a number of at least {least}, not {number!r}."
            )


def check_choice(choices: Collection[str], **given: str | None) -> None:
    for name, choice in given.items():
        if choice and choice not in choices:
            raise StudioError("invalid_input", f"{name} must be one of {', '.join(choices)}, not {choice!r}.")


def as_credits(amount: Decimal | int | None) -> Decimal | None:
    return None if amount is None else read_credits(str(amount))
