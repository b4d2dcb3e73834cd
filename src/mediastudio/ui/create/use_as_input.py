"""Offering a result to the file fields that can take it."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.fields import Field, Kind
from mediastudio.catalog.file_limits import accepts
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.money import rate_text
from mediastudio.catalog.overview import ModelOverview
from mediastudio.library.asset import Asset
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.notice import Offer

ANIMATING = "image-to-video"
MOST_RECENT = 5
MOST_ANIMATORS = 8


class Prefilled(NamedTuple):
    """The values that a newly chosen model's form is to show."""

    values: Values
    remark: str = ""  # Shown above the form.


# A prefill is given the new form and the values that the form would otherwise start with.
Prefill = Callable[[Form, Values], Prefilled]


def familiar_ids(overview: ModelOverview) -> list[str]:
    local = [model.id for model in overview.index.models if model.is_local]
    return [*local, *overview.starred, *list(overview.usual_seconds)[:MOST_RECENT]]


def offer_uses(anchor: QWidget, asset: Asset, models: list[Model], use: Callable[[str, str], None]) -> None:
    """Opens a menu of the fields that take the asset. `use` gets the model's id and the field's name."""
    menu = new_menu(anchor)
    for model in models:
        for field in _fields_for(Form(model.input_schema or {}), asset):
            text = f"{menu_text(model.name, 40)}: {menu_text(field.label, 40)}"
            menu.addAction(text, functools.partial(use, model.id, field.name))
    menu.addSeparator()
    menu.addAction("Or choose any model, and drag this to its field").setEnabled(False)
    pop_below(menu, anchor)


def offer_animators(
    anchor: QWidget, overview: ModelOverview, use: Callable[[str], None], others: Offer
) -> None:
    """Opens a menu of the models that animate a picture, with their rates. `use` gets the model's id."""
    menu = new_menu(anchor)
    sections = overview.sections(overview.index.search("", "", ANIMATING, []))
    for model in [model for _, models in sections for model in models][:MOST_ANIMATORS]:
        text = f"{menu_text(model.name, 40)}\t{menu_text(rate_text(model.price), 40)}"
        menu.addAction(text, functools.partial(use, model.id))
    menu.addSeparator()
    menu.addAction(*others)
    pop_below(menu, anchor)


def main_field(form: Form, asset: Asset) -> str:
    """The name of the field that the asset most likely belongs in, or nothing."""
    fields = _fields_for(form, asset)
    return max(fields, key=lambda field: (field.required, field.kind is not Kind.LIST)).name if fields else ""


def with_file(form: Form, values: Values, name: str, asset_id: str) -> Values:
    """A list of files gains the asset, and a single file is replaced by it."""
    field = form.root.child(name)
    present = values.get(name)
    if isinstance(present, list):
        return values | {name: [*present, asset_id]}
    return values | {name: [asset_id] if field and field.kind is Kind.LIST else asset_id}


def _fields_for(form: Form, asset: Asset) -> Sequence[Field]:
    return [f for f in form.fields if f.file_media is not None and accepts(f.file_media, asset.kind)]
