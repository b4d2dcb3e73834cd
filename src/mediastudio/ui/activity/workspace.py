"""Lays out the Activity workspace and keeps it current."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from mediastudio.studio.events import ConnectionChanged, Event, JobChanged
from mediastudio.ui.activity.limits_view import LimitsView
from mediastudio.ui.activity.organization_view import OrganizationView
from mediastudio.ui.activity.spend_view import SpendView
from mediastudio.ui.link import Link
from mediastudio.ui.widgets.layout import column, frame, row


class ActivityWorkspace(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self.limits, self.organization, self.spend = LimitsView(link), OrganizationView(link), SpendView(link)
        side = frame("side")
        side.setFixedWidth(288)
        column(self.limits, self.organization, on=side, spacing=24, margins=16).setStretch(1, 1)
        row(side, self.spend, on=self, spacing=0)
        link.announced.connect(self._on_event)

    def showEvent(self, event: QShowEvent) -> None:
        self.spend.reload()
        self.organization.reload()

    def _on_event(self, event: Event) -> None:
        if not self.isVisible():
            return
        if isinstance(event, JobChanged) and not event.job.is_local and not event.job.progress:
            self.spend.reload()
        elif isinstance(event, ConnectionChanged):
            self.organization.reload()
