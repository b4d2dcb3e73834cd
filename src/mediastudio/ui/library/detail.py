"""The detail pane: one asset with its history, or several with what can be done to them all."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.library.actions import Actions
from mediastudio.ui.library.detail_parts import About, DetailParts
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import IconButton
from mediastudio.ui.widgets.dragging import DragSource
from mediastudio.ui.widgets.labels import ElidedLabel, tooltip
from mediastudio.ui.widgets.layout import column, discard, row, scrolling
from mediastudio.ui.widgets.notice import EmptyState

MOST_TILES = 12


class Detail(QWidget):
    opened = Signal(object)  # An asset to show in place of the selection, or None to go back to that.
    moment_opened = Signal(object)  # A match in speech.

    def __init__(self, link: StudioLink, actions: Actions, mime: Callable[[], QMimeData | None]) -> None:
        super().__init__()
        self._link = link
        self._parts = DetailParts(link, actions, self.opened.emit, self.moment_opened.emit)
        self._loading = LatestTask(self)
        self._previewing = LatestTask(self)
        self.about: About | None = None
        self._previewed: tuple[str, str, str | None] | None = None
        self.back_button = IconButton("arrow-left", "Back to the selection", lambda: self.opened.emit(None))
        self.title = ElidedLabel(role="heading")
        self.empty = EmptyState()
        self.preview = Preview(link, mime)
        self.view_button = IconButton("arrows-out-simple", "View large (Enter)", actions.view)
        self.more_button = IconButton("dots-three", "More", lambda: actions.offer_all(self.more_button))
        self.preview.setFixedHeight(232)
        self.body = QWidget()
        content = QWidget()
        self._column = column(self.preview, self.body, None, on=content, spacing=12, margins=(16, 0, 16, 16))
        self._area = scrolling(content)
        self._page = QWidget()
        heading = (self.back_button, self.title, None, self.view_button, self.more_button)
        column(row(*heading, spacing=4, margins=(16, 16, 12, 0)), self._area, on=self._page, spacing=12)
        column(self._page, self.empty, on=self)
        advice = "Choose an asset to see its recipe and lineage, or several to tag, compare or export."
        self.empty.say("hand-pointing", "Nothing selected", advice)
        self._page.hide()
        DragSource(self.title, mime)

    def show_numbers(self, numbers: Sequence[int], text: str, can_go_back: bool) -> None:
        self._loading.start(self._load(numbers, text, can_go_back))

    async def _load(self, numbers: Sequence[int], text: str, can_go_back: bool) -> None:
        run = self._link.run
        studio = self._link.studio
        assets = await run(studio.browsing.numbered(numbers[:MOST_TILES]))
        labels = await run(studio.curation.labels_of(await run(studio.browsing.ids_of(numbers))))
        about = About(len(numbers), assets, labels, can_go_back)
        if len(assets) == 1:
            [asset] = assets
            self._show_preview(asset)
            about = about._replace(
                recipe=await run(studio.recipes.of_asset(asset)),
                derivatives=await run(studio.conversions.derivatives(asset)),
                format_names={o.key.format: o.name for o in await run(studio.conversions.offers(asset))},
                lineage=await run(studio.browsing.lineage(asset)),
                match=(await run(studio.browsing.matches(assets, text))).get(asset.id),
            )
        else:
            self._previewing.cancel()
            self.preview.stop()
            self._previewed = None
        if about != self.about:
            self._show(about)

    def _show_preview(self, asset: Asset) -> None:
        async def open_() -> None:
            try:
                path = await self._link.run(self._link.studio.assets.reading_path(asset))
                await self.preview.open(asset, path, play=False)
            except StudioError as error:
                self.preview.say("warning-circle", "Cannot show this file", error.message)

        if self._previewed != (asset.id, asset.sha256, asset.damage):
            self._previewed = (asset.id, asset.sha256, asset.damage)
            self._previewing.start(open_())

    def _show(self, about: About) -> None:
        is_one = len(about.assets) == 1
        is_same = bool(self.about and [a.id for a in about.assets] == [a.id for a in self.about.assets])
        if not is_same:
            self._area.verticalScrollBar().setValue(0)
        stop = next((n for n, widget in enumerate(self._tab_stops()) if widget.hasFocus()), None)
        if stop is not None or (self.back_button.hasFocus() and not about.can_go_back):
            self.more_button.setFocus()  # Or Qt would pass the keyboard on to another pane.
        self.about = about
        self.title.setText(about.title)
        self.title.setToolTip(tooltip(about.title) if is_one else "")
        self._page.setVisible(bool(about.assets))
        self.empty.setVisible(not about.assets)
        self.back_button.setVisible(about.can_go_back)
        for widget in (self.preview, self.view_button):
            widget.setVisible(is_one)
        self._build_body(about)
        if stop is not None and is_same and (stops := self._tab_stops()):
            stops[min(stop, len(stops) - 1)].setFocus()

    def _build_body(self, about: About) -> None:
        discard(self.body)
        self.body = QWidget()
        column(*self._parts.of(about), on=self.body, spacing=10)
        self._column.insertWidget(1, self.body)
        self.body.show()

    def _tab_stops(self) -> list[QWidget]:
        shown = (widget for widget in self.body.findChildren(QWidget) if widget.isVisible())
        return [widget for widget in shown if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
