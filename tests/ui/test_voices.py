import itertools
import signal
import subprocess

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtWidgets import QApplication

from mediastudio.backends.local.speech.inputs import SUGGESTED_VOICES
from mediastudio.media.loudness import loudness, powers
from mediastudio.ui.voices.voice_list import parts_of
from mediastudio.voices.script import Line
from tests.support import samples
from tests.support.hub import use_cache
from tests.support.kokoro import kokoro_folder
from tests.support.sound import RATE, Ear
from tests.support.window import drop

KEY = Qt.Key
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def ear(speaker):
    if speaker is None:
        pytest.skip("PulseAudio is not installed")
    with Ear() as listening:
        yield listening


@pytest.fixture
def main_pane(speech_service, open_window):
    """The Voices workspace, listing the English hosted voices."""

    def open_():
        desk = open_window()
        desk.wait(lambda: desk.studio.account.has_key)
        desk.press("Ctrl+3")
        desk.voices = voices = desk.bench.workspaces.voices
        desk.list = voices.browser.list
        desk.script = voices.script
        desk.audition = voices.audition
        voices.browser.set_language("en")
        desk.click(voices.browser.kinds.buttons["hosted"])
        desk.wait(lambda: voices.main_pane.isEnabled() and desk.script.draft.is_planned)
        desk.wait(lambda: desk.list.index_of("v27").isValid())
        return desk

    return open_


def press_part(desk, voice_id, part):
    desk.list.scrollTo(index := desk.list.index_of(voice_id))
    desk.qtbot.mouseClick(
        desk.list.viewport(), LEFT, pos=parts_of(desk.list.visualRect(index))[part].center()
    )


def press_line(desk, place, part):
    desk.qtbot.mouseClick(
        desk.script.view.viewport(), LEFT, pos=desk.script.view.parts_of(place)[part].center()
    )


def cast(desk, speaker, voice_id):
    desk.list.setCurrentIndex(desk.list.index_of(voice_id))
    desk.click(desk.voices.card.cast_button)
    desk.pick_from_menu(speaker)


def heard_out(desk, ear):
    desk.wait(lambda: ear.sounded_at and not desk.voices.speaker.playing)
    desk.qtbot.wait(100)
    return ear.heard()


@pytest.mark.slow
def test_stepping_plays_only_the_last_and_marks_are_kept(main_pane, speech_service, ear):
    desk = main_pane()
    desk.list.setCurrentIndex(desk.list.index_of("v00"))
    for _ in range(5):
        desk.qtbot.keyClick(desk.list, KEY.Key_Down)
    assert len(heard_out(desk, ear)) / RATE == pytest.approx(2, abs=0.3)
    assert [call.arguments["path"] for call in speech_service.calls("sample")] == ["/samples/15"]
    assert "Not cleared for commercial work" in desk.voices.card.licence.text()
    press_part(desk, "v15", "star")
    desk.qtbot.keyClicks(desk.voices.card.note, "<b>gruff</b>")
    desk = main_pane()
    desk.wait(lambda: "v15" in desk.list.samples)
    assert (first := desk.list.rows.voices[0]).starred and (first.id, first.note) == ("v15", "<b>gruff</b>")


def test_free_voices_lead_the_list_before_any_is_downloaded(main_pane, monkeypatch, tmp_path):
    use_cache(monkeypatch, tmp_path / "hub")
    desk = main_pane()
    desk.click(desk.voices.browser.kinds.buttons[""])
    desk.wait(lambda: desk.list.index_of("v27").isValid() and desk.voices.browser.known_voices)
    first = desk.list.rows.voices[0]
    assert first.id in SUGGESTED_VOICES and first.to_download


@pytest.mark.slow
def test_a_blind_audition_is_priced_matched_rated_and_kept(main_pane, speech_service, ear):
    desk = main_pane()
    audition = desk.audition
    for voice_id in ("v00", "v06"):
        press_part(desk, voice_id, "audition")
    audition.toggle_voice(desk.run(desk.studio.voices.find(["john"]))[0])
    desk.wait(
        lambda: audition.speak_button.accessibleName() == "Speak in 3 voices. ≈ 2.84 credits + surcharge"
    )
    desk.click(audition.hide_button)
    desk.wait(lambda: audition.takes.plan.sayings and audition._is_planned)
    assert not speech_service.tools.ledger
    costs = []
    audition.takes.changed.connect(lambda: costs.append(audition.speak_button.cost))
    desk.click(audition.speak_button)
    levels = [loudness([powers(heard_out(desk, ear), RATE)])]
    assert any(cost.endswith(" to go") for cost in costs)
    for stars, letter in ("2b", "5c"):
        ear.clear()
        desk.qtbot.keyClicks(audition.rows, letter + stars)
        levels.append(loudness([powers(heard_out(desk, ear), RATE)]))
    own = [row.wave.sound.loudness for row in audition.rows.rows]
    assert np.ptp(levels) < 1 and np.ptp(own) > 4 and not any(row.name.text() for row in audition.rows.rows)
    desk.qtbot.keyClicks(audition.rows, "r")
    best = desk.wait(audition.rows.rows[2].name.text)
    desk.click(audition.keep_button)
    desk.wait(lambda: audition.remark.text() == f"Kept, with {best} first.")
    desk = main_pane()
    [kept] = desk.run(desk.studio.scripts.kept_auditions())
    assert sorted(kept.ratings.values()) == [2, 5] and kept.ratings == desk.audition.audition.ratings
    desk.wait(lambda: desk.audition.speak_button.words == "Spoken")
    assert len(speech_service.tools.ledger) == 2


def test_from_a_dropped_script_to_a_levelled_recording(main_pane, speech_service, ear, tmp_path):
    (path := tmp_path / "Boat.csv").write_text("Speaker;Text\nAnn;Who is there?\nBo;Only me.\n")
    desk = main_pane()
    mime = QMimeData()
    script = desk.script
    view = desk.script.view
    mime.setUrls([QUrl.fromLocalFile(path)])
    drop(desk.window, mime)
    desk.wait(lambda: script.draft.planned.title == "Boat")
    cast(desk, "Bo", "v06")
    desk.wait(lambda: script.speak_button.accessibleName() == "Speak 2 lines. ≈ 0.18 credits")
    assert "community voice “Narrator 6”" in script.remark.text()
    desk.click(script.speak_button)
    assert len(heard_out(desk, ear)) / RATE > 2.8
    view.go_to(1)
    view.setFocus()
    desk.qtbot.keyClicks(view, "/")
    desk.pick_from_menu("[whispers]")
    desk.wait(lambda: script.speak_button.words == "Speak 1 changed line" and script.draft.is_planned)
    desk.press("Ctrl+Return")
    desk.wait(lambda: script.speak_button.words == "Every line is spoken")
    assert [job.input["text"] for job in speech_service.tools.ledger] == ["Only me.", "[whispers] Only me."]
    press_line(desk, 1, "status")
    desk.pick_from_menu("New take · ≈ 0.43 credits")
    desk.wait(lambda: len(script.draft.takes.plan.takes(1)) == 2)
    desk.press("Ctrl+Shift+E")
    dialog = desk.wait(QApplication.activeModalWidget)
    dialog.folder.edit.setText(str(tmp_path))
    dialog.name.setText("Boat.flac")
    desk.answer("Export")
    desk.wait(lambda: "LUFS. Made with the community voice" in script.status_area.message.text())
    assert loudness([powers(soundfile.read(tmp_path / "Boat.flac")[0], RATE)]) == pytest.approx(-16, abs=0.5)


@pytest.mark.slow
def test_editing_keeps_speakers_through_paste_undo_and_restart(main_pane):
    desk = main_pane()
    desk.click(desk.script.title_button)
    desk.pick_from_menu("New script")
    view = desk.script.view
    mime = QMimeData()
    assert desk.window.focusWidget() is view
    mime.setText("Ann: One.\nBo: Two.")
    view.insertFromMimeData(mime)
    desk.qtbot.keyClick(view, KEY.Key_Return)
    desk.qtbot.keyClicks(view, "This /")
    desk.qtbot.keyClicks(desk.wait(QApplication.activePopupWidget), " ")
    desk.qtbot.keyClicks(view, "that and/or")
    desk.wait(lambda: desk.script.draft.is_planned)
    press_line(desk, 2, "speaker")
    desk.pick_from_menu("Ann")
    lines = (Line("Ann", "One."), Line("Bo", "Two."), Line("Ann", "This / that and/or"))
    view.selectAll()
    assert view.createMimeDataFromSelection().text() == "Ann: One.\nBo: Two.\nAnn: This / that and/or"
    desk.qtbot.keyClick(view, KEY.Key_Delete)
    view.undo()
    assert view.lines() == lines == main_pane().script.view.lines()


def test_cutting_and_pasting_and_enter_change_no_line_or_speaker(main_pane):
    desk = main_pane()
    view = desk.script.view
    lines = (Line("A", "One two"), Line("2nd B", "Three four", "job_1", 2.0), Line("C", "Five"))

    def cut(start, end):
        (cursor := view.textCursor()).setPosition(start)
        cursor.setPosition(end, cursor.MoveMode.KeepAnchor)
        view.setTextCursor(cursor)
        view.cut()

    for start, end in itertools.combinations([0, 4, 7, 8, 13, 18, 19, 21, 23], 2):
        desk.script.draft.edit(lines)
        cut(start, end)
        view.paste()
        assert view.lines() == lines, (start, end)
    cut(8, 19)
    view.go_to(0)
    view.paste()
    assert view.lines() == (lines[1], lines[0], lines[2])
    view.go_to(0)
    for key in (KEY.Key_End, KEY.Key_Return, KEY.Key_Return):
        desk.qtbot.keyClick(view, key)
    assert [line.speaker for line in view.lines()] == ["2nd B"] * 3 + ["A", "C"]
    QApplication.clipboard().clear()


@pytest.mark.slow
def test_a_hosted_line_or_scene_is_never_spoken_without_its_price(main_pane, speech_service):
    desk = main_pane()
    for speaker, voice_id in {"Narrator": "v00", "Keeper": "v03"}.items():
        cast(desk, speaker, voice_id)
    desk.click(desk.script.play_button)
    desk.wait(lambda: "left out" in desk.script.status_area.message.text())
    press_line(desk, 0, "play")
    desk.answer("Cancel")
    assert not speech_service.calls("media__generate")
    desk.click(desk.script.export_button)
    desk.pick_from_menu("Perform as one scene…")
    desk.answer("Speak")
    desk.wait(lambda: desk.script.status_area.offer_button.text() == "Export it")
    assert [job.input["voice_id"] for job in speech_service.tools.ledger] == [["v00", "v03"]]


@pytest.mark.slow
def test_a_voice_is_recorded_from_the_microphone(main_pane, ear, tmp_path):
    desk = main_pane()
    desk.click(desk.voices.browser.record_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.click(dialog.recorder.record_button)
    desk.wait(lambda: dialog.recorder.recording.seconds)
    (path := tmp_path / "said.wav").write_bytes(samples.babble(4))
    with subprocess.Popen(["paplay", path]) as playing:
        desk.wait(lambda: -12 < dialog.recorder.meter.decibels < -3)
        desk.wait(lambda: playing.poll() is not None)
    desk.click(dialog.recorder.record_button)
    form = desk.wait(lambda: dialog.form)
    desk.wait(lambda: "better from 10 to 30 s" in form.findings.text())
    for edit, text in {
        form.words: "What I said there, in full.",
        form.name: "Mine",
        form.speaker: "Ann",
    }.items():
        desk.qtbot.keyClicks(edit, text)
    assert not form.save_button.isEnabled() and "permission" in form.obstacle.text()
    form.trimmer.bar.set_start(300)
    desk.wait(lambda: "The cut has moved" in form.findings.text())
    desk.click(form.consent)
    desk.click(form.save_button)
    voice = desk.wait(lambda: desk.list.current)
    assert voice.name == "Mine" and "Ann is the speaker" in desk.wait(desk.voices.card.licence.text)
    assert desk.run(desk.studio.voices.sample(voice)).peak == pytest.approx(-7, abs=2)


@pytest.mark.slow
def test_a_long_recording_opens_at_its_best_part_and_typed_words_are_not_dropped_unasked(main_pane, tmp_path):
    (path := tmp_path / "long.mp3").write_bytes(samples.babble(50, 0.5, 44_100, "MP3"))
    desk = main_pane()
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    drop(desk.window, mime)
    dialog = desk.wait(QApplication.activeModalWidget)
    form = desk.wait(lambda: dialog.form)
    desk.wait(lambda: form.findings.text() == "Its length, level and noise are good.")
    assert 10_000 <= form.trimmer.bar.end - form.trimmer.bar.start <= 30_000
    form.trimmer.bar.set_start(0)
    form.trimmer.bar.set_end(50_000)
    desk.wait(lambda: "30 s at most" in form.findings.text() and not form.save_button.isEnabled())
    form.words.setPlainText("Some words")
    desk.qtbot.keyClick(dialog, KEY.Key_Escape)
    desk.wait(lambda: QApplication.activeModalWidget() is not dialog)
    desk.answer("Leave")
    desk.wait(lambda: not QApplication.activeModalWidget())


@pytest.mark.slow
def test_voices_are_designed_by_description_and_by_blending(main_pane, speech_service):
    desk = main_pane()
    desk.run(desk.studio.voices.add_folder(kokoro_folder()))

    def design(way):
        desk.click(desk.voices.browser.design_button)
        desk.click((dialog := desk.wait(QApplication.activeModalWidget)).ways.buttons[way])
        return dialog.describe if way else dialog.blend

    def save(page, name):
        page.name.setText(name)
        desk.click(page.save_button)
        desk.wait(lambda: desk.list.current and desk.list.current.name == name)
        return desk.run(desk.studio.own_voices.get(desk.list.current.id))

    page = design(1)
    desk.qtbot.keyClicks(page.window().focusWidget(), "Low and slow")
    desk.wait(lambda: page.design_button.cost == "≈ 15 credits")
    desk.click(page.design_button)
    desk.wait(lambda: len(page.samples.rows) == 4)
    page.window().reject()
    page = design(1)  # What was paid for is still there.
    desk.wait(lambda: len(page.samples.rows) == 4)
    desk.qtbot.keyClicks(page.samples, "c")
    chosen = page.job.assets[2].id
    assert save(page, "Slow").asset_id == chosen and len(speech_service.tools.ledger) == 1
    (page := design(0)).parts[2][1].setValue(100)
    assert save(page, "Three").mix == "af_heart*0.3+am_michael*0.2+bf_emma*0.5"


@pytest.mark.slow
@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
def test_a_sound_server_that_dies_or_hangs_is_a_notice_and_a_new_one_is_used(own_speaker, main_pane, fate):
    desk = main_pane()
    for voice_id in ("v03", "v00"):
        press_part(desk, voice_id, "sample")
        desk.wait(lambda voice_id=voice_id: desk.voices.speaker.seconds_into(("sample", voice_id)))
    own_speaker.process.send_signal(signal.Signals[fate])
    for key in [KEY.Key_Down, KEY.Key_Up] * 5:
        desk.qtbot.keyClick(desk.list, key)
        desk.qtbot.wait(20)
    desk.wait(
        lambda: "no sound device" in desk.voices.script.notice.text() and not desk.voices.speaker.playing
    )
    own_speaker.kill()
    own_speaker.start()
    desk.wait(desk.voices.script.notice.isHidden)
    with Ear() as ear:
        press_part(desk, "v03", "play")
        assert len(heard_out(desk, ear)) > RATE
