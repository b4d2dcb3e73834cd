"""`local/image/title-card`: a typeset title over a gradient or a picture."""

from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.backends.local.drawing.appearance import (
    ASPECT_RATIOS,
    FONT_FIELD,
    PALETTE_FIELD,
    PALETTES,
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
    "image_url": file_field(
        "Background picture", "Replaces the gradient, shaded so that the text reads.", media="image"
    ),
    "palette": PALETTE_FIELD,
    "aspect_ratio": choice_field("Shape", options=ASPECT_RATIOS),
    "resolution": RESOLUTION_FIELD,
    "font": FONT_FIELD,
    "align": choice_field(
        "Alignment", "Start is the right for Arabic and Hebrew.", options=["centre", "start"]
    ),
    "position": choice_field("Position", options=["middle", "top", "bottom"]),
}


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from PIL import Image, ImageOps

    from mediastudio.backends.local.drawing.canvas import frame_size, gradient
    from mediastudio.media.images import load_image

    if not values["text"].strip():
        raise StudioError("invalid_input", "The title is blank.")
    report(Progress("Setting the type"))
    size = frame_size(values["aspect_ratio"], values["resolution"])
    lettering = lettering_of(values, size)
    card = gradient(values["palette"], size)
    if values["image_url"]:
        picture = ImageOps.fit(load_image(Path(values["image_url"])), size, Image.Resampling.LANCZOS)
        card.paste(picture, mask=picture if picture.mode == "RGBA" else None)
        card = _shade(card, lettering)
    card.paste(lettering, mask=lettering)
    target = folder / "title.png"
    card.save(target, compress_level=3)
    return [target]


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
        colour="#ffffff" if values["image_url"] else PALETTES[values["palette"]].ink,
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
)
