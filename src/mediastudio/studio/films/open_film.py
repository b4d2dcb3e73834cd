"""A film that a window shows and plays. It keeps its plan and its timeline up to date."""

import asyncio
import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.films.assembly import AssembledFilm, ShotMemory, assemble
from mediastudio.films.cards import Cards
from mediastudio.films.film import Film
from mediastudio.films.media import FilmMedia, media_of
from mediastudio.films.plan import FilmPlan
from mediastudio.films.planner import FilmPlanner
from mediastudio.films.steps import files_by_name
from mediastudio.library.asset import Asset
from mediastudio.runs.run import RunPrice
from mediastudio.studio.events import (
    CatalogChanged,
    ConnectionChanged,
    Event,
    Events,
    JobChanged,
    LibraryChanged,
    LooksChanged,
    VoicesChanged,
)

# It gives a file to read for an asset, and blocks.
PathOf = Callable[[Asset], Path]


class ShownFilm(NamedTuple):
    plan: FilmPlan
    price: RunPrice
    assembled: (
        AssembledFilm  # As a draft of it would be, with a silence for each line that is not yet spoken.
    )
    media: FilmMedia[Path]


class OpenFilm:
    """Its methods run on the studio's loop."""

    def __init__(
        self,
        planner: FilmPlanner,
        cards: Cards,
        path_of: PathOf,
        events: Events,
        on_stale: Callable[[], None],
    ) -> None:
        self._planner = planner
        self._cards = cards
        self._path_of = path_of
        self._on_stale = on_stale
        self._paths: dict[str, Path] = {}  # By an asset's hash.
        self._memory = ShotMemory()
        self._planning = asyncio.Lock()
        self._listening = contextlib.ExitStack()
        self._listening.enter_context(events.listening(self._on_event))

    async def show(self, film: Film) -> ShownFilm:
        """Works out the film as it now is. Shots that nothing has touched keep the very same plans."""
        async with self._planning:
            plan = await self._planner.plan(film)
            media = await asyncio.to_thread(media_at_hand, plan, self._remembered_path)
            assembled = await asyncio.to_thread(assemble, film, media, self._cards, memory=self._memory)
        return ShownFilm(plan, plan.price(), assembled, media)

    async def look_again(self) -> None:
        """Files on the disk change with no event, so a window calls this as it is shown."""
        self._planner.forget()

    async def close(self) -> None:
        self._listening.close()

    def _remembered_path(self, asset: Asset) -> Path:
        if asset.sha256 not in self._paths or not self._paths[asset.sha256].exists():
            self._paths[asset.sha256] = self._path_of(asset)
        return self._paths[asset.sha256]

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged):
            if self._planner.note_job(event.job):
                self._on_stale()
        elif isinstance(event, CatalogChanged | ConnectionChanged | LooksChanged | VoicesChanged) or (
            isinstance(event, LibraryChanged) and event.affects_jobs
        ):
            self._planner.forget()
            self._on_stale()


def media_at_hand(plan: FilmPlan, path_of: PathOf) -> FilmMedia[Path]:
    """The files that are there now, with stand-ins for the rest. It blocks."""
    files = files_by_name(plan)

    def of_asset(asset: Asset | None) -> Path | None:
        try:
            return path_of(asset) if asset else None
        except StudioError:  # One damaged file must not keep the rest of the film from playing.
            return None

    def of_file(name: str) -> Path | None:
        return (files[name].path or of_asset(files[name].asset)) if name in files else None

    return media_of(plan, of_file, lambda part: of_asset(part.asset), is_draft=True)
