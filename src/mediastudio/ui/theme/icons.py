"""Phosphor icons, drawn straight from the font that qtawesome ships.

Importing qtawesome would load all of its fonts, which takes longer than the whole first paint may.
"""

import functools
import importlib.util
import json
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontDatabase, QPainter

from mediastudio.ui.theme.theme import colour

KIND_ICONS = {"image": "image", "video": "film-strip", "audio": "speaker-high"}


def draw_icon(painter: QPainter, rect: QRect, name: str, token: str, size: int = 16) -> None:
    family, codes = _phosphor()
    font = QFont(family)
    font.setPixelSize(size)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    painter.save()
    painter.setFont(font)
    painter.setPen(colour(token))
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    painter.restore()


@functools.cache
def _phosphor() -> tuple[str, dict[str, str]]:
    package = importlib.util.find_spec("qtawesome")
    assert package and package.origin
    fonts = Path(package.origin).with_name("fonts")
    font_id = QFontDatabase.addApplicationFont(str(next(fonts.glob("phosphor*.ttf"))))
    codes = json.loads(next(fonts.glob("phosphor-charmap*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(font_id)[0], codes
