"""The films, workflows, scripts and transcripts that were changed last, and how far each has come."""

import asyncio
import importlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlalchemy import literal, select

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.library import Library
from mediastudio.store.database import Database
from mediastudio.store.documents import Body, Documents
from mediastudio.store.tables import assets, documents, transcripts
from mediastudio.studio.start.work import Work, WorkKind

if TYPE_CHECKING:
    from mediastudio.studio.films.planners import FilmPlanners
    from mediastudio.studio.voices.speech_jobs import SpeechJobs
    from mediastudio.studio.workflows.operations import Workflows

# Working out the state of more shots, cells or lines would keep the studio busy, so only their count is told.
MOST_PARTS = 600
_DOCUMENT_KINDS = ("film", "workflow", "script")
# An exported edit or clip comes with a transcript, which is nobody's work until it has been changed.
_EXPORT_MAKERS = ("Edit", "Clip")
_SPARE_ROWS = 6  # Some of the latest documents may be empty, and those are passed over.


class RecentWork:
    """The parts that work out a state are given as functions, since they are slow to import."""

    def __init__(
        self,
        library: Library,
        database: Database,
        film_planners: Callable[[], "FilmPlanners"],
        workflows: Callable[[], "Workflows"],
        speech_jobs: Callable[[], "SpeechJobs"],
    ) -> None:
        self._library = library
        self._database = database
        self._film_planners = film_planners
        self._workflows = workflows
        self._speech_jobs = speech_jobs

    async def latest(self, limit: int) -> list[Work]:
        """The latest first. It is quick, since each state tells only the size. `with_progress` tells more."""
        return await asyncio.to_thread(self._latest, limit)

    async def with_progress(self, work: Work) -> Work:
        """With what is left to do, and a picture if it has one. It queues nothing."""
        listed = await asyncio.to_thread(self._listed, work.kind, work.id)
        if listed is None:
            return work
        readers = {
            "film": self._film_progress,
            "workflow": self._workflow_progress,
            "script": self._script_progress,
        }
        with suppress(StudioError):  # Its workspace says what is wrong with it.
            if work.kind == "transcript":
                return await asyncio.to_thread(self._transcript_progress, listed)
            if body := await asyncio.to_thread(Documents(self._database, work.kind).get, work.id):
                return await readers[work.kind](listed, body)
        return listed

    def _latest(self, limit: int) -> list[Work]:
        stored = select(documents.c.kind, documents.c.id, documents.c.changed_at).where(
            documents.c.kind.in_(_DOCUMENT_KINDS)
        )
        heard = (
            select(literal("transcript"), transcripts.c.id, transcripts.c.changed_at)
            .join_from(transcripts, assets)
            .where(assets.c.trashed_at.is_(None))
            .where(transcripts.c.maker.not_in(_EXPORT_MAKERS) | transcripts.c.corrected.is_not(None))
        )
        with self._database.read() as db:
            rows = db.execute(
                stored.union_all(heard).order_by(documents.c.changed_at.desc()).limit(limit + _SPARE_ROWS)
            ).all()
        found: list[Work] = []
        for kind, work_id, _changed_at in rows:
            if len(found) < limit and (work := self._listed(kind, work_id)):
                found.append(work)
        return found

    def _listed(self, kind: WorkKind, work_id: str) -> Work | None:
        """None for one that has nothing in it yet."""
        if kind == "transcript":
            with self._database.read() as db:
                asset_id = db.scalar(select(transcripts.c.asset_id).where(transcripts.c.id == work_id))
            for asset in self._library.records.with_ids([asset_id] if asset_id else []):
                return Work(kind, work_id, asset.filename.rsplit(".", 1)[0], "Transcript", asset)
            return None
        if (body := Documents(self._database, kind).get(work_id)) is None:
            return None
        if kind == "film" and (shots := body["film"]["shots"]):
            return Work(kind, work_id, body["film"]["name"], f"Film · {counted(len(shots), 'shot')}")
        if kind == "workflow" and (body["workflow"].get("steps") or len(body["rows"]) > 1):
            state = f"Workflow · {counted(len(body['rows']), 'row')}"
            return Work(kind, work_id, body["workflow"]["name"], state)
        if kind == "script" and any(text.strip() for _speaker, text, *_rest in body["lines"]):
            noun = "Book" if any("heading" in line[4:5] for line in body["lines"]) else "Script"
            cover = next(iter(self._library.records.with_ids([body.get("cover", "")])), None)
            return Work(
                kind, work_id, body["title"], f"{noun} · {counted(len(body['lines']), 'line')}", cover
            )
        return None

    def _transcript_progress(self, work: Work) -> Work:
        listed, transcript = self._library.transcripts.open(work.id)
        edit = transcript.edit
        if edit.proposals:
            state = f"Edit · {counted(len(edit.proposals), 'proposed cut')}"
        elif edit.cuts:
            state = f"Edit · {counted(len(edit.cuts), 'cut')}"
        elif listed.missing_parts:
            state = f"Transcript · {counted(len(listed.missing_parts), 'part')} missing"
        else:
            state = f"Transcript · {counted(len(transcript.words), 'word')}"
        return work._replace(state=state)

    async def _film_progress(self, work: Work, body: Body) -> Work:
        if len(body["film"]["shots"]) > MOST_PARTS:
            return work
        await asyncio.to_thread(importlib.import_module, "mediastudio.studio.films.operations")
        from mediastudio.films.readiness import readiness_of
        from mediastudio.studio.films.store import film_of

        plan = await self._film_planners().new(PERSON, find=None).plan(film_of(work.id, body))
        readiness = readiness_of(plan)
        if readiness.faulty:
            state = f"{counted(len(readiness.faulty), 'shot')} to finish"
        elif unmade := readiness.stand_ins + readiness.unmade:
            state = f"{counted(unmade, 'shot')} to make"
        elif readiness.under_way:
            state = f"{counted(readiness.under_way, 'shot')} under way"
        else:
            state = f"{counted(readiness.ready, 'shot')}, ready"
        shown: list[Asset | None] = []
        for shot in plan.shots:
            shown.append(shot.visible.asset if shot.visible else None)
            shown += [file.asset for file in shot.files.values()]
        return work._replace(state=f"Film · {state}", picture=_first_picture(shown))

    async def _workflow_progress(self, work: Work, body: Body) -> Work:
        if not 0 < len(body["rows"]) * len(body["workflow"].get("steps", ())) <= MOST_PARTS:
            return work
        await asyncio.to_thread(importlib.import_module, "mediastudio.studio.workflows.operations")
        from mediastudio.workflows.cell import CellState
        from mediastudio.workflows.document import sheet_from

        cells = (await self._workflows().preview(sheet_from(work.id, body))).cells
        made = [cell for cell in cells if cell.status == CellState.MADE]
        shown = (asset for cell in made for asset in cell.assets)
        return work._replace(
            state=f"Workflow · {len(made):,} of {len(cells):,} made", picture=_first_picture(shown)
        )

    async def _script_progress(self, work: Work, body: Body) -> Work:
        if len(body["lines"]) > MOST_PARTS:
            return work
        await asyncio.to_thread(importlib.import_module, "mediastudio.studio.voices.speech_jobs")
        from mediastudio.voices.script import Script

        script = Script.from_json(body).fully_cast()
        plan = await self._speech_jobs().plan_script(script)
        wanted = [place for place, saying in enumerate(plan.sayings) if saying.request or saying.problem]
        spoken = sum(bool(plan.takes(place)) for place in wanted)
        noun = work.state.partition(" · ")[0]
        return work._replace(state=f"{noun} · {spoken:,} of {counted(len(wanted), 'line')} spoken")


def _first_picture(found: Iterable[Asset | None]) -> Asset | None:
    return next((asset for asset in found if asset and asset.kind in ("image", "video")), None)
