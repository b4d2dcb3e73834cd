"""The keyboard stays in the Films workspace, so that Space plays the film."""

from tests.support import samples
from tests.support.films import film_of
from tests.support.films_workspace import FilmDesk


def test_the_keyboard_stays_in_a_new_film_and_then_in_its_first_shots(open_window, tmp_path):
    desk = open_window()
    films = FilmDesk(desk, film_of({"title": "Tides", "duration": 2}))
    assert desk.window.focusWidget() is films.list

    films.workspace.attempt(films.workspace.films.new)
    desk.wait(lambda: not films.shots)
    assert desk.window.focusWidget() is films.workspace.preview

    films.workspace.shots_pane.files_button.setFocus()
    films.drop(samples.saved(tmp_path / "beach.png", samples.picture()))
    assert desk.window.focusWidget() is films.list
