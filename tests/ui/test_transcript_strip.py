import io

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Proposal
from mediastudio.ui.theme.theme import colour
from tests.support import samples
from tests.support.transcripts import long_talk
from tests.support.transcripts_workspace import cut_over, drag, make_cut, opened, type_key, wheel
from tests.support.window import unnamed

LEFT = Qt.MouseButton.LeftButton
KEY = Qt.Key
HELD = Qt.KeyboardModifier


def colours_between(waveform, start, end):
    image = waveform.grab().toImage()
    columns = range(waveform.x_of(start) + 4, waveform.x_of(end) - 4)
    return {image.pixelColor(x, waveform.bars_area.center().y()).name() for x in columns}


@pytest.mark.slow
def test_the_waveform_zooms_from_the_whole_recording_to_words_and_follows_the_playhead(open_window):
    desk = open_window()
    _, viewer = opened(desk, long_talk(0.05), samples.babble(180))
    playback = viewer.playback
    view = playback.view
    assert (view.start, view.length) == (0, 60)
    type_key(desk, KEY.Key_0)
    assert view.length == 180
    playback.seek(100)
    x = playback.waveform.x_of(100)
    desk.click(playback.zoom_in_button)
    type_key(desk, KEY.Key_Plus)
    assert view.length == 45 and playback.waveform.x_of(100) == x

    under_pointer = playback.waveform.time_at(50)
    wheel(playback.waveform, 50, 120 * 30, HELD.ControlModifier)
    assert view.length == 1 and playback.waveform.time_at(50) == pytest.approx(under_pointer)
    start = view.start
    wheel(playback.waveform, 50, -120)
    assert view.start == pytest.approx(start + 0.1)

    playback.toggle()
    assert view.shows(100)
    desk.wait(lambda: view.start > 100.5)
    playback.toggle()
    playback.waveform.setFocus()
    type_key(desk, KEY.Key_End)
    assert view.end == 180 and playback.position == 180


def test_a_close_view_has_finer_peaks_in_their_true_place(open_window):
    sound = np.zeros(16_000 * 30, np.float32)
    sound[16_000 * 2] = 0.9
    sound[round(16_000 * 21.021) : round(16_000 * 21.029)] = 0.4
    soundfile.write(file := io.BytesIO(), sound, 16_000, format="WAV")
    desk = open_window()
    _, viewer = opened(desk, content=file.getvalue())
    peaks = viewer.playback.peaks
    stored = desk.wait(lambda: peaks.level(21.001, 21.004))
    viewer.playback.view.show_closely(21, 21, margin=0.5)
    desk.wait(lambda: peaks.level(21.001, 21.004) == 0)
    assert max(peaks.level(21.021, 21.024), peaks.level(21.026, 21.029)) == stored
    assert peaks.level(21.041, 21.044) == 0


def test_cuts_are_greyed_and_proposals_marked_but_not_in_correct(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    waveform = viewer.playback.waveform
    desk.wait(lambda: viewer.playback.peaks.level(0, 12))
    cut = make_cut(viewer, 2, 10)
    proposed = cut_over(viewer.draft.transcript, 18, 26)
    viewer.draft.apply(cutting.with_proposals(viewer.draft.transcript, [Proposal("p", proposed, "Editor")]))
    assert colour("bar").name() in colours_between(waveform, cut.start, cut.end)
    desk.press("Alt+2")
    assert colours_between(waveform, cut.start, cut.end) == {colour("track").name(), colour("hover").name()}
    marked = colours_between(waveform, proposed.start, proposed.end)
    assert {colour("warning_fill").name(), colour("good").name()} <= marked


def test_a_drag_of_a_cuts_edge_strikes_more_words_and_is_one_step_to_undo(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    desk.press("Alt+2")
    waveform = viewer.playback.waveform
    cut = make_cut(viewer, 2, 6)
    later = viewer.draft.transcript.words[10].start
    drag(desk, waveform, waveform.x_of(cut.end), waveform.x_of(later))
    [moved] = viewer.draft.transcript.edit.cuts
    assert moved.start == cut.start and moved.end == pytest.approx(later, abs=0.03)
    assert viewer.trimmer.words.text() == "“had the recordings, and no idea what was”"
    type_key(desk, KEY.Key_Z, HELD.ControlModifier)
    assert viewer.draft.transcript.edit.cuts == (cut,) and viewer.trimmer.cut == cut

    drag(desk, waveform, waveform.x_of(cut.start), waveform.width() + 50)
    [moved] = viewer.draft.transcript.edit.cuts
    assert (moved.start, moved.end) == pytest.approx((cut.end - cutting.SHORTEST_CUT, cut.end), abs=0.001)
    type_key(desk, KEY.Key_Z, HELD.ControlModifier)
    desk.qtbot.mouseClick(waveform, LEFT, pos=QPoint(waveform.x_of(9), 20))
    assert viewer.trimmer.isHidden() and viewer.playback.position == pytest.approx(9, abs=0.03)
    desk.qtbot.mouseClick(waveform, LEFT, pos=QPoint(waveform.x_of((cut.start + cut.end) / 2), 20))
    desk.click(viewer.trimmer.restore_button)
    assert not viewer.draft.transcript.edit.cuts and viewer.trimmer.isHidden()


def test_a_cut_is_trimmed_heard_and_restored_with_keys_alone(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    desk.press("Alt+2")
    type_key(desk, KEY.Key_T)
    assert viewer.status_area.message.text().startswith("Nothing is cut yet.")
    first = make_cut(viewer, 2, 6)
    second = make_cut(viewer, 20, 24)
    type_key(desk, KEY.Key_T)
    assert viewer.trimmer.cut == first and not unnamed(viewer)
    type_key(desk, KEY.Key_PageDown)
    type_key(desk, KEY.Key_Left)
    type_key(desk, KEY.Key_Tab)
    type_key(desk, KEY.Key_Right, HELD.AltModifier)
    moved = viewer.draft.transcript.edit.cuts[1]
    assert (moved.start, moved.end) == pytest.approx((second.start - 0.1, second.end + 0.01), abs=0.001)
    type_key(desk, KEY.Key_Return)
    desk.wait(lambda: viewer.playback.is_auditioning)
    type_key(desk, KEY.Key_Delete)
    assert viewer.draft.transcript.edit.cuts == (first,) and QApplication.focusWidget() is viewer.view
