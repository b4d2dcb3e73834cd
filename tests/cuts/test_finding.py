"""Finding where cuts fall in the sound."""

import numpy as np
import pytest
import soundfile

from mediastudio.cuts.edges import word_cuts
from mediastudio.cuts.pauses import pause_cuts
from mediastudio.errors import StudioError
from mediastudio.media.speech import RATE, SpeechReader, speech_blocks
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit_clock import EditClock, kept_spans
from mediastudio.transcripts.fillers import filler_places
from mediastudio.transcripts.transcript import Transcript, Word
from tests.support import samples
from tests.support.shared import SPEECH, needs_speech
from tests.support.transcripts import spoken

JFK = SPEECH / "transcribed/jfk.flac"
# With the times that a recogniser gives, which are early, and stretched over the pauses.
JFK_OPENING = [
    ("And", 0, 0.52),
    ("so,", 0.52, 0.84),
    ("my", 0.84, 1.18),
    ("fellow", 1.18, 1.54),
    ("Americans,", 1.54, 2.1),
    ("ask", 2.9, 3.78),
    ("not", 3.78, 4.3),
    ("what", 4.3, 5.56),
    ("your", 5.56, 5.8),
    ("country", 5.8, 6.24),
]


def transcript_of(words, duration):
    return Transcript(tuple(Word(*word) for word in words), ("Ann",), "en", duration)


def bursts(path, spans, duration):
    """A tone in each span, over faint noise."""
    times = np.arange(round(duration * RATE)) / RATE
    sound = np.random.default_rng(0).normal(0, 0.0005, len(times))
    for start, end, level in spans:
        sound += level * np.sin(2 * np.pi * 220 * times) * ((times >= start) & (times < end))
    soundfile.write(path, sound, RATE)
    return path


def level_at(sound, seconds):
    return np.abs(sound[round((seconds - 0.01) * RATE) : round((seconds + 0.01) * RATE)]).max()


def duration_after(transcript):
    return EditClock(kept_spans(transcript, (0, transcript.duration))).duration


@needs_speech
def test_a_word_between_pauses_goes_whole_and_leaves_one_pause():
    [cut] = word_cuts(JFK, transcript_of(JFK_OPENING, 11), [range(6, 7)])
    sound = np.concatenate([*speech_blocks(JFK)])
    # "ask" ends at 3.75 s, "not" lasts from 4.0 to 4.35 s, and "what" begins at 5.4 s.
    assert 3.72 < cut.start < 3.98
    assert 4.35 < cut.end < 4.9
    assert max(level_at(sound, cut.start), level_at(sound, cut.end)) < 0.15 * level_at(sound, 4.1)


@needs_speech
def test_the_edges_in_fluent_speech_do_not_follow_the_recognisers_error():
    late = [(text, start + 0.08, end + 0.08) for text, start, end in JFK_OPENING]
    [first] = word_cuts(JFK, transcript_of(JFK_OPENING, 11), [range(3, 4)])
    [second] = word_cuts(JFK, transcript_of(late, 11), [range(3, 4)])
    assert first[:2] == pytest.approx(second[:2], abs=0.025)


@pytest.mark.fast
@pytest.mark.parametrize("text", ["one two three", "[music] — …", "東京 へ 行く"])
def test_any_word_can_be_cut_even_past_the_end_of_the_sound(tmp_path, text):
    recording = bursts(tmp_path / "short.wav", [(0.2, 0.8, 0.3)], duration=2)
    transcript = spoken(text, text, text)
    passages = [range(place, place + 1) for place in range(len(transcript.words))]
    cuts = word_cuts(recording, transcript, passages)
    assert [cutting.places_of(cut, transcript.words) for cut in cuts] == passages
    assert all(0 <= cut.start < cut.end for cut in cuts)


@pytest.mark.fast
def test_only_long_silences_are_shortened_and_never_a_laugh_or_a_soft_word(tmp_path):
    spans = [(0, 1, 0.5), (4, 5, 0.5), (5.5, 6, 0.5), (6.5, 9, 0.4), (9.5, 10, 0.5), (10.4, 11.6, 0.004)]
    recording = bursts(tmp_path / "talk.wav", [*spans, (12, 13, 0.5)], duration=13)
    words = [("One", 0, 1), ("two", 1.2, 5), ("three", 5.5, 6), ("four", 9.5, 10), ("five", 10.4, 11.6)]
    [cut] = pause_cuts(recording, transcript_of([*words, ("six", 12, 13)], 13), longest=1)
    assert cut == pytest.approx((1.5, 3.5, "pause", 1, 4), abs=0.02)
    assert cutting.places_of(cut, transcript_of(words, 13).words) == range(1, 1)


@pytest.mark.fast
def test_the_pauses_around_a_cut_word_count_as_one_and_the_word_can_come_back(tmp_path):
    recording = bursts(tmp_path / "talk.wav", [(0, 1, 0.5), (1.9, 2.5, 0.5), (3.4, 4, 0.5)], duration=4)
    transcript = transcript_of([("One", 0, 1), ("um", 1.9, 2.5), ("two", 3.4, 4)], 4)
    assert pause_cuts(recording, transcript, longest=1) == []
    transcript = cutting.with_cuts(transcript, [cutting.cut_of(transcript.words, range(1, 2), 1.85, 2.55)])
    pauses = pause_cuts(recording, transcript, longest=1)
    assert duration_after(cutting.with_pauses(transcript, pauses, 1)) == pytest.approx(2.6, abs=0.03)
    assert all(cut.end <= 1.85 or cut.start >= 2.55 for cut in pauses)


@pytest.mark.fast
def test_excerpts_are_the_same_in_any_order(tmp_path):
    path = samples.saved(tmp_path / "long.wav", samples.babble(100))
    whole = np.concatenate([*speech_blocks(path)])
    reader = SpeechReader(path)
    for start, end in [(3, 5), (1, 4), (30, 32), (99, 104), (200, 201), (50, 51), (0, 1)]:
        assert np.array_equal(reader.read(start, end), whole[start * RATE : end * RATE])


@pytest.mark.fast
async def test_wrong_requests_are_refused_in_plain_words(studio):
    recording = await studio.assets.import_bytes(samples.babble(3), "talk.wav")
    transcript = spoken("One two")
    with pytest.raises(StudioError, match="no such words"):
        await studio.cuts.of_words(recording, transcript, [range(1, 3)])
    for seconds in (0, -1, float("nan"), 61):
        with pytest.raises(StudioError, match=r"from 0\.1 to 60 s"):
            await studio.cuts.of_pauses(recording, transcript, seconds)
    with pytest.raises(StudioError, match="no sound or video"):
        await studio.cuts.bumper(await studio.assets.import_bytes(samples.picture(), "cover.png"))


@needs_speech
async def test_fillers_are_heard_once_and_add_no_second_transcript(studio):
    recording = await studio.assets.import_file(SPEECH / "transcribed/acoustic_corpus.wav")
    transcript = transcript_of([("cares.", 7.05, 7.27), ("This", 8.35, 8.73), ("is", 8.73, 8.9)], 26.7)
    await studio.transcripts.add(recording, transcript, "Test")
    heard = await studio.cuts.with_fillers(recording, transcript)
    assert filler_places(heard)[0] == 1
    cut, *_ = await studio.cuts.of_fillers(recording, heard)
    assert 7.5 < cut.start < 8.03 and 8.45 < cut.end < 8.62  # A spectrogram shows it from 8.0 to 8.55 s.
    assert await studio.cuts.with_fillers(recording, transcript) == heard
    assert len(await studio.jobs.listing()) == 1
    assert len(await studio.transcripts.listing()) == 1
