"""The queue panel: jobs under way, then earlier ones."""

import functools
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, Job, QueueStatus, State
from mediastudio.studio.events import Event, JobChanged, QueueChanged
from mediastudio.ui.link import Link, spawn
from mediastudio.ui.queue.cards import JOB_MIME, ActiveCard, FinishedRow
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import confirm
from mediastudio.ui.widgets.dragging import text_in
from mediastudio.ui.widgets.labels import Label, Paragraph
from mediastudio.ui.widgets.layout import column, discard, restyle, row, scrolling
from mediastudio.ui.widgets.notice import Notice

MOST_CARDS = 60
PAGE = 25
_KEY_TROUBLE = ("not_connected", "invalid_api_key", "missing_authorization", "invalid_jwt")
_RESEND = "The first try may have run and been charged. If it was, sending it again pays a second time."


class QueuePanel(QWidget):
    job_opened = Signal(object)
    edit_requested = Signal(object)
    counts_changed = Signal(int, int, int)  # Running, waiting, and needing the person.

    def __init__(
        self, link: Link, connect_account: Callable[[], None], usual_seconds: Callable[[str], float | None]
    ) -> None:
        super().__init__()
        self._link, self._operations, self._connect_account = link, link.studio.jobs, connect_account
        self._jobs: dict[str, Job] = {}
        self._status, self._shown_id, self._most_rows = QueueStatus(), "", PAGE
        self._usual_seconds = usual_seconds
        self.cards: dict[str, ActiveCard] = {}
        self.rows: dict[str, FinishedRow] = {}
        self.pause_button = button(
            "Pause", lambda: self._do(self._operations.set_paused(not self._status.paused))
        )
        self.banner = Notice("warning-card")
        self.note, self._earlier = Paragraph(role="muted"), Paragraph(role="muted")
        self.more_button = button("Show more", lambda: spawn(self._show_more()), "link")
        self._lay_out()
        # Many events in one turn of the loop cost one redraw.
        self._redraw = QTimer(self, singleShot=True, interval=20)
        self._redraw.timeout.connect(self._show)
        self._clock = QTimer(self, singleShot=True)
        self._clock.timeout.connect(self._show)
        self.setAcceptDrops(True)
        link.announced.connect(self._on_event)

    async def start(self) -> list[Job]:
        self._status = await self._link.run(self._operations.status())
        jobs = await self._link.run(self._operations.listing(self._most_rows + 1))
        for job in jobs:
            self._remember(job)
        self._show()
        return jobs

    def mark_shown(self, job_id: str) -> None:
        self._shown_id = job_id
        self._redraw.start()

    def cancel(self, job: Job) -> None:
        self._do(self._operations.cancel(job.id))

    def retry(self, job: Job) -> None:
        spawn(self._retry(job))

    def edit(self, job: Job) -> None:
        self.edit_requested.emit(job)

    def shift(self, job: Job, places: int) -> None:
        order = [other.id for other in self._unfinished() if other.state is State.QUEUED]
        if job.id in order:
            place = max(0, order.index(job.id) + places)
            order.remove(job.id)
            self._do(self._operations.reorder(job.id, order[place] if place < len(order) else None))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(JOB_MIME))

    def dropEvent(self, event: QDropEvent) -> None:
        waiting = [self.cards[job.id] for job in self._unfinished()[:MOST_CARDS] if job.state is State.QUEUED]
        below = (c.job.id for c in waiting if c.mapTo(self, c.rect().center()).y() > event.position().y())
        self._do(self._operations.reorder(text_in(event.mimeData(), JOB_MIME), next(below, None)))
        event.accept()

    def _lay_out(self) -> None:
        self._card_column, self._row_column = column(spacing=10), column(spacing=2)
        inset = column(
            self.banner, self._card_column, self.note, self._earlier, spacing=10, margins=(5, 0, 5, 0)
        )
        content = QWidget()
        more = row(None, self.more_button, None)
        column(inset, self._row_column, more, None, on=content, spacing=6, margins=(11, 0, 11, 12))
        heading = row(Label("Queue", "heading"), None, self.pause_button, margins=(16, 16, 16, 0))
        column(heading, scrolling(content), on=self, spacing=12)
        self.more_button.hide()

    def _do(self, operation: Coroutine[Any, Any, object]) -> None:
        spawn(self._link.run(operation))

    async def _retry(self, job: Job) -> None:
        resends_in_doubt = job.charged is Charged.MAYBE and not job.handle
        if not resends_in_doubt or await confirm(self, "Send this job again?", _RESEND, "Send again"):
            with suppress(StudioError):  # A second click finds it queued already.
                await self._link.run(self._operations.retry(job.id))

    async def _show_more(self) -> None:
        self._most_rows += PAGE
        await self.start()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged):
            self._remember(event.job)
        elif isinstance(event, QueueChanged):
            self._status = event.status
        if not self._redraw.isActive():
            self._redraw.start()

    def _remember(self, job: Job) -> None:
        if job.id not in self._jobs or job.revision >= self._jobs[job.id].revision:
            self._jobs[job.id] = job

    def _unfinished(self) -> list[Job]:
        jobs = (job for job in self._jobs.values() if not job.is_finished)
        return sorted(jobs, key=lambda j: (j.state is not State.UNKNOWN, j.state is State.QUEUED, j.position))

    def _show(self) -> None:
        unfinished = self._unfinished()
        finished = sorted(
            (j for j in self._jobs.values() if j.is_finished), key=lambda j: -(j.finished_at or 0)
        )
        for job in finished[self._most_rows + 1 :]:
            del self._jobs[job.id]
        self._show_cards(unfinished[:MOST_CARDS])
        self._show_rows(finished[: self._most_rows])
        self._show_status(len(unfinished), bool(finished))
        self.more_button.setVisible(len(finished) > self._most_rows)
        waiting, unknown = (sum(job.state is s for job in unfinished) for s in (State.QUEUED, State.UNKNOWN))
        running = len(unfinished) - waiting - unknown
        self.counts_changed.emit(running, waiting, unknown)
        self._clock.start(1000 if running else 30_000)

    def _show_cards(self, jobs: Sequence[Job]) -> None:
        for job_id in self.cards.keys() - {job.id for job in jobs}:
            discard(self.cards.pop(job_id))
        first = next((job for job in jobs if job.state is State.QUEUED), None)
        for place, job in enumerate(jobs):
            if job.id not in self.cards:
                self.cards[job.id] = ActiveCard(job, self)
            _put(self._card_column, self.cards[job.id], place)
            self.cards[job.id].show_job(
                job, "Next" if job is first else "Waiting", self._usual_seconds(job.model_id)
            )

    def _show_rows(self, jobs: Sequence[Job]) -> None:
        revisions = {job.id: job.revision for job in jobs}
        for job_id in [i for i, shown in self.rows.items() if revisions.get(i) != shown.job.revision]:
            discard(self.rows.pop(job_id))
        for place, job in enumerate(jobs):
            if job.id not in self.rows:
                self.rows[job.id] = FinishedRow(job, self, self._link)
                self.rows[job.id].opened.connect(functools.partial(self.job_opened.emit, job))
            _put(self._row_column, self.rows[job.id], place)
            self.rows[job.id].refresh()
            restyle(self.rows[job.id], "chosen", job.id == self._shown_id)

    def _show_status(self, unfinished: int, has_earlier: bool) -> None:
        paused, hold = self._status.paused, self._status.hold
        self.pause_button.setText("Resume" if paused else "Pause")
        if hold and hold.code in _KEY_TROUBLE:
            self.banner.say(
                f"{hold.message} Hosted jobs are kept.", ("Connect CoreSpeed", self._connect_account)
            )
        elif hold:
            again = ("Try now", lambda: self._do(self._operations.try_again_now()))
            self.banner.say(f"{hold.message} Waiting jobs are kept, and have not been charged.", again)
        else:
            self.banner.say("Paused. Jobs under way finish, and no more start." if paused else "")
        hidden = unfinished - MOST_CARDS
        nothing = "" if unfinished or has_earlier else "Nothing here yet. Jobs carry on after a restart."
        self.note.say(f"And {hidden:,} more" if hidden > 0 else nothing)
        self._earlier.say("Earlier" if has_earlier else "")


def _put(layout: QBoxLayout, widget: QWidget, place: int) -> None:
    if layout.indexOf(widget) != place:
        layout.removeWidget(widget)
        layout.insertWidget(place, widget)
