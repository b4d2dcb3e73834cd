"""Speakers taken from tracks and channels. Every test here runs with no speaker encoder."""

import subprocess

import numpy as np
import pytest
import soundfile

from mediastudio.backends.local.speakers import labelling
from mediastudio.backends.local.speakers.microphones import distinct_microphones
from mediastudio.backends.protocol import unreported
from mediastudio.media.speech import RATE
from tests.support.conversations import (
    LEVEL,
    conversation,
    microphones,
    reader,
    saved,
    truth_of,
    with_bleed,
)
from tests.support.diarization import confusion, error_rate, errors, speaker_count
from tests.support.shared import FOLDER, needs_speech

pytestmark = needs_speech


@pytest.fixture(autouse=True)
def no_encoder(monkeypatch):
    monkeypatch.setattr(labelling, "chosen_encoder", lambda _setting, _report: None)


@pytest.fixture(scope="module")
def twins():
    """Two people whom only their microphones tell apart."""
    return conversation([reader(2033), reader(2033, speed=1.01)], seed=1, turns_each=2)


def find(path, count=None, track=None):
    return labelling.find_speakers(path, count, "", unreported, track)


def as_tracks(sounds, folder):
    inputs = [word for n, sound in enumerate(sounds) for word in ("-i", saved(sound, folder / f"{n}.wav"))]
    maps = [word for n in range(len(sounds)) for word in ("-map", str(n))]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *maps, "-c", "copy", folder / "all.mkv"], check=True)
    return folder / "all.mkv"


def music(samples):
    """Plucked notes, three a second, that are louder than the voices."""
    time = np.arange(samples) / RATE
    pitch = 220 * 2 ** (np.random.default_rng(0).integers(12, size=999)[(3 * time).astype(int)] / 12)
    return 8 * LEVEL * np.sin(2 * np.pi * pitch * time) * np.exp(-8 * (3 * time % 1))


def assert_taken_from_microphones(found, turns):
    assert (speaker_count(found.spans), found.is_rough) == (speaker_count(truth_of(turns)), False)
    assert confusion(truth_of(turns), found.spans) < 0.01
    wrong = errors(truth_of(turns), found.spans)
    assert wrong["false"] < 0.05 * wrong["spoken"] and error_rate(wrong) < 0.2


def test_a_person_on_each_track_even_while_both_talk():
    reports = []
    found = labelling.find_speakers(FOLDER / "faults/two-tracks.mkv", None, "", reports.append)
    assert (speaker_count(found.spans), found.is_rough) == (2, False)
    fractions = [report.fraction for report in reports if report.text == "Finding speakers"]
    assert fractions == sorted(fractions) and 0.9 < fractions[-1] <= 1


def test_one_track_that_is_asked_for_is_heard_alone():
    assert speaker_count(find(FOLDER / "faults/two-tracks.mkv", track=2).spans) == 1


@pytest.mark.parametrize(("bleed", "gain"), [(-90, 1), (-10, 1), (-12, 0.15)])
def test_one_person_left_and_one_right_whatever_the_bleed_and_the_gain(twins, tmp_path, bleed, gain):
    path = saved(with_bleed(microphones(twins), bleed) * [1, gain], tmp_path / "talk.wav")
    assert_taken_from_microphones(find(path), twins)


def test_three_channels_with_bleed(tmp_path):
    turns = conversation([reader(2033), reader(2033, speed=1.01), reader(1998)], seed=2, turns_each=2)
    path = saved(with_bleed(microphones(turns), -15), tmp_path / "talk.wav")
    assert_taken_from_microphones(find(path), turns)


def test_tracks_of_music_or_silence_are_nobody_and_a_stereo_track_is_one_person(twins, tmp_path):
    first, second = microphones(twins).T
    sounds = [music(len(first)), np.outer(first, [1, 0.5]), np.zeros(RATE), second]
    assert_taken_from_microphones(find(as_tracks(sounds, tmp_path)), twins)


def test_two_people_who_share_a_track_are_still_told_apart(tmp_path):
    turns = conversation([reader(1688), reader(1998), reader(2033)], seed=3, turns_each=3)
    sound = microphones(turns)
    found = find(as_tracks([sound[:, 0], sound[:, 1] + sound[:, 2]], tmp_path))
    assert_taken_from_microphones(found, turns)


@pytest.mark.parametrize(("count", "is_rough"), [(1, False), (2, False), (3, True)])
def test_a_count_is_honoured(twins, tmp_path, count, is_rough):
    found = find(saved(microphones(twins), tmp_path / "talk.wav"), count)
    assert (speaker_count(found.spans), found.is_rough) == (count, is_rough)


STEREO = {
    "dual mono": lambda first, second: [first + second] * 2,
    "opposite phase": lambda first, second: [first + second, -first - second],
    "one side quieter": lambda first, second: [first + second, (first + second) / 10],
    "one side dead": lambda first, second: [first + second, 0 * first],
    "one side late": lambda first, second: [first + second, np.roll(first + second, RATE // 4)],
    "panned a little": lambda first, second: [first + 0.65 * second, 0.65 * first + second],
    "in a room": lambda first, second: with_bleed(np.outer(first + second, [1, 0]), -3).T,
}


@pytest.mark.parametrize("channels", STEREO.values(), ids=STEREO)
def test_ordinary_stereo_is_one_microphone(twins, tmp_path, channels):
    path = saved(np.transpose(channels(*microphones(twins).T)), tmp_path / "talk.wav")
    assert len(distinct_microphones(path, None)) == 1


BESIDE_A_VOICE = {
    "desktop sound": lambda voice: music(len(voice)),
    "the same voice over music": lambda voice: voice + music(len(voice)) / 2,
    "a recorder that started late": lambda voice: voice * (np.arange(len(voice)) > len(voice) / 2),
}


@pytest.mark.parametrize("other", BESIDE_A_VOICE.values(), ids=BESIDE_A_VOICE)
def test_a_track_with_nobody_of_its_own_makes_no_speaker(tmp_path, other):
    [voice] = microphones(conversation([reader(1998)], seed=4, turns_each=4)).T
    found = find(as_tracks([other(voice), voice], tmp_path))
    assert speaker_count(found.spans) == 1


@pytest.mark.parametrize("samples", [0, 100, 3 * RATE])
def test_empty_or_silent_stereo_has_no_microphones(tmp_path, samples):
    soundfile.write(tmp_path / "none.wav", np.zeros((samples, 2)), RATE)
    assert distinct_microphones(tmp_path / "none.wav", None) == []
