"""One sound or video being played. Starting it pauses every other in the program."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer

from mediastudio.ui.players.audio_focus import take_floor
from mediastudio.ui.players.video import VideoView

_LAST_FRAME = 40  # Milliseconds before the end. At the very end Qt finds no frame to show.
_REST = 3000  # Milliseconds. Paused, Qt goes on feeding the sound server, at 3% of a core.


class Clip(QMediaPlayer):
    """Clips that have the same parent may play together."""

    remarked = Signal(str)  # What keeps it from being seen or heard, or nothing.
    ended = Signal()

    def __init__(self, parent: QObject, video: VideoView) -> None:
        super().__init__(parent)
        self.output = QAudioOutput(self)
        self._devices = QMediaDevices(self)
        self._video = video
        self._true_length = 0
        self._resting = QTimer(self, singleShot=True, interval=_REST)
        self._resting.timeout.connect(self._rest)
        self.setVideoSink(video.sink)
        self.playingChanged.connect(self._on_playing)
        self.mediaStatusChanged.connect(self._on_status)
        self.errorOccurred.connect(self._on_error)
        self._devices.audioOutputsChanged.connect(self._use_default_device)

    @property
    def length(self) -> int:
        """In milliseconds. Qt believes the header, which in a recorded stream gives none or a guess."""
        return self._true_length or self.duration()

    def open(self, path: Path, seconds: float | None) -> None:
        self.close()
        self._true_length = round((seconds or 0) * 1000)
        self._use_default_device()
        self.setSource(QUrl.fromLocalFile(path))
        self.pause()  # Unlike stopped, paused shows the first frame.

    def play(self) -> None:
        self.setAudioOutput(self.output)
        super().play()

    def close(self) -> None:
        self.setSource(QUrl())
        self._video.clear()

    def hold(self) -> None:
        """Pauses if it is playing. Qt's `pause` would also rewind one that has ended."""
        if self.isPlaying():
            self.pause()

    def seek(self, milliseconds: int) -> None:
        if not self.isPlaying():
            self.pause()
        self.setPosition(max(0, min(self.length - _LAST_FRAME, milliseconds)))

    def _on_playing(self, is_playing: bool) -> None:
        if is_playing:
            take_floor(self)
        else:
            self._resting.start()

    def _rest(self) -> None:
        if not self.isPlaying():
            self.setAudioOutput(None)  # type: ignore[arg-type]

    def _on_status(self, status: QMediaPlayer.MediaStatus) -> None:
        if status == QMediaPlayer.MediaStatus.EndOfMedia:
            self.ended.emit()

    def _on_error(self) -> None:
        self.remarked.emit(f"Cannot play this file: {self.errorString()}")

    def _use_default_device(self) -> None:
        device = QMediaDevices.defaultAudioOutput()
        self.output.setDevice(device)
        self.remarked.emit("There is no sound device, so this plays silently." if device.isNull() else "")
