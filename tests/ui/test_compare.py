"""Comparing pictures and clips."""

import asyncio

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication, QWidget

from mediastudio.ui.compare.clips import Clips
from mediastudio.ui.compare.dialog import compare
from mediastudio.ui.compare.inputs_table import InputsTable, differences, from_difference
from mediastudio.ui.compare.pictures import PictureComparison
from mediastudio.ui.theme.theme import apply_theme
from tests.support import samples
from tests.support.window import PATIENCE, delete_pending, finish

pytestmark = pytest.mark.fast


def recipe(model="a/b", files=None, **values):
    return {"model": model, "model_name": model.upper(), "prompt": "", "input": values, "files": files or {}}


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


@pytest.fixture
def compared(qtbot, link, wait):
    """Opens the dialog on some files, and gives it with their assets."""
    apply_theme("dark")
    parent = QWidget()
    opened = []

    def open_(files):
        add_actions = (link.studio.assets.import_bytes(content, name) for name, content in files.items())
        assets = [finish(qtbot, link.run(add)) for add in add_actions]
        task = asyncio.ensure_future(compare(parent, link, assets))
        wait(QApplication.activeModalWidget)
        dialog = QApplication.activeModalWidget()
        wait(lambda: dialog.content or dialog.waiting.words.text())
        opened.append((dialog, task))
        return dialog, assets

    yield open_
    for dialog, task in opened:
        dialog.reject()
        finish(qtbot, task)
    parent.deleteLater()
    delete_pending()


def test_only_what_differs_is_listed():
    def file(name, content):
        return {"filename": name, "sha256": content * 64}

    first = recipe(
        seed=1,
        steps=4,
        size={"width": 512, "height": 512},
        prompt="A cat",
        image_url="x",
        mask_url="m",
        files={"x": file("in.png", "a"), "m": file("mask.png", "c")},
    )
    second = recipe(
        "c/d",
        seed=2,
        steps=4.0,
        size={"width": 768, "height": 512},
        prompt="A dog",
        image_url="y",
        mask_url="n",
        loras=[{"fast": True}],
        files={"y": file("in.png", "b"), "n": file("renamed.png", "c")},
    )
    assert differences([first, second, None]) == [
        ("Model", ["A/B", "C/D", "Unknown"]),
        ("Prompt", ["A cat", "A dog", "Unknown"]),
        ("Seed", ["1", "2", "Unknown"]),
        ("Size › Width", ["512", "768", "Unknown"]),
        ("Image", ["in.png (aaaaaaaa)", "in.png (bbbbbbbb)", "Unknown"]),
        ("LoRAs › 1 › Fast", ["Not set", "On", "Unknown"]),
    ]


def test_long_prompts_are_shown_from_where_they_part():
    start = "A lighthouse on a rock, painted in oils, with gulls over the water at "
    assert from_difference([f"{start}dawn", f"{start}dusk", "Not set"]) == [
        "…the water at dawn",
        "…the water at dusk",
        "Not set",
    ]


@pytest.mark.parametrize(
    ("recipes", "remark", "rows"),
    [
        ([recipe(seed=1), recipe(seed=2)], "", 1),
        ([recipe(seed=1), recipe(seed=1)], "These were made by the same model from the same inputs.", 0),
        ([None, None], "None of these has a recipe, so there are no inputs to compare.", 0),
        ([None, recipe(), None], "A and C have no recipe, so there are no inputs to compare.", 0),
        ([recipe(seed=1), recipe(seed=2), None], "C has no recipe.", 1),
    ],
)
def test_the_table_has_words_for_what_it_cannot_list(qtbot, recipes, remark, rows):
    qtbot.addWidget(table := InputsTable(recipes))
    assert (table.remark.text(), table.table.rowCount(), table.table.isHidden()) == (remark, rows, rows < 2)


def test_pictures_of_different_sizes_zoom_to_the_same_spot(compared):
    dialog, _ = compared(
        {"small.png": samples.picture((200, 150)), "large.png": samples.picture((1600, 1200))}
    )
    small, large = dialog.findChild(PictureComparison).views
    small.zoom_to(small.zoom * 4, QPointF(small.width() * 0.3, small.height() * 0.4))

    def spot(view):
        target = view.target
        middle = view.rect().toRectF().center()
        return (middle.x() - target.left()) / target.width(), (middle.y() - target.top()) / target.height()

    assert spot(small)[0] == pytest.approx(0.35, abs=0.01)
    assert spot(large) == pytest.approx(spot(small), abs=0.002)
    assert large.target.width() == pytest.approx(small.target.width(), rel=0.01)
    large.zoom_to(0)
    assert small.is_fitted


def test_the_slider_wipes_between_the_chosen_two_and_keep_stars(compared, qtbot, link, wait):
    dialog, assets = compared(
        {f"{name}.png": samples.picture(colour=name) for name in ("red", "lime", "blue")}
    )
    pictures = dialog.findChild(PictureComparison)
    pictures.modes.buttons[True].click()
    wipe = pictures.wipe

    def colours():
        shot = wipe.grab().toImage()
        y = wipe.height() // 4
        return [shot.pixelColor(wipe.width() // 2 + x, y).name() for x in (-60, 60)]

    assert colours() == ["#ff0000", "#00ff00"]
    pictures.sides[1].buttons[2].click()
    assert colours() == ["#ff0000", "#0000ff"]
    pictures.sides[0].buttons[2].click()
    assert colours() == ["#0000ff", "#ff0000"]
    qtbot.mouseClick(wipe, Qt.MouseButton.LeftButton, pos=QPoint(wipe.width() // 2 + 100, 50))
    assert colours() == ["#0000ff", "#0000ff"]
    for _ in range(10):
        qtbot.keyClick(wipe, Qt.Key.Key_Left)
    assert colours() == ["#ff0000", "#ff0000"]

    pictures.side_captions[0].keep_button.click()
    wait(lambda: pictures.captions[2].keep_button.text() == "★ Kept")
    assert [finish(qtbot, link.run(link.studio.assets.get(a.id))).starred for a in assets] == [
        False,
        False,
        True,
    ]


def test_a_sounds_caption_is_in_line_with_a_videos(compared, wait):
    dialog, _ = compared({"clip.mp4": samples.clip(1), "tone.wav": samples.tone(1)})
    first, second = dialog.findChild(Clips).captions
    wait(lambda: second.x() > first.x())
    assert first.y() == second.y()


@pytest.mark.slow
def test_clips_play_in_step_and_one_is_heard(compared, qtbot, wait):
    dialog, _ = compared(
        {"short.mp4": samples.clip(1), "long.wav": samples.tone(90), "mid.wav": samples.tone(80)}
    )
    clips = dialog.findChild(Clips)
    player = clips.player
    video = clips.videos[0]
    clips.transport.position.setValue(600)
    wait(lambda: video.frame and video.frame.number == 6)
    qtbot.keyClick(clips.transport.position, Qt.Key.Key_Space)
    wait(lambda: player.position > 1.3)
    assert player.is_playing and video.frame.number == 9 and player.duration == 90

    qtbot.keyClick(clips.transport.position, Qt.Key.Key_C)
    assert player.is_playing and player.position > 1.3 and player.timeline.duration == 80
    assert [hear.isChecked() for hear in clips.hear_buttons] == [False, False, True]
    clips.transport.play_button.click()
    clips.transport.position.setValue(0)
    wait(lambda: video.frame.number == 0)
    clips.transport.position.setValue(85_000)
    wait(lambda: video.frame.number == 9)
    assert player.position == 85
    assert dialog.minimumSizeHint().height() < 640


def test_a_picture_and_a_sound_are_not_compared(compared):
    dialog, _ = compared({"a.png": samples.picture(), "b.wav": samples.tone()})
    assert dialog.waiting.words.text() == "Choose two to four pictures, or two to four clips."
