import dataclasses
import json

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QPlainTextEdit, QSlider

from mediastudio.jobs.job import State
from mediastudio.ui.shell.window import PANES, WORKSPACES
from tests.support import standin
from tests.support.driving import LOCAL_SPEECH, PAN_ZOOM, TITLE
from tests.support.standin_models import ANIMATE, BY_COMPUTE, PICTURES, SPEECH, UNLISTED, UNPRICED


def test_the_list_has_sections_and_filters(service, open_window, qtmodeltester):
    desk = open_window()
    desk.choose(SPEECH)
    desk.press("Ctrl+B")
    desk.wait(lambda: desk.listed()[:2] == ["Starred", SPEECH])
    assert [entry for entry in desk.listed() if "/" not in entry][1:] == [
        "On this computer",
        "Featured",
        "More models",
    ]
    qtmodeltester.check(desk.browser.list.rows)
    desk.click(desk.browser.kinds.buttons["video"])
    for chip in desk.browser.kinds.buttons.values():
        assert chip.width() >= chip.fontMetrics().horizontalAdvance(chip.text()) + 14
    desk.browser.filters.set_category("image-to-video")
    assert desk.listed() == ["On this computer", PAN_ZOOM, "Featured", ANIMATE]


@pytest.mark.slow
def test_search_asks_the_service_too_and_looks_up_an_id(service, open_window, qtbot):
    service.tools.lists_by_kind = False
    desk = open_window()
    desk.wait(lambda: PICTURES in desk.listed())
    assert SPEECH not in desk.listed()
    qtbot.keyClicks(desk.browser.search, "speech")
    assert desk.listed() == LOCAL_SPEECH  # At once, from what is known.
    desk.wait(lambda: set(desk.listed()) == {*LOCAL_SPEECH, SPEECH})
    desk.browser.search.setText(UNLISTED)
    desk.wait(lambda: desk.listed() == [UNLISTED])
    desk.browser.search.setText("nothing like it")
    desk.wait(lambda: desk.browser.empty.heading.text() == "No model matches")


def test_the_catalog_and_a_form_open_offline(service, open_window):
    open_window().choose(PICTURES)
    service.__exit__()
    desk = open_window()
    assert desk.panel.model.id == PICTURES and SPEECH in desk.listed()
    desk.wait(lambda: "offline" in desk.status.connection.text())
    desk.bench.workspaces.create.choose(SPEECH)
    desk.wait(lambda: "cannot be reached" in desk.panel.notice.words.text())
    assert desk.panel.model.id == PICTURES and desk.panel.generate_button.isEnabled()


def test_connecting_with_a_pasted_key(service, open_window, monkeypatch, qtbot):
    monkeypatch.delenv("CORESPEED_API_KEY")
    desk = open_window()
    desk.browser.search.setText("acme")
    desk.click(desk.status.connection)
    dialog = desk.wait(QApplication.activeModalWidget)
    assert service.requests == []
    for key, outcome in (("sk-cs-wrong", "does not accept"), (f" {standin.KEY}\n", "no keyring")):
        dialog.key.setText(key)
        desk.answer("Connect")
        desk.wait(lambda outcome=outcome: outcome in dialog.outcome.text())
    desk.answer("Close")
    desk.wait(lambda: PICTURES in desk.listed())


def test_switching_keeps_what_fits_and_says_what_was_dropped(service, open_window):
    desk = open_window()
    desk.choose(PICTURES)
    assert desk.panel.inputs.values() == {}  # Piper's example text is not the person's.
    desk.type("prompt", "Hills")
    desk.type("negative_prompt", "fog")
    desk.choose(SPEECH)
    assert desk.panel.inputs.values() == {"text": "Hills"}
    assert (
        desk.panel.notice.words.text()
        == "Kept prompt. Left out negative prompt, which this model does not take."
    )
    desk.type("text", "Other words")
    desk.choose(PICTURES)
    assert desk.panel.inputs.values() == {"prompt": "Other words", "negative_prompt": "fog"}
    desk.click(desk.panel.notice.offer_button)
    desk.wait(lambda: desk.panel.inputs.values() == {"prompt": "Hills", "negative_prompt": "fog"})


def test_drafts_theme_and_panes_survive_a_restart(open_window):
    desk = open_window()
    desk.choose(TITLE)
    desk.type("subtitle", "Not yet sent")
    desk.window.set_theme("light")
    desk.click(desk.window.rail.queue_button)
    desk = open_window()
    assert (desk.panel.model.id, desk.panel.inputs.values()["subtitle"]) == (TITLE, "Not yet sent")
    assert desk.window.palette().window().color().name() == "#ffffff"
    assert not desk.queue.isVisible()


def test_errors_show_at_their_field_and_nothing_is_sent(service, open_window):
    desk = open_window()
    desk.choose(PICTURES)
    desk.type("guidance_scale", "99")
    desk.type("seed", "1.5")
    desk.click(desk.panel.generate_button)
    desk.wait(lambda: desk.row("prompt").remark == "Required.")
    assert desk.row("guidance_scale").remark == "Must be at most 20."
    assert desk.row("seed").remark == "Must be a whole number."
    assert desk.run(desk.studio.jobs.listing()) == [] and service.calls("media__generate") == []


def test_errors_reach_their_field_though_the_rate_is_renewed_meanwhile(service, open_window):
    desk = open_window()
    desk.choose(PICTURES)
    desk.click(desk.panel.generate_button)
    desk.panel.update_model(dataclasses.replace(desk.panel.model))
    desk.wait(lambda: desk.row("prompt").remark or desk.panel.error.text())
    assert (desk.row("prompt").remark, desk.panel.error.text()) == ("Required.", "")


def test_the_json_view_is_the_same_input(service, open_window):
    desk = open_window()
    desk.choose(PICTURES)
    desk.type("prompt", "Hills")
    desk.press("Ctrl+J")
    box = desk.panel.inputs.json_box
    assert json.loads(box.text()) == {"prompt": "Hills"}
    box.setPlainText('{"prompt": ')
    desk.press("Ctrl+J")
    assert box.isVisible() and "line 1" in desk.panel.error.text()
    desk = open_window()
    box = desk.panel.inputs.json_box
    assert box.text() == '{"prompt": '
    box.setPlainText('{"prompt": "Sea", "seed": 18446744073709551617, "enable_safety_checker": false}')
    desk.result()
    assert service.tools.ledger[0].input == {"prompt": "Sea", "seed": 2**64 + 1}
    desk.press("Ctrl+J")
    assert desk.row("seed").editor.edit.text() == "18446744073709551617"


def test_a_drawn_seed_is_recorded_and_can_be_reused(service, open_window):
    desk = open_window()
    desk.choose(PICTURES)
    desk.type("prompt", "First")
    first = desk.result()
    desk.type("prompt", "Second")
    second = desk.result()
    assert first.input["seed"] != second.input["seed"]
    assert desk.panel.inputs.values() == {"prompt": "Second"}
    desk.click(desk.row("seed").editor.use_last)
    assert desk.panel.inputs.values() == second.input
    desk.choose(TITLE)
    desk.click(desk.wait(lambda: desk.queue.rows.get(first.id)))
    desk.click(desk.stage.reuse_button)
    desk.wait(lambda: (desk.panel.model.id, desk.panel.inputs.values()) == (PICTURES, first.input))


def test_prompt_history_keeps_what_is_being_typed(service, open_window):
    desk = open_window()
    desk.choose(PICTURES)
    for prompt in ("one", "two"):
        desk.type("prompt", prompt)
        desk.generate()
    desk = open_window()
    desk.type("prompt", "unsent")
    seen = []
    for keys in ("Alt+Up", "Alt+Up", "Alt+Up", "Alt+Down", "Alt+Down"):
        desk.press(keys)
        seen.append(desk.row("prompt").value())
    assert seen == ["two", "one", "one", "two", "unsent"]


def test_a_double_click_makes_one_job(service, open_window, qtbot):
    desk = open_window()
    desk.choose(PICTURES)
    desk.type("prompt", "Once")
    desk.click(desk.panel.generate_button)
    desk.result()
    assert len(desk.run(desk.studio.jobs.listing())) == 1


def test_the_button_says_why_it_is_off_and_an_open_ended_job_asks_first(service, open_window):
    desk = open_window()
    desk.choose(UNPRICED)
    assert not desk.panel.generate_button.isEnabled() and "no rate" in desk.panel.hint.text()
    desk.choose(BY_COMPUTE)
    assert desk.panel.generate_button.cost == "1.5 credits per compute second"
    desk.type("prompt", "Hills")
    desk.click(desk.panel.generate_button)
    desk.answer("Cancel")
    desk.wait(lambda: "Ctrl+Enter" in desk.panel.hint.text())
    assert desk.run(desk.studio.jobs.listing()) == []
    desk.click(desk.panel.generate_button)
    desk.answer("Generate")
    desk.wait(lambda: desk.stage.job and desk.stage.job.state is State.SUCCEEDED)


@pytest.mark.slow
def test_the_stage_zooms_keeps_exports_and_drags(open_window, qtbot, tmp_path):
    desk = open_window()
    desk.choose(TITLE)
    asset = desk.result().assets[0]
    picture = desk.stage.preview.picture
    desk.wait(picture.isVisible)
    [url] = desk.stage.mime().urls()
    assert url.fileName() == "the-tide-had-turned.png"
    qtbot.keyClicks(picture, "1")
    assert picture.zoom == 1 and not picture.is_fitted
    qtbot.keyClicks(picture, "0")
    assert picture.is_fitted

    desk.click(desk.stage.keep_button)
    desk.wait(lambda: desk.run(desk.studio.assets.get(asset.id)).starred)
    desk.click(desk.stage.export_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    dialog.name.setText("card.jpg")
    dialog.folder.edit.setText(str(tmp_path))
    dialog.accept()
    desk.wait(lambda: desk.stage.remark.text().startswith("Saved"))
    assert (tmp_path / "card.jpg").read_bytes().startswith(b"\xff\xd8")


def test_a_click_on_the_waveform_seeks(service, open_window, qtbot):
    desk = open_window()
    desk.choose(SPEECH)
    desk.type("text", "Hello")
    desk.result()
    view = desk.playing()
    qtbot.keyClick(view, Qt.Key.Key_Space)
    assert not view.player.is_playing
    spot = QPointF(view.waveform.width() * 0.75, 20).toPoint()
    qtbot.mouseClick(view.waveform, Qt.MouseButton.LeftButton, pos=spot)
    assert view.player.position == pytest.approx(view.player.duration * 0.75, abs=0.06)


def test_every_control_has_a_name_and_tab_follows_the_layout(service, open_window, qtbot):
    desk = open_window()
    desk.choose(PICTURES)
    kinds = (QAbstractButton, QLineEdit, QPlainTextEdit, QComboBox, QSlider)
    controls = [widget for kind in kinds for widget in desk.window.findChildren(kind) if widget.isVisible()]
    assert [
        w for w in controls if not (w.accessibleName() or (isinstance(w, QAbstractButton) and w.text()))
    ] == []
    desk.press("Ctrl+1")
    stops = []
    for _ in range(5):
        stops.append(QApplication.focusWidget().accessibleName())
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert stops == ["Prompt", "Image size", "Number of images", "Number of images", "Seed"]


def test_space_on_a_filled_file_field_plays_and_keeps_the_file(service, open_window, qtbot):
    desk = open_window()
    desk.choose(SPEECH)
    desk.type("text", "Hello")
    sound = desk.result().assets[0]
    player = desk.playing().player
    desk.click(desk.stage.use_button)
    desk.pick_from_menu("Audiogram: Sound\tFree")
    desk.wait(lambda: desk.panel.inputs.values().get("audio_url"))
    desk.press("Ctrl+1")
    was_playing = player.is_playing
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    assert player.is_playing != was_playing and desk.row("audio_url").value() == sound.id


def test_the_stage_is_whole_at_1280_by_720(service, open_window):
    desk = open_window()
    desk.window.resize(1280, 690)
    desk.choose(PICTURES)
    desk.type("prompt", "Hills")
    desk.row("num_images").enter(4)
    desk.result()
    tiles = list(desk.stage.strip.tiles.values())
    desk.wait(lambda: tiles[-1].x() > tiles[0].x())
    assert (desk.window.width(), desk.window.height()) == (1280, 690)
    assert desk.stage.reuse_button.width() >= desk.stage.reuse_button.sizeHint().width()
    assert tiles[-1].visibleRegion().boundingRect().width() == tiles[-1].width()
    desk.click(desk.stage.use_button)
    menu = desk.wait(QApplication.activePopupWidget)
    assert not menu.geometry().contains(
        desk.stage.use_button.mapToGlobal(desk.stage.use_button.rect().center())
    )
    menu.close()
    for panes in WORKSPACES.values():
        assert desk.window.rail.width() + sum(PANES[pane][1] + 1 for pane in panes) <= 1280


def test_typing_replaces_a_local_models_example_and_goes_on_from_the_persons_own_text(open_window):
    desk = open_window()
    for typed, whole in (("Harbour", "Harbour"), (" swim", "Harbour swim")):
        desk.choose(PAN_ZOOM)
        desk.choose(TITLE)
        box = desk.panel.inputs.view.rows["text"].findChild(QPlainTextEdit)
        desk.wait(lambda box=box: desk.window.focusWidget() is box)
        desk.qtbot.keyClicks(box, typed)
        assert desk.panel.inputs.values()["text"] == whole
