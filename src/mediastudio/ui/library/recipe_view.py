"""Everything that went into an asset, as names and values."""

import html
import json
import re
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from mediastudio.backends.models import is_local
from mediastudio.catalog.labels import field_label, words
from mediastudio.library.amounts import counted
from mediastudio.library.asset import is_asset_id
from mediastudio.library.recipes import Recipe
from mediastudio.ui.widgets.labels import WrappingLabel, tooltip

LONGEST_VALUE = 1500  # A longer value is cut, and "Copy" gives the whole of it.
LONGEST_WORD = 24  # A longer word may be cut by the pane's edge, so its value gets a tooltip.
MOST_ROWS = 80
_SUBTITLES = re.compile(r"\ufeff?\s*(WEBVTT\b|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)")
_CUE_TEXT = re.compile(r"-->.*\n((?:.*\S.*\n?)*)")


class FactsTable(QWidget):
    def __init__(self, facts: Mapping[str, str]) -> None:
        super().__init__()
        self.facts = facts
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(5)
        grid.setColumnStretch(1, 1)
        for line, (name, value) in enumerate([*facts.items()][:MOST_ROWS]):
            label = WrappingLabel(name, "muted")
            shown = WrappingLabel(_cut(value), "small")
            label.setFixedWidth(92)
            if any(len(word) > LONGEST_WORD for word in value[:LONGEST_VALUE].split()):
                shown.setToolTip(tooltip(value))
            shown.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            grid.addWidget(label, line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(shown, line, 1, Qt.AlignmentFlag.AlignTop)


def recipe_facts(recipe: Recipe, voice_names: Mapping[str, str] | None = None) -> dict[str, str]:
    names = {asset_id: file["filename"] for asset_id, file in recipe["files"].items()}
    # Many hosted models share a name, so theirs comes with the id.
    model_ids = [] if is_local(recipe["model"]) else [recipe["model"]]
    model = "\n".join(dict.fromkeys([recipe["model_name"], *model_ids]))
    values = _main_settings(recipe["input"]) if "task" in recipe else recipe["input"]
    return {"Model": model} | option_facts(values, {**names, **(voice_names or {})})


def _main_settings(values: Mapping[str, Any], is_inner: bool = False) -> dict[str, Any]:
    """A task stores every setting, asked for or not. Those that are unset or lie deep are left to "Copy"."""
    kept = {}
    for name, value in values.items():
        if isinstance(value, dict):
            value = {} if is_inner else _main_settings(value, is_inner=True)
        if value not in (None, "", [], {}):
            kept[name] = value
    return kept


def edit_facts(options: Mapping[str, Any]) -> dict[str, str]:
    worded = dict(options)
    if crop := options.get("crop"):
        left, top, right, bottom = crop
        worded["crop"] = f"{right - left} × {bottom - top} at {left}, {top}"
    for name in ("start", "end"):
        if isinstance(options.get(name), int | float):
            worded[name] = f"{options[name]:.3f}".rstrip("0").rstrip(".") + " s"
    return option_facts(worded, {})


def option_facts(options: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, str]:
    # The space keeps an input called `model` apart from the model itself.
    return {
        f"{field_label(name, '', is_file=_names_file(value))} ": _value_text(value, names)
        for name, value in options.items()
    }


def _names_file(value: Any) -> bool:
    parts = value if isinstance(value, list) else [value]
    return any(isinstance(part, str) and is_asset_id(part) for part in parts)


def _value_text(value: Any, names: Mapping[str, str]) -> str:
    if isinstance(value, str):
        return _captions_text(value) if _SUBTITLES.match(value) else names.get(value, value) or "(empty)"
    if isinstance(value, dict):
        lines = [f"{words(name)}: {_value_text(part, names)}" for name, part in value.items()]
        return "\n".join(lines) or "(empty)"
    if isinstance(value, list):
        return ", ".join(_value_text(part, names) for part in value) or "(empty)"
    return ("On" if value else "Off") if isinstance(value, bool) else json.dumps(value)


def _captions_text(subtitles: str) -> str:
    """Their words, without the times and the markup."""
    cues = _CUE_TEXT.findall(subtitles)
    spoken = html.unescape(re.sub(r"<[^<>]*>", "", " ".join(cues[:LONGEST_VALUE])))
    return f"{counted(len(cues), 'timed caption')}: {' '.join(spoken.split())}".removesuffix(": ")


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"
