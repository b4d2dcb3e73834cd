"""Editors for text, numbers, switches, choices and JSON."""

import json
import math
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QTextCursor

from mediastudio.catalog.fields import UNSET, Kind
from mediastudio.catalog.labels import choice_labels
from mediastudio.catalog.parsing import parse_json, parse_number, parse_text
from mediastudio.catalog.schema import is_number
from mediastudio.catalog.validation import Unparsed
from mediastudio.ui.form.field_row import Editor
from mediastudio.ui.widgets.buttons import Switch, button
from mediastudio.ui.widgets.inputs import Combo, Slider, TextBox, line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row

LONG_LIST = 24


def as_text(value: Any) -> str:
    return "" if value is UNSET or value is None else value if isinstance(value, str) else json.dumps(value)


def json_text(value: Any) -> str:
    return value if isinstance(value, Unparsed) else json.dumps(value, indent=2, ensure_ascii=False)


class LineEditor(Editor):
    def _build(self) -> None:
        self.edit = line_edit(self.field.label)
        self.edit.textEdited.connect(self._emit_edited)
        self.setFocusProxy(self.edit)
        self.line = row(self.edit, on=self)

    def value(self) -> Any:
        return self.edit.text() or UNSET

    def set_value(self, value: Any) -> None:
        self.edit.setText(as_text(value))
        self.edit.setCursorPosition(0)


class ProseEditor(Editor):
    def _build(self) -> None:
        self.box = TextBox(self.field.label)
        self.box.setFixedHeight(128 if self.field is self.context.prompt else 68)
        self.box.textChanged.connect(self._emit_edited)
        self.setFocusProxy(self.box)
        row(self.box, on=self)

    def value(self) -> Any:
        return self.box.text() or UNSET

    def set_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.box.setPlainText(as_text(value))
        self.box.moveCursor(QTextCursor.MoveOperation.End)


class SuggestingEditor(Editor):
    """Free text with a list to pick from. Examples are often the only list of a model's voices."""

    def _build(self) -> None:
        self.combo = Combo(
            self.field.label, [e for e in self.field.examples if isinstance(e, str)], searchable=True
        )
        self.combo.editTextChanged.connect(self._emit_edited)
        self.setFocusProxy(self.combo)
        row(self.combo, on=self)

    def value(self) -> Any:
        return self.combo.currentText() or UNSET

    def set_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.combo.setCurrentIndex(self.combo.findText(as_text(value)))
            self.combo.setEditText(as_text(value))


class NumberEditor(LineEditor):
    """A text box, since Qt's spin boxes hold only 32 bits."""

    def _build(self) -> None:
        super()._build()
        low, high = self.field.bounds
        if low is not None and high is not None:
            span = f"{low:,} to {high:,}"
            self.edit.setPlaceholderText(span if self.field.required else f"Automatic, or {span}")

    def value(self) -> Any:
        text = self.edit.text()
        return parse_number(text, self.field.kind is Kind.INTEGER) if text.strip() else UNSET


class SeedEditor(NumberEditor):
    def _build(self) -> None:
        super()._build()
        self.edit.setPlaceholderText("Random")
        self.use_last = button("Use last", self._use_last)
        self.line.addWidget(self.use_last)
        self.refresh()

    def refresh(self) -> None:
        last = self.context.last_seed()
        self.use_last.setEnabled(last is not None)
        self.use_last.setToolTip("Nothing has been made with a seed yet" if last is None else str(last))

    def _use_last(self) -> None:
        self.set_value(self.context.last_seed())
        self.edited.emit()


class SliderEditor(NumberEditor):
    def _build(self) -> None:
        super()._build()
        low, high = (Decimal(str(end)) for end in self.field.bounds)
        fine = 1 if self.field.kind is Kind.INTEGER else 10 ** math.ceil(math.log10((high - low) / 400))
        self._step = Decimal(str(self.field.schema.get("multipleOf", self.field.schema.get("step", fine))))
        # Positions count steps from zero, so that each is a round number. An excluded end is left out.
        first = math.ceil(low / self._step)
        last = math.floor(high / self._step)
        first += first * self._step == Decimal(str(self.field.schema.get("exclusiveMinimum", "inf")))
        last -= last * self._step == Decimal(str(self.field.schema.get("exclusiveMaximum", "inf")))
        self._first = first
        self._stride = max(1, (last - first) // 100_000)
        self.slider = Slider(self.field.label)
        self.slider.setRange(0, (last - first) // self._stride)
        self.slider.valueChanged.connect(self._slid)
        self.edit.textEdited.connect(self._follow_text)
        self.edit.setPlaceholderText("")
        self.edit.setFixedWidth(60)
        self.edit.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.line.insertWidget(0, self.slider)

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        self._follow_text()

    def _slid(self, position: int) -> None:
        self.edit.setText(f"{((self._first + position * self._stride) * self._step).normalize():f}")
        self.edited.emit()

    def _follow_text(self) -> None:
        value = self.value()
        if is_number(value):
            position = (round(Decimal(str(value)) / self._step) - self._first) // self._stride
            with QSignalBlocker(self.slider):
                self.slider.setValue(max(0, min(self.slider.maximum(), position)))


class PercentEditor(Editor):
    """A share such as 0.25, shown as 25%."""

    def _build(self) -> None:
        low, high = self.field.bounds
        self.slider = Slider(self.field.label)
        self.slider.setRange(math.ceil(low * 100), math.floor(high * 100))
        self.slider.valueChanged.connect(self._show_amount)
        self.slider.valueChanged.connect(self._emit_edited)
        self.amount = Label(role="muted")
        self.amount.setFixedWidth(36)
        self.amount.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setFocusProxy(self.slider)
        row(self.slider, self.amount, on=self)

    def value(self) -> Any:
        return self.slider.value() / 100

    def set_value(self, value: Any) -> None:
        low, high = self.field.bounds
        with QSignalBlocker(self.slider):
            self.slider.setValue(round(100 * max(low, min(high, value))) if is_number(value) else 0)
        self._show_amount()

    def _show_amount(self) -> None:
        self.amount.setText(f"{self.slider.value()}%")


class SwitchEditor(Editor):
    def _build(self) -> None:
        self.switch = Switch(self.field.label)
        self.switch.clicked.connect(self._emit_edited)
        self.setFocusProxy(self.switch)
        row(self.switch, None, on=self)

    def value(self) -> Any:
        return self.switch.isChecked()

    def set_value(self, value: Any) -> None:
        self.switch.setChecked(value is True)


class ChoiceEditor(Editor):
    """Choices stay in Python: Qt would turn `"5"` and `5`, or a very large number, into something else."""

    def _build(self) -> None:
        self._choices = self.field.choices
        self._labels = choice_labels(self._choices)
        self.combo = Combo(self.field.label, self._labels, searchable=len(self._choices) > LONG_LIST)
        self.combo.setPlaceholderText("Choose" if self.field.required else "Not set")
        if edit := self.combo.lineEdit():
            edit.setPlaceholderText(f"Search {len(self._choices):,} choices")
        self.combo.currentTextChanged.connect(self._emit_edited)
        self.combo.activated.connect(self._emit_edited)
        self.setFocusProxy(self.combo)
        row(self.combo, on=self)

    def value(self) -> Any:
        text = self.combo.currentText()
        if text in self._labels:
            return self._choices[self._labels.index(text)]
        return parse_text(self.field, text) if text else UNSET

    def set_value(self, value: Any) -> None:
        if value is UNSET and self.field.required and len(self._choices) == 1:
            value = self._choices[0]
        elif value is not UNSET and value not in self._choices:
            # Some schemas give the number 4 as the default of a choice that lists the text "4".
            value = parse_text(self.field, as_text(value))
        index = self._choices.index(value) if value in self._choices else -1
        with QSignalBlocker(self):
            self.combo.setCurrentIndex(index)
            self.combo.setEditText(self._labels[index] if index >= 0 else as_text(value))


class JsonEditor(Editor):
    def _build(self) -> None:
        self.box = TextBox(self.field.label, "code")
        self.box.setFixedHeight(84)
        self.box.textChanged.connect(self._emit_edited)
        self.setFocusProxy(self.box)
        column(self.box, WrappingLabel(f"{self.field.note} Write it as JSON.", "muted"), on=self, spacing=4)

    def value(self) -> Any:
        return parse_json(self.box.text()) if self.box.text().strip() else UNSET

    def set_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.box.setPlainText("" if value is UNSET else json_text(value))
