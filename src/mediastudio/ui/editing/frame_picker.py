"""Choosing one frame of a video."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent

from mediastudio.library.asset import Asset
from mediastudio.timeline.model import Timeline, sampled_time
from mediastudio.ui.editing.time_edit import TimeEdit, time_text
from mediastudio.ui.editing.tool import EditTool
from mediastudio.ui.players.loading import load_timeline
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.transport import PlayButton, PlayerNotice
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.inputs import Slider
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row


async def open_frame_picker(link: StudioLink, asset: Asset) -> EditTool:
    return FramePicker(await load_timeline(await link.run(link.studio.assets.reading_path(asset))))


class FramePicker(EditTool):
    hint = "Left and Right step by a frame, and Page Up and Page Down by a second. Space plays."

    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self._timeline = timeline
        self._fps = float(timeline.frame_rate)
        self.video = VideoView()
        self.player = player = Player(self, self.video)
        self.play_button = PlayButton(player.toggle)
        self.slider = Slider("Frame")
        self.time = TimeEdit("Time")
        self.slider.setMaximum(max(0, timeline.frame_count - 1))
        self.slider.setPageStep(round(self._fps))
        earlier = IconButton("caret-left", "Previous frame", lambda: player.step(-1), side=28)
        later = IconButton("caret-right", "Next frame", lambda: player.step(1), side=28)
        length = Label(f"of {time_text(round(timeline.duration * 1000))}", "muted")
        controls = row(self.play_button, earlier, self.slider, later, self.time, length)
        column(self.video, PlayerNotice(player), controls, on=self, spacing=12).setStretch(0, 1)
        self.setFocusProxy(self.slider)
        self.slider.valueChanged.connect(self._go_to)
        self.time.entered.connect(lambda time: self._go_to(int((time + 1) * self._fps / 1000)))
        self.video.frame_shown.connect(self.changed)
        player.position_changed.connect(self._show_position)
        player.playing_changed.connect(self.play_button.show_playing)
        player.playing_changed.connect(self.changed)
        player.set_timeline(timeline)

    def options(self) -> dict[str, Any]:
        """The very moment that the player shows, so that the saved frame is the one that was seen."""
        number = self.video.frame.number if self.video.frame else 0
        return {"start": round(sampled_time(number / self._fps, self._fps), 3)}

    def obstacle(self) -> str:
        if self.player.is_playing:
            return "Pause at the frame that you want."
        return self.video.problem or ("" if self.video.is_up_to_date else "Finding that frame")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.player.toggle()
        else:
            event.ignore()

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()

    def _go_to(self, number: int) -> None:
        self.player.pause()
        self.player.seek(number / self._fps)

    def _show_position(self, seconds: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(self._timeline.frames_in(seconds))
        self.time.show_time(round(self.slider.value() * 1000 / self._fps))
        self.changed.emit()
