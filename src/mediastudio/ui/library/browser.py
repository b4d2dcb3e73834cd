"""The middle pane: search, kinds and the grid, kept in step with the library."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import QSettings, QSignalBlocker, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.library.query import Query
from mediastudio.library.search_terms import LONGEST_QUERY
from mediastudio.ui.library.filters import FilterPane
from mediastudio.ui.library.grid import LARGEST_TILE, SMALLEST_TILE, USUAL_TILE, AssetGrid
from mediastudio.ui.library.view_options import ViewOptions
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import Chips, OnClick, button
from mediastudio.ui.widgets.inputs import Slider
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.notice import EmptyState
from mediastudio.ui.widgets.search_box import SearchBox
from mediastudio.ui.widgets.status_area import StatusArea

FIRST_PAGE = 600  # This many assets fill a view, even if most are variations.
TYPING_PAUSE = 0.15  # Seconds before the rest of a search's results are fetched.
REFRESH_PAUSE = 0.4  # Seconds between refreshes, while an import keeps changing the library.

_KINDS = {"": "All", "image": "Image", "video": "Video", "audio": "Audio", "document": "Text"}


class AssetBrowser(QWidget):
    shown = Signal()  # A listing has been put in the grid.

    def __init__(
        self,
        link: StudioLink,
        filters: FilterPane,
        window_settings: QSettings,
        import_files: OnClick,
        empty_trash: OnClick,
    ) -> None:
        super().__init__()
        self._link = link
        self._filters = filters
        self._window_settings = window_settings
        self._import_files = import_files
        self._loading_task = LatestTask(self)
        self._refreshing_task = LatestTask(self)
        self._counting_task = LatestTask(self)
        self._is_uncounted = False
        self._run: int | None = None
        self._first_new_number: int | None = None  # Assets from this number on wait behind the "new" button.
        self._return_to: int | None = None  # The asset to select again on leaving a run.
        # Assets that were put back from the trash, to be selected once they are listed.
        self._returned: Sequence[int] = ()
        self._is_stale = True
        self.is_whole = False
        self._should_show_new = False
        self._listed_text = ""
        self._enters_results = False
        self.search = SearchBox(
            "Search the library", "Search names, folders, prompts, tags and text", LONGEST_QUERY
        )
        self.search.textChanged.connect(lambda: self.load(TYPING_PAUSE))
        self.search.entered.connect(self._enter_results)
        self.search.stepped_down.connect(self._enter_results)
        self.kinds = Chips(_KINDS, self.load)
        self.back_button = button("‹ All assets", self.leave_run, "link")
        self.new_button = button("", self.load, "link")
        self.empty_trash_button = button("Empty the trash", empty_trash, "link")
        self.count = ElidedLabel(role="muted")
        self.grid = AssetGrid(link)
        self.empty = EmptyState()
        self.status_area = StatusArea()
        self.status_area.setFocusProxy(self.grid)
        self.size_slider = self._size_slider()
        self.view_options = ViewOptions(self, window_settings)
        self._lay_out()
        self._show_view()
        self.view_options.view_changed.connect(self._show_view)
        self.view_options.order_changed.connect(self._on_order)
        self.grid.header.clicked.connect(self.view_options.sort_by_column)
        filters.changed.connect(self._on_filters)

    def query(self) -> Query:
        kind = self.kinds.value
        kinds = (kind, "unknown") if kind == "document" else (kind,) if kind else ()
        return self._filters.query()._replace(
            text=self.search.text(),
            kinds=kinds,
            run=self._run,
            sort=self.view_options.sort,
            reverse=self.view_options.reverse,
        )

    def load(self, pause: float = 0) -> None:
        """Lists the assets from the top, as is needed after the search or a filter changes."""
        self._refreshing_task.cancel()
        self._loading_task.start(self._load(pause))

    def refresh(self, at_once: bool = False) -> None:
        """Lists the assets again after a change in the library. The view stays where it is."""
        self._is_stale = True
        if (
            self.isVisible()
            and (at_once or not self._refreshing_task.is_busy)
            and not self._loading_task.is_busy
        ):
            self._refreshing_task.start(self._keep_fresh())

    def note_result(self) -> None:
        """Counts a new result on the "new" button, which spares listing the whole grid again."""
        if not (self.isVisible() and self._first_new_number and self.is_whole) or self._should_show_new:
            self.refresh()
            return
        self._is_uncounted = True
        if not self._counting_task.is_busy:
            self._counting_task.start(self._keep_count())

    def show_new_at_once(self) -> None:
        """Lets the assets that the person is adding appear at once, if the view is at the top."""
        # This holds for the next refresh, since one that is under way has read its listing.
        self._should_show_new = True

    def select_returned(self, numbers: Sequence[int]) -> None:
        """Selects assets that came back from the trash. They do not wait behind the "new" button."""
        self._returned = numbers
        self.refresh(at_once=True)

    def view_state(self) -> object:
        """A value that changes when the person searches, filters, selects or scrolls."""
        return self.query(), frozenset(self.grid.selection.numbers), self.grid.verticalScrollBar().value()

    async def reveal(self, *assets: Asset) -> None:
        """Selects the assets, and clears the filters if those hide any."""
        numbers = {asset.number for asset in assets}
        for attempt in range(2):
            self._loading_task.cancel()
            self._refreshing_task.cancel()
            await self._load(0)
            self.grid.select([*numbers])
            if attempt or numbers <= self.grid.selection.numbers:
                return
            self.clear()

    def enter_run(self, asset: Asset) -> None:
        self._run = asset.run
        self._return_to = asset.number
        self.grid.selection.clear()
        self.grid.selection_changed.emit()
        self.load()

    def leave_run(self) -> None:
        if self._run is not None:
            self._run = None
            self.load()

    def clear(self) -> None:
        self._run = None
        with QSignalBlocker(self.search):
            self.search.clear()
        self.kinds.buttons[""].setChecked(True)
        self._filters.clear()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.is_whole:
            self.load()
        elif self._is_stale:
            self.show_new_at_once()
            self.refresh()

    def _enter_results(self) -> None:
        """Moves the focus to the grid, once the results of the last typed letter are in."""
        self._enters_results = self._listed_text != self.search.text()
        if not self._enters_results and len(self.grid.listing):
            self.grid.setFocus()
            self.grid.go_to(0)

    def _show_view(self) -> None:
        self.grid.show_as_list(self.view_options.is_list)
        self.size_slider.setVisible(not self.view_options.is_list)

    def _on_order(self) -> None:
        # A first page alone would drop whatever of the selection now comes later.
        first_page = None if self.grid.selection.numbers else FIRST_PAGE
        self._refreshing_task.cancel()
        self._loading_task.start(self._load(0, first_page))

    def _on_filters(self) -> None:
        self._run = self._return_to = None
        self.load()

    async def _load(self, pause: float, first_page: int | None = FIRST_PAGE) -> None:
        self._first_new_number = None
        self.is_whole = False
        self._is_stale = True
        await self._show(first_page, from_top=True)
        await asyncio.sleep(pause)
        await self._refresh()
        if self._run is None and self._return_to:
            self.grid.select([self._return_to])
            self._return_to = None
        if self._is_stale:
            self._refreshing_task.start(self._keep_fresh())

    async def _keep_fresh(self) -> None:
        while self._is_stale:
            await self._refresh()
            await asyncio.sleep(REFRESH_PAUSE)

    async def _refresh(self) -> None:
        self._is_stale = False
        is_at_top = not self.grid.verticalScrollBar().value()
        if self._should_show_new and is_at_top:
            self._first_new_number = None
        self._should_show_new = False
        returned = self._returned
        if returned and self._first_new_number:
            self._first_new_number = max(self._first_new_number, max(returned) + 1)
        await self._show(None, from_top=self._first_new_number is None and is_at_top)
        if returned and returned is self._returned:
            self._returned = ()
            self.grid.select(returned)
        await self._count_new(is_at_top)

    async def _keep_count(self) -> None:
        while self._is_uncounted:
            await asyncio.sleep(REFRESH_PAUSE)
            self._is_uncounted = False
            await self._count_new(is_at_top=False)

    async def _count_new(self, is_at_top: bool) -> None:
        browsing = self._link.studio.browsing
        newest = await self._link.run(browsing.listing(_newest_first(self.query()), grouped=False, limit=100))
        new = int((newest.numbers >= self._first_new_number).sum()) if self._first_new_number else 0
        self.new_button.setText(f"↑ {'99+' if new > 99 else new} new")
        # Without this, the button would flicker all through an import.
        is_coming = self._should_show_new and is_at_top
        self.new_button.setVisible(bool(new) and not is_coming)
        facets = await self._link.run(browsing.facets())
        self._filters.show_facets(facets)
        self.grid.name_models(facets.model_names)

    async def _show(self, limit: int | None, from_top: bool) -> None:
        query = self.query()
        grid = self.grid
        grouped = self._filters.grouped.isChecked() and self._run is None
        admitted = query._replace(before=self._first_new_number)
        browsing = self._link.studio.browsing
        listing = newest = await self._link.run(browsing.listing(admitted, grouped, limit))
        if query.sort != "newest" and len(listing.numbers) == limit:  # The newest may be on a later page.
            newest = await self._link.run(browsing.listing(_newest_first(admitted), False, 1))
        in_view = range(max(len(grid.places_in_view()), 40)) if from_top else grid.places_in_view()
        await grid.loader.renew(listing.leads[in_view.start : in_view.stop].tolist(), query.text)
        self.is_whole = limit is None or len(listing.numbers) < limit
        if len(newest) and self._first_new_number is None:
            self._first_new_number = int(newest.numbers.max()) + 1
        grid.show_order(query.sort, self.view_options.descends)
        grid.show_listing(listing, from_top)
        self._show_count_or_advice(query, len(listing.numbers))
        self._listed_text = query.text
        if self._enters_results:
            self._enter_results()
        self.shown.emit()

    def _show_count_or_advice(self, query: Query, count: int) -> None:
        noun = "result" if query.run else "asset"
        self.count.setText(counted(count, noun) if count and self.is_whole else "")
        self.back_button.setVisible(query.run is not None)
        self.empty_trash_button.setVisible(query.trashed and bool(count))
        if not count:
            self.new_button.hide()
            self._first_new_number = None
        query = _newest_first(query)
        if query == Query():
            advice = "What you generate arrives here. You can also drop or paste files and folders."
            self.empty.say(
                "squares-four", "The library is empty", advice, ("Import files…", self._import_files)
            )
        elif query == Query(trashed=True):
            self.empty.say("trash", "The trash is empty", "What you delete waits here until you empty it.")
        else:
            advice = "Try fewer words or fewer filters."
            self.empty.say("magnifying-glass", "Nothing matches", advice, ("Show everything", self.clear))
        self._pages.setCurrentWidget(self.grid if count else self.empty)

    def _size_slider(self) -> Slider:
        slider = Slider("Size of the thumbnails")
        slider.setRange(SMALLEST_TILE, LARGEST_TILE)
        slider.setSingleStep(24)
        slider.setMinimumWidth(48)
        slider.setMaximumWidth(96)
        slider.setToolTip(slider.accessibleName())
        slider.valueChanged.connect(self.grid.set_tile_width)
        slider.setValue(int(str(self._window_settings.value("tile_width", USUAL_TILE, int))))
        slider.valueChanged.connect(lambda width: self._window_settings.setValue("tile_width", width))
        return slider

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(self.empty)
        status = row(
            self.back_button,
            self.count,
            self.new_button,
            self.empty_trash_button,
            None,
            self.view_options.sort_button,
            spacing=12,
        )
        status.addStrut(20)  # The strut keeps the grid from moving when a button appears.
        views = row(self.view_options.grid_button, self.view_options.list_button, spacing=0)
        choices = row(self.kinds, self.size_slider, views)
        top = column(self.search, choices, status, spacing=8, margins=(16, 16, 16, 0))
        column(top, self._pages, self.status_area, on=self, spacing=2).setStretch(1, 1)
        for hidden in (self.back_button, self.new_button, self.empty_trash_button):
            hidden.hide()


def _newest_first(query: Query) -> Query:
    return query._replace(sort="newest", reverse=False)
