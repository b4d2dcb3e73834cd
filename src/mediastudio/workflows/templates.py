"""Text with placeholders such as `{name}`. `{{` and `}}` are braces."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from mediastudio.errors import Location

_TOKEN = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")


class Placeholder(NamedTuple):
    name: str  # As names are compared.
    written: str


Template = tuple[str | Placeholder, ...]


def compared(name: str) -> str:
    """A name without its letter case or its stray spaces."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def parse_template(text: str) -> Template:
    """Raises `ValueError`, with a sentence, for a brace that is neither doubled nor around a name."""
    parts: list[str | Placeholder] = []
    literal: list[str] = []
    for token in _TOKEN.findall(text):
        if token in ("{", "}"):
            raise ValueError(f"It has a {token} with no partner. Write {token * 2} for a brace itself.")
        if token in ("{{", "}}") or token[0] != "{":
            literal.append(token[0] if token in ("{{", "}}") else token)
            continue
        if not (name := token[1:-1].strip()):
            raise ValueError("It has {} with no name inside. Write {{}} for the braces themselves.")
        parts += ["".join(literal), Placeholder(compared(name), name)]
        literal = []
    return tuple(part for part in (*parts, "".join(literal)) if part)


def escaped(text: str) -> str:
    """The template that gives this text as it is."""
    return text.replace("{", "{{").replace("}", "}}")


def escaped_texts(value: Any) -> Any:
    """A copy of a value, with every text in it escaped."""
    if isinstance(value, dict):
        return {key: escaped_texts(part) for key, part in value.items()}
    if isinstance(value, list):
        return [escaped_texts(part) for part in value]
    return escaped(value) if isinstance(value, str) else value


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number after it if it is taken."""
    used = {compared(each) for each in taken}
    names = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
    return next(each for each in names if compared(each) not in used)


def texts_in(value: Any, location: Location = ()) -> Iterator[tuple[Location, str]]:
    if isinstance(value, str):
        yield location, value
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(part, (*location, key))


def placeholders_in(value: Any) -> list[Placeholder]:
    """Those in every text of a value. A text with a stray brace has none."""
    found = []
    for _location, text in texts_in(value):
        try:
            found += [part for part in parse_template(text) if isinstance(part, Placeholder)]
        except ValueError:
            continue
    return found
