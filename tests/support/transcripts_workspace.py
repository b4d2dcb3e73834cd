"""Opening the Transcripts workspace in a test's window."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from mediastudio.transcripts import cutting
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


def cut_over(transcript, first, stop):
    words = transcript.words
    return cutting.cut_of(words, range(first, stop), words[first].start, words[stop].start)


def make_cut(viewer, first, stop):
    cut = cut_over(viewer.draft.transcript, first, stop)
    viewer.draft.apply(cutting.with_cuts(viewer.draft.transcript, [cut]))
    return cut


def type_key(desk, key, held=Qt.KeyboardModifier.NoModifier):
    desk.qtbot.keyClick(desk.window.focusWidget(), key, held)


def drag(desk, lane, from_x, to_x):
    y = lane.height() // 2
    desk.qtbot.mousePress(lane, Qt.MouseButton.LeftButton, pos=QPoint(from_x, y))
    for x in ((from_x + to_x) // 2, to_x):
        desk.qtbot.mouseMove(lane, QPoint(x, y))
    desk.qtbot.mouseRelease(lane, Qt.MouseButton.LeftButton, pos=QPoint(to_x, y))


def wheel(lane, x, turn, held=Qt.KeyboardModifier.NoModifier):
    where = QPointF(x, 5)
    phase = Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(where, where, QPoint(), QPoint(0, turn), Qt.MouseButton.NoButton, held, phase, False)
    QApplication.sendEvent(lane, event)
