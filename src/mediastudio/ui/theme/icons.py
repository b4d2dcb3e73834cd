"""Phosphor icons, drawn straight from the font that qtawesome ships.

Importing qtawesome would load all of its fonts, which takes longer than the whole first paint may.
"""

import functools
import importlib.util
import json
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QPainter, QPixmap

from mediastudio.ui.theme.theme import colour

KIND_ICONS = {"image": "image", "video": "film-strip", "audio": "speaker-high"}


def draw_icon(painter: QPainter, rect: QRect, name: str, token: str, size: int = 16) -> None:
    _family, codes = _phosphor()
    painter.save()
    painter.setFont(_icon_font(size))
    painter.setPen(colour(token))
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    painter.restore()


def icon_of(name: str, scale: float, size: int = 16) -> QIcon:
    """Makes an icon for Qt's own widgets. It keeps the colours of the theme in which it was made."""
    icon = QIcon()
    for mode, token in ((QIcon.Mode.Normal, "text"), (QIcon.Mode.Disabled, "faint")):
        picture = QPixmap(round(size * scale), round(size * scale))
        picture.setDevicePixelRatio(scale)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            draw_icon(painter, QRect(0, 0, size, size), name, token, size=size)
        icon.addPixmap(picture, mode)
    return icon


@functools.cache
def _icon_font(size: int) -> QFont:
    family, _codes = _phosphor()
    font = QFont(family)
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@functools.cache
def _phosphor() -> tuple[str, dict[str, str]]:
    package = importlib.util.find_spec("qtawesome")
    assert package and package.origin
    fonts = Path(package.origin).with_name("fonts")
    font_id = QFontDatabase.addApplicationFont(str(next(fonts.glob("phosphor*.ttf"))))
    codes = json.loads(next(fonts.glob("phosphor-charmap*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(font_id)[0], codes
