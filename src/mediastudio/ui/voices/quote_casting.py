"""Casting quoted speech from the keyboard: a card under each quote whose speaker is a guess or unknown."""

import bisect
import functools

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import QLineEdit, QWidget

from mediastudio.library.amounts import counted
from mediastudio.ui.keys import with_keys
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.manuscript_view import ManuscriptView
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import ElidedLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.painting import fill_rounded
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.script import MOST_SPEAKERS
from mediastudio.voices.script_editing import make_quote, narrator_near

LONGEST_NAME = 40
DIGITS = 10
_OPEN = ("guessed", "unknown")


class _SpeakerNameBox(QLineEdit):
    """While it is empty, a digit is a choice and not part of a name."""

    digit_pressed = Signal(int)
    stepped = Signal(int)
    entered = Signal()
    left = Signal()
    undo_pressed = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="A digit or a name", maxLength=LONGEST_NAME)
        self.setFixedWidth(150)
        self.setToolTip("A digit or a name casts the quote. Enter confirms a guess, and Down skips it.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.text() and event.text().isdecimal():
            self.digit_pressed.emit(int(event.text()))
        elif not self.text() and event.matches(QKeySequence.StandardKey.Undo):
            self.undo_pressed.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)


class QuoteCasting(QObject):
    def __init__(self, draft: ScriptDraft, view: ManuscriptView, status_area: StatusArea) -> None:
        super().__init__(view)
        self._draft = draft
        self._view = view
        self._status_area = status_area
        self._open_places: list[int] = []
        self._choices: list[str] = []  # By digit.
        self._shown: tuple[object, ...] = ()
        self.count_button = button("", lambda: self.step(0), "warning-link")
        self.count_button.setToolTip(with_keys("Go to the next quote to cast (Alt+Q)"))
        self.count_button.hide()
        self.card = styled(QWidget(view.viewport()), "bare")
        self.card.hide()
        self.question = ElidedLabel(role="warning")
        self.name = _SpeakerNameBox()
        self.confirm_button = button("", self._enter)
        self.choice_buttons = [
            button("", functools.partial(self._cast_by_digit, digit), "value") for digit in range(DIGITS)
        ]
        for choice in self.choice_buttons:
            choice.setIconSize(QSize(10, 10))
        asking = row(
            self.question, None, self.name, self.confirm_button, button("Skip", lambda: self.step(1))
        )
        first_row = row(*self.choice_buttons[: DIGITS // 2], None, spacing=4)
        second_row = row(*self.choice_buttons[DIGITS // 2 :], None, spacing=4)
        column(asking, first_row, second_row, on=self.card, spacing=4)
        self.name.digit_pressed.connect(self._cast_by_digit)
        self.name.entered.connect(self._enter)
        self.name.stepped.connect(self.step)
        self.name.left.connect(view.setFocus)
        self.name.undo_pressed.connect(self._undo)
        self.name.textChanged.connect(self._show_confirm)
        view.card_sources.append(self._card_for)
        draft.edited.connect(self._count)

    def warning_for(self, places: range) -> str:
        first, stop = (bisect.bisect_left(self._open_places, at) for at in (places.start, places.stop))
        return f"{stop - first:,} to cast" if stop > first else ""

    def step(self, direction: int) -> None:
        """Goes to the next open quote with 1, the one before with -1, and the nearest with 0."""
        if not self._open_places:
            self._view.setFocus()
            self._status_area.say("Every quote has its speaker.")
            return
        index = bisect.bisect_left(self._open_places, self._view.place + (direction > 0)) - (direction < 0)
        place = self._open_places[index % len(self._open_places)]
        self._view.go_to(place)
        self._view.bring_into_view(place, room_below=self.card.height() + 60)
        self.name.clear()
        self.name.setFocus()

    def next_quote(self) -> None:
        self.step(1 if self.name.hasFocus() else 0)

    def make_quote(self) -> None:
        start, end = self._view.selection()
        line = self._view.lines()[start.place]
        if start.place != end.place or not line.text[start.offset : end.offset].strip():
            self._status_area.refuse("Select the words of the quote first, within what one voice says.")
        elif line.role == "heading":
            self._status_area.refuse("A heading is read by one voice.")
        else:
            self._view.apply(make_quote(self._view.lines(), start, end))
            self.step(0)

    def _count(self) -> None:
        lines = self._draft.script.lines
        self._open_places = [place for place, line in enumerate(lines) if line.attribution in _OPEN]
        self.count_button.setText(f"{counted(len(self._open_places), 'quote')} to cast")
        self.count_button.setVisible(bool(self._open_places))

    def _card_for(self, place: int) -> QWidget | None:
        line = self._view.lines()[place]
        if line.attribution not in _OPEN:
            return None
        self._choices = self._speakers_by_digit(place)
        if self._shown != (line, self._choices, colour("bar")):
            self._shown = (line, self._choices, colour("bar"))
            guess = f" Perhaps {line.speaker}." if line.attribution == "guessed" else ""
            self.question.setText(f"Who says {opening_of(line.text)}?{guess}")
            self.name.setAccessibleName(self.question.text())
            for digit, choice in enumerate(self.choice_buttons):
                choice.setVisible(digit < len(self._choices))
                if digit < len(self._choices):
                    choice.setText(f" {digit}  {menu_text(self._choices[digit], 13)}")
                    choice.setToolTip(tooltip(self._choices[digit]))
                    choice.setIcon(_dot(self._draft.colour_of(self._choices[digit])))
            self._show_confirm()
        return self.card

    def _speakers_by_digit(self, place: int) -> list[str]:
        """The narrator is 0. If the digits do not go round, those who speak on this page come first."""
        lines = self._view.lines()
        narrator = narrator_near(lines, place)
        others = [name for name in self._draft.speakers if name != narrator]
        if len(others) >= DIGITS:
            near = {lines[at].speaker for at in self._view.page}
            others.sort(key=lambda name: name not in near)
        return [narrator, *others][:DIGITS]

    def _meant_speaker(self) -> str:
        """Who Enter would cast: the guess, the speaker with a name or surname as typed, or a new one."""
        typed = " ".join(self.name.text().split())
        if not typed:
            line = self._view.current_line
            return line.speaker if line.attribution == "guessed" else ""
        known = sorted(self._draft.speakers, key=len)
        # A space after the name says that it is whole, so that "Ann" can be added beside "Anna".
        wanted = self.name.text().lstrip().casefold()
        by_start = [name for name in known if f"{name} ".casefold().startswith(wanted)]
        by_surname = [name for name in known if f" {wanted}" in name.casefold()]
        return next(iter(by_start + by_surname), typed)

    def _show_confirm(self) -> None:
        speaker = self._meant_speaker()
        verb = "Cast" if speaker in self._draft.speakers else "Add"
        self.confirm_button.setText(f"{verb} {menu_text(speaker, 20)} ↵")
        self.confirm_button.setVisible(bool(speaker))

    def _enter(self) -> None:
        if speaker := self._meant_speaker():
            self._cast(speaker)

    def _cast_by_digit(self, digit: int) -> None:
        if digit < len(self._choices):
            self._cast(self._choices[digit])

    def _cast(self, speaker: str) -> None:
        if speaker not in self._draft.speakers and len(self._draft.speakers) >= MOST_SPEAKERS:
            self._status_area.refuse(f"A script can have {MOST_SPEAKERS} speakers.")
            return
        self._draft.give_lines([self._view.place], speaker)
        self.step(1)

    def _undo(self) -> None:
        self._draft.undo()
        if self.card.isVisible():
            self.name.setFocus()


def _dot(token: str) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        fill_rounded(painter, picture.rect().adjusted(2, 2, -2, -2), token, radius=14)
    return QIcon(picture)


def opening_of(text: str) -> str:
    """A line's first few words, in quotation marks."""
    words = text.strip("“”\"‘’'«»„ ,.?!").split()
    return f"“{' '.join(words[:5])}{'…' * (len(words) > 5)}”"
