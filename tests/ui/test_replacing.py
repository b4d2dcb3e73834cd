"""Retyping a transcript's words, and replacing in them and in the speakers' names."""

import dataclasses

import pytest
from PySide6.QtCore import Qt

from mediastudio.transcripts import edits
from mediastudio.transcripts.transcript import ROUGH_LABELS_NOTE
from tests.support.transcripts import spoken
from tests.support.transcripts_workspace import opened

STORED_BY_0_1 = (
    "The speaker labels are rough, since no speaker encoder is at hand. "
    "Go online to download one, or choose one in Settings or with MEDIASTUDIO_SPEAKER_ENCODER."
)


def test_typed_punctuation_is_never_doubled(open_window):
    desk = open_window()
    _, viewer = opened(desk, spoken("Ça va 🙂. We met. It rained."))
    for words, typed, text in [
        (range(3, 5), "They left.", "They left. It rained."),
        (range(4, 5), "stayed", "They stayed. It rained."),
        (range(4, 5), "went?", "They went? It rained."),
        (range(6, 7), "snowed.", "They went? It snowed."),
    ]:
        viewer.paragraph_editor.begin(words)
        desk.qtbot.keyClicks(viewer.paragraph_editor, typed)
        desk.qtbot.keyClick(viewer.paragraph_editor, Qt.Key.Key_Return)
        assert viewer.draft.transcript.text == f"Ça va 🙂. {text}"


@pytest.mark.parametrize(
    ("wanted", "replacement", "count", "text", "names"),
    [
        ("jon", "John", "1 of 1, and 1 speaker", "Hello John. Hi.", ["Ann", "John Doe"]),
        ("Jon Doe", "ann", "1 speaker", "Hello Jon. Hi.", ["Ann"]),
        ("Ann", "", "1 speaker", "Hello Jon. Hi.", ["Ann", "Jon Doe"]),
    ],
)
def test_replace_all_takes_in_the_speakers_names(open_window, wanted, replacement, count, text, names):
    desk = open_window()
    before = dataclasses.replace(spoken("Hello Jon.", "Hi."), speakers=("Ann", "Jon Doe"))
    _, viewer = opened(desk, before)
    viewer.find_replace.edit.setText(wanted)
    desk.wait(lambda: viewer.find_replace.count.text() == count)
    viewer.find_replace.replacement.setText(replacement)
    desk.click(viewer.find_replace.all_button)
    desk.wait(viewer.status_area.message.text)
    after = viewer.draft.transcript
    assert (after.text, [after.speakers[turn.speaker] for turn in after.turns]) == (text, names)
    desk.qtbot.keyClick(viewer.window().focusWidget(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    desk.wait(lambda: viewer.draft.transcript.speakers == before.speakers)


@pytest.mark.parametrize(("turns", "shown"), [(["Hello."], ""), (["Hello.", "Hi."], ROUGH_LABELS_NOTE)])
def test_an_old_note_about_rough_labels_names_no_variable_and_spares_one_speaker(open_window, turns, shown):
    _, viewer = opened(open_window(), dataclasses.replace(spoken(*turns), notes=(STORED_BY_0_1,)))
    assert viewer.notice.words.text() == shown
    assert "MEDIASTUDIO" not in shown


def test_the_note_about_rough_labels_leaves_once_the_speakers_are_merged():
    transcript = dataclasses.replace(spoken("Hello.", "Hi."), notes=(ROUGH_LABELS_NOTE,))
    assert not edits.merged(transcript, 1, into=0).shown_notes
