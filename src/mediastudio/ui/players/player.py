"""Plays sound over a waveform, or video with its sound."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QKeyEvent
from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer
from PySide6.QtWidgets import QWidget

from mediastudio.ui.players.video import VideoView
from mediastudio.ui.players.waveform import Waveform
from mediastudio.ui.widgets.buttons import IconButton, RoundButton
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.inputs import Slider
from mediastudio.ui.widgets.labels import Label, Paragraph
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.words import clock

SKIP_MILLISECONDS = 2000


class Player(QWidget):
    def __init__(self, mime: Callable[[], QMimeData | None]) -> None:
        super().__init__()
        self.media, self._output, self._devices = QMediaPlayer(self), QAudioOutput(self), QMediaDevices(self)
        self.video, self.waveform, self._sound_page = VideoView(), Waveform(), QWidget()
        self.waveform.setMaximumHeight(180)
        column(None, self.waveform, None, on=self._sound_page).setStretch(1, 3)
        self.play_button = RoundButton("play-fill", "Play (Space)", self.toggle, 36)
        self.mute_button = IconButton("speaker-high", "Mute", self._toggle_mute)
        self.position = Slider("Position")
        self.position.setSingleStep(SKIP_MILLISECONDS)
        self.time, self.remark = Label(role="muted"), Paragraph(role="warning")
        self.remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        controls = row(self.play_button, self.position, self.time, self.mute_button, spacing=10)
        column(self.video, self._sound_page, controls, self.remark, on=self)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        DragSource(self.video.viewport(), mime)
        self._wire()

    @property
    def is_playing(self) -> bool:
        return self.media.playbackState() == QMediaPlayer.PlaybackState.PlayingState

    def open(self, path: Path, peaks: bytes | None, play: bool) -> None:
        """`peaks` is None for a video."""
        self.video.setVisible(peaks is None)
        self._sound_page.setVisible(peaks is not None)
        if peaks is not None:
            self.waveform.show_peaks(peaks)
        self._use_default_device()
        self.media.setSource(QUrl.fromLocalFile(path))
        if play:
            self.media.play()
        else:
            self.media.pause()  # Unlike stopped, paused shows the first frame.

    def toggle(self) -> None:
        if self.is_playing:
            self.media.pause()
            return
        if self.media.position() >= self.media.duration() - 100:
            self.media.setPosition(0)
        self.media.play()

    def seek(self, milliseconds: int) -> None:
        if not self.is_playing:
            self.media.pause()
        self.media.setPosition(max(0, min(self.media.duration(), milliseconds)))

    def stop(self) -> None:
        self.media.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.seek(
                self.media.position() + SKIP_MILLISECONDS * (1 if event.key() == Qt.Key.Key_Right else -1)
            )
        else:
            event.ignore()

    def _wire(self) -> None:
        self.media.setAudioOutput(self._output)
        self.media.setVideoOutput(self.video.item)
        self.media.positionChanged.connect(self._show_position)
        self.media.durationChanged.connect(self._show_position)
        self.media.playbackStateChanged.connect(self._show_state)
        self.media.mediaStatusChanged.connect(self._on_status)
        self.media.errorOccurred.connect(
            lambda _error, text: self.remark.say(f"Cannot play this file: {text}")
        )
        self._devices.audioOutputsChanged.connect(self._use_default_device)
        self.position.valueChanged.connect(self.seek)
        self.waveform.sought.connect(lambda fraction: self.seek(round(fraction * self.media.duration())))

    def _use_default_device(self) -> None:
        device = QMediaDevices.defaultAudioOutput()
        self._output.setDevice(device)
        self.remark.say("There is no sound device, so this plays silently." if device.isNull() else "")

    def _on_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == QMediaPlayer.MediaStatus.EndOfMedia:
            self.seek(0)  # Or a video would end on a blank.

    def _show_position(self) -> None:
        now, length = self.media.position(), self.media.duration()
        self.time.setText(f"{clock(now / 1000)} / {clock(round(length / 1000))}")
        self.waveform.show_position(now / length if length else 0)
        if not self.position.isSliderDown():
            with QSignalBlocker(self.position):
                self.position.setMaximum(length)
                self.position.setValue(now)

    def _show_state(self) -> None:
        self.play_button.set_icon(
            *(("pause-fill", "Pause") if self.is_playing else ("play-fill", "Play (Space)"))
        )

    def _toggle_mute(self) -> None:
        self._output.setMuted(muted := not self._output.isMuted())
        self.mute_button.set_icon(*(("speaker-slash", "Unmute") if muted else ("speaker-high", "Mute")))
