"""Offering a result to the file fields that can take it."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.comparison import ModelComparison
from mediastudio.catalog.fields import Field, Kind
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.job_prices import JobPrice
from mediastudio.catalog.model_inputs import START_NAMES
from mediastudio.catalog.shortlists import FileUse, animators, fields_for
from mediastudio.library.amounts import size_text
from mediastudio.library.asset import Asset
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.notice import Offer


class Prefilled(NamedTuple):
    """The values that a newly chosen model's form is to show."""

    values: Values
    remark: str = ""  # Shown above the form.


# A prefill is given the new form and the values that the form would otherwise start with.
Prefill = Callable[[Form, Values], Prefilled]


def offer_uses(anchor: QWidget, uses: list[FileUse], use: Callable[[str, str], None]) -> None:
    """Opens a menu of the fields that take a file. `use` gets the model's id and the field's name."""
    menu = new_menu(anchor)
    for each in uses:
        text = (
            f"{menu_text(each.model.name, 40)}: {menu_text(each.label, 40)}\t{_cost(each.model, each.price)}"
        )
        menu.addAction(text, functools.partial(use, each.model.id, each.field_name))
    menu.addSeparator()
    menu.addAction("Or choose any model, and drag this to its field").setEnabled(False)
    pop_below(menu, anchor)


def offer_animators(
    anchor: QWidget, comparison: ModelComparison, use: Callable[[str], None], others: Offer
) -> None:
    """Opens a menu of the models that animate a picture, with their prices. `use` gets the model's id."""
    menu = new_menu(anchor)
    models = animators(comparison)
    for model in models:
        has_namesake = any(other.name == model.name for other in models if other is not model)
        name = f"{model.name}, {comparison.overview.index.variant_of(model)}" if has_namesake else model.name
        text = f"{menu_text(name, 50)}\t{_cost(model, comparison.facts[model.id].price)}"
        menu.addAction(text, functools.partial(use, model.id))
    menu.addSeparator()
    menu.addAction(*others)
    pop_below(menu, anchor)


def main_field(form: Form, asset: Asset) -> str:
    """The name of the field that the asset most likely belongs in, or nothing."""

    def fit(field: Field) -> tuple[bool, ...]:
        return field.name in START_NAMES, field.required, field.kind is not Kind.LIST

    fields = fields_for(form, asset.kind)
    return max(fields, key=fit).name if fields else ""


def without_files(form: Form, values: Values) -> Values:
    names = {file.location[0] for file in form.files(values)}
    return {name: value for name, value in values.items() if name not in names}


def with_file(form: Form, values: Values, name: str, asset_id: str) -> Values:
    """A list of files gains the asset, and a single file is replaced by it."""
    field = form.root.child(name)
    present = values.get(name)
    if isinstance(present, list):
        return values if asset_id in present else values | {name: [*present, asset_id]}
    return values | {name: [asset_id] if field and field.kind is Kind.LIST else asset_id}


def _cost(model: Model, price: JobPrice) -> str:
    return price.phrase + (f" · {size_text(model.to_download)} to download" if model.to_download else "")
