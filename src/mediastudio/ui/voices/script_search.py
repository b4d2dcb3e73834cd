"""Finding words anywhere in the open script."""

import bisect
import itertools
import re
from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.script_text import ScriptText, WordMark
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.search_box import SearchBox
from mediastudio.voices.script import Line
from mediastudio.voices.script_editing import Lines, TextSpot

MOST_MATCHES = 10_000
_ALIKE = ("'’‘", '"“”')  # A keyboard has the first of each, and a book the others.


class _ScriptSearchBox(SearchBox):
    stepped_back = Signal()
    left = Signal()

    def sizeHint(self) -> QSize:
        return QSize(220, super().sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.key() == Qt.Key.Key_Up or (
            is_enter and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.stepped_back.emit()
            return
        super().keyPressEvent(event)
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()


class ScriptSearch(QWidget):
    """It looks in the whole script as one text, so a phrase is found across the voices of a paragraph."""

    def __init__(self, draft: ScriptDraft, view: ScriptText) -> None:
        super().__init__()
        self._draft = draft
        self._view = view
        self._searched: tuple[Lines, str] = ((), "")
        self._starts: list[int] = []  # Where each line starts in the whole text.
        self._matches: list[tuple[int, int]] = []
        self.box = _ScriptSearchBox("Find in the script")
        self.box.setMinimumWidth(96)
        self.count = Label(role="muted")
        self.previous_button = IconButton("caret-up", "Previous match", lambda: self.step(-1))
        self.next_button = IconButton("caret-down", "Next match", lambda: self.step(1))
        row(self.box, self.previous_button, self.next_button, self.count, on=self, spacing=4)
        self.box.textChanged.connect(lambda: self.step(0))
        self.box.entered.connect(lambda: self.step(1))
        self.box.stepped_down.connect(lambda: self.step(1))
        self.box.stepped_back.connect(lambda: self.step(-1))
        self.box.left.connect(view.setFocus)
        draft.opened.connect(self.box.clear)
        draft.takes.changed.connect(self._recount)
        view.caret_moved.connect(self._follow_caret)
        view.mark_sources.append(self._marks)
        self._show_count()

    def step(self, direction: int) -> None:
        """Selects the next match with 1, the one before with -1, and the nearest from the caret with 0."""
        self._search()
        if self._matches:
            start, end = self._view.selection()
            is_past = direction > 0 and start != end
            index = bisect.bisect_left(self._matches, (self._index_of(start) + is_past, 0))
            first, last = self._matches[(index - (direction < 0)) % len(self._matches)]
            self._view.select(self._spot_at(first), self._spot_at(last))
        self._show_count()
        self._view.refresh()

    def _follow_caret(self) -> None:
        if self._matches and self._searched[0] is self._draft.script.lines:
            self._show_count()

    def _recount(self) -> None:
        if self.box.text() and self._view.isVisible() and self._searched[0] is not self._draft.script.lines:
            self._search()
            self._show_count()
            self._view.refresh()

    def _search(self) -> None:
        lines = self._draft.script.lines
        query = self.box.text()
        if self._searched[0] is lines and self._searched[1] == query:
            return
        self._searched = (lines, query)
        self._matches = []
        if query.strip():
            text = "".join([(" " if line.role == "run_on" else "\n") + line.text for line in lines])
            self._starts = list(itertools.accumulate((len(line.text) + 1 for line in lines), initial=1))
            found = re.finditer("".join(map(_pattern_for, query)), text, re.IGNORECASE)
            self._matches = [match.span() for match in itertools.islice(found, MOST_MATCHES)]

    def _show_count(self) -> None:
        has_query = bool(self.box.text().strip())
        words = "No match"
        if self._matches:
            total = f"{len(self._matches):,}" + "+" * (len(self._matches) == MOST_MATCHES)
            selected = tuple(map(self._index_of, self._view.selection()))
            index = bisect.bisect_left(self._matches, selected)
            is_on_one = self._matches[index : index + 1] == [selected]
            words = f"{index + 1:,} of {total}" if is_on_one else f"{total} found"
        self.count.setText(words if has_query else "")
        for part in (self.count, self.previous_button, self.next_button):
            part.setVisible(has_query)

    def _marks(self, place: int, line: Line) -> Iterator[WordMark]:
        searched = self._searched[0]
        if not self._matches or place >= len(searched) or searched[place].text != line.text:
            return
        start = self._starts[place]
        end = start + len(line.text)
        first = bisect.bisect(self._matches, start, key=lambda match: match[1])
        stop = bisect.bisect_left(self._matches, end, key=lambda match: match[0])
        for match_start, match_end in self._matches[first:stop]:
            yield WordMark(max(match_start, start) - start, min(match_end, end) - start, fill="found")

    def _index_of(self, spot: TextSpot) -> int:
        return self._starts[spot.place] + spot.offset

    def _spot_at(self, index: int) -> TextSpot:
        place = max(0, bisect.bisect(self._starts, index) - 1)
        return TextSpot(place, max(0, index - self._starts[place]))


def _pattern_for(character: str) -> str:
    return next((f"[{signs}]" for signs in _ALIKE if character in signs), re.escape(character))
