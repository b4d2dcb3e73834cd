"""The choices of colour, shape and type that the picture and video models have in common."""

from typing import NamedTuple

from mediastudio.backends.local.extending import choice_field, text_field
from mediastudio.timeline.caption_style import LOOKS


class Palette(NamedTuple):
    top_left: str
    bottom_right: str
    glow: str
    ink: str  # For text, which is read against the other three.


PALETTES = {
    "dusk": Palette("#1d1452", "#a3386b", "#ff9d66", "#ffffff"),
    "ocean": Palette("#061f3d", "#0b6580", "#4fd6c4", "#ffffff"),
    "forest": Palette("#0a241c", "#24603e", "#b4d66a", "#ffffff"),
    "ember": Palette("#2a0a10", "#a8321e", "#ffb547", "#ffffff"),
    "graphite": Palette("#101114", "#30333d", "#7d84a3", "#ffffff"),
    "paper": Palette("#fbf8f1", "#eadfca", "#ffd9a8", "#1d1a16"),
}
ASPECT_RATIOS = ["16:9", "9:16", "1:1", "4:5", "4:3"]

PALETTE_FIELD = choice_field("Colours", options=list(PALETTES))
RESOLUTION_FIELD = choice_field(
    "Resolution", "The length of the shorter side.", options=["1080p", "720p", "480p", "2160p"]
)
FONT_FIELD = choice_field(
    "Typeface", "Letters that it lacks come from the system's fonts.", options=["sans", "serif", "mono"]
)
CAPTIONS_FIELD = text_field(
    "Captions",
    "SRT or WebVTT text keeps its times. Plain text is timed against the speech.",
    longest=1_000_000,
)
SAVED_LOOK = "saved"
CAPTION_STYLE_FIELD = choice_field(
    "Caption style",
    "Highlight marks the spoken word. The rest comes from the saved caption style.",
    options=[SAVED_LOOK, *LOOKS],
)
