"""Giving a result a name that no other asset has, by what sets it apart from its namesake."""

import difflib
import math
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection, select

from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.library.names import stem_from
from mediastudio.media.info import MediaInfo
from mediastudio.store.name_order import sort_name
from mediastudio.store.tables import assets, jobs

_SHAPES = ((1, 1), (16, 9), (9, 16), (4, 5), (5, 4), (4, 3), (3, 4), (3, 2), (2, 3), (21, 9))
_LONGEST_SEED = 4  # Digits. A longer seed was drawn at random, and says less than a number does.
_UNREADABLE = re.compile(r"://|^data:|-->|[0-9a-fA-F]{12}")  # A link, timed captions or an id.
_COMPARED_WORDS = 300
_MOST_WORDS = 3
_LONGEST_DIFFERENCE = 24  # Characters.
_LONGEST_STEM_BYTES = 180


def distinct_name(db: Connection, asset: Asset, place: int | None = None) -> str:
    """Its own name if that is free, or else with what differs, or else with a number.

    `place` counts from 1 among the several files of one job, and ends the name.
    """
    name = PurePath(asset.filename)
    ending = f"-{place}{name.suffix}" if place else name.suffix
    namesake = _holder_of(db, name.stem + ending)
    if namesake is None:
        return name.stem + ending
    difference = next(filter(None, _differences(db, asset, namesake)), "")
    stem = f"{name.stem}-{difference}" if difference else name.stem
    stem = stem if len(stem.encode()) <= _LONGEST_STEM_BYTES else name.stem
    if _holder_of(db, stem + ending) is None:
        return stem + ending
    number = _free_number(lambda number: _holder_of(db, f"{stem}-{number}{name.suffix}") is not None)
    return f"{stem}-{number}{name.suffix}"


def _holder_of(db: Connection, filename: str) -> Any:
    """The trash counts too, since what is in it may come back."""
    facts = select(assets.c.width, assets.c.height, assets.c.job_id)
    return db.execute(
        facts.where(assets.c.parent_id.is_(None), assets.c.sort_name == sort_name(filename)).limit(1)
    ).first()


def _free_number(is_taken: Callable[[int], bool]) -> int:
    """A free number that follows a taken one. By halving, 100,000 namesakes cost 35 look-ups."""
    taken = 1
    free = 2
    while is_taken(free):
        taken = free
        free *= 2
    while free - taken > 1:
        middle = (taken + free) // 2
        if is_taken(middle):
            taken = middle
        else:
            free = middle
    return free


def _differences(db: Connection, asset: Asset, namesake: Any) -> Iterator[str]:
    """The most telling first. One that does not apply is empty."""
    yield _other_shape(asset.info, namesake.width, namesake.height)
    if not asset.job_id or not namesake.job_id:
        return
    asked = select(jobs.c.model_id, jobs.c.model_name, jobs.c.task, jobs.c.prompt, jobs.c.input)
    own = db.execute(asked.where(jobs.c.id == asset.job_id)).one()
    other = db.execute(asked.where(jobs.c.id == namesake.job_id)).one()
    if own.task not in ("generate", "speak"):
        return  # Only a model's inputs are words that the person would know again.
    yield _new_words(own.prompt, other.prompt)
    if own.model_id != other.model_id:
        yield _shortened(own.model_name)
        return
    for field in sorted(own.input, key=lambda field: field == "seed"):
        if own.input[field] != other.input.get(field) and own.input[field] != own.prompt:
            yield _other_value(db, field, own.input[field], other.input.get(field))


def _other_shape(info: MediaInfo, width: int | None, height: int | None) -> str:
    if not (info.width and info.height and width and height) or (info.width, info.height) == (width, height):
        return ""
    ratio = info.width / info.height
    if not math.isclose(ratio, width / height, rel_tol=0.02):
        for across, down in _SHAPES:
            if math.isclose(ratio, across / down, rel_tol=0.02):
                return f"{across}x{down}"
    return f"{info.width}x{info.height}"


def _other_value(db: Connection, field: str, value: Any, earlier: Any) -> str:
    if isinstance(value, str) and is_asset_id(value):
        return _new_words(_stem_of(db, value), _stem_of(db, str(earlier)))
    if isinstance(value, str):
        return _other_text(value, earlier if isinstance(earlier, str) else "")
    if isinstance(value, bool):
        return _shortened(field if value else f"no {field}")
    if isinstance(value, int | float) and (field != "seed" or len(str(value)) <= _LONGEST_SEED):
        return f"{_shortened(field)}-{value:g}"
    return ""


def _other_text(text: str, earlier: str) -> str:
    from mediastudio.backends.local.speech.piper_voices import display_name

    if _UNREADABLE.search(text[:_COMPARED_WORDS]):
        return ""
    is_choice = len(text.split(maxsplit=1)) == 1  # Such as `zoom_out`, or a voice.
    return _shortened(display_name(text)) if is_choice else _new_words(text, earlier)


def _stem_of(db: Connection, asset_id: str) -> str:
    return PurePath(db.scalar(select(assets.c.filename).where(assets.c.id == asset_id)) or "").stem


def _new_words(text: str, earlier: str) -> str:
    """The first words of `text` that `earlier` does not have in that place."""
    words = _words_of(text)
    changes = difflib.SequenceMatcher(None, _words_of(earlier), words, autojunk=False).get_opcodes()
    new = (words[start:stop] for change, _, _, start, stop in changes if change in ("replace", "insert"))
    return _shortened(" ".join(next(new, [])))


def _words_of(text: str) -> list[str]:
    return text.lower().replace("_", " ").replace("-", " ").split(maxsplit=_COMPARED_WORDS)[:_COMPARED_WORDS]


def _shortened(text: str) -> str:
    return "-".join(stem_from(text).split("-")[:_MOST_WORDS])[:_LONGEST_DIFFERENCE].strip("-")
