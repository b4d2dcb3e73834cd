"""Builds, fills and reloads the real form of every schema in the test data."""

import json
import random

import jsonschema
import pytest
from PySide6.QtWidgets import QApplication

from mediastudio.catalog.fields import UNSET
from mediastudio.catalog.form import Form
from mediastudio.catalog.schema import is_withheld
from mediastudio.ui.form.field_row import FieldRow
from mediastudio.ui.form.simple_editors import JsonEditor
from mediastudio.ui.form.view import FormView
from mediastudio.ui.theme.theme import apply_theme
from tests.support.filling import fill
from tests.support.shared import needs_schemas, schema_rows
from tests.support.window import delete_pending


@pytest.mark.every_schema
@needs_schemas
@pytest.mark.slow
def test_every_schema(link, capsys):
    apply_theme("dark")
    failures = []
    boxes = {}
    for row in schema_rows():
        try:
            boxes[row["id"]] = sweep(row["input_schema"], link, random.Random(row["id"]))
        except Exception as error:
            failures.append(f"{row['id']}: {error!r}"[:400])
        delete_pending()
        QApplication.sendPostedEvents()  # Empties Qt's list of events, which each deletion searches.
    with capsys.disabled():
        needing = sum(count > 0 for count in boxes.values())
        print(f"\n{len(boxes)} of {len(schema_rows())} schemas passed.", end=" ")
        print(f"{sum(boxes.values())} JSON boxes in {needing} models, each for a part with no shape.")
    assert boxes
    assert not failures, "\n".join(failures)


def sweep(schema, link, chance):
    form = Form(schema)
    filled = FormView(form, link)
    reloaded = FormView(form, link)
    filled.unfold(True)
    shown = {name for name in schema.get("properties", {}) if not is_withheld(name)}
    assert set(filled.rows) == shown
    assert set(filled.values()) <= set(schema.get("required", ())), "an untouched optional field is sent"

    for row in filled.rows.values():
        fill(row, chance)
    values = filled.values()
    assert set(values) == shown
    assert form.check(values) == []
    assert [error.message for error in independent_errors(schema, values)] == []

    reloaded.load(json.loads(json.dumps(values)))
    reloaded.unfold(True)
    assert json.dumps(reloaded.values(), sort_keys=True) == json.dumps(values, sort_keys=True)
    # A row holds what its editor cannot show, which would let any value pass the check above.
    assert [row.field.name for row in reloaded.findChildren(FieldRow) if row.held is not UNSET] == []

    boxes = list(json_fields(form.root))
    assert all(is_shapeless(box.schema) for box in boxes)
    assert {editor.field.name for editor in filled.findChildren(JsonEditor)} <= {box.name for box in boxes}
    assert len(boxes) <= count_shapeless(schema, schema)
    filled.deleteLater()
    reloaded.deleteLater()
    return len(boxes)


def independent_errors(schema, values):
    """Against the schema as it came, not as we simplified it."""
    for error in jsonschema.Draft202012Validator(schema).iter_errors(values):
        is_withheld_key = error.validator == "required" and is_withheld(error.message)
        # jsonschema divides in binary, where 0.15 is no multiple of 0.05.
        is_rounding = (
            error.validator == "multipleOf" and round(error.instance / error.validator_value, 6) % 1 == 0
        )
        if not (is_withheld_key or is_rounding):
            yield error


def json_fields(field):
    if field.kind == "json":
        yield field
    for child in field.children:
        yield from json_fields(child)


def is_shapeless(schema):
    stated = schema.get("type", "object")
    return "x-note" not in schema and "object" in stated and not schema.get("properties")


def count_shapeless(node, root):
    """Counted on the raw schema, so that a shape lost in our reading of it would show."""
    if "$ref" in node:
        return count_shapeless(root["$defs"][node["$ref"].rpartition("/")[2]], root)
    parts = [*node.get("properties", {}).values(), *node.get("anyOf", ()), *node.get("prefixItems", ())]
    if node.get("type") == "array" and not parts:
        parts = [node.get("items", {})]
    has_no_shape = not parts and node.get("type", "object") == "object" and not {"enum", "const"} & set(node)
    return has_no_shape + sum(count_shapeless(part, root) for part in parts)
