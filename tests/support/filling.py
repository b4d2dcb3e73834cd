"""Fills any form through its widgets, with values that its schema allows."""

import math
from fractions import Fraction

from hypothesis import find, strategies

from mediastudio.catalog.fields import Kind
from mediastudio.catalog.validation import check
from mediastudio.ui.form import compound_editors as compound
from mediastudio.ui.form import simple_editors as simple
from mediastudio.ui.form.file_editor import FileEditor


def fill(row, chance):
    editor = row.editor
    if isinstance(editor, compound.ObjectEditor):
        for part in editor.rows().values():
            fill(part, chance)
    elif isinstance(editor, compound.ListEditor):
        _fill_list(editor, chance)
    elif isinstance(editor, compound.UnionEditor | simple.ChoiceEditor):
        editor.combo.setCurrentIndex(chance.randrange(editor.combo.count()))
        editor.combo.activated.emit(editor.combo.currentIndex())
        if shape := getattr(editor, "shape_row", None):
            fill(shape, chance)
            shape.edited.emit()
    elif isinstance(editor, simple.SwitchEditor):
        editor.switch.click()
    elif isinstance(editor, simple.SliderEditor):
        others = [n for n in (0, editor.slider.maximum()) if n != editor.slider.value()]
        editor.slider.setValue(chance.choice(others))
    else:
        _type(editor, _text_for(editor, chance))


def _fill_list(editor, chance):
    schema = editor.field.schema
    count = max(
        schema.get("minItems", 0), 1 if schema.get("uniqueItems") else min(2, schema.get("maxItems", 2))
    )
    editor.set_value([])
    while len(editor.items) < count:
        editor.add_button.click()
    for item in editor.items:
        fill(item, chance)


def _type(editor, text):
    if hasattr(editor, "box"):
        editor.box.setPlainText(text)
    elif hasattr(editor, "combo"):
        editor.combo.setEditText(text)
    else:
        editor.edit.selectAll()
        editor.edit.insert(text)


def _text_for(editor, chance):
    field = editor.field
    if isinstance(editor, simple.JsonEditor):
        return '{"weight": 1}'
    if isinstance(editor, FileEditor):
        return f"https://files.invalid/{chance.randrange(1000)}.png"  # Never committed, so never fetched.
    if field.kind is Kind.TEXT:
        plain = "Ünï <b>&</b> 字".ljust(field.schema.get("minLength", 0), "x")[
            : field.schema.get("maxLength")
        ]
        if "pattern" not in field.schema:
            return plain
        matching = strategies.from_regex(field.schema["pattern"], fullmatch=True)
        return find(matching, lambda text: text.isprintable() and text and not check(field.schema, text))
    low, high = field.bounds
    if field.kind is Kind.INTEGER and high is None:
        high = 2**70  # Past both 32 and 64 bits.
    low = -4 if low is None and high is None else high - 8 if low is None else low
    middle = (Fraction(str(low)) + Fraction(str(low + 8 if high is None else high))) / 2
    step = Fraction(str(field.schema.get("multipleOf", 1 if field.kind is Kind.INTEGER else 0.000001)))
    value = math.floor(middle / step) * step
    return str(value if value.denominator == 1 else float(value))
