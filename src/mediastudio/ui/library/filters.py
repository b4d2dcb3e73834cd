"""The pane of filters: where to look, and what to look for there."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QDate, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDateEdit, QListWidget, QListWidgetItem, QWidget

from mediastudio.library.query import Facets, Query
from mediastudio.ui.library.asset_text import owner_text
from mediastudio.ui.widgets.buttons import Switch, button
from mediastudio.ui.widgets.inputs import Combo
from mediastudio.ui.widgets.labels import Label, tooltip
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.menus import new_menu

_ALL = "All assets"
_TRASH = "Trash"
_DAYS = {"Any time": None, "Today": 1, "Last 7 days": 7, "Last 30 days": 30, "Last 365 days": 365}
_BETWEEN = "Between two days"


class _FilterCombo(Combo):
    """Chooses one of a changing set of values, or any of them."""

    def __init__(self, name: str, any_words: str, on_change: Callable[[], object]) -> None:
        super().__init__(name, [any_words])
        self._any_words = any_words
        self._offered: Mapping[str, str] = {}
        self.currentIndexChanged.connect(lambda: on_change())

    def offer(self, words: Mapping[str, str]) -> None:
        """Replaces the choices. The chosen value stays listed, even when no asset has it any more."""
        chosen = self.currentData()
        words = {chosen: self.currentText(), **words} if chosen is not None and chosen not in words else words
        if words != self._offered:
            self._offered = words
            with QSignalBlocker(self):
                self.clear()
                self.addItem(self._any_words, None)
                for value, text in words.items():
                    self.addItem(text, value)
                self.choose(chosen)

    def choose(self, value: str | None) -> None:
        self.setCurrentIndex(max(0, self.findData(value)))


class FilterPane(QWidget):
    changed = Signal()
    rename_requested = Signal()  # Asks to rename the chosen collection.

    def __init__(self, offer_imports: Callable[[], object], show_space: Callable[[], object]) -> None:
        super().__init__()
        self.import_button = button("Import ▾", offer_imports, "accent")
        self.space_button = button("Space used…", show_space, "link")
        self.places = styled(QListWidget(), "places")
        self.places.setAccessibleName("Collections and the trash")
        self.places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._places: list[tuple[str, str | None]] = []
        self.places.ensurePolished()  # Without this, the first rows are measured without the theme's padding.
        self._show_places(None, None)
        self.places.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.places.customContextMenuRequested.connect(self._offer_renaming)
        self.places.currentRowChanged.connect(self._emit_changed)
        self.model = _FilterCombo("Model", "Any model", self._emit_changed)
        self.owner = _FilterCombo("Requested by", "Anyone", self._emit_changed)
        self.tag = _FilterCombo("Tag", "Any tag", self._emit_changed)
        self.date = Combo("Date", [*_DAYS, _BETWEEN])
        self.date.currentIndexChanged.connect(self._emit_changed)
        self.first_day = self._day("From", -7)
        self.last_day = self._day("To", 0)
        self.starred = Switch("Kept (★) only")
        self.grouped = Switch("Group variations")
        self.grouped.setChecked(True)
        for switch in (self.starred, self.grouped):
            switch.toggled.connect(self._emit_changed)
        self._lay_out()

    def query(self) -> Query:
        collection = self._places[max(0, self.places.currentRow())][1]
        since, until = self._days()
        return Query(
            since=since,
            until=until,
            starred=self.starred.isChecked(),
            collection=collection,
            trashed=self.places.currentRow() == 1,
            model_id=self.model.currentData(),
            owner=self.owner.currentData(),
            tag=self.tag.currentData(),
        )

    def show_facets(self, facets: Facets) -> None:
        self._show_places(facets, self.query().collection)
        self.model.offer({m: _counted(facets.model_names[m], count) for m, count in facets.models.items()})
        self.owner.offer({o: _counted(owner_text(o), count) for o, count in facets.owners.items()})
        self.tag.offer({tag: _counted(tag, count) for tag, count in facets.tags.items()})

    def show_collection(self, name: str, facets: Facets) -> None:
        self._show_places(facets, name)
        self.places.setCurrentRow([each for _, each in self._places].index(name))
        self.changed.emit()

    def clear(self) -> None:
        with QSignalBlocker(self):
            self.places.setCurrentRow(0)
            self.starred.setChecked(False)
            for combo in (self.model, self.owner, self.tag, self.date):
                combo.setCurrentIndex(0)
        self.changed.emit()

    def _offer_renaming(self, at: QPoint) -> None:
        if self.query().collection:
            menu = new_menu(self)
            menu.addAction("Rename…\tF2", self.rename_requested.emit)
            menu.popup(self.places.mapToGlobal(at))

    def _show_places(self, facets: Facets | None, chosen: str | None) -> None:
        row_number = max(0, self.places.currentRow())
        counts = [sum(facets.kinds.values()), facets.trashed] if facets else [0, 0]
        collections = ({chosen: 0} if chosen else {}) | (facets.collections if facets else {})
        places: list[tuple[str, str | None]] = [
            (_counted(name, count), None) for name, count in zip((_ALL, _TRASH), counts, strict=True)
        ]
        places += [
            (_counted(name, collections[name]), name) for name in sorted(collections, key=str.casefold)
        ]
        if places != self._places:
            self._places = places
            with QSignalBlocker(self.places):
                self.places.clear()
                for words, name in places:
                    QListWidgetItem(words, self.places).setToolTip(tooltip(words) if name else "")
                names = [name for _, name in places]
                self.places.setCurrentRow(names.index(chosen) if chosen else row_number)

    def _day(self, name: str, days_from_today: int) -> QDateEdit:
        day = QDateEdit(QDate.currentDate().addDays(days_from_today))
        day.setDisplayFormat(f"'{name}' yyyy-MM-dd")
        day.setAccessibleName(name)
        day.setButtonSymbols(QDateEdit.ButtonSymbols.NoButtons)
        day.dateChanged.connect(self._emit_changed)
        day.hide()
        return day

    def _days(self) -> tuple[float | None, float | None]:
        if self.date.currentText() == _BETWEEN:
            first, last = sorted((self.first_day.date(), self.last_day.date()))
            return first.startOfDay().toSecsSinceEpoch(), last.addDays(1).startOfDay().toSecsSinceEpoch()
        days = _DAYS[self.date.currentText()]
        return QDate.currentDate().addDays(1 - days).startOfDay().toSecsSinceEpoch() if days else None, None

    def _emit_changed(self) -> None:
        for day in (self.first_day, self.last_day):
            day.setVisible(self.date.currentText() == _BETWEEN)
        self.changed.emit()

    def _lay_out(self) -> None:
        switches = (
            row(Label(switch.accessibleName(), "small"), None, switch)
            for switch in (self.starred, self.grouped)
        )
        choices = (self.model, self.owner, self.tag, self.date, self.first_day, self.last_day)
        top = row(Label("Library", "title"), None, self.import_button, margins=(8, 0, 4, 0))
        below = column(Label("Filter", "muted"), *choices, *switches, self.space_button, margins=(8, 0, 4, 0))
        column(top, self.places, below, on=self, spacing=12, margins=(8, 16, 8, 16)).setStretch(1, 1)


def _counted(name: str, count: int) -> str:
    return f"{name}  ({count:,})" if count else name
