"""Speakers come out equally loud, with no step between them."""

import numpy as np
import pytest
import soundfile

from mediastudio.cuts.assembly import assemble
from mediastudio.cuts.levelling import MOST_GAIN, speaker_levels
from mediastudio.media.loudness import amplitude
from mediastudio.timeline.mixer import mixed_sound
from mediastudio.timeline.renderer import render
from mediastudio.transcripts.cutting import cut_of, with_cuts, with_edit
from mediastudio.transcripts.transcript import Transcript, Word, numbered_speakers
from tests.support.ffmpeg import level_of, samples_of, tone_file

RATE = 48_000


def talk(path, turns, speakers=2):
    """Each turn is a speaker and a level in decibels. It is a word of 1.5 s, and then a pause of 0.5 s."""
    word = np.sin(2 * np.pi * 500 * np.arange(RATE * 3 // 2) / RATE)
    pause = np.zeros(RATE // 2)
    sound = np.concatenate([part for _, level in turns for part in (word * amplitude(level), pause)])
    soundfile.write(path, sound, RATE, "PCM_24")
    words = (Word("so", 2 * place, 2 * place + 1.5, speaker) for place, (speaker, _) in enumerate(turns))
    return Transcript(tuple(words), numbered_speakers(speakers), duration=2 * len(turns))


def test_speakers_meet_at_the_average_of_their_speech(tmp_path):
    transcript = talk(path := tmp_path / "talk.flac", [(0, -10), (1, -22), (0, -10), (0, -10)], speakers=3)
    levels = speaker_levels(path, transcript)
    assert levels == ((-3, 9, 0), 12)

    levelled = with_edit(transcript, speaker_gains=levels.gains)
    levelled = with_cuts(levelled, [cut_of(transcript.words, range(2, 3), 3.9, 5.9)])
    render(assemble(path, levelled, {}).timeline, target := tmp_path / "even.wav")
    heard = samples_of(target)
    assert [level_of(heard, at, at + 1.4) for at in (0, 2, 4)] == pytest.approx(
        [amplitude(-13)] * 3, rel=0.01
    )


def test_silence_has_no_level_and_a_gain_has_a_limit(tmp_path):
    transcript = talk(path := tmp_path / "silent.flac", [(0, -200), (1, -200)])
    assert speaker_levels(path, transcript) == ((0, 0), 0)
    assert speaker_levels(path, Transcript()) == ((), 0)
    transcript = talk(path := tmp_path / "far.flac", [(0, -3), (0, -3), (0, -3), (1, -53)])
    assert speaker_levels(path, transcript).gains[1] == MOST_GAIN


def test_the_gain_slides_between_turns_and_nothing_clips(tmp_path):
    tone = tone_file(tmp_path / "tone.wav", 3, pitch=200, level=0.5)
    # The third speaker was added after the levelling, and so has no gain.
    words = (Word("a", 0, 1, 0), Word("b", 1, 2, 1), Word("c", 2, 3, 2))
    transcript = with_edit(Transcript(words, numbered_speakers(3), duration=3), speaker_gains=(-12, 12))
    timeline = assemble(tone, transcript, {}).timeline
    heard = np.concatenate([*mixed_sound(timeline)])[:, 0]

    levels = [level_of(heard, at + 0.1, at + 0.9) for at in range(3)]
    assert levels == pytest.approx([0.5 * amplitude(-12), amplitude(-1.5), 0.5], rel=0.02)
    assert np.abs(np.diff(heard, 2)).max() < 0.002  # The tone's own is 0.0006.
    assert np.allclose(
        np.concatenate([*mixed_sound(timeline, 0.97)])[4800:9600, 0], heard[51_360:56_160], atol=0.01
    )
