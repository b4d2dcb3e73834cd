"""Menus of things to choose among."""

from PySide6.QtWidgets import QMenu

from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.labels import menu_text


def add_choice(menu: QMenu, words: str, is_chosen: bool, work: OnClick) -> None:
    action = menu.addAction(menu_text(words))
    action.triggered.connect(lambda: work())
    action.setCheckable(True)
    action.setChecked(is_chosen)


def let_scroll(menu: QMenu) -> None:
    """A long one would spread over the screen in columns."""
    menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
