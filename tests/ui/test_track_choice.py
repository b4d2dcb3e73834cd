from PySide6.QtCore import QSettings

from mediastudio.ui.transcripts.transcribe_dialog import TranscribeDialog
from tests.support import samples
from tests.support.tracks import DUBBED, TWO_PEOPLE, with_tracks


def dialog_for(desk, tmp_path, *contents):
    assets = [desk.run(desk.studio.assets.import_bytes(content, "talk")) for content in contents]
    window_settings = QSettings(str(tmp_path / "window.ini"), QSettings.Format.IniFormat)
    dialog = TranscribeDialog(desk.window, desk.link, assets, window_settings, lambda: None)
    dialog.show()
    desk.wait(lambda: dialog.start_button.isEnabled() and not dialog._listing_tracks_task.is_busy)
    return dialog


def choices(dialog):
    return [dialog.track.itemText(row) for row in range(dialog.track.count())]


def test_tracks_are_offered_only_where_there_are_several(open_window, tmp_path):
    desk = open_window()
    assert not dialog_for(desk, tmp_path, samples.babble(2)).track.isVisible()
    film = dialog_for(desk, tmp_path, with_tracks(DUBBED))
    assert choices(film)[1:] == ["Track 1 (English)", "Track 2 (French)", "Track 3 (German)"]
    both = dialog_for(desk, tmp_path, with_tracks(DUBBED), with_tracks(TWO_PEOPLE))
    assert choices(both)[1:] == ["Track 1", "Track 2"]


def test_the_chosen_track_is_the_one_transcribed(open_window, tmp_path):
    desk = open_window()
    dialog = dialog_for(desk, tmp_path, with_tracks(TWO_PEOPLE))
    assert dialog.track.isVisible()
    assert choices(dialog) == ["All, mixed", "Track 1 (Host)", "Track 2 (Guest)"]
    dialog.track.setCurrentIndex(2)
    desk.wait(dialog.start_button.isEnabled)
    dialog.start_button.click()
    [job] = desk.wait(lambda: dialog.jobs)
    assert job.input["track"] == 2


def test_fillers_and_translation_reach_the_job_and_only_the_first_is_remembered(open_window, tmp_path):
    desk = open_window()
    dialog = dialog_for(desk, tmp_path, samples.babble(2))
    dialog.verbatim.click()
    dialog.translate.click()
    desk.wait(dialog.start_button.isEnabled)
    dialog.start_button.click()
    [job] = desk.wait(lambda: dialog.jobs)
    assert job.input["verbatim"] and job.input["translate"]
    later = dialog_for(desk, tmp_path, samples.babble(2))
    assert later.verbatim.isChecked() and not later.translate.isChecked()


def test_the_chosen_size_of_whisper_becomes_the_usual_one(open_window, tmp_path, monkeypatch):
    monkeypatch.delenv("MEDIASTUDIO_WHISPER_SIZE", raising=False)
    desk = open_window()
    dialog = dialog_for(desk, tmp_path, samples.babble(2))
    dialog.model.setCurrentIndex(0)
    desk.wait(dialog.start_button.isEnabled)
    dialog.start_button.click()
    desk.wait(dialog.isHidden)
    assert desk.run(desk.studio.preferences.models())["whisper_size"] == "tiny"
    assert dialog_for(desk, tmp_path, samples.babble(2)).model.currentIndex() == 0


def test_the_size_of_whisper_that_the_first_release_remembered_is_offered(open_window, tmp_path):
    desk = open_window()
    (tmp_path / "window.ini").write_text("[General]\nwhisper_size=medium\n")
    assert dialog_for(desk, tmp_path, samples.babble(2)).model.currentText().startswith("Medium")
