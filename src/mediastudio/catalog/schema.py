"""Turning any input schema into a plain one.

A plain schema has no references, one type or one `anyOf` in each node, and only well-formed keywords.
The form and the validator both work from it, so they agree, and neither can fetch a reference.
"""

import math
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

MAX_DEPTH = 24
MAX_NODES = 5000  # References can make a short schema expand without bound.
NOTE = "x-note"  # Why a node has no shape.

_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_ANNOTATIONS = ("title", "description", "default", NOTE)
_ALIASES = {"ge": "minimum", "min": "minimum", "le": "maximum", "max": "maximum"}
_ALIASES |= {"gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
_WITHHELD = re.compile(r"safety|nsfw|moderation|^sync_mode$", re.IGNORECASE)


def is_withheld(name: str) -> bool:
    """The service sets the safety keys itself, and `sync_mode` would replace the result's link."""
    return bool(_WITHHELD.search(name))


def is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def plain_schema(schema: Schema) -> Schema:
    return _Simplifier(schema).simplify(schema, ("#",), 0)


def _is_pattern(value: Any) -> bool:
    try:
        return isinstance(value, str) and bool(re.compile(value))
    except (re.error, FutureWarning):
        return False


_KEYWORDS: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(
        ("title", "description", "format", "limit_description", NOTE, "x-media", "x-usual", "x-covered-by"),
        lambda v: isinstance(v, str),
    ),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), is_number),
    **dict.fromkeys(("multipleOf", "step"), lambda v: is_number(v) and v > 0),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems"), lambda v: type(v) is int and v >= 0),
    **dict.fromkeys(("enum", "examples"), lambda v: isinstance(v, list) and bool(v)),
    "default": lambda v: True,
    "uniqueItems": lambda v: v is True,
    "pattern": _is_pattern,
}


class _Simplifier:
    def __init__(self, root: Schema) -> None:
        self._root = root
        self._nodes = 0

    def simplify(self, node: Any, trail: tuple[str, ...], depth: int) -> Schema:
        """`trail` holds the references that led here."""
        self._nodes += 1
        if depth > MAX_DEPTH or self._nodes > MAX_NODES:
            return {NOTE: "This part of the schema is too large to show as fields."}
        if not isinstance(node, dict):
            return {} if node is True else {NOTE: "This part of the schema is malformed."}
        if "$ref" in node:
            return self._follow(node, trail, depth)
        if parts := _list(node.get("allOf")):
            rest = {key: value for key, value in node.items() if key != "allOf"}
            return _merge([self.simplify(part, trail, depth + 1) for part in (*parts, rest)])
        if (branches := _branches(node)) and "properties" not in node:
            return self._union(node, branches, trail, depth)
        plain = _keywords(node) | self._contents(node, trail, depth)
        return _or_null(plain) if node.get("nullable") is True else plain

    def _follow(self, node: Schema, trail: tuple[str, ...], depth: int) -> Schema:
        reference = str(node["$ref"])
        own = {key: value for key, value in node.items() if key != "$ref"}
        target = self._find(reference)
        if reference in trail:
            note = "This part of the schema contains itself."
        elif not reference.startswith("#"):
            note = "This part of the schema is kept elsewhere, and is not fetched."
        elif not isinstance(target, dict):
            note = "This part of the schema is missing."
        else:
            # A definition's title is a class name, which makes a poor label.
            return self.simplify(target | {"title": None} | own, (*trail, reference), depth + 1)
        return {key: value for key, value in _keywords(own).items() if key in _ANNOTATIONS} | {NOTE: note}

    def _find(self, reference: str) -> Any:
        steps = [step.replace("~1", "/").replace("~0", "~") for step in unquote(reference).split("/")[1:]]
        # A reference may still point into `components` although its definition came along under `$defs`.
        for path in (steps, ["$defs", *steps[-1:]], ["definitions", *steps[-1:]]):
            found: Any = self._root
            for step in path:
                found = found.get(step) if isinstance(found, dict) else None
            if found is not None:
                return found
        return None

    def _union(self, node: Schema, branches: list[Any], trail: tuple[str, ...], depth: int) -> Schema:
        own = _keywords(node)
        shared = {key: value for key, value in node.items() if key not in (*_ANNOTATIONS, "anyOf", "oneOf")}
        if isinstance(shared.get("type"), list):
            del shared["type"]
        real = [
            branch for branch in branches if not (isinstance(branch, dict) and branch.get("type") == "null")
        ]
        options = [self.simplify(shared | b if isinstance(b, dict) else b, trail, depth + 1) for b in real]
        plain = options[0] if len(options) == 1 else {"anyOf": options} if options else {"enum": [None]}
        plain |= {key: own[key] for key in _ANNOTATIONS if key in own}
        allows_null = len(real) < len(branches) and None in own.get("enum", [None])
        return _or_null(plain) if allows_null else plain

    def _contents(self, node: Schema, trail: tuple[str, ...], depth: int) -> Schema:
        if isinstance(properties := node.get("properties"), dict) and properties:
            required = [name for name in _list(node.get("required")) if isinstance(name, str)]
            hinted = [name for name in _list(node.get("x-fal-order-properties")) if str(name) in properties]
            names = [
                name for name in dict.fromkeys([*hinted, *properties, *required]) if not is_withheld(name)
            ]
            return {
                "type": "object",
                "properties": {
                    name: self.simplify(properties.get(name, {}), trail, depth + 1) for name in names
                },
                "required": [name for name in names if name in required],
                "additionalProperties": node.get("additionalProperties") is not False,
            }
        if fixed := _list(node.get("prefixItems")) or _list(node.get("items")):
            return {"type": "array", "prefixItems": [self.simplify(item, trail, depth + 1) for item in fixed]}
        if "items" in node:
            return {"type": "array", "items": self.simplify(node["items"], trail, depth + 1)}
        return {"type": node["type"]} if node.get("type") in _TYPES else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _branches(node: Schema) -> list[Any]:
    types = [{"type": name} for name in _list(node.get("type"))]
    return _list(node.get("anyOf")) or _list(node.get("oneOf")) or types


def _keywords(node: Schema) -> Schema:
    named = {standard: node[alias] for alias, standard in _ALIASES.items() if alias in node}
    named |= {"examples": [node["example"]]} if "example" in node else {}
    named |= node | ({"enum": [node["const"]]} if "const" in node else {})
    plain = {key: value for key, value in named.items() if key in _KEYWORDS and _KEYWORDS[key](value)}
    ui = node.get("ui")
    if isinstance(hint := node.get("_fal_ui_field") or (isinstance(ui, dict) and ui.get("field")), str):
        plain["x-media"] = hint
    stated = node | node["x-fal"] if isinstance(node.get("x-fal"), dict) else node
    if limits := {k: v for k, v in stated.items() if k.startswith(("min_", "max_")) and is_number(v)}:
        plain["x-limits"] = limits
    return plain


def _or_null(plain: Schema) -> Schema:
    if "anyOf" in plain:
        return plain | {"anyOf": [*plain["anyOf"], {"type": "null"}]}
    widened = dict(plain)
    if isinstance(plain.get("type"), str):
        widened["type"] = [plain["type"], "null"]
    if None not in plain.get("enum", [None]):
        widened["enum"] = [*plain["enum"], None]
    return widened


def _merge(parts: list[Schema]) -> Schema:
    merged: Schema = {key: value for part in parts for key, value in part.items()}
    if "properties" in merged:
        merged["properties"] = {k: v for part in parts for k, v in part.get("properties", {}).items()}
        merged["required"] = list(dict.fromkeys(name for part in parts for name in part.get("required", [])))
    return merged
