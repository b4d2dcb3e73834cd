"""Telling what dropped files are good for. These functions block."""

import enum
import itertools
from collections.abc import Sequence
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.library.import_sources import files_in
from mediastudio.library.recipes import BESIDE, read_recipe, read_recipe_file
from mediastudio.media.containers import tracks_of
from mediastudio.media.probe import probe
from mediastudio.workflows.document import read_json_file

_MOST_LOOKED_AT = 40  # The first files of a large drop stand for the rest.
_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers"), "table"),
    **dict.fromkeys((".txt", ".md", ".markdown", ".docx"), "script"),
    **dict.fromkeys((".epub", ".pdf"), "published"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
}


class DropUse(enum.Enum):
    NEW_FILM = enum.auto()
    FILM_FILE = enum.auto()
    NEW_WORKFLOW = enum.auto()
    WORKFLOW_FILE = enum.auto()
    BOOK = enum.auto()
    TRANSCRIPT = enum.auto()
    RECIPE = enum.auto()
    LIBRARY = enum.auto()


def use_of(paths: Sequence[Path], data_folder: Path) -> DropUse:
    """What fits no workspace goes to the library. So does what cannot be read, and that says why."""
    try:
        if len(paths) == 1 and paths[0].is_file() and (use := _use_of_one(paths[0])):
            return use
        files = itertools.islice(files_in(paths, but=data_folder), _MOST_LOOKED_AT)
        kinds = {_kind_of(path) for path in files}
    except (StudioError, OSError):
        return DropUse.LIBRARY
    if kinds & {"image", "silent video"} and kinds <= {"image", "silent video", "video", "audio", "script"}:
        return DropUse.NEW_FILM
    if kinds & {"audio", "video"} and kinds <= {"audio", "video", "subtitles"}:
        return DropUse.TRANSCRIPT
    return DropUse.LIBRARY


def _use_of_one(path: Path) -> DropUse | None:
    if path.suffix.lower() == ".json":
        return _use_of_json(path)
    kind = _BY_SUFFIX.get(path.suffix.lower())
    if kind == "table":
        return DropUse.NEW_WORKFLOW
    if kind in ("script", "published"):
        return DropUse.BOOK
    # A recipe that names a task, such as a film's, has no form to fill.
    recipe = read_recipe(path, probe(path))
    return DropUse.RECIPE if recipe and "task" not in recipe else None


def _use_of_json(path: Path) -> DropUse:
    if path.name.endswith(BESIDE) or read_recipe_file(path):
        return DropUse.RECIPE
    document = read_json_file(path)
    if isinstance(document, dict) and "shots" in document:
        return DropUse.FILM_FILE
    if isinstance(document, dict) and "steps" in document:
        return DropUse.WORKFLOW_FILE
    return DropUse.LIBRARY


def _kind_of(path: Path) -> str:
    if kind := _BY_SUFFIX.get(path.suffix.lower()):
        return kind
    kind = probe(path).kind
    return "silent video" if kind == "video" and not tracks_of(path) else kind
