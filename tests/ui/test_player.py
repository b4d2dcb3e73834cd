"""The player by itself: real decoders, a real view, and a real sound server that is listened to."""

import dataclasses
import gc
import io
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from av.filter import Graph
from PIL import Image
from PySide6.QtWidgets import QWidget

from mediastudio.media.loudness import loudness, powers
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.model import Caption, PictureClip, SoundClip, Timeline
from mediastudio.timeline.sources import timeline_of
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.sound import messages
from mediastudio.ui.sound.notice import NO_SOUND
from mediastudio.ui.sound.timeline_sound import TimelineSound
from mediastudio.ui.widgets.layout import column
from tests.support import samples, shared
from tests.support.driving import wait_until
from tests.support.sound import RATE, Ear, pitch_of
from tests.support.window import PATIENCE, delete_pending

FPS = 10
FRAMES = 60
GREY_STEP = 4
AV1 = shared.FOLDER / "faults" / "av1.mp4"


class Screen(QWidget):
    """A player with a view, which notes each frame and notice that it shows."""

    def __init__(self, qtbot):
        super().__init__()
        self.qtbot = qtbot
        self.view = VideoView()
        self.player = Player(self, self.view)
        self.frames = []
        self.notices = []
        self.view.frame_shown.connect(lambda: self.frames.append(self.view.frame))
        self.player.notice_changed.connect(self.notices.append)
        column(self.view, on=self)
        self.resize(320, 180)
        self.show()

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settled(self):
        self.wait(lambda: self.view.is_up_to_date)
        return self.view.frame

    def play_out(self):
        self.player.play()
        self.wait(lambda: not self.player.is_playing)


@pytest.fixture
def screen(qtbot):
    made = Screen(qtbot)
    yield made
    made.deleteLater()
    delete_pending()


@pytest.fixture
def ear(own_speaker):
    with Ear() as listening:
        yield listening


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    """A silent video whose brightness is its frame's number."""
    path = tmp_path_factory.mktemp("player") / "counter.mp4"
    pictures = (Image.new("RGB", (160, 90), (number * GREY_STEP,) * 3) for number in range(FRAMES))
    samples.write_video(path, pictures, FPS)
    return path


def count_on(frame):
    return round((frame.image.pixelColor(20, 20).green() + 0.5) / GREY_STEP)


def pixels_of(image):
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return rows[:, : image.width(), 2::-1].copy()


def cuts(source, *parts):
    """A timeline of the source's parts, each given as its start and its duration."""
    clips = tuple(PictureClip(source, start=start, duration=duration) for start, duration in parts)
    return Timeline(pictures=clips, size=(160, 90), fps=FPS)


def tone_timeline(tmp_path, seconds, pitch=440):
    return timeline_of(samples.saved(tmp_path / f"{pitch}.wav", samples.tone(seconds, pitch=pitch)))


def samples_of(sound, start, end, speed=1):
    return np.frombuffer(b"".join(sound.blocks(start, end, speed)), np.float32)[::2]


@pytest.mark.slow
def test_cuts_play_in_order_and_nothing_that_was_cut_is_shown(screen, counter):
    screen.player.set_timeline(cuts(counter, (0, 0.4), (0.8, 0.3), (5.5, 0.3), (2, 0.3)))
    screen.play_out()
    screen.settled()
    kept = [0, 1, 2, 3, 8, 9, 10, 55, 56, 57, 20, 21, 22]
    numbers = [frame.number for frame in screen.frames]
    assert [count_on(frame) for frame in screen.frames] == [kept[number] for number in numbers]
    assert numbers == sorted(numbers) and numbers[-1] == 12
    assert screen.player.position == pytest.approx(1.3)


def test_seeking_scrubbing_and_stepping_land_on_the_very_frame(screen, counter):
    player = screen.player
    player.set_timeline(timeline_of(counter))
    player.seek(3.1)
    assert count_on(screen.settled()) == 31
    for expected in range(30, 10, -1):
        player.step(-1)
        assert count_on(screen.settled()) == expected
    player.step(1)
    assert count_on(screen.settled()) == 12 and player.position == 1.2
    for seconds in (5, 0.2, 4.4, 99):
        player.scrub(seconds)
    assert count_on(screen.settled()) == FRAMES - 1 and player.position == 6
    player.step(-1)
    assert count_on(screen.settled()) == FRAMES - 2
    player.step(-99)
    assert count_on(screen.settled()) == 0 and player.position == 0


def test_playing_goes_on_after_a_scrub(screen, counter):
    screen.player.set_timeline(timeline_of(counter))
    screen.player.play()
    for seconds in (4, 3, 2):
        screen.player.scrub(seconds)
    assert screen.player.is_playing and screen.player.position == 2
    screen.wait(lambda: screen.player.position > 2.2 and screen.view.frame.number > 21)


def test_an_edit_keeps_the_position_whether_paused_or_playing(screen, counter):
    player = screen.player
    player.seek(1)  # Before there is a timeline.
    player.set_timeline(cuts(counter, (0, 6)))
    assert count_on(screen.settled()) == 10
    player.set_timeline(cuts(counter, (0, 0.5), (3, 3)))
    assert count_on(screen.settled()) == 35 and player.position == 1

    player.play()
    screen.wait(lambda: player.position > 1.1)
    reached = player.position
    player.set_timeline(cuts(counter, (1, 5)))
    assert player.is_playing and player.position >= reached
    screen.wait(
        lambda: player.position > reached + 0.2 and screen.view.frame.source.timeline is player.timeline
    )
    assert count_on(screen.view.frame) == screen.view.frame.number + 10

    player.pause()
    player.set_timeline(cuts(counter, (4, 0.5)))
    assert player.position == 0.5 and count_on(screen.settled()) == 44


@pytest.mark.slow
def test_an_edit_further_on_keeps_the_frames_that_are_made_and_is_shown_when_it_comes(screen, counter):
    player = screen.player

    player.set_timeline(cuts(counter, (0, 3), (3, 3)))
    player.play()
    screen.wait(lambda: player.position > 0.1 and screen.view.is_ready_to_play)
    player.set_timeline(cuts(counter, (0, 3), (5, 0.3)))
    assert screen.view.is_ready_to_play and player.is_playing and player.duration == 3.3
    screen.wait(lambda: not player.is_playing)
    assert count_on(screen.settled()) == 52


@pytest.mark.slow
def test_a_range_ends_or_loops_at_its_edge_and_a_seek_outside_clears_it(screen, counter):
    player = screen.player
    player.set_timeline(timeline_of(counter))
    with screen.qtbot.waitSignal(player.ended, timeout=PATIENCE):
        player.play_range(2, 2.4)
    assert player.position == 2.4 and not player.is_playing

    positions = []
    screen.settled()
    screen.frames.clear()
    player.play_range(1, 1.3, loops=True)
    player.position_changed.connect(positions.append)
    screen.wait(lambda: sum(np.diff(positions) < 0) >= 2)
    assert (min(positions), max(positions)) == (1, 1.3) and player.is_playing
    assert {frame.number for frame in screen.frames} <= {10, 11, 12}
    player.seek(3)
    screen.wait(lambda: player.position > 3.1)


@pytest.mark.slow
def test_a_clip_that_cannot_be_read_says_why_and_the_rest_plays(screen, counter, tmp_path):
    broken = samples.saved(tmp_path / "broken.mp4", counter.read_bytes()[:300])
    clips = (PictureClip(counter, 0.3), PictureClip(broken, 5), PictureClip(counter, 1, start=4))
    screen.player.set_timeline(Timeline(pictures=clips, size=(160, 90), fps=FPS))
    screen.player.play()
    screen.wait(lambda: screen.notices)
    assert screen.notices[0].startswith("Cannot play this. broken.mp4 is not") and screen.player.is_playing
    screen.player.seek(5)
    screen.wait(lambda: not screen.player.is_playing)
    assert count_on(screen.settled()) == 49 and screen.player.notice == ""


def test_a_sound_that_has_gone_says_why_and_stops(screen, tmp_path):
    timeline = tone_timeline(tmp_path, 60)
    timeline.sounds[0].source.unlink()
    screen.player.set_timeline(timeline)
    screen.play_out()
    assert "440.wav" in screen.player.problem and screen.player.position < 1


@pytest.mark.skipif(not AV1.exists(), reason=f"{AV1} {shared.ABSENT}")
def test_av1_has_a_picture(screen):
    screen.player.set_timeline(timeline_of(AV1), position=1)
    assert pixels_of(screen.settled().image).std() > 10 and screen.player.notice == ""


def test_fine_lines_shrink_to_an_even_grey_and_are_sharp_at_the_screens_own_pixels(screen, tmp_path):
    lines = np.tile(np.array([0, 255], np.uint8), (720, 640))
    samples.write_video(tmp_path / "lines.mp4", [Image.fromarray(lines).convert("RGB")], FPS)
    screen.player.set_timeline(timeline_of(tmp_path / "lines.mp4"))
    screen.resize(302, 170)
    screen.wait(lambda: screen.settled().image.width() == 302)
    shrunk = pixels_of(screen.view.grab().toImage())[20:-20, 20:-20]
    assert np.ptp(shrunk) < 8 and 115 < shrunk.mean() < 140

    screen.view.devicePixelRatio = lambda: 2.0
    screen.resize(640, 360)
    screen.wait(lambda: screen.settled().image.width() == 1280)
    assert screen.view.picture_area.size().toTuple() == (640, 360)
    assert np.abs(pixels_of(screen.view.frame.image)[..., 1].astype(int) - lines).mean() < 4


def test_a_small_upright_preview_has_the_captions_that_the_export_has(screen, tmp_path):
    still = samples.saved(tmp_path / "teal.png", samples.picture((540, 960)))
    caption = Caption(0, 2, "The tide had turned before anyone\nthought to look for the boat.")
    timeline = Timeline(pictures=(PictureClip(still, 2),), captions=(caption,), size=(1080, 1920))
    screen.player.set_timeline(timeline)
    shown = pixels_of(screen.settled().image).astype(int)
    with Compositor(timeline) as compositor:
        exported = np.asarray(compositor.frame(0).to_image().resize(shown.shape[1::-1])).astype(int)

    def box(pixels):
        rows, columns = np.nonzero(np.abs(pixels - pixels[2, 2]).max(axis=2) > 40)
        return rows.min(), rows.max(), columns.min(), columns.max()

    assert box(shown) == pytest.approx(box(exported), abs=2)


def test_a_hidden_or_deleted_player_leaves_no_thread(qtbot, counter, tmp_path):
    def threads():
        return {thread.name for thread in set(threading.enumerate()) - before} & {"frames", "sound"}

    before = set(threading.enumerate())
    screen = Screen(qtbot)
    sounds = tone_timeline(tmp_path, 6).sounds
    screen.player.set_timeline(dataclasses.replace(timeline_of(counter), sounds=sounds))
    screen.player.play()
    assert threads() == {"frames", "sound"}
    screen.view.hide()
    screen.wait(lambda: threads() == {"sound"})
    screen.view.show()
    screen.wait(lambda: screen.player.position > 0.2 and screen.view.frame and screen.view.frame.number > 1)
    screen.deleteLater()
    delete_pending()
    wait_until(lambda: not threads())


@pytest.mark.slow
def test_filters_are_freed_without_waiting_for_the_garbage_collector(counter, tmp_path):
    def graphs():
        return sum(type(each) is Graph for each in gc.get_objects())

    sound = TimelineSound(tone_timeline(tmp_path, 9), earlier=None)
    gc.collect()
    gc.disable()
    try:
        before = graphs()
        samples_of(sound, 1, 2, speed=2)
        with Compositor(timeline_of(counter).with_longest_side(80)) as compositor:
            compositor.frame(3)
        assert graphs() <= before
    finally:
        gc.enable()


@pytest.mark.parametrize("speed", [0.5, 0.75, 1, 1.5, 2, 4])
def test_speed_changes_the_length_and_not_the_pitch(tmp_path, speed):
    heard = samples_of(TimelineSound(tone_timeline(tmp_path, 9), earlier=None), 0.5, 8.5, speed)
    assert len(heard) / RATE == pytest.approx(8 / speed, abs=0.05)
    assert pitch_of(heard) == pytest.approx(440, abs=2)


def test_a_timelines_loudness_is_measured_behind_the_playing_and_kept_through_an_edit(tmp_path):
    def heard_loudness(sound):
        stereo = np.frombuffer(b"".join(sound.blocks(0, 3, 1)), np.float32).reshape(-1, 2)
        return loudness([powers(stereo, RATE)])

    timeline = dataclasses.replace(tone_timeline(tmp_path, 3), loudness=-23)
    sound = TimelineSound(timeline, earlier=None)
    wait_until(lambda: abs(heard_loudness(sound) + 23) < 0.3)
    edited = TimelineSound(dataclasses.replace(timeline, sounds=(*timeline.sounds,)), earlier=sound)
    edited.close()
    assert heard_loudness(edited) == pytest.approx(-23, abs=0.3)


@pytest.mark.slow
def test_the_speaker_gets_the_cuts_of_a_recording_at_double_speed_in_their_pitch(ear, screen, tmp_path):
    low = tone_timeline(tmp_path, 9, pitch=330).sounds[0].source
    high = tone_timeline(tmp_path, 9, pitch=880).sounds[0].source
    clips = (SoundClip(low, at=0, duration=1.5, start=7), SoundClip(high, at=1.5, duration=1.5))
    screen.player.set_timeline(Timeline(sounds=clips))
    screen.player.set_speed(2)
    screen.play_out()
    screen.wait(lambda: len(ear.heard()) > 1.4 * RATE)
    heard = ear.heard()
    assert pitch_of(heard[: RATE // 2]) == pytest.approx(330, abs=4)
    assert pitch_of(heard[-RATE // 2 :]) == pytest.approx(880, abs=4)
    assert screen.notices == []


def test_a_muted_player_keeps_time_in_silence(ear, screen, tmp_path):
    screen.player.set_timeline(tone_timeline(tmp_path, 60))
    screen.player.set_muted(True)
    screen.player.play()
    screen.wait(lambda: screen.player.position > 0.5)
    assert ear.sounded_at is None
    screen.player.set_muted(False)
    screen.wait(lambda: ear.sounded_at)


@pytest.mark.slow
@pytest.mark.parametrize("was_playing", [True, False])
@pytest.mark.parametrize("fate", ["SIGKILL", "SIGSTOP"])
def test_without_its_sound_server_it_plays_on_says_so_once_and_sound_returns_by_itself(
    own_speaker, screen, counter, tmp_path, fate, was_playing
):
    player = screen.player
    pictures = (PictureClip(counter, 200, loops=True),)
    player.set_timeline(Timeline(pictures, tone_timeline(tmp_path, 200).sounds, size=(160, 90), fps=FPS))
    player.play()
    screen.wait(lambda: player.position > 0.3)
    if not was_playing:
        player.pause()
    own_speaker.process.send_signal(signal.Signals[fate])
    player.play()
    screen.wait(lambda: screen.notices)
    lost_at = player.position
    screen.wait(lambda: screen.view.frame.number / FPS > lost_at + 1)

    if fate == "SIGKILL":
        own_speaker.kill()
        own_speaker.start()
    else:
        own_speaker.process.send_signal(signal.SIGCONT)
    screen.wait(lambda: not player.notice)
    with Ear() as ear:
        screen.wait(lambda: len(ear.heard()) > RATE / 2)
    assert pitch_of(ear.heard()) == pytest.approx(440, abs=4)
    assert screen.notices == [NO_SOUND, ""] and player.is_playing


def test_a_pipe_that_ends_anywhere_gives_only_whole_messages():
    sent = [
        messages.StartStream(1),
        messages.PlaySamples(b"\n{}\0" * 4),
        messages.Microphones({"0a": "Мик\n"}),
    ]
    pipe = io.BytesIO()
    for message in sent:
        messages.write_message(pipe, message)
    written = pipe.getvalue()
    for length in range(len(written)):
        received = list(messages.read_messages(io.BytesIO(written[:length])))
        assert received == sent[: len(received)] != sent
    assert list(messages.read_messages(io.BytesIO(written))) == sent


def loaded_by(code):
    program = f"import sys\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_the_player_loads_no_decoder_until_it_is_used():
    assert {"av", "numpy", "PIL"} & loaded_by("import mediastudio.ui.players.player_view") == set()


@pytest.mark.slow
def test_no_part_of_the_window_loads_qt_multimedia():
    code = """
import importlib, pkgutil, mediastudio.ui
for module in pkgutil.walk_packages(mediastudio.ui.__path__, "mediastudio.ui."):
    if not module.name.endswith(("_process", "audio_format")):
        importlib.import_module(module.name)
"""
    loaded = loaded_by(code)
    assert "mediastudio.ui.voices.recorder" in loaded and "PySide6.QtMultimedia" not in loaded
