"""What a local model is. The built-in ones and those of other packages are both written against this module.

A model's module is imported at start-up, for its description. It should import heavy libraries inside `run`,
which is called only in the worker process.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mediastudio.backends.models import Model, NeededDownload, Price
from mediastudio.backends.protocol import Progress, Report
from mediastudio.timeline.palettes import palette_of

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = [
    "Caller",
    "LocalModel",
    "NeededDownload",
    "Progress",
    "Report",
    "Schema",
    "Values",
    "choice_field",
    "file_field",
    "integer_field",
    "number_field",
    "palette_of",
    "text_field",
]

Schema = dict[str, Any]
Values = dict[str, Any]


@dataclass(frozen=True)
class Caller:
    """Who asks for a job."""

    is_agent: bool = False
    working_folder: Path | None = None  # Where relative paths start. None for a caller who may name no path.


@dataclass(frozen=True, kw_only=True)
class LocalModel:
    id: str
    name: str
    kind: str  # What it makes: image, video or audio.
    category: str  # Such as text-to-image.
    description: str
    fields: Mapping[str, Schema]  # A JSON schema for each input, in the order of the form.
    required: Sequence[str] = ()
    # Writes its results into the empty folder that it is given, and returns them.
    run: Callable[[Values, Path, Report], Sequence[Path]]
    # Raises `StudioError` for an input that must not be queued. It returns values to change, or None.
    check: Callable[[Values, Caller], Values | None] | None = None
    # Says what whoever asks should know besides the result, such as a part of the input that is ignored.
    remark: Callable[[Values], str] | None = None
    # Draws what `run` would make, for Create to show as the form is edited. It is called in a thread of the
    # window's process, with neither `check` nor `settings`, so it must be quick and write nothing.
    preview: Callable[[Values], "Image"] | None = None
    # The person's settings that `run` finds among its values, such as `voice_folders`.
    settings: Sequence[str] = ()
    # Says what `run` would download first, without using the network. Its values are `download_fields`,
    # which may be unchecked, and the settings.
    downloads: Callable[[Values], Sequence[NeededDownload]] | None = None
    download_fields: Sequence[str] = ()

    def catalog_entry(self) -> Model:
        return Model(
            id=self.id,
            name=self.name,
            kind=self.kind,
            category=self.category,
            description=self.description,
            price=Price(Decimal(0), "job"),
            input_schema={"type": "object", "required": list(self.required), "properties": dict(self.fields)},
        )

    def with_defaults(self, values: Values) -> Values:
        """Every field is present in the result. One with neither a value nor a default is None."""
        return {name: field.get("default") for name, field in self.fields.items()} | values


def text_field(title: str, description: str, *, longest: int, shortest: int = 0, **keywords: Any) -> Schema:
    """Here and below, `keywords` are further ones of JSON Schema, such as `default`."""
    field = {"type": "string", "title": title, "description": description, "maxLength": longest} | keywords
    return field | {"minLength": shortest} if shortest else field


def number_field(title: str, description: str, *, minimum: float, maximum: float, **keywords: Any) -> Schema:
    field = {"type": "number", "title": title, "description": description}
    return field | {"minimum": minimum, "maximum": maximum} | keywords


def integer_field(title: str, description: str, *, minimum: int, maximum: int, **keywords: Any) -> Schema:
    return number_field(title, description, minimum=minimum, maximum=maximum, type="integer", **keywords)


def choice_field(title: str, description: str = "", *, options: Sequence[Any]) -> Schema:
    """The first option is the default."""
    return {"title": title, "description": description, "enum": list(options), "default": options[0]}


def file_field(title: str, description: str, *, media: str) -> Schema:
    """`media` is image, video or audio. `run` gets the path of the library's file, to read only."""
    return {"type": "string", "title": title, "description": description, "ui": {"field": media}}
