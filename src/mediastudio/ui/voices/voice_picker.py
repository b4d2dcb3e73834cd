"""Finding, hearing and choosing a voice: any at all, or one that a given model can speak in."""

import asyncio

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.backends.models import Model, Voice
from mediastudio.library.amounts import size_text
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.voices.browser import VoiceBrowser
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.voices.licences import caution_of, licence_of
from mediastudio.voices.search import comes_first, suits

STEPPING_PAUSE = 0.4
_SIZE = QSize(480, 640)


async def voices_for(link: StudioLink, model: Model | None) -> list[Voice]:
    """Those known on this computer, with the ones that are ready first."""
    listed = await link.run(link.studio.voices.listing(online=False))
    return sorted((v for v in listed if suits(v, model)), key=lambda voice: not comes_first(voice))


class VoicePicker(QDialog):
    def __init__(
        self, parent: QWidget, link: StudioLink, model: Model | None, title: str = "", present: str = ""
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title or (f"A voice for {model.name}" if model else "Choose a voice"))
        self._link = link
        self._licence_task = LatestTask(self)
        self.speaker = Speaker(self)
        self.browser = VoiceBrowser(link, self.speaker, model=model)
        self.search = self.browser.search
        self.list = self.browser.list
        self.terms = WrappingLabel(role="muted")
        self.hear_button = button("Hear it", self._hear)
        self.choose_button = button("Use this voice", self.accept, "accent")
        buttons = row(self.hear_button, None, button("Cancel", self.reject), self.choose_button)
        column(
            row(ElidedLabel(self.windowTitle(), "title"), margins=(16, 16, 16, 0)),
            self.browser,
            column(self.terms, buttons, spacing=10, margins=(16, 0, 16, 16)),
            on=self,
            spacing=0,
        ).setStretchFactor(self.browser, 1)
        self.resize(_SIZE.boundedTo(parent.window().size()))
        self.search.entered.connect(self.choose_button.click)
        self.list.chosen.connect(self.choose_button.click)
        self.list.selectionModel().currentChanged.connect(self._show_current)
        self.browser.listed.connect(self._show_current)
        self.speaker.player.notice_changed.connect(self.browser.status_area.refuse)
        self.finished.connect(self.speaker.player.close)
        # The search box would keep Escape to itself.
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.reject)
        self._show_current()
        self.search.setFocus()
        if present:
            spawn(self._start_at(present))

    def done(self, result: int) -> None:
        """A download shows its progress here, so it is stopped before the dialog goes."""

        async def stop_first() -> None:
            await self.browser.stop_downloads()
            self.done(result)

        if self.browser.is_downloading:
            spawn(stop_first())
        else:
            super().done(result)

    async def _start_at(self, voice_id: str) -> None:
        [voice] = await self._link.run(self._link.studio.voices.find([voice_id]))
        if voice:
            self.browser.start_at(voice)

    async def _read_licence(self, voice: Voice) -> None:
        """If its model card is found, the list is filled again, which shows it."""
        await asyncio.sleep(STEPPING_PAUSE)
        await self._link.run(self._link.studio.voices.with_licence(voice))

    def _hear(self) -> None:
        if voice := self.list.current:
            self.browser.toggle(voice)

    def _show_current(self) -> None:
        voice = self.list.current
        for each in (self.hear_button, self.choose_button):
            each.setEnabled(voice is not None)
        if voice is None:
            self.terms.say("")
            return
        if voice.model_id and not voice.licence:
            self._licence_task.start(self._read_licence(voice))
        download = f"It downloads {size_text(voice.to_download)} on first use. " if voice.to_download else ""
        role = "warning" if caution_of(voice) else "muted"
        self.terms.say(f"{download}Licence: {licence_of(voice)[:200]}", role)


async def pick_voice(
    parent: QWidget, link: StudioLink, model: Model | None = None, *, title: str = "", present: str = ""
) -> Voice | None:
    """`title` says who the voice is for, and `present` is the id of the voice that the list opens on."""
    picker = VoicePicker(parent, link, model, title, present)
    return picker.list.current if await accepted(picker) else None
