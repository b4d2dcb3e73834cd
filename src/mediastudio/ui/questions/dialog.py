"""A picture, a video or a recording beside the questions about it."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.library.asset import Asset
from mediastudio.ui.asset_preview import open_in_preview
from mediastudio.ui.players.audio_focus import hush
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.questions.panel import AskPanel
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import OnClick, button
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column, row


class AskDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        asset: Asset,
        window_settings: QSettings,
        connect_account: OnClick,
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(f"Ask about {asset.filename}")
        self.resize(parent.window().size() * 0.8)
        self._opening_task = LatestTask(self)
        self.preview = Preview(link, lambda: None)
        self.panel = AskPanel(link, window_settings, connect_account)
        self.panel.setFixedWidth(340)
        top = row(ElidedLabel(asset.filename, "heading"), None, button("Close", self.accept))
        column(top, row(self.preview, self.panel, spacing=16), on=self, spacing=12, margins=16)
        self.panel.show_subject(asset)
        self.panel.sought.connect(self._play_from)
        self.panel.form.question.setFocus()
        self.finished.connect(self.preview.stop)
        hush()  # The dialog covers the controls of whatever is playing.
        self._opening_task.start(open_in_preview(self.preview, link, asset, play=False))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.preview.toggle()
        else:
            super().keyPressEvent(event)

    def _play_from(self, seconds: float) -> None:
        if player := self.preview.player:
            player.seek(seconds)
            player.play()
