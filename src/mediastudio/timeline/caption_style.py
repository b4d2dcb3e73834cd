"""A caption style as the plain JSON that is saved, queued and written in a film's file."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from mediastudio.errors import StudioError
from mediastudio.timeline.model import CaptionLook, CaptionPosition, CaptionStyle, Typeface

LOOKS: tuple[CaptionLook, ...] = get_args(CaptionLook)
TYPEFACES: tuple[Typeface, ...] = get_args(Typeface)
POSITIONS: tuple[CaptionPosition, ...] = get_args(CaptionPosition)
SMALLEST_SIZE = 0.5
LARGEST_SIZE = 2.0
USUAL_STYLE = CaptionStyle()
STYLE_NOTE = "caption_style"  # The name under which the database keeps the saved one.
SAVED_LOOK = "saved"  # What a model's input gives in place of a look, to have the saved style's.
NAMED_COLOURS = {
    "white": "#ffffff",
    "black": "#111111",
    "yellow": "#ffe14d",
    "green": "#22a861",
    "blue": "#2f7df6",
    "violet": "#6b5cf0",
    "pink": "#e83e8c",
    "red": "#e5392f",
}
EXAMPLE_CODE = "#ffcc00"
HOW_TO_WRITE_COLOUR = f"a code such as {EXAMPLE_CODE}, or one of {', '.join(NAMED_COLOURS)}"

# Each key of the JSON, and its field in `CaptionStyle`.
_FIELDS = {
    "style": "look",
    "font": "font",
    "size": "size",
    "colour": "colour",
    "highlight_colour": "highlight_colour",
    "position": "position",
}
_CHOICES: dict[str, tuple[str, ...]] = {"style": LOOKS, "font": TYPEFACES, "position": POSITIONS}


def style_as_json(style: CaptionStyle) -> dict[str, Any]:
    """A fixed `area` is left out, since it belongs to one timeline."""
    return {key: getattr(style, field) for key, field in _FIELDS.items()}


def style_from_json(values: object, base: CaptionStyle = USUAL_STYLE) -> CaptionStyle:
    """What `values` leaves out, or gives as null, stays as it is in `base`. A mistake is refused by name."""
    if not isinstance(values, Mapping):
        raise StudioError("invalid_input", 'A caption style is an object, such as {"style": "highlight"}.')
    for key in values:
        if key not in _FIELDS:
            close = difflib.get_close_matches(str(key), _FIELDS, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(_FIELDS)}."
            raise StudioError("invalid_input", f"A caption style has no “{str(key)[:40]}”. {hint}")
    given = {_FIELDS[key]: _checked(key, value) for key, value in values.items() if value is not None}
    return replace(base, **given)


def saved_style(values: object, base: CaptionStyle = USUAL_STYLE) -> CaptionStyle:
    """A later version's backup may hold a style that this one cannot draw, which gives `base`."""
    try:
        return style_from_json(values, base)
    except StudioError:
        return base


def colour_code(text: str) -> str | None:
    """Reads a named colour or a code of three or six digits, and gives it as `#ffcc00`."""
    word = text.strip().lower()
    if word in NAMED_COLOURS:
        return NAMED_COLOURS[word]
    if not re.fullmatch(r"#?(?:[0-9a-f]{3}){1,2}", word):
        return None
    digits = word.removeprefix("#")
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def _checked(key: str, value: object) -> Any:
    if key == "size":
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise _wrong(key, value, f"a number from {SMALLEST_SIZE} to {LARGEST_SIZE:g}")
        if not SMALLEST_SIZE <= value <= LARGEST_SIZE:
            raise _wrong(key, value, f"from {SMALLEST_SIZE} to {LARGEST_SIZE:g}, where 1 suits the frame")
        return float(value)
    word = value.strip().lower() if isinstance(value, str) else ""
    if key in _CHOICES:
        if word not in _CHOICES[key]:
            raise _wrong(key, value, f"one of {', '.join(_CHOICES[key])}")
        return word
    if code := colour_code(word):
        return code
    raise _wrong(key, value, HOW_TO_WRITE_COLOUR)


def _wrong(key: str, value: object, expected: str) -> StudioError:
    return StudioError("invalid_input", f"The captions' {key} must be {expected}, and not {value!r:.40}.")
