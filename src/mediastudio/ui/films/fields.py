"""The fields of a shot's form and of the film's. Each reads its value from the film and writes it back."""

import math
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QLineEdit, QWidget

from mediastudio.ui.editing.time_edit import read_time
from mediastudio.ui.looks.palette_picker import PalettePicker
from mediastudio.ui.looks.samples import TypefacePicker
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import OnClick, Switch
from mediastudio.ui.widgets.dragging import accept_file_drop, sources_in
from mediastudio.ui.widgets.inputs import Combo, Slider, TextBox
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import LayoutItem, column, row
from mediastudio.ui.widgets.picker_button import PickerButton

T = TypeVar("T")


class FilmField(QWidget):
    """A name above a control."""

    def __init__(self, name: str, control: QWidget, *beside_name: LayoutItem) -> None:
        super().__init__()
        self.label = Label(name, "field")
        column(row(self.label, None, *beside_name), control, on=self, spacing=6)
        self.setFocusProxy(control)

    def refresh(self) -> None:
        """Shows the film's value, and writes nothing back."""


def _is_undo_or_redo(event: QKeyEvent) -> bool:
    """A field leaves these to the film, whose history has what was typed too."""
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


class _FilmTextBox(TextBox):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_undo_or_redo(event):
            event.ignore()
        else:
            super().keyPressEvent(event)


class _FilmLineEdit(QLineEdit):
    def __init__(self, name: str, placeholder: str, longest: int) -> None:
        super().__init__(placeholderText=placeholder, maxLength=longest)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # A dropped file is for the film.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_undo_or_redo(event):
            event.ignore()
        else:
            super().keyPressEvent(event)


class ProseField(FilmField):
    def __init__(
        self, name: str, placeholder: str, read: Callable[[], str], write: Callable[[str], object]
    ) -> None:
        self.box = _FilmTextBox(name)
        super().__init__(name, self.box)
        self._read = read
        self.box.setPlaceholderText(placeholder)
        self.box.setUndoRedoEnabled(False)
        self.box.setFixedHeight(76)
        self.box.textChanged.connect(lambda: write(self.box.text()))

    def refresh(self) -> None:
        if self.box.text() != (text := self._read()):
            with QSignalBlocker(self.box):
                self.box.setPlainText(text)
            if self.box.hasFocus():
                self.box.moveCursor(QTextCursor.MoveOperation.End)


class LineField(FilmField):
    def __init__(
        self, name: str, placeholder: str, read: Callable[[], str], write: Callable[[str], object]
    ) -> None:
        self.edit = _FilmLineEdit(name, placeholder, longest=500)
        super().__init__(name, self.edit)
        self._read = read
        self.edit.textEdited.connect(write)

    def refresh(self) -> None:
        if self.edit.text() != (text := self._read()):
            self.edit.setText(text)


class SecondsField(FilmField):
    """An empty one gives None. It takes effect on Enter, or when the focus leaves."""

    def __init__(
        self, name: str, read: Callable[[], float | None], write: Callable[[float | None], object]
    ) -> None:
        self.edit = _FilmLineEdit(name, "", longest=20)
        super().__init__(name, self.edit)
        self._read = read
        self._write = write
        self.edit.setToolTip("Seconds, such as 4.5 or 1:15")
        self.edit.editingFinished.connect(self.commit)

    def refresh(self) -> None:
        if not (self.edit.hasFocus() and self.edit.isModified()):
            seconds = self._read()
            self.edit.setText("" if seconds is None else f"{round(seconds, 2):g} s")

    def commit(self) -> None:
        if not self.edit.isModified():
            return
        self.edit.setModified(False)
        text = self.edit.text().strip().removesuffix("s").strip()
        if not text:
            self._write(None)
        elif (milliseconds := read_time(text)) is not None:
            self._write(milliseconds / 1000)
        self.refresh()


class ChoiceField(FilmField, Generic[T]):
    def __init__(
        self, name: str, words: Mapping[T, str], read: Callable[[], T], write: Callable[[T], object]
    ) -> None:
        self.combo = Combo(name, list(words.values()))
        super().__init__(name, self.combo)
        self._values = list(words)
        self._read = read
        self.combo.activated.connect(lambda place: write(self._values[place]))

    def refresh(self) -> None:
        value = self._read()
        self.combo.setCurrentIndex(self._values.index(value) if value in self._values else -1)


class PaletteField(FilmField):
    def __init__(
        self, link: StudioLink, name: str, read: Callable[[], str], write: Callable[[str], object]
    ) -> None:
        self.picker = PalettePicker(link, name)
        super().__init__(name, self.picker)
        self._read = read
        self.picker.chosen.connect(write)

    def refresh(self) -> None:
        if self.picker.value != (palette := self._read()):
            self.picker.show_palette(palette)


class TypefaceField(FilmField):
    def __init__(
        self, link: StudioLink, name: str, read: Callable[[], str], write: Callable[[str], object]
    ) -> None:
        self.picker = TypefacePicker(link, name)
        super().__init__(name, self.picker)
        self._read = read
        self.picker.chosen.connect(write)

    def refresh(self) -> None:
        self.picker.mark(self._read())


class PercentField(FilmField):
    def __init__(
        self,
        name: str,
        read: Callable[[], float],
        write: Callable[[float], object],
        *,
        lowest: float = 0,
        highest: float = 1,
    ) -> None:
        self.slider = Slider(name)
        self._amount = Label(role="muted")
        super().__init__(name, self.slider, self._amount)
        self._read = read
        self.slider.setRange(math.ceil(lowest * 100), round(highest * 100))
        self.slider.valueChanged.connect(lambda percent: write(percent / 100))

    def refresh(self) -> None:
        self._amount.setText(f"{self._read():.0%}")
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(self._read() * 100))


class SwitchField(QWidget):
    def __init__(self, name: str, on_switch: Callable[[bool], object]) -> None:
        super().__init__()
        self.switch = Switch(name)
        self.switch.clicked.connect(on_switch)
        row(Label(name, "field"), None, self.switch, on=self)


class FileButton(PickerButton):
    """It names a file, and takes another that is dropped on it."""

    dropped = Signal(object)

    def __init__(self, name: str, on_click: OnClick) -> None:
        super().__init__(name, on_click)
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(sources_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped.emit(accept_file_drop(self, event))
