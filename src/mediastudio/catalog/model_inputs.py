"""The files that a model takes: for certain from its schema, and in part from its line in a listing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import Form

Input = Literal["picture", "start-picture", "end-picture", "references", "mask", "sound", "video"]

INPUT_WORDS: dict[Input, str] = {
    "picture": "a picture",
    "start-picture": "a start picture",
    "end-picture": "an end picture",
    "references": "references",
    "mask": "a mask",
    "sound": "a sound",
    "video": "a video",
}
START_NAMES = ("image_url", "start_image_url", "first_frame_url", "first_image_url", "first_frame_image_url")

_PICTURES: tuple[Input, ...] = ("picture", "start-picture", "end-picture", "references")
# A model that makes the key has no use for these.
_NEVER_TAKEN: dict[str, tuple[Input, ...]] = {
    "image": ("start-picture", "end-picture"),
    "audio": ("start-picture", "end-picture"),
}
_BY_MEDIA: dict[str, Input] = {"image": "picture", "video": "video", "audio": "sound", "speech": "sound"}
_ABOUT_START = re.compile(r"first|start|initial|animate", re.IGNORECASE)
_END_NAME = re.compile(r"(^|_)(end|tail|last)_")
_REFERENCE_NAME = re.compile(r"(^|_)(ref|references?|subject|character|identity|elements)(_|$)|image_urls$")
# Words in a model's id or name that suggest an input. They order a list, and never decide a filter.
_HINTS: dict[Input, re.Pattern[str]] = {
    "end-picture": re.compile(r"start.end|first.last|flf2v|transition|frames"),
    "references": re.compile(r"reference|elements|character|subject|multi"),
    "mask": re.compile(r"inpaint|eras|fill|mask"),
    "sound": re.compile(r"avatar|lip.?sync|talk|audio|clone"),
}
_PLAIN_ANIMATOR = re.compile(r"image.to.video|img2vid|i2v")


@dataclass(frozen=True)
class ModelInputs:
    takes: frozenset[Input]
    may_take: frozenset[Input] = frozenset()  # Only its schema can tell, and that has not been read.
    # The labels of what it cannot run without, beside its prompt and one file. None until that is known.
    also_needs: tuple[str, ...] | None = None
    hinted: frozenset[Input] = frozenset()  # Those of `may_take` that its name suggests.


def inputs_in(form: Form, model: Model) -> ModelInputs:
    if form.is_shapeless:  # There is nothing more to read, so the category has the last word.
        return ModelInputs(inputs_by_listing(model).takes, also_needs=())
    takes = {input_of(field, model, around) for field, around in _file_fields(form.root, "")}
    if takes.intersection(_PICTURES):
        takes.add("picture")
    needed = needed_fields(form)
    main = next((field for field in needed if field.file_media is not None), None)
    return ModelInputs(
        takes=frozenset(each for each in takes if each),
        also_needs=tuple(field.label for field in needed if field is not main),
    )


def inputs_by_listing(model: Model) -> ModelInputs:
    source = _BY_MEDIA.get(model.category.partition("-")[0])
    takes: set[Input] = {source} if source else set()
    if model.category == "image-to-video" and is_named_an_animator(model):
        takes.add("start-picture")
    unknown = INPUT_WORDS.keys() - takes - set(_NEVER_TAKEN.get(model.kind, ()))
    names = naming(model)
    hinted = {each for each, hint in _HINTS.items() if each in unknown and hint.search(names)}
    return ModelInputs(frozenset(takes), may_take=frozenset(unknown), hinted=frozenset(hinted))


def input_of(field: Field, model: Model, around: str = "") -> Input | None:
    """What a file field is for. `around` is the name of the list or the object that it stands in."""
    name = f"{around}_{field.name}" if around else field.name
    if "mask" in name:
        return "mask"
    if field.file_media != "image":
        return _BY_MEDIA.get(field.file_media or "")
    if _REFERENCE_NAME.search(name):
        return "references"
    if model.kind == "video" and _END_NAME.search(name):
        return "end-picture"
    if model.kind != "video" or name not in START_NAMES:
        return "picture"
    # Beside a sound or a video, an optional `image_url` may as well be a cover or a style.
    is_vague = name == "image_url" and not field.required and model.category != "image-to-video"
    return "picture" if is_vague and not _ABOUT_START.search(field.description) else "start-picture"


def needed_fields(form: Form) -> list[Field]:
    """The required fields that take more than writing the prompt, or picking from a list."""
    return [
        field
        for field in form.fields
        if field.required
        and field.default is UNSET
        and field is not form.prompt
        and field.kind in (Kind.FILE, Kind.LIST, Kind.OBJECT, Kind.TEXT, Kind.UNION, Kind.JSON)
    ]


def is_named_an_animator(model: Model) -> bool:
    return bool(_PLAIN_ANIMATOR.search(naming(model)))


def naming(model: Model) -> str:
    return f"{model.id} {model.name}".casefold()


def _file_fields(parent: Field, around: str) -> Iterator[tuple[Field, str]]:
    for field in parent.children:
        if field.file_media is not None:
            yield field, around
        else:
            yield from _file_fields(field, around or field.name)
