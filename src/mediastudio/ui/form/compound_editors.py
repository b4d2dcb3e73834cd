"""Editors that hold other fields: objects, tuples, lists and unions."""

import dataclasses
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent

from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import branch_for
from mediastudio.catalog.labels import choice_labels
from mediastudio.catalog.validation import unparsed
from mediastudio.ui.form.field_row import Editor, FieldRow
from mediastudio.ui.form.file_editor import FileEditor
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.dragging import accept_file_drop, sources_in
from mediastudio.ui.widgets.inputs import Combo
from mediastudio.ui.widgets.layout import column, discard, row, styled

MOST_SHOWN_ITEMS = 200  # A longer list is held whole, and edited as JSON.

_BRANCH_NAMES = {Kind.TEXT: "Text", Kind.FILE: "One file", Kind.LIST: "Several", Kind.JSON: "JSON"}
_BRANCH_NAMES |= {Kind.INTEGER: "Whole number", Kind.NUMBER: "Number", Kind.BOOLEAN: "On or off"}


class ObjectEditor(Editor):
    def _build(self) -> None:
        self._rows = [self.context.make_row(child, self.context, self) for child in self.field.children]
        self._others: dict[str, Any] = {}  # Keys that the schema does not name.
        for part in self._rows:
            part.edited.connect(self._emit_edited)
        self.setFocusProxy(self._rows[0] if self._rows else None)  # type: ignore[arg-type]
        if len(self._rows) <= 3 and all(_is_narrow(child) for child in self.field.children):
            line = row(on=self)
            for part in self._rows:
                line.addWidget(part, 1, Qt.AlignmentFlag.AlignTop)
        else:
            column(*self._rows, on=styled(self, "nested"), spacing=10, margins=(10, 2, 0, 2))

    def rows(self) -> dict[str | int, FieldRow]:
        return {part.field.name: part for part in self._rows}

    def value(self) -> Any:
        values = {name: part.value() for name, part in self.rows().items()}
        return {name: value for name, value in values.items() if value is not UNSET} | self._others

    def set_value(self, value: Any) -> None:
        self._others = dict(value) if isinstance(value, dict) else {}
        for part in self._rows:
            part.set_value(self._others.pop(part.field.name, UNSET))


class TupleEditor(ObjectEditor):
    def rows(self) -> dict[str | int, FieldRow]:
        return dict(enumerate(self._rows))

    def value(self) -> Any:
        values = [part.value() for part in self._rows]
        while values and values[-1] is UNSET:
            values.pop()
        return [unparsed("", "Required.") if value is UNSET else value for value in values] or UNSET

    def set_value(self, value: Any) -> None:
        values = iter(value if isinstance(value, list) else ())
        for part in self._rows:
            part.set_value(next(values, UNSET))


class ListEditor(Editor):
    def _build(self) -> None:
        self.items: list[FieldRow] = []
        self._item = self.field.children[0]
        self._column = column(spacing=8)
        self.add_button = button("+ Add", self._add_empty, "link")
        self.add_button.setAccessibleName(f"Add to {self.field.label}")
        self.setFocusProxy(self.add_button)
        self.setAcceptDrops(self._item.kind is Kind.FILE)
        column(self._column, self.add_button, on=self, spacing=6)

    def rows(self) -> dict[str | int, FieldRow]:
        return dict(enumerate(item for item in self.items if item.value() is not UNSET))

    def value(self) -> Any:
        return [value for item in self.items if (value := item.value()) is not UNSET]

    def set_value(self, value: Any) -> None:
        parts = value[:MOST_SHOWN_ITEMS] if isinstance(value, list) else []
        # An empty item gives a place to drop the first file or type the first entry. It is not sent.
        if self._item.kind is Kind.FILE or (self._item.kind is Kind.TEXT and self.field.required):
            parts = parts or [UNSET]
        for item in self.items[len(parts) :]:
            self._take_out(item)
        for place, part in enumerate(parts):
            (self.items[place] if place < len(self.items) else self._append()).set_value(part)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(sources_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self._take_files(accept_file_drop(self, event))

    def _take_files(self, sources: list[Any]) -> None:
        for source in sources[:MOST_SHOWN_ITEMS]:
            empty = next((item for item in self.items if item.value() is UNSET), None)
            editor = (empty or self._append()).editor
            assert isinstance(editor, FileEditor)
            editor.take([source])

    def _add_empty(self) -> None:
        self._append().setFocus()
        self.edited.emit()

    def _append(self) -> FieldRow:
        is_titled = self._item.kind is Kind.OBJECT
        item = self.context.make_row(self._item, self.context, self, "Item" if is_titled else "")
        item.edited.connect(self._emit_edited)
        remove = IconButton("minus-circle", f"Remove from {self.field.label}", lambda: self._remove(item))
        if isinstance(item.editor, FileEditor):
            item.editor.overflowed.connect(self._take_files)
        item.add_control(remove)
        self.items.append(item)
        self._column.addWidget(item)
        self._renumber()
        return item

    def _remove(self, item: FieldRow) -> None:
        self._take_out(item)
        self.edited.emit()

    def _take_out(self, item: FieldRow) -> None:
        self.items.remove(item)
        discard(item)
        self._renumber()

    def _renumber(self) -> None:
        for number, item in enumerate(self.items, 1):
            item.label.setText(f"Item {number}")
        self.add_button.setHidden(
            len(self.items) >= min(self.field.schema.get("maxItems", 1e9), MOST_SHOWN_ITEMS)
        )


class UnionEditor(Editor):
    """One list of the presets and the other shapes. Choosing a shape shows its editor below."""

    def _build(self) -> None:
        branches = self.field.children
        self._presets = [
            choice for branch in branches if branch.kind is Kind.CHOICE for choice in branch.choices
        ]
        self._shapes = [branch for branch in branches if branch.kind is not Kind.CHOICE]
        self._built: dict[int, FieldRow] = {}
        self.combo = Combo(
            self.field.label, choice_labels(self._presets) + [self._name(s) for s in self._shapes]
        )
        self.combo.setPlaceholderText("Choose" if self.field.required else "Not set")
        self.combo.currentIndexChanged.connect(self._on_chosen)
        self.combo.activated.connect(self._emit_edited)  # Choosing the default on purpose counts too.
        self.setFocusProxy(self.combo)
        self._column = column(self.combo, on=self, spacing=6)

    @property
    def shape_row(self) -> FieldRow | None:
        return self._built.get(self.combo.currentIndex())

    def rows(self) -> dict[str | int, FieldRow]:
        return self.shape_row.editor.rows() if self.shape_row else {}

    def value(self) -> Any:
        if self.shape_row:
            return self.shape_row.value()
        return self._presets[self.combo.currentIndex()] if self.combo.currentIndex() >= 0 else UNSET

    def set_value(self, value: Any) -> None:
        index = self._index_of(value)
        with QSignalBlocker(self.combo):
            self.combo.setCurrentIndex(index)
        if shape := self._show_shape(index):
            shape.set_value(value)

    def _index_of(self, value: Any) -> int:
        if value in self._presets:
            return self._presets.index(value)
        shapes = dataclasses.replace(self.field, children=tuple(self._shapes))
        shape = None if value is UNSET else branch_for(shapes, value)
        return -1 if shape is None else len(self._presets) + self._shapes.index(shape)

    def _name(self, shape: Field) -> str:
        if self._presets and len(self._shapes) == 1:
            return "Custom"
        return str(shape.schema.get("title") or _BRANCH_NAMES.get(shape.kind, "Fields"))

    def _on_chosen(self, index: int) -> None:
        is_new = index not in self._built
        shape = self._show_shape(index)
        if shape and is_new and shape.field.kind is Kind.OBJECT:
            # Choosing "Custom" means the numbers that are shown, so they are sent.
            shape.set_value(
                {part.name: part.default for part in shape.field.children if part.default is not UNSET}
            )
        self.edited.emit()

    def _show_shape(self, index: int) -> FieldRow | None:
        if index >= len(self._presets) and index not in self._built:
            self._built[index] = FieldRow(self._shapes[index - len(self._presets)], self.context, self, "")
            self._built[index].edited.connect(self._emit_edited)
            self._built[index].explain()
            self._column.addWidget(self._built[index])
        for built_index, shape in self._built.items():
            shape.setVisible(built_index == index)
        return self._built.get(index)


def _is_narrow(field: Field) -> bool:
    return field.kind in (Kind.INTEGER, Kind.NUMBER) and not field.suits_slider
