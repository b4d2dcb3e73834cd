"""The choices of colour, shape and type that the picture and video models have in common."""

from mediastudio.backends.local.extending import Schema, choice_field, file_field, text_field
from mediastudio.timeline.caption_style import LOOKS, SAVED_LOOK, TYPEFACES
from mediastudio.timeline.model import CaptionLook
from mediastudio.timeline.palettes import HOW_TO_WRITE, LONGEST_PALETTE_TEXT, PALETTES, USUAL_PALETTE

ASPECT_RATIOS = ["16:9", "9:16", "1:1", "4:5", "4:3"]

PALETTE_FIELD = text_field(
    "Colours",
    f"One of {', '.join(PALETTES)}, the name of a saved palette, or {HOW_TO_WRITE}.",
    longest=LONGEST_PALETTE_TEXT,
    default=USUAL_PALETTE,
    examples=list(PALETTES),
    ui={"field": "palette"},
)
LOGO_FIELD = file_field("Logo", "Shown in a corner, with its transparency.", media="logo_image")
LOGO_CORNER_FIELD = choice_field(
    "Logo's corner", options=["top_right", "top_left", "bottom_right", "bottom_left"]
)
RESOLUTION_FIELD = choice_field(
    "Resolution", "The length of the shorter side.", options=["1080p", "720p", "480p", "2160p"]
)
FONT_FIELD = choice_field(
    "Typeface", "Letters that it lacks come from the system's fonts.", options=TYPEFACES
) | {"ui": {"field": "typeface"}}
CAPTIONS_FIELD = text_field(
    "Captions",
    "SRT or WebVTT text keeps its times. Plain text is timed against the speech.",
    longest=1_000_000,
)
CAPTION_STYLE_FIELD = choice_field(
    "Caption style",
    "Highlight marks the spoken word. The rest comes from the saved caption style.",
    options=[SAVED_LOOK, *LOOKS],
) | {"ui": {"field": "caption_style"}}


def caption_style_field(usual_look: CaptionLook) -> Schema:
    """For a model whose captions have `usual_look` until a style is saved."""
    return CAPTION_STYLE_FIELD | {"x-usual": usual_look}
