"""Lettered sounds to compare and choose from, each a row with its waveform and perhaps a rating."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from mediastudio.ui.theme.icons import draw_icon
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import IconButton, OnClick
from mediastudio.ui.widgets.labels import ElidedLabel, Label, tooltip
from mediastudio.ui.widgets.layout import discard, restyle, row, styled
from mediastudio.ui.widgets.painting import draw_play, draw_sound, draw_text, set_font_size
from mediastudio.voices.audition import LETTERS
from mediastudio.voices.sound_cue import SoundCue
from mediastudio.voices.sounds import Sound, common_loudness

ONE_COLUMN = 4
STAR_WIDTH = 16
ROOMY_WIDTH = 340


class PlayCircle(IconButton):
    def __init__(self, name: str, on_click: OnClick) -> None:
        super().__init__("", name, on_click, 30)
        self.is_playing = False

    def show_playing(self, is_playing: bool) -> None:
        if is_playing != self.is_playing:
            self.is_playing = is_playing
            self.update()

    def _paint_face(self, painter: QPainter) -> None:
        draw_play(painter, self.rect(), self.is_playing)


class Stars(QWidget):
    rated = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(5 * STAR_WIDTH, 24)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.show_count(0)

    def show_count(self, count: int) -> None:
        self.count = count
        self.setAccessibleName(f"{count} of 5 stars")
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        count = min(5, int(event.position().x()) // STAR_WIDTH + 1)
        self.rated.emit(0 if count == self.count else count)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for star in range(5):
                box = QRect(star * STAR_WIDTH, 0, STAR_WIDTH, self.height())
                draw_icon(painter, box, "star-fill", "warning" if star < self.count else "faint", size=14)


class _TakeWaveform(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sound: Sound | None = None
        self.heard: float | None = None
        self.words = ""
        self.token = "muted"
        self.setMinimumWidth(12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.sound:
                draw_sound(painter, self.rect().adjusted(0, 3, 0, -3), self.sound, self.heard)
            else:
                set_font_size(painter, 12)
                draw_text(painter, self.rect(), self.words, self.token)


class TakeRow(QFrame):
    chosen = Signal()  # Emitted on a click, which also plays the sound.

    def __init__(self, speaker: Speaker, letter: str, *extras: QWidget) -> None:
        super().__init__()
        self._speaker = speaker
        self.gain = 1.0
        self.play_button = PlayCircle(f"Play {letter}", self._on_button)
        self.name = ElidedLabel()
        self.wave = _TakeWaveform()
        mark = Label(letter, "heading")
        mark.setFixedWidth(12)
        self._line = row(
            self.play_button,
            mark,
            self.name,
            self.wave,
            *extras,
            on=styled(self, "take"),
            spacing=10,
            margins=(10, 2, 8, 2),
        )
        self._line.setStretchFactor(self.wave, 1)
        speaker.moved.connect(self._show_position)

    def show_take(self, name: str, sound: Sound | None, words: str = "", is_warning: bool = False) -> None:
        """`words` stand in for a sound that is not there."""
        self.name.setText(name)
        self.name.setVisible(bool(name))
        self.wave.sound = sound
        self.wave.words = words
        self.wave.token = "error" if is_warning else "muted"
        self.setToolTip(tooltip(f"{name}\n{words}".strip()))
        self.setAccessibleName(f"{self.play_button.accessibleName()}. {name} {words}")
        self.wave.update()

    def fit(self, is_crowded: bool) -> None:
        self.setFixedHeight(38 if is_crowded else 50)
        self.name.setFixedWidth(76 if is_crowded else 112)

    def mark(self, is_current: bool) -> None:
        restyle(self, "chosen", is_current)

    def play(self) -> None:
        if sound := self.wave.sound:
            self._speaker.play(id(self), SoundCue(sound.path, self.gain))

    def toggle(self) -> None:
        if self.play_button.is_playing:
            self._speaker.hold()
        else:
            self.play()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._line.setSpacing(10 if self.width() >= ROOMY_WIDTH else 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit()
        self.play()

    def _on_button(self) -> None:
        self.chosen.emit()
        self.toggle()

    def _show_position(self) -> None:
        heard = self._speaker.seconds_into(id(self))
        if heard != self.wave.heard:
            self.wave.heard = heard
            self.play_button.show_playing(heard is not None)
            self.wave.update()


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
            made = TakeRow(self._speaker, LETTERS[place], *self._extras(place))
            self.rows.append(made)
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
