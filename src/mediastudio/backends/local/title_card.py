"""`local/image/title-card`: a typeset title over a gradient or a picture."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from mediastudio.backends.local.canvas import Size, frame_size, gradient, ink
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.images import load_image
from mediastudio.media.typeset import Paragraph, typeset

# Wide enough that the title survives the default zoom of pan-zoom.
MARGIN = 0.1
# White on a grey of this level has a contrast of 4.5:1.
BRIGHTEST_BEHIND_TEXT = 118


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    if not values["text"].strip():
        raise StudioError("invalid_input", "The title is blank.")
    report(Progress("Setting the type"))
    size = frame_size(values["aspect_ratio"], values["resolution"])
    lettering = _lettering(values, size)
    card = gradient(values["palette"], size)
    if values["image_url"]:
        picture = ImageOps.fit(load_image(Path(values["image_url"])), size, Image.Resampling.LANCZOS)
        card.paste(picture, mask=picture if picture.mode == "RGBA" else None)
        card = _shade(card, lettering)
    card.paste(lettering, mask=lettering)
    target = folder / "title.png"
    card.save(target, compress_level=3)
    return [target]


def _lettering(values: dict[str, Any], size: Size) -> Image.Image:
    left, top = (round(side * MARGIN) for side in size)
    text = typeset(
        [Paragraph(values["text"]), Paragraph(values["subtitle"] or "", scale=0.38, weight=400, fade=0.12)],
        (size[0] - 2 * left, size[1] - 2 * top),
        min(size) * 0.145,
        font=values["font"],
        colour="#ffffff" if values["image_url"] else ink(values["palette"]),
        centred=values["align"] == "centre",
        anchor=values["position"],
    )
    layer = Image.new("RGBA", size)
    layer.paste(text, (left, top))
    return layer


def _shade(picture: Image.Image, lettering: Image.Image) -> Image.Image:
    """Darkens the picture only as far as white text on it needs."""
    behind = np.asarray(picture.crop(lettering.getbbox()).convert("L"))
    bright = max(1.0, float(np.percentile(behind, 90)))
    return ImageEnhance.Brightness(picture).enhance(min(1.0, BRIGHTEST_BEHIND_TEXT / bright))
