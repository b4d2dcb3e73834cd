"""The open film: its edits with undo, its saving, its chosen shot, and its plan as last worked out."""

import asyncio
from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError, explain
from mediastudio.films import edits
from mediastudio.films.document import film_json
from mediastudio.films.film import Film, Shot
from mediastudio.films.plan import ShotPlan
from mediastudio.films.readiness import Readiness, readiness_of
from mediastudio.studio.events import Event, FilmsChanged
from mediastudio.studio.films.store import FilmStore
from mediastudio.timeline.model import PictureClip
from mediastudio.ui.edit_history import EditHistory
from mediastudio.ui.studio_link import LatestTask, StudioLink

if TYPE_CHECKING:
    from mediastudio.films.assembly import Span
    from mediastudio.studio.films.open_film import OpenFilm, ShownFilm

SAVING_PAUSE = 0.5
NEWS_PAUSE = 0.1  # The jobs that change within this time cost one plan.


class PlannedShot(NamedTuple):
    plan: ShotPlan
    span: "Span"
    picture: PictureClip  # What the preview shows for it.
    is_card: bool  # It has no picture of its own, and shows its title or stands in with words.
    problem: StudioError | None  # Why its files cannot be used.


class PlannedFilm(NamedTuple):
    shown: "ShownFilm"
    readiness: Readiness
    shots: dict[str, PlannedShot]  # By their ids, in order.


class FilmDraft(QObject):
    """An edit shows at once, and its plan follows. Until then each shot keeps its last plan."""

    opened = Signal()  # Another film. `edited` follows.
    edited = Signal()
    chosen = Signal()  # Another shot.
    replanned = Signal()
    typing_ends = Signal()  # A field that waits for Enter is to give its value now.
    failed = Signal(str)  # It could not be saved or planned.
    _went_stale = Signal()

    def __init__(self, link: StudioLink, parent: QObject) -> None:
        super().__init__(parent)
        self.link = link
        self.film = Film("")  # It has no id until one is opened.
        self.place = 0  # Of the chosen shot.
        self.planned: PlannedFilm | None = None
        self.history = EditHistory[tuple[Film, int]]()
        self._saved = self.film
        self._open_film: OpenFilm | None = None
        self._is_stale = False
        self._switching = asyncio.Lock()
        self._saving = asyncio.Lock()
        self._planning_task = LatestTask(self)
        self._news_task = LatestTask(self)
        self._saving_task = LatestTask(self)
        self._reloading_task = LatestTask(self)
        self._went_stale.connect(self._on_news)
        link.announced.connect(self._on_event)

    @property
    def shot(self) -> Shot | None:
        """The chosen shot. None only while the film has none."""
        return self.film.shots[self.place] if self.film.shots else None

    @property
    def is_planned(self) -> bool:
        """Whether the plan is of the film as it now is."""
        is_current = self.planned is not None and self.planned.shown.plan.film is self.film
        return is_current and not (self._planning_task.is_busy or self._news_task.is_busy)

    def planned_shot(self, shot: Shot | None) -> PlannedShot | None:
        return self.planned.shots.get(shot.id) if self.planned and shot else None

    def current_plan(self) -> ShotPlan | None:
        """The chosen shot as it now is, with the lengths that were last worked out for it."""
        shot = self.shot
        planned = self.planned_shot(shot)
        return planned.plan._replace(shot=shot) if planned and shot else None

    async def open(self, film: Film) -> None:
        """Saves the film that was open. The new one is stored when it is first changed."""
        async with self._switching:
            if self._open_film is None:
                self._open_film = await self.link.run(self.link.studio.films.open(self._went_stale.emit))
            self.typing_ends.emit()
            await self.link.run(self._open_film.look_again())
            await self.save()
            self.film = self._saved = film
            self.place = 0
            self.planned = None
            self.history = EditHistory()
            self._is_stale = True
            self._planning_task.start(self._plan(self._open_film))
            self.opened.emit()
            self.edited.emit()
            self.chosen.emit()

    def choose(self, place: int) -> None:
        place = max(0, min(place, len(self.film.shots) - 1))
        if place != self.place:
            self.typing_ends.emit()
            self.place = place
            self.chosen.emit()

    def choose_shot(self, shot_id: str) -> None:
        self.choose(next((n for n, shot in enumerate(self.film.shots) if shot.id == shot_id), self.place))

    def edit(self, film: Film, typed_in: Hashable = None, place: int | None = None) -> None:
        """`typed_in` names a field, so that a word typed there is one step of undo. `place` gets chosen."""
        if film is not self.film and film.id and film.id == self.film.id:
            self.history.record((self.film, self.place), typed_in)
            self._change_to(film, self.place if place is None else place)

    def change(self, typed_in: Hashable = None, **fields: Any) -> None:
        if any(getattr(self.film, name) != value for name, value in fields.items()):
            self.edit(replace(self.film, **fields), typed_in)

    def edit_shot(self, shot: Shot, typed_in: Hashable = None) -> None:
        self.edit(edits.with_shot(self.film, shot), typed_in and (typed_in, shot.id))

    def undo(self) -> None:
        if self.history.can_undo:
            self._change_to(*self.history.undo((self.film, self.place)))

    def redo(self) -> None:
        if self.history.can_redo:
            self._change_to(*self.history.redo((self.film, self.place)))

    async def save(self) -> None:
        async with self._saving:
            while (film := self.film) is not self._saved:
                try:
                    await self.link.run(self.link.studio.film_store.put(film))
                except (StudioError, OSError) as error:
                    self.failed.emit(f"This film is not saved. {explain(error).message}")
                    return
                self._saved = film

    async def settled(self) -> PlannedFilm:
        """Waits until the film as it now is has been planned."""
        while not (self.planned and self.planned.shown.plan.film is self.film):
            if not self._planning_task.is_busy:
                raise StudioError("invalid_input", "This film could not be worked out.")
            await asyncio.sleep(0.01)
        return self.planned

    async def look_again(self) -> None:
        """For what changes with no event: a file on the disk, or the choice of a take."""
        if self._open_film:
            await self.link.run(self._open_film.look_again())
            self._replan()

    def _change_to(self, film: Film, place: int) -> None:
        before = self.shot
        self.film = film
        self.place = max(0, min(place, len(film.shots) - 1))
        self._saving_task.start(self._save_soon())
        self._replan()
        self.edited.emit()
        if (before and before.id) != (self.shot and self.shot.id):
            self.chosen.emit()

    async def _save_soon(self) -> None:
        await asyncio.sleep(SAVING_PAUSE)
        await asyncio.shield(self.save())

    def _on_news(self) -> None:
        async def replan_soon() -> None:
            await asyncio.sleep(NEWS_PAUSE)
            self._replan()

        if not self._news_task.is_busy:
            self._news_task.start(replan_soon())

    def _replan(self) -> None:
        self._is_stale = True
        if self._open_film and not self._planning_task.is_busy:
            self._planning_task.start(self._plan(self._open_film))

    async def _plan(self, open_film: "OpenFilm") -> None:
        while self._is_stale:
            self._is_stale = False
            try:
                self.planned = await self.link.run(_planned_film(open_film, self.film))
            except (StudioError, OSError) as error:
                self.failed.emit(explain(error).message)
            else:
                self.replanned.emit()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, FilmsChanged) and event.film_id == self.film.id:
            self._reloading_task.start(self._take_outside_change())

    async def _take_outside_change(self) -> None:
        """An agent or a command may save the open film. That can be undone, as any edit can."""
        async with self._saving:
            saved = self._saved
            stored = await self.link.run(_stored_if_changed(self.link.studio.film_store, saved))
        if stored and self.film is saved:
            self._saved = stored
            self.edit(stored)


# The functions below run on the studio's loop, since they look at every shot.


async def _planned_film(open_film: "OpenFilm", film: Film) -> PlannedFilm:
    shown = await open_film.show(film)
    assembled = shown.assembled
    shots = {
        plan.shot.id: PlannedShot(
            plan=plan,
            span=assembled.spans[place],
            picture=assembled.timeline.pictures[place],
            is_card=shown.media.shots[place].picture is None or place in assembled.problems,
            problem=plan.problem or assembled.problems.get(place),
        )
        for place, plan in enumerate(shown.plan.shots)
    }
    return PlannedFilm(shown, readiness_of(shown.plan, assembled.problems), shots)


async def _stored_if_changed(store: FilmStore, film: Film) -> Film | None:
    try:
        stored = await store.get(film.id)
    except StudioError:  # It was deleted, and the next edit stores it again.
        return None
    return None if film_json(stored) == film_json(film) else stored
