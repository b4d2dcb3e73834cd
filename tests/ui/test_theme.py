import re

import pytest
from PIL import ImageColor
from PySide6.QtWidgets import QToolButton, QWidget

from mediastudio.ui.theme.theme import apply_theme
from mediastudio.ui.theme.tokens import TOKENS
from mediastudio.ui.widgets.dialogs import _file_dialog
from mediastudio.ui.widgets.painting import SPEAKER_TOKENS
from tests.support.shared import ROOT

SURFACES = ("rail", "window", "panel", "field", "raised", "hover", "selected")
PAIRS = [
    (ink, surface) for ink in ("text", "muted", "accent_text", "warning", "error") for surface in SURFACES
]
PAIRS += [("on_accent", "accent"), ("on_accent", "accent_hover"), ("good", "good_fill"), ("text", "pressed")]
PAIRS += [("warning", "warning_fill"), ("text", "round"), ("good", "window")]
PAIRS += [("text", "marked"), ("text", "found")]
PAIRS += [(token, "window") for token in SPEAKER_TOKENS]


def luminance(colour):
    channels = (level / 255 for level in ImageColor.getrgb(colour))
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("theme", [0, 1], ids=["dark", "light"])
def test_text_has_enough_contrast(theme):
    def contrast(pair):
        darker, lighter = sorted(luminance(TOKENS[token][theme]) for token in pair)
        return (lighter + 0.05) / (darker + 0.05)

    assert [pair for pair in PAIRS if contrast(pair) < 4.5] == []


def test_only_the_theme_names_colours():
    files = [*(ROOT / "src/mediastudio/ui").rglob("*.py"), *(ROOT / "resources").rglob("*.qss")]
    assert [file.name for file in files if re.search(r"#[0-9a-f]{6}\b", file.read_text())] == ["tokens.py"]


def test_the_arrows_of_qts_file_dialog_show_in_the_dark(qtbot):
    apply_theme("dark")
    qtbot.addWidget(parent := QWidget())
    up = _file_dialog(parent, "Open", "").findChild(QToolButton, "toParentButton")
    if up is None:
        pytest.skip("This desktop has its own file dialog")
    arrow = up.icon().pixmap(16).toImage()
    inks = [arrow.pixelColor(x, y) for x in range(16) for y in range(16)]
    assert min(ink.lightness() for ink in inks if ink.alpha() > 100) > 180
