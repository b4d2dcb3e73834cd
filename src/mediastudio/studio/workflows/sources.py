"""Operations that give a new sheet its rows or its steps. None of them stores it."""

import asyncio
import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from mediastudio.catalog.csv_tables import reading
from mediastudio.catalog.form import Values
from mediastudio.errors import StudioError
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.task_kind import StepForm, TaskKinds
from mediastudio.library.library import Library
from mediastudio.runs.takes import Takes
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.library.assets import Assets
from mediastudio.workflows.examples import example_sheets
from mediastudio.workflows.named_paths import with_paths_replaced
from mediastudio.workflows.names import names_used
from mediastudio.workflows.outside_files import outside_among
from mediastudio.workflows.remaking import Remaker
from mediastudio.workflows.row_files import FILE_COLUMNS, read_rows
from mediastudio.workflows.tables import numbered_table
from mediastudio.workflows.text_tables import table_in_pasted
from mediastudio.workflows.variations import variations_sheet
from mediastudio.workflows.workflow import MOST_ROWS, RowTable, Sheet, Workflow


class SheetFiles(NamedTuple):
    paths: list[str]
    outside: list[str]  # Those that are not in the folder of the workflow or of its table.
    remarks: list[str]  # About the steps whose files could not be told from their words.


class SheetSources:
    def __init__(
        self,
        library: Library,
        assets: Assets,
        models: Models,
        jobs: JobRecords,
        kinds: TaskKinds,
        takes: Takes,
    ) -> None:
        self._library = library
        self._assets = assets
        self._models = models
        self._jobs = jobs
        self._kinds = kinds
        self._takes = takes

    async def rows_from_path(
        self, path: Path, into_library: bool = False, workflow: Workflow | None = None
    ) -> RowTable:
        """From a CSV, TSV or XLSX file, or from a folder, whose files `into_library` imports.

        The names that `workflow` uses tell which line is the heading, and which sheet of a workbook is meant.
        """
        table = await asyncio.to_thread(read_rows, path, [*names_used(workflow)] if workflow else ())
        if not (into_library and table.folder and path.is_dir()):
            return table
        paths = [table.folder / row.cells[0] for row in table.rows]
        imported = await self._assets.import_paths(paths)
        # A file that the library refuses keeps its path, so that its row says what is wrong with it.
        refused = {failure.name for failure in imported.failures}
        assets = iter(imported.done)
        rows = (
            row if str(file) in refused else row._replace(cells=(next(assets).id, row.cells[1]))
            for row, file in zip(table.rows, paths, strict=True)
        )
        return dataclasses.replace(table, rows=tuple(rows))

    async def rows_from_text(self, text: str, workflow: Workflow | None = None) -> RowTable:
        """From cells that were copied in a spreadsheet. The first row is the heading."""
        with reading(Path("the pasted text")):
            return await asyncio.to_thread(table_in_pasted, text, [*names_used(workflow)] if workflow else ())

    async def rows_from_assets(self, asset_ids: Sequence[str]) -> RowTable:
        if len(asset_ids) > MOST_ROWS:
            raise StudioError("too_large", f"A workflow takes at most {MOST_ROWS:,} rows.")
        named = await asyncio.to_thread(self._library.records.names_of, asset_ids)
        table = numbered_table(FILE_COLUMNS, ((asset_id, PurePath(name).stem) for name, asset_id in named))
        return dataclasses.replace(table, source="Library")

    async def examples(self) -> list[Sheet]:
        return await asyncio.to_thread(example_sheets)

    async def from_asset(self, asset_id: str) -> Sheet:
        """The workflow that would make an asset again, with its prompts and source files as its one row."""
        remaker = Remaker(self._library, self._jobs, self._kinds, self._takes)
        return await asyncio.to_thread(remaker.sheet_for, self._library.records.get(asset_id))

    async def from_variations(self, model_id: str, values: Values, table: RowTable) -> Sheet:
        """A step of a form's values. A column fills the field of its name, or its `{name}` in the prompt."""
        return variations_sheet(await self._models.get(model_id), values, table)

    async def files_named(self, sheet: Sheet) -> SheetFiles:
        """The files on the disk that `with_library_files` would import."""
        forms = await self._forms(sheet)
        paths = _paths_in(sheet, forms)
        remarks = [
            f"The step {step.id} cannot be looked up now, so its files stay outside the library."
            for step, form in zip(sheet.workflow.steps, forms, strict=True)
            if form is None
        ]
        return SheetFiles(paths=[*map(str, paths)], outside=outside_among(paths, sheet), remarks=remarks)

    async def with_library_files(self, sheet: Sheet) -> Sheet:
        """The sheet with asset ids in place of its paths, so that a backup holds all that it needs."""
        forms = await self._forms(sheet)
        paths = _paths_in(sheet, forms)
        if missing := [path for path in paths if not os.path.isfile(path)]:  # noqa: PTH113 (Path raises)
            raise StudioError("file_not_found", f"There is no file {str(missing[0])[:300]}.")
        asset_ids = {path: (await self._assets.import_file(path, any_type=True)).id for path in paths}
        return with_paths_replaced(sheet, forms, asset_ids.__getitem__)

    async def _forms(self, sheet: Sheet) -> list[StepForm | None]:
        forms: list[StepForm | None] = []
        for step in sheet.workflow.steps:
            try:
                forms.append(await self._kinds[step.task].step_form(step.model))
            except StudioError:
                forms.append(None)
        return forms


def _paths_in(sheet: Sheet, forms: Sequence[StepForm | None]) -> list[Path]:
    paths: dict[Path, str] = {}
    with_paths_replaced(sheet, forms, lambda path: paths.setdefault(path, ""))
    return list(paths)
