import functools
import io
import itertools

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from mediastudio.backends.local.alignment.phones import ANY_SPEECH, phones_of
from mediastudio.backends.local.alignment.typed_words import align_text, typed_captions, with_word_times
from mediastudio.backends.local.models import piper
from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.protocol import unreported
from mediastudio.backends.reading.spoken_form import for_speech_model
from mediastudio.backends.text_language import guess_language
from mediastudio.timeline.model import Caption
from tests.support import samples
from tests.support.shared import SPEECH, needs_speech

RATE = 22_050
PHRASES = ["Dr. Lee paid", "$49.95", "for a very small boat", "in 1984."]
TEXT = " ".join(PHRASES)


@functools.cache
def said(phrase, speed=1):
    """With no silence at its ends."""
    voice = piper._load(*piper_voices.files(piper_voices.find("john", [], unreported), unreported))
    sound = np.concatenate([*voice.say(for_speech_model(phrase, "en").text, speed)])
    audible = np.flatnonzero(np.abs(sound) > 0.03)
    return sound[audible[0] : audible[-1]]


def silence(seconds):
    return np.zeros(round(seconds * RATE))


def recorded(path, parts):
    """The time at which each part starts, and then the end."""
    soundfile.write(path, np.concatenate(parts), RATE)
    return np.cumsum([0, *map(len, parts)]) / RATE


def phrase_starts(words, phrases):
    firsts = itertools.accumulate((len(phrase.split()) for phrase in phrases[:-1]), initial=0)
    return [words[first].start for first in firsts]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "speech.wav"


@pytest.mark.parametrize("speed", [0.7, 1, 1.8])
def test_written_words_are_found_where_they_are_spoken_with_no_pause_to_go_by(path, speed):
    times = recorded(path, [silence(1), *(said(phrase, speed) for phrase in PHRASES), silence(2)])
    words, is_heard = align_text(path, TEXT, "en")
    assert is_heard and [word.text for word in words] == TEXT.split()
    assert [*phrase_starts(words, PHRASES), words[-1].end] == pytest.approx(times[1:-1], abs=0.2)


def test_directions_are_left_out_and_what_they_sound_like_is_passed_over(path):
    laugh = said("Ha ha ha ha")
    times = recorded(
        path, [said("That is wonderful"), silence(0.2), laugh, silence(0.2), said("Tell me more")]
    )
    text = "<|speaker:0|>That is won<emphasis>derful</emphasis> [laughs] <|speaker:1|>Tell me — more"
    first, second = typed_captions(path, text, "en")
    assert (first.text, second.text) == ("That is wonderful", "Tell me — more")
    assert (first.words[-1].end, second.start) == pytest.approx((times[1], times[4]), abs=0.2)
    assert second.words[2].start == second.words[2].end and second.end <= times[-1] + 0.001


@pytest.mark.slow
def test_long_speech_does_not_drift_or_lose_its_place_in_a_long_silence(path):
    phrases = PHRASES * 12
    parts = [said(phrase) for phrase in phrases]
    parts[19] = np.concatenate([parts[19], silence(45)])
    times = recorded(path, parts)
    words, is_heard = align_text(path, " ".join(phrases))
    assert times[-1] > 100 and is_heard
    assert phrase_starts(words, phrases) == pytest.approx(times[:-1], abs=0.2)


def test_a_quiet_stereo_mp3_at_another_rate_gives_the_same_times(path, tmp_path):
    recorded(path, [silence(0.5), *map(said, PHRASES)])
    sound = soundfile.read(path)[0].repeat(2) * 0.03
    soundfile.write(other := tmp_path / "речь #1.mp3", np.column_stack([sound, -sound]), 2 * RATE)
    clean, awkward = ([word.start for word in align_text(each, TEXT).words] for each in (path, other))
    assert awkward == pytest.approx(clean, abs=0.1)


def test_subtitles_keep_their_times_and_gain_those_of_their_words(path):
    times = recorded(path, [silence(3), said(PHRASES[1]), said(PHRASES[2])])
    given = [Caption(2.5, 9, "$49.95\nfor a very small boat"), Caption(20, 21, "After the end")]
    caption, late = with_word_times(path, given)
    assert (caption.start, caption.end, caption.text) == (2.5, 9, given[0].text)
    assert [word.start for word in caption.words[:2]] == pytest.approx(times[1:3], abs=0.2)
    assert late.text == "After the end"


def test_speech_that_says_something_else_is_noticed(path):
    recorded(path, [*map(said, PHRASES)])
    assert not align_text(path, "She sells sea shells, and such fish as she catches.").is_heard
    assert not align_text(path, TEXT * 40).is_heard


def test_over_a_sound_that_is_no_speech_the_words_are_spread_where_it_is_audible(path):
    tone = soundfile.read(io.BytesIO(samples.tone(2, rate=RATE)))[0]
    recorded(path, [silence(1), tone, silence(3), tone])
    assert [caption.start for caption in typed_captions(path, "One two. Two one.")] == pytest.approx(
        [1, 6], abs=0.05
    )


def test_over_a_video_with_no_sound_they_are_spread_evenly(tmp_path):
    video = samples.saved(tmp_path / "mute.mp4", samples.clip(2, with_sound=False))
    assert [(word.start, word.end) for word in align_text(video, "go go").words] == [(0, 1), (1, 2)]


@needs_speech
@pytest.mark.parametrize(
    ("name", "word", "seconds"),
    [
        ("jfk.flac", "ask", 3.3),
        ("13697_11991_000000.opus", "la", 0.4),
        ("common_voice_ja_24511055.mp3", "キ", 2.25),
    ],
)
def test_people_are_followed_too_in_any_language(name, word, seconds):
    """Each of these words comes after a pause, whose end can be seen in the waveform."""
    recording = SPEECH / "transcribed" / name
    words, is_heard = align_text(recording, recording.with_suffix(".txt").read_text("utf-8"))
    assert is_heard
    assert next(each.start for each in words if each.text.lower() == word) == pytest.approx(seconds, abs=0.15)


@settings(max_examples=40)
@given(text=st.text(max_size=40), seconds=st.sampled_from([0.005, 0.05, 1]), level=st.sampled_from([0, 0.5]))
def test_any_text_over_any_sound_has_times_in_order(tmp_path_factory, text, seconds, level):
    path = tmp_path_factory.mktemp("any") / "a.wav"
    recorded(path, [said(PHRASES[2])[: round(seconds * RATE)] * level])
    words = align_text(path, text).words
    assert [word.start for word in words] == sorted(word.start for word in words)
    assert all(0 <= word.start <= word.end <= seconds + 0.01 for word in words)


def test_a_word_is_read_in_the_language_of_its_letters():
    assert phones_of("привет", "en") == phones_of("привет", "ru")
    assert phones_of("Sprache", "de-AT") == phones_of("Sprache", "de") != phones_of("Sprache", "en")
    assert phones_of("hola", "zz") == (ANY_SPEECH,) * 4


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Hello!", "en"),
        ("", "en"),
        ("Das ist nicht mein Boot.", "de"),
        ("La marea sube por la playa.", "es"),
        ("Je ne vois pas le bateau.", "fr"),
        ("Новый iPhone уже здесь", "ru"),
        ("天気がいい", "ja"),
        ("天气很好", "zh"),
        ("The area is π times the square", "en"),
    ],
)
def test_a_texts_language_is_guessed(text, language):
    assert guess_language(text) == language
