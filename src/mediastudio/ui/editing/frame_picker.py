"""Choosing one frame of a video. It is decoded as the edit will decode it, so the two cannot differ."""

import math
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage

from mediastudio.errors import StudioError, explain
from mediastudio.library.asset import Asset
from mediastudio.ui.editing.time_edit import TimeEdit, time_text
from mediastudio.ui.editing.tool import EditTool
from mediastudio.ui.players.loading import load_frame, load_frame_rate
from mediastudio.ui.players.picture import PictureView
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.inputs import Slider
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row


async def open_frame_picker(link: StudioLink, asset: Asset) -> EditTool:
    path = await link.run(link.studio.assets.reading_path(asset))
    return FramePicker(path, asset.info.duration or 0, await load_frame_rate(path), await load_frame(path, 0))


class FramePicker(EditTool):
    hint = "Left and Right step by a frame, and Page Up and Page Down by a second."

    def __init__(self, path: Path, seconds: float, rate: int, first: QImage) -> None:
        super().__init__()
        self._path = path
        self._rate = rate
        self._decoding_task = LatestTask(self)
        self._shown = 0
        self._problem = ""
        self.view = PictureView()
        self.slider = Slider("Frame")
        self.time = TimeEdit("Time")
        self.view.largest_fit = math.inf
        self.view.show_image(first)
        self.slider.setMaximum(max(0, round(seconds * rate) - 1))
        self.slider.setPageStep(rate)
        self.slider.valueChanged.connect(self._on_moved)
        self.time.entered.connect(lambda time: self.slider.setValue((time + 1) * rate // 1000))
        earlier = IconButton("caret-left", "Previous frame", lambda: self._step(-1), side=28)
        later = IconButton("caret-right", "Next frame", lambda: self._step(1), side=28)
        length = Label(f"of {time_text(round(seconds * 1000))}", "muted")
        controls = row(earlier, self.slider, later, self.time, length)
        column(self.view, controls, on=self, spacing=12).setStretch(0, 1)
        self.setFocusProxy(self.slider)

    def options(self) -> dict[str, Any]:
        return {"start": self._shown / self._rate}

    def obstacle(self) -> str:
        return self._problem or ("" if self._shown == self.slider.value() else "Finding that frame")

    def _step(self, frames: int) -> None:
        self.slider.setValue(self.slider.value() + frames)

    def _on_moved(self, number: int) -> None:
        self._problem = ""
        self.time.show_time(round(number * 1000 / self._rate))
        self.changed.emit()
        # A decoding thread cannot be cancelled, so only one runs at a time.
        if not self._decoding_task.is_busy:
            self._decoding_task.start(self._catch_up())

    async def _catch_up(self) -> None:
        try:
            while (wanted := self.slider.value()) != self._shown:
                self.view.show_frame(await load_frame(self._path, wanted / self._rate))
                self._shown = wanted
        except (StudioError, OSError) as error:
            self._problem = explain(error).message
        self.changed.emit()
