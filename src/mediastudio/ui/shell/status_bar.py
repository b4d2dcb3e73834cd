"""The status bar: the connection, the agents, the jobs and today's spend."""

import asyncio
import time
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.catalog.money import amount_text
from mediastudio.library.amounts import counted
from mediastudio.library.asset import PERSON
from mediastudio.studio.events import AgentsChanged, Connection, ConnectionChanged, Event, JobChanged
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import ElidedLabel, Label, menu_text, tooltip
from mediastudio.ui.widgets.layout import restyle, row
from mediastudio.ui.widgets.notice import Expiry
from mediastudio.ui.widgets.painting import fill_rounded

_CONNECTIONS = {
    Connection.NO_KEY: ("Local models only · Connect CoreSpeed", "muted"),
    Connection.CONNECTING: ("Connecting to CoreSpeed", "muted"),
    Connection.CONNECTED: ("CoreSpeed connected", "good"),
    Connection.OFFLINE: ("CoreSpeed is offline · Local models work", "warning"),
    Connection.REFUSED: ("CoreSpeed needs you", "error"),
}
ACTIVE_SECONDS = 300
FAULT_MILLISECONDS = 15_000
ADVICE_MILLISECONDS = 30_000
SPEND_MILLISECONDS = 600_000  # The spend is read this often, so that "today" moves on after midnight.


class StatusBar(QWidget):
    def __init__(self, link: StudioLink, connect_account: Callable[[], None]) -> None:
        super().__init__()
        self._link = link
        self._totalling_task = LatestTask(self)
        self._counting_task = LatestTask(self)
        self._dot = _ConnectionDot()
        self.connection = button("", connect_account, "quiet")
        self.fault = ElidedLabel(role="error")
        self.counts = button("", None, "quiet")
        self.spend = Label(role="muted")
        self.counts.setToolTip("Show the queue")
        left = row(self._dot, self.connection, spacing=6)
        self.agents = button("Connect an agent", None, "quiet")
        self.questions = button("", None, "link")
        self.finished_work = button("", None, "link")
        self.finished_work.clicked.connect(self.finished_work.hide)
        self.finished_work_expiry = Expiry(self.finished_work, self.finished_work.hide)
        for hidden in (self.questions, self.finished_work, self.counts):
            hidden.hide()
        right = (self.finished_work, self.questions, self.counts, self.spend)
        row(left, self.agents, self.fault, None, *right, on=self, spacing=24, margins=(14, 0, 14, 0))
        self._fault_timer = QTimer(self, singleShot=True)
        self._fault_timer.timeout.connect(self.fault.clear)
        timer = QTimer(self, interval=SPEND_MILLISECONDS)
        timer.timeout.connect(lambda: self._totalling_task.start(self.refresh_spend()))
        timer.start()
        link.announced.connect(self._on_event)
        self._on_event(ConnectionChanged(Connection.NO_KEY))

    def say(self, fault: str, is_lasting: bool = False) -> None:
        """Shows an error that has no better place in the window."""
        restyle(self.fault, "role", "error")
        self.fault.setText(fault)
        self.fault.setToolTip(tooltip(fault))
        if is_lasting:
            self._fault_timer.stop()
        else:
            self._fault_timer.start(FAULT_MILLISECONDS)

    def advise(self, words: str) -> None:
        """Shows a note, such as a next step in another workspace. It never replaces an error."""
        if not self.fault.text() or self.fault.property("role") != "error":
            self.say(words)
            restyle(self.fault, "role", "small")
            self._fault_timer.start(ADVICE_MILLISECONDS)

    def show_finished_work(self, words: str) -> None:
        self.finished_work.setText(menu_text(words, 44))
        self.finished_work.show()
        self.finished_work_expiry.start(has_offer=True)

    def show_questions(self, count: int) -> None:
        self.questions.setText(f"{counted(count, 'question')} for you")
        self.questions.setVisible(bool(count))

    def show_counts(self, running: int, waiting: int, needing: int) -> None:
        counts = {
            "running": running,
            "waiting": waiting,
            "needs you" if needing == 1 else "need you": needing,
        }
        self.counts.setText(" · ".join(f"{count} {what}" for what, count in counts.items() if count))
        self.counts.setVisible(any(counts.values()))
        restyle(self.counts, "role", "link" if needing else "quiet")

    async def refresh_spend(self) -> None:
        spend = await self._link.run(self._link.studio.money.today())
        parts = [f"≈ {amount_text(spend.credits)}"] if spend.credits else []
        parts += [f"{spend.unpriced_jobs} of unknown cost"] if spend.unpriced_jobs else []
        self.spend.setText(f"Today {' and '.join(parts)}" if parts else "Nothing spent today")

    async def _count_agents(self) -> None:
        """Shows the active agents until there is none.

        The endpoint is stateless, so active means a recent call.
        """
        while seen := await self._link.run(self._link.studio.agents.last_seen()):
            active = [name for name, moment in seen.items() if moment > time.time() - ACTIVE_SECONDS]
            who = (
                counted(len(active), "agent")
                if len(active) > 1
                else menu_text(next(iter(active), "No agent"), 24)
            )
            self.agents.setText(f"{who} active")
            if not active:
                return
            await asyncio.sleep(ACTIVE_SECONDS / 5)
        self.agents.setText("Connect an agent")

    def _on_event(self, event: Event) -> None:
        if isinstance(event, JobChanged) and event.job.requester == PERSON and not event.job.revision:
            self.finished_work.hide()  # The person has gone on to new work.
        if isinstance(event, AgentsChanged):
            self._counting_task.start(self._count_agents())
        elif isinstance(event, ConnectionChanged):
            text, self._dot.token = _CONNECTIONS[event.connection]
            self.connection.setText(text)
            self.connection.setToolTip(tooltip(event.message))
            self._dot.update()
        elif (
            isinstance(event, JobChanged)
            and not event.job.is_local
            and (event.job.is_finished or event.job.needs_person)
        ):
            self._totalling_task.start(self.refresh_spend())


class _ConnectionDot(QWidget):
    token = "muted"

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(8, 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), self.token, radius=4)
