"""Getting an input ready to be a job: checked, and with its files in the library."""

import os
import re
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path

from mediastudio.backends.models import Model
from mediastudio.catalog.file_limits import file_problem
from mediastudio.catalog.form import FileValue, Form, Values, replaced, without_withheld
from mediastudio.catalog.validation import unsendable
from mediastudio.errors import InvalidInput, Location, Problem, StudioError
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.studio.hosted.drive_files import DriveFiles, may_be_in_drive
from mediastudio.studio.library.assets import Assets

_LINK = re.compile(r"[a-z][a-z0-9+.-]*://|data:", re.IGNORECASE)
_DRIVE_FILE = re.compile(r"drive://|drv_|tmp/|Media Studio/")


FindFile = Callable[[Model, str], Awaitable[Asset | None]]


class Inputs:
    def __init__(self, assets: Assets, drive_files: DriveFiles | None = None) -> None:
        self._drive_files = drive_files
        self._assets = assets

    async def prepare(
        self,
        model: Model,
        form: Form,
        values: Values,
        base: Path | None,
        find: FindFile | None = None,
        pending: Collection[Location] = (),
    ) -> tuple[Values, dict[Location, str]]:
        """The input to store, and the asset in each file field. Paths are taken only if there is a `base`.

        `find` takes the place of the person's own reach into the library and the disk. The values at
        `pending` only stand in for results that are yet to be made, and are not checked.
        """
        if not any(problem.location == () for problem in unsendable(values)):  # Or too deep to walk.
            values = without_withheld(values)
        if problems := [problem for problem in form.check(values) if problem.location not in pending]:
            raise InvalidInput(problems)
        used: dict[Location, str] = {}
        for file in form.files(values):
            if file.location in pending:
                continue
            try:
                if not file.value:
                    raise StudioError("invalid_input", "Cannot be empty.")
                if asset := await (find(model, file.value) if find else self._asset_for(model, file, base)):
                    _check(file, asset)
                    used[file.location] = asset.id
            except StudioError as error:
                problems.append(Problem(file.location, error.message))
        if problems:
            raise InvalidInput(problems)
        return replaced(values, used), used

    async def _asset_for(self, model: Model, file: FileValue, base: Path | None) -> Asset | None:
        """The asset for a file field, imported if need be. None if the hosted service fetches the file."""
        if is_asset_id(file.value):
            return await self._assets.get(file.value)
        is_link = bool(_LINK.match(file.value))
        path = None if is_link or base is None else base / Path(file.value).expanduser()
        if path and os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
            return await self._assets.import_file(path, any_type=not file.field.media)
        if is_link and model.is_local:
            return await self._assets.import_url(file.value)
        if not model.is_local and file.value.lower().startswith("https://"):
            return None
        missing = (
            f"There is no file {path}." if path else "Give a file from the library, or a public https link."
        )
        if model.is_local or not may_be_in_drive(file.value):
            raise StudioError("file_not_found", missing)
        try:
            is_in_drive = await self._is_in_drive(file.value)
        except StudioError as error:
            if _DRIVE_FILE.match(file.value):  # It can hardly be a mistyped path, and a refusal is free.
                return None
            raise StudioError(
                "file_not_found", f"{missing} Drive could not be asked. {error.message}"
            ) from error
        if not is_in_drive:
            raise StudioError("file_not_found", f"{missing} Drive has no file {file.value}.")
        return None

    async def _is_in_drive(self, name: str) -> bool:
        return await self._drive_files.has(name) if self._drive_files else bool(_DRIVE_FILE.match(name))


def _check(file: FileValue, asset: Asset) -> None:
    if problem := file_problem(file.field, asset.info, asset.size):
        raise StudioError("invalid_input", problem)
