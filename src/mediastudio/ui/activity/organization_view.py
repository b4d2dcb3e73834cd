"""The jobs that others in the organization started, each of which can be collected."""

import functools
import time

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from mediastudio.backends.protocol import ListedJob
from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.formatting import ago
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import column, row, scrolling


class OrganizationView(QWidget):
    collected = Signal(object)  # Carries the job that was made to collect the result.

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._loading_task = LatestTask(self)
        self.collect_buttons: dict[str, QPushButton] = {}
        self.remark = WrappingLabel(role="muted")
        self._area = scrolling()
        refresh = IconButton("arrows-clockwise", "Refresh the organization's jobs", self.reload)
        column(row(Label("Others' jobs", "heading"), None, refresh), self.remark, self._area, on=self)

    def reload(self) -> None:
        self._loading_task.start(self._load())

    async def _load(self) -> None:
        self.remark.say("Asking CoreSpeed")
        try:
            listing = await self._link.run(self._link.studio.organization.jobs())
        except StudioError as error:
            self.remark.say(error.message)
            return
        others = [
            listed
            for listed, ours in listing
            if ours is None and listed.status in ("running", "succeeded", "")
        ]
        self.remark.say(
            "Collecting one is free." if others else "No one else in the organization has a recent result."
        )
        self.collect_buttons.clear()
        content = QWidget()
        column(*map(self._row, others), None, on=content, spacing=10)
        if earlier := self._area.takeWidget():
            earlier.deleteLater()
        self._area.setWidget(content)
        content.setAutoFillBackground(False)

    def _row(self, listed: ListedJob) -> QWidget:
        when = f" · {ago(time.time() - listed.created_at).lower()}" if listed.created_at else ""
        about = column(
            ElidedLabel(listed.model_id or listed.handle),
            ElidedLabel(f"{listed.status.title()}{when}", "muted"),
            spacing=0,
        )
        collect = self.collect_buttons[listed.handle] = button(
            "Collect", functools.partial(self._start, listed.handle)
        )
        line = QWidget()
        row(about, None, collect, on=line, margins=(0, 0, 4, 0))
        line.setToolTip(tooltip(f"{listed.model_id}\n{listed.handle}"))
        return line

    def _start(self, handle: str) -> None:
        self.collect_buttons[handle].setEnabled(False)
        spawn(self._collect(handle))

    async def _collect(self, handle: str) -> None:
        try:
            self.collected.emit(await self._link.run(self._link.studio.organization.collect(handle)))
        except StudioError as error:
            self.remark.say(error.message)
            if again := self.collect_buttons.get(handle):
                again.setEnabled(True)
        else:
            self.reload()
