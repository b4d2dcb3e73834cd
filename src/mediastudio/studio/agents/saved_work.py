"""Operations by which an agent reads the saved films, workflows and scripts, and saves its own."""

import asyncio
import dataclasses
import hashlib
import json
from typing import Literal, NamedTuple

from mediastudio.agents.roster import Agent
from mediastudio.errors import StudioError
from mediastudio.films.document import film_json
from mediastudio.jobs.job import new_id
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.studio.films.store import FilmStore
from mediastudio.studio.jobs.results import Json
from mediastudio.studio.voices.scripts import Scripts
from mediastudio.studio.workflows.sheets import Sheets
from mediastudio.studio.workflows.sources import SheetSources
from mediastudio.voices.script import Line, Script
from mediastudio.workflows.document import sheet_json, workflow_json
from mediastudio.workflows.source_files import path_named
from mediastudio.workflows.templates import compared, texts_in, unused_name
from mediastudio.workflows.workflow import ListedSheet, Sheet

SavedKind = Literal["film", "workflow", "script"]


class SavedDocument(NamedTuple):
    """A document with its one long list set apart, so that this can be paged."""

    head: Json
    list_name: str
    rows: list[Json]


class SavedWork:
    def __init__(
        self, database: Database, films: FilmStore, sheets: Sheets, sources: SheetSources, scripts: Scripts
    ) -> None:
        self._films = films
        self._sheets = sheets
        self._sources = sources
        self._scripts = scripts
        # By a workflow's or a script's id: the agent that saved it, and a hash of what it saved.
        self._authors = Documents(database, "agent_saved")
        self._saving = asyncio.Lock()  # Or two calls at once could both take one free name.

    async def listing(self, kind: SavedKind) -> list[Json]:
        """The latest changed first."""
        if kind == "film":
            return [{"name": film.name, "shots": film.shots} for film in await self._films.listing()]
        if kind == "script":
            return [
                {"name": script.title, "id": script.id, "lines": len(script.lines)}
                for script in await self._scripts.all()
            ]
        examples = map(ListedSheet.of, await self._sources.examples())
        saved = [_sheet_row(sheet) for sheet in await self._sheets.listing()]
        return [*saved, *(_sheet_row(sheet) | {"example": True} for sheet in examples)]

    async def film(self, name: str) -> SavedDocument:
        document = film_json(await self._films.get(name))
        shots = document.pop("shots")
        return SavedDocument(head=document, list_name="shots", rows=shots)

    async def script(self, name: str) -> Script:
        """By its id, or else the latest changed of those with this title."""
        scripts = await self._scripts.all()
        for script in scripts:
            if name == script.id or compared(name) == compared(script.title):
                return script
        known = ", ".join(script.title for script in scripts[:12])
        advice = f"There are: {known}." if known else "None has been saved."
        raise StudioError("script_not_found", f"There is no script {name[:200]}. {advice}")

    async def save_workflow(self, agent: Agent, sheet: Sheet) -> str:
        """Saves it with its rows and inputs. Returns its name, which gets a number if that is taken."""
        workflow = dataclasses.replace(sheet.workflow, inputs=_inputs_of(sheet))
        sheet = Sheet(workflow, dataclasses.replace(sheet.table, folder=None))
        _check_names_no_path(sheet)
        async with self._saving:
            taken = [example.workflow.name for example in await self._sources.examples()]
            own = {}
            for listed in await self._sheets.listing():
                is_alike = compared(listed.name).startswith(compared(workflow.name))
                stored = sheet_json(await self._sheets.get(listed.id)) if is_alike else None
                if stored and self._is_as_saved(agent, listed.id, stored):
                    own[compared(listed.name)] = listed.id
                else:
                    taken.append(listed.name)
            name = unused_name(workflow.name, taken)
            named = dataclasses.replace(workflow, name=name)
            saved = await self._sheets.put(Sheet(named, sheet.table, id=own.get(compared(name), "")))
            await self._note_author(agent, saved.id, sheet_json(saved))
        return saved.workflow.name

    async def save_script(self, agent: Agent, script: Script) -> str:
        """Returns its title, which gets a number if someone else's script has it."""
        async with self._saving:
            scripts = await self._scripts.all()
            own = [each for each in scripts if self._is_as_saved(agent, each.id, each.as_json())]
            title = unused_name(script.title, [each.title for each in scripts if each not in own])
            same = (each.id for each in own if compared(each.title) == compared(title))
            script = dataclasses.replace(script, id=next(same, new_id("script")), title=title)
            await self._scripts.save(script)
            await self._note_author(agent, script.id, script.as_json())
        return title

    def _is_as_saved(self, agent: Agent, document_id: str, document: Json) -> bool:
        """An agent replaces only what it saved itself, and only until the person has changed that."""
        noted = self._authors.get(document_id)
        return noted is not None and noted == _authorship(agent, document)

    async def _note_author(self, agent: Agent, document_id: str, document: Json) -> None:
        await asyncio.to_thread(self._authors.put, document_id, _authorship(agent, document))


def sheet_document(sheet: Sheet) -> SavedDocument:
    table = sheet.table
    rows = [dict(zip(table.columns, row.cells, strict=True)) for row in table.rows if table.columns]
    return SavedDocument(head=workflow_json(sheet.workflow), list_name="rows", rows=rows)


def script_document(script: Script) -> SavedDocument:
    head = {
        "title": script.title,
        "author": script.author,
        "cover": script.cover,
        "cast": script.cast,
        "speed": script.delivery.speed,
        "pause": script.line_pause,
    }
    return SavedDocument(head=head, list_name="lines", rows=[_line_row(line) for line in script.lines])


def _line_row(line: Line) -> Json:
    row: Json = {"speaker": line.speaker, "text": line.text}
    row |= {} if line.role == "paragraph" else {"role": line.role}
    return row | ({} if line.pause is None else {"pause": line.pause})


def _sheet_row(sheet: ListedSheet) -> Json:
    return {"name": sheet.name, "description": sheet.description, "steps": sheet.steps, "rows": sheet.rows}


def _inputs_of(sheet: Sheet) -> Json:
    given = {compared(name) for name in sheet.overrides}
    kept = {name: value for name, value in sheet.workflow.inputs.items() if compared(name) not in given}
    return kept | sheet.overrides


def _check_names_no_path(sheet: Sheet) -> None:
    """The person opens it with their own right to the disk, and any text may turn out to name a file."""
    cells = [list(row.cells) for row in sheet.table.rows]
    for _place, text in texts_in([workflow_json(sheet.workflow), cells]):
        if path_named(text, folder=None):
            message = f"It cannot be saved with “{text[:80]}”, which reads as a path on the disk."
            raise StudioError("invalid_path", message)


def _authorship(agent: Agent, document: Json) -> Json:
    content = json.dumps(document, sort_keys=True).encode()
    return {"agent": agent.name, "sha256": hashlib.sha256(content).hexdigest()}
