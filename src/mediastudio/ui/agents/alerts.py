"""Alerting the person to an agent's question, or to an agent's job that awaits approval."""

import functools
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication

from mediastudio.agents.pick import Pick
from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import PERSON
from mediastudio.studio.events import Event, JobChanged, PickChanged
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn

if TYPE_CHECKING:
    from mediastudio.ui.agents.pick_dialog import PickDialog


class AgentAlerts(QObject):
    """Questions are shown one at a time, the oldest first."""

    questions_changed = Signal(int)

    def __init__(self, window: MainWindow, link: StudioLink) -> None:
        super().__init__(window)
        self._window = window
        self._link = link
        self._showing_task = LatestTask(self)
        self._picks: dict[str, Pick] = {}
        self._shown_id = ""
        self.dialog: PickDialog | None = None
        link.announced.connect(self._on_event)

    async def start(self) -> None:
        for pick in await self._link.run(self._link.studio.picks.open()):
            self._note(pick)

    def show_question(self) -> None:
        """Shows the open question again, after the person has put it off."""
        if self.dialog:
            self.dialog.show()
            self.dialog.activateWindow()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, PickChanged):
            self._note(event.pick)
        elif isinstance(event, JobChanged) and _awaits_approval(event.job):
            self._window.show_pane("queue", shown=True)
            QApplication.alert(self._window)

    def _note(self, pick: Pick) -> None:
        self._picks[pick.id] = pick
        self._picks = {key: each for key, each in self._picks.items() if each.is_open}
        self.questions_changed.emit(len(self._picks))
        if self._shown_id not in self._picks:
            self._showing_task.cancel()
            if self.dialog:
                self.dialog.close()
                self.dialog.deleteLater()
            self.dialog = None
            self._shown_id = next(iter(self._picks), "")
            if self._shown_id:
                self._showing_task.start(self._show(self._picks[self._shown_id]))

    async def _show(self, pick: Pick) -> None:
        from mediastudio.ui.agents.pick_dialog import PickDialog

        candidates = await self._link.run(self._link.studio.picks.candidates(pick))
        self.dialog = PickDialog(self._window, self._link, pick, candidates)
        self.dialog.answered.connect(functools.partial(self._answer, pick))
        self.dialog.show()
        QApplication.alert(self._window)

    def _answer(self, pick: Pick, choice: str | None, comment: str) -> None:
        spawn(self._link.run(self._link.studio.picks.answer(pick.id, choice, comment)))


def _awaits_approval(job: Job) -> bool:
    return job.state is State.AWAITING_APPROVAL and job.requester != PERSON
