import dataclasses
import threading

import pysubs2
import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from mediastudio.backends.local.backend import LocalBackend
from mediastudio.studio.transcripts.transcription import TranscribeOptions
from mediastudio.timeline.model import CaptionStyle
from mediastudio.transcripts import edits, parts
from mediastudio.transcripts.transcript import Transcript, Word, text_of
from tests.support import faults, samples
from tests.support.driving import until
from tests.support.shared import SPEECH, needs_speech
from tests.support.transcripts import INTERVIEW, long_talk, spoken
from tests.support.transcripts_workspace import opened, reopened
from tests.support.window import drop

LEFT = Qt.MouseButton.LeftButton
KEY = Qt.Key


def files(*paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return mime


def place_of(viewer, text):
    return next(place for place, word in enumerate(viewer.draft.transcript.words) if word.text == text)


def click(desk, viewer, text, modifier=Qt.KeyboardModifier.NoModifier):
    where = viewer.view.box_of(place_of(viewer, text)).center()
    desk.qtbot.mouseClick(viewer.view.viewport(), LEFT, modifier, where)


def select(desk, viewer, first, last):
    click(desk, viewer, first)
    click(desk, viewer, last, Qt.KeyboardModifier.ShiftModifier)


@pytest.mark.slow
@needs_speech
def test_a_dropped_recording_is_transcribed_and_a_mute_one_is_named(open_window, tmp_path, monkeypatch):
    desk = open_window()
    desk.press("Ctrl+4")
    mute = samples.saved(tmp_path / "mute.mp4", samples.clip(with_sound=False))
    drop(desk.window, files(mute, SPEECH / "transcribed/jfk.flac"))
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.wait(dialog.start_button.isEnabled)
    assert (dialog.left_out.text(), dialog.start_button.cost) == ("mute.mp4 has no sound track.", "Free")
    workspace = desk.bench.workspaces.transcripts
    early = []
    draft = workspace.viewer.draft
    draft.changed.connect(lambda: early.append(draft.transcript.text) if draft.listed is None else None)
    run = LocalBackend._run

    async def end_once_its_words_are_seen(*arguments):
        made = await run(*arguments)
        await until(lambda: any(early))
        return made

    monkeypatch.setattr(LocalBackend, "_run", end_once_its_words_are_seen)
    desk.click(dialog.start_button)
    desk.wait(lambda: draft.listed)
    assert "fellow Americans" in draft.transcript.text and early[-1] == draft.transcript.text
    desk.wait(lambda: workspace.transcript_list.list.item(0).text() == "jfk.flac\n0:11 · 1 speaker · English")
    assert desk.stage.job is None


def test_a_click_seeks_the_word_follows_playback_and_a_selection_loops(open_window):
    desk = open_window()
    workspace, viewer = opened(desk)
    playback = viewer.playback
    words = viewer.draft.transcript.words
    click(desk, viewer, "winter")
    winter = place_of(viewer, "winter")
    assert viewer.view.highlights.current == winter
    desk.wait(lambda: playback.player.position == words[winter].start)
    assert [playback.waveform.speaker_at(seconds) for seconds in (1, 4, 7)] == [0, 1, 0]
    for key in (KEY.Key_BracketRight, KEY.Key_Space):
        desk.qtbot.keyClick(viewer.view, key)
    desk.wait(lambda: viewer.view.highlights.current > winter + 1)
    assert playback.player.speed == 1.25
    select(desk, viewer, "you", "had")
    seen = []
    playback.word_reached.connect(seen.append)
    desk.click(viewer.selection_actions.loop_button)
    desk.wait(lambda: 2 in seen and 1 in seen[seen.index(2) :])
    desk.qtbot.keyClick(viewer.view, KEY.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "you had"
    desk.press("Ctrl+1")
    assert not playback.player.is_playing and workspace.entry


def test_corrections_keep_their_times_can_be_undone_and_outlast_a_restart(open_window):
    desk = open_window()
    workspace, viewer = opened(desk)
    times = [word.start for word in viewer.draft.transcript.words]
    type_in = desk.qtbot.keyClicks
    desk.qtbot.mouseDClick(
        viewer.view.viewport(), LEFT, pos=viewer.view.box_of(place_of(viewer, "tape,")).center()
    )
    type_in(viewer.paragraph_editor, "<b>reel")
    desk.press("Ctrl+H")  # Leaving the box keeps what was typed.
    type_in(viewer.find_replace.edit, "stornaway")
    desk.wait(lambda: viewer.find_replace.count.text() == "1 of 2")
    type_in(viewer.find_replace.replacement, "Stornoway")
    desk.click(viewer.find_replace.all_button)
    desk.wait(lambda: viewer.status_area.message.text() == "Made 2 replacements.")
    desk.click(workspace.speakers.rows[1])
    desk.pick_from_menu("Rename Guest…")
    type_in(desk.wait(QApplication.activeModalWidget).findChild(QLineEdit), "host")
    desk.answer("Rename")
    desk.wait(lambda: len(workspace.speakers.rows) == 1)
    desk.qtbot.keyClick(viewer.view, KEY.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert len(workspace.speakers.rows) == 2

    workspace, viewer = reopened(desk := open_window())
    expected = " ".join(INTERVIEW).replace("tape,", "<b>reel,").replace("Stornaway", "Stornoway")
    assert viewer.draft.transcript.text == expected
    assert [word.start for word in viewer.draft.transcript.words] == pytest.approx(times, abs=0.001)
    desk.click(viewer.more_button)
    desk.pick_from_menu("Go back to the original")
    desk.wait(lambda: viewer.draft.transcript.text == " ".join(INTERVIEW))


def test_nothing_hides_the_words_or_loses_a_correction(open_window):
    desk = open_window()
    _, viewer = opened(desk, dataclasses.replace(spoken(*INTERVIEW), notes=("A note.",)))
    view = viewer.view
    draft = viewer.draft
    type_key = desk.qtbot.keyClick
    select(desk, viewer, "you", "had")
    assert (
        viewer.selection_actions.isVisible()
        and viewer.selection_actions.geometry().bottom() < view.box_of_paragraph(1).top()
    )
    type_key(view, KEY.Key_Return)
    desk.qtbot.keyClicks(viewer.paragraph_editor, "we " * 100)
    assert viewer.paragraph_editor.geometry().bottom() < view.box_of_paragraph(1).top()
    desk.click(viewer.notice.offer_button)  # Which leaves the keyboard in the correction.
    assert draft.transcript.text.startswith("So we we") and not draft.transcript.notes
    assert not view.text_layout.gaps

    viewer.find_replace.edit.setText("Stornaway")
    type_key(viewer.find_replace.edit, KEY.Key_Tab)
    click(desk, viewer, "weather")
    type_key(viewer.find_replace.replacement, KEY.Key_Return)  # No match is selected, so it only shows one.
    assert viewer.find_replace.count.text() == "1 of 2"

    view.setFocus()
    type_key(view, KEY.Key_A, Qt.KeyboardModifier.ControlModifier)
    type_key(view, KEY.Key_Delete)
    assert viewer.empty.heading.text() == "Every word has been removed"
    type_key(viewer, KEY.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert draft.transcript.words and desk.window.focusWidget() is view


def test_the_one_on_show_follows_the_library_and_its_deletion_can_be_undone_later(open_window, tmp_path):
    desk = open_window()
    workspace, viewer = opened(desk)
    first = workspace.entry
    (tmp_path / "bad.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    workspace.add_actions.take([tmp_path / "gone.wav", tmp_path / "bad.srt"])
    desk.wait(
        lambda: "bad.srt" in viewer.lasting_status_area.message.text()
    )  # And not given to the one on show.

    workspace.transcript_list.search.setText("nothing")
    desk.run(desk.studio.curation.rename(first.asset.id, "Twelve"))
    desk.wait(lambda: viewer.title.text() == "Twelve" and not workspace.transcript_list.list.count())
    second = desk.run(desk.studio.transcripts.add(first.asset, spoken("Hello."), "Test")).listed
    workspace.delete()
    desk.wait(lambda: "Deleted" in viewer.lasting_status_area.message.text())
    workspace.open(second.id)
    desk.wait(lambda: viewer.draft.listed)
    desk.click(viewer.lasting_status_area.offer_button)
    desk.wait(lambda: workspace.entry.key == first.key)
    desk.run(desk.studio.curation.delete([first.asset.id]))
    desk.wait(lambda: workspace.entry is None)


def test_a_missing_part_is_retried_alone_and_keeps_the_corrections(service, open_window, monkeypatch):
    monkeypatch.setattr(parts, "LONGEST_PART", 6)
    monkeypatch.setattr(parts, "_REACH", 1)
    desk = open_window()
    service.fail("media__transcribe", faults.error_text("No."))
    asset = desk.run(desk.studio.assets.import_bytes(samples.babble(7), "a.wav"))
    quotes = desk.run(desk.studio.transcription.quote(asset, TranscribeOptions("hosted")))
    for job in desk.run(desk.studio.jobs.submit_group(quotes)):
        desk.run(desk.studio.jobs.wait(job.id))
    _, viewer = reopened(desk)
    viewer.correct()
    desk.qtbot.keyClicks(viewer.paragraph_editor, "Kept")
    desk.click(viewer.notice.offer_button)
    desk.wait(lambda: not viewer.draft.listed.missing_parts)
    assert "Kept" in viewer.draft.transcript.text and len(service.reader.ledger) == 2


@pytest.mark.slow
def test_three_hours_lay_out_only_what_is_in_sight_and_replacing_holds_nothing_up(open_window, monkeypatch):
    desk = open_window()
    _, viewer = opened(desk, talk := long_talk(3))
    view = viewer.view
    for word in (len(talk.words) - 1, 15_000, 14_000):
        view.show_current(word, follow=True)
        assert view.viewport().rect().contains(view.box_of(word))
        assert view.text_layout.word_at(*view.text_layout.box_of(word).center().toTuple()) == word
    view.viewport().repaint()
    assert len(view.text_layout._blocks) < 100 < len(view.text_layout.paragraphs)
    desk.press("F8")
    assert talk.words[view.highlights.current].is_doubtful and 0 < view.highlights.current - 14_000 < 200

    gate = threading.Event()
    replaced = edits.replaced
    monkeypatch.setattr(
        edits, "replaced", lambda *given, **named: gate.wait(30) and replaced(*given, **named)
    )
    viewer.find_replace.edit.setText("stornaway")
    viewer.find_replace.replacement.setText("Stornoway")
    viewer.find_replace.replace_all()
    viewer.corrections.retype(0, 1, "Meanwhile")
    gate.set()
    desk.wait(lambda: "Try it again" in viewer.status_area.message.text())
    desk.click(viewer.find_replace.all_button)
    desk.wait(lambda: viewer.status_area.message.text().startswith("Made"))
    assert viewer.draft.transcript.text.split()[0] == "Meanwhile" and not viewer.find_replace.hits


def test_every_script_can_be_clicked(open_window):
    texts = ["😀😀", "مرحبا", "بكم", "東", "京", "end"]
    words = [Word(text, n, n + 1, 0, 1, text == "京") for n, text in enumerate(texts)]
    desk = open_window()
    _, viewer = opened(desk, Transcript(tuple(words), ("<i>A</i>",), "", 12))
    for place, text in enumerate(texts):
        click(desk, viewer, text)
        assert viewer.view.highlights.current == place
    click(desk, viewer, "مرحبا")
    desk.qtbot.keyClick(viewer.view, KEY.Key_Left)  # The paragraph's first letter is Arabic.
    assert viewer.view.highlights.current == 2 and viewer.view.box_of(0).left() > viewer.view.width() / 2


@pytest.mark.slow
def test_selected_words_become_a_voice(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    select(desk, viewer, "begin?", "worst")
    desk.click(viewer.selection_actions.voice_button)
    desk.wait(lambda: "one speaker" in viewer.status_area.message.text())
    select(desk, viewer, "With", "sound.")
    desk.click(viewer.selection_actions.voice_button)
    form = desk.wait(lambda: (dialog := QApplication.activeModalWidget()) and dialog.form)
    assert form.words.text() == INTERVIEW[1].replace("[laughter] ", "") and form.trimmer.bar.start == 2800
    form.trimmer.bar.set_end(9000)
    desk.wait(lambda: form.words.text().endswith("sound. A weather report."))


def test_subtitles_come_in_with_their_video_show_as_captions_and_go_out(open_window, tmp_path):
    desk = open_window()
    desk.press("Ctrl+4")
    (tmp_path / "boat.en.vtt").write_text(
        "WEBVTT\n\n00:00.500 --> 00:01.800\n<v Ann>The tide &amp; the boat.\n"
    )
    drop(desk.window, files(tmp_path / "boat.en.vtt", samples.saved(tmp_path / "boat.mp4", samples.clip())))
    workspace, viewer = reopened(desk)
    click(desk, viewer, "tide")
    [caption] = desk.wait(lambda: viewer.playback.player.timeline.captions)
    assert caption.text == "The tide & the boat."
    desk.wait(lambda: viewer.playback.video.is_up_to_date)
    boxed = viewer.playback.video.frame.image
    desk.run(desk.studio.captions.save_style(CaptionStyle(colour="#ffff00")))
    desk.wait(lambda: viewer.playback.video.frame.image != boxed)
    workspace.offer_captions()  # For one export only.
    for name in ("boat.mp4", "boat.srt"):
        desk.press("Ctrl+Shift+E")
        desk.wait(QApplication.activeModalWidget).folder.edit.setText(str(tmp_path / "out"))
        desk.answer("Export")
        desk.wait(lambda: viewer.status_area.message.isVisible())
        assert viewer.status_area.message.text() == f"Saved {tmp_path / 'out' / name}."
        desk.click(viewer.status_area.dismiss_button)
    assert [cue.plaintext for cue in pysubs2.load(str(tmp_path / "out/boat.srt"))] == ["The tide & the boat."]


def test_the_library_finds_spoken_words_and_opens_at_that_moment(open_window):
    desk = open_window()
    asset = desk.run(desk.studio.assets.import_bytes(samples.babble(12), "episode.wav"))
    desk.run(desk.studio.transcripts.add(asset, spoken(*INTERVIEW), "Test"))
    library = desk.bench.workspaces.show_library()
    desk.qtbot.keyClicks(library.browser.search, "whole box")
    desk.wait(lambda: library.grid.loader.matches)
    library.grid.go_to(0)
    desk.qtbot.keyClick(library.grid, KEY.Key_Return)
    viewer = desk.wait(lambda: desk.bench.workspaces.transcripts).viewer
    desk.wait(lambda: viewer.playback.player.position > 11)
    assert text_of(viewer.draft.transcript.words[viewer.view.highlights.current :]) == "whole box."


@pytest.mark.slow
def test_hosted_work_shows_its_price_and_a_lost_reply_waits_for_the_person(service, open_window, tmp_path):
    desk = open_window()
    desk.press("Ctrl+4")
    service.fail("media__transcribe", faults.run_then(faults.drop))
    drop(desk.window, files(samples.saved(tmp_path / "boat.mp4", samples.clip(4))))
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.click(dialog.backend.buttons["hosted"])
    desk.wait(lambda: "credits" in dialog.start_button.cost)
    desk.click(dialog.start_button)
    workspace = desk.bench.workspaces.transcripts
    viewer = workspace.viewer
    questions = workspace.questions
    desk.wait(lambda: viewer.empty.heading.text() == "Outcome unknown")
    desk.click(viewer.empty.offer_button)
    desk.answer("Send again")
    desk.wait(lambda: viewer.draft.listed)
    assert len(service.reader.ledger) == 2 and len(workspace.speakers.rows) == 2

    form = questions.form
    service.reader.truncated = True
    for widget in (form.backend.buttons["hosted"], form.part_button):
        desk.click(widget)
    desk.qtbot.keyClicks(form.end, "0:02")
    desk.qtbot.keyClicks(form.question, "What comes in?")
    desk.wait(lambda: form.ask_button.cost.startswith("≈ 11.4 credits"))
    desk.qtbot.keyClick(form.question, KEY.Key_Return)
    [card] = desk.wait(lambda: not questions.waiting and questions.cards)
    assert "cut off" in card.warning.text()
    card.text.linkActivated.emit("1")
    assert viewer.playback.player.position == 1
    desk.click(card.go_on_button)
    assert (form.question.text(), form.start.text(), form.end.text()) == ("What comes in?", "0:02", "0:04")

    desk.window.resize(1280, 720)
    service.reader.answer = "A boat comes in. " * 100
    desk.click(form.ask_button)
    desk.wait(lambda: not questions.waiting and questions.cards[1:])
    desk.wait(lambda: questions.cards[1].visibleRegion().boundingRect().height() > 280)  # Under the video.


def test_quitting_asks_first_while_a_paid_reply_is_on_its_way(service, open_window):
    desk = open_window()
    service.reader.gate.clear()
    asset = desk.run(desk.studio.assets.import_bytes(samples.babble(2), "a.wav"))
    quotes = desk.run(desk.studio.transcription.quote(asset, TranscribeOptions("hosted")))
    [job] = desk.run(desk.studio.jobs.submit_group(quotes))
    desk.wait(lambda: service.calls("media__transcribe"))
    desk.press("Ctrl+Q")
    assert "loses" in " ".join(
        label.text() for label in desk.wait(QApplication.activeModalWidget).findChildren(QLabel)
    )
    desk.answer("Cancel")
    service.reader.gate.set()
    desk.wait(lambda: job.id in desk.ended)
    assert desk.window.isVisible()
    desk.press("Ctrl+Q")
    desk.wait(lambda: not desk.window.isVisible())
