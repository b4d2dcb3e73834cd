"""Less noise: what falls, what stays, and that it is the same from any moment and at any rate."""

import numpy as np
import pytest
import soundfile

from mediastudio.media.audio import resample
from mediastudio.media.loudness import decibels
from mediastudio.timeline.mixer import mixed_sound
from mediastudio.timeline.model import SoundClip, Timeline

RATE = 16_000


def voice(seconds, rate=RATE):
    """A gliding vowel in the first 0.6 s of each second."""
    times = np.arange(round(seconds * rate)) / rate
    turns = 2 * np.pi * (140 * times + 5 * np.sin(2 * times))
    vowel = sum(np.sin(harmonic * turns) / harmonic for harmonic in range(1, 20))
    return 0.2 * vowel * np.sin(np.pi * np.minimum(times % 1 / 0.6, 1)) ** 0.5


def hiss(seconds, rate=RATE):
    return 0.01 * np.random.default_rng(0).standard_normal(round(seconds * rate))


def hum(seconds, rate=RATE):
    times = np.arange(round(seconds * rate)) / rate
    return sum(0.01 * np.sin(2 * np.pi * pitch * times) for pitch in (60, 120, 180))


def in_pauses(sound):
    return sound.reshape(-1, RATE)[:, RATE * 7 // 10 : RATE * 9 // 10]


@pytest.fixture
def recorded(tmp_path):
    def whole_clip(sound, rate=RATE):
        soundfile.write(path := tmp_path / "take.wav", sound, rate, "FLOAT")
        return SoundClip(path, at=0, duration=len(sound) / rate, denoise=True)

    return whole_clip


def heard(*clips, start=0, rate=RATE, channels=1):
    timeline = Timeline(sounds=clips, sound_rate=rate, channels=channels)
    return np.concatenate([*mixed_sound(timeline, start)]).squeeze()


@pytest.mark.parametrize("noise", [hiss, hum])
def test_steady_noise_falls_evenly_and_the_voice_stays_where_it_was(recorded, noise):
    after = heard(recorded(voice(12) + noise(12)))
    assert decibels(in_pauses(after).std() / in_pauses(noise(12)).std()) < -11
    # What is left is the same noise at a lower level, with no bands that come and go.
    assert np.corrcoef(in_pauses(after).ravel(), in_pauses(noise(12)).ravel())[0, 1] > 0.99
    assert (after - voice(12)).std() < 0.8 * noise(12).std()


@pytest.mark.parametrize("floor", [0, 0.01])
def test_a_clean_recording_is_nearly_unchanged(recorded, floor):
    clean = voice(12) + floor * hiss(12)
    assert decibels((heard(recorded(clean)) - clean).std() / clean.std()) < -45


def test_noise_is_followed_when_it_changes_and_found_beside_digital_silence(recorded):
    noise = np.concatenate([np.zeros(4 * RATE), 0.1 * hiss(16), hiss(20)])
    after = heard(recorded((voice(40) + noise) * (noise != 0)))
    falls = in_pauses(after).std(axis=1)[5:] / in_pauses(noise).std(axis=1)[5:]
    assert decibels(falls.max()) < -11


def test_a_cut_or_a_later_start_changes_no_sample(recorded):
    clip = recorded(voice(35) + hiss(35))
    whole = heard(clip)
    parts = [
        SoundClip(clip.source, at=0, start=29.31, duration=2, denoise=True),
        SoundClip(clip.source, at=2, start=9.5, duration=1, denoise=True),
    ]
    expected = np.concatenate([whole[468_960:500_960], whole[152_000:168_000]])
    assert np.allclose(heard(*parts), expected, atol=1e-6)
    assert np.allclose(heard(clip, start=19.777), whole[316_432:], atol=1e-6)


def test_the_player_and_the_export_agree_though_their_rates_differ(recorded):
    clip = recorded(voice(6, 44_100) + resample(hiss(6).astype(np.float32), RATE, 44_100), 44_100)
    played = resample(heard(clip, rate=48_000), 48_000, 44_100)
    exported = heard(clip, rate=44_100)
    assert decibels((played - exported)[1000:-1000].std() / exported.std()) < -50


def test_each_channel_keeps_its_own_sound(recorded):
    after = heard(recorded(np.stack([voice(4) + hiss(4), np.zeros(4 * RATE)], axis=1)), channels=2)
    assert after[:, 0].std() == pytest.approx(voice(4).std(), rel=0.02)
    assert not after[:, 1].any()


@pytest.mark.parametrize("rate", [8000, 11_025, 96_000])
def test_a_sound_too_short_to_measure_is_left_as_it_is(recorded, rate):
    clip = recorded(sound := hiss(0.2, rate), rate)
    endless = SoundClip(clip.source, at=0, duration=np.inf, denoise=True)
    assert np.allclose(heard(endless, rate=rate), sound, atol=1e-5)
