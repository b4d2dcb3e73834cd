"""Telling the person that long work has ended."""

import re
from collections import defaultdict

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import PERSON
from mediastudio.studio.events import Event, JobChanged
from mediastudio.ui.queue.job_text import title_text
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.studio_link import StudioLink

LONG_SECONDS = 20  # Work is long if it ends at least this long after it was queued.
SHOWN_MILLISECONDS = 10_000


class Notifier(QObject):
    """Tells the person when long work of theirs ends. The jobs of a run count as one piece of work."""

    ended = Signal(str)  # Carries a line of text about the work.
    opened = Signal(object)  # Carries the jobs of the latest work that ended.

    def __init__(self, window: MainWindow, link: StudioLink) -> None:
        super().__init__(window)
        self._window = window
        self._latest = list[Job]()
        self._groups: dict[str, dict[str, Job]] = defaultdict(dict)
        self._tray: QSystemTrayIcon | None = None
        link.announced.connect(self._on_event)

    def open_latest(self) -> None:
        self._window.bring_to_front()
        self.opened.emit(self._latest)

    def _on_event(self, event: Event) -> None:
        if not isinstance(event, JobChanged) or (job := event.job).requester != PERSON:
            return
        key = job.group_id or job.id
        group = self._groups[key]
        group[job.id] = job
        if job.is_finished and all(each.is_finished for each in group.values()):
            jobs = list(self._groups.pop(key).values())
            is_long = (job.finished_at or 0) - min(each.created_at for each in jobs) >= LONG_SECONDS
            if is_long and job.state is not State.CANCELED:
                self._notify(jobs)

    def _notify(self, jobs: list[Job]) -> None:
        self._latest = jobs
        failed = sum(job.state not in (State.SUCCEEDED, State.CANCELED) for job in jobs)
        outcome = "Done" if not failed else "Failed" if failed == len(jobs) else f"Done, but {failed} failed"
        self.ended.emit(f"{outcome}: {title_text(jobs)}")
        if not self._window.isActiveWindow() and self._window.window_settings.value("notify", True, bool):
            QApplication.alert(self._window)
            self._show_on_desktop(outcome, title_text(jobs))

    def _show_on_desktop(self, heading: str, text: str) -> None:
        """Qt can notify only from a tray icon, so one is there for as long as the message."""
        if not QSystemTrayIcon.isSystemTrayAvailable():
            return
        if self._tray is None:
            self._tray = QSystemTrayIcon(QApplication.windowIcon(), self)
            self._tray.messageClicked.connect(self.open_latest)
            self._hide_timer = QTimer(self, singleShot=True, interval=SHOWN_MILLISECONDS)
            self._hide_timer.timeout.connect(self._tray.hide)
        self._tray.show()
        # Markup characters are dropped: some desktops read them, and others would show their escapes.
        self._tray.showMessage(heading, re.sub("[<>&]", " ", text)[:120], msecs=SHOWN_MILLISECONDS)
        self._hide_timer.start()
