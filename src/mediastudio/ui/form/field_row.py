"""One field of a form: the base of its editor, and the row that adds a label and an error to that."""

import functools
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget, QWidgetAction

from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.validation import check
from mediastudio.errors import Location
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel, menu_text, tooltip
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import new_menu, pop_below


@dataclass(frozen=True)
class FormContext:
    link: StudioLink
    make_editor: "Callable[[Field, FormContext, QWidget], Editor]"
    make_row: "Callable[..., FieldRow]"  # It takes what `FieldRow` takes.
    root: Field
    values: Callable[[], dict[str, Any]]  # Gives the present values of the whole form.
    prompt: Field | None = None
    seed: Field | None = None
    last_seed: Callable[[], int | None] = lambda: None


class Editor(QFrame):
    edited = Signal()  # Emitted when the person edits, and never by `set_value`.

    def __init__(self, field: Field, context: FormContext, parent: QWidget) -> None:
        super().__init__(parent)
        self.field = field
        self.context = context
        self._build()

    def _build(self) -> None:
        """Makes the widgets."""

    def value(self) -> Any:
        """What is shown, or UNSET if that is nothing."""

    def set_value(self, value: Any) -> None:
        """Shows `value` as nearly as it can. UNSET empties the editor."""

    def rows(self) -> "dict[str | int, FieldRow]":
        """The rows inside, under the keys that their values have."""
        return {}

    def _emit_edited(self) -> None:
        self.edited.emit()


class FieldRow(QWidget):
    """It knows whether the person has set the field, since an optional one is sent only then."""

    edited = Signal()

    def __init__(self, field: Field, context: FormContext, parent: QWidget, label: str | None = None) -> None:
        """An empty `label` leaves out the header."""
        # The parent is given at once, because setting it later makes Qt restyle every child.
        super().__init__(parent)
        self.field = field
        self.editor = context.make_editor(field, context, self)
        self.editor.edited.connect(self._on_edited)
        self.setFocusProxy(self.editor)
        self._default = UNSET if field is context.seed else field.default
        self._is_set = False
        # A value that the editor cannot show exactly, such as null. It stands until the person edits.
        self.held: Any = UNSET
        self._advice = ""
        self._remark: WrappingLabel | None = None
        self._reset: IconButton | None = None
        self._column = column(on=self, spacing=4)
        self.header = row(spacing=3)
        self._body = row(spacing=4)
        self.label = ElidedLabel(label or field.label, "field")
        if label != "":
            self._add_header(marked=field.required and label is None)
        if field.kind is Kind.BOOLEAN and label != "":
            self.header.addWidget(self.editor)
        else:
            self._column.addLayout(self._body)
            self._body.addWidget(self.editor, 1)
        self.editor.set_value(self._default)

    @property
    def remark(self) -> str:
        return self._remark.text() if self._remark else ""

    def value(self) -> Any:
        if self.held is not UNSET:
            return self.held
        if not self._is_set and not self.field.required:
            return UNSET
        shown = self.editor.value()
        # Clearing a text that has a default, such as a negative prompt, means "none" and not "the default".
        is_cleared = shown is UNSET and self._is_set and self.field.kind is Kind.TEXT
        return "" if is_cleared and self._default_is_full else shown

    def set_value(self, value: Any) -> None:
        self.held = UNSET
        self.editor.set_value(self._default if value is UNSET else UNSET if value is None else value)
        self._mark(value is not UNSET)
        if value is not UNSET and not _is_same(self.value(), value):
            self.held = value
        self.clear_problem()

    def enter(self, value: Any) -> None:
        """Sets a value on the person's behalf."""
        self.set_value(value)
        self.edited.emit()

    def explain(self) -> None:
        """Shows the description in place, for a row that has no header to offer it."""
        if self.field.description:
            self._column.addWidget(WrappingLabel(self.field.description[:300], "muted"))

    def advise(self, text: str) -> None:
        """Shows a remark that stays for as long as the row has no problem."""
        if text != self._advice:
            self._advice = text
            self.clear_problem()

    def add_control(self, control: QWidget) -> None:
        (self.header if self.header.count() else self._body).addWidget(control)

    def show_problem(self, location: Location, message: str) -> "FieldRow":
        """Shows the message at the innermost row that exists, and returns that row."""
        if location and (inner := self.editor.rows().get(location[0])):
            return inner.show_problem(location[1:], message)
        self._say(f"{'.'.join(map(str, location))}: {message}" if location else message, "error")
        return self

    def clear_problem(self) -> None:
        is_hidden = (
            self.held is not UNSET and self.held not in ("", [], {}) and self.editor.value() != self.held
        )
        if is_hidden:
            self._say(f"Sends {json.dumps(self.held, ensure_ascii=False)[:120]}", "muted")
        else:
            self._say(self._advice, "muted")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F1 and self.header.count():
            self.open_menu()
        else:
            event.ignore()

    def open_menu(self) -> QMenu:
        menu = new_menu(self)
        about = " ".join(filter(None, [self.field.description, self.field.schema.get("limit_description")]))
        menu.addAction(_note(menu, f"{about[:900]}\n\nKey: {self.field.name}".strip()))
        for example in self._examples():
            words = example if isinstance(example, str) else json.dumps(example, ensure_ascii=False)
            menu.addAction(f"Example: {menu_text(words, 50)}", functools.partial(self.enter, example))
        if self.field.nullable and self._default is not UNSET:
            menu.addAction("Send null instead of the default", lambda: self.enter(None))
        menu.addAction("Reset", lambda: self.enter(UNSET)).setEnabled(self._is_set)
        pop_below(menu, self.label)
        return menu

    @property
    def _default_is_full(self) -> bool:
        return self._default not in (UNSET, "", [], {})

    def _add_header(self, marked: bool) -> None:
        self.label.setToolTip(tooltip(self.field.description))
        self.editor.setAccessibleDescription(self.field.description)
        self.header.addWidget(self.label)
        if marked:
            self.header.addWidget(Label("*", "star"))
        self.header.addStretch(1)
        self._more = IconButton("dots-three", "About, examples and reset (F1)", self.open_menu, side=20)
        self._more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.header.addWidget(self._more)
        self._column.addLayout(self.header)

    def _examples(self) -> list[Any]:
        # Example files are on someone else's server, and some examples break their own schema.
        usable = (
            e for e in self.field.examples if not _has_files(self.field) and not check(self.field.schema, e)
        )
        return list(usable)[:8]

    def _on_edited(self) -> None:
        self.held = UNSET
        self._mark(self._default_is_full or self.editor.value() not in (UNSET, [], {}))
        self.clear_problem()
        self.edited.emit()

    def _mark(self, is_set: bool) -> None:
        self._is_set = is_set
        can_reset = is_set and not self.field.required and self.field.kind is not Kind.FILE
        if can_reset and self._reset is None and self.header.count():
            self._reset = IconButton("arrow-counter-clockwise", "Reset", lambda: self.enter(UNSET), side=20)
            self._reset.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.header.insertWidget(self.header.indexOf(self._more), self._reset)
        if self._reset:
            self._reset.setVisible(can_reset)

    def _say(self, text: str, role: str) -> None:
        if text and self._remark is None:
            remark = WrappingLabel()
            self._column.addWidget(remark)
            self._remark = remark
        if self._remark:
            self._remark.say(text, role)


def _is_same(first: Any, second: Any) -> bool:
    """Python's == would take 1, 1.0 and True for the same."""
    return first is not UNSET and json.dumps(first, sort_keys=True) == json.dumps(second, sort_keys=True)


def _has_files(field: Field) -> bool:
    return field.kind is Kind.FILE or any(_has_files(child) for child in field.children)


def _note(menu: QMenu, text: str) -> QWidgetAction:
    words = WrappingLabel(text, "muted")
    words.setContentsMargins(12, 8, 12, 8)
    words.setFixedWidth(340)
    words.setFixedHeight(words.heightForWidth(340))
    action = QWidgetAction(menu)
    action.setDefaultWidget(words)
    return action
