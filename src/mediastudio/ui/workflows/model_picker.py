"""Choosing what a step does: any model, or a task such as transcribing."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from mediastudio.jobs.job import DEFAULT_TASK
from mediastudio.ui.create.model_picker import ModelDialog
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import row

TASKS = {"transcribe": "Transcribe", "ask": "Ask about a file", "convert": "Convert", "film": "Film"}


class StepKind(NamedTuple):
    task: str
    model_id: str = ""


class ModelPicker(ModelDialog):
    def __init__(
        self, parent: QWidget, link: StudioLink, title: str, connect_account: Callable[[], None]
    ) -> None:
        super().__init__(parent, link, title, connect_account)
        self.task = DEFAULT_TASK
        tasks = (button(words, functools.partial(self._choose_task, task)) for task, words in TASKS.items())
        self.rows.addLayout(row(Label("Or", "muted"), *tasks, None, spacing=6, margins=(16, 4, 12, 16)))

    def _choose_task(self, task: str) -> None:
        self.task = task
        self.accept()


async def pick_step_kind(
    parent: QWidget, link: StudioLink, title: str, connect_account: Callable[[], None]
) -> StepKind | None:
    picker = ModelPicker(parent, link, title, connect_account)
    return StepKind(picker.task, picker.model_id) if await accepted(picker) else None
