"""Designing a voice, by blending or by describing."""

from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from mediastudio.backends.models import Voice
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.blend_page import BlendPage
from mediastudio.ui.voices.describe_page import DescribePage
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import Chips, OnClick, button
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row
from mediastudio.voices.own_voices import OwnVoice


class DesignDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        speaker: Speaker,
        voices: list[Voice],
        connect_account: OnClick,
        blend: OwnVoice | None = None,
    ) -> None:
        """`blend` is a saved one to open."""
        super().__init__(parent.window())
        self.setWindowTitle("Change the blend" if blend else "Design a voice")
        self.voice: Voice | None = None
        kokoro = [voice for voice in voices if voice.model_id and "kokoro" in voice.tags]
        self.blend = BlendPage(link, speaker, kokoro, blend)
        self.describe = DescribePage(link, speaker, connect_account)
        self._pages = QStackedWidget()
        self.ways = Chips({0: "Blend", 1: "Describe"}, self._show_way)
        for page in (self.blend, self.describe):
            self._pages.addWidget(page)
            page.saved.connect(self._finish)
        title = Label(self.windowTitle(), "title")
        close = button("Close", self.reject)
        column(row(title, self.ways, None, close, spacing=16), self._pages, on=self, spacing=14, margins=20)
        self.ways.setHidden(blend is not None)
        self.finished.connect(lambda: speaker.hold())
        self.resize(600, 600)

    def _show_way(self) -> None:
        self._pages.setCurrentIndex(self.ways.value)
        if self.describe.isVisible():
            self.describe.description.setFocus()

    def _finish(self, voice: Voice) -> None:
        self.voice = voice
        self.accept()
