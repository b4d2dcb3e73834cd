"""Applying the tokens to the application."""

from pathlib import Path
from string import Template

import mediastudio_resources
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from mediastudio.ui.theme.tokens import TOKENS

RESOURCES = Path(mediastudio_resources.__file__).parent
THEMES = ("system", "dark", "light")

_Role = QPalette.ColorRole
_PALETTE = {
    "window": [_Role.Window],
    "field": [_Role.Base, _Role.AlternateBase],
    "raised": [_Role.Button, _Role.ToolTipBase],
    "text": [_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText],
    "muted": [_Role.PlaceholderText],
    "accent": [_Role.Highlight, _Role.Accent],
    "accent_text": [_Role.Link],
    "on_accent": [_Role.HighlightedText],
}
_colours: dict[str, QColor] = {}


def colour(token: str) -> QColor:
    """A token's colour. Widgets that paint themselves ask on each paint, and so follow a change of theme."""
    return _colours[token]


def apply_theme(choice: str) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if not _colours:
        app.setStyle("Fusion")
        font = app.font()
        font.setPixelSize(13)
        app.setFont(font)
    system_is_light = app.styleHints().colorScheme() == Qt.ColorScheme.Light
    is_light = choice == "light" or (choice != "dark" and system_is_light)
    names = {token: pair[is_light] for token, pair in TOKENS.items()}
    _colours.update({token: QColor(name) for token, name in names.items()})
    palette = QPalette(colour("raised"), colour("window"))
    for token, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, colour(token))
    app.setPalette(palette)
    app.setStyleSheet(Template((RESOURCES / "theme.qss").read_text(encoding="utf-8")).substitute(names))
