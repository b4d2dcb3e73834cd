"""A local model for Media Studio: a gradient between two colours, or a picture tinted with them."""

import re
from pathlib import Path

from mediastudio.backends.local.extending import (
    Caller,
    LocalModel,
    Progress,
    Report,
    Values,
    file_field,
    integer_field,
    text_field,
)
from mediastudio.errors import InvalidInput, Problem

FIELDS = {
    "dark": text_field("Dark colour", "Such as #1d1452.", longest=7),
    "light": text_field("Light colour", "Such as #ff9d66.", longest=7, default="#ffffff"),
    "image_url": file_field("Picture", "Its shadows and highlights take the two colours.", media="image"),
    "size": integer_field("Size", "The longer side, in pixels.", minimum=16, maximum=4096, default=512),
}


def check(values: Values, caller: Caller) -> None:
    """Called before a job is queued. The form shows each problem beside its field."""
    problems = [
        Problem((name,), "Write a colour as #rrggbb.")
        for name in ("dark", "light")
        if not re.fullmatch("#[0-9a-fA-F]{6}", values[name])
    ]
    if problems:
        raise InvalidInput(problems)


def remark(values: Values) -> str:
    return (
        "The two colours are the same, so the picture is plain." if values["dark"] == values["light"] else ""
    )


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    """Called in the worker process. Pillow is imported here, so that it does not slow the program's start."""
    from PIL import Image, ImageOps

    report(Progress("Tinting"))
    if values["image_url"]:
        grey = ImageOps.exif_transpose(Image.open(values["image_url"])).convert("L")
    else:
        grey = Image.linear_gradient("L")
    side = int(values["size"])
    tinted = ImageOps.colorize(ImageOps.contain(grey, (side, side)), values["dark"], values["light"])
    target = folder / "gradient.png"
    tinted.save(target)
    return [target]


MODEL = LocalModel(
    id="local/image/gradient",
    name="Gradient",
    kind="image",
    category="image-to-image",
    description="A gradient between two colours, or a picture tinted with them.",
    fields=FIELDS,
    required=["dark"],
    check=check,
    remark=remark,
    run=run,
)
