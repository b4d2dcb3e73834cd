"""Choosing a part of a sound or a video. The widget can stand anywhere, not only in a dialog."""

from typing import Any

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.info import MediaInfo
from mediastudio.timeline.model import Timeline
from mediastudio.ui.editing.time_edit import TimeEdit, time_text
from mediastudio.ui.editing.tool import EditTool
from mediastudio.ui.players.loading import load_timeline
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.transport import PlayButton, PlayerNotice
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.painting import fill_rounded

SHORTEST = 10  # Milliseconds, like every time here.
_EDGE_WIDTH = 12
_PITCH = 5


def nudge_size(event: QKeyEvent) -> int:
    held = event.modifiers()
    keys = Qt.KeyboardModifier
    return 10 if held & keys.AltModifier else 1000 if held & keys.ShiftModifier else 100


def nudge_of(event: QKeyEvent) -> int:
    """How far Left or Right moves an edge. It is 0 for any other key."""
    directions: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
    return directions.get(event.key(), 0) * nudge_size(event)


class RangeHandle(QWidget):
    """A handle stands just outside the range, so that the two handles never cover each other."""

    nudged = Signal(int)
    dragged = Signal(int)  # The x of its left side, in the bar.

    def __init__(self, name: str, bar: QWidget) -> None:
        super().__init__(bar)
        self.setAccessibleName(f"{name}. Left and Right move it by 100 ms, 10 ms with Alt, 1 s with Shift.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self._held_at = 0.0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position().x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.dragged.emit(round(self.x() + event.position().x() - self._held_at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if milliseconds := nudge_of(event):
            self.nudged.emit(milliseconds)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "text" if self.hasFocus() else "accent", radius=4)
            grip = QRect(_EDGE_WIDTH // 2 - 1, self.height() // 2 - 9, 2, 18)
            fill_rounded(painter, grip, "window" if self.hasFocus() else "on_accent", radius=1)


class RangeBar(QWidget):
    moved = Signal(int)  # Carries the new time of the edge that moved.
    sought = Signal(int)

    def __init__(self, length: int, peaks: bytes) -> None:
        super().__init__()
        self.setAccessibleName("Timeline")
        self.setMinimumSize(200, 56)
        self.length = max(length, SHORTEST)
        self._peaks = peaks
        self.start = 0
        self.end = self.length
        self._position = 0
        self._levels: list[float] = []
        self.start_edge = RangeHandle("Start", self)
        self.end_edge = RangeHandle("End", self)
        self.start_edge.nudged.connect(lambda step: self.set_start(self.start + step))
        self.end_edge.nudged.connect(lambda step: self.set_end(self.end + step))
        self.start_edge.dragged.connect(lambda x: self.set_start(self._time_at(x + _EDGE_WIDTH)))
        self.end_edge.dragged.connect(lambda x: self.set_end(self._time_at(x)))

    def set_start(self, time: int) -> None:
        self.start = max(0, min(time, self.end - SHORTEST))
        self._place_edges()
        self.moved.emit(self.start)

    def set_end(self, time: int) -> None:
        self.end = min(self.length, max(time, self.start + SHORTEST))
        self._place_edges()
        self.moved.emit(self.end)

    def show_position(self, time: int) -> None:
        self._position = time
        self.update()

    def x_of(self, time: int) -> int:
        return _EDGE_WIDTH + round(self._span() * time / self.length)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.sought.emit(self._time_at(event.position().x()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        peaks = self._peaks
        count = self._span() // _PITCH
        top = max(peaks, default=0) or 1
        starts = [bar * len(peaks) // count for bar in range(count + 1)]
        self._levels = [
            max(peaks[starts[bar] : max(starts[bar] + 1, starts[bar + 1])], default=0) / top
            for bar in range(count)
        ]
        self._place_edges()

    def paintEvent(self, event: QPaintEvent) -> None:
        left = self.x_of(self.start)
        right = self.x_of(self.end)
        height = self.height()
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "hover", radius=6)
            fill_rounded(painter, QRect(left - 4, 0, right - left + 8, height), "selected", radius=0)
            for bar, level in enumerate(self._levels):
                x = _EDGE_WIDTH + 1 + bar * self._span() // len(self._levels)
                tall = max(3, round(level * (height - 16)))
                token = "bar" if left <= x < right else "track"
                fill_rounded(painter, QRect(x, (height - tall) // 2, 3, tall), token, radius=1.5)
            if self.start < self._position < self.end:
                fill_rounded(painter, QRect(self.x_of(self._position) - 1, 0, 2, height), "text", radius=1)

    def _span(self) -> int:
        return self.width() - 2 * _EDGE_WIDTH

    def _time_at(self, x: float) -> int:
        return max(0, min(self.length, round((x - _EDGE_WIDTH) / self._span() * self.length)))

    def _place_edges(self) -> None:
        self.start_edge.setGeometry(self.x_of(self.start) - _EDGE_WIDTH, 0, _EDGE_WIDTH, self.height())
        self.end_edge.setGeometry(self.x_of(self.end), 0, _EDGE_WIDTH, self.height())
        self.update()


async def open_trimmer(link: StudioLink, asset: Asset) -> "Trimmer":
    assets = link.studio.assets
    try:
        peaks = await link.run(assets.waveform(asset))
    except StudioError:
        if asset.kind != "video":
            raise
        peaks = b""  # A video may have no sound.
    timeline = await load_timeline(await link.run(assets.reading_path(asset)))
    return Trimmer(timeline, asset.info, peaks)


class Trimmer(EditTool):
    hint = "Left and Right move an edge by 100 ms, 10 ms with Alt, 1 s with Shift. Space plays."

    def __init__(self, timeline: Timeline, info: MediaInfo, peaks: bytes) -> None:
        super().__init__()
        self.video = VideoView()
        self.bar = RangeBar(int((info.duration or 0) * 1000), peaks)
        self.player = Player(self, self.video)
        self.play_button = PlayButton(self.toggle, "Play the selection (Space)")
        self.start_edit = TimeEdit("Start time")
        self.end_edit = TimeEdit("End time")
        self.kept = Label(role="muted")
        self.notice = PlayerNotice(self.player)
        times = (Label("Start", "field"), self.start_edit, Label("End", "field"), self.end_edit)
        controls = row(self.play_button, self.kept, None, *times, spacing=10)
        layout = column(self.video, self.notice, self.bar, controls, on=self, spacing=12)
        layout.setStretchFactor(self.video if info.kind == "video" else self.bar, 1)
        self.video.setVisible(info.kind == "video")
        self.setFocusProxy(self.bar.start_edge)
        self._connect_signals()
        self._show_range()
        self.player.set_timeline(timeline)

    def options(self) -> dict[str, Any]:
        """The start and the end, in seconds."""
        for edit in (self.start_edit, self.end_edit):
            # Clicking a button does not take the focus, so a typed time may not be committed yet.
            edit.commit()
        return {"start": self.bar.start / 1000, "end": self.bar.end / 1000}

    def obstacle(self) -> str:
        is_typing = self.start_edit.isModified() or self.end_edit.isModified()
        if (self.bar.start, self.bar.end) == (0, self.bar.length) and not is_typing:
            return "Drag an edge, move it with Left and Right, or type the times to keep."
        return ""

    def toggle(self) -> None:
        if self.player.is_playing:
            self.player.pause()
        else:
            self.player.play_range(self.bar.start / 1000, self.bar.end / 1000, at=self.player.position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.toggle()
        else:
            event.ignore()

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()

    def _connect_signals(self) -> None:
        self.bar.moved.connect(self._on_moved)
        self.bar.sought.connect(self._on_sought)
        self.start_edit.entered.connect(self.bar.set_start)
        self.end_edit.entered.connect(self.bar.set_end)
        for edit in (self.start_edit, self.end_edit):
            edit.textEdited.connect(self.changed)
            edit.editingFinished.connect(self.changed)
        self.player.position_changed.connect(lambda seconds: self.bar.show_position(round(seconds * 1000)))
        self.player.playing_changed.connect(self.play_button.show_playing)
        self.player.ended.connect(lambda: self.player.seek(self.bar.start / 1000))

    def _on_sought(self, time: int) -> None:
        self.player.scrub(max(self.bar.start, min(time, self.bar.end)) / 1000)

    def _on_moved(self, time: int) -> None:
        """Shows a video's first or last kept frame."""
        self.player.pause()
        self.player.seek(time / 1000)
        if time == self.bar.end < self.bar.length:
            self.player.step(-1)
        self._show_range()
        self.changed.emit()

    def _show_range(self) -> None:
        self.start_edit.show_time(self.bar.start)
        self.end_edit.show_time(self.bar.end)
        self.kept.setText(f"Keeps {time_text(self.bar.end - self.bar.start)} of {time_text(self.bar.length)}")
