"""A record button with a level meter and a clock."""

import asyncio
import math
import time
from contextlib import aclosing
from pathlib import Path

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.sound.microphone import Recording, watch_microphones
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.formatting import clock
from mediastudio.ui.widgets.inputs import Combo
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.painting import fill_rounded

QUIETEST = -60  # dB, at the meter's left end.


class LevelMeter(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.decibels: float = QUIETEST
        self.setAccessibleName("Level")
        self.setFixedHeight(10)

    def show_peak(self, peak: float) -> None:
        """Shows a peak. The meter falls slowly, so that the eye can follow."""
        self.decibels = max(20 * math.log10(max(peak, 1e-6)), self.decibels - 2, QUIETEST)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        token = "error" if self.decibels > -1 else "warning" if self.decibels > -6 else "good"
        with QPainter(self) as painter:
            fill_rounded(painter, self.rect(), "track", radius=5)
            fill_rounded(
                painter,
                QRect(0, 0, round(self.width() * (1 - self.decibels / QUIETEST)), 10),
                token,
                radius=5,
            )


class Recorder(QWidget):
    recorded = Signal(object)  # The file.

    def __init__(self, scratch: Path) -> None:
        super().__init__()
        self._scratch = scratch
        self._device_ids: list[str] = []
        self._listing_task = LatestTask(self)
        self._watching_task = LatestTask(self)
        self.recording: Recording | None = None
        self.device = Combo("Microphone", ["Looking for microphones"])
        self.meter = LevelMeter()
        self.time = Label("0:00", "muted")
        self.record_button = button("Record", self.toggle, "accent")
        self.remark = WrappingLabel(role="warning")
        controls = row(self.record_button, self.meter, self.time, spacing=12)
        controls.setStretchFactor(self.meter, 1)
        column(self.device, controls, self.remark, on=self, spacing=12)
        self.record_button.setEnabled(False)
        self._listing_task.start(self._follow_devices())

    def toggle(self) -> None:
        if self.recording:
            self.recording.stop()
            return
        path = self._scratch / time.strftime("recording-%Y-%m-%d-%H%M%S.wav")
        self.recording = Recording(self._device_ids[self.device.currentIndex()], path)
        self.record_button.setText("Stop")
        self.remark.say("")
        self._watching_task.start(self._watch(self.recording))

    def hideEvent(self, event: QHideEvent) -> None:
        if self.recording and not event.spontaneous():
            self.recording.stop()

    async def _watch(self, recording: Recording) -> None:
        try:
            while not recording.is_over:
                await asyncio.sleep(0.05)
                peak = recording.take_peak()
                self.meter.show_peak(peak)
                self.time.setText(clock(recording.seconds) if recording.seconds else "Wait")
                if peak > 0.98:
                    self.remark.say("That was too loud. Move back from the microphone.")
        finally:
            recording.close()
        self.recording = None
        self.record_button.setText("Record")
        self.record_button.setEnabled(bool(self._device_ids))
        self.remark.say(
            "" if recording.is_whole else "The microphone has stopped, or another program holds it."
        )
        if recording.seconds:
            self.recorded.emit(recording.path)

    async def _follow_devices(self) -> None:
        async with aclosing(watch_microphones()) as changes:
            async for names in changes:
                self._show_devices(names)

    def _show_devices(self, names: dict[str, str]) -> None:
        chosen = self._device_ids[self.device.currentIndex()] if self._device_ids else None
        self._device_ids = list(names)
        self.device.clear()
        self.device.addItems(list(names.values()) or ["No microphone"])
        if chosen in names:
            self.device.setCurrentIndex(self._device_ids.index(chosen))
        self.record_button.setEnabled(bool(names or self.recording))
        self.remark.say("" if names else "There is no microphone. Plug one in, or import a recording.")
