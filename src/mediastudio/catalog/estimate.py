"""What a job should cost. The service states a rate and never a total, so this is always an estimate.

Budgets rest on it, so it errs upwards. Where the input sets no upper bound there is no estimate.
"""

import math
import re
from decimal import Decimal
from typing import Any

from mediastudio.backends.models import Price
from mediastudio.catalog import quantities
from mediastudio.catalog.fields import Field, Kind
from mediastudio.catalog.form import Form, Values
from mediastudio.errors import Location

LONGEST_PENDING_TEXT = 5000

_UNIT = re.compile(
    r"(?:per )?(?:(?P<size>[1-9][\d,]*) ?(?P<thousands>k?) ?)?(?:utf-?8 )?(?P<name>[a-z ]+?)s?"
)
_CALLS = ("call", "request", "job", "run")
_RESULTS = ("image", "video", "audio", "clip", "song", "track", "sample", "generation")
_TEXT_UNITS = ("byte", "character", "char")
_SECONDS = ("second", "video second", "audio second")
_MINUTES = ("minute", "video minute", "audio minute")

_ABOUT_PRICE = re.compile(r"\b(?:bill(?:ed|ing)|cost(?:s|lier)?|pric(?:e|ing))\b", re.IGNORECASE)
_NOT_ABOUT_PRICE = re.compile(
    r"at the cost of|quality cost|not affect \w+|cost[^.]{0,40} is the same", re.IGNORECASE
)
_RESOLUTION_NAMES = ("resolution", "target_resolution")
_RESOLUTION = re.compile(r"(?P<lines>\d{3,4})p|(?P<thousands>\d(?:\.\d)?)k", re.IGNORECASE)
_LINES_A_THOUSAND = 540  # 4K is 2160p.


def estimate(price: Price | None, form: Form, values: Values) -> Decimal | None:
    """Credits, or None where the total depends on something that the input does not say."""
    if price and price.rate and _has_surcharge(form, values):
        return None
    return estimate_without_surcharges(price, form, values)


def estimate_without_surcharges(price: Price | None, form: Form, values: Values) -> Decimal | None:
    """The least that a job costs whose options may add an amount that nobody states."""
    if price is None:
        return None
    if not price.rate:
        return Decimal(0)
    unit = _UNIT.fullmatch(price.unit.strip().lower())
    if unit is None:
        return None
    size = int((unit["size"] or "1").replace(",", "")) * (1000 if unit["thousands"] else 1)
    quantity = _billed_quantity(unit["name"], size, form, values)
    return None if quantity is None else price.rate * quantity / size


def is_priced_by_text(price: Price | None) -> bool:
    unit = _UNIT.fullmatch(price.unit.strip().lower()) if price and price.rate else None
    return unit is not None and unit["name"] in _TEXT_UNITS


def dearer_options(form: Form) -> list[Field]:
    """The switches and choices that may cost more than the rate, such as a sound track or 4K."""

    def settings(field: Field) -> list[Any]:
        return [True] if field.kind is Kind.BOOLEAN else field.choices

    options = (field for field in form.fields if field.name != "duration")
    return [field for field in options if any(_may_cost_more(field, value) for value in settings(field))]


def longest_pending_text(form: Form, place: Location) -> int:
    """The characters at which a text that an earlier step has yet to make is priced."""
    field = form.root.child(str(place[0])) if len(place) == 1 else None
    stated = field.schema.get("maxLength") if field else None
    return min(int(stated or LONGEST_PENDING_TEXT), LONGEST_PENDING_TEXT)


def _billed_quantity(unit: str, size: int, form: Form, values: Values) -> int | None:
    """For a rate such as "per 5 seconds", `unit` is "second" and `size` is 5."""
    if unit in _CALLS:
        return 1
    count = quantities.result_count(form, values)
    if count is None:
        return None
    if unit in _RESULTS:
        return count * quantities.clip_count(form, values)
    if unit in _TEXT_UNITS:
        # Text is billed by the byte or the character, and not by the thousand begun.
        length = quantities.text_length(form, values, in_bytes=unit == "byte")
        return None if length is None else count * length
    each = _measure_of_one_result(unit, form, values)
    # The supplier bills each result for every megapixel, minute or block of seconds that it begins.
    return None if each is None else count * math.ceil(each / size) * size


def _measure_of_one_result(unit: str, form: Form, values: Values) -> Decimal | None:
    if unit in ("megapixel", "mp"):
        return quantities.megapixels(form, values)
    if unit in _SECONDS:
        return quantities.seconds(form, values)
    if unit in _MINUTES and (seconds := quantities.seconds(form, values)):
        return seconds / 60
    return None


def _has_surcharge(form: Form, values: Values) -> bool:
    """Whether an option may cost more than the rate, which is taken to be for the default options.

    Schemas give such prices in prose or not at all, so the amount cannot be read.
    """
    return any(_may_cost_more(field, values.get(field.name)) for field in form.fields)


def _may_cost_more(field: Field, value: Any) -> bool:
    if value is None or value == field.default or field.name in quantities.MULTIPLIER_NAMES:
        return False
    if field.name in _RESOLUTION_NAMES:
        lines = _lines(value)
        usual = _lines(field.default) or min(filter(None, map(_lines, field.choices)), default=None)
        if lines and usual:
            return lines > usual
    if value is False or field.is_prose:
        return False  # Switching a thing off costs no more, and a prompt is no option.
    return bool(_ABOUT_PRICE.search(_NOT_ABOUT_PRICE.sub("", field.description)))


def _lines(resolution: Any) -> float | None:
    """The height of a resolution such as "720p" or "4K"."""
    found = _RESOLUTION.search(resolution) if isinstance(resolution, str) else None
    if found is None:
        return None
    return float(found["lines"]) if found["lines"] else float(found["thousands"]) * _LINES_A_THOUSAND
