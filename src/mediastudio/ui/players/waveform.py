"""A waveform drawn from stored peaks, which shows the position and seeks on a click."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPen, QResizeEvent

from mediastudio.ui.theme.theme import colour

PITCH = 5


class Waveform(pg.PlotWidget):  # type: ignore[misc]
    sought = Signal(float)  # A fraction of the whole.

    def __init__(self) -> None:
        self._peaks = self._bars = np.zeros(0)
        self._fraction = 0.0
        self._heard = -1
        super().__init__(background=None, enableMenu=False)
        self.setProperty("role", "bare")
        self.setAccessibleName("Waveform")
        self.setMinimumHeight(40)
        self.setMaximumHeight(180)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        for side in ("left", "bottom"):
            self.hideAxis(side)
        self.setRange(xRange=(0, 1), yRange=(-1.05, 1.05), padding=0)
        self._curves = [pg.PlotCurveItem(connect="pairs", antialias=True) for _ in range(2)]
        for curve in self._curves:
            self.addItem(curve)

    def show_peaks(self, peaks: bytes) -> None:
        levels = np.frombuffer(peaks, np.uint8).astype(float)
        self._peaks = levels / levels.max(initial=1)
        self._fraction = 0
        self._fit_bars()

    def show_position(self, fraction: float) -> None:
        self._fraction = fraction
        heard = round(fraction * len(self._bars))
        if heard == self._heard or not len(self._bars):
            return
        self._heard = heard
        x = np.repeat((np.arange(len(self._bars)) + 0.5) / len(self._bars), 2)
        y = np.column_stack([-self._bars, self._bars]).ravel()
        parts = (slice(heard * 2), slice(heard * 2, None))
        for curve, part, token in zip(self._curves, parts, ("bar", "faint"), strict=True):
            pen = QPen(colour(token), 3, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
            pen.setCosmetic(True)
            curve.setData(x[part], y[part], pen=pen)

    def sizeHint(self) -> QSize:
        return QSize(160, 90)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_bars()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._fit_bars()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.sought.emit(min(1.0, max(0.0, event.position().x() / self.width())))

    def _fit_bars(self) -> None:
        if len(self._peaks):
            count = max(1, self.viewport().width() // PITCH)
            starts = np.linspace(0, len(self._peaks), count, endpoint=False).astype(int)
            self._bars = np.maximum.reduceat(self._peaks, starts).clip(0.004)
            self._heard = -1
            self.show_position(self._fraction)
