"""Which model does each kind of local work."""

import asyncio
import functools

from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.studio.catalog.preferences import CHOICES
from mediastudio.studio.transcripts.languages import SIZES
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.dialogs import field
from mediastudio.ui.widgets.inputs import Combo, line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column

_ADVICE = "Give a name on huggingface.co, or a path on this computer. Each downloads when it is first needed."
_SIZE = "whisper_size"


class ModelsPage(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._loading_task = LatestTask(self)
        self._saved = dict[str, str]()
        self.size_combo = Combo("Size of Whisper", [f"Whisper {size}" for size in SIZES])
        self.edits = {name: line_edit(use, usual) for name, (use, usual) in CHOICES.items() if name != _SIZE}
        self.remark = WrappingLabel(_ADVICE, "muted")
        fields = [
            field(CHOICES[name].use, part) for name, part in ({_SIZE: self.size_combo} | self.edits).items()
        ]
        column(*fields, self.remark, None, on=self, spacing=14)
        self.size_combo.activated.connect(lambda place: self._choose(_SIZE, [*SIZES][place]))
        for name, edit in self.edits.items():
            edit.editingFinished.connect(functools.partial(self._on_edited, name))
        self._loading_task.start(self._load())

    async def _load(self) -> None:
        self._saved = await self._link.run(self._link.studio.preferences.models())
        self.size_combo.setCurrentIndex([*SIZES].index(self._saved[_SIZE] or CHOICES[_SIZE].default))
        for name, edit in self.edits.items():
            edit.setText(self._saved[name])

    def _on_edited(self, name: str) -> None:
        self._choose(name, self.edits[name].text().strip().strip("\"'"))

    def _choose(self, name: str, model: str) -> None:
        if self._saved.get(name, model) != model:
            # Saving is a task of its own, so that closing the dialog does not stop it.
            saving = spawn(self._save(name, model))
            self._loading_task.start(self._report(saving))

    async def _save(self, name: str, model: str) -> str:
        try:
            await self._link.run(self._link.studio.preferences.choose(name, model))
        except (StudioError, OSError) as error:
            return explain(error).message
        self._saved[name] = model
        return ""

    async def _report(self, saving: asyncio.Task[str]) -> None:
        if error_text := await asyncio.shield(saving):
            self.remark.say(f"Not saved. {error_text}", "error")
        else:
            self.remark.say(f"Saved. {_ADVICE}", "muted")
