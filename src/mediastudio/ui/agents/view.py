"""The Agents page of Activity: the list, and the chosen one."""

import time

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from mediastudio.agents.roster import LONGEST_NAME
from mediastudio.errors import StudioError, explain
from mediastudio.studio.agents.operations import AgentStatus
from mediastudio.studio.events import AgentsChanged, Event, JobChanged
from mediastudio.ui.agents.detail import AgentDetail
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.formatting import ago
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, frame, row, scrolling, styled


class AgentsView(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._agents = link.studio.agents
        self._loading_task = LatestTask(self)
        self._statuses: list[AgentStatus] = []
        self._chosen = ""
        self.list = styled(QListWidget(), "places")
        self.list.setAccessibleName("Agents")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.ensurePolished()  # Without this, the first rows are measured without the theme's padding.
        self.list.currentRowChanged.connect(self._on_chosen)
        self.name = line_edit("Name of a new agent", "Name a new agent")
        self.name.setMaxLength(LONGEST_NAME)
        self.add_button = button("Add", lambda: spawn(self._add()))
        self.name.returnPressed.connect(self.add_button.click)
        self.trouble = WrappingLabel(role="error")
        self.address = WrappingLabel(role="muted")
        self.detail = AgentDetail(link)
        side = frame("side")
        side.setFixedWidth(288)
        column(
            Label("Agents", "heading"),
            row(self.name, self.add_button),
            self.trouble,
            self.list,
            self.address,
            on=side,
            spacing=10,
            margins=16,
        ).setStretchFactor(self.list, 1)
        row(side, scrolling(self.detail), on=self, spacing=0)
        link.announced.connect(self._on_event)

    def showEvent(self, event: QShowEvent) -> None:
        self._loading_task.start(self._load())

    def take_focus(self) -> None:
        """Someone who has added no agent yet has come to name one."""
        (self.list if len(self._statuses) > 1 else self.name).setFocus()

    def _on_event(self, event: Event) -> None:
        is_spending = isinstance(event, JobChanged) and not event.job.is_local and not event.job.progress
        if self.isVisible() and (is_spending or isinstance(event, AgentsChanged)):
            self._loading_task.start(self._load())

    async def _load(self) -> None:
        try:
            self._statuses = await self._link.run(self._agents.standings())
        except (StudioError, OSError) as error:
            self.trouble.say(explain(error).message)
            return
        url = await self._link.run(self._agents.serving_url())
        self.address.say(
            f"Agents on this computer reach the studio at {url}" if url else "The endpoint is not running."
        )
        names = [status.agent.name for status in self._statuses]
        with QSignalBlocker(self.list):
            if self.list.count() != len(names):
                self.list.clear()
                self.list.addItems(names)
            for place, status in enumerate(self._statuses):
                self.list.item(place).setText(_list_text(status))
            latest = max(self._statuses, key=lambda status: status.last_seen or 0).agent.name
            self.list.setCurrentRow(names.index(self._chosen if self._chosen in names else latest))
        self._on_chosen(self.list.currentRow())

    def _on_chosen(self, place: int) -> None:
        if 0 <= place < len(self._statuses):
            self._chosen = self._statuses[place].agent.name
            self.detail.show_agent(self._statuses[place])

    async def _add(self) -> None:
        try:
            self._chosen = (await self._link.run(self._agents.add(self.name.text()))).name
        except (StudioError, OSError) as error:
            self.trouble.say(explain(error).message)
            return
        self.trouble.say("")
        self.name.clear()
        self._loading_task.start(self._load())


def _list_text(status: AgentStatus) -> str:
    seen = ago(time.time() - status.last_seen).lower() if status.last_seen else "no calls yet"
    return f"{status.agent.name} · {seen}"
