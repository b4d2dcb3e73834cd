"""The queue panel: jobs under way, then earlier ones."""

import functools
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from mediastudio.jobs.job import Job, QueueStatus, State
from mediastudio.studio.events import Event, JobChanged, LibraryChanged, QueueChanged
from mediastudio.ui.queue.actions import QueueActions
from mediastudio.ui.queue.cards import ENTRY_MIME, ActiveCard, FinishedRow
from mediastudio.ui.queue.entries import QueueEntry, sort_into_entries
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dragging import text_in
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, restyle, row, scrolling
from mediastudio.ui.widgets.notice import Notice

MOST_CARDS = 12  # The cards shown at first. Each one makes every change of the queue slower to lay out.
NEW_AT_ONCE = 2  # Cards made in one redraw, so that a burst of jobs drops no frame.
PAGE = 25
REDRAW_MILLISECONDS = 60
JOBS_A_MILLISECOND = 4  # A redraw sorts every job, so with a long run it comes less often.
AGES_MILLISECONDS = 30_000  # How often the earlier entries say anew how long ago they ended.
_KEY_TROUBLE = ("not_connected", "invalid_api_key", "missing_authorization", "invalid_jwt")


class QueuePanel(QWidget):
    jobs_opened = Signal(object)  # One job, or a set of variations.
    edit_requested = Signal(object)
    # Carries the jobs that are running, those that are waiting, and the entries that need the person.
    counts_changed = Signal(int, int, int)

    def __init__(
        self,
        link: StudioLink,
        connect_account: Callable[[], None],
        usual_seconds: Callable[[str], float | None],
    ) -> None:
        super().__init__()
        self._link = link
        self._operations = link.studio.jobs
        self._connect_account = connect_account
        self._jobs: dict[str, Job] = {}
        self._entries: list[QueueEntry] = []
        self._status = QueueStatus()
        self._shown_id = ""
        self._chosen_key: str | None = None
        self._most_rows = PAGE
        self._most_jobs = 4 * PAGE  # More jobs are read than rows are shown, since a row may stand for many.
        self._usual_seconds = usual_seconds
        self._actions = QueueActions(self, link, edit=self.edit_requested.emit, waiting=self._waiting)
        self.cards: dict[str, ActiveCard] = {}
        self.rows: dict[str, FinishedRow] = {}
        self.pause_button = button(
            "Pause", lambda: self._start_operation(self._operations.set_paused(not self._status.paused))
        )
        self.banner = Notice("warning-card")
        self.note = WrappingLabel(role="muted")
        self._earlier = WrappingLabel(role="muted")
        self.more_button = button("Show more", lambda: spawn(self._show_more()), "link")
        self._most_cards = MOST_CARDS
        self.hidden_button = button("", self._show_more_cards, "link")
        self._lay_out()
        # Many events in one turn of the loop cost one redraw.
        self._redraw_timer = QTimer(self, singleShot=True, interval=REDRAW_MILLISECONDS)
        self._redraw_timer.timeout.connect(self._show)
        self._clock_timer = QTimer(self, singleShot=True)
        self._clock_timer.timeout.connect(self._show)
        self._ages_timer = QTimer(self, interval=AGES_MILLISECONDS)
        self._ages_timer.timeout.connect(self._show_ages)
        self._ages_timer.start()
        self.setAcceptDrops(True)
        link.announced.connect(self._on_event)

    async def start(self) -> list[Job]:
        self._status = await self._link.run(self._operations.status())
        jobs = await self._link.run(self._operations.listing(self._most_jobs, whole_groups=True))
        for job in jobs:
            self._remember(job)
        self._show()
        return jobs

    def mark_shown(self, job_id: str) -> None:
        self._shown_id = job_id
        self._redraw_timer.start()

    def focus_decision(self) -> None:
        """Gives the keyboard to the first entry that needs the person, and not yet to one of its buttons."""
        for entry in self._entries:
            if entry.lead.needs_person and entry.key in self.cards:
                self.cards[entry.key].setFocus()
                return

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(ENTRY_MIME))

    def dropEvent(self, event: QDropEvent) -> None:
        cards = [card for entry in self._waiting() if (card := self.cards.get(entry.key))]
        below = (
            card.entry for card in cards if card.mapTo(self, card.rect().center()).y() > event.position().y()
        )
        if dragged := self.cards.get(text_in(event.mimeData(), ENTRY_MIME)):
            self._actions.put_before(dragged.entry, next(below, None))
        event.accept()

    def _lay_out(self) -> None:
        self._card_column = column(spacing=10)
        self._row_column = column(spacing=2)
        inset = column(
            self.banner,
            self._card_column,
            self.hidden_button,
            self.note,
            self._earlier,
            spacing=10,
            margins=(5, 0, 5, 0),
        )
        content = QWidget()
        more = row(None, self.more_button, None)
        column(inset, self._row_column, more, None, on=content, spacing=6, margins=(11, 0, 11, 12))
        heading = row(Label("Queue", "heading"), None, self.pause_button, margins=(16, 16, 16, 0))
        column(heading, scrolling(content), on=self, spacing=12)
        for hidden in (self.more_button, self.hidden_button):
            hidden.hide()

    def _start_operation(self, operation: Coroutine[Any, Any, object]) -> None:
        spawn(self._link.run(operation))

    def _show_more_cards(self) -> None:
        self._most_cards += 4 * MOST_CARDS
        self._show()

    async def _show_more(self) -> None:
        self._most_rows += PAGE
        self._most_jobs = len(self._jobs) + PAGE + 1
        await self.start()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged):
            self._remember(event.job)
        elif isinstance(event, QueueChanged):
            self._status = event.status
        elif isinstance(event, LibraryChanged) and event.affects_jobs:
            spawn(self.start())
        if not self._redraw_timer.isActive():
            self._redraw_timer.start()

    def _remember(self, job: Job) -> None:
        if job.id not in self._jobs or job.revision >= self._jobs[job.id].revision:
            self._jobs[job.id] = job

    def _waiting(self) -> list[QueueEntry]:
        return [entry for entry in sort_into_entries(self._jobs.values()).active if entry.queued_ids]

    def _show(self) -> None:
        active, finished = sort_into_entries(self._jobs.values(), earlier=self._entries)
        self._entries = [*active, *finished]
        for job in (job for entry in finished[self._most_rows + 1 :] for job in entry.jobs):
            del self._jobs[job.id]
        has_new_row = any(entry.key not in self.rows for entry in finished[: self._most_rows])
        # When a job of a long queue ends, the card that joins at the far end is left to the next redraw.
        can_wait = has_new_row and len(self.cards) > MOST_CARDS // 2
        self._show_cards(active[: self._most_cards], most_new=0 if can_wait else NEW_AT_ONCE)
        self._show_rows(finished[: self._most_rows])
        self._show_status(len(active), bool(finished))
        self.more_button.setVisible(len(finished) > self._most_rows or len(self._jobs) >= self._most_jobs)
        jobs = [job for entry in active for job in entry.unfinished]
        waiting = sum(job.state in (State.QUEUED, State.BLOCKED) for job in jobs)
        running = len(jobs) - waiting - sum(job.needs_person for job in jobs)
        needing = sum(entry.lead.needs_person for entry in active)  # One answer settles a whole entry.
        self.counts_changed.emit(running, waiting, needing)
        self._redraw_timer.setInterval(max(REDRAW_MILLISECONDS, len(self._jobs) // JOBS_A_MILLISECOND))
        self._clock_timer.start(1000 if running else 30_000)

    def _show_cards(self, entries: Sequence[QueueEntry], most_new: int) -> None:
        for key in self.cards.keys() - {entry.key for entry in entries}:
            card = self.cards.pop(key)
            if card.isAncestorOf(self.window().focusWidget()):
                self.setFocus()  # Otherwise Qt would hand the focus to the rail.
            discard(card)
        first = next((entry for entry in entries if entry.queued_ids), None)
        new = [entry for entry in entries if entry.key not in self.cards]
        if len(new) > most_new:
            self._redraw_timer.start()
        self.cards |= {entry.key: ActiveCard(entry, self._actions) for entry in new[:most_new]}
        for place, entry in enumerate(entry for entry in entries if entry.key in self.cards):
            _place_in_layout(self._card_column, self.cards[entry.key], place)
            self.cards[entry.key].show_entry(entry, entry is first, self._usual_seconds(entry.lead.model_id))

    def _show_rows(self, entries: Sequence[QueueEntry]) -> None:
        """A row whose entry changes is replaced, so the rows that stay need neither moving nor new text."""
        current = {entry.key: entry for entry in entries}
        for key in [key for key, shown in self.rows.items() if current.get(key) is not shown.entry]:
            discard(self.rows.pop(key))
        for place, entry in enumerate(entries):
            if entry.key not in self.rows:
                self.rows[entry.key] = made = FinishedRow(entry, self._actions, self._link)
                made.opened.connect(functools.partial(self.jobs_opened.emit, list(entry.jobs)))
                made.setProperty("chosen", False)
                self._row_column.insertWidget(place, made)
        chosen = (entry.key for entry in entries if any(job.id == self._shown_id for job in entry.jobs))
        self._mark_row(next(chosen, None))

    def _mark_row(self, chosen_key: str | None) -> None:
        for key in self.rows.keys() & {self._chosen_key, chosen_key}:
            restyle(self.rows[key], "chosen", key == chosen_key)
        self._chosen_key = chosen_key

    def _show_ages(self) -> None:
        for shown in self.rows.values():
            shown.refresh()

    def _show_status(self, unfinished: int, has_earlier: bool) -> None:
        paused = self._status.paused
        hold = self._status.hold
        self.pause_button.setText("Resume" if paused else "Pause")
        if hold and hold.code in _KEY_TROUBLE:
            self.banner.say(
                f"{hold.message} Hosted jobs are kept.", ("Connect CoreSpeed", self._connect_account)
            )
        elif hold:
            again = (
                "Try now" if hold.retryable else "Resume hosted jobs",
                lambda: self._start_operation(self._operations.try_again_now()),
            )
            self.banner.say(f"{hold.message} Waiting jobs are kept, and have not been charged.", again)
        else:
            self.banner.say("Paused. Jobs under way finish, and no more start." if paused else "")
        self._most_cards = self._most_cards if unfinished else MOST_CARDS
        hidden = unfinished - self._most_cards
        self.hidden_button.setText(f"And {hidden:,} more")
        self.hidden_button.setVisible(hidden > 0)
        nothing = "" if unfinished or has_earlier else "Nothing here yet. Jobs carry on after a restart."
        self.note.say(nothing)
        self._earlier.say("Earlier" if has_earlier else "")


def _place_in_layout(layout: QBoxLayout, widget: QWidget, place: int) -> None:
    if layout.indexOf(widget) != place:
        layout.removeWidget(widget)
        layout.insertWidget(place, widget)
