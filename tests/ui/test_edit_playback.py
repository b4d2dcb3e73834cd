import pytest

from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Bumper
from tests.support import samples
from tests.support.transcripts import spoken
from tests.support.transcripts_workspace import cut_over, make_cut, opened


@pytest.mark.slow
def test_cut_mode_skips_a_new_cut_while_playing_and_keeps_the_place(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    playback = viewer.playback
    durations = []
    playback.edit_duration_changed.connect(durations.append)
    desk.press("Alt+2")
    desk.wait(lambda: durations == [12])
    playback.seek(8)
    early = make_cut(viewer, 2, 16)
    desk.wait(lambda: len(durations) == 2)
    assert durations[1] == pytest.approx(12 - (early.end - early.start)) == playback.player.duration
    assert playback.position == 8 and playback.player.position == pytest.approx(8 - (early.end - early.start))
    assert playback.transport.time.text() == "0:05 / 0:09 · skipping cuts"

    playback.seek(3)
    playback.toggle()
    make_cut(viewer, 25, 40)
    reached = []
    playback.word_reached.connect(reached.append)
    desk.wait(lambda: reached and reached[-1] >= 40)
    assert playback.player.is_playing and reached == sorted(reached) and not set(reached) & {*range(25, 40)}

    playback.toggle()
    place = playback.position
    desk.press("Alt+1")
    desk.wait(lambda: playback.player.duration == 12)
    assert playback.player.position == place and "skipping" not in playback.transport.time.text()


@pytest.mark.slow
def test_a_proposal_and_the_untouched_recording_can_be_heard_and_then_the_edit_is_back(open_window):
    desk = open_window()
    _, viewer = opened(desk)
    playback = viewer.playback
    desk.press("Alt+2")
    made = make_cut(viewer, 2, 4)
    edited = desk.wait(lambda: playback.player.duration < 12 and playback.player.duration)
    proposed = cut_over(viewer.draft.transcript, 20, 30)
    positions = []
    playback.moved.connect(positions.append)
    playback.player.set_speed(2)
    playback.hear_cut(proposed)
    desk.wait(lambda: playback.is_auditioning)
    desk.wait(lambda: not playback.player.is_playing)
    assert max(positions) == pytest.approx(proposed.end + 1.5, abs=0.05)
    assert not any(proposed.start + 0.001 < each < proposed.end - 0.001 for each in positions)
    assert playback.player.duration == edited and playback.position == pytest.approx(proposed.start - 1.5)

    playback.hear_span(made.start, made.end)
    desk.wait(lambda: playback.is_auditioning)
    assert playback.player.duration == 12
    playback.seek(9)
    assert (playback.player.duration, playback.position, playback.is_auditioning) == (edited, 9, False)


def test_captions_less_noise_and_an_intro_follow_the_edit(open_window):
    desk = open_window()
    _, viewer = opened(desk, spoken("One two three four.", seconds=2), samples.clip(), "clip.mp4")
    playback = viewer.playback
    desk.press("Alt+2")
    make_cut(viewer, 1, 2)
    desk.wait(lambda: [each.text for each in playback.player.timeline.captions] == ["One three four."])
    playback.seek(1.5)
    theme = desk.run(desk.studio.assets.import_bytes(samples.babble(6), "theme.wav"))
    viewer.draft.apply(cutting.with_edit(viewer.draft.transcript, denoise=True, intro=Bumper(theme.id, 0)))
    desk.wait(lambda: playback.player.timeline.sounds[0].denoise and playback.player.timeline.captions)
    assert playback.player.timeline.captions[0].start == 6 and playback.position == 1.5

    viewer.draft.apply(cutting.with_edit(viewer.draft.transcript, intro=Bumper("ast_gone")))
    desk.wait(lambda: "The intro cannot be read" in playback.notice.text())
    viewer.draft.undo()
    desk.wait(lambda: playback.player.duration and playback.notice.isHidden())
