"""What can be done to a workflow as a whole: start, open, rename, copy, delete, save to a file, export."""

import asyncio
import dataclasses
import functools
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import is_asset_id
from mediastudio.library.names import clean_name
from mediastudio.ui.widgets.dialogs import accepted, ask_text, choose_file, choose_target
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.menus import add_choice, let_scroll, new_menu, pop_below
from mediastudio.ui.widgets.notice import open_folder_offer
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.export_dialog import ResultsExportDialog
from mediastudio.ui.workflows.review_dialog import review
from mediastudio.workflows import edits
from mediastudio.workflows.report import report_of
from mediastudio.workflows.templates import compared, texts_in
from mediastudio.workflows.workflow import Scope, Sheet

_LAST_OPENED = "workflows/last"


class WorkflowActions:
    def __init__(self, draft: SheetDraft, status_area: StatusArea, window_settings: QSettings) -> None:
        self._draft = draft
        self._status_area = status_area
        self._window_settings = window_settings
        self._run = draft.link.run
        self._studio = draft.link.studio

    async def open_latest(self) -> None:
        """The one that was open last, or else the one that was changed last."""
        listed = [each.id for each in await self._run(self._studio.sheets.listing())]
        last = self._window_settings.value(_LAST_OPENED)
        if listed:
            await self.open(str(last) if last in listed else listed[0])

    async def open(self, id_or_name: str) -> None:
        await self._draft.save()
        sheet = await self._run(self._studio.sheets.get(id_or_name))
        if sheet.id != self._draft.sheet.id:
            await self._show(sheet)

    async def add(self, sheet: Sheet) -> None:
        await self._show(await self._run(self._studio.sheets.put(dataclasses.replace(sheet, id=""))))

    async def add_new(self) -> None:
        await self.add(edits.new_sheet())

    async def add_from_asset(self, asset_id: str) -> None:
        await self.add(await self._run(self._studio.sheet_sources.from_asset(asset_id)))
        self._status_area.say("Row 1 is what you made. Type, paste or import more rows, then press Make.")

    async def add_from_assets(self, asset_ids: list[str]) -> None:
        await self.add(
            edits.new_sheet(await self._run(self._studio.sheet_sources.rows_from_assets(asset_ids)))
        )

    async def open_file(self, path: Path | None = None) -> None:
        if path := path or await choose_file(self._status_area, "Choose a workflow file", kinds=("json",)):
            sheet = edits.with_missing_columns(await self._run(self._studio.sheets.read_file(path)))
            if await review(self._status_area, self._draft.link, sheet):
                await self.add(sheet)

    async def save_file(self) -> None:
        workflow = self._draft.sheet.workflow
        if not workflow.steps:
            raise StudioError("invalid_input", "Add a step first.")
        name = clean_name(f"{workflow.name}.json", "workflow.json")
        if path := await choose_target(self._status_area, "Save the workflow", "Workflow", name):
            await self._run(self._studio.sheets.write_file(workflow, path))
            texts = texts_in([workflow.inputs, *(step.input for step in workflow.steps)])
            has_assets = any(is_asset_id(text) for _place, text in texts)
            remark = (
                " It takes files from your library, which someone else must replace." if has_assets else ""
            )
            self._status_area.say(
                f"Saved {path.name}, without its rows.{remark}", open_folder_offer(path.parent)
            )

    async def rename(self) -> None:
        sheet = self._draft.sheet
        taken = {
            compared(each.name)
            for each in await self._run(self._studio.sheets.listing())
            if each.id != sheet.id
        }
        name = await ask_text(
            self._status_area,
            title="Rename the workflow",
            label="Name",
            yes="Rename",
            text=sheet.workflow.name,
            longest=200,
            problem_in=lambda text: "Another workflow has this name." if compared(text) in taken else "",
        )
        if name:
            self._draft.edit(edits.with_name(self._draft.sheet, name))

    async def duplicate(self) -> None:
        await self.add(self._draft.sheet)

    async def delete(self) -> None:
        sheet = self._draft.sheet
        await self._draft.open(None)
        await self._run(self._studio.sheets.delete(sheet.id))
        await self.open_latest()

        async def put_back() -> None:
            await self._show(await self._run(self._studio.sheets.put(sheet)))

        undo = ("Undo", lambda: self._status_area.attempt(put_back))
        self._status_area.say(f"Deleted {sheet.workflow.name}. What it made is still in the Library.", undo)

    async def export(self) -> None:
        pricing = await self._draft.settled()
        if not pricing.priced.steps:
            raise StudioError("invalid_input", "Add a step first.")
        dialog = ResultsExportDialog(self._status_area, pricing.priced, self._window_settings)
        if not await accepted(dialog):
            return
        folder = dialog.folder.take()
        self._draft.edit(edits.with_saved_names(self._draft.sheet, dialog.templates))
        priced = (await self._draft.settled()).priced
        results = await asyncio.to_thread(report_of, priced, Scope())
        saving = functools.partial(self._studio.workflows.export, priced.sheet, results, folder)
        stopped = "Stopped. The files saved so far are kept."
        if saved := await self._status_area.run_single(
            "Exporting", lambda report: self._run(saving(report)), stopped
        ):
            self._status_area.say(
                f"Saved {counted(len(saved), 'file')} in {folder}.", open_folder_offer(folder)
            )

    async def offer_menu(self, anchor: QWidget) -> None:
        await self._draft.save()
        listed = await self._run(self._studio.sheets.listing())
        examples = await self._run(self._studio.sheet_sources.examples())
        attempt = self._status_area.attempt
        menu = new_menu(anchor)
        let_scroll(menu)
        menu.addAction("New workflow", lambda: attempt(self.add_new))
        from_example = menu.addMenu("New from an example")
        for example in examples:
            adding = functools.partial(self.add, example)
            from_example.addAction(menu_text(example.workflow.name), functools.partial(attempt, adding))
        menu.addAction("Open a file…", lambda: attempt(self.open_file))
        menu.addSeparator()
        if self._draft.is_open:
            menu.addAction("Rename…", lambda: attempt(self.rename))
            menu.addAction("Duplicate", lambda: attempt(self.duplicate))
            menu.addAction("Save to a file…", lambda: attempt(self.save_file))
            menu.addAction("Delete", lambda: attempt(self.delete))
            menu.addSeparator()
        for each in listed:
            opening = functools.partial(attempt, functools.partial(self.open, each.id))
            add_choice(menu, each.name, each.id == self._draft.sheet.id, opening)
        pop_below(menu, anchor)

    async def _show(self, sheet: Sheet) -> None:
        await self._draft.open(sheet)
        self._window_settings.setValue(_LAST_OPENED, sheet.id)
        self._status_area.dismiss()
