"""`local/image/title-card`: a typeset title over a gradient or a picture."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.backends.local.drawing.appearance import (
    ASPECT_RATIOS,
    FONT_FIELD,
    LOGO_CORNER_FIELD,
    LOGO_FIELD,
    PALETTE_FIELD,
    RESOLUTION_FIELD,
)
from mediastudio.backends.local.extending import (
    LocalModel,
    Progress,
    Report,
    Values,
    choice_field,
    file_field,
    text_field,
)
from mediastudio.errors import StudioError
from mediastudio.timeline.palettes import palette_of

if TYPE_CHECKING:
    from PIL.Image import Image

# Wide enough that the title survives the default zoom of pan-zoom.
MARGIN = 0.1
# White on a grey of this level has a contrast of 4.5:1.
BRIGHTEST_BEHIND_TEXT = 118

FIELDS = {
    "text": text_field(
        "Text", "The title, in any script.", shortest=1, longest=2000, examples=["The tide had turned"]
    ),
    "subtitle": text_field("Subtitle", "A smaller line below the title.", longest=500),
    "palette": PALETTE_FIELD | {"x-covered-by": "image_url"},
    "font": FONT_FIELD,
    "image_url": file_field(
        "Background picture", "Replaces the gradient, shaded so that the text reads.", media="image"
    ),
    "logo_url": LOGO_FIELD,
    "aspect_ratio": choice_field("Shape", options=ASPECT_RATIOS),
    "resolution": RESOLUTION_FIELD,
    "align": choice_field(
        "Alignment", "Start is the right for Arabic and Hebrew.", options=["centre", "start"]
    ),
    "position": choice_field("Position", options=["middle", "top", "bottom"]),
    "logo_position": LOGO_CORNER_FIELD,
}


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    report(Progress("Setting the type"))
    target = folder / "title.png"
    draw(values).save(target, compress_level=3)
    return [target]


def preview(values: Values) -> "Image":
    """It is the result itself, so its lines break in the same places. Only 2160p is halved, for speed."""
    return draw(values | {"resolution": "1080p"} if values["resolution"] == "2160p" else values)


def draw(values: Values) -> "Image":
    from mediastudio.backends.local.drawing.canvas import frame_size
    from mediastudio.backends.local.drawing.logos import draw_logo, logo_band

    if not values["text"].strip():
        raise StudioError("invalid_input", "The title is blank.")
    size = frame_size(values["aspect_ratio"], values["resolution"])
    # A logo's room is left at the top and the bottom alike, so that centred words stay centred.
    margin = max(MARGIN, logo_band(size) / size[1]) if values["logo_url"] else MARGIN
    lettering = lettering_of(values, size, rows=(margin, 1 - margin))
    card = _background(values["palette"], values["image_url"], size).copy()
    if values["image_url"]:
        card = _shade(card, lettering)
    if values["logo_url"]:
        draw_logo(card, Path(values["logo_url"]), values["logo_position"])
    card.paste(lettering, mask=lettering)
    return card


@functools.lru_cache(maxsize=1)
def _background(palette: str, picture_path: str | None, size: tuple[int, int]) -> "Image":
    """It takes most of a card's time, and is the same for each letter that is typed.

    A path is a safe key, since the library names a file by its content.
    """
    from PIL import Image, ImageOps

    from mediastudio.backends.local.drawing.canvas import gradient
    from mediastudio.media.images import load_image

    background = gradient(palette, size)
    if picture_path:
        picture = ImageOps.fit(load_image(Path(picture_path)), size, Image.Resampling.LANCZOS)
        background.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    return background


def lettering_of(
    values: Values, size: tuple[int, int], rows: tuple[float, float] = (MARGIN, 1 - MARGIN)
) -> "Image":
    """`rows` are the shares of the height between which the words stay."""
    from PIL import Image

    from mediastudio.media.typeset import Paragraph, typeset

    width, height = size
    left = round(width * MARGIN)
    top = round(height * rows[0])
    bottom = height - round(height * (1 - rows[1]))
    text = typeset(
        [Paragraph(values["text"]), Paragraph(values["subtitle"] or "", scale=0.38, weight=400, fade=0.12)],
        (width - 2 * left, bottom - top),
        min(size) * 0.145,
        font=values["font"],
        colour="#ffffff" if values["image_url"] else palette_of(values["palette"]).ink,
        centred=values["align"] == "centre",
        anchor=values["position"],
    )
    layer = Image.new("RGBA", size)
    layer.paste(text, (left, top))
    return layer


def _shade(picture: "Image", lettering: "Image") -> "Image":
    """Darkens the picture only as far as white text on it needs."""
    import numpy as np
    from PIL import ImageEnhance

    behind = np.asarray(picture.crop(lettering.getbbox()).convert("L"))
    bright = max(1.0, float(np.percentile(behind, 90)))
    return ImageEnhance.Brightness(picture).enhance(min(1.0, BRIGHTEST_BEHIND_TEXT / bright))


MODEL = LocalModel(
    id="local/image/title-card",
    name="Title card",
    kind="image",
    category="text-to-image",
    description="A typeset title or thumbnail, over a gradient or a picture.",
    fields=FIELDS,
    required=["text"],
    run=run,
    preview=preview,
)
