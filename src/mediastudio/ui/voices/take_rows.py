"""Lettered sounds, of which one is current, to be compared from the keyboard."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from mediastudio.ui.sound.speaker import Speaker
from mediastudio.ui.voices.take_row import TakeRow
from mediastudio.ui.widgets.layout import discard
from mediastudio.voices.audition import LETTERS
from mediastudio.voices.sounds import common_loudness

ONE_COLUMN = 4


class TakeRows(QWidget):
    current_changed = Signal()

    def __init__(self, speaker: Speaker, extras: Callable[[int], list[QWidget]] = lambda _place: []) -> None:
        super().__init__()
        self.rows: list[TakeRow] = []
        self.current = 0
        self._speaker = speaker
        self._extras = extras
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Samples. A letter plays that one, and Space plays or stops.")

    def set_count(self, count: int) -> None:
        if count == len(self.rows):
            return
        while self.rows:
            discard(self.rows.pop())
        height = count if count <= ONE_COLUMN else -(-count // 2)
        for place in range(count):
            self.rows.append(made := TakeRow(self._speaker, LETTERS[place], *self._extras(place)))
            made.fit(count >= ONE_COLUMN)
            made.chosen.connect(lambda place=place: self.choose(place))
            self._grid.addWidget(made, place % height, place // height)
        self._mark(min(self.current, max(0, count - 1)))
        self.setVisible(bool(count))

    def match_loudness(self, is_matched: bool = True) -> None:
        level = common_loudness([each.wave.sound for each in self.rows if each.wave.sound])
        for each in self.rows:
            each.gain = each.wave.sound.gain_to(level) if each.wave.sound and is_matched else 1

    def choose(self, place: int, play: bool = False) -> None:
        self._mark(place)
        self.setFocus()
        self.current_changed.emit()
        if play:
            self.rows[place].play()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        if not self.rows or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        elif 0 <= (place := event.key() - Qt.Key.Key_A) < len(self.rows):
            self.choose(place, play=True)
        elif step := steps.get(Qt.Key(event.key())):
            self.choose((self.current + step) % len(self.rows), play=True)
        elif event.key() == Qt.Key.Key_Space:
            self.rows[self.current].toggle()
        else:
            event.ignore()

    def _mark(self, current: int) -> None:
        self.current = current
        for place, each in enumerate(self.rows):
            each.mark(place == current)
