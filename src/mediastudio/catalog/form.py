"""A model's form: its fields in order, and what can be asked about an input for it."""

import copy
import math
import random
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mediastudio.catalog.fields import UNSET, Field, Kind, build_field
from mediastudio.catalog.schema import Schema, is_withheld, plain_schema
from mediastudio.catalog.validation import check
from mediastudio.errors import Location, Problem

Values = dict[str, Any]

LARGEST_SEED = 2**31 - 1  # Many models hold a seed in 32 bits without saying so.
COUNT_NAMES = ("num_images", "num_samples", "num_results", "n")

_PROMPT_NAMES = ("prompt", "text", "instruction", "script", "lyrics")
# Fields with these names are shown at once, and not folded under Advanced.
_COMMON_NAMES = {
    *COUNT_NAMES,
    "aspect_ratio",
    "captions",
    "duration",
    "image_size",
    "motion",
    "palette",
    "resolution",
    "seed",
    "speed",
    "subtitle",
    "title",
    "video_size",
    "voice",
    "voice_id",
    "voice_setting",
}
_COMMON_HINTS = ("palette", "colour", "typeface", "caption_style")
_KINDS_BY_TYPE = {
    bool: (Kind.BOOLEAN,),
    int: (Kind.INTEGER, Kind.NUMBER),
    float: (Kind.NUMBER,),
    list: (Kind.LIST, Kind.TUPLE),
    dict: (Kind.OBJECT,),
}


class FileValue(NamedTuple):
    location: Location
    field: Field
    value: str


class Form:
    def __init__(self, input_schema: Schema) -> None:
        schema = plain_schema(input_schema)
        if "properties" in schema:
            # The service refuses unknown keys at the top, whatever the schema says.
            schema = {k: schema[k] for k in ("properties", "required")} | {"additionalProperties": False}
        self.root = build_field(
            "", {**schema, "type": "object"} if "anyOf" not in schema else {"type": "object"}
        )
        self.fields = self.root.children
        self.prompt = self._find_prompt()
        seed = self.root.child("seed")
        self.seed = seed if seed and seed.kind is Kind.INTEGER else None

    @property
    def is_shapeless(self) -> bool:
        """The schema names no fields, so the whole input is JSON."""
        return self.root.kind is Kind.JSON

    def sections(self) -> tuple[list[Field], list[Field]]:
        """The fields to show at once, and those to fold under Advanced."""
        first = [field for field in self.fields if self._is_common(field)]
        rest = [field for field in self.fields if not self._is_common(field)]
        if not first or len(rest) == 1:
            first = first + rest[:3]
            rest = rest[3:]
        first.sort(key=lambda field: (field is not self.prompt, not field.required, field is self.seed))
        return first, rest

    def check(self, values: Any) -> list[Problem]:
        return check(self.root.schema, values)

    def prompt_of(self, values: Values) -> str:
        text = values.get(self.prompt.name) if self.prompt else None
        return text if isinstance(text, str) else ""

    def files(self, values: Values) -> list[FileValue]:
        return list(files_in(self.root, values, ()))

    def with_seed(self, values: Values) -> Values:
        """Draws a seed unless one is given, so that the result can be made again."""
        if self.seed is None or values.get("seed") not in (None, -1):
            return values
        return self.with_seeds(values, 1)[0]

    def with_seeds(self, values: Values, count: int) -> list[Values]:
        """Copies with different random seeds. Fewer than `count` if the model has no more."""
        low, high = self.seed.bounds if self.seed else (None, None)
        top = math.floor(high) if high is not None else LARGEST_SEED + max(0, int(low or 0))
        bottom = min(top, max(math.ceil(low or 0), 1))  # To some models 0, like -1, means "at random".
        seeds = range(bottom, min(top, bottom + LARGEST_SEED - 1) + 1)
        return [values | {"seed": seed} for seed in random.sample(seeds, min(count, len(seeds)))]

    def _find_prompt(self) -> Field | None:
        texts = {field.name: field for field in self.fields if field.kind is Kind.TEXT}
        named = (texts[name] for name in _PROMPT_NAMES if name in texts)
        return next(
            named, next((field for field in texts.values() if field.required and field.is_prose), None)
        )

    def _is_common(self, field: Field) -> bool:
        is_named = field.name in _COMMON_NAMES or field.hint in _COMMON_HINTS
        return field.required or field is self.prompt or is_named or bool(field.file_media)


def without_withheld(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_withheld(part) for key, part in value.items() if not is_withheld(key)}
    return [without_withheld(part) for part in value] if isinstance(value, list) else value


def replaced(values: Values, changes: Mapping[Location, Any]) -> Values:
    result = copy.deepcopy(values)
    for (*steps, last), value in changes.items():
        holder: Any = result
        for step in steps:
            holder = holder[step]
        holder[last] = value
    return result


def branch_for(union: Field, value: Any) -> Field | None:
    """The branch that accepts `value`, or failing that, the first of the right type."""
    kinds = (*_KINDS_BY_TYPE.get(type(value), (Kind.TEXT, Kind.FILE)), Kind.JSON)
    typed = [branch for branch in union.children if branch.kind in kinds or value in branch.choices]
    valid = (branch for branch in typed if len(typed) == 1 or not check(branch.schema, value))
    return next(valid, typed[0] if typed else None)


def files_in(field: Field, value: Any, location: Location) -> Iterator[FileValue]:
    if field.kind is Kind.FILE and isinstance(value, str) and (value or field.required):
        yield FileValue(location, field, value)
    elif field.kind is Kind.UNION and value is not UNSET and (branch := branch_for(field, value)):
        yield from files_in(branch, value, location)
    elif field.kind is Kind.OBJECT and isinstance(value, dict):
        for child in field.children:
            yield from files_in(child, value.get(child.name, UNSET), (*location, child.name))
    elif field.kind in (Kind.LIST, Kind.TUPLE) and isinstance(value, list):
        for index, item in enumerate(value):
            yield from files_in(field.children[min(index, len(field.children) - 1)], item, (*location, index))
