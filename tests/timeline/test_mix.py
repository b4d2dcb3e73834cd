"""What the renderer mixes, and that it stays with the picture. It is read back with ffmpeg."""

import random

import numpy as np
import pytest

from mediastudio.timeline.mixer import mixed_sound
from mediastudio.timeline.model import PictureClip, SoundClip, Timeline
from mediastudio.timeline.renderer import render
from mediastudio.timeline.sources import joined
from tests.support import samples
from tests.support.ffmpeg import clapper, claps_in, level_of, loudness_of, samples_of, streams_of, tone_file


@pytest.fixture
def heard(tmp_path):
    def rendered(*sounds, **fields):
        render(Timeline(sounds=sounds, **fields), target := tmp_path / "mix.wav")
        return samples_of(target)

    return rendered


def test_a_clip_has_its_place_gain_and_fades(tmp_path, heard):
    tone = tone_file(tmp_path / "tone.flac", 3, rate=22_050)
    mix = heard(SoundClip(tone, at=0.5, duration=2, gain=0.5, fade_in=0.5, fade_out=0.5))

    assert len(mix) == 2.5 * 48_000
    assert level_of(mix, 0, 0.5) == 0
    assert level_of(mix, 0.5, 0.52) < 0.02 and level_of(mix, 2.48, 2.5) < 0.02
    assert level_of(mix, 1, 2) == pytest.approx(0.25, abs=0.005)


def test_music_loops_and_drops_under_speech(tmp_path, heard):
    music = SoundClip(
        tone_file(tmp_path / "music.wav", 1, 200, 0.3), at=0, duration=8, loops=True, duck_decibels=12
    )
    voice = tone_file(tmp_path / "voice.wav", 1, pitch=1000, level=0.3)
    mix = heard(music, *(SoundClip(voice, at=at, duration=1, is_speech=True) for at in (2, 3.5)))

    def music_decibels(start, end):
        return 20 * np.log10(level_of(mix, start, end, pitch=200) / 0.3)

    assert [music_decibels(0, 1.7), music_decibels(5.2, 8)] == pytest.approx([0, 0], abs=0.1)
    # It is down before the first word, and stays down in a short pause.
    assert [music_decibels(2, 2.1), music_decibels(3, 3.5)] == pytest.approx([-12, -12], abs=0.1)
    assert level_of(mix, 2, 3, pitch=1000) == pytest.approx(0.3, abs=0.005)


def test_loud_clips_together_are_turned_down_and_not_clipped(tmp_path, heard):
    loud = SoundClip(tone_file(tmp_path / "loud.wav", 1, level=0.9), at=0, duration=1)
    mix = heard(loud, loud)
    assert level_of(mix, 0.1, 0.9, pitch=440) == pytest.approx(1, abs=0.02)
    assert level_of(mix, 0.1, 0.9, pitch=3 * 440) < 0.002


@pytest.mark.parametrize(("extension", "level", "target"), [(".m4a", 0.02, -14), (".mp3", 0.9, -23)])
def test_a_mix_comes_to_its_loudness(tmp_path, extension, level, target):
    speech = samples.saved(tmp_path / "speech.wav", samples.babble(9, level))
    timeline = Timeline(sounds=(SoundClip(speech, at=0, duration=9),), loudness=target)
    render(timeline, saved := tmp_path / f"mix{extension}")
    loudness, peak = loudness_of(saved)
    assert loudness == pytest.approx(target, abs=0.5)
    assert peak < -0.5


def test_playing_from_any_moment_gives_the_samples_of_the_whole(tmp_path):
    speech = samples.saved(tmp_path / "speech.flac", samples.babble(30, rate=48_000, format="FLAC"))
    clips = [SoundClip(speech, at=0, start=20, duration=3, fade_out=1), SoundClip(speech, at=2.5, duration=9)]
    timeline = Timeline(sounds=tuple(clips))
    whole = np.concatenate([*mixed_sound(timeline)])
    for start in (0.25, 2.75, 10):
        part = np.concatenate([*mixed_sound(timeline, start)])
        assert np.allclose(part, whole[round(start * 48_000) :], atol=1e-6)


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_an_mp3_has_every_sample_in_its_place(tmp_path, rate):
    speech = samples.saved(tmp_path / "speech.wav", samples.babble(2.345, rate=rate))
    render(joined([speech]), target := tmp_path / "speech.mp3")
    assert (samples_of(target, rate) - samples_of(speech, rate)).std() < 0.1 * samples_of(speech, rate).std()


def test_joined_sounds_lose_no_sample(tmp_path):
    parts = [tone_file(tmp_path / f"{pitch}.flac", 0.37, pitch, rate=44_100) for pitch in (300, 700)]
    render(joined(parts), target := tmp_path / "joined.flac")
    assert np.allclose(
        samples_of(target, 44_100), np.concatenate([samples_of(part, 44_100) for part in parts]), atol=1e-4
    )
    assert streams_of(target)["audio"]["channels"] == 1


def cut_up(sources, cuts, seconds_each, fps):
    """Every cut falls between two claps, at a time that is on no frame and no sample."""
    chance = random.Random(14)
    pictures = []
    sounds = []
    at = 0
    for _ in range(cuts):
        source = chance.choice(sources)
        start = chance.randrange(10) + chance.uniform(0.3, 0.8)
        duration = int(start) + seconds_each + chance.uniform(0.3, 0.8) - start
        pictures.append(PictureClip(source, start=start, duration=duration))
        sounds.append(SoundClip(source, at=at, start=start, duration=duration))
        at += duration
    return Timeline(pictures=tuple(pictures), sounds=tuple(sounds), size=(32, 32), fps=fps)


@pytest.mark.parametrize(
    ("cuts", "seconds_each", "extension"),
    [(30, 1, ".mp4"), (10, 1, ".webm"), pytest.param(500, 8, ".mp4", marks=pytest.mark.slow)],
)
def test_picture_and_sound_stay_within_a_frame_over_many_cuts(tmp_path, cuts, seconds_each, extension):
    sources = [
        clapper(tmp_path / "a.mp4", 20, fps="30", rate=44_100),
        clapper(tmp_path / "b.mkv", 20, fps="25", options=["-c:a", "libopus"]),
        clapper(tmp_path / "c.mov", 20, fps="60", rate=32_000, options=["-c:a", "pcm_s16le", "-ac", "6"]),
    ]
    timeline = cut_up(sources, cuts, seconds_each, fps=29.97)
    render(timeline, target := tmp_path / f"cut{extension}")

    flashes, tones = claps_in(target)
    assert len(flashes) == len(tones) == cuts * seconds_each
    assert np.abs(flashes - tones).max() <= 1 / 29.97
    assert tones[-1] == pytest.approx(
        timeline.sounds[-1].at + seconds_each - timeline.sounds[-1].start % 1, abs=0.003
    )
