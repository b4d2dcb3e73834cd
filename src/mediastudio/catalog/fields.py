"""The tree of fields that a plain schema describes."""

import dataclasses
import enum
import re
from dataclasses import dataclass
from typing import Any, Final

from mediastudio.catalog.labels import field_label, in_order_of_size
from mediastudio.catalog.schema import NOTE, Schema


class Unset(enum.Enum):
    """No value at all, which differs from JSON's null."""

    UNSET = enum.auto()


UNSET: Final = Unset.UNSET


LOGO_HINT = "logo_image"


class Kind(enum.StrEnum):
    TEXT = "string"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    CHOICE = "choice"
    FILE = "file"
    LIST = "list"
    TUPLE = "tuple"
    OBJECT = "object"
    UNION = "union"
    JSON = "json"


_FILE_NAME = re.compile(r"(^|_)urls?$|_image$")
_MEDIA_WORDS = {"audio": "audio", "voice": "audio", "music": "audio", "video": "video"}
_MEDIA_WORDS |= {"image": "image", "images": "image", "mask": "image", "frame": "image", "photo": "image"}
_COLOUR_HINTS = ("palette", "colour")
_PROSE_NAME = re.compile(r"(prompt|text|lyrics|script|instructions?|description|captions)$")


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Kind
    schema: Schema = dataclasses.field(repr=False)
    required: bool = False
    # An object's properties, a tuple's places, a union's branches, or a list's one item.
    children: tuple["Field", ...] = ()
    media: str = ""  # For a file: `image`, `video`, `audio`, or empty for any.

    @property
    def description(self) -> str:
        return " ".join(self.schema.get("description", "").split())

    @property
    def note(self) -> str:
        """Why this field is a JSON box."""
        return str(self.schema.get(NOTE, "The schema gives no shape for this."))

    @property
    def default(self) -> Any:
        return UNSET if (value := self.schema.get("default")) is None else value

    @property
    def nullable(self) -> bool:
        return any(_allows_null(option) for option in self.schema.get("anyOf", [self.schema]))

    @property
    def hint(self) -> str:
        """What the schema says that the field is, such as `image` or `palette`."""
        return str(self.schema.get("x-media", ""))

    @property
    def takes_colours(self) -> bool:
        """Such a field offers choices, and takes colour codes besides."""
        return self.kind is Kind.CHOICE and self.hint in _COLOUR_HINTS and "enum" not in self.schema

    @property
    def choices(self) -> list[Any]:
        if self.takes_colours:
            return self.examples
        return in_order_of_size([choice for choice in self.schema.get("enum", ()) if choice is not None])

    @property
    def examples(self) -> list[Any]:
        return list(self.schema.get("examples", ()))

    @property
    def bounds(self) -> tuple[Any, Any]:
        """The lowest and highest value, or None. An integer's exclusive bound is moved in by one."""
        gap = 1 if self.kind is Kind.INTEGER else 0
        lows = [
            self.schema[k] + by for k, by in (("minimum", 0), ("exclusiveMinimum", gap)) if k in self.schema
        ]
        highs = [
            self.schema[k] - by for k, by in (("maximum", 0), ("exclusiveMaximum", gap)) if k in self.schema
        ]
        return max(lows, default=None), min(highs, default=None)

    @property
    def suits_slider(self) -> bool:
        """Whether it has a short range, and a default for the handle to rest on."""
        low, high = self.bounds
        return None not in (low, high) and 0 < high - low <= 500 and self.default is not UNSET

    @property
    def is_prose(self) -> bool:
        return self.kind is Kind.TEXT and bool(_PROSE_NAME.search(self.name))

    @property
    def file_media(self) -> str | None:
        """The media of the file, or files, that this field takes. None if it takes none."""
        if self.kind in (Kind.LIST, Kind.UNION):
            return next((child.file_media for child in self.children if child.file_media is not None), None)
        return self.media if self.kind is Kind.FILE else None

    def child(self, name: str) -> "Field | None":
        return next((child for child in self.children if child.name == name), None)


def build_field(name: str, schema: Schema, required: bool = False, hint: str = "") -> Field:
    """`hint` is a media hint from the list or union around this field."""
    hint = schema.get("x-media", hint)
    kind = _kind(name, schema, hint)
    media = _media(name, hint) if kind is Kind.FILE else ""
    field = Field(
        name=name,
        label="",
        kind=kind,
        schema=schema,
        required=required,
        children=_children(name, schema, kind, hint),
        media=media,
    )
    label = field_label(name, schema.get("title", ""), field.file_media is not None)
    return dataclasses.replace(field, label=label)


def _kind(name: str, schema: Schema, hint: str) -> Kind:
    stated = schema.get("type")
    stated = stated[0] if isinstance(stated, list) else stated
    if any(choice is not None for choice in schema.get("enum", ())):
        return Kind.CHOICE
    if stated == "string" and hint in _COLOUR_HINTS:
        return Kind.CHOICE
    if "anyOf" in schema:
        return Kind.UNION
    if stated == "object":
        return Kind.OBJECT if "properties" in schema else Kind.JSON
    if stated == "array":
        return Kind.TUPLE if "prefixItems" in schema else Kind.LIST
    if stated == "string":
        marked = hint == "url" or _media("", hint) or schema.get("format") in ("uri", "binary")
        return Kind.FILE if marked or _FILE_NAME.search(name) else Kind.TEXT
    return Kind(stated) if stated in ("integer", "number", "boolean") else Kind.JSON


def _children(name: str, schema: Schema, kind: Kind, hint: str) -> tuple[Field, ...]:
    if kind is Kind.OBJECT:
        return tuple(
            build_field(key, part, required=key in schema["required"])
            for key, part in schema["properties"].items()
        )
    if kind is Kind.TUPLE:
        return tuple(
            build_field(str(n + 1), part, required=True) for n, part in enumerate(schema["prefixItems"])
        )
    if kind is Kind.LIST:
        limits = {key: schema[key] for key in ("x-limits",) if key in schema}
        return (build_field(name, limits | schema.get("items", {}), required=True, hint=hint),)
    if kind is Kind.UNION:
        return tuple(
            build_field(name, part, required=True, hint=hint)
            for part in schema["anyOf"]
            if part != {"type": "null"}
        )
    return ()


def _media(name: str, hint: str) -> str:
    # The last word decides: `video_first_frame_url` is a picture and `mask_video_url` a video.
    named = [_MEDIA_WORDS[word] for word in f"{name}_{hint}".lower().split("_") if word in _MEDIA_WORDS]
    return named[-1] if named else ""


def _allows_null(schema: Schema) -> bool:
    stated = schema.get("type", ["null"])
    return "null" in stated and None in schema.get("enum", [None])
