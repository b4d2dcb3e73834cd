"""The assets as a grid or a list. Qt's views lay out every item, where this does only the rows in view."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from mediastudio.library.listing import Listing
from mediastudio.library.query import Sort
from mediastudio.ui.library.grid_tile import GridTile, paint_tile, picture_room, second_line, tile_height
from mediastudio.ui.library.list_row import (
    HEADER_HEIGHT,
    ROW_HEIGHT,
    ROW_PICTURE,
    ListHeader,
    cell_texts,
    paint_row,
)
from mediastudio.ui.library.selection import Selection
from mediastudio.ui.library.tile_loader import TileLoader
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.painting import set_font_size

MARGIN = 10
# The widths of a tile, in pixels.
SMALLEST_TILE = 104
USUAL_TILE = 164
LARGEST_TILE = 420
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_CONTROL = Qt.KeyboardModifier.ControlModifier


class _Anchor(NamedTuple):
    """The first entry in view."""

    listing: Listing
    place: int
    top: int  # How far its top is from the view's.


class AssetGrid(QAbstractScrollArea):
    """The list is a grid of one column, so the two share their selection, keys, drags and menus."""

    selection_changed = Signal()
    opened = Signal(object)  # A tile.
    menu_requested = Signal(QPoint)

    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self.loader = TileLoader(link, self)
        self.selection = Selection()
        self.header = ListHeader(self)
        self.header.hide()
        self.is_list = False
        self._model_names: Mapping[str, str] = {}
        self._wanted_width = USUAL_TILE
        self.columns = 1
        self._width = USUAL_TILE
        self._height = tile_height(USUAL_TILE)
        # A selected entry that is being pressed. It becomes the whole selection unless it is dragged.
        self._pressed_place: int | None = None
        self.loader.rows_read.connect(self.viewport().update)
        self.loader.picture_loaded.connect(self._repaint_content)
        self.setAccessibleName("Assets")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A scroll bar that came and went would make the columns jump.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def listing(self) -> Listing:
        return self.selection.listing

    def show_listing(self, listing: Listing, from_top: bool) -> None:
        """Unless `from_top`, what is at the top of the view stays there."""
        anchor = self._anchor()
        before = self.selection.numbers
        self.selection.move_to(listing)
        if from_top:
            self.selection.current = next(map(int, listing.places_of([*self.selection.numbers])), None)
        self._lay_out(None if from_top else anchor)
        if self.selection.numbers != before:
            self.selection_changed.emit()

    def set_tile_width(self, width: int) -> None:
        self._wanted_width = width
        self._lay_out(self._anchor())

    def show_as_list(self, is_list: bool) -> None:
        """The cursor stays in view if it was, and otherwise the first entry does."""
        anchor = self._anchor()
        current = self.selection.current
        follows_cursor = current in self.places_in_view()
        self.is_list = is_list
        self.header.setVisible(is_list)
        self.setViewportMargins(0, HEADER_HEIGHT if is_list else 0, 0, 0)
        self._lay_out(anchor._replace(top=0) if anchor else None)
        if current is not None and follows_cursor:
            self._reveal(current)

    def show_order(self, sort: Sort, descends: bool) -> None:
        self.header.sort = sort
        self.header.descends = descends
        self.header.update()
        self.viewport().update()

    def name_models(self, names: Mapping[str, str]) -> None:
        if names != self._model_names:
            self._model_names = names
            self.viewport().update()

    def places_in_view(self, margin_pages: int = 0) -> range:
        top = self.verticalScrollBar().value()
        height = self.viewport().height()
        first = (top - margin_pages * height) // self._height
        last = (top + (1 + margin_pages) * height) // self._height
        return range(max(0, first * self.columns), min(len(self.listing), (last + 1) * self.columns))

    def numbers_at(self, places: range) -> list[int]:
        return [*self.listing.leads[places.start : places.stop].tolist()]

    def rect_of(self, place: int) -> QRect:
        line, across = divmod(place, self.columns)
        top = line * self._height - self.verticalScrollBar().value()
        return QRect(MARGIN + across * self._width, top, self._width, self._height - 2)

    def place_at(self, point: QPoint) -> int | None:
        return next((place for place in self.places_in_view() if self.rect_of(place).contains(point)), None)

    def tile_at(self, place: int) -> GridTile | None:
        if (asset := self.loader.assets.get(int(self.listing.leads[place]))) is None:
            return None
        members = int(self.listing.counts[place])
        return GridTile(
            asset=asset,
            members=members,
            picture=self.loader.picture(asset),
            match=self.loader.matches.get(asset.id),
            sort=self.header.sort,
        )

    def drag_picture(self) -> QPixmap:
        return self.viewport().grab(self.rect_of(self.selection.current or 0))

    def go_to(self, place: int, extend: bool = False, toggle: bool = False) -> None:
        self.selection.choose(place, extend, toggle)
        self._reveal(place)
        self._selected()

    def select(self, numbers: Sequence[int]) -> None:
        """Selects those of the assets that are listed. If none is, the selection stays."""
        places = self.listing.places_of(numbers)
        if len(places):
            first = int(places[0])
            self.selection.choose(first)
            self.selection.numbers = set(self.listing.members(places))
            self._reveal(first)
            self._selected()

    def paintEvent(self, event: QPaintEvent) -> None:
        places = self.places_in_view()
        current = self.selection.current if self.hasFocus() else None
        nearby = self.numbers_at(self.places_in_view(1))
        room = ROW_PICTURE if self.is_list else picture_room(self._width)
        paint = functools.partial(paint_row, model_names=self._model_names) if self.is_list else paint_tile
        self.loader.want(self.numbers_at(places), nearby, room, self.devicePixelRatio())
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour("window"))
            set_font_size(painter, 12)
            for place in places:
                rect = self.rect_of(place)
                if event.rect().intersects(rect):
                    tile = self.tile_at(place)
                    paint(
                        painter,
                        rect,
                        tile,
                        is_selected=self.selection.has(place),
                        is_current=place == current,
                    )

    def scrollContentsBy(self, across: int, down: int) -> None:
        self.viewport().scroll(0, down)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out(self._anchor())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.loader.forget_pictures()  # Waveforms have the theme's colour.

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position().toPoint())
        self._pressed_place = None
        extend = bool(event.modifiers() & _SHIFT)
        toggle = bool(event.modifiers() & _CONTROL)
        if place is None:
            if not extend and not toggle:
                self.selection.clear()
                self._selected()
        elif self.selection.has(place) and not extend and not toggle:
            self._pressed_place = place if event.button() == Qt.MouseButton.LeftButton else None
        else:
            self.selection.choose(place, extend, toggle)
            self._selected()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_place is not None and self._pressed_place == self.place_at(
            event.position().toPoint()
        ):
            self.selection.choose(self._pressed_place)
            self._selected()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.modifiers() & (_SHIFT | _CONTROL):
            self.mousePressEvent(event)
        else:
            self._open(self.place_at(event.position().toPoint()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        where = event.globalPos()
        current = self.selection.current
        if event.reason() == QContextMenuEvent.Reason.Keyboard and current is not None:
            self._reveal(current)
            where = self.viewport().mapToGlobal(self.rect_of(current).center())
        if self.selection.numbers:
            self.menu_requested.emit(where)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.selection.current
        is_control = bool(event.modifiers() & _CONTROL)
        if (place := self._place_for(Qt.Key(event.key()))) is not None:
            if is_control and event.key() not in (Qt.Key.Key_Home, Qt.Key.Key_End):
                # Only the cursor moves, so that X can then add its asset to the selection.
                self.selection.current = place
                self._reveal(place)
            else:
                self.go_to(place, bool(event.modifiers() & _SHIFT))
        elif event.key() == Qt.Key.Key_X and not event.modifiers() and current is not None:
            self.go_to(current, toggle=True)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selection.choose_all()
            self._selected()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(current)
        else:
            event.ignore()

    def _repaint_content(self, sha256: str) -> None:
        places = self.places_in_view()
        for place, number in zip(places, self.numbers_at(places), strict=True):
            asset = self.loader.assets.get(number)
            if asset and asset.sha256 == sha256:
                self.viewport().update(self.rect_of(place))

    def _place_for(self, key: Qt.Key) -> int | None:
        count = len(self.listing)
        page = self.columns * max(1, self.viewport().height() // self._height)
        steps = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Up: -self.columns,
            Qt.Key.Key_PageUp: -page,
            Qt.Key.Key_Home: -count,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Down: self.columns,
            Qt.Key.Key_PageDown: page,
            Qt.Key.Key_End: count,
        }
        if key not in steps or not count:
            return None
        if self.selection.current is None and abs(steps[key]) <= self.columns < count:
            return self.places_in_view().start
        return max(0, min(count - 1, (self.selection.current or 0) + steps[key]))

    def _open(self, place: int | None) -> None:
        if place is not None and (tile := self.tile_at(place)):
            self.opened.emit(tile)

    def _reveal(self, place: int) -> None:
        bar = self.verticalScrollBar()
        rect = self.rect_of(place)
        bar.setValue(bar.value() + min(rect.top(), max(0, rect.bottom() + MARGIN - self.viewport().height())))
        self.viewport().update()

    def _selected(self) -> None:
        self.viewport().update()
        self.selection_changed.emit()
        place = self.selection.current
        if QAccessible.isActive() and place is not None and (tile := self.tile_at(place)):
            state = "selected" if self.selection.has(place) else "not selected"
            cells = cell_texts(tile, self._model_names).values() if self.is_list else ()
            facts = ", ".join(filter(None, [tile.asset.filename, second_line(tile), *cells]))
            words = f"{facts}, {place + 1} of {len(self.listing)}, {state}"
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))

    def _anchor(self) -> _Anchor | None:
        places = self.places_in_view()
        return _Anchor(self.listing, places.start, self.rect_of(places.start).top()) if places else None

    def _lay_out(self, anchor: _Anchor | None) -> None:
        room = max(SMALLEST_TILE, self.viewport().width() - MARGIN - 2)
        bar = self.verticalScrollBar()
        fitting = max(1, min(room // SMALLEST_TILE, round(room / self._wanted_width)))
        self.columns = 1 if self.is_list else fitting
        self._width = room // self.columns
        self._height = ROW_HEIGHT if self.is_list else tile_height(self._width)
        self.header.setGeometry(MARGIN, 0, room, HEADER_HEIGHT)
        lines = -(-len(self.listing) // self.columns)
        bar.setRange(0, max(0, lines * self._height + MARGIN - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(40)
        bar.setEnabled(bar.maximum() > 0)  # The theme hides the handle of a disabled bar.
        place = self.listing.place_near(anchor.listing, anchor.place) if anchor else 0
        bar.setValue(place // self.columns * self._height - (anchor.top if anchor else 0))
        self.viewport().update()
