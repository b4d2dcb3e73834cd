import dataclasses

import pysubs2
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.importing import read_subtitles
from mediastudio.transcripts.translations import TimedText, translation_of, with_translated_cues
from mediastudio.ui.studio_link import spawn
from tests.support import samples
from tests.support.shared import SPEECH, needs_speech
from tests.support.transcripts import long_talk, spoken
from tests.support.transcripts_workspace import drag, make_cut, opened, reopened, type_key
from tests.support.window import unnamed

LEFT = Qt.MouseButton.LeftButton
KEY = Qt.Key
HELD = Qt.KeyboardModifier
SAID = ("Where did you begin?", "With the worst tape, honestly.", "A weather report.", "For Stornaway.")


def in_subtitles(desk, transcript=None, **recording):
    desk.window.resize(1280, 720)
    workspace, viewer = opened(desk, transcript or spoken(*SAID), **recording)
    desk.press("Alt+3")
    desk.wait(lambda: workspace.subtitles.listing.cue)
    return viewer, workspace.subtitles


def settled(desk, viewer, mode):
    desk.wait(lambda: not viewer.corrections.queue.is_busy and mode.listing.is_fresh)
    return mode.listing.listed.cues


def times(cue):
    return cue.start, cue.end


def retype(desk, box, text):
    box.setFocus()
    box.selectAll()
    desk.qtbot.keyClicks(box, text)


def click_row(desk, mode, row):
    cues = mode.page.list
    desk.qtbot.mouseClick(cues.viewport(), LEFT, pos=cues.visualRect(cues.rows.index(row)).center())


def answer_with(desk, text, yes):
    desk.wait(QApplication.activeModalWidget).findChild(QLineEdit).setText(text)
    desk.answer(yes)


def in_french(*texts):
    transcript = spoken(*SAID)
    cues = [TimedText(*times(cue), text) for cue, text in zip(cue_list(transcript), texts, strict=False)]
    return with_translated_cues(transcript, "fr", cues)


def test_the_list_follows_playback_and_a_chosen_cue_is_sought(open_window):
    desk = open_window()
    viewer, mode = in_subtitles(desk, long_talk(0.05), content=samples.babble(180))
    cues = mode.listing.listed.cues
    cue_view = mode.page.list
    type_key(desk, KEY.Key_Down)
    assert mode.listing.row == 1 and viewer.playback.position == cues[1].start
    viewer.playback.seek(cues[30].start - 0.2)
    type_key(desk, KEY.Key_Space)
    desk.wait(lambda: cue_view.playing_row == 30)
    assert cue_view.viewport().rect().contains(cue_view.visualRect(cue_view.rows.index(30)))
    assert mode.listing.row == 1 and not unnamed(desk.window)
    assert cues[30].text in cue_view.rows.index(30).data()


def test_a_cue_is_retimed_by_typing_by_keys_and_at_the_playhead(open_window):
    desk = open_window()
    viewer, mode = in_subtitles(desk)
    editor = mode.page.editor
    automatic = settled(desk, viewer, mode)[1]
    click_row(desk, mode, 1)
    retype(desk, editor.start, "3,25\r")
    type_key(desk, KEY.Key_Up, HELD.AltModifier)
    assert times(settled(desk, viewer, mode)[1]) == (3.26, automatic.end)
    retype(desk, editor.start, "soon\r")
    assert editor.start.text() == "0:03.260"
    retype(desk, editor.end, "3.27\r")
    assert times(settled(desk, viewer, mode)[1]) == (3.26, automatic.end)
    assert "ends at least" in viewer.status_area.message.text() and editor.end.text() == "0:05.700"

    mode.page.setFocus()
    viewer.playback.seek(3.8)
    type_key(desk, KEY.Key_O)
    assert times(settled(desk, viewer, mode)[1]) == (3.26, 3.8)
    assert mode.page.problems.text() == "1 too fast · 1 too short"
    click_row(desk, mode, 3)
    type_key(desk, KEY.Key_N)
    assert mode.listing.row == 1 and editor.remark.text().startswith("Too fast: 56 characters a second")
    type_key(desk, KEY.Key_A)
    assert settled(desk, viewer, mode)[1] == automatic and mode.page.next_button.isHidden()


def test_a_cue_is_moved_and_stretched_in_its_lane_a_step_to_undo_each(open_window):
    desk = open_window()
    viewer, mode = in_subtitles(desk)
    lane = mode.lane
    cue = mode.listing.listed.cues[2]
    drag(desk, lane, lane.x_of(cue.end) - 2, lane.x_of(cue.end - 1) - 2)
    assert times(settled(desk, viewer, mode)[2]) == pytest.approx((6, cue.end - 1), abs=0.03)
    drag(desk, lane, lane.x_of(7), lane.x_of(7.5))
    assert times(settled(desk, viewer, mode)[2]) == pytest.approx((6.5, cue.end - 0.5), abs=0.05)
    drag(desk, lane, lane.x_of(6.5) + 3, lane.x_of(5.7) + 5)
    assert settled(desk, viewer, mode)[2].start == mode.listing.listed.cues[1].end
    type_key(desk, KEY.Key_Right)
    type_key(desk, KEY.Key_Right)
    assert settled(desk, viewer, mode)[2].start == 5.9
    for _ in range(5):
        type_key(desk, KEY.Key_Z, HELD.ControlModifier)
    assert settled(desk, viewer, mode)[2] == cue and not viewer.draft.can_undo
    desk.qtbot.mouseClick(lane, LEFT, pos=QPoint(lane.x_of(4), 10))
    assert mode.listing.row == 1 and not viewer.draft.can_undo


def test_text_is_typed_broken_slanted_split_and_merged_without_waiting(open_window):
    desk = open_window()
    viewer, mode = in_subtitles(desk)
    box = mode.page.editor.box
    type_key(desk, KEY.Key_Return)
    retype(desk, box, "So <b>where</b> on earth")
    type_key(desk, KEY.Key_Return, HELD.ShiftModifier)
    desk.qtbot.keyClicks(box, "did you begin?")
    for _ in "begin?":
        type_key(desk, KEY.Key_Left, HELD.ShiftModifier)
    type_key(desk, KEY.Key_I, HELD.ControlModifier)
    click_row(desk, mode, 1)
    type_key(desk, KEY.Key_M)
    first, second, _ = settled(desk, viewer, mode)
    assert first.lines == ("So <b>where</b> on earth", "did you begin?")
    assert [first.text[begin:end] for begin, end in first.italics] == ["begin?"]
    assert second.lines == SAID[1:3] and mode.listing.cue == second
    assert viewer.draft.transcript.text.startswith("So <b>where</b> on earth did you")
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in mode.page.findChildren(QLabel))

    type_key(desk, KEY.Key_Return)
    for _ in "report.":
        type_key(desk, KEY.Key_Left)
    type_key(desk, KEY.Key_Return, HELD.ControlModifier)
    assert settled(desk, viewer, mode)[2].text == "report."
    desk.qtbot.keyClicks(box, " never mind")
    type_key(desk, KEY.Key_Escape)
    viewer.playback.seek(viewer.draft.transcript.words[9].start)
    type_key(desk, KEY.Key_B)
    assert settled(desk, viewer, mode)[1].lines == ("With the", "worst tape, honestly. A weather")
    type_key(desk, KEY.Key_Delete)
    assert [cue.text for cue in settled(desk, viewer, mode)[1:]] == ["report.", SAID[3]]


def test_text_that_is_still_being_typed_outlasts_closing_the_window(open_window):
    desk = open_window()
    _, mode = in_subtitles(desk)
    retype(desk, mode.page.editor.box, "And then?")
    _, viewer = reopened(open_window())
    assert viewer.draft.transcript.text.startswith("And then? With")


def test_imported_cues_are_shifted_and_exported_as_they_came(open_window, tmp_path):
    source = tmp_path / "in.srt"
    source.write_text(
        "1\n00:00:01,000 --> 00:00:02,500\n<i>Far</i>\naway\n\n"
        "2\n00:00:04,000 --> 00:00:06,000\n- Who?\n- Me.\n"
    )
    desk = open_window()
    viewer, mode = in_subtitles(desk, dataclasses.replace(read_subtitles(source), duration=12))
    desk.click(mode.panel.shift_button)
    answer_with(desk, "-5", "Shift")
    desk.wait(lambda: "A cue would be gone" in viewer.status_area.message.text())
    desk.click(mode.panel.shift_button)
    answer_with(desk, "−0,25 s", "Shift")
    desk.wait(lambda: viewer.status_area.message.text() == "Moved all cues 0.25 s earlier.")
    desk.click(mode.panel.export_button)
    desk.wait(QApplication.activeModalWidget).folder.edit.setText(str(tmp_path))
    desk.answer("Export")
    desk.wait(lambda: viewer.status_area.message.text().startswith("Saved"))
    expected = pysubs2.load(source)
    expected.shift(ms=-250)
    assert pysubs2.load(tmp_path / "episode.srt").equals(expected)


def test_cut_words_are_left_out_of_the_lane_in_cut_and_struck_in_the_list(open_window):
    desk = open_window()
    viewer, mode = in_subtitles(desk)
    make_cut(viewer, 5, 7)
    cue = settled(desk, viewer, mode)[1]
    assert [cue.text[begin:end] for begin, end in mode.listing.listed.struck_spans(cue)] == ["the", "worst"]
    desk.click(mode.panel.export_button)
    assert "cut words included" in desk.wait(QApplication.activeModalWidget).uncut.text()
    desk.answer("Cancel")
    desk.press("Alt+2")
    assert mode.lane.isVisible() and mode.lane.label_of(cue) == "With tape, honestly."
    desk.press("Alt+1")
    assert mode.lane.isHidden()


def test_a_translation_is_edited_beside_the_text_moves_with_it_and_is_exported(open_window, tmp_path):
    desk = open_window()
    viewer, mode = in_subtitles(
        desk, in_french("Par où commencer ?", "Par la pire bande.", "", "Pour Stornaway.")
    )
    editor = mode.page.editor

    def french():
        settled(desk, viewer, mode)
        return [(cue.start, cue.text) for cue in cue_list(translation_of(viewer.draft.transcript, "fr"))]

    assert editor.box_beside.text() == "Par où commencer ?" and editor.box_beside.accessibleName() == "French"
    retype(desk, editor.box_beside, "Et ensuite ?")
    click_row(desk, mode, 2)
    retype(desk, editor.box_beside, "Un bulletin.\r")
    retype(desk, editor.start, "6.5\r")
    assert french()[:3] == [(0, "Et ensuite ?"), (3, "Par la pire bande."), (6.5, "Un bulletin.")]

    desk.click(mode.panel.swap_box)
    desk.wait(lambda: editor.box.text() == "Un bulletin." and editor.box_beside.text() == SAID[2])
    retype(desk, editor.start, "7\r")
    assert french()[2] == (7, "Un bulletin.") and cue_list(viewer.draft.transcript)[2].start == 6.5

    desk.click(mode.panel.export_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    assert dialog.language.currentText() == "French"
    dialog.language.setCurrentText("Every language, a file each")
    dialog.folder.edit.setText(str(tmp_path))
    desk.answer("Export")
    desk.wait(lambda: viewer.status_area.message.text().startswith("Saved 2 files"))
    assert [each.text for each in pysubs2.load(tmp_path / "episode.fr.srt")][2] == "Un bulletin."
    assert [each.text for each in pysubs2.load(tmp_path / "episode.srt")] == [*SAID]

    desk.click(mode.panel.remove_button)
    desk.wait(lambda: editor.box_beside.isHidden() and editor.box.text() == SAID[2])
    desk.click(viewer.status_area.offer_button)
    assert len(french()) == 4


def test_a_file_becomes_a_translation_in_the_language_that_is_named(open_window, tmp_path):
    path = tmp_path / "episode.fr.srt"
    path.write_text("1\n00:00:03,000 --> 00:00:05,000\nMit dem schlechtesten Band.\n")
    desk = open_window()
    viewer, mode = in_subtitles(desk)
    assert mode.panel.english_button.isHidden()
    spawn(mode.translations.import_file(path))
    assert desk.wait(QApplication.activeModalWidget).findChild(QLineEdit).text() == "French"
    answer_with(desk, "german", "Import")
    desk.wait(lambda: mode.page.tracks.text() == "The original | German")
    assert [[cue.text for cue in row] for row in mode.listing.listed.beside[:2]] == [
        [],
        ["Mit dem schlechtesten Band."],
    ]
    mode.page.setFocus()
    type_key(desk, KEY.Key_L)
    desk.wait(mode.page.editor.box_beside.isHidden)
    assert viewer.draft.transcript.translations[0].language == "de"


@pytest.mark.slow
@needs_speech
def test_whisper_translates_into_english_while_a_cue_is_changed(open_window):
    desk = open_window()
    german = dataclasses.replace(spoken("Und so, meine Mitbürger.", seconds=11), language="de")
    jfk = (SPEECH / "transcribed/jfk.flac").read_bytes()
    viewer, mode = in_subtitles(desk, german, content=jfk, name="jfk.flac")
    desk.click(mode.panel.english_button)
    desk.wait(lambda: viewer.lasting_status_area.rows)
    retype(desk, mode.page.editor.start, "0.25\r")
    desk.wait(lambda: "country" in mode.page.editor.box_beside.text())
    assert mode.listing.cue.start == 0.25 and mode.panel.english_button.isHidden()
