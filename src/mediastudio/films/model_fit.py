"""Fitting a model's input to its film: the look, the references, the shape and the picture to animate."""

import re
from collections.abc import Sequence
from typing import Any

from mediastudio.backends.local.drawing.appearance import ASPECT_RATIOS
from mediastudio.backends.models import Model
from mediastudio.catalog.fields import Field, Kind
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.model_inputs import START_NAMES
from mediastudio.errors import StudioError

_SIZE_PRESETS = {
    "16:9": "landscape_16_9",
    "9:16": "portrait_16_9",
    "1:1": "square_hd",
    "4:5": "portrait_4_3",
    "4:3": "landscape_4_3",
}
_REFERENCE_NAME = re.compile(r"(ref|reference|subject|character)_images?(_urls?)?|(input_)?image_urls")


def with_look(form: Form, values: Values, look: str) -> Values:
    prompt = values.get("prompt")
    if not look.strip() or not form.root.child("prompt") or not isinstance(prompt, str) or not prompt.strip():
        return values
    stop = "" if prompt.rstrip()[-1] in ".!?,;。" else "."
    return values | {"prompt": f"{prompt.rstrip()}{stop} {look.strip()}"}


def reference_field(form: Form) -> Field | None:
    """The field for pictures of what should stay the same. A start picture or a mask is no such thing."""
    named = [
        field
        for field in form.fields
        if field.file_media == "image" and _REFERENCE_NAME.fullmatch(field.name)
    ]
    return min(named, key=lambda field: "ref" not in field.name, default=None)


def with_references(form: Form, values: Values, references: Sequence[str]) -> Values:
    """They follow the shot's own, as far as the model has room."""
    field = reference_field(form)
    if field is None or not references:
        return values
    if field.kind is not Kind.LIST:
        return {field.name: references[0]} | values
    own = values.get(field.name, [])
    if not isinstance(own, list):
        return values
    room = max(0, field.schema.get("maxItems", len(own) + len(references)) - len(own))
    return values | {field.name: [*own, *[each for each in references if each not in own][:room]]}


def start_picture_field(form: Form) -> Field | None:
    named = (field for name in START_NAMES if (field := form.root.child(name)))
    required = (field for field in form.fields if field.required and field.file_media == "image")
    return next(named, next(required, None))


def with_start_picture(model: Model, form: Form, values: Values, picture: Any) -> Values:
    if (field := start_picture_field(form)) is None:
        raise StudioError("invalid_input", f"{model.name} takes no picture to animate.")
    return values | {field.name: [picture] if field.kind is Kind.LIST else picture}


def shapes_on_offer(form: Form, values: Values, aspect_ratio: str) -> list[Values]:
    """What to add to the input for the film's shape, and then for each other shape that a film can have.

    A shot that was paid for in one shape serves them all.
    """
    shapes = [_shape(form, values, each) for each in dict.fromkeys([aspect_ratio, *ASPECT_RATIOS])]
    return [shape for place, shape in enumerate(shapes) if shape not in shapes[:place]]


def _shape(form: Form, values: Values, aspect_ratio: str) -> Values:
    if values.keys() & {"aspect_ratio", "image_size", "video_size", "width", "height"}:
        return {}
    preset = _SIZE_PRESETS[aspect_ratio]
    for name, wanted in (("aspect_ratio", aspect_ratio), ("image_size", preset), ("video_size", preset)):
        field = form.root.child(name)
        if field and any(wanted in each.choices for each in (field, *field.children)):
            return {name: wanted}
    return {}
