"""A recipe is the model and the input that made a file. It can travel inside the file, or beside it."""

import json
from pathlib import Path
from typing import Any

from sqlalchemy import select

from mediastudio.library.asset import Asset
from mediastudio.media.info import MediaInfo
from mediastudio.store.database import Database
from mediastudio.store.tables import assets, job_inputs, jobs

# In a job's input, a whole transcript. It is never shown, since it is long and has the words that were cut.
PACKED_TRANSCRIPT = "packed_transcript"
BESIDE = ".recipe.json"  # Added to the file's whole name.
LARGEST_RECIPE = 1_000_000
DEEPEST_RECIPE = 40
LONGEST_CAUTION = 1000
CATALOG_TASKS = ("generate", "speak")  # The task kinds that run a model of the catalog, which has a form.

# `model`, `model_name`, `prompt`, `input`, any `caution`, and `files`: each asset's `filename` and `sha256`.
# One that no model of the catalog made, such as a script's mix, also names its `task`.
Recipe = dict[str, Any]

_MARK = "mediastudio_recipe"


def recipe_of(database: Database, asset: Asset) -> Recipe | None:
    """An asset's recipe. None if it was imported without one, or collected from someone else's job."""
    if asset.job_id is None:
        return asset.recipe
    inputs = select(assets.c.id, assets.c.filename, assets.c.sha256).where(
        assets.c.id == job_inputs.c.asset_id, job_inputs.c.job_id == asset.job_id
    )
    with database.read() as db:
        job = db.execute(jobs.select().where(jobs.c.id == asset.job_id)).one()
        files = {row.id: {"filename": row.filename, "sha256": row.sha256} for row in db.execute(inputs)}
    named = {"model": job.model_id, "model_name": job.model_name, "prompt": job.prompt}
    named |= {"caution": asset.caution} if asset.caution else {}
    if job.task in CATALOG_TASKS:
        values = job.input
    else:
        named["task"] = job.task
        # A recipe travels with its file, and must not tell where on this computer that was saved.
        values = {
            name: value for name, value in job.input.items() if name not in ("target", PACKED_TRANSCRIPT)
        }
    return {_MARK: 1, **named, "input": values, "files": files} if job.origin != "collected" else None


def caution_in(recipe: Recipe | None) -> str | None:
    """The caution that came with a file. Anyone may have written it, so it is cut short."""
    return (recipe or {}).get("caution", "")[:LONGEST_CAUTION] or None


def beside(path: Path) -> Path:
    return path.with_name(path.name + BESIDE)


def read_recipe(path: Path, info: MediaInfo) -> Recipe | None:
    """The recipe inside a file, or else the one beside it."""
    from mediastudio.media.comments import read_comment

    inside = parse_recipe(read_comment(path, info)) if info.width or info.duration else None
    return inside or read_recipe_file(beside(path))


def read_recipe_file(path: Path) -> Recipe | None:
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_RECIPE:
            return None
        return parse_recipe(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError):
        return None


def parse_recipe(text: str) -> Recipe | None:
    """Returns None for any text that is not a whole recipe, since a file may carry any comment."""
    try:
        found = json.loads(text) if len(text) <= LARGEST_RECIPE else None
        json.dumps(found, ensure_ascii=False, allow_nan=False).encode()  # Or the database could not hold it.
    except (ValueError, RecursionError):
        return None
    match found:
        case {"mediastudio_recipe": int(), "model": str(model), "input": dict(values), **rest}:
            texts = {
                k: v for k in ("model_name", "prompt", "caution", "task") if isinstance(v := rest.get(k), str)
            }
            defaults = {_MARK: 1, "model": model, "model_name": model, "prompt": ""}
            recipe = defaults | texts | {"input": values, "files": _files(rest.get("files"))}
            return recipe if _is_shallow(values) else None
    return None


def _files(listed: Any) -> dict[str, dict[str, str]]:
    files = {}
    for asset_id, file in listed.items() if isinstance(listed, dict) else ():
        match file:
            case {"filename": str(filename), "sha256": str(sha256)}:
                files[asset_id] = {"filename": filename, "sha256": sha256}
    return files


def _is_shallow(value: Any, room: int = DEEPEST_RECIPE) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return room > 0 and all(_is_shallow(part, room - 1) for part in parts)
