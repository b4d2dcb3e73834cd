"""Dialogs that ask for the name of an asset, a tag or a collection."""

import re
from pathlib import PurePath

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QCompleter, QWidget

from mediastudio.library.labels import LONGEST_LABEL, LabelKind
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.dialogs import ask_text, confirm
from mediastudio.ui.widgets.status_area import StatusArea

_COMMA = re.compile("[,;，、]")


class _TagCompleter(QCompleter):
    """Completes the tag after the last comma, and leaves those before it."""

    def splitPath(self, text: str) -> list[str]:
        return [_COMMA.split(text)[-1].strip()]

    def pathFromIndex(self, index: QModelIndex | QPersistentModelIndex) -> str:
        earlier = _COMMA.split(self.completionPrefix())[:-1]
        return ", ".join([*(tag.strip() for tag in earlier), index.data()])


async def ask_name(parent: QWidget, filename: str) -> str:
    """Asks for a new file name, and keeps the extension. The result is empty if the person cancels."""
    path = PurePath(filename)
    name = await ask_text(parent, title="Rename", label="Name", yes="Rename", text=path.stem, longest=None)
    return name and name.removesuffix(path.suffix) + path.suffix


async def ask_label(parent: QWidget, kind: LabelKind, what: str, known: list[str]) -> list[str]:
    completer = (_TagCompleter if kind == "tag" else QCompleter)(known)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    if kind == "tag":
        title = "Add tags"
        advice = f"For {what}. Put commas between several."
    else:
        title = "Add to a collection"
        advice = f"Name a new or an existing one, for {what}."
    typed = await ask_text(
        parent,
        title=title,
        label=kind.title(),
        yes="Add",
        longest=None,
        placeholder=", ".join(known[:3]),
        advice=advice,
        completer=completer,
        problem_in=lambda text: _label_problem(kind, text),
    )
    return _labels_in(kind, typed)


def _labels_in(kind: LabelKind, text: str) -> list[str]:
    names = [part.strip().lstrip("# ") for part in _COMMA.split(text)] if kind == "tag" else [text.strip()]
    return [name for name in names if name]


def _label_problem(kind: LabelKind, text: str) -> str:
    is_too_long = any(len(name) > LONGEST_LABEL for name in _labels_in(kind, text))
    return f"A {kind} can have at most {LONGEST_LABEL} characters." if is_too_long else ""


async def rename_collection(status_area: StatusArea, link: StudioLink, old: str) -> str:
    """Returns the new name, or nothing if the person leaves it as it is."""
    typed = await ask_text(
        status_area,
        title="Rename the collection",
        label="Name",
        yes="Rename",
        text=old,
        longest=LONGEST_LABEL,
    )
    if not typed or typed == old:
        return ""
    known = await link.run(link.studio.curation.spelling("collection", typed))
    if known != old and known in (await link.run(link.studio.browsing.facets())).collections:
        warning = f"There is a collection “{known}” already. The assets of “{old}” would join it."
        if not await confirm(status_area, "Merge the collections?", warning, "Merge"):
            return ""
    return await link.run(link.studio.curation.rename_collection(old, typed))
