"""Getting rows into the sheet: from a spreadsheet, a folder, the Library, the clipboard or a drop."""

import asyncio
import dataclasses
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

from mediastudio.errors import StudioError
from mediastudio.library.asset import is_asset_id
from mediastudio.ui.widgets.dialogs import choose_file, choose_paths
from mediastudio.ui.widgets.dragging import Source, png_of
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.match_dialog import with_columns_matched
from mediastudio.workflows import edits
from mediastudio.workflows.templates import compared
from mediastudio.workflows.workflow import RowTable, Sheet, Workflow

TABLE_EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


class RowSources:
    def __init__(
        self,
        draft: SheetDraft,
        status_area: StatusArea,
        *,
        add_sheet: Callable[[Sheet], Awaitable[None]],
        library_selection: Callable[[], Awaitable[list[str]]],
    ) -> None:
        """With no sheet open, rows go to a new one through `add_sheet`."""
        self._draft = draft
        self._link = draft.link
        self._sources = draft.link.studio.sheet_sources
        self._status_area = status_area
        self._add_sheet = add_sheet
        self._library_selection = library_selection

    async def import_table(self) -> None:
        if path := await choose_file(
            self._status_area, "Choose a spreadsheet: CSV, TSV or XLSX", kinds=("table",)
        ):
            await self._read(path)

    async def import_folder(self) -> None:
        for folder in await choose_paths(
            self._status_area, "Choose a folder", QFileDialog.FileMode.Directory
        ):
            await self._read(folder)

    async def paste_table(self) -> None:
        if not (text := QGuiApplication.clipboard().text()).strip():
            raise StudioError(
                "invalid_input", "Copy the rows in your spreadsheet first, with their headings."
            )
        await self._replace(await self._link.run(self._sources.rows_from_text(text, self._workflow)))

    async def add_library_selection(self) -> None:
        if not (asset_ids := await self._library_selection()):
            raise StudioError("invalid_input", "Select the files in the Library first, or drag them here.")
        await self._append(asset_ids)

    def gives_table(self, source: Source) -> bool:
        return isinstance(source, Path) and (source.suffix.lower() in TABLE_EXTENSIONS or source.is_dir())

    async def take(self, sources: Sequence[Source]) -> None:
        """A spreadsheet or a folder gives the rows. Any other files become one row each."""
        first = sources[0]
        if isinstance(first, Path) and self.gives_table(first):
            await self._read(first)
        elif asset_ids := await self.into_library(sources):
            await self._append(asset_ids)

    async def into_library(self, sources: Sequence[Source]) -> list[str]:
        """The ids of the assets that these are, or that they are imported as."""
        assets = self._link.studio.assets
        asset_ids = [source for source in sources if isinstance(source, str) and is_asset_id(source)]
        for picture in (source for source in sources if isinstance(source, QImage)):
            png = await asyncio.to_thread(png_of, picture)
            asset_ids.append((await self._link.run(assets.import_bytes(png, "pasted.png"))).id)
        if paths := [source for source in sources if isinstance(source, Path)]:
            outcome = await self._status_area.run(
                "Importing", lambda progress: self._link.run(assets.import_paths(paths, progress))
            )
            if outcome and outcome.failures:
                self._status_area.report("", outcome.failures)
            return asset_ids + [asset.id for asset in (outcome.done if outcome else ())]
        if not asset_ids:
            raise StudioError("invalid_input", "Drop files, a folder or a spreadsheet here.")
        return asset_ids

    @property
    def _workflow(self) -> Workflow | None:
        """The names that it uses tell a table's heading from a title above that."""
        return self._draft.sheet.workflow if self._draft.is_open else None

    async def _read(self, path: Path) -> None:
        reading = self._status_area.run(
            f"Reading {path.name}",
            lambda _progress: self._link.run(self._sources.rows_from_path(path, workflow=self._workflow)),
        )
        if table := await reading:
            await self._replace(table)

    async def _replace(self, table: RowTable) -> None:
        if not self._draft.is_open:
            await self._add_sheet(edits.new_sheet(table))
        elif sheet := await with_columns_matched(
            self._status_area, edits.with_table(self._draft.sheet, table)
        ):
            self._draft.edit(sheet)

    async def _append(self, asset_ids: list[str]) -> None:
        table = await self._link.run(self._sources.rows_from_assets(asset_ids))
        if not self._draft.is_open:
            await self._add_sheet(edits.new_sheet(table))
            return
        # The files go to the column that a step takes its files from, whatever that is called.
        uses = self._draft.uses
        taken = [
            name
            for name in self._draft.sheet.table.columns
            if (use := uses.get(compared(name))) and use.field.file_media is not None
        ]
        if taken and compared(taken[0]) not in table.columns:
            table = dataclasses.replace(table, columns=(taken[0], *table.columns[1:]))
        self._draft.edit(edits.with_table_appended(self._draft.sheet, table))
