"""Pop-up menus."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.labels import menu_text


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def pop_below(menu: QMenu, anchor: QWidget) -> None:
    """Opens the menu below `anchor`. If it does not fit it opens above, since Qt would cover the anchor."""
    below = anchor.mapToGlobal(QPoint(0, anchor.height() + 2))
    above = anchor.mapToGlobal(QPoint(0, -menu.sizeHint().height() - 2))
    room = anchor.screen().availableGeometry()
    fits_below = below.y() + menu.sizeHint().height() <= room.bottom()
    menu.popup(below if fits_below or above.y() < room.top() else above)


def add_choice(menu: QMenu, words: str, is_chosen: bool, work: OnClick) -> None:
    action = menu.addAction(menu_text(words))
    action.triggered.connect(lambda: work())
    action.setCheckable(True)
    action.setChecked(is_chosen)


def let_scroll(menu: QMenu) -> None:
    """Makes a long menu scroll, where Qt would spread it over the screen in columns."""
    menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
