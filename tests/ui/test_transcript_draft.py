"""The open transcript, while a command or an agent changes it."""

import pytest

from mediastudio.transcripts import edits
from tests.support.transcripts_workspace import opened, reopened


def change_elsewhere(desk, draft, change):
    desk.run(desk.studio.transcripts.change(draft.listed.id, change))


def stored_text(desk, draft):
    return desk.run(desk.studio.transcripts.open(draft.listed.id)).transcript.text


@pytest.mark.slow
def test_a_change_from_elsewhere_joins_unsaved_work_as_one_step(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    draft = viewer.draft
    draft.apply(edits.corrected(draft.transcript, 1, 2, "we"))
    change_elsewhere(desk, draft, lambda now: edits.corrected(now, 4, 5, "old reels,"))
    desk.wait(lambda: draft.transcript.text.startswith("So we had the old reels,"))
    desk.wait(lambda: stored_text(desk, draft) == draft.transcript.text)
    draft.undo()
    assert draft.transcript.text.startswith("So we had the recordings,")
    desk.wait(lambda: stored_text(desk, draft) == draft.transcript.text)


@pytest.mark.slow
def test_it_waits_until_the_paragraph_being_typed_is_finished(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    draft = viewer.draft
    viewer.view.select(range(1, 2))
    viewer.correct()
    editor = viewer.paragraph_editor
    editor.setPlainText(editor.toPlainText().replace("So you", "So we"))
    change_elsewhere(desk, draft, lambda now: edits.corrected(now, 4, 5, "reels,"))
    desk.wait(lambda: draft._taking_task.is_busy)
    assert editor.paragraph and "reels" not in draft.transcript.text
    editor.finish()
    desk.wait(lambda: draft.transcript.text.startswith("So we had the reels,"))
    desk.wait(lambda: stored_text(desk, draft) == draft.transcript.text)


def test_an_agents_corrections_can_be_undone_after_a_restart(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    before = viewer.draft.transcript
    agent = desk.run(desk.studio.agents.add("Editor", None))
    for change in ({"words": "Stornaway", "to": "Stornoway", "all": True}, {"words": "winter", "to": "year"}):
        desk.run(
            desk.studio.agent_transcripts.edit(agent, viewer.draft.listed.id, [{"do": "correct", **change}])
        )
    desk.wait(lambda: viewer.agent_notice.words.text() == "Editor made 3 corrections.")
    desk = open_window()
    _, viewer = reopened(desk)
    viewer.agent_notice.undo_last_button.click()
    assert "winter" in viewer.draft.transcript.text and "Stornoway" in viewer.draft.transcript.text
    viewer.agent_notice.undo_button.click()
    assert viewer.draft.transcript == before and viewer.agent_notice.isHidden()
