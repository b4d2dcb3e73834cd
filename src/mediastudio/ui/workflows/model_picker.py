"""Choosing what a step does: any model, or a task such as transcribing."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.jobs.job import DEFAULT_TASK
from mediastudio.ui.create.browser import ModelBrowser
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row

TASKS = {"transcribe": "Transcribe", "ask": "Ask about a file", "convert": "Convert"}


class StepKind(NamedTuple):
    task: str
    model_id: str = ""


class ModelPicker(QDialog):
    def __init__(
        self, parent: QWidget, link: StudioLink, title: str, connect_account: Callable[[], None]
    ) -> None:
        super().__init__(parent.window())
        self.chosen: StepKind | None = None
        self.setWindowTitle(title)
        self.resize(440, min(680, parent.window().height() - 60))
        self.browser = ModelBrowser(link, connect_account)
        self.browser.chosen.connect(lambda model_id: self._choose(StepKind(DEFAULT_TASK, model_id)))
        tasks = (
            button(words, functools.partial(self._choose, StepKind(task))) for task, words in TASKS.items()
        )
        column(
            row(Label(title, "title"), None, button("Cancel", self.reject), margins=(16, 16, 12, 0)),
            self.browser,
            row(Label("Or", "muted"), *tasks, None, spacing=6, margins=(16, 4, 12, 16)),
            on=self,
            spacing=0,
        )
        self.browser.focus_search()
        self._listing_task = LatestTask(self)
        self._listing_task.start(self.browser.reload())

    def _choose(self, kind: StepKind) -> None:
        self.chosen = kind
        self.accept()


async def pick_step_kind(
    parent: QWidget, link: StudioLink, title: str, connect_account: Callable[[], None]
) -> StepKind | None:
    picker = ModelPicker(parent, link, title, connect_account)
    return picker.chosen if await accepted(picker) else None
