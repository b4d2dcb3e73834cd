"""Operations on recipes: an asset's own, and turning any into values for a form."""

import asyncio
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.catalog.form import Form, Values, replaced
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.disk import sha256_of
from mediastudio.library.recipes import BESIDE, Recipe, read_recipe, read_recipe_file, recipe_of
from mediastudio.library.records import AssetRecords
from mediastudio.store.database import Database


class FormValues(NamedTuple):
    model_id: str
    values: Values
    files: dict[str, str]  # Each asset id in the values, and the one here that has its content.
    names: dict[str, str]

    def for_form(self, form: Form) -> tuple[Values, list[str]]:
        """The values, and the names of the files left out. A stranger's recipe must not name a local path."""
        files = [file for file in form.files(self.values) if not file.value.lower().startswith("https://")]
        lacking = [self.names.get(file.value, file.value) for file in files if file.value not in self.files]
        changes = {file.location: self.files.get(file.value, _LEFT_OUT) for file in files}
        return _without_left_out(replaced(self.values, changes)), lacking


_LEFT_OUT = ...


class Recipes:
    def __init__(self, records: AssetRecords, database: Database) -> None:
        self._records = records
        self._database = database

    async def of_asset(self, asset: Asset) -> Recipe | None:
        return await asyncio.to_thread(recipe_of, self._database, asset)

    async def of_file(self, path: Path) -> Recipe | None:
        """A file's recipe: from inside it, from beside it, or from a result with the same bytes."""
        return await asyncio.to_thread(self._of_file, path)

    async def reuse(self, recipe: Recipe) -> FormValues:
        if "task" in recipe:
            raise StudioError(
                "not_reusable", f"This was made by {recipe['model_name']}, which has no form to fill."
            )
        files = {}
        names = {}
        for asset_id, file in recipe["files"].items():
            twins = self._records.with_content(file["sha256"])
            twins.sort(key=lambda twin: (bool(twin.trashed_at), twin.id != asset_id))
            names[asset_id] = file["filename"]
            if twins:
                files[asset_id] = twins[0].id
        return FormValues(recipe["model"], recipe["input"], files, names)

    def _of_file(self, path: Path) -> Recipe | None:
        from mediastudio.media.probe import probe

        if not path.is_file():
            return None
        if path.name.endswith(BESIDE):
            return _whole_recipe(path)
        if carried := read_recipe(path, probe(path)):
            return carried
        recipes = (recipe_of(self._database, twin) for twin in self._records.with_content(sha256_of(path)))
        return next(filter(None, recipes), None)


def _whole_recipe(path: Path) -> Recipe:
    if recipe := read_recipe_file(path):
        return recipe
    wanted = "valid JSON in UTF-8, of at most 1 MB, with mediastudio_recipe, model and input"
    raise StudioError("unreadable_file", f"{path.name} is damaged. A recipe is {wanted}.")


def _without_left_out(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_left_out(part) for key, part in value.items() if part is not _LEFT_OUT}
    return (
        [_without_left_out(part) for part in value if part is not _LEFT_OUT]
        if isinstance(value, list)
        else value
    )
