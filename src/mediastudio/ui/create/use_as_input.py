"""Offering a result to the file fields that can take it."""

import functools
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import Kind
from mediastudio.catalog.file_limits import accepts
from mediastudio.catalog.form import Form, Values
from mediastudio.library.asset import Asset
from mediastudio.ui.widgets.dialogs import new_menu, pop_below
from mediastudio.ui.widgets.labels import menu_text


def offer_uses(anchor: QWidget, asset: Asset, models: list[Model], use: Callable[[str, str], None]) -> None:
    """A menu of each model's fitting fields. `use` gets the model's id and the field's name."""
    menu = new_menu(anchor)
    for model in models:
        for field in Form(model.input_schema or {}).fields:
            if field.file_media is not None and accepts(field.file_media, asset.kind):
                text = f"{menu_text(model.name, 40)}: {menu_text(field.label, 40)}"
                menu.addAction(text, functools.partial(use, model.id, field.name))
    menu.addSeparator()
    menu.addAction("Or choose any model, and drag this to its field").setEnabled(False)
    pop_below(menu, anchor)


def with_file(form: Form, values: Values, name: str, asset_id: str) -> Values:
    """A list of files gains the asset, and a single file is replaced by it."""
    field, present = form.root.child(name), values.get(name)
    if isinstance(present, list):
        return values | {name: [*present, asset_id]}
    return values | {name: [asset_id] if field and field.kind is Kind.LIST else asset_id}
