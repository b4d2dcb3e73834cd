"""Clips that play in step, of which one is heard."""

import functools
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.compare.asset_header import AssetHeader, ComparedAssets, side_by_side
from mediastudio.ui.compare.comparable import LETTERS
from mediastudio.ui.players.clip import Clip
from mediastudio.ui.players.transport import Transport
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.players.waveform import Waveform
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column

# In milliseconds. A clip with no sound tells its position only at each frame, so a little drift is not real.
_DRIFT = 150
_CHECK_EVERY = 700
_NEARLY_OVER = 100


class Clips(QWidget):
    """The longest leads, and the others are brought back to it when they drift."""

    hint = "Space plays and pauses all. Press a clip's letter to hear that one."

    def __init__(self, entries: ComparedAssets, paths: Sequence[Path], peaks: Sequence[bytes | None]) -> None:
        """`peaks` has None for each video."""
        super().__init__()
        self.transport = Transport(self.toggle)
        self.remark = WrappingLabel(role="warning")
        self.videos = [VideoView() for _ in paths]
        self.clips = [Clip(self, video) for video in self.videos]
        self.waveforms = {
            n: self._waveform(n, levels) for n, levels in enumerate(peaks) if levels is not None
        }
        self.hear_buttons = [self._hear_button(number) for number in range(len(paths))]
        self.captions = [AssetHeader(entries, number, hear) for number, hear in enumerate(self.hear_buttons)]
        views = [self.waveforms.get(number, video) for number, video in enumerate(self.videos)]
        shapes = (a.info.width / a.info.height for a in entries.assets if a.info.width and a.info.height)
        grid = side_by_side(self.captions, views, next(shapes, None))
        column(grid, self.transport, self.remark, on=self).setStretch(0, 1)
        for clip, path, asset in zip(self.clips, paths, entries.assets, strict=True):
            clip.remarked.connect(self.remark.say)
            clip.open(path, asset.info.duration)
        self.leader = max(self.clips, key=lambda clip: clip.length)
        self._checks = QTimer(self, interval=_CHECK_EVERY)
        self._wire()
        self.hear(0)
        self._show_position()
        self.setFocusProxy(self.transport.position)

    def toggle(self) -> None:
        if self.leader.isPlaying():
            self.leader.pause()
            return
        if self.leader.position() >= self.leader.length - _NEARLY_OVER:
            self.seek(0)
        self.leader.play()

    def seek(self, time: int) -> None:
        self.leader.seek(time)
        for clip in self._followers():
            self._bring(clip, time)

    def hear(self, chosen: int) -> None:
        for number, (clip, hear) in enumerate(zip(self.clips, self.hear_buttons, strict=True)):
            clip.output.setMuted(number != chosen)
            hear.setChecked(number == chosen)
            hear.set_icon("speaker-high" if number == chosen else "speaker-slash", f"Hear {LETTERS[number]}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.toggle()
        elif 0 <= (number := event.key() - Qt.Key.Key_A) < len(self.clips):
            self.hear(number)
        else:
            event.ignore()

    def hideEvent(self, event: QHideEvent) -> None:
        self.leader.hold()

    def _waveform(self, number: int, peaks: bytes) -> Waveform:
        waveform = Waveform()
        waveform.setMinimumHeight(24)
        waveform.show_peaks(peaks)
        waveform.sought.connect(lambda share: self.seek(round(share * self.clips[number].length)))
        return waveform

    def _hear_button(self, number: int) -> IconButton:
        hear = IconButton("", "", functools.partial(self.hear, number), 28)
        hear.setCheckable(True)
        return hear

    def _wire(self) -> None:
        self.transport.sought.connect(self.seek)
        self.leader.positionChanged.connect(self._show_position)
        self.leader.playingChanged.connect(self._on_playing)
        self._checks.timeout.connect(self._keep_in_step)

    def _followers(self) -> list[Clip]:
        return [clip for clip in self.clips if clip is not self.leader]

    def _on_playing(self, is_playing: bool) -> None:
        self.transport.play_button.show_playing(is_playing)
        if is_playing:
            self._checks.start()
        else:
            self._checks.stop()
        for clip in self._followers():
            self._bring(clip, self.leader.position())

    def _keep_in_step(self) -> None:
        now = self.leader.position()
        for clip in self._followers():
            if clip.isPlaying() and abs(clip.position() - now) > _DRIFT:
                self._bring(clip, now)

    def _bring(self, clip: Clip, time: int) -> None:
        """One that is over by then rests on its last frame."""
        goes_on = self.leader.isPlaying() and time < clip.length - _NEARLY_OVER
        if not goes_on:
            clip.hold()
        if clip.position() != min(time, clip.length):
            clip.seek(time)
        if goes_on:
            clip.play()

    def _show_position(self) -> None:
        now = self.leader.position()
        self.transport.show_position(now, self.leader.length)
        for number, waveform in self.waveforms.items():
            waveform.show_position(min(1, now / max(1, self.clips[number].length)))
