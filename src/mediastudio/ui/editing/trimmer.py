"""Choosing a part of a sound or a video. The widget can stand anywhere, not only in a dialog."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.info import MediaInfo
from mediastudio.ui.editing.range_bar import RangeBar
from mediastudio.ui.editing.time_edit import TimeEdit, time_text
from mediastudio.ui.editing.tool import EditTool
from mediastudio.ui.players.clip import Clip
from mediastudio.ui.players.transport import PlayButton
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row

_NEARLY_OVER = 100  # Milliseconds. With less than this left, Play starts again.


async def open_trimmer(link: StudioLink, asset: Asset) -> "Trimmer":
    assets = link.studio.assets
    try:
        peaks = await link.run(assets.waveform(asset))
    except StudioError:
        if asset.kind != "video":
            raise
        peaks = b""  # A video need have no sound.
    return Trimmer(await link.run(assets.reading_path(asset)), asset.info, peaks)


class Trimmer(EditTool):
    hint = "Left and Right move an edge by 100 ms, 10 ms with Alt, 1 s with Shift. Space plays."

    def __init__(self, path: Path, info: MediaInfo, peaks: bytes) -> None:
        super().__init__()
        self.video = VideoView()
        self.bar = RangeBar(int((info.duration or 0) * 1000), peaks)
        self.clip = Clip(self, self.video)
        self.play_button = PlayButton(self.toggle, "Play the selection (Space)")
        self.start_edit = TimeEdit("Start time")
        self.end_edit = TimeEdit("End time")
        self.kept = Label(role="muted")
        self.remark = WrappingLabel(role="warning")
        times = (Label("Start", "field"), self.start_edit, Label("End", "field"), self.end_edit)
        controls = row(self.play_button, self.kept, None, *times, spacing=10)
        layout = column(self.video, self.bar, controls, self.remark, on=self, spacing=12)
        layout.setStretchFactor(self.video if info.kind == "video" else self.bar, 1)
        self.video.setVisible(info.kind == "video")
        self.setFocusProxy(self.bar.start_edge)
        self._wire()
        self._show_range()
        self.clip.open(path, info.duration)

    def options(self) -> dict[str, Any]:
        """In seconds."""
        for edit in (self.start_edit, self.end_edit):
            edit.commit()  # A click on a button leaves the caret in the field.
        return {"start": self.bar.start / 1000, "end": self.bar.end / 1000}

    def obstacle(self) -> str:
        is_typing = self.start_edit.isModified() or self.end_edit.isModified()
        if (self.bar.start, self.bar.end) == (0, self.bar.length) and not is_typing:
            return "Drag an edge, move it with Left and Right, or type the times to keep."
        return ""

    def toggle(self) -> None:
        if self.clip.isPlaying():
            self.clip.pause()
            return
        if not self.bar.start <= self.clip.position() < self.bar.end - _NEARLY_OVER:
            self.clip.seek(self.bar.start)
        self.clip.play()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.toggle()
        else:
            event.ignore()

    def hideEvent(self, event: QHideEvent) -> None:
        self.clip.hold()

    def _wire(self) -> None:
        self.bar.moved.connect(self._on_moved)
        self.bar.sought.connect(lambda time: self.clip.seek(max(self.bar.start, min(time, self.bar.end))))
        self.start_edit.entered.connect(self.bar.set_start)
        self.end_edit.entered.connect(self.bar.set_end)
        for edit in (self.start_edit, self.end_edit):
            edit.textEdited.connect(self.changed)
            edit.editingFinished.connect(self.changed)
        self.clip.positionChanged.connect(self._on_position)
        self.clip.playingChanged.connect(self.play_button.show_playing)
        self.clip.ended.connect(self._rewind)
        self.clip.remarked.connect(self.remark.say)

    def _on_moved(self, time: int) -> None:
        self.clip.hold()
        # A video then shows its first or last kept frame. Between two frames, Qt would show the earlier.
        self.clip.seek(time + 1 if time == self.bar.start else time)
        self._show_range()
        self.changed.emit()

    def _on_position(self, time: int) -> None:
        self.bar.show_position(time)
        if self.clip.isPlaying() and time >= self.bar.end:
            self._rewind()

    def _rewind(self) -> None:
        self.clip.hold()
        self.clip.seek(self.bar.start)

    def _show_range(self) -> None:
        self.start_edit.show_time(self.bar.start)
        self.end_edit.show_time(self.bar.end)
        self.kept.setText(f"Keeps {time_text(self.bar.end - self.bar.start)} of {time_text(self.bar.length)}")
