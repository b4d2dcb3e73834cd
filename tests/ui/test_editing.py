"""Asking for quick edits, and painting masks."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from mediastudio.catalog.form import Form
from mediastudio.errors import StudioError
from mediastudio.ui.editing.crop_box import CropBox
from mediastudio.ui.editing.edit_dialog import ask_edit
from mediastudio.ui.editing.mask_dialog import paint_mask
from mediastudio.ui.editing.mask_fields import mask_target_of
from mediastudio.ui.editing.time_edit import read_time
from mediastudio.ui.theme.theme import apply_theme
from tests.support import ordinary, samples
from tests.support.window import PATIENCE, delete_pending, finish

LEFT = Qt.MouseButton.LeftButton
KEY = Qt.Key
HELD = Qt.KeyboardModifier
FILE = {"type": "string"}


class Editing:
    def __init__(self, qtbot, link):
        self.qtbot = qtbot
        self.link = link
        self.studio = link.studio
        self.parent = QWidget()
        qtbot.addWidget(self.parent)

    def run(self, operation):
        return finish(self.qtbot, self.link.run(operation))

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)
        return condition()

    def add(self, name, content):
        return self.run(self.studio.assets.import_bytes(content, name))

    def ask(self, asset, name):
        self.task = asyncio.ensure_future(ask_edit(self.parent, self.link, asset, name))
        return self.tool()

    def tool(self):
        self.dialog = self.wait(QApplication.activeModalWidget)
        return self.wait(lambda: self.dialog.content)

    def answer(self):
        self.wait(self.dialog.yes_button.isEnabled)
        self.dialog.yes_button.click()
        return finish(self.qtbot, self.task)

    def drag(self, view, *true_points):
        first, *others = (view.to_view.map(QPointF(*point)).toPoint() for point in true_points)
        self.qtbot.mousePress(view, LEFT, pos=first)
        for point in others:
            self.qtbot.mouseMove(view, point)
        self.qtbot.mouseRelease(view, LEFT, pos=others[-1])

    def type(self, edit, text):
        edit.selectAll()
        self.qtbot.keyClicks(edit, text)

    def picture(self, asset):
        with Image.open(self.run(self.studio.assets.path(asset))) as image:
            return image.copy()


@pytest.fixture
def editing(qtbot, link):
    apply_theme("dark")
    yield Editing(qtbot, link)
    delete_pending()


@given(
    st.sampled_from([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]),
    st.floats(-500, 1500),
    st.floats(-500, 1500),
    st.sampled_from([None, 1, 16 / 9, 9 / 16]),
)
def test_a_dragged_box_stays_in_the_picture_and_in_shape(grip, x, y, ratio):
    box = CropBox(100, 50, 400, 350).dragged(grip, x, y, ratio, (800, 600))
    assert 0 <= box.left < box.right <= 800 and 0 <= box.top < box.bottom <= 600
    assert ratio is None or box.size[0] == pytest.approx(box.size[1] * ratio, abs=1.5)


def test_a_crop_is_in_true_pixels_though_the_picture_is_shown_shrunk(editing, qtbot):
    cropper = editing.ask(editing.add("wide.png", samples.picture((9000, 900))), "crop")
    view = cropper.view
    assert view.image.width() < 9000 and not editing.dialog.yes_button.isEnabled()
    editing.drag(view, (2000, 200), (6000, 700))
    assert view.box == pytest.approx((2000, 200, 6000, 700), abs=10)
    editing.drag(view, (6000, 450), (9500, 450))
    editing.drag(view, (5000, 450), (4000, 450))
    assert view.box == pytest.approx((1000, 200, 8000, 700), abs=20)
    left, top, right, bottom = view.box
    qtbot.keyClick(view, KEY.Key_Right)
    qtbot.keyClick(view, KEY.Key_Up, HELD.AltModifier)
    qtbot.keyClick(view, KEY.Key_Down, HELD.ShiftModifier)
    assert editing.answer() == {"crop": [left + 10, top - 1, right + 10, bottom + 9]}


@pytest.mark.parametrize("name", ["orientation-6.jpg", "turned-90.mp4"])
def test_a_shape_and_a_size_make_the_file_that_was_promised(editing, name):
    asset = editing.add(name, (ordinary.PICTURES | ordinary.VIDEOS)[name]())
    cropper = editing.ask(asset, "crop")
    cropper.shapes.buttons["1:1"].click()
    editing.type(cropper.height_edit, "99999")
    assert not editing.dialog.yes_button.isEnabled() and "from 1 to" in editing.dialog.hint.text()
    editing.type(cropper.width_edit, "32")
    assert cropper.height_edit.text() == "32"
    options = editing.answer()
    assert options == {"crop": [16, 0, 80, 64], "width": 32, "height": 32}
    made = editing.run(editing.studio.conversions.edit(asset, "crop", options))
    assert (made.info.width, made.info.height) == (32, 32)


def test_times_are_read_as_people_write_them():
    texts = ["75.5", "1:15,5", " 0:01:15.500 ", ".25", "", "soon", "-1", "1::2"]
    assert [read_time(text) for text in texts] == [75_500, 75_500, 75_500, 250, None, None, None, None]


def test_a_trim_by_keys_pointer_and_typing_plays_the_selection(editing, qtbot):
    asset = editing.add("talk.wav", samples.tone(30))
    trimmer = editing.ask(asset, "trim")
    bar = trimmer.bar
    player = trimmer.player
    assert not editing.dialog.yes_button.isEnabled()
    for held in (HELD.NoModifier, HELD.AltModifier, HELD.ShiftModifier):
        qtbot.keyClick(bar.start_edge, KEY.Key_Right, held)
    assert trimmer.start_edit.text() == "0:01.110"
    qtbot.mousePress(bar.end_edge, LEFT, pos=QPoint(3, 9))
    qtbot.mouseMove(bar.end_edge, QPoint(3 + bar.x_of(15_000) - bar.x_of(30_000), 9))
    qtbot.mouseRelease(bar.end_edge, LEFT)
    assert bar.end == pytest.approx(15_000, abs=40)
    for typed, shown in (("0.5", "0:01.120"), ("1.4", "0:01.400"), ("later", "0:01.400")):
        editing.type(trimmer.end_edit, typed)
        qtbot.keyClick(trimmer.end_edit, KEY.Key_Return)
        assert trimmer.end_edit.text() == shown and editing.dialog.isVisible()

    heard = []
    player.position_changed.connect(heard.append)
    qtbot.keyClick(bar.end_edge, KEY.Key_Space)
    assert player.is_playing
    editing.wait(lambda: not player.is_playing)
    assert (max(heard), player.position) == (1.4, 1.11) and min(heard) == 1.11
    editing.type(trimmer.end_edit, "0:02.11")
    options = editing.answer()
    assert options == {"start": 1.11, "end": 2.11}
    assert editing.run(
        editing.studio.conversions.edit(asset, "trim", options)
    ).info.duration == pytest.approx(1)


def test_a_silent_video_is_trimmed_on_a_timeline_and_escape_cancels(editing, qtbot):
    trimmer = editing.ask(editing.add("silent.mp4", samples.clip(with_sound=False)), "trim")
    qtbot.keyClick(trimmer.bar.start_edge, KEY.Key_Right, HELD.ShiftModifier)
    editing.wait(lambda: trimmer.video.frame and trimmer.video.frame.number == 10)
    qtbot.keyClick(trimmer, KEY.Key_Escape)
    assert finish(qtbot, editing.task) is None


@pytest.mark.parametrize(("steps", "is_white"), [(0, False), (1, True)])
def test_the_saved_frame_is_the_one_on_show(editing, qtbot, steps, is_white):
    asset = editing.add("film.mp4", ordinary.VIDEOS["turned-90.mp4"]())
    picker = editing.ask(asset, "frame")
    editing.type(picker.time, "0.95")
    qtbot.keyClick(picker.time, KEY.Key_Return)
    for _ in range(steps):
        qtbot.keyClick(picker.slider, KEY.Key_Right)
    editing.wait(editing.dialog.yes_button.isEnabled)
    image = picker.video.frame.image
    shown = image.pixelColor(image.width() * 80 // 96, image.height() * 50 // 64).getRgb()[:3]
    options = editing.answer()
    assert options == {"start": 1.015 if steps else 0.915} and (min(shown) > 240) == is_white
    saved = editing.picture(editing.run(editing.studio.conversions.edit(asset, "frame", options)))
    assert saved.getpixel((80, 50)) == pytest.approx(shown, abs=3)


def test_a_mask_is_painted_from_the_form_and_reopens(editing, form_of, qtbot):
    form = form_of({"image_url": FILE, "mask_url": FILE | {"description": "Black is <b>redrawn</b>."}})
    field = form.row("mask_url").editor
    for given_value, advice in (("", "Put a picture in “Image”"), ("https://a.invalid/b.png", "only a link")):
        form.load({"image_url": given_value})
        field.paint_button.click()
        editing.wait(lambda: advice in field.problem.text())  # noqa: B023
    form.load({"image_url": editing.add("photo.png", samples.picture((3000, 1500))).id})

    def paint(work):
        earlier = form.values().get("mask_url")
        field.paint_button.click()
        work(editing.tool())
        editing.dialog.yes_button.click()
        editing.wait(lambda: form.values().get("mask_url") != earlier)
        mask = editing.picture(editing.run(editing.studio.assets.get(form.values()["mask_url"])))
        assert (mask.size, mask.mode) == ((3000, 1500), "L") and {v for _, v in mask.getcolors()} == {0, 255}
        return [mask.getpixel(point) for point in ((600, 400), (1500, 400), (600, 1200), (1500, 750))]

    def first(painter):
        assert painter.about.text().endswith("Black is <b>redrawn</b>.")
        assert not editing.dialog.yes_button.isEnabled()
        editing.drag(painter.view, (500, 400), (2500, 400))
        editing.drag(painter.view, (500, 1200), (2500, 1200))
        qtbot.keyClick(painter.view, KEY.Key_Z, HELD.ControlModifier)
        qtbot.keyClick(painter.view, KEY.Key_E)
        editing.drag(painter.view, (1500, 100), (1500, 600))
        painter.clear_button.click()
        assert not editing.dialog.yes_button.isEnabled()
        painter.undo_button.click()

    def second(painter):
        painter.invert_button.click()
        qtbot.keyClick(painter.view, KEY.Key_E)
        qtbot.keyClick(painter.view, KEY.Key_Right, HELD.ShiftModifier)

    assert paint(first) == [255, 0, 0, 0]
    assert paint(second) == [0, 255, 255, 0]


def test_a_nested_mask_is_painted_over_the_picture_beside_it(editing, form_of):
    item = {"type": "object", "properties": {"control_image_url": FILE, "mask_image_url": FILE}}
    form = form_of({"image_url": FILE, "controls": {"type": "array", "items": item}})
    ids = [editing.add(f"{side}.png", samples.picture((side, side))).id for side in (50, 60, 70)]
    form.load(
        {"image_url": ids[0], "controls": [{"control_image_url": ids[1]}, {"control_image_url": ids[2]}]}
    )
    form.row("controls").editor.items[1].editor.rows()["mask_image_url"].editor.paint_button.click()
    assert editing.tool().view.bounds == (70, 70)
    editing.dialog.reject()


@pytest.mark.parametrize(
    ("mask", "others", "picture"),
    [
        ("mask_url", ["control_image_url", "image_url"], "image_url"),
        ("mask_image_url", ["control_image_url", "inpaint_image_url"], "inpaint_image_url"),
        ("reference_mask_url", ["image_url", "reference_image_url"], "reference_image_url"),
        ("mask_url", ["video_url"], None),
        ("mask_video_url", ["image_url"], None),
    ],
)
def test_a_mask_belongs_to_the_main_picture(mask, others, picture):
    root = Form({"type": "object", "properties": dict.fromkeys([*others, mask], FILE), "required": []}).root
    found = mask_target_of(root.child(mask), root)
    assert (found and found.picture.name) == picture


def test_neither_a_failed_save_nor_escape_loses_the_painting(editing, qtbot, monkeypatch):
    async def refuse(*_):
        raise StudioError("file_error", "The disk is full.")

    monkeypatch.setattr(editing.studio.conversions, "add_mask", refuse)
    picture = editing.add("photo.png", samples.picture())
    task = asyncio.ensure_future(paint_mask(editing.parent, editing.link, picture))
    view = editing.tool().view
    dialog = editing.dialog
    qtbot.keyClick(view, KEY.Key_Space)
    dialog.yes_button.click()
    editing.wait(lambda: "The disk is full." in dialog.hint.text())
    qtbot.keyClick(view, KEY.Key_Escape)
    editing.wait(lambda: QApplication.activeModalWidget() is not dialog)
    assert dialog.isVisible() and not view.is_blank
    buttons = QApplication.activeModalWidget().findChildren(QPushButton)
    next(button for button in buttons if button.text() == "Discard").click()
    assert finish(qtbot, task) is None
