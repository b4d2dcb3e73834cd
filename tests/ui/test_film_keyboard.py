"""The keyboard stays in the Films workspace, so that Space plays the film."""

import pytest

from tests.support import samples
from tests.support.films import film_of
from tests.support.films_workspace import FilmDesk
from tests.support.standin_models import PICTURES


def test_the_keyboard_stays_in_a_new_film_and_then_in_its_first_shots(open_window, tmp_path):
    desk = open_window()
    films = FilmDesk(desk, film_of({"title": "Tides", "duration": 2}))
    assert desk.window.focusWidget() is films.list

    films.workspace.attempt(films.workspace.films.new)
    desk.wait(lambda: not films.shots)
    assert desk.window.focusWidget() is films.workspace.shots_pane.files_button

    films.drop(samples.saved(tmp_path / "beach.png", samples.picture()))
    assert desk.window.focusWidget() is films.list


def test_enter_leads_to_the_end_of_the_narration_and_escape_back_to_the_shots(open_window):
    desk = open_window()
    films = FilmDesk(desk, film_of({"title": "Tides", "narration": "…"}))
    films.key("Return")
    films.key("!")
    assert films.shots[0].narration == "…!"

    films.key("Escape")
    assert desk.window.focusWidget() is films.list


def test_the_look_opens_at_its_colours_however_far_the_shot_was_scrolled(open_window):
    desk = open_window()
    desk.window.resize(1280, 720)
    films = FilmDesk(desk, film_of({"title": "Tides", "duration": 2}))
    forms = films.workspace.forms
    bar = forms.area.verticalScrollBar()
    bar.setValue(desk.wait(bar.maximum))

    films.workspace.show_setting("look")

    assert bar.value() == 0
    assert forms.look.colours.isAncestorOf(desk.window.focusWidget())


@pytest.mark.slow
def test_a_key_shows_a_price_that_is_out_of_view_before_it_pays(service, open_window):
    desk = open_window()
    films = FilmDesk(desk, film_of({"model": PICTURES, "input": {"prompt": "A full moon"}}))
    make_button = films.form.make_button
    desk.wait(lambda: make_button.text() == "Make this shot · $0.004")
    films.workspace.show_setting("music")

    films.key("Ctrl+Return")
    desk.wait(lambda: make_button.hasFocus() and not make_button.visibleRegion().isEmpty())
    assert desk.run(desk.studio.jobs.listing()) == []

    films.key("Ctrl+Return")
    desk.wait(lambda: make_button.text() == "Another take · $0.004")
    assert len(service.tools.ledger) == 1


def test_enter_takes_the_caption_style_that_the_arrows_chose(open_window):
    desk = open_window()
    films = FilmDesk(desk, film_of({"title": "Tides", "duration": 2}, captions={"style": "boxed"}))
    films.workspace.show_setting("captions")
    tiles = films.dialog().editor.looks.tiles

    desk.qtbot.keySequence(tiles["boxed"], "Left")
    desk.qtbot.keySequence(tiles["plain"], "Return")

    desk.wait(lambda: films.draft.film.captions.look == "plain")
