"""A film as the JSON of its file."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from mediastudio.backends.local.drawing.appearance import (
    ASPECT_RATIOS,
    FONT_FIELD,
    PALETTE_FIELD,
    RESOLUTION_FIELD,
)
from mediastudio.catalog.fields import LOGO_HINT
from mediastudio.catalog.validation import check
from mediastudio.errors import InvalidInput, Problem, StudioError
from mediastudio.films.film import LONGEST_SHOT, MOST_SHOTS, Animation, Corner, Film, Logo, Music, Shot
from mediastudio.timeline.caption_style import (
    LARGEST_SIZE,
    LOOKS,
    POSITIONS,
    SMALLEST_SIZE,
    TYPEFACES,
    style_as_json,
    style_from_json,
)
from mediastudio.timeline.model import Motion, Transition
from mediastudio.workflows.document import read_json_file

Json = dict[str, Any]

_SOURCES = ("title", "file", "model")
_NOT_IN_FILE = ("id", "folder")


def _object(required: list[str], **properties: Json) -> Json:
    return {"type": "object", "required": required, "additionalProperties": False, "properties": properties}


def _text(description: str, longest: int, shortest: int = 0) -> Json:
    return {"type": "string", "minLength": shortest, "maxLength": longest, "description": description}


def _number(description: str, lowest: float, highest: float) -> Json:
    return {"type": "number", "minimum": lowest, "maximum": highest, "description": description}


def _file(description: str, media: str) -> Json:
    """The hint lets a workflow's form offer files for it."""
    return {"type": "string", "minLength": 1, "description": description, "ui": {"field": media}}


_MODEL = _text("A model's id.", 300, shortest=1)
_SHOT_SCHEMA = _object(
    [],
    title=_text("The words of a title card.", 2000, shortest=1),
    subtitle=_text("A smaller line below the title.", 500),
    file=_file("A picture or a video.", "url"),
    model=_MODEL,
    input={"type": "object", "description": "The model's input."},
    animate=_object(["model"], model=_MODEL, input={"type": "object"}),
    narration=_text("What is said. With a recording, it only gives the captions.", 5000),
    voice=_text("In place of the film's.", 300),
    recording=_file("The narration, already spoken.", "audio"),
    duration=_number("Seconds. Left out, it follows the narration, or else the clip.", 0.04, LONGEST_SHOT),
    start=_number("Where in the clip it begins, in seconds.", 0, 1_000_000),
    end=_number("Where in the clip it ends.", 0, 1_000_000),
    motion={"enum": list(get_args(Motion))},
    focus={
        "type": "array",
        "items": {"type": "number", "minimum": 0, "maximum": 1},
        "minItems": 2,
        "maxItems": 2,
        "description": "The point to keep in view, as shares of the width and the height from the top left.",
    },
    fit={"enum": ["fill", "blur", "bars"]},
    transition={"enum": list(get_args(Transition))},
    transition_seconds=_number("How long it takes to come in.", 0, 10),
    text=_text("Words over the shot.", 500),
    volume=_number("A factor on a clip's own sound.", 0, 4),
    has_speech={"type": "boolean", "description": "The music drops under the clip's own sound."},
)
_COLOUR = {"type": "string", "ui": {"field": "colour"}}
_MUSIC_FILE = _file("It loops or is cut to the film.", "audio")
_LOGO_FILE = _file("It is shown throughout.", LOGO_HINT)
FILM_FIELDS: Json = {
    "name": _text("The film's name.", 200, shortest=1),
    "aspect_ratio": {"enum": ASPECT_RATIOS},
    "resolution": {"enum": RESOLUTION_FIELD["enum"], "description": "The length of the shorter side."},
    "fps": _number("Frames a second.", 1, 60),
    "voice": _text("A voice's name or id.", 300),
    "voice_model": _text("The model for hosted voices.", 300),
    "music": {
        "anyOf": [
            _object(["file"], file=_MUSIC_FILE, volume=_number("A factor.", 0, 4), start=_number("", 0, 1e6)),
            _MUSIC_FILE,
            {"type": "null"},
        ]
    },
    "captions": {
        "anyOf": [
            _object(
                [],
                style={"enum": list(LOOKS), "ui": {"field": "caption_style"}},
                font={"enum": list(TYPEFACES), "ui": {"field": "typeface"}},
                size=_number("A factor.", SMALLEST_SIZE, LARGEST_SIZE),
                colour=_COLOUR,
                highlight_colour=_COLOUR,
                position={"enum": list(POSITIONS)},
            ),
            {"type": "null"},
        ]
    },
    "logo": {
        "anyOf": [
            _object(
                ["file"],
                file=_LOGO_FILE,
                position={"enum": list(get_args(Corner))},
                size=_number("A share of the frame's shorter side.", 0.02, 1),
                opacity=_number("", 0, 1),
            ),
            _LOGO_FILE,
            {"type": "null"},
        ]
    },
    "look": _text("Words that follow the prompt of every generated shot.", 2000),
    "references": {"type": "array", "maxItems": 16, "items": _file("For models that take them.", "image")},
    "palette": PALETTE_FIELD,
    "font": FONT_FIELD,
    "loudness": _number("LUFS.", -36, -9),
    "shots": {"type": "array", "minItems": 1, "maxItems": MOST_SHOTS, "items": _SHOT_SCHEMA},
    "version": {"enum": [1]},
}
FILM_SCHEMA: Json = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "Media Studio film",
    **_object(["shots"], **FILM_FIELDS, **{"$schema": {"type": "string"}}),
}


def read_film(document: Any, default_name: str = "Film") -> Film:
    """Refuses an unknown key or a wrong value by its place."""
    if problems := check(FILM_SCHEMA, document) or list(_problems_in(document)):
        raise InvalidInput([_with_shot_number(problem) for problem in problems])
    return film_from({"name": default_name} | document)


def read_film_file(path: Path) -> Film:
    film = read_film(read_json_file(path), default_name=path.stem)
    return dataclasses.replace(film, folder=path.absolute().parent)


def film_from(document: Json) -> Film:
    """Nothing is checked, since a film is stored at every stage of being written."""
    fields = {key: value for key, value in document.items() if key not in ("version", "$schema")}
    for key, build in (("music", Music), ("logo", Logo)):
        if given := fields.get(key):
            fields[key] = build(given) if isinstance(given, str) else build(**given)
    if fields.get("captions") is not None:
        fields["captions"] = style_from_json(fields["captions"])
    fields["references"] = tuple(fields.get("references", ()))
    fields["shots"] = tuple(map(_shot_from, fields.get("shots", ())))
    return Film(**fields)


def film_json(film: Film) -> Json:
    """What is at its default is left out."""
    written = {"version": 1, "name": film.name} | _changed_fields(film)
    written |= {"captions": style_as_json(film.captions)} if film.captions else {}
    written.pop("shots", None)
    return written | {"shots": [_changed_fields(shot) for shot in film.shots]}


def _shot_from(document: Json) -> Shot:
    fields = dict(document)
    if "animate" in fields:
        fields["animate"] = Animation(**fields["animate"])
    if "focus" in fields:
        fields["focus"] = tuple(fields["focus"])
    return Shot(**fields)


def _changed_fields(part: Any) -> Json:
    written = {}
    for field in dataclasses.fields(part):
        value = getattr(part, field.name)
        if field.name not in _NOT_IN_FILE and value != field.default and value != {}:
            is_nested = dataclasses.is_dataclass(value)
            written[field.name] = (
                _changed_fields(value) if is_nested else list(value) if type(value) is tuple else value
            )
    return written


def _problems_in(document: Json) -> Iterator[Problem]:
    """What a schema cannot say."""
    try:
        style_from_json(document.get("captions") or {})
    except StudioError as error:
        yield Problem(("captions",), error.message)
    for place, shot in enumerate(document["shots"]):
        if sum(source in shot for source in _SOURCES) != 1:
            yield Problem(("shots", place), "Needs one of title, file and model, and only one.")
        if "input" in shot and "model" not in shot:
            yield Problem(("shots", place, "input"), "Only a shot with a model takes this.")
        if "animate" in shot and "title" in shot:
            yield Problem(
                ("shots", place, "animate"), "Only a picture from a file or a model can be animated."
            )
        if shot.get("end", float("inf")) <= shot.get("start", 0):
            yield Problem(("shots", place, "end"), "Must come after start.")


def _with_shot_number(problem: Problem) -> Problem:
    """A place in JSON counts from 0, and people count shots from 1."""
    match problem.location:
        case ("shots", int(place), *_):
            return problem._replace(message=f"{problem.message} That is in shot {place + 1}.")
    return problem
