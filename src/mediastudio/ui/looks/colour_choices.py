"""Choosing one colour: from a row of swatches, or by its code."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QColorDialog, QWidget

from mediastudio.timeline.caption_style import EXAMPLE_CODE, NAMED_COLOURS, colour_code
from mediastudio.ui.looks.tiles import RING, draw_ring
from mediastudio.ui.studio_link import LatestTask
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.buttons import IconButton, OnClick
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.layout import row

_SWATCH = 26
_LARGE_SWATCH = 34


class _Swatch(IconButton):
    """With no colour, it shows a plus."""

    def __init__(self, name: str, code: str, on_click: OnClick, side: int = _SWATCH) -> None:
        super().__init__("plus", name, on_click, side=side)
        self.setCheckable(True)
        self.code = code

    def _paint_face(self, painter: QPainter) -> None:
        if not self.code:
            super()._paint_face(painter)
            return
        draw_ring(painter, self.rect(), self, radius=self.width() / 2)
        painter.setPen(colour("track"))
        painter.setBrush(QColor(self.code))
        painter.drawEllipse(self.rect().adjusted(RING, RING, -RING, -RING))


class ColourChoices(QWidget):
    """Some of the named colours, and last a swatch for any other."""

    def __init__(self, purpose: str, names: Sequence[str], on_choice: Callable[[str], object]) -> None:
        super().__init__()
        self._purpose = purpose
        self._on_choice = on_choice
        self._code = ""
        self._asking = LatestTask(self)
        self.swatches = {name: self._named_swatch(name) for name in names}
        self.other = _Swatch(f"{purpose}: another…", "", lambda: self._asking.start(self._ask()))
        row(*self.swatches.values(), self.other, None, on=self, spacing=2)
        self.setFocusProxy(self.swatches[names[0]])

    def show_colour(self, code: str) -> None:
        self._code = code
        is_named = any(swatch.code == code for swatch in self.swatches.values())
        self.other.code = "" if is_named else code
        for swatch in (*self.swatches.values(), self.other):
            swatch.setChecked(bool(code) and swatch.code == code)
        self.update()

    def _named_swatch(self, name: str) -> _Swatch:
        code = NAMED_COLOURS[name]
        return _Swatch(f"{self._purpose}: {name}", code, lambda: self._on_choice(code))

    async def _ask(self) -> None:
        self.show_colour(self._code)  # The click has ticked the swatch, and the person may yet cancel.
        if code := await _ask_colour(self, self._purpose, self._code):
            self._on_choice(code)


class ColourEdit(QWidget):
    """A colour's code, which can be typed or pasted, beside a swatch that opens the colour chooser."""

    edited = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._asking = LatestTask(self)
        self.swatch = _Swatch(f"{name}: choose…", "", lambda: self._asking.start(self._ask()), _LARGE_SWATCH)
        self.swatch.setCheckable(False)
        self.edit = line_edit(name, EXAMPLE_CODE)
        self.edit.textEdited.connect(self._on_edited)
        self.setFocusProxy(self.edit)
        row(self.swatch, self.edit, on=self, spacing=2)

    @property
    def code(self) -> str:
        """Empty while the text is no colour."""
        return colour_code(self.edit.text()) or ""

    def show_colour(self, code: str) -> None:
        self.edit.setText(code)
        self._show_swatch()

    def _show_swatch(self) -> None:
        self.swatch.code = self.code
        self.swatch.update()

    def _on_edited(self) -> None:
        self._show_swatch()
        self.edited.emit()

    async def _ask(self) -> None:
        if code := await _ask_colour(self, self._name, self.code):
            self.show_colour(code)
            self.edited.emit()


async def _ask_colour(parent: QWidget, title: str, present: str) -> str:
    """Empty if the person cancels."""
    dialog = QColorDialog(QColor(present), parent)
    dialog.setWindowTitle(title)
    return dialog.currentColor().name() if await accepted(dialog) else ""
