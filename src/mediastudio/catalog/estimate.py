"""What a job should cost. The service states a rate and never a total, so this is always an estimate."""

import re
from decimal import Decimal
from typing import Any

from mediastudio.backends.models import Price
from mediastudio.catalog.fields import UNSET
from mediastudio.catalog.form import COUNT_NAMES, Form, Values
from mediastudio.catalog.schema import is_number

_UNIT = re.compile(r"(?:per )?(?:([1-9][\d,]*) ?(k?) ?)?(?:utf-?8 )?([a-z ]+?)s?")
_ITEMS = ("image", "video", "audio", "clip", "song", "track", "sample")
_CALLS = ("call", "request", "generation", "job", "run")
_DURATION_NAMES = {"duration": 1, "duration_seconds": 1, "seconds_total": 1, "music_length_ms": 1000}
_PRESET_SIZES = {
    "square": (512, 512),
    "square_hd": (1024, 1024),
    "portrait_4_3": (768, 1024),
    "portrait_16_9": (576, 1024),
    "landscape_4_3": (1024, 768),
    "landscape_16_9": (1024, 576),
}


def estimate(price: Price | None, form: Form, values: Values) -> Decimal | None:
    """Credits, or None where the total depends on something that the input does not say."""
    if price is None:
        return None
    if not price.rate:
        return Decimal(0)
    unit = _UNIT.fullmatch(price.unit.strip().lower())
    quantity = _quantity(unit[3], form, values) if unit else None
    if unit is None or quantity is None:
        return None
    per = int((unit[1] or "1").replace(",", "")) * (1000 if unit[2] else 1)
    return price.rate * quantity / per


def _quantity(unit: str, form: Form, values: Values) -> Decimal | None:
    settings = {field.name: field.default for field in form.fields if field.default is not UNSET} | values
    count = _amount(next((settings[name] for name in COUNT_NAMES if name in settings), 1))
    each: Decimal | None = None
    if unit in _CALLS:
        return Decimal(1)
    if unit in _ITEMS:
        each = Decimal(1)
    elif unit in ("megapixel", "mp"):
        each = _megapixels(form, settings)
    elif unit in ("second", "video second", "audio second", "minute") and (seconds := _seconds(settings)):
        each = seconds / 60 if unit == "minute" else seconds
    elif unit in ("byte", "character", "char") and form.prompt:
        text = form.prompt_of(values)
        each = Decimal(len(text.encode(errors="replace")) if unit == "byte" else len(text))
    return None if each is None or count is None else each * count


def _megapixels(form: Form, settings: Values) -> Decimal | None:
    size = settings.get("image_size", settings)
    if isinstance(size, dict):
        field = form.root.child("image_size")
        parts = [part for shape in (field, *field.children) for part in shape.children] if field else []
        size = {part.name: part.default for part in parts} | size
        sides = size.get("width"), size.get("height")
    else:
        sides = _PRESET_SIZES.get(str(size), (None, None))
    width, height = (_amount(side) for side in sides)
    return width * height / 1_000_000 if width and height else None


def _seconds(settings: Values) -> Decimal | None:
    for name, per_second in _DURATION_NAMES.items():
        if name in settings:
            length = _amount(settings[name])
            return length and length / per_second
    frames = _amount(settings.get("num_frames"))
    rate = _amount(settings.get("fps", settings.get("frames_per_second")))
    return frames / rate if frames and rate else None


def _amount(value: Any) -> Decimal | None:
    """A positive number, also where it is written as `"5"` or `"8s"`."""
    if isinstance(value, str) and (written := re.fullmatch(r"(\d+(?:\.\d+)?) ?s?", value)):
        return Decimal(written[1]) or None
    return Decimal(str(value)) if is_number(value) and value > 0 else None
