"""The start page's cards of recent work. They are read only while the page can be seen."""

import asyncio
import functools
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from mediastudio.studio.events import (
    AssetChanged,
    Event,
    FilmsChanged,
    JobChanged,
    LibraryChanged,
    WordsChanged,
    WorkflowsChanged,
)
from mediastudio.studio.start.work import Work
from mediastudio.ui.start.cards import WorkCard
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column

COLUMNS = 3
GAP = 16
MOST_CARDS = 2 * COLUMNS
REST_SECONDS = 2  # Between two readings, however busy the studio is.

_CHANGES = (FilmsChanged, WorkflowsChanged, WordsChanged, LibraryChanged, AssetChanged)
_ICONS = {
    "draft": "sparkle",
    "film": "film-strip",
    "workflow": "table",
    "script": "microphone",
    "transcript": "text-align-left",
}


def card_grid() -> QGridLayout:
    """Its columns are equally wide, even where some are empty."""
    grid = QGridLayout()
    grid.setSpacing(GAP)
    for place in range(COLUMNS):
        grid.setColumnStretch(place, 1)
        grid.setColumnMinimumWidth(place, 1)
    return grid


class CarryOn(QWidget):
    chosen = Signal(object)  # A `Work`.
    arrow_pressed = Signal(object)

    def __init__(self, link: StudioLink, form_draft: Callable[[], Work | None]) -> None:
        super().__init__()
        self._link = link
        self._form_draft = form_draft
        self._reading_task = LatestTask(self)
        self._is_started = False
        self._is_watched = False
        self._changed = asyncio.Event()
        self._most_shown = COLUMNS
        self.works: list[Work] = []
        self.cards: list[WorkCard] = []
        self._grid = card_grid()
        self._grid.setVerticalSpacing(8)
        column(Label("Carry on", "heading"), self._grid, on=self, spacing=10)
        self.hide()
        link.announced.connect(self._on_event)

    def start(self) -> None:
        """Nothing is read before this, so that the page never waits for it."""
        self._is_started = True
        self.set_watched(self._is_watched)

    def set_watched(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self._reading_task.cancel()
        if is_watched and self._is_started:
            self._reading_task.start(self._follow_changes())

    def show_rows(self, rows: int) -> None:
        self._most_shown = rows * COLUMNS
        for place, card in enumerate(self.cards):
            card.setVisible(place < min(len(self.works), self._most_shown))

    async def _follow_changes(self) -> None:
        await self._read(may_move=True)
        while True:
            await self._changed.wait()
            await asyncio.sleep(REST_SECONDS)
            await self._read(may_move=not self.underMouse())

    async def _read(self, may_move: bool) -> None:
        """If no card may move, only their states are read now, and the list is read later."""
        recent = self._link.studio.recent_work
        if may_move:
            self._changed.clear()
            latest = await self._link.run(recent.latest(MOST_CARDS))
            # A card keeps its fuller state until that is read again, so that it does not flicker.
            shown = {(work.id, work.name): work for work in self.works}
            works = [self._form_draft(), *(shown.get((work.id, work.name), work) for work in latest)]
            self._show([*filter(None, works)][:MOST_CARDS])
        for place, work in enumerate(self.works):
            if work.kind != "draft":
                read = await self._link.run(recent.with_progress(work))
                self._show([*self.works[:place], read, *self.works[place + 1 :]])

    def _show(self, works: list[Work]) -> None:
        before = dict(enumerate(self.works))
        self.works = works
        for place, work in enumerate(works):
            if place == len(self.cards):
                self._add_card()
            card = self.cards[place]
            card.set_text(work.name, work.state)
            if not work.picture:
                card.thumbnail.show_icon(_ICONS[work.kind], fill="selected")
            elif place not in before or before[place].picture != work.picture:
                card.thumbnail.show_asset(work.picture)
        self.show_rows(self._most_shown // COLUMNS)
        self.setVisible(bool(works))

    def _add_card(self) -> None:
        place = len(self.cards)
        card = WorkCard(self._link)
        card.opened.connect(functools.partial(self._choose, place))
        card.arrow_pressed.connect(self.arrow_pressed)
        self._grid.addWidget(card, *divmod(place, COLUMNS))
        self.cards.append(card)

    def _choose(self, place: int) -> None:
        self.chosen.emit(self.works[place])

    def _on_event(self, event: Event) -> None:
        if isinstance(event, _CHANGES) or (isinstance(event, JobChanged) and event.job.is_finished):
            self._changed.set()
