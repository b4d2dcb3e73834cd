"""Opening the Transcripts workspace in a test's window."""

from tests.support import samples
from tests.support.transcripts import INTERVIEW, spoken


def opened(desk, transcript=None, content=None, name="episode.wav"):
    """The workspace, on a transcript of a stand-in recording."""
    asset = desk.run(desk.studio.assets.import_bytes(content or samples.babble(12), name))
    desk.run(desk.studio.transcripts.add(asset, transcript or spoken(*INTERVIEW), "Test"))
    return reopened(desk)


def reopened(desk):
    desk.press("Ctrl+4")
    workspace = desk.wait(lambda: desk.bench.workspaces.transcripts)
    desk.wait(lambda: workspace.viewer.view.isVisible() and workspace.viewer.playback.player.duration)
    return workspace, workspace.viewer
