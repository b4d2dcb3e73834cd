"""How one entry of the grid looks."""

from pathlib import PurePath
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPen

from mediastudio.library.amounts import size_text
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.query import Match, Sort
from mediastudio.ui.library.asset_text import cost_text, match_text, run_text
from mediastudio.ui.library.tile_loader import RADIUS, TilePicture
from mediastudio.ui.theme.icons import KIND_ICONS, draw_icon
from mediastudio.ui.theme.theme import colour
from mediastudio.ui.widgets.formatting import length_clock, measures_text
from mediastudio.ui.widgets.painting import LEFT, draw_text, fill_rounded

PAD = 6
LINE = 16


class GridTile(NamedTuple):
    asset: Asset
    members: int  # How many assets the tile stands for, which is more than 1 for variations.
    picture: TilePicture | None
    match: Match | None
    sort: Sort = "newest"


def picture_room(tile_width: int) -> QSize:
    return QSize(tile_width - 2 * PAD, (tile_width - 2 * PAD) * 3 // 4)


def tile_height(tile_width: int) -> int:
    return picture_room(tile_width).height() + 2 * LINE + 3 * PAD + 2


def second_line(tile: GridTile, measures: str = "") -> str:
    if tile.asset.damage and tile.members == 1:
        return f"Its file is {tile.asset.damage}"
    if tile.match and tile.match.place != "name":
        return match_text(tile.match)
    if tile.members > 1:
        return run_text(tile.asset, tile.members)
    return (measures or _measures(tile)) + ("" if tile.asset.owner == PERSON else f" · {tile.asset.owner}")


def _measures(tile: GridTile) -> str:
    """A grid that is sorted by size or by cost shows that."""
    if tile.sort == "cost" and tile.asset.cost:
        return f"{cost_text(tile.asset)} credits"
    return size_text(tile.asset.size) if tile.sort == "size" else measures_text(tile.asset)


def paint_tile(
    painter: QPainter, rect: QRect, tile: GridTile | None, is_selected: bool, is_current: bool
) -> None:
    """`tile` is None until its row has been read."""
    if is_selected or is_current:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        outline = colour("bar" if is_selected else "text")
        painter.setPen(QPen(outline, 2 if is_current else 1))
        painter.setBrush(colour("selected") if is_selected else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(rect.toRectF().adjusted(1, 1, -1, -1), 9, 9)
    room = QRect(rect.adjusted(PAD, PAD, 0, 0).topLeft(), picture_room(rect.width()))
    fill_rounded(painter, room, "hover", radius=RADIUS)
    if tile is None:
        return
    paint_picture(painter, room, tile)
    _paint_badges(painter, room.adjusted(5, 5, -5, -5), tile)
    line = QRect(room.left() + 1, room.bottom() + PAD, room.width() - 2, LINE)
    name = painter.fontMetrics().elidedText(tile.asset.filename, Qt.TextElideMode.ElideMiddle, line.width())
    painter.setPen(colour("text"))
    painter.drawText(line, LEFT, name)
    draw_text(painter, line.translated(0, LINE), second_line(tile), "muted")


def paint_picture(painter: QPainter, room: QRect, tile: GridTile) -> None:
    if tile.picture is None:
        return
    image = tile.picture.image
    if image.isNull():
        icon = KIND_ICONS.get(tile.asset.kind, "file-text")
        extension = PurePath(tile.asset.filename).suffix[1:].upper()
        draw_icon(painter, room.adjusted(0, 0, 0, -LINE), icon, "muted", size=30)
        painter.setPen(colour("muted"))
        painter.drawText(room.adjusted(0, 2 * LINE, 0, 0), Qt.AlignmentFlag.AlignCenter, extension)
        return
    size = image.deviceIndependentSize().toSize()
    if tile.picture.room != room.size():  # The old picture is stretched, until a sharp one comes.
        size = size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
    across = (room.width() - size.width()) // 2
    down = (room.height() - size.height()) // 2
    painter.drawImage(QRect(room.translated(across, down).topLeft(), size), image)


def _paint_badges(painter: QPainter, room: QRect, tile: GridTile) -> None:
    top = room.top()
    bottom = room.bottom() - 17
    if tile.asset.starred:
        _badge(painter, room, top, icon="star-fill")
    elif tile.asset.temporary:
        _badge(painter, room, top, icon="hourglass")
    if tile.asset.damage:
        _badge(painter, room, bottom, icon="warning-circle", text=tile.asset.damage.capitalize())
    if tile.members > 1:
        _badge(painter, room, top, icon="stack", text=f"{tile.members:,}", at_right=True)
    if tile.asset.kind == "video":
        length = length_clock(tile.asset.info.duration or 0)
        _badge(painter, room, bottom, icon="play-fill", text=length, at_right=True)


def _badge(
    painter: QPainter, room: QRect, y: int, *, icon: str, text: str = "", at_right: bool = False
) -> None:
    width = 18 + (painter.fontMetrics().horizontalAdvance(text) + 5 if text else 0)
    box = QRect(room.right() - width if at_right else room.left(), y, width, 18)
    fill_rounded(painter, box, "raised", radius=5)
    token = "warning" if icon in ("star-fill", "warning-circle") else "text"
    draw_icon(painter, QRect(box.left(), y, 18, 18), icon, token, size=11)
    painter.setPen(colour("text"))
    painter.drawText(box.adjusted(17, 0, 0, 0), LEFT, text)
