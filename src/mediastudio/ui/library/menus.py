"""The menus of what can be done to the chosen assets."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from mediastudio.library.derivatives import Offer
from mediastudio.ui.compare.fitting import can_compare
from mediastudio.ui.keys import with_keys
from mediastudio.ui.library.asset_text import EDIT_NAMES
from mediastudio.ui.library.chosen_assets import ChosenAssets, edits_for
from mediastudio.ui.widgets.labels import menu_text

if TYPE_CHECKING:
    from mediastudio.ui.library.actions import Actions


def fill_all(menu: QMenu, actions: "Actions", chosen: ChosenAssets, offers: Sequence[Offer]) -> None:
    if chosen.is_trashed:
        menu.addAction("Put back", actions.put_back)
    else:
        _fill_commands(menu, actions, chosen)
        fill_formats(menu.addMenu("Convert to"), actions, offers)
        if chosen.is_one and edits_for(chosen.assets[0]):
            fill_edits(menu.addMenu("Edit"), actions, chosen)
    menu.addSeparator()
    menu.addAction("Delete for good…\tDel" if chosen.is_trashed else "Delete\tDel", actions.delete)


def fill_formats(menu: QMenu, actions: "Actions", offers: Sequence[Offer]) -> None:
    for offer in offers:
        has_rival = sum(other.key.format == offer.key.format for other in offers) > 1
        words = f"{offer.name} ({offer.key.plugin})" if has_rival else offer.name
        menu.addAction(menu_text(words), functools.partial(actions.convert, offer, has_rival))
    if not offers:
        menu.addAction("Nothing converts this type").setEnabled(False)


def fill_edits(menu: QMenu, actions: "Actions", chosen: ChosenAssets) -> None:
    for name in edits_for(chosen.assets[0]):
        menu.addAction(EDIT_NAMES[name], functools.partial(actions.edit, name))


def _fill_commands(menu: QMenu, actions: "Actions", chosen: ChosenAssets) -> None:
    commands: list[tuple[bool, str, Callable[[], None]]] = [
        (chosen.is_one, "View large\tEnter", actions.view),
        (can_compare(chosen.assets), "Compare\tCtrl+M", actions.compare),
        (True, "Remove the star\tCtrl+S" if chosen.is_starred else "Keep\tCtrl+S", actions.toggle_star),
        (True, "Tag…\tCtrl+T", lambda: actions.label("tag")),
        (True, "Add to a collection…\tCtrl+L", lambda: actions.label("collection")),
        (chosen.is_one, "Rename…\tF2", actions.rename),
        (any(a.info.duration for a in chosen.assets), "Transcript\tCtrl+Shift+W", actions.transcribe),
        (chosen.is_one and bool(edits_for(chosen.assets[0])), "Ask about it…\tCtrl+Shift+A", actions.ask),
        (True, "Export…\tCtrl+Shift+E", actions.export),
        (True, "Copy\tCtrl+C", actions.copy),
        (chosen.is_one, "Copy the embed code", actions.copy_embed),
    ]
    for applies, words, work in commands:
        if applies:
            menu.addAction(with_keys(words), work)
