"""Finding the inputs that differ between recipes, and the table that shows them."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from mediastudio.catalog.labels import field_label
from mediastudio.errors import Location
from mediastudio.library.recipes import Recipe
from mediastudio.ui.compare.comparable import LETTERS
from mediastudio.ui.voice_names import VOICE_FIELDS
from mediastudio.ui.widgets.labels import WrappingLabel, tooltip
from mediastudio.ui.widgets.layout import column, styled

_ROW_HEIGHT = 26
_HEADER_HEIGHT = 30
_MOST_ROWS = 4
NOT_SET = "Not set"
UNKNOWN = "Unknown"

_MODEL: Location = ()
_LONG = 30  # Texts that share this many characters at the start would push their difference out of view.


class Difference(NamedTuple):
    label: str
    texts: list[str]  # One for each recipe.


class _Value(NamedTuple):
    identity: str
    text: str
    is_named: bool = False  # The text is only a name, which two different things can share.


def differences(
    recipes: Sequence[Recipe | None], voice_names: Mapping[str, str] | None = None
) -> list[Difference]:
    """Lists the inputs that differ: the model first, then the prompt, then the rest in recipe order."""
    flat = [dict(_values(recipe, voice_names or {})) if recipe else None for recipe in recipes]
    places = dict.fromkeys(place for values in flat for place in values or ())
    found = []
    for place in sorted(places, key=lambda place: (place != _MODEL, place != ("prompt",))):
        cells = [values.get(place, _Value("", NOT_SET)) if values else None for values in flat]
        known = {cell for cell in cells if cell}
        if len({cell.identity for cell in known}) > 1:
            label = _label(place, any(cell.is_named for cell in known))
            found.append(Difference(label, [_text(cell, known) if cell else UNKNOWN for cell in cells]))
    return found


def captions_for(recipes: Sequence[Recipe | None], voice_names: Mapping[str, str] | None = None) -> list[str]:
    """For each recipe, what sets it apart, such as `Seed: 42`. The shortest values come first."""
    found = differences(recipes, voice_names)
    rows = [(difference.label, from_difference(difference.texts)) for difference in found]
    rows.sort(key=lambda row: max(map(len, row[1])))
    return [
        " · ".join(f"{label}: {texts[number]}" for label, texts in rows) if recipe else ""
        for number, recipe in enumerate(recipes)
    ]


def from_difference(texts: Sequence[str]) -> list[str]:
    """Puts each text on one line, and cuts a long shared start to a few words before the difference."""
    lines = [" ".join(text.split()) for text in texts]
    columns = zip(*(line for line in lines if line not in (NOT_SET, UNKNOWN)), strict=False)
    shared = "".join(first for first, *_ in itertools.takewhile(lambda c: len(set(c)) == 1, columns))
    if len(shared) < _LONG or sum(line.startswith(shared) for line in lines) < 2:
        return lines
    cut = shared.find(" ", len(shared) - 16) + 1 or len(shared) - 8
    return [f"…{line[cut:]}" if line.startswith(shared) else line for line in lines]


def _values(recipe: Recipe, voice_names: Mapping[str, str]) -> Iterator[tuple[Location, _Value]]:
    yield _MODEL, _Value(identity=recipe["model"], text=recipe["model_name"], is_named=True)
    for name, value in recipe["input"].items():
        yield from _leaves((name,), value, recipe["files"], voice_names)


def _leaves(
    place: Location, value: Any, files: dict[str, Any], voice_names: Mapping[str, str]
) -> Iterator[tuple[Location, _Value]]:
    if value and isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves((*place, step), part, files, voice_names)
    elif isinstance(value, str) and value in files:
        yield place, _Value(identity=files[value]["sha256"][:8], text=files[value]["filename"], is_named=True)
    else:
        plain = int(value) if isinstance(value, float) and value.is_integer() else value
        identity = json.dumps(plain, ensure_ascii=False)
        if isinstance(value, str) and any(step in VOICE_FIELDS for step in place) and value in voice_names:
            yield place, _Value(identity, voice_names[value])
        elif isinstance(value, bool):
            yield place, _Value(identity, "On" if value else "Off")
        else:
            yield place, _Value(identity, value if isinstance(value, str) and value.strip() else identity)


def _text(cell: _Value, row: set[_Value]) -> str:
    has_namesake = any(other.text == cell.text and other.identity != cell.identity for other in row)
    return f"{cell.text} ({cell.identity})" if has_namesake and cell.is_named else cell.text


def _label(place: Location, is_file: bool) -> str:
    def name(step: str | int) -> str:
        if isinstance(step, int):
            return str(step + 1)
        return field_label(step, "", is_file=is_file)

    return " › ".join(map(name, place)) or "Model"


class InputsTable(QWidget):
    def __init__(
        self, recipes: Sequence[Recipe | None], voice_names: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        found = differences(recipes, voice_names)
        self.table = _table(len(found), len(recipes))
        self.remark = WrappingLabel(_remark(recipes, bool(found)), "muted")
        for number, difference in enumerate(found):
            self._fill(number, difference)
        column(self.table, self.remark, on=self, spacing=4)
        # One short difference, such as a seed, stands under each picture and needs no table.
        is_long = any(len(text) > _LONG for difference in found for text in difference.texts)
        self.table.setVisible(len(found) > 1 or is_long)
        self.table.resizeColumnToContents(0)
        self.table.setColumnWidth(0, max(130, min(240, self.table.columnWidth(0) + 16)))

    def _fill(self, number: int, difference: Difference) -> None:
        shown = [difference.label, *from_difference(difference.texts)]
        for place, (line, whole) in enumerate(zip(shown, [difference.label, *difference.texts], strict=True)):
            item = QTableWidgetItem(line[:400])
            item.setToolTip(tooltip(whole))
            font = item.font()
            font.setItalic(whole in (NOT_SET, UNKNOWN))
            item.setFont(font)
            self.table.setItem(number, place, item)


def _table(rows: int, count: int) -> QTableWidget:
    table = styled(QTableWidget(rows, count + 1), "bare")
    table.setAccessibleName("Inputs that differ")
    table.setHorizontalHeaderLabels(["Inputs that differ", *LETTERS[:count]])
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    header = table.horizontalHeader()
    header.setFixedHeight(_HEADER_HEIGHT)
    header.setHighlightSections(False)
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
    table.setFixedHeight(_HEADER_HEIGHT + _ROW_HEIGHT * min(rows, _MOST_ROWS))
    return table


def _remark(recipes: Sequence[Recipe | None], any_differ: bool) -> str:
    lacking = [LETTERS[number] for number, recipe in enumerate(recipes) if not recipe]
    if len(lacking) == len(recipes):
        return "None of these has a recipe, so there are no inputs to compare."
    if not lacking:
        return "" if any_differ else "These were made by the same model from the same inputs."
    *others, last = lacking
    who = f"{', '.join(others)} and {last} have" if others else f"{last} has"
    if len(recipes) - len(lacking) == 1:
        return f"{who} no recipe, so there are no inputs to compare."
    return f"{who} no recipe." + ("" if any_differ else " The others have the same model and inputs.")
