"""The preview of each kind of asset."""

import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from mediastudio.ui.players.preview import Preview
from mediastudio.ui.theme.theme import apply_theme
from tests.support import ordinary, samples
from tests.support.window import PATIENCE, finish

CORNERS = ((-1, -1), (1, -1), (-1, 1), (1, 1))


class Viewer:
    """A preview as small as the Library's."""

    def __init__(self, qtbot, link):
        self.qtbot = qtbot
        self.link = link
        self.preview = Preview(link, lambda: None)
        qtbot.addWidget(self.preview)
        self.preview.resize(280, 220)
        self.preview.show()

    def add(self, name, content):
        assets = self.link.studio.assets
        asset = finish(self.qtbot, self.link.run(assets.import_bytes(content, name)))
        return asset, finish(self.qtbot, self.link.run(assets.path(asset)))

    def open(self, name, content, play=False):
        finish(self.qtbot, self.preview.open(*self.add(name, content), play))
        return self.preview.currentWidget()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


@pytest.fixture
def viewer(qtbot, link):
    apply_theme("dark")
    return Viewer(qtbot, link)


def quarters_of(widget):
    """The nearest of the samples' colours in each quarter."""
    shot = widget.grab().toImage()
    middle = widget.rect().center()
    seen = (shot.pixelColor(middle.x() + 20 * x, middle.y() + 20 * y).getRgb()[:3] for x, y in CORNERS)
    known = (*ordinary.COLOURS, ordinary.WHITE)
    return tuple(
        min(known, key=lambda k: sum(abs(a - b) for a, b in zip(k, rgb, strict=True))) for rgb in seen
    )


def test_long_text_stays_plain_and_loads_on_demand(viewer):
    lines = [f"<b>line {number}</b> строка" for number in range(2500)]
    view = viewer.open("notes.txt", "\r\n".join(lines).encode())
    assert view.box.text().startswith("<b>line 0</b> строка\n") and lines[-1] not in view.box.text()
    shown = len(view.box.text())
    view.more_button.click()
    viewer.wait(lambda: len(view.box.text()) > shown)
    bar = view.box.verticalScrollBar()
    viewer.wait(lambda: bar.setValue(bar.maximum()) or view.more_button.isHidden())
    assert view.box.text().split("\n") == lines


def test_a_word_file_shows_its_text(viewer):
    assert "The tide had turned" in viewer.open("a.docx", ordinary.word("The tide had turned")).box.text()


def test_a_pdf_draws_only_the_pages_in_view(viewer, qtbot):
    view = viewer.open("long #1 50%.pdf", ordinary.blank_pdf(40))
    viewer.wait(lambda: 0 in view.drawn)
    assert view.place == "Page 1 of 40" and 39 not in view.drawn
    qtbot.keyClick(view, Qt.Key.Key_End)
    viewer.wait(lambda: 39 in view.drawn)
    assert view.place == "Page 40 of 40" and 0 not in view.drawn
    viewer.open("scan.pdf", ordinary.scanned_pdf())
    viewer.wait(lambda: quarters_of(view.viewport()) == ordinary.COLOURS)
    assert view.place == "Page 1 of 1"


def test_what_cannot_be_shown_says_why_and_opens_elsewhere(viewer, tmp_path, monkeypatch):
    opened = []
    empty = viewer.preview.empty
    assets = viewer.link.studio.assets
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    files = {
        "locked.pdf": (ordinary.encrypted_pdf(), "password"),
        "cut.pdf": (ordinary.blank_pdf()[:60], "damaged"),
        "blank.txt": (b" \n", "no text"),
        "<i>.bin": (bytes(range(256)) * 8, "2"),
    }
    for name, (content, words) in files.items():
        file = samples.saved(tmp_path / name, content)
        asset = finish(viewer.qtbot, viewer.link.run(assets.import_file(file, any_type=True)))
        finish(viewer.qtbot, viewer.preview.open(asset, file, False))
        assert empty.isVisible() and empty.heading.text() == asset.filename and words in empty.words.text()
        empty.offer_button.click()
        viewer.qtbot.waitUntil(lambda: bool(opened))
        assert opened.pop().toLocalFile() == str(finish(viewer.qtbot, viewer.link.run(assets.path(asset))))


@pytest.mark.parametrize("name", ["animated.gif", "animated.webp", "animated.png"])
def test_animations_play(viewer, name):
    view = viewer.open(name, ordinary.PICTURES[name]())
    seen = []
    for wanted in (ordinary.WHITE, ordinary.COLOURS[3]):
        viewer.wait(lambda: quarters_of(view)[3] == wanted)  # noqa: B023
        seen.append(quarters_of(view)[:3])
    assert seen == [ordinary.COLOURS[:3]] * 2


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_black_and_white_both_stand_out_from_what_is_transparent(viewer, theme):
    apply_theme(theme)
    view = viewer.open("logo.png", ordinary.PICTURES["transparent.png"]())
    shot = view.grab().toImage()
    middle = view.rect().center()
    levels = {shot.pixelColor(middle.x() + x, middle.y() + 20).lightness() for x in range(20, 40)}
    assert len(levels) == 2 and all(80 < level < 190 for level in levels)


@pytest.mark.parametrize("name", ["streamed.webm", "streamed-zero.wav", "streamed.aac"])
def test_a_stream_shows_its_true_length_and_seeks(viewer, name):
    view = viewer.open(f"#1 50% 歌 {name}", ordinary.SOUNDS[name]())
    assert view.transport.time.text() == "0:00 / 0:02"
    view.transport.position.setValue(1500)
    assert view.player.position == 1.5 and view.transport.time.text() == "0:01 / 0:02"
    assert viewer.preview.size().toTuple() == (280, 220) and view.minimumSizeHint().width() <= 280


@pytest.mark.parametrize("name", ["turned-90.mp4", "mirrored.mp4", "streamed.webm"])
def test_video_is_upright_and_seeks(viewer, name):
    view = viewer.open(name, ordinary.VIDEOS[name]())
    viewer.wait(lambda: quarters_of(view.video) == ordinary.COLOURS)
    view.transport.position.setValue(1500)
    viewer.wait(lambda: quarters_of(view.video)[3] == ordinary.WHITE)
    assert view.transport.time.text() == "0:01 / 0:02"


def test_one_sound_plays_at_a_time_and_none_while_hidden(viewer, qtbot, link):
    other = Viewer(qtbot, link)
    viewer.open("first.wav", samples.tone(60), play=True)
    viewer.wait(lambda: viewer.preview.is_playing)
    other.open("second.wav", samples.tone(60, pitch=220), play=True)
    other.wait(lambda: other.preview.is_playing)
    assert not viewer.preview.is_playing
    other.preview.hide()
    assert not other.preview.is_playing
    viewer.preview.toggle()
    other.open("third.wav", samples.tone(60, pitch=330), play=True)
    assert viewer.preview.is_playing and not other.preview.is_playing


def test_a_slow_asset_never_lands_after_a_later_one(viewer, qtbot):
    preview = viewer.preview
    viewer.open("earlier.png", samples.picture())
    slow = viewer.add("slow.png", samples.picture((3000, 3000)))
    quick = viewer.add("quick.txt", b"Quick")
    first = asyncio.ensure_future(preview.open(*slow, False))
    viewer.wait(lambda: preview.picture.image.size().toTuple() != (320, 240))
    finish(qtbot, preview.open(*quick, False))
    finish(qtbot, first)
    assert preview.currentWidget().box.text() == "Quick" and preview.picture.image.isNull()
