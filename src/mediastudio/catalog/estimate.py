"""What a job should cost. The service states a rate and never a total, so this is always an estimate.

Budgets rest on it, so it errs upwards. Where the input sets no upper bound there is no estimate.
"""

import math
import re
from decimal import Decimal

from mediastudio.backends.models import Price
from mediastudio.catalog import quantities
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.surcharges import may_cost_more

_UNIT = re.compile(
    r"(?:per )?(?:(?P<size>[1-9][\d,]*) ?(?P<thousands>k?) ?)?(?:utf-?8 )?(?P<name>[a-z ]+?)s?"
)
_CALLS = ("call", "request", "job", "run")
_RESULTS = ("image", "video", "audio", "clip", "song", "track", "sample", "generation")
_SECONDS = ("second", "video second", "audio second")
_MINUTES = ("minute", "video minute", "audio minute")


def estimate(price: Price | None, form: Form, values: Values) -> Decimal | None:
    """Credits, or None where the total depends on something that the input does not say."""
    if price and price.rate and may_cost_more(form, values):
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


def _billed_quantity(unit: str, size: int, form: Form, values: Values) -> int | None:
    """For a rate such as "per 5 seconds", `unit` is "second" and `size` is 5."""
    if unit in _CALLS:
        return 1
    count = quantities.result_count(form, values)
    if count is None:
        return None
    if unit in _RESULTS:
        return count * quantities.clip_count(form, values)
    if unit in ("byte", "character", "char"):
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
