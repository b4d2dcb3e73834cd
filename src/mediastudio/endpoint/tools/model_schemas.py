"""Fitting a model's input schema into a reply. A few real ones are longer than a reply may be."""

from typing import Any

from mediastudio.endpoint.replies import Reply, paged_from
from mediastudio.endpoint.schemas import NEXT_CURSOR, Json, record, rows, text, typed

_DESCRIPTION_LENGTHS = (300, 80)
_LONGEST_ENUM = 50

CHOICE_FIELDS = {
    "choices": rows(
        record({"field": text(), "values": typed("array")}),
        "The values of each `enum` that was too long to stay in the schema.",
    ),
    "next_cursor": NEXT_CURSOR,
}


def schema_reply(described: Json, schema: Json, start: int) -> Reply:
    """`start` is the place in `choices` at which a later page begins."""
    if (whole := Reply(described | {"input_schema": schema})).fits():
        return whole
    for length in _DESCRIPTION_LENGTHS:
        shortened = _shortened(schema, length)
        if (reply := Reply(described | {"input_schema": shortened})).fits():
            return reply
    choices: list[Json] = []
    without = _without_long_enums(shortened, "", choices)
    return paged_from(start, "choices", choices, **described, input_schema=without)


def _shortened(schema: Any, length: int) -> Any:
    """The same schema without what only a form needs, and with each description cut to `length`."""
    if isinstance(schema, list):
        return [_shortened(part, length) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: part[:length] if key == "description" and isinstance(part, str) else _shortened(part, length)
        for key, part in schema.items()
        if not _is_for_show(key, part)
    }


def _is_for_show(key: str, part: Any) -> bool:
    """A property that has one of these names is an object, and stays."""
    return (key in ("examples", "title") or key.startswith("x-")) and not isinstance(part, dict)


def _without_long_enums(schema: Any, field: str, choices: list[Json]) -> Any:
    """Moves their values to `choices`, a few to a row. `field` is the name of the property that this is."""
    if isinstance(schema, list):
        return [_without_long_enums(part, field, choices) for part in schema]
    if not isinstance(schema, dict):
        return schema
    kept: Json = {}
    for key, part in schema.items():
        if key == "enum" and isinstance(part, list) and len(part) > _LONGEST_ENUM:
            starts = range(0, len(part), _LONGEST_ENUM)
            choices += ({"field": field, "values": part[at : at + _LONGEST_ENUM]} for at in starts)
            kept["$comment"] = "It is one of the values that `choices` lists for this field."
        elif key == "properties" and isinstance(part, dict):
            kept[key] = {name: _without_long_enums(each, name, choices) for name, each in part.items()}
        else:
            kept[key] = _without_long_enums(part, field, choices)
    return kept
