import numpy as np
import pytest
import soundfile

from mediastudio.media.loudness import limited, loudness, powers
from mediastudio.voices.clips import best_part, check_words, clip_problems
from tests.support import samples
from tests.support.shared import SPEECH, needs_speech

RATE = 16_000

pytestmark = pytest.mark.fast


def noise(seconds, level):
    return np.random.default_rng(1).normal(0, level, round(seconds * RATE))


def saved(tmp_path, sound):
    soundfile.write(path := tmp_path / "a.wav", np.clip(sound, -1, 1), RATE)
    return path


@pytest.mark.parametrize("rate", [22_050, 48_000])
def test_loudness_agrees_with_the_standards_own_example(rate):
    tone = np.sin(2 * np.pi * 997 * np.arange(3 * rate) / rate).astype(np.float32)
    assert loudness([powers(tone, rate)]) == pytest.approx(-3.01, abs=0.05)
    gated = [powers(tone / 10, rate), powers(np.zeros(20 * rate, np.float32), rate)]
    assert loudness(gated) == pytest.approx(-23.01, abs=0.3)


def test_the_limiter_holds_the_ceiling_and_leaves_the_rest_alone():
    sound = noise(1, 0.05).astype(np.float32)
    sound[[0, 4000, 4031, RATE - 1]] = 3, -5, 2, 4
    held = limited(sound, RATE, 0.8)
    assert np.abs(held).max() <= 0.8001 and np.allclose(held[8000:12_000], sound[8000:12_000])


@pytest.mark.parametrize(
    ("sound", "words", "refuses"),
    [
        (samples.syllables(15), "", False),
        (samples.syllables(6), "better from 10 to 30 s", False),
        (samples.syllables(15, 3), "clips", False),
        (samples.syllables(15) + noise(15, 0.05), "noise is only", False),
        (samples.syllables(15, 0.01), "very quiet", False),
        (samples.syllables(2), "too little", True),
        (samples.syllables(31), "30 s at most", True),
        (np.zeros(15 * RATE), "silent", True),
        (noise(15, 0.1), "No speech", True),
    ],
    ids=range(9),
)
def test_the_imperfect_gets_a_warning_and_the_useless_a_refusal(tmp_path, sound, words, refuses):
    found = clip_problems(saved(tmp_path, sound), 0, len(sound) / RATE)
    assert [(words in each.words, each.refuses) for each in found] == [(True, refuses)] * bool(words)


def test_the_best_part_avoids_silence_noise_and_clipping_and_is_cut_at_pauses(tmp_path):
    parts = [
        np.zeros(30 * RATE),
        samples.syllables(30, 3),
        samples.syllables(30),
        samples.syllables(30) + noise(30, 0.03),
    ]
    start, end = best_part(saved(tmp_path, np.concatenate(parts) + noise(120, 0.001)))
    assert start >= 59.5 and end <= 90 and 10 <= end - start <= 30
    assert start % 3 > 2.5 and end % 3 > 2.5


@needs_speech
def test_real_speech_passes_and_is_cut_where_it_is_quiet(tmp_path):
    files = sorted((SPEECH / "speakers/1998").glob("*.flac"))
    sound = np.concatenate([soundfile.read(file)[0] for file in files])
    start, end = best_part(path := saved(tmp_path, sound))
    assert len(sound) > 31 * RATE and not any(each.refuses for each in clip_problems(path, start, end))
    for edge in (round(start * RATE), round(end * RATE) - 800):
        assert sound[edge : edge + 800].std() < sound.std() / 3


def test_the_words_must_be_about_as_long_as_the_cut():
    assert check_words(" … ", 12).refuses
    assert "too many" in check_words("word " * 200, 12).words and "too few" in check_words("Hello", 12).words
    assert check_words("word " * 30, 12) is None and check_words("语" * 45, 12) is None


def test_typed_words_are_held_against_those_that_were_heard():
    heard = "And so my fellow Americans ask not what your country can do for you"
    assert check_words(f"{heard.upper()}!", 6, heard) is None
    assert heard in check_words("Every morning I walk down to the harbour, before the boats", 6, heard).words
