"""Checking a value against a plain schema, and saying what is wrong in plain words."""

import functools
import json
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from mediastudio.catalog.schema import Schema, is_number
from mediastudio.errors import Location, Problem

if TYPE_CHECKING:
    from jsonschema import ValidationError

MAX_NESTING = 32
MAX_CHARACTERS = 4_000_000
_PLAIN_TEXT = MAX_CHARACTERS // 2

_TYPE_WORDS = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_LIMIT_WORDS = {
    "minimum": "Must be at least {}.",
    "maximum": "Must be at most {}.",
    "exclusiveMinimum": "Must be more than {}.",
    "exclusiveMaximum": "Must be less than {}.",
    "multipleOf": "Must be a multiple of {}.",
    "minLength": "Needs at least {} characters.",
    "maxLength": "Can have at most {} characters.",
    "minItems": "Needs at least {}.",
    "maxItems": "Can hold at most {}.",
    "uniqueItems": "Has the same entry twice.",
    "pattern": "Must match the pattern {}.",
}


class Unparsed(str):
    """Typed text that is not yet a value. It stays in the form, and fails validation with its `reason`."""

    reason = ""


def unparsed(text: str, reason: str) -> Unparsed:
    value = Unparsed(text)
    value.reason = reason
    return value


def check(schema: Schema, value: Any) -> list[Problem]:
    """At most one problem for each place."""
    if _is_plainly_valid_text(schema, value):
        return []
    found = {problem.location: problem for problem in unsendable(value)}
    if () not in found:
        for error in _validator()(schema).iter_errors(value):
            for problem in _explain(error):
                found.setdefault(problem.location, problem)
    return list(found.values())


def _is_plainly_valid_text(schema: Schema, value: Any) -> bool:
    """A sheet checks a text for each of its cells, and the full validator takes ten times as long."""
    return (
        type(value) is str
        and schema.get("type") in ("string", ["string", "null"])
        and schema.keys().isdisjoint(("enum", "anyOf", "pattern"))
        and schema.get("minLength", 0) <= len(value) <= min(schema.get("maxLength", _PLAIN_TEXT), _PLAIN_TEXT)
        and not _unsendable_reason(value)
    )


def unsendable(value: Any) -> list[Problem]:
    """What no schema would allow. Safe to call on input of any depth."""
    problems = []
    size = 0
    waiting: list[tuple[Location, Any]] = [((), value)]
    while waiting:
        location, part = waiting.pop()
        size += 8 + (len(part) if isinstance(part, str) else 0)
        if len(location) > MAX_NESTING or size > MAX_CHARACTERS:
            return [Problem((), f"The input is over {MAX_NESTING} levels or {MAX_CHARACTERS:,} characters.")]
        if isinstance(part, dict | list):
            members = part.items() if isinstance(part, dict) else enumerate(part)
            waiting.extend(((*location, key), member) for key, member in members)
        elif reason := _unsendable_reason(part):
            problems.append(Problem(location, reason))
    return problems


def _unsendable_reason(value: Any) -> str:
    if isinstance(value, Unparsed):
        return value.reason
    if isinstance(value, float) and not math.isfinite(value):
        return "Must be a finite number."
    if isinstance(value, str) and value.encode(errors="replace").decode() != value:
        return "Has bytes that are not valid UTF-8."
    return ""


def _explain(error: "ValidationError") -> Iterator[Problem]:
    location = tuple(error.absolute_path)
    limit: Any = error.validator_value
    value: Any = error.instance
    schema: Any = error.schema
    match error.validator:
        case "required":
            yield from (Problem((*location, name), "Required.") for name in limit if name not in value)
        case "additionalProperties":
            message = f"No such field. There are: {_some(list(schema['properties']), 30)}."
            yield from (
                Problem((*location, name), message) for name in value if name not in schema["properties"]
            )
        case "anyOf":
            yield from _explain_union(error, limit)
        case "type" | "enum":
            yield Problem(location, f"Must be {_wanted(schema)}.")
        case "minLength" if not value:
            yield Problem(location, "Cannot be empty.")
        case keyword:
            yield Problem(location, _LIMIT_WORDS[str(keyword)].format(limit))


def _explain_union(error: "ValidationError", options: list[Schema]) -> Iterator[Problem]:
    """Speaks of the branch that the value was evidently meant for."""
    reasons = error.context or []
    misfits = {
        e.relative_schema_path[0] for e in reasons if not e.relative_path and e.validator in ("type", "enum")
    }
    meant = next((index for index in range(len(options)) if index not in misfits), None)
    if meant is None:
        wanted = ", or ".join(_wanted(option) for option in options if option != {"type": "null"})
        yield Problem(tuple(error.absolute_path), f"Must be {wanted}.")
    for reason in reasons:
        if reason.relative_schema_path[0] == meant:
            yield from _explain(reason)


def _wanted(schema: Schema) -> str:
    if "enum" in schema:
        return "one of " + _some(
            [json.dumps(c, ensure_ascii=False) for c in schema["enum"] if c is not None], 12
        )
    stated = schema.get("type", "object")
    return _TYPE_WORDS[stated[0] if isinstance(stated, list) else stated]


def _some(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


@functools.cache
def _validator() -> Any:
    import jsonschema  # Not needed for the first form, which should not wait for it.

    def multiple_of(_validator: Any, step: Any, value: Any, _schema: Any) -> Iterator["ValidationError"]:
        # In decimal, as typed: in binary 0.15 is no multiple of 0.05.
        if is_number(value) and Fraction(str(value)) % Fraction(str(step)):
            yield jsonschema.ValidationError("not a multiple")

    extend: Any = jsonschema.validators.extend
    return extend(jsonschema.Draft202012Validator, {"multipleOf": multiple_of})
