"""How one entry of the list view looks, and the header above them."""

import datetime
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.library.amounts import size_text
from mediastudio.library.query import Sort
from mediastudio.ui.library.asset_text import cost_text, created_text
from mediastudio.ui.library.grid_tile import LINE, GridTile, paint_picture, second_line
from mediastudio.ui.theme.icons import KIND_ICONS, draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.formatting import length_clock
from mediastudio.ui.widgets.painting import (
    LEFT,
    RIGHT,
    draw_text,
    fill_rounded,
    outline_rounded,
    set_font_size,
)

ROW_HEIGHT = 46
HEADER_HEIGHT = 28
ROW_PICTURE = QSize(48, 36)
_PAD = 6
_GAP = 10
_NARROWEST_NAME = 180  # With its picture.
_KIND_WORDS = {"image": "Image", "video": "Video", "audio": "Audio"}


class ListColumn(NamedTuple):
    sort: Sort
    title: str
    width: int
    align: Qt.AlignmentFlag = LEFT


_NAME = ListColumn("name", "Name", 0)
_COLUMNS = (
    ListColumn("kind", "Kind", 42),
    ListColumn("size", "Size", 56, RIGHT),
    ListColumn("length", "Length", 54, RIGHT),
    ListColumn("newest", "Date", 76),
    ListColumn("model", "Model", 80),
    ListColumn("cost", "Credits", 56, RIGHT),
)
_FIRST_TO_GO = ("kind", "model", "cost", "length", "newest", "size")


def column_of(sort: Sort) -> Sort:
    return "newest" if sort == "oldest" else sort


def columns_in(row: QRect, sort: Sort) -> dict[ListColumn, QRect]:
    """The name takes the rest. A narrow view loses columns, but never the one that it is sorted by."""
    room = row.adjusted(_PAD, 0, -_PAD, 0)
    shown = list(_COLUMNS)
    for name in _FIRST_TO_GO:
        is_crowded = room.width() - sum(each.width + _GAP for each in shown) < _NARROWEST_NAME
        if is_crowded and name != column_of(sort):
            shown = [each for each in shown if each.sort != name]
    spare = room.width() - sum(each.width + _GAP for each in shown) - _NARROWEST_NAME
    boxes = {}
    for each in reversed(shown):
        width = each.width + (max(0, spare) // 5 if each.sort in ("newest", "model") else 0)
        boxes[each] = QRect(room.right() - width + 1, room.top(), width, room.height())
        room.setRight(room.right() - width - _GAP)
    return {_NAME: room} | boxes


def cell_texts(tile: GridTile, model_names: Mapping[str, str]) -> dict[Sort, str]:
    asset = tile.asset
    return {
        "kind": _KIND_WORDS.get(asset.kind, "Text" if asset.kind == "document" else "Other"),
        "size": size_text(asset.size),
        "length": length_clock(asset.info.duration) if asset.info.duration else "",
        "newest": created_text(asset),
        "model": model_names.get(asset.model_id or "", ""),
        "cost": cost_text(asset),
    }


def paint_row(
    painter: QPainter,
    rect: QRect,
    tile: GridTile | None,
    *,
    model_names: Mapping[str, str],
    is_selected: bool,
    is_current: bool,
) -> None:
    """`tile` is None until its row has been read."""
    if is_selected:
        fill_rounded(painter, rect, "selected", radius=6)
    if is_current:
        outline_rounded(painter, rect, "bar" if is_selected else "text", radius=6)
    picture = QRect(rect.left() + _PAD, rect.top() + 4, ROW_PICTURE.width(), ROW_PICTURE.height())
    fill_rounded(painter, picture, "hover", radius=6)
    if tile is None:
        return
    if tile.picture and tile.picture.image.isNull():
        draw_icon(painter, picture, KIND_ICONS.get(tile.asset.kind, "file-text"), "muted", size=18)
    else:
        paint_picture(painter, picture, tile)
    texts = cell_texts(tile, model_names)
    for each, box in columns_in(rect, tile.sort).items():
        if each is _NAME:
            _paint_name(painter, box.adjusted(ROW_PICTURE.width() + _GAP, 0, 0, 0), tile)
            continue
        text = texts[each.sort]
        if each.sort == "newest" and painter.fontMetrics().horizontalAdvance(text) > box.width():
            day, _, time = text.partition(", ")
            is_today = datetime.date.fromtimestamp(tile.asset.created_at) == datetime.date.today()
            text = f"Today, {time}" if is_today else day
        draw_text(painter, box, text, "muted", each.align)


def _paint_name(painter: QPainter, box: QRect, tile: GridTile) -> None:
    asset = tile.asset
    line = QRect(box.left(), box.center().y() - LINE + 1, box.width(), LINE)
    draw_text(painter, line, asset.filename, "text", elide=Qt.TextElideMode.ElideMiddle)
    line.translate(0, LINE)
    marks = {
        "warning-circle": bool(asset.damage),
        "star-fill": asset.starred,
        "hourglass": asset.temporary,
        "stack": tile.members > 1,
    }
    for icon in filter(marks.__getitem__, marks):
        token = "warning" if icon in ("star-fill", "warning-circle") else "muted"
        draw_icon(painter, QRect(line.left(), line.top(), 12, LINE), icon, token, size=11)
        line.setLeft(line.left() + 16)
    info = asset.info
    # The size and the length have columns of their own.
    measures = f"{info.width} × {info.height}" if info.width else PurePath(asset.filename).suffix[1:].upper()
    draw_text(painter, line, second_line(tile, measures), "muted")


class ListHeader(QWidget):
    """The columns' titles, which sort at a click. The keyboard does the same through the sort menu."""

    clicked = Signal(str)  # The column's sort.

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sort: Sort = "newest"
        self.descends = True
        self.setAccessibleName("Columns")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def boxes(self) -> dict[ListColumn, QRect]:
        return columns_in(self.rect(), self.sort)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for each, box in self.boxes().items():
            is_hit = box.adjusted(-_GAP // 2, 0, _GAP // 2, 0).contains(event.position().toPoint())
            if is_hit and event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(each.sort)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("window"))
            painter.fillRect(0, self.height() - 3, self.width(), 1, colour("line"))
            set_font_size(painter, 12)
            for each, box in self.boxes().items():
                is_sorted = each.sort == column_of(self.sort)
                width = draw_text(
                    painter, box, each.title, "accent_text" if is_sorted else "muted", each.align
                )
                if is_sorted:
                    left = box.right() - width - 12 if each.align == RIGHT else box.left() + width + 2
                    arrow = "caret-down-bold" if self.descends else "caret-up-bold"
                    draw_icon(painter, QRect(left, 0, 12, self.height()), arrow, "accent_text", size=10)
