"""The Films workspace."""

import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QWidget

from mediastudio.films.film import Film, Shot
from mediastudio.jobs.job import State
from mediastudio.ui.films import shot_list
from mediastudio.voices.script import USUAL_VOICES
from tests.support import samples
from tests.support.ffmpeg import duration_of, loudness_of, pictures_of, streams_of, tone_file
from tests.support.films import film_of
from tests.support.films_workspace import LEFT_BUTTON, FilmDesk
from tests.support.hub import use_cache
from tests.support.standin_models import ANIMATE, PICTURES

COLOURS = ("red", "lime", "blue", "yellow", "white")
LINES = ("Tides rise.", "Tides fall.", "The moon pulls.", "The earth turns.", "Look up.")
TITLES = [{"title": letter, "duration": 2} for letter in "ABC"]


class ClickCounter(QObject):
    def __init__(self):
        super().__init__()
        self.clicks = 0
        QApplication.instance().installEventFilter(self)

    def eventFilter(self, watched, event):
        self.clicks += event.type() == QEvent.Type.MouseButtonPress and event.spontaneous()
        return False


def photo(tmp_path, colour="teal"):
    return samples.saved(tmp_path / f"{colour}.png", samples.picture(colour=colour))


def button_in(root, text):
    return next((each for each in root.findChildren(QAbstractButton) if each.text() == text), None)


def shown_texts(root):
    labels = (each for kind in (QLabel, QAbstractButton, QLineEdit) for each in root.findChildren(kind))
    return " ".join(f"{each.text()} {each.accessibleName()}" for each in labels if each.isVisible())


@pytest.mark.slow
def test_five_photos_a_script_and_music_become_a_vertical_film_in_a_few_clicks(open_window, tmp_path):
    paths = [*(photo(tmp_path, colour) for colour in COLOURS), tmp_path / "tune.wav"]
    tone_file(paths[-1], 3)
    desk = open_window()
    counter = ClickCounter()
    desk.click(desk.window.rail.workspaces["films"])
    films = FilmDesk(desk)
    assert films.output.export_button.cost == "No shots yet"

    desk.click(films.workspace.shots_pane.files_button)
    films.answer_file_dialog(" ".join(f'"{path}"' for path in paths))
    desk.wait(lambda: len(films.shots) == 5)
    desk.window.activateWindow()
    films.paste(" ".join(LINES))
    desk.click(films.workspace.shots_pane.shapes.buttons["9:16"])
    films.draft.change(resolution="480p", fps=10)  # Only so that the test is quick.
    spans = films.spoken().shown.assembled.spans
    desk.click(films.output.export_button)
    dialog = films.dialog()
    dialog.folder.edit.setText(str(tmp_path / "out"))
    dialog.subtitles.setCurrentText("Burned in and beside it")
    desk.click(dialog.export_button)

    assert films.message() == "Saved Tides rise.mp4 and its subtitles, at −16 LUFS."
    QApplication.instance().removeEventFilter(counter)
    assert counter.clicks == 6
    video = tmp_path / "out" / "Tides rise.mp4"
    assert (streams_of(video)["video"]["width"], streams_of(video)["video"]["height"]) == (480, 854)
    assert duration_of(video) == pytest.approx(spans[-1].end, abs=0.15)
    assert loudness_of(video)[0] == pytest.approx(-16, abs=1)
    frames = pictures_of(video)
    corners = [tuple(frames[round(span.end * 10) - 2][8, 8] > 127) for span in spans]
    assert corners == [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 1, 1)]
    assert frames[3].std(axis=(0, 1)).max() > 5, "The first photo is one colour, so this is its caption."
    assert re.findall(r"^[A-Z].*", video.with_suffix(".srt").read_text(), re.MULTILINE) == list(LINES)

    film_id = films.draft.film.id
    films.workspace.attempt(films.workspace.films.new)
    desk.wait(lambda: not films.shots)
    [render] = desk.run(desk.studio.assets.newest(["video"]))
    desk.bench.workspaces.show_asset(render)
    detail = desk.bench.workspaces.library.detail
    desk.click(desk.wait(lambda: button_in(detail.body, "Open the film")))
    desk.wait(lambda: films.draft.film.id == film_id and desk.window.workspace == "films")


@pytest.mark.slow
def test_a_typed_line_is_spoken_once_retimes_the_film_and_is_undone_as_one(open_window):
    desk = open_window()
    films = FilmDesk(desk, film_of({"title": "A"}, {"title": "B", "duration": 1}))
    films.list.setFocus()
    films.key("Return")
    desk.qtbot.keyClicks(QApplication.focusWidget(), "The <b>moon</b>.")

    first, second = films.spoken().shown.assembled.spans
    assert len(desk.run(desk.studio.jobs.listing())) == 1
    assert second.start == first.end != 4
    assert films.workspace.preview.player.duration == second.end
    desk.click(films.workspace.preview.play_button)
    desk.wait(lambda: films.workspace.preview.player.position > 0.1)

    films.key("Ctrl+Z")
    assert (films.shots[0].narration, films.form.narration.words.box.text()) == ("", "")
    films.key("Ctrl+Shift+Z")
    assert [shot.narration for shot in FilmDesk(open_window()).shots] == ["The <b>moon</b>.", ""]


def test_shots_are_reordered_by_dragging_or_by_keys_and_deleting_is_undone(open_window):
    films = FilmDesk(open_window(), film_of(*TITLES))

    def order():
        return "".join(shot.title for shot in films.shots)

    films.drag(films.list.viewport(), films.row_middle(0), films.row_middle(2) + QPoint(0, 30))
    assert (order(), films.form.title.box.text()) == ("BCA", "A")
    films.drag_on_strip(3, 0.2)
    assert (order(), films.draft.place) == ("CBA", 0)
    films.list.setFocus()
    films.key("Ctrl+Down")
    assert order() == "BCA"
    films.key("Del")
    assert order() == "BA"
    for _ in range(4):
        films.key("Ctrl+Z")
    assert order() == "ABC"


def test_the_strip_trims_a_clip_at_both_ends_and_never_cuts_narration(open_window, tmp_path):
    samples.saved(tmp_path / "waves.mp4", samples.clip(4))
    tone_file(tmp_path / "line.wav", 1.5)
    film = film_of({"file": "waves.mp4"}, {"title": "B", "recording": "line.wav"}, folder=tmp_path)
    films = FilmDesk(open_window(), film)

    films.drag_on_strip(4, 3, inset=-3)
    films.drag_on_strip(0, 1, inset=3)
    assert (films.shots[0].start, films.shots[0].end) == (1, 3)
    assert films.statuses()[0] == "waves.mp4 · 0:01 to 0:03"
    films.drag_on_strip(3.9, 2.3, inset=-3)
    assert films.shots[1].duration == 1.5
    films.enter(films.form.length, "2,5 s")
    assert films.planned().shown.assembled.spans[1] == (2, 4.5)


def test_the_form_sets_the_focal_point_and_switching_the_source_loses_nothing(open_window, tmp_path):
    desk = open_window()
    films = FilmDesk(desk)
    films.drop(photo(tmp_path))
    picker = films.form.focus_picker
    desk.wait(lambda: picker.isVisible() and picker.picture_area.width() < 200)
    desk.qtbot.mouseClick(picker, LEFT_BUTTON, pos=picker.picture_area.topRight().toPoint())
    films.key("Down")
    [before] = films.shots
    assert before.focus == pytest.approx((1, 0.05), abs=0.01)

    desk.click(films.form.sources.buttons["title"])
    assert (films.shots[0].title, films.shots[0].file) == ("Title", None)
    desk.click(films.form.sources.buttons["file"])
    assert films.shots == (before,)


def test_a_missing_file_is_named_on_its_shot_and_can_be_replaced(open_window, tmp_path):
    shots = (Shot(title="A"), Shot(file="beach.jpg", motion="pan_up"), Shot(file="ast_0123456789abcdef"))
    desk = open_window()
    films = FilmDesk(desk, Film(shots=shots, folder=tmp_path, resolution="480p"))
    assert films.statuses() == ["Title card", "Missing · beach.jpg", "Missing · A file from the library"]
    assert (films.output.export_button.isEnabled(), films.output.export_button.cost) == (False, "See shot 2")

    desk.click(films.output.fault_button)
    assert "beach.jpg" in films.form.fault.text()
    films.drop(photo(tmp_path), on=films.form.file_button)
    films.choose(2)
    assert "ast_" not in shown_texts(films.workspace)
    films.key("Del")
    assert films.statuses() == ["Title card", "teal.png · pan up"]
    assert films.output.export_button.isEnabled()


@pytest.mark.slow
def test_a_paid_shot_is_a_stand_in_until_it_is_made_and_has_takes(service, open_window):
    desk = open_window()
    films = FilmDesk(desk, film_of({"title": "A", "duration": 1}))
    desk.click(films.form.sources.buttons["model"])
    films.pick_model(PICTURES)
    view = desk.wait(lambda: films.form.picture_model.view)
    desk.wait(lambda: films.output.export_button.cost == "See shot 1" and "equired" in shown_texts(view))
    desk.qtbot.keyClicks(view.rows["prompt"].editor.box, "A full moon")

    assert films.statuses() == ["Stand-in · the real shot is $0.004"]
    desk.click(films.output.draft_button)
    assert films.message() == "Film-draft.mp4 is in the Library. Nothing was spent."
    assert service.tools.ledger == []

    assert films.form.make_button.text() == "Make this shot · $0.004"
    desk.click(films.form.make_button)
    desk.wait(lambda: films.form.make_button.text() == "Another take · $0.004")
    desk.qtbot.wait(QApplication.doubleClickInterval())  # Or the next click would count as a double one.
    desk.click(films.form.make_button)
    films.form.make_button.click()
    desk.wait(lambda: films.statuses() == ["Made · take 2 of 2"])
    desk.click(next(iter(films.form.picture_model.takes.tiles.values())))
    desk.wait(lambda: films.statuses() == ["Made · take 1 of 2"])
    assert len(service.tools.ledger) == 2

    desk.click(films.form.animate.switch)
    films.pick_model(ANIMATE)
    desk.wait(lambda: films.output.export_button.cost == "about $0.35")
    assert films.shots[0].animate.input == {"prompt": "A full moon"}
    assert "image_url" not in desk.wait(lambda: films.form.animation_model.view).rows


@pytest.mark.slow
def test_the_total_is_asked_about_once_and_a_no_spends_nothing(service, open_window, tmp_path):
    desk = open_window()
    moon = {"model": ANIMATE, "input": {"prompt": "A full moon"}, "duration": 7}
    films = FilmDesk(desk, film_of(moon, fps=2))
    desk.window.window_settings.setValue("export_folder", str(tmp_path))
    for answer in ("Cancel", "Make it"):
        assert desk.run(desk.studio.jobs.listing()) == []
        desk.wait(lambda: films.output.export_button.cost == "about $0.70")
        desk.click(films.output.export_button)
        desk.click(films.dialog().export_button)
        desk.wait(lambda: films.dialog().windowTitle() == "Make the film?")
        assert "700 credits" in shown_texts(films.dialog())
        desk.answer(answer)

    assert films.message().startswith("Saved Film.mp4")
    assert len(service.tools.ledger) == 1


def test_stopping_an_export_cancels_its_jobs(service, open_window):
    desk = open_window()
    films = FilmDesk(desk, film_of({"model": PICTURES, "input": {"prompt": "A harbour"}}))
    desk.run(desk.studio.jobs.set_paused(True))
    desk.press("Ctrl+Shift+E")
    desk.click(films.dialog().export_button)
    [progress] = desk.wait(lambda: films.workspace.status_area.rows)
    desk.wait(lambda: "The queue is paused" in progress.words.text())
    assert films.output.export_button.cost == "Under way"

    desk.click(progress.cancel_button)

    desk.wait(films.output.export_button.isEnabled)
    assert [job.state for job in desk.run(desk.studio.jobs.listing())] == [State.CANCELED] * 2
    assert service.tools.ledger == []


@pytest.mark.slow
def test_a_voice_is_not_downloaded_until_the_person_agrees(open_window, monkeypatch, tmp_path):
    use_cache(monkeypatch, tmp_path / "hub")
    desk = open_window()
    films = FilmDesk(desk, film_of({"title": "A", "narration": "Hello."}))
    notice = films.output.download_notice
    desk.wait(notice.isVisible)
    assert re.search(r"LJSpeech: \d+.* MB to download", notice.words.text())
    desk.click(films.output.draft_button)
    desk.answer("Cancel")
    desk.wait(films.output.draft_button.isEnabled)
    assert desk.run(desk.studio.jobs.listing()) == []

    desk.run(desk.studio.jobs.set_paused(True))
    desk.click(notice.offer_button)
    desk.wait(lambda: films.statuses() == ["Being spoken"])


@pytest.mark.slow
def test_the_films_music_logo_look_captions_and_voice_are_set_from_its_heading(open_window, tmp_path):
    desk = open_window()
    films = FilmDesk(desk, film_of(*TITLES))
    links = films.workspace.shots_pane.links
    forms = films.workspace.forms
    tone_file(tmp_path / "tune.wav", 1)
    films.drop(tmp_path / "tune.wav")
    desk.click(links["music"])
    forms.music.volume.slider.setValue(50)
    desk.click(links["logo"])
    films.drop(photo(tmp_path), on=forms.logo.file_button)
    desk.click(links["look"])
    desk.qtbot.keyClicks(forms.look.look.box, "Ink")
    films.drop(photo(tmp_path, "red"), on=forms.look.add_button)
    desk.click(links["captions"])
    desk.click(films.dialog().editor.looks.tiles["plain"])
    desk.answer("Use this style")
    desk.click(links["voice"])
    picker = films.dialog()
    picker.search.setText("john")
    desk.wait(lambda: picker.list.current and picker.list.current.id == USUAL_VOICES[1])
    desk.click(picker.choose_button)
    desk.wait(lambda: links["voice"].accessibleName() == "Voice: John")

    film = films.draft.film
    assert (film.music.volume, film.look, len(film.references), film.captions.look) == (
        0.5,
        "Ink",
        1,
        "plain",
    )
    timeline = films.planned().shown.assembled.timeline
    assert (len(timeline.sounds), len(timeline.overlays)) == (1, 1)


@pytest.mark.slow
def test_a_film_is_saved_for_an_editor_and_its_json_opens_again(open_window, tmp_path):
    desk = open_window()
    films = FilmDesk(desk, film_of({"file": str(photo(tmp_path)), "narration": "Hello."}))
    for words, name in (("OpenTimelineIO with its media…", "a.otio"), ("The film's JSON…", "a.json")):
        desk.click(films.output.editor_button)
        desk.pick_from_menu(words)
        films.answer_file_dialog(str(tmp_path / name))
        desk.wait(lambda name=name: films.message().startswith(f"Saved {name}"))
    assert "Hello." in (tmp_path / "a.srt").read_text()

    films.drop(tmp_path / "a.json")
    assert (films.draft.film.name, films.statuses()) == ("Film 2", ["teal.png"])
    films.workspace.shots.add_empty()
    films.workspace.maker.save_json()
    assert films.message() == "Shot 2 needs a picture first."


def test_an_agents_film_is_in_the_menu_follows_its_changes_and_becomes_the_persons(open_window):
    desk = open_window()
    films = FilmDesk(desk)
    store = desk.studio.film_store
    written = desk.run(store.put(film_of(*TITLES, name="R&D <i>"), author="Claude"))
    desk.click(films.workspace.shots_pane.title_button)
    desk.pick_from_menu("R&&D <i> · 3 shots · by Claude")
    desk.wait(lambda: len(films.shots) == 3)
    desk.run(store.put(replace(written, shots=written.shots[:2]), author="Claude"))
    desk.wait(lambda: len(films.shots) == 2)

    desk.click(films.workspace.shots_pane.shapes.buttons["16:9"])
    desk.wait(lambda: [each.author for each in desk.run(store.listing())] != ["Claude"])

    films.workspace.attempt(films.workspace.films.delete)
    assert films.message().startswith("Deleted") and desk.run(store.listing()) == []
    desk.click(films.workspace.status_area.offer_button)
    desk.wait(lambda: len(films.shots) == 2)


def test_a_library_selection_and_a_script_in_voices_start_films(open_window, tmp_path):
    desk = open_window()
    workspaces = desk.bench.workspaces
    asset = desk.run(desk.studio.assets.import_file(photo(tmp_path)))
    workspaces.show_asset(asset)
    desk.wait(workspaces.library.actions.numbers)
    workspaces.library.actions.make_film()
    desk.wait(
        lambda: workspaces.films and [shot.file for shot in workspaces.films.draft.film.shots] == [asset.id]
    )

    desk.run(desk.studio.jobs.set_paused(True))
    script = workspaces.show_voices().script
    desk.wait(lambda: script.draft.script.title == "Example")
    desk.click(script.export_button)
    desk.pick_from_menu("Make a film of it")
    draft = workspaces.films.draft
    desk.wait(lambda: draft.film.name == "Example")
    assert [shot.voice for shot in draft.film.shots] == ["", USUAL_VOICES[1], ""]
    desk.wait(lambda: workspaces.films.output.summary.text() == "3 shots have no picture yet.")


def test_a_long_film_paints_only_the_shots_in_view(open_window, monkeypatch):
    films = FilmDesk(open_window(), film_of(*[TITLES[0]] * 300))
    painted = []
    monkeypatch.setattr(shot_list, "shot_words", lambda shot: painted.append(shot) or "")
    films.list.setFocus()
    films.key("End")
    films.list.viewport().repaint()

    assert films.shots[-1].id in {shot.id for shot in painted} and len({shot.id for shot in painted}) < 12
    strip = films.workspace.strip
    assert 0 < strip.x_of(598) < strip.viewport().width()


def test_it_fits_a_small_screen_and_every_control_has_a_name(open_window, tmp_path):
    samples.saved(tmp_path / "waves.mp4", samples.clip(1))
    desk = open_window()
    films = FilmDesk(desk, film_of({"file": "waves.mp4"}, name="A very long name " * 9, folder=tmp_path))
    desk.window.show_pane("queue", shown=True)
    QApplication.processEvents()

    assert desk.window.minimumSizeHint().width() <= 1280 and desk.window.minimumSizeHint().height() <= 690
    assert films.workspace.forms.area.widget().minimumSizeHint().width() <= 296
    for widget in films.workspace.findChildren(QWidget):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy() and widget.isVisible():
            assert widget.accessibleName() or widget.text(), widget


def test_a_length_that_is_still_being_typed_stays_with_its_shot(open_window):
    desk = open_window()
    films = FilmDesk(desk, film_of(*TITLES))
    films.form.length.edit.setFocus()
    films.form.length.edit.selectAll()
    desk.qtbot.keyClicks(films.form.length.edit, "7")
    desk.click(films.workspace.preview.next_button)
    assert ([shot.duration for shot in films.shots], films.form.length.edit.text()) == ([7, 2, 2], "2 s")


def test_a_recording_replaces_the_voice_and_sets_the_length(open_window, tmp_path):
    tone_file(tmp_path / "mine.wav", 1)
    desk = open_window()
    films = FilmDesk(desk, film_of({"title": "A"}))
    films.drop(tmp_path / "mine.wav", on=films.form.narration.voice_button)
    assert (films.planned().shown.assembled.spans[0].end, films.draft.film.music) == (1.4, None)
    assert films.form.narration.voice_button.words == "mine.wav"

    desk.click(films.form.narration.voice_button)
    desk.pick_from_menu("Record it yourself…")
    films.dialog().recorder.recorded.emit(samples.saved(tmp_path / "take.wav", samples.tone(2)))
    desk.wait(lambda: films.form.narration.voice_button.words == "take.wav")
