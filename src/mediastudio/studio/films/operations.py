"""Operations that price, make and render a film."""

import asyncio
import itertools
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.films.assembly import AssembledFilm, assemble
from mediastudio.films.cards import Cards
from mediastudio.films.document import film_json
from mediastudio.films.film import Film, FilmScope
from mediastudio.films.outside_files import check_hides_no_path, outside_among, sent_from_outside
from mediastudio.films.plan import FilmPlan
from mediastudio.films.planner import FilmPlanner
from mediastudio.films.report import FilmReport, ShotReport, VideoFormat
from mediastudio.films.steps import FILM_TASK, AssetIdOf, part_steps, render_input, with_asset_ids
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import PERSON, joined_cautions
from mediastudio.library.library import Library
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.planner import RunPlanner
from mediastudio.runs.run import Consent
from mediastudio.runs.step import Step
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.events import Events
from mediastudio.studio.films.open_film import OpenFilm, media_at_hand
from mediastudio.studio.films.planners import FilmPlanners
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.tasks.film import MEDIA
from mediastudio.studio.workflows.operations import WorkflowCaller

_PERSON = WorkflowCaller()
_SAME_RENDER = ("film", "format", "is_draft")


class NamedFiles(NamedTuple):
    names: list[str]  # The paths and the links.
    outside: list[str]  # The paths that are not in the film's folder.
    remarks: list[str]  # What keeps it from being rendered, such as a file that is missing.


class Films:
    def __init__(
        self,
        library: Library,
        planners: FilmPlanners,
        run_planner: RunPlanner,
        gate: SpendingGate,
        engine: Engine,
        models: Models,
        assets: Assets,
        account: Account,
        cards: Path,
        events: Events,
    ) -> None:
        self._library = library
        self._planners = planners
        self._run_planner = run_planner
        self._gate = gate
        self._engine = engine
        self._models = models
        self._assets = assets
        self._account = account
        self._cards = Cards(cards)
        self._preview_cards = Cards(cards, "720p")  # A title that is being typed is drawn anew for each key.
        self._events = events

    async def open(self, on_stale: Callable[[], None]) -> OpenFilm:
        """For a window. `on_stale` is called, on the studio's loop, when a shot may have changed."""
        planner = self._planners.new(PERSON, find=None)
        return OpenFilm(planner, self._preview_cards, self._library.files.playable, self._events, on_stale)

    async def look_up_rates(self, film: Film) -> None:
        model_ids = {shot.model for shot in film.shots if shot.model}
        await self._models.look_up_rates(
            model_ids | {shot.animate.model for shot in film.shots if shot.animate}
        )

    async def preview(self, film: Film, scope: FilmScope | None = None) -> FilmReport:
        """What a run would make and cost. It raises for a fault, and adds nothing to the library."""
        return await self.preview_as(_PERSON, film, scope or FilmScope())

    async def speak(self, film: Film) -> list[Job]:
        """Queues the lines that are free, and a free stand-in for each paid one. A faulty one is left out.

        Once they have ended, the shots have their times, and the video models their lengths and prices.
        """
        return await self.speak_as(_PERSON, film)

    async def start(
        self,
        film: Film,
        scope: FilmScope | None = None,
        format: VideoFormat | None = None,
        consent: Consent | None = None,
    ) -> FilmReport:
        """Queues all that is missing, or nothing, and with a `format` a render after it.

        Raises `ConfirmationRequired` to ask the person.
        """
        return await self.start_as(_PERSON, film, scope or FilmScope(), format, consent or Consent())

    async def under_way(self, film: Film, scope: FilmScope) -> list[Job]:
        """The unfinished jobs for its lines and its shots."""
        plan = await self._planner(_PERSON).plan(film)
        takes = (job for each in plan.parts_in(scope) for job in each.part.takes)
        return list({job.id: job for job in takes if not job.is_finished}.values())

    async def files_named(self, film: Film) -> NamedFiles:
        """What `with_files_in_library` would bring in."""
        plan = await self._planner(_PERSON).plan(film)
        files = plan.source_files()
        return NamedFiles(
            names=[file.name for file in files if file.path or file.link],
            outside=outside_among(files, film),
            remarks=[error.message for error in plan.faults(FilmScope())],
        )

    async def with_files_in_library(self, film: Film) -> Film:
        """The film with an asset in place of each path and link. One that is missing stays as it is named."""
        return await self.with_files_in_library_as(_PERSON, film)

    async def assembled(
        self, film: Film, scope: FilmScope, caller: WorkflowCaller | None = None
    ) -> AssembledFilm:
        """Its timeline as it now stands, with captions even if none are burned in, for an export.

        Unless the scope is a draft, it raises if a part of the scope is not made.
        """
        plan = await self._planner(caller or _PERSON).plan(film)
        plan.check(scope)
        for place, role, part in plan.parts_in(scope):
            if not part.is_made:
                cause = f" {part.error.message}" if part.error else ""
                raise StudioError("not_made", f"Shot {place + 1}: its {role} has not been made.{cause}")
        for file in plan.source_files():
            if file.asset:  # The preview passes over a damaged file, and an export must name it.
                await self._assets.checked_path(file.asset)
        for _place, _role, part in plan.parts_in(scope):
            if part.asset:
                await self._assets.checked_path(part.asset)
        media = await asyncio.to_thread(media_at_hand, plan, self._library.files.path)
        assembled = await asyncio.to_thread(assemble, film, media, self._cards, with_captions=True)
        for place, error in assembled.problems.items():
            raise StudioError(error.code, f"Shot {place + 1}: {error.message}")
        return assembled

    async def preview_as(self, caller: WorkflowCaller, film: Film, scope: FilmScope) -> FilmReport:
        plan = await self._planner(caller).plan(film, scope)
        plan.check(scope)
        return _report_of(plan, scope)

    async def speak_as(self, caller: WorkflowCaller, film: Film) -> list[Job]:
        lines = replace(film, shots=tuple(replace(shot, model=None, animate=None) for shot in film.shots))
        plan = await self._planner(caller).plan(lines)
        scope = FilmScope(is_draft=True)
        failed = {each.part.identity for each in plan.parts_in(scope) if each.part.error}
        steps = part_steps(plan, scope, asset_id=lambda file: file.name)
        wanted = [step for identity, step in steps.items() if identity not in failed]
        if not wanted:
            return []
        run = await self._run_planner.plan(wanted, film.name, None, caller.name)
        return self._gate.start([run], caller.requester(), Consent(), front=True).jobs

    async def start_as(
        self,
        caller: WorkflowCaller,
        film: Film,
        scope: FilmScope,
        format: VideoFormat | None,
        consent: Consent,
    ) -> FilmReport:
        if format and (scope.shots is not None or scope.only_timing):
            raise StudioError("invalid_input", "Only a whole film can be rendered.")
        planner = self._planner(caller)
        plan = await planner.plan(film, scope)
        plan.check(scope)
        report = _report_of(plan, scope)
        asset_id = await self._bring_in_files(plan, scope, planner, caller)
        parts = part_steps(plan, scope, asset_id)
        steps = list(parts.values())
        if format:
            render = {
                "film": film_json(with_asset_ids(plan, asset_id)),
                "film_id": film.id,
                MEDIA: render_input(plan, parts, asset_id, scope.is_draft, awaited={}),
                "format": format,
                "is_draft": scope.is_draft,
            }
            steps.append(Step("draft" if scope.is_draft else "film", render, task=FILM_TASK))
        if not steps:
            return report
        run = await self._run_planner.plan(steps, film.name, None, caller.name)
        if not all(step.quote.model.is_local for step in run.steps):
            await self._account.load_key()
        started = self._gate.start([run], caller.requester(), consent)
        if format:
            self._take_up_earlier_renders(steps[-1], caller)
        return replace(
            report,
            price=replace(report.price, credits=started.price.credits),
            run_id=started.runs[0].id,
            jobs=tuple(started.jobs),
            steps=tuple(take.step for take in started.runs[0].takes),
        )

    async def with_files_in_library_as(self, caller: WorkflowCaller, film: Film) -> Film:
        planner = self._planner(caller)
        plan = await planner.plan(film)
        if caller.find:
            check_hides_no_path(plan)
        return with_asset_ids(plan, await self._bring_in_files(plan, FilmScope(), planner, caller))

    def _take_up_earlier_renders(self, render: Step, caller: WorkflowCaller) -> None:
        """A command that was killed left its render waiting. It now ends, and shares this one's result."""
        for job in self._engine.records.in_states([State.BLOCKED]):
            is_own_render = job.task == FILM_TASK and job.requester == caller.name
            if is_own_render and all(job.input.get(key) == render.input[key] for key in _SAME_RENDER):
                self._engine.admit_once(job)

    def _planner(self, caller: WorkflowCaller) -> FilmPlanner:
        return self._planners.new(caller.name, caller.find)

    async def _bring_in_files(
        self, plan: FilmPlan, scope: FilmScope, planner: FilmPlanner, caller: WorkflowCaller
    ) -> AssetIdOf:
        asset_ids = {}
        for file in plan.source_files(scope):
            if file.asset:
                continue
            if file.path:
                asset = await self._assets.import_file(file.path, any_type=True)
            else:
                asset = await (caller.fetch or self._assets.import_url)(file.name)
                planner.files.remember_link(file.name, asset)
            asset_ids[file.name] = asset.id
        return lambda file: file.asset.id if file.asset else asset_ids[file.name]


def _report_of(plan: FilmPlan, scope: FilmScope) -> FilmReport:
    edges = [
        round(edge, 3) for edge in itertools.accumulate((shot.seconds for shot in plan.shots), initial=0)
    ]
    shots = (
        ShotReport(
            start=start,
            end=end,
            is_timed=shot.is_timed,
            credits=Decimal(0) if scope.is_draft else shot.credits,
            stand_ins=shot.stand_ins if scope.is_draft else (),
            note=shot.note,
        )
        for shot, (start, end) in zip(plan.shots, itertools.pairwise(edges), strict=True)
    )
    files = plan.source_files(scope)
    assets = [*(file.asset for file in files), *(each.part.asset for each in plan.parts_in(scope))]
    return FilmReport(
        price=plan.price(scope),
        shots=tuple(shots),
        reads=tuple(file.name for file in files if file.path or file.link),
        sent_from_outside=tuple(sent_from_outside(plan, scope)),
        caution=joined_cautions(asset.caution for asset in assets if asset),
    )
