"""Choosing which of the organization's jobs is the one whose reply was lost."""

import functools
import time

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import fill_dialog
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel
from mediastudio.ui.widgets.layout import column, row

MOST_SHOWN = 10

_NONE = "No job in CoreSpeed's recent list could be it. Older ones are at app.corespeed.io/media."


class FindJobDialog(QDialog):
    def __init__(self, parent: QWidget, link: StudioLink, job: Job) -> None:
        super().__init__(parent.window())
        self._link = link
        self._job = job
        self._working_task = LatestTask(self)
        self.words = WrappingLabel("Looking at CoreSpeed's list of jobs.")
        self._rows = column()
        fill_dialog(self, "Find this job", self.words, self._rows, row(None, button("Close", self.reject)))
        self._working_task.start(self._look())

    async def _look(self) -> None:
        try:
            found = await self._link.run(self._link.studio.organization.candidates(self._job.id))
        except StudioError as error:
            self.words.say(error.message)
            return
        sent = f"Yours was sent on {_moment(self._job.started_at)}."
        choose = "These appeared since, for the same model. Collecting one is free, and can be undone."
        self.words.say(f"{sent} {choose if found else _NONE}")
        for listed in found[::-1][:MOST_SHOWN]:  # The oldest jobs are the likeliest to be the lost one.
            about = column(
                ElidedLabel(f"{_moment(listed.created_at)} · {listed.status}"),
                ElidedLabel(listed.handle, "muted"),
                spacing=0,
            )
            self._rows.addLayout(
                row(about, None, button("This one", functools.partial(self._choose, listed.handle)))
            )

    def _choose(self, handle: str) -> None:
        self._working_task.start(self._adopt(handle))

    async def _adopt(self, handle: str) -> None:
        try:
            await self._link.run(self._link.studio.organization.adopt(self._job.id, handle))
        except StudioError as error:
            self.words.say(error.message)
        else:
            self.accept()


def _moment(seconds: float | None) -> str:
    return time.strftime("%d %b, %H:%M:%S", time.localtime(seconds)) if seconds else "an unknown date"
