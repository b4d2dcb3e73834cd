"""The pane beside a transcript shows the panel of its mode, and no other."""

import pytest

from tests.support import samples
from tests.support.transcripts import spoken
from tests.support.transcripts_workspace import opened


def shown_panels(workspace):
    panels = {
        "correct": workspace.questions,
        "cut": workspace.cut.panel,
        "subtitles": workspace.subtitles.panel,
    }
    return [mode for mode, panel in panels.items() if panel.isVisible()]


@pytest.mark.parametrize("mode", ["correct", "cut", "subtitles"])
def test_another_transcript_opens_with_the_same_panel(open_window, mode):
    desk = open_window()
    workspace, viewer = opened(desk)
    viewer.set_mode(mode)
    asset = desk.run(desk.studio.assets.import_bytes(samples.babble(3), "other.wav"))
    desk.run(desk.studio.transcripts.add(asset, spoken("Good day."), "Test"))
    other = desk.wait(lambda: [entry for entry in workspace.entries.found if entry.title == "other.wav"])
    workspace.open(other[0].key)
    desk.wait(lambda: viewer.draft.transcript.text == "Good day.")
    assert shown_panels(workspace) == [mode]


def test_nothing_can_be_asked_before_there_is_a_transcript(open_window):
    desk = open_window()
    desk.press("Ctrl+4")
    assert shown_panels(desk.wait(lambda: desk.bench.workspaces.transcripts)) == []
