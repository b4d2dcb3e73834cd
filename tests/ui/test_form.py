import json

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QLabel

from mediastudio.catalog.fields import UNSET
from mediastudio.catalog.form import Form
from mediastudio.ui.form.simple_editors import JsonEditor
from mediastudio.ui.form.view import FormView
from tests.support import samples
from tests.support.window import drop, finish

TEXT = {"type": "string"}
INTEGER = {"type": "integer"}
SIZE = {
    "type": "object",
    "properties": {"width": INTEGER | {"default": 512}, "height": INTEGER | {"default": 256}},
}

pytestmark = pytest.mark.fast


def nullable(schema, **more):
    return {"anyOf": [schema, {"type": "null"}], **more}


def files(*paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return mime


def test_only_touched_and_required_fields_are_sent(form_of, qtbot):
    flag = {"type": "boolean", "default": True}
    view = form_of({"steps": INTEGER | {"default": 4}, "sharp": flag, "must": flag}, required=["must"])
    assert view.rows["steps"].editor.edit.text() == "4"
    assert view.values() == {"must": True}
    view.rows["sharp"].editor.switch.click()
    assert view.values() == {"must": True, "sharp": False}
    view.rows["sharp"].enter(UNSET)
    assert view.values() == {"must": True}


def test_clearing_a_default_text_sends_an_empty_one(form_of):
    view = form_of({"negative_prompt": TEXT | {"default": "blurry"}, "style_prompt": TEXT})
    for row in view.rows.values():
        row.editor.box.setPlainText("x")
        row.editor.box.clear()
    assert view.values() == {"negative_prompt": ""}


@pytest.mark.parametrize("number", [2**31, 2**53 + 1, -(2**64) - 1, 10**400 + 1])
def test_integers_keep_every_digit(form_of, qtbot, number):
    view = form_of({"seed": nullable(INTEGER), "pick": {"enum": [1, number]}})
    view.rows["seed"].editor.edit.insert(str(number))
    view.rows["pick"].editor.combo.setCurrentIndex(1)
    assert view.values() == {"seed": number, "pick": number}


def test_enums_keep_their_types(form_of):
    view = form_of({"a": {"enum": ["5", "10"]}, "b": {"enum": [5, 10]}, "c": {"enum": ["5", 5]}})
    for row in view.rows.values():
        row.editor.combo.setCurrentIndex(1)
    assert json.dumps(view.values()) == '{"a": "10", "b": 10, "c": 5}'


def test_a_long_enum_is_searched_by_any_part(form_of, qtbot):
    view = form_of({"voice": {"enum": [f"Voice number {n} " for n in range(1287)]}})
    combo = view.rows["voice"].editor.combo
    qtbot.keyClicks(combo.lineEdit(), "ber 1286")
    assert combo.completer().completionCount() == 1
    combo.completer().popup().hide()
    combo.setEditText(combo.completer().currentCompletion())
    assert view.values() == {"voice": "Voice number 1286 "}


def test_a_size_is_a_preset_or_custom(form_of):
    union = {"anyOf": [{"$ref": "#/$defs/S"}, {"type": "string", "enum": ["square", "portrait_4_3"]}]}
    view = form_of({"image_size": union}, **{"$defs": {"S": SIZE}})
    combo = view.rows["image_size"].editor.combo
    assert [combo.itemText(n) for n in range(combo.count())] == ["Square", "Portrait 4:3", "Custom"]
    combo.setCurrentIndex(2)
    assert view.values() == {"image_size": {"width": 512, "height": 256}}
    combo.setCurrentIndex(1)
    assert view.values() == {"image_size": "portrait_4_3"}


@pytest.mark.parametrize(
    "values",
    [
        {"steps": None},
        {"steps": "many"},
        {"name": "two\r\nlines"},
        {"name": ""},
        {"tags": []},
        {"extra": [1]},
    ],
)
def test_values_that_no_widget_can_show_are_kept(form_of, values):
    view = form_of(
        {"steps": nullable(INTEGER, default=4), "name": TEXT, "tags": {"type": "array", "items": TEXT}}
    )
    view.load(values)
    assert view.values() == values


@pytest.mark.parametrize(
    ("reference", "note"),
    [
        ("#/$defs/Gone", "missing"),
        ("#", "contains itself"),
        ("https://schemas.invalid/a.json", "not fetched"),
    ],
)
def test_a_part_that_cannot_be_understood_is_a_json_box(form_of, reference, note):
    view = form_of({"prompt": TEXT, "odd": {"$ref": reference}})
    editor = view.rows["odd"].editor
    assert isinstance(editor, JsonEditor)
    assert any(note in label.text() for label in editor.findChildren(QLabel))
    view.rows["prompt"].editor.box.setPlainText("works")
    editor.box.setPlainText('{"a": [1, 2]}')
    assert view.values() == {"prompt": "works", "odd": {"a": [1, 2]}}
    assert view.form.check(view.values()) == []
    editor.box.setPlainText("{oops")
    assert "Not valid JSON" in view.form.check(view.values())[0].message


def test_an_error_unfolds_advanced_and_shows_at_its_own_field(link, qtbot, form_of):
    lora = {
        "type": "object",
        "properties": {"path": TEXT, "scale": INTEGER | {"maximum": 4}},
        "required": ["path"],
    }
    properties = {"prompt": TEXT, "a": TEXT, "loras": {"type": "array", "items": lora}}
    view = FormView(Form({"properties": properties}), link)
    qtbot.addWidget(view)
    view.load({"loras": [{"path": "ok"}, {"scale": 9}]})
    assert list(view.rows) == ["prompt"]
    assert view.advanced_button.text().endswith("Advanced (2) · 1 set")
    view.show_problems(view.form.check(view.values()))
    first, second = (item.editor.rows() for item in view.rows["loras"].editor.items)
    assert [row.remark for row in first.values()] == ["", ""]
    assert [row.remark for row in second.values()] == ["Required.", "Must be at most 4."]


def test_examples_are_offered_and_not_filled_in(form_of):
    view = form_of(
        {"prompt": TEXT | {"examples": ["Cats & dogs", 7]}, "image_url": TEXT | {"examples": ["x"]}}
    )
    assert view.values() == {}
    assert not [a for a in view.rows["image_url"].open_menu().actions() if "Example" in a.text()]
    menu = view.rows["prompt"].open_menu()
    [example] = [action for action in menu.actions() if "Example" in action.text()]
    example.trigger()
    assert view.values() == {"prompt": "Cats & dogs"}


def test_schema_text_is_never_read_as_markup(form_of):
    view = form_of({"a": TEXT | {"title": "<h1>Big</h1>", "description": "<img src=x>"}})
    assert {label.textFormat() for label in view.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert "&lt;img" in view.rows["a"].label.toolTip()


def test_a_dropped_file_is_imported_and_shown(form_of, link, qtbot, tmp_path):
    view = form_of({"image_url": TEXT})
    editor = view.rows["image_url"].editor
    drop(editor, files(samples.saved(tmp_path / "café #1.png", samples.picture())))
    qtbot.waitUntil(lambda: not editor.thumbnail.image.isNull(), timeout=30_000)
    asset = finish(qtbot, link.run(link.studio.assets.get(view.values()["image_url"])))
    assert (asset.filename, editor.detail.text()) == ("café #1.png", "320 × 240")


def test_several_files_dropped_on_a_list_all_go_in(form_of, qtbot, tmp_path):
    view = form_of({"image_urls": {"type": "array", "items": TEXT}})
    paths = [samples.saved(tmp_path / f"{n}.png", samples.noise(seed=n)) for n in range(3)]
    items = view.rows["image_urls"].editor.items
    drop(items[0].editor, files(*paths))
    qtbot.waitUntil(lambda: [item.editor.name.text() for item in items] == ["0.png", "1.png", "2.png"])
    assert len(set(view.values()["image_urls"])) == 3


def test_a_pasted_picture_is_imported(form_of, qtbot):
    view = form_of({"image_url": TEXT})
    image = QImage(30, 20, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.red)
    QGuiApplication.clipboard().setImage(image)
    editor = view.rows["image_url"].editor
    qtbot.keyClick(editor.edit, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    QGuiApplication.clipboard().clear()
    qtbot.waitUntil(lambda: editor.detail.text() == "30 × 20", timeout=30_000)
    assert view.values()["image_url"].startswith("ast_")


def test_a_link_is_previewed_only_when_the_person_gives_it(service, form_of, qtbot):
    service.fail("download", lambda handler: handler.send(200, samples.picture(), "image/png"))
    view = form_of({"image_url": TEXT})
    editor = view.rows["image_url"].editor
    view.load({"image_url": f"{service.origin}/from-a-draft.png"})
    editor.edit.selectAll()
    qtbot.keyClicks(editor.edit, f"{service.origin}/typed.png")
    qtbot.keyClick(editor.edit, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: not editor.thumbnail.image.isNull(), timeout=30_000)
    assert [request.arguments["path"] for request in service.requests] == ["/typed.png"]
    assert view.values() == {"image_url": f"{service.origin}/typed.png"}


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "is empty"), (samples.tone(), "Needs a picture"), (samples.picture((20, 20)), "at least 300")],
    ids=["empty", "sound", "small"],
)
def test_an_unfit_file_says_why_at_once(form_of, qtbot, tmp_path, content, message):
    editor = form_of({"image_url": TEXT | {"x-fal": {"min_width": 300}}}).rows["image_url"].editor
    drop(editor, files(samples.saved(tmp_path / "file.png", content)))
    qtbot.waitUntil(lambda: message in editor.problem.text(), timeout=30_000)
