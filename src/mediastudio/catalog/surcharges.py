"""Options for which a model may bill more than its rate. A rate is taken to be for the default options."""

import re
from typing import Any

from mediastudio.catalog.fields import Field
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.quantities import MULTIPLIER_NAMES

_ABOUT_PRICE = re.compile(r"\b(?:bill(?:ed|ing)|cost(?:s|lier)?|pric(?:e|ing))\b", re.IGNORECASE)
_NOT_ABOUT_PRICE = re.compile(
    r"at the cost of|quality cost|not affect \w+|cost[^.]{0,40} is the same", re.IGNORECASE
)
_RESOLUTION_NAMES = ("resolution", "target_resolution")
_RESOLUTION = re.compile(r"(?P<lines>\d{3,4})p|(?P<thousands>\d(?:\.\d)?)k", re.IGNORECASE)
_LINES_A_THOUSAND = 540  # 4K is 2160p.


def may_cost_more(form: Form, values: Values) -> bool:
    """Schemas give such prices in prose or not at all, so the amount cannot be read."""
    return any(_may_cost_more(field, values.get(field.name)) for field in form.fields)


def _may_cost_more(field: Field, value: Any) -> bool:
    if value is None or value == field.default or field.name in MULTIPLIER_NAMES:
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
