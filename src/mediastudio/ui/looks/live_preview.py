"""The page of Create's stage that shows what the form would make."""

import asyncio
import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.jobs.job import Job
from mediastudio.ui.create.input_views import InputViews
from mediastudio.ui.keys import with_keys
from mediastudio.ui.looks.model_preview import ModelPreviewView
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row

RESULT_SECONDS = 2.0  # A result that has just come is seen for this long, even by someone who types on.


class LivePreview(QWidget):
    wanted = Signal(bool)  # Whether it should be seen in place of the results.

    def __init__(self, link: StudioLink, inputs: InputViews, shown_job: Callable[[], Job | None]) -> None:
        super().__init__()
        self._link = link
        self._inputs = inputs
        self._shown_job = shown_job
        self._updating_task = LatestTask(self)
        self._is_due = False  # The form has changed since a result was last put on the stage.
        self._not_before = 0.0
        self.view = ModelPreviewView(link)
        self.note = WrappingLabel(role="muted")
        self.result_button = button("Show the last result", self.give_way, "link")
        heading = row(Label("Preview", "heading"), None, self.result_button)
        column(heading, self.view, self.note, on=self, spacing=12, margins=16).setStretch(1, 1)
        self.view.drawn.connect(self._show_note)
        self._show_note([])
        inputs.changed.connect(self.follow_form)
        inputs.installEventFilter(self)

    def give_way(self, seconds: float = 0) -> None:
        """Lets the results be seen until the next edit, and for at least `seconds`."""
        self._updating_task.cancel()
        self._is_due = False
        self._not_before = time.monotonic() + seconds
        self.wanted.emit(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The form's place may be taken by a workflow's, or by the start page."""
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide) and self._is_due and not event.spontaneous():
            self._updating_task.start(self._update())
        return False

    def follow_form(self) -> None:
        self._is_due = True
        self._updating_task.start(self._update())

    async def _update(self) -> None:
        await asyncio.sleep(self._not_before - time.monotonic())
        model = self._inputs.model
        is_local_form = model and model.is_local and self._inputs.isVisible()
        if not (model and is_local_form and await self._link.run(self._offers_preview(model.id))):
            self.wanted.emit(False)
            return
        job = self._shown_job()
        values = self._inputs.values()
        if job and job.assets and (job.model_id, job.input) == (model.id, values):
            self.wanted.emit(False)  # The result is this very picture.
        elif isinstance(values, dict):  # JSON that is half typed leaves the stage as it is.
            self.result_button.setVisible(bool(job and job.assets))
            self.view.show_input(model.id, self._inputs.view.form, values)
            self.wanted.emit(True)

    async def _offers_preview(self, model_id: str) -> bool:
        """The operations are first looked up here, on the studio's thread, since that imports them."""
        return await self._link.studio.look_previews.is_offered_by(model_id)

    def _show_note(self, left_out: list[str]) -> None:
        missing = f"Not shown until it is made: {', '.join(left_out)}. " if left_out else ""
        self.note.say(missing + with_keys("Nothing is made until you press Generate (Ctrl+Enter)."))
