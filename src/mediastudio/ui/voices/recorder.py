"""A record button with a level meter and a clock."""

import asyncio
import math
import time
from pathlib import Path

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtMultimedia import QMediaDevices
from PySide6.QtWidgets import QWidget

from mediastudio.ui.sound.microphone import Recording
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
        self._devices = QMediaDevices(self)
        self._watching_task = LatestTask(self)
        self.recording: Recording | None = None
        self.device = Combo("Microphone", [])
        self.meter = LevelMeter()
        self.time = Label("0:00", "muted")
        self.record_button = button("Record", self.toggle, "accent")
        self.remark = WrappingLabel(role="warning")
        controls = row(self.record_button, self.meter, self.time, spacing=12)
        controls.setStretchFactor(self.meter, 1)
        column(self.device, controls, self.remark, on=self, spacing=12)
        self._devices.audioInputsChanged.connect(self._list_devices)
        self._list_devices()

    def toggle(self) -> None:
        if self.recording:
            self.recording.stop()
            return
        path = self._scratch / time.strftime("recording-%Y-%m-%d-%H%M%S.wav")
        self.recording = Recording(bytes(self._inputs[self.device.currentIndex()].id().data()), path)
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
        self.remark.say(
            "" if recording.is_whole else "The microphone has stopped, or another program holds it."
        )
        if recording.seconds:
            self.recorded.emit(recording.path)

    def _list_devices(self) -> None:
        self._inputs = sorted(self._devices.audioInputs(), key=lambda device: not device.isDefault())
        self.device.clear()
        self.device.addItems([device.description() for device in self._inputs] or ["No microphone"])
        self.record_button.setEnabled(bool(self._inputs or self.recording))
        self.remark.say("" if self._inputs else "There is no microphone. Plug one in, or import a recording.")
