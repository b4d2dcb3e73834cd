"""Palettes: the built-in ones, and any other as the colour codes that an input or a film holds."""

import re
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.timeline.caption_style import NAMED_COLOURS, colour_code

LONGEST_PALETTE_TEXT = 80
READABLE_CONTRAST = 4.5  # What WCAG asks of text.


class Palette(NamedTuple):
    """Each colour is a code such as `#ffcc00`."""

    top_left: str
    bottom_right: str
    glow: str
    ink: str  # For text, which is read against the other three.

    @property
    def codes(self) -> str:
        """The palette as a model's input or a film holds it."""
        return " ".join(self)

    @property
    def least_contrast(self) -> float:
        """The text's worst against the background, without the glow, which lies below the words."""
        return min(_contrast(self.ink, behind) for behind in (self.top_left, self.bottom_right))

    @property
    def warning(self) -> str:
        """Empty unless its text is hard to read."""
        if self.least_contrast >= READABLE_CONTRAST:
            return ""
        # Rounding up could show the very figure that it falls short of.
        ratio = int(self.least_contrast * 10) / 10
        return (
            f"The text will be hard to read: its contrast is {ratio:g} to 1, "
            f"and {READABLE_CONTRAST:g} is advised."
        )


PALETTES = {
    "dusk": Palette("#1d1452", "#a3386b", "#ff9d66", "#ffffff"),
    "ocean": Palette("#061f3d", "#0b6580", "#4fd6c4", "#ffffff"),
    "forest": Palette("#0a241c", "#24603e", "#b4d66a", "#ffffff"),
    "ember": Palette("#2a0a10", "#a8321e", "#ffb547", "#ffffff"),
    "graphite": Palette("#101114", "#30333d", "#7d84a3", "#ffffff"),
    "paper": Palette("#fbf8f1", "#eadfca", "#ffd9a8", "#1d1a16"),
}
USUAL_PALETTE = next(iter(PALETTES))
HOW_TO_WRITE = "one to four colours, the background's first and the text's last, such as “#0b3d2e #ffffff”"


def read_palette(text: str) -> Palette | None:
    """Reads a built-in palette's name, or one to four colours. None for any other text."""
    if built_in := PALETTES.get(text.strip().lower()):
        return built_in
    codes = [colour_code(word) for word in re.findall(r"[^\s,;]+", text)]
    match codes:
        case [str(ground)]:
            inks = (NAMED_COLOURS["white"], NAMED_COLOURS["black"])
            return Palette(ground, ground, ground, max(inks, key=lambda ink: _contrast(ink, ground)))
        case [str(ground), str(ink)]:
            return Palette(ground, ground, ground, ink)
        case [str(top_left), str(bottom_right), str(ink)]:
            return Palette(top_left, bottom_right, bottom_right, ink)
        case [str(top_left), str(bottom_right), str(glow), str(ink)]:
            return Palette(top_left, bottom_right, glow, ink)
    return None


def palette_of(text: str) -> Palette:
    """The colours for the value of a palette field. A saved palette's name has become colours by then."""
    if palette := read_palette(text):
        return palette
    raise StudioError("invalid_input", f"“{text[:40]}” is no palette. Give {HOW_TO_WRITE}.")


def _contrast(first: str, second: str) -> float:
    darker, lighter = sorted(map(_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(code: str) -> float:
    levels = [level / 255 for level in bytes.fromhex(code.removeprefix("#"))]
    linear = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in levels]
    return float(0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2])
