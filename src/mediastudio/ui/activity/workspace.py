"""Lays out the Activity workspace and keeps it current."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from mediastudio.studio.events import ConnectionChanged, Event, JobChanged
from mediastudio.ui.activity.limits_view import LimitsView
from mediastudio.ui.activity.organization_view import OrganizationView
from mediastudio.ui.activity.spend_view import SpendView
from mediastudio.ui.agents.view import AgentsView
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import Chips
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, frame, row


class ActivityWorkspace(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self.limits = LimitsView(link)
        self.organization = OrganizationView(link)
        self.spend = SpendView(link)
        self.agents = AgentsView(link)
        self._money = QWidget()
        self.pages = Chips({"spend": "Spend", "agents": "Agents"}, self._turn)
        side = frame("side")
        top = frame("top")
        side.setFixedWidth(288)
        column(self.limits, self.organization, on=side, spacing=24, margins=16).setStretch(1, 1)
        row(side, self.spend, on=self._money, spacing=0)
        row(Label("Activity", "title"), self.pages, None, on=top, spacing=16, margins=(16, 12, 16, 12))
        layout = column(top, self._money, self.agents, on=self, spacing=0)
        for page in (self._money, self.agents):
            layout.setStretchFactor(page, 1)
        self.agents.hide()
        link.announced.connect(self._on_event)

    def show_page(self, name: str) -> None:
        self.pages.buttons[name].click()

    def focus_page(self) -> None:
        if self.pages.value == "agents":
            self.agents.take_focus()
        else:
            self.spend.table.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.spend.reload()
        self.organization.reload()

    def _turn(self) -> None:
        if self.pages.value == "agents":
            self._money.hide()
            self.agents.show()
        else:
            self.agents.hide()
            self._money.show()

    def _on_event(self, event: Event) -> None:
        if not self.isVisible():
            return
        if isinstance(event, JobChanged) and not event.job.is_local and not event.job.progress:
            self.spend.reload()
        elif isinstance(event, ConnectionChanged):
            self.organization.reload()
