"""Operations on the workflows that the library keeps."""

import asyncio
import dataclasses
import json
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.jobs.job import new_id
from mediastudio.library.disk import write_whole
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.studio.events import Events, WorkflowsChanged
from mediastudio.workflows.document import read_workflow_file, sheet_from, sheet_json, workflow_json
from mediastudio.workflows.templates import compared, unused_name
from mediastudio.workflows.workflow import ListedSheet, Sheet, Workflow


class Sheets:
    def __init__(self, database: Database, events: Events) -> None:
        self._sheets = Documents(database, "workflow")
        self._events = events

    async def listing(self) -> list[ListedSheet]:
        """The latest changed first."""
        return [
            ListedSheet(
                id=sheet_id,
                name=stored["workflow"]["name"],
                description=stored["workflow"].get("description", ""),
                steps=len(stored["workflow"].get("steps", ())),
                rows=len(stored["rows"]) if stored["columns"] else 0,
            )
            for sheet_id, stored in (await asyncio.to_thread(self._sheets.all)).items()
        ]

    async def get(self, name: str) -> Sheet:
        """By its id, or by its name in any letter case."""
        sheet_id = name if self._sheets.get(name) else await self._id_of(name)
        if sheet_id is None or (stored := await asyncio.to_thread(self._sheets.get, sheet_id)) is None:
            known = ", ".join(each.name for each in (await self.listing())[:12])
            advice = f"There are: {known}." if known else "None has been saved."
            raise StudioError("workflow_not_found", f"There is no workflow {name[:200]}. {advice}")
        return sheet_from(sheet_id, stored)

    async def put(self, sheet: Sheet) -> Sheet:
        """Stores a sheet under its id. One with none is new, and a name that is taken gets a number."""
        sheet.check_size()
        if not sheet.id:
            free_name = unused_name(sheet.workflow.name, taken=[each.name for each in await self.listing()])
            workflow = dataclasses.replace(sheet.workflow, name=free_name)
            sheet = dataclasses.replace(sheet, id=new_id("wfl"), workflow=workflow)
        await asyncio.to_thread(self._sheets.put, sheet.id, sheet_json(sheet))
        self._events.send(WorkflowsChanged(sheet.id))
        return sheet

    async def put_by_name(self, sheet: Sheet) -> Sheet:
        """Replaces the steps of the workflow that has this name, if there is one, and keeps its rows."""
        if sheet_id := await self._id_of(sheet.workflow.name):
            table = sheet.table if sheet.table.columns else (await self.get(sheet_id)).table
            sheet = dataclasses.replace(sheet, id=sheet_id, table=table)
        return await self.put(sheet)

    async def delete(self, sheet_id: str) -> None:
        """What it made stays in the library."""
        self._sheets.delete(sheet_id)
        self._events.send(WorkflowsChanged(sheet_id))

    async def read_file(self, path: Path) -> Sheet:
        return await asyncio.to_thread(read_workflow_file, path)

    async def write_file(self, workflow: Workflow, path: Path) -> Path:
        text = json.dumps(workflow_json(workflow), indent=2, ensure_ascii=False) + "\n"
        return await asyncio.to_thread(write_whole, path, lambda new: new.write_text(text, encoding="utf-8"))

    async def _id_of(self, name: str) -> str | None:
        return next((each.id for each in await self.listing() if compared(each.name) == compared(name)), None)
