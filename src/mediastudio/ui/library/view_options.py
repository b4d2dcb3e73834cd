"""The order of the assets, and whether they are a grid or a list. Both are remembered."""

import functools

from PySide6.QtCore import QObject, QSettings, Signal

from mediastudio.library.query import SORTS, Sort
from mediastudio.ui.library.list_row import column_of
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.menus import add_choice, new_menu, pop_below

# What each order is called, as it is and reversed.
_ORDER_WORDS: dict[Sort, tuple[str, str]] = {
    "newest": ("Newest first", "Oldest first"),
    "oldest": ("Oldest first", "Newest first"),
    "name": ("Name, A to Z", "Name, Z to A"),
    "size": ("Largest first", "Smallest first"),
    "length": ("Longest first", "Shortest first"),
    "cost": ("Costliest first", "Cheapest first"),
    "kind": ("By kind", "By kind, reversed"),
    "model": ("By model", "By model, reversed"),
}


class ViewOptions(QObject):
    order_changed = Signal()
    view_changed = Signal()

    def __init__(self, parent: QObject, window_settings: QSettings) -> None:
        super().__init__(parent)
        self._settings = window_settings
        stored = window_settings.value("library_sort")
        self.sort: Sort = next((each for each in SORTS if each == stored), "newest")
        self.reverse = bool(window_settings.value("library_reverse", False, bool))
        self.is_list = bool(window_settings.value("library_list", False, bool))
        self.sort_button = button("", self.offer_orders, "link")
        self.grid_button = IconButton("squares-four", "Show as a grid", lambda: self.show_list(False))
        self.list_button = IconButton("list-bullets", "Show as a list", lambda: self.show_list(True))
        self.grid_button.setCheckable(True)
        self.list_button.setCheckable(True)
        self._show()

    @property
    def descends(self) -> bool:
        return (self.sort in ("newest", "size", "length", "cost")) != self.reverse

    def set_order(self, sort: Sort, reverse: bool = False) -> None:
        if reverse and column_of(sort) == "newest":
            sort = "oldest" if sort == "newest" else "newest"
            reverse = False
        self.sort = sort
        self.reverse = reverse
        self._settings.setValue("library_sort", sort)
        self._settings.setValue("library_reverse", reverse)
        self._show()
        self.order_changed.emit()

    def sort_by_column(self, column: Sort) -> None:
        """A second click on a column turns the order round."""
        if column == column_of(self.sort):
            self.turn_round()
        else:
            self.set_order(column)

    def turn_round(self) -> None:
        self.set_order(self.sort, not self.reverse)

    def show_list(self, is_list: bool) -> None:
        self.is_list = is_list
        self._settings.setValue("library_list", is_list)
        self._show()
        self.view_changed.emit()

    def toggle_view(self) -> None:
        self.show_list(not self.is_list)

    def offer_orders(self) -> None:
        menu = new_menu(self.sort_button)
        for sort in SORTS:
            is_chosen = sort == self.sort
            reverse = is_chosen and self.reverse
            add_choice(
                menu, _ORDER_WORDS[sort][reverse], is_chosen, functools.partial(self.set_order, sort, reverse)
            )
        menu.addSeparator()
        menu.addAction("Reverse the order", self.turn_round)
        pop_below(menu, self.sort_button)

    def _show(self) -> None:
        words = _ORDER_WORDS[self.sort][self.reverse]
        self.sort_button.setText(f"{words} ▾")
        self.sort_button.setAccessibleName(f"Sort: {words}")
        self.grid_button.setChecked(not self.is_list)
        self.list_button.setChecked(self.is_list)
