"""Plays sound over a waveform, or video with its sound."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.players.clip import Clip
from mediastudio.ui.players.transport import SKIP_MILLISECONDS, Transport
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.players.waveform import Waveform
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column


class Player(QWidget):
    def __init__(self, mime: Callable[[], QMimeData | None]) -> None:
        super().__init__()
        self.video = VideoView()
        self.waveform = Waveform()
        self._sound_page = QWidget()
        self.media = Clip(self, self.video)
        column(None, self.waveform, None, on=self._sound_page, spacing=0).setStretch(1, 6)
        self.mute_button = IconButton("speaker-high", "Mute", self._toggle_mute)
        self.transport = Transport(self.toggle, self.mute_button)
        self.play_button = self.transport.play_button
        self.remark = WrappingLabel(role="warning")
        self.remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(self.video, self._sound_page, self.transport, self.remark, on=self)
        for page in (self.video, self._sound_page):
            layout.setStretchFactor(page, 1)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        DragSource(self.video.viewport(), mime)
        self._wire()

    @property
    def is_playing(self) -> bool:
        return self.media.isPlaying()

    def open(self, path: Path, seconds: float | None, peaks: bytes | None, play: bool) -> None:
        """`peaks` is None for a video."""
        self.video.setVisible(peaks is None)
        self._sound_page.setVisible(peaks is not None)
        if peaks is not None:
            self.waveform.show_peaks(peaks)
        self.media.open(path, seconds)
        self._show_position()
        if play:
            self.media.play()

    def toggle(self) -> None:
        if self.is_playing:
            self.media.pause()
            return
        if self.media.position() >= self.media.length - 100:
            self.media.setPosition(0)
        self.media.play()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            direction = 1 if event.key() == Qt.Key.Key_Right else -1
            self.media.seek(self.media.position() + SKIP_MILLISECONDS * direction)
        elif event.key() == Qt.Key.Key_Space:
            self.toggle()
        else:
            event.ignore()

    def _wire(self) -> None:
        self.media.positionChanged.connect(self._show_position)
        self.media.durationChanged.connect(self._show_position)
        self.media.playingChanged.connect(self.play_button.show_playing)
        self.media.remarked.connect(self.remark.say)
        self.media.ended.connect(lambda: self.media.seek(0))
        self.transport.sought.connect(self.media.seek)
        self.waveform.sought.connect(lambda fraction: self.media.seek(round(fraction * self.media.length)))

    def _show_position(self) -> None:
        now = self.media.position()
        length = self.media.length
        self.transport.show_position(now, length)
        self.waveform.show_position(now / length if length else 0)

    def _toggle_mute(self) -> None:
        self.media.output.setMuted(muted := not self.media.output.isMuted())
        self.mute_button.set_icon(*(("speaker-slash", "Unmute") if muted else ("speaker-high", "Mute")))
