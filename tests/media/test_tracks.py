import numpy as np
import pytest

from mediastudio.errors import StudioError
from mediastudio.media.audio import decode_sound, heard_tracks, levels
from mediastudio.media.language_tags import short_code
from mediastudio.media.speech import RATE, speech_blocks
from mediastudio.studio.transcripts.languages import LANGUAGES
from mediastudio.timeline.model import Caption, CaptionStyle
from mediastudio.timeline.renderer import render
from mediastudio.timeline.sources import captioned
from mediastudio.voices.clip_sound import cut
from tests.support.tracks import DUBBED, TWO_PEOPLE, Tone, pitches_in, pitches_in_file, with_tracks


def test_speech_has_every_track_at_its_own_time(put):
    speech = np.concatenate(list(speech_blocks(put(with_tracks(TWO_PEOPLE)))))
    assert len(speech) / RATE == pytest.approx(2, abs=0.01)
    assert pitches_in(speech, RATE, 0.8, 0.99) == {400}
    assert pitches_in(speech, RATE, 1.01, 1.2) == {400, 1000}


def test_levels_show_a_second_track_behind_a_silent_first(put):
    peaks = levels(put(with_tracks([Tone(400, loudness=0), Tone(1000, start=1)])), 10)
    assert peaks[:9].max() == 0 and peaks[10:20] == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize("extension", [".wav", ".mp4", ".webm"])
def test_a_conversion_mixes_the_tracks_or_takes_the_one_named(put, converted, extension):
    source = put(with_tracks(TWO_PEOPLE))
    mix = converted(source, extension, start=0.4)
    assert pitches_in_file(mix, 0.3, 0.55) == {400} and pitches_in_file(mix, 0.65, 0.9) == {400, 1000}
    guest = converted(source, extension, start=0.4, track=2)
    assert pitches_in_file(guest, 0.3, 0.55) == set() and pitches_in_file(guest, 0.65, 0.9) == {1000}


def test_a_late_track_keeps_its_place_in_a_file_with_no_picture(put, converted):
    guest = converted(put(with_tracks(TWO_PEOPLE, has_picture=False)), ".wav", track=2)
    assert pitches_in_file(guest, 0.7, 0.95) == set() and pitches_in_file(guest, 1.05, 1.3) == {1000}


def test_a_voice_clip_has_both_tracks(put, tmp_path):
    cut(put(with_tracks(TWO_PEOPLE)), 1.2, 1.8, clip := tmp_path / "clip.wav")
    assert pitches_in_file(clip, 0.1, 0.5) == {400, 1000}


def test_loud_tracks_are_turned_down_together_and_not_clipped(put):
    source = put(with_tracks([Tone(400, loudness=0.9), Tone(1000, start=1, loudness=0.9)]))
    mix = np.concatenate(list(decode_sound(source, 48_000, 1)))[:, 0]
    assert np.abs(mix).max() <= 1.0001
    assert np.abs(mix[:24_000]).max() == pytest.approx(0.9, abs=0.01)
    assert pitches_in(mix, 48_000, 1.2, 1.8) == {400, 1000}


@pytest.mark.parametrize(
    ("tones", "language", "heard"),
    [
        (DUBBED, "", [2]),
        (DUBBED, "de", [3]),
        (DUBBED, "ja", [2]),
        ([Tone(400, language="eng"), Tone(1000, language="spa")], "", [1]),
        ([Tone(400, language="eng"), Tone(1000, language="und")], "", [1, 2]),
        ([Tone(400, language="fre"), Tone(1000, language="fra")], "en", [1, 2]),
    ],
)
def test_only_different_languages_are_alternatives(put, tones, language, heard):
    assert heard_tracks(put(with_tracks(tones, has_picture=False)), language=language) == heard


def test_burned_captions_come_with_the_sound_of_their_language(put, tmp_path):
    timeline = captioned(put(with_tracks(DUBBED)), [Caption(0, 1, "Hallo")], CaptionStyle(), language="de")
    render(timeline, target := tmp_path / "a.mp4")
    assert pitches_in_file(target, 0.5, 1) == {1600}


@pytest.mark.parametrize(("track", "words"), [(3, "Its tracks are 1, 2"), (0, "1 or more"), ("2", "whole")])
def test_a_track_that_is_not_there_is_refused(put, converted, track, words):
    with pytest.raises(StudioError, match=words):
        converted(put(with_tracks(TWO_PEOPLE)), ".mp4", track=track)


def test_every_language_that_can_be_asked_for_has_a_tag():
    letters = "abcdefghijklmnopqrstuvwxyz"
    tags = (first + second + third for first in letters for second in letters for third in letters)
    assert set(LANGUAGES) <= set(map(short_code, tags))
