"""Fitting the value of an argument to what a tool's live schema allows."""

import contextlib
import math
from typing import Any

Schema = dict[str, Any]

_SMALLEST_STEP = 0.001  # How far a fractional number stays inside an exclusive bound.


class DoesNotFit(Exception):
    """The schema allows no value that would do."""


def fitted(value: Any, schema: Any, root: Schema, may_change: bool) -> Any:
    """`value` in the type and the spelling that `schema` asks for.

    With `may_change`, a number that is out of range becomes the nearest that is allowed. That is for numbers
    of our own choosing, such as the size of a page. `root` is the tool's whole schema, for references.
    """
    shapes = _shapes(schema, root)
    # A shape that takes the value as it is comes before one that would change it.
    for allow_change in (False, True) if may_change else (False,):
        for shape in sorted(shapes, key=lambda shape: not _has_type(value, shape.get("type"))):
            with contextlib.suppress(DoesNotFit):
                return _fitted_to_shape(value, shape, allow_change)
    raise DoesNotFit


def _shapes(schema: Any, root: Schema, depth: int = 0) -> list[Schema]:
    """The alternatives that a schema allows, each with at most one type."""
    if not isinstance(schema, dict) or depth > 8:
        return [{}]
    own = {name: part for name, part in schema.items() if name not in ("$ref", "anyOf", "oneOf", "allOf")}
    if isinstance(reference := schema.get("$ref"), str):
        return [shape | own for shape in _shapes(_referred(reference, root), root, depth + 1)]
    for keyword in ("anyOf", "oneOf"):
        if isinstance(options := schema.get(keyword), list) and options:
            return [own | shape for option in options for shape in _shapes(option, root, depth + 1)]
    shapes = [own | {"type": name} for name in own["type"]] if isinstance(own.get("type"), list) else [own]
    for part in schema["allOf"] if isinstance(schema.get("allOf"), list) else ():
        shapes = [shape | more for shape in shapes for more in _shapes(part, root, depth + 1)]
    return shapes


def _referred(reference: str, root: Schema) -> Any:
    target: Any = root
    for name in reference.split("/")[1:]:
        target = target.get(name) if isinstance(target, dict) else None
    return target


def _fitted_to_shape(value: Any, shape: Schema, may_change: bool) -> Any:
    choices = [shape["const"]] if "const" in shape else shape.get("enum")
    if isinstance(choices, list) and choices:
        return _choice(value, choices, may_change)
    value = _typed(value, shape.get("type"))
    if not _is_number(value):
        return value
    nearest = _nearest_number(value, shape)
    if nearest != value and not may_change:
        raise DoesNotFit
    return nearest


def _choice(value: Any, choices: list[Any], may_change: bool) -> Any:
    for choice in choices:
        if _spelling(choice) == _spelling(value):
            return choice
    numbers = [choice for choice in choices if _as_number(choice) is not None]
    if may_change and _is_number(value) and numbers:
        return min(numbers, key=lambda choice: abs(float(choice) - value))
    raise DoesNotFit


def _typed(value: Any, type_name: Any) -> Any:
    if _has_type(value, type_name):
        return value
    if type_name == "string" and isinstance(value, bool | int | float):
        return _spelling(value)
    if type_name in ("integer", "number") and (number := _as_number(value)) is not None:
        return int(number) if number.is_integer() else number
    if type_name == "array" and isinstance(value, str):
        return [value]
    raise DoesNotFit


def _nearest_number(value: float, shape: Schema) -> float:
    step: Any = shape.get("multipleOf")
    if not _is_number(step) or step <= 0:
        step = 1 if shape.get("type") == "integer" else None
    lowest = _bound(shape, "minimum", "exclusiveMinimum", inwards=1)
    highest = _bound(shape, "maximum", "exclusiveMaximum", inwards=-1)
    if step is None:
        value = value if lowest is None else max(value, lowest)
        return value if highest is None else min(value, highest)
    steps = round(value / step)
    if lowest is not None:
        steps = max(steps, math.ceil(lowest / step))
    if highest is not None:
        steps = min(steps, math.floor(highest / step))
    nearest: float = steps * step
    if math.isclose(nearest, value, abs_tol=1e-9):
        nearest = value
    return int(nearest) if shape.get("type") == "integer" else nearest


def _bound(shape: Schema, name: str, exclusive_name: str, inwards: int) -> float | None:
    """The furthest number on one side that is still allowed."""
    bounds: list[float] = []
    exclusive = shape.get(exclusive_name)
    if _is_number(shape.get(name)):
        # In older drafts of JSON Schema, the exclusive keyword is a flag on the plain one.
        bounds.append(shape[name] + inwards * _SMALLEST_STEP if exclusive is True else shape[name])
    if _is_number(exclusive):
        bounds.append(shape[exclusive_name] + inwards * _SMALLEST_STEP)
    return max(bounds, key=lambda bound: bound * inwards, default=None)


def _has_type(value: Any, type_name: Any) -> bool:
    match type_name:
        case "string":
            return isinstance(value, str)
        case "boolean":
            return isinstance(value, bool)
        case "integer":
            return _is_number(value) and isinstance(value, int)
        case "number":
            return _is_number(value)
        case "object":
            return isinstance(value, dict)
        case "array":
            return isinstance(value, list)
        case "null":
            return value is None
    return True


def _spelling(value: Any) -> str:
    """The same for 5, 5.0 and "5", and for a word in either case."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).lower()


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _as_number(value: Any) -> float | None:
    with contextlib.suppress(ValueError):
        if (_is_number(value) or isinstance(value, str)) and math.isfinite(float(value)):
            return float(value)
    return None
