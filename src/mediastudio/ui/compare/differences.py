"""Which inputs differ between recipes."""

import itertools
import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mediastudio.catalog.labels import field_label, words
from mediastudio.errors import Location
from mediastudio.library.recipes import Recipe

NOT_SET = "Not set"
UNKNOWN = "Unknown"

_MODEL: Location = ()
_LONG = 30  # Characters. From here on, what texts share at the start would push their difference from view.


class Difference(NamedTuple):
    label: str
    texts: list[str]  # One for each recipe.


class _Value(NamedTuple):
    identity: str
    text: str
    is_named: bool = False  # The text is only a name, which two different things can share.


def differences(recipes: Sequence[Recipe | None]) -> list[Difference]:
    """The model first, then the prompt, then the rest as the recipes list them."""
    flat = [dict(_values(recipe)) if recipe else None for recipe in recipes]
    places = dict.fromkeys(place for values in flat for place in values or ())
    found = []
    for place in sorted(places, key=lambda place: (place != _MODEL, place != ("prompt",))):
        cells = [values.get(place, _Value("", NOT_SET)) if values else None for values in flat]
        known = {cell for cell in cells if cell}
        if len({cell.identity for cell in known}) > 1:
            label = _label(place, any(cell.is_named for cell in known))
            found.append(Difference(label, [_text(cell, known) if cell else UNKNOWN for cell in cells]))
    return found


def from_difference(texts: Sequence[str]) -> list[str]:
    """Long texts on one line, each starting a few words before the place where they part."""
    lines = [" ".join(text.split()) for text in texts]
    columns = zip(*(line for line in lines if line not in (NOT_SET, UNKNOWN)), strict=False)
    shared = "".join(first for first, *_ in itertools.takewhile(lambda c: len(set(c)) == 1, columns))
    if len(shared) < _LONG or sum(line.startswith(shared) for line in lines) < 2:
        return lines
    cut = shared.find(" ", len(shared) - 16) + 1 or len(shared) - 8
    return [f"…{line[cut:]}" if line.startswith(shared) else line for line in lines]


def _values(recipe: Recipe) -> Iterator[tuple[Location, _Value]]:
    yield _MODEL, _Value(recipe["model"], recipe["model_name"], True)
    for name, value in recipe["input"].items():
        yield from _leaves((name,), value, recipe["files"])


def _leaves(place: Location, value: Any, files: dict[str, Any]) -> Iterator[tuple[Location, _Value]]:
    if value and isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves((*place, step), part, files)
    elif isinstance(value, str) and value in files:
        yield place, _Value(files[value]["sha256"][:8], files[value]["filename"], True)
    else:
        plain = int(value) if isinstance(value, float) and value.is_integer() else value
        identity = json.dumps(plain, ensure_ascii=False)
        if isinstance(value, bool):
            yield place, _Value(identity, "On" if value else "Off")
        else:
            yield place, _Value(identity, value if isinstance(value, str) and value.strip() else identity)


def _text(cell: _Value, row: set[_Value]) -> str:
    has_namesake = any(other.text == cell.text and other.identity != cell.identity for other in row)
    return f"{cell.text} ({cell.identity})" if has_namesake and cell.is_named else cell.text


def _label(place: Location, is_file: bool) -> str:
    def name(step: str | int) -> str:
        if isinstance(step, int):
            return str(step + 1)
        return field_label(step, "", True) if is_file else words(step)

    return " › ".join(map(name, place)) or "Model"
