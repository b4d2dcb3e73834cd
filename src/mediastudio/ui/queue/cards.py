"""How one job looks in the queue."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QContextMenuEvent, QEnterEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.ui.link import Link, Slot
from mediastudio.ui.queue.job_words import charge_words, status_words, title_words
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.dialogs import new_menu
from mediastudio.ui.widgets.dragging import DragSource, asset_mime
from mediastudio.ui.widgets.item import Item
from mediastudio.ui.widgets.labels import Line, Paragraph, tooltip
from mediastudio.ui.widgets.layout import column, restyle, row
from mediastudio.ui.widgets.words import ago, span

JOB_MIME = "application/x-mediastudio-job"
FAR = 1_000_000


class JobActions(Protocol):
    def cancel(self, job: Job) -> None: ...
    def retry(self, job: Job) -> None: ...
    def edit(self, job: Job) -> None: ...
    def shift(self, job: Job, places: int) -> None: ...


class ActiveCard(QFrame):
    """A job that is waiting, under way, or in need of a decision."""

    def __init__(self, job: Job, actions: JobActions) -> None:
        super().__init__()
        self.job, self._actions = job, actions
        self._step_began = (
            time.monotonic(),
            0.0,
        )  # When the present step was first seen, and how far it was.
        self.warning = Line("Outcome unknown", "warning")
        self.title, self.status = Line(), Paragraph(role="muted")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.front_button = IconButton("arrow-line-up", "Move to the front", lambda: self._shift(-FAR), 20)
        self.cancel_button = IconButton("x", "Cancel", lambda: actions.cancel(self.job), 20)
        self.resend_button = button("Send again", lambda: actions.retry(self.job))
        self.dismiss_button = button("Dismiss", lambda: actions.cancel(self.job))
        top = row(self.title, None, self.front_button, self.cancel_button, spacing=2)
        decision = row(self.resend_button, self.dismiss_button, None)
        column(self.warning, top, self.bar, self.status, decision, on=self, spacing=6, margins=(12, 9, 8, 10))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        DragSource(self, self._mime)

    def show_job(self, job: Job, waiting_words: str, usual_seconds: float | None) -> None:
        earlier, self.job = self.job.progress, job
        is_unknown, is_queued = job.state is State.UNKNOWN, job.state is State.QUEUED
        fraction = job.progress.fraction if job.progress else None
        if fraction is None or earlier is None or earlier.fraction is None or fraction < earlier.fraction:
            self._step_began = time.monotonic(), fraction or 0
        restyle(self, "role", "warning-card" if is_unknown else "card")
        for part in (self.warning, self.resend_button, self.dismiss_button):
            part.setVisible(is_unknown)
        self.front_button.setVisible(is_queued and waiting_words != "Next")
        self.cancel_button.setVisible(not is_unknown and not job.cancel_requested)
        self.bar.setVisible(fraction is not None)
        self.bar.setValue(round((fraction or 0) * 1000))
        self.title.setText(title_words(job))
        if is_unknown:
            self.status.say(job.error_message or "")
        else:
            self.status.say(
                waiting_words if is_queued else status_words(job, usual_seconds) + self._left(fraction)
            )
        self.setAccessibleName(f"{self.title.text()}. {self.status.text()}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_vertical = event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
        if is_vertical and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._shift(-1 if event.key() == Qt.Key.Key_Up else 1)
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = new_menu(self.window())
        job, actions = self.job, self._actions
        if job.state is State.QUEUED:
            menu.addAction("Move to the front", lambda: actions.shift(job, -FAR))
            menu.addAction("Move up\tCtrl+Up", lambda: actions.shift(job, -1))
            menu.addAction("Move down\tCtrl+Down", lambda: actions.shift(job, 1))
        menu.addAction("Reuse settings", lambda: actions.edit(job))
        menu.addAction("Cancel", lambda: actions.cancel(job))
        menu.popup(event.globalPos())

    def _shift(self, places: int) -> None:
        self._actions.shift(self.job, places)

    def _left(self, fraction: float | None) -> str:
        elapsed, done = time.monotonic() - self._step_began[0], (fraction or 0) - self._step_began[1]
        if fraction is None or elapsed < 1.5 or done <= 0:
            return ""
        return f" · about {span(max(1, round(elapsed / done * (1 - fraction))))} left"

    def _mime(self) -> QMimeData | None:
        if self.job.state is not State.QUEUED:
            return None
        mime = QMimeData()
        mime.setData(JOB_MIME, self.job.id.encode())
        return mime


class FinishedRow(Item):
    def __init__(self, job: Job, actions: JobActions, link: Link) -> None:
        super().__init__(link)
        self.job, self._actions, self._link = job, actions, link
        self._path: Path | None = None
        self._placing = Slot(self)
        self.setToolTip(tooltip("\n".join(filter(None, [job.model_name, job.error_message or job.prompt]))))
        if job.state is State.SUCCEEDED:
            self.thumbnail.show_asset(job.assets[0])
            DragSource(self, lambda: asset_mime(job.assets[0], self._path) if self._path else None)
        elif job.state is State.FAILED:
            self.thumbnail.show_icon("warning", "error", "error_fill")
            self.offer = button("Edit and retry", lambda: actions.edit(job), "link")
        else:
            self.thumbnail.show_icon("prohibit")
            self.offer = button("Retry", lambda: actions.retry(job), "link")
        if job.state is not State.SUCCEEDED:
            self.second_line.insertWidget(1, self.offer)
        self.refresh()

    def refresh(self) -> None:
        job = self.job
        if job.state is State.SUCCEEDED:
            since = ago(time.time() - (job.finished_at or 0))
            self.set_words(title_words(job), f"{since} · {charge_words(job).lower()}")
        elif job.state is State.FAILED:
            self.set_words(job.error_message or "", "Failed ·" if job.is_local else f"{charge_words(job)} ·")
        else:
            charge = "" if job.is_local else f", {charge_words(job).lower()}"
            self.set_words(title_words(job), f"{job.state.title()}{charge} ·")

    def enterEvent(self, event: QEnterEvent) -> None:
        if self.job.assets:  # A drag cannot wait for its file.
            self._placing.start(self._place())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = new_menu(self.window())
        job, actions = self.job, self._actions
        menu.addAction("Reuse settings", lambda: actions.edit(job))
        if job.state is not State.SUCCEEDED:
            menu.addAction("Retry", lambda: actions.retry(job))
        menu.popup(event.globalPos())

    async def _place(self) -> None:
        with suppress(StudioError):
            self._path = await self._link.run(self._link.studio.assets.path(self.job.assets[0]))
