"""Comparing and filtering models in the window, and the Animate shortlist."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from mediastudio.ui.create.model_picker import ModelDialog
from tests.support import samples
from tests.support.driving import PAN_ZOOM, TITLE
from tests.support.priced_models import AVATAR, CINEMA, FORGE, LITE, TURBO, offer_video_models
from tests.support.standin_models import ANIMATE, PICTURES
from tests.support.window import unnamed

pytestmark = pytest.mark.slow


@pytest.fixture
def desk(service, open_window):
    offer_video_models(service)
    opened = open_window()
    opened.wait(lambda: FORGE in opened.listed())
    return opened


def hosted(desk):
    return [entry for entry in desk.listed() if not entry.startswith("local/")]


def spoken(browser, model_id):
    return browser.list.index_of(model_id).data(Qt.ItemDataRole.AccessibleTextRole)


def pick(desk, control, words):
    desk.click(control)
    desk.pick_from_menu(words)


def cheapest_videos(desk):
    desk.click(desk.browser.kinds.buttons["video"])
    pick(desk, desk.browser.filters.order_button, "Cheapest first")


def test_the_job_and_the_order_are_chosen_and_remembered(desk, open_window):
    cheapest_videos(desk)
    assert hosted(desk) == [AVATAR, LITE, TURBO, ANIMATE, CINEMA, FORGE]
    assert (
        spoken(desk.browser, LITE)
        == "Motion Lite, about $0.10 for a 5 s clip, $0.02 a second, Image to video"
    )
    assert "Price unknown" in spoken(desk.browser, FORGE)
    pick(desk, desk.browser.filters.job_button, "A 15 s clip")
    desk.wait(lambda: hosted(desk)[:3] == [AVATAR, TURBO, LITE])
    assert unnamed(desk.browser) == []

    desk = open_window()
    desk.click(desk.browser.kinds.buttons["video"])
    desk.wait(lambda: hosted(desk)[:3] == [AVATAR, TURBO, LITE])
    picker = ModelDialog(desk.window, desk.link, "A model", lambda: None, "video", ("start-picture",))
    desk.wait(lambda: picker.browser.list.index_of(LITE).isValid())
    assert "$0.30 for a 15 s clip" in spoken(picker.browser, LITE)
    picker.browser.filters.clear()
    assert desk.run(desk.studio.models.criteria()) == desk.browser.filters.criteria


def test_a_typed_limit_says_what_it_hides(desk):
    cheapest_videos(desk)
    desk.click(desk.browser.filters.filter_button)
    menu = desk.wait(QApplication.activePopupWidget)
    next(action for action in menu.actions() if action.text() == "Price limit").menu().actions()[-1].trigger()
    menu.close()
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.qtbot.keyClicks(dialog.focusWidget(), "$0.15")
    desk.answer("Limit")
    desk.wait(lambda: hosted(desk) == [AVATAR, LITE])
    assert desk.browser.footer.words.text() == "1 model has no known price, so the limit hides it."
    [chip] = desk.browser.filters.chips
    assert chip.text() == "Up to $0.15  ×"
    desk.click(chip)
    assert FORGE in desk.listed()


def test_models_that_may_take_an_input_are_listed_apart_until_they_are_checked(desk, service):
    cheapest_videos(desk)
    pick(desk, desk.browser.filters.filter_button, "Takes an end picture")
    assert desk.listed()[0] == "Not checked yet" and service.calls("media__get_model") == []
    desk.click(desk.browser.footer.offer_button)
    desk.wait(lambda: desk.listed() == [TURBO] and not desk.browser.footer.isVisible())


def test_a_new_price_does_not_move_a_row_while_the_list_is_in_use(desk):
    cheapest_videos(desk)
    desk.window.activateWindow()
    desk.browser.list.setFocus()
    desk.wait(desk.browser.list.hasFocus)
    desk.run(desk.studio.models.get(LITE))
    desk.wait(lambda: "$0.30 for 15 s" in spoken(desk.browser, LITE))
    assert hosted(desk)[:3] == [AVATAR, LITE, TURBO]
    desk.browser.search.setFocus()
    assert hosted(desk)[:3] == [AVATAR, TURBO, LITE]


def test_a_result_shows_in_its_row_and_moves_no_row(desk):
    desk.choose(PICTURES)
    before = desk.listed()
    desk.type("prompt", "Hills")
    [picture] = desk.result().assets
    desk.wait(lambda: isinstance(desk.browser.list.last_results.previews.get(picture.id), QImage))
    assert desk.listed() == before and "your runs" in spoken(desk.browser, PICTURES)
    desk.click(desk.browser.kinds.buttons["image"])
    assert desk.listed()[:2] == ["Recent", PICTURES]


def test_animate_takes_the_picture_along_and_leaves_an_earlier_sound(desk):
    sound = desk.run(desk.studio.assets.import_bytes(samples.babble(1, 0.3, 44_100, "MP3"), "old.mp3"))
    desk.run(desk.studio.drafts.save(PAN_ZOOM, {"audio_url": sound.id, "motion": "pan_left"}))
    desk.choose(TITLE)
    [picture] = desk.result().assets
    desk.bench.workspaces.create.offer_animators()
    offered = [action.text() for action in desk.wait(QApplication.activePopupWidget).actions()]
    assert offered[:5] == [
        "Pan and zoom\tFree",
        "Acme Animate\t~$0.35 for a 5 s clip",
        "Motion Lite\t~$0.10 for a 5 s clip",
        "Clip Turbo\t~$0.20 for a 5 s clip",
        "Cinema Pro\t~$1.25 for a 5 s clip",
    ]
    desk.pick_from_menu("Pan and zoom\tFree")
    desk.wait(lambda: desk.panel.model.id == PAN_ZOOM)
    values = desk.panel.inputs.values()
    assert (values["image_url"], values["motion"], values.get("audio_url")) == (picture.id, "pan_left", None)

    desk.choose(PICTURES)
    pick(desk, desk.stage.steps.links["Animate ▾"], "List every model that animates")
    desk.choose(TURBO)
    assert desk.panel.inputs.values()["start_image_url"] == picture.id
    desk.click(desk.browser.filters.chips[0])
    assert desk.browser.filters.picture is None
