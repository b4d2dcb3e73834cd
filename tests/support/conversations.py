"""Conversations made from recordings of single people, who take turns of 2 to 5 seconds."""

import functools
import itertools
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from scipy.ndimage import uniform_filter1d
from scipy.signal import fftconvolve

from mediastudio.media.audio import resample
from mediastudio.media.speech import RATE, speech_blocks
from tests.support.shared import SPEECH

SHORTEST_TURN = 2 * RATE
LONGEST_TURN = 5 * RATE
GAP_SECONDS = (0.05, 0.5)
LEVEL = 0.04  # Everyone speaks at this level, so that loudness gives nobody away.


class Voice(NamedTuple):
    pattern: str  # Its recordings, under the folder of speech.
    speed: float = 1  # Played faster or slower, a reader becomes another person with a similar voice.

    @property
    def name(self):
        return f"{self.pattern} at {self.speed}"


class Turn(NamedTuple):
    voice: Voice
    source: Path
    source_start: float  # In seconds of the source at the voice's speed.
    sound: np.ndarray
    start: float = 0  # In the conversation.

    @property
    def end(self):
        return self.start + len(self.sound) / RATE


def reader(number, speed=1):
    return Voice(f"speakers/{number}/*.flac", speed)


def conversation(voices, seed, turns_each=5):
    """Turns in a seeded order. No sound is used twice, and nobody follows themselves unless alone."""
    chance = random.Random(seed)
    waiting = {}
    for voice in voices:
        own = turns_of(voice)
        waiting[voice] = chance.sample(own, min(turns_each, len(own)))
    turns = []
    while True:
        last = turns[-1].voice if turns and len(voices) > 1 else None
        ready = [voice for voice in voices if waiting[voice] and voice != last]
        if not ready:
            return turns
        [voice] = chance.choices(ready, [len(waiting[voice]) ** 2 for voice in ready])
        start = (turns[-1].end if turns else 0) + chance.uniform(*GAP_SECONDS)
        turns.append(waiting[voice].pop()._replace(start=start))


def microphones(turns):
    """The sound, with a column for each voice in the order in which they first speak."""
    voices = list(dict.fromkeys(turn.voice for turn in turns))
    sound = np.zeros((round(turns[-1].end * RATE) + RATE // 4, len(voices)), np.float32)
    for turn in turns:
        first = round(turn.start * RATE)
        sound[first : first + len(turn.sound), voices.index(turn.voice)] = turn.sound
    return sound


def with_bleed(sound, decibels):
    """Each microphone also hears the others, that much lower, 5 ms later and with the echo of a room."""
    echo = np.random.default_rng(0).normal(size=RATE // 4) * np.exp(-np.arange(RATE // 4) / (RATE / 20))
    response = np.concatenate([np.zeros(RATE // 200), [np.linalg.norm(echo)], echo])
    response *= 10 ** (decibels / 20) / np.linalg.norm(response)
    others = sound.sum(axis=1, keepdims=True) - sound
    return sound + fftconvolve(others, response[:, None])[: len(sound)]


def saved(sound, target):
    """With faint noise throughout, since digital silence would mark each change of speaker."""
    noise = np.random.default_rng(0).normal(0, LEVEL / 100, sound.shape)
    soundfile.write(target, np.clip(sound + noise, -1, 1), RATE)
    return target


def truth_of(turns):
    return [(turn.start, turn.end, turn.voice.name) for turn in turns]


@functools.cache
def turns_of(voice):
    turns = []
    for path in sorted(SPEECH.glob(voice.pattern)):
        sound = resample(np.concatenate(list(speech_blocks(path))), round(RATE * voice.speed), RATE)
        sound = sound * (LEVEL / sound.std())
        turns += [Turn(voice, path, first / RATE, sound[first:stop]) for first, stop in _turn_edges(sound)]
    return turns


def _turn_edges(sound):
    """Each turn ends at the quietest moment that gives it a fit length, and loses the silence at its ends."""
    power = uniform_filter1d(sound.astype(float) ** 2, RATE // 8)
    loud = np.flatnonzero(power > (LEVEL / 5) ** 2)
    margin = RATE // 20
    cuts = [max(0, loud[0] - margin)]
    while loud[-1] - cuts[-1] > LONGEST_TURN:
        earliest = loud[np.searchsorted(loud, cuts[-1])] + SHORTEST_TURN
        cuts.append(earliest + power[earliest : earliest + LONGEST_TURN - SHORTEST_TURN - margin].argmin())
    for first, stop in itertools.pairwise([*cuts, len(sound)]):
        inside = loud[(loud >= first) & (loud < stop)]
        if len(inside) and inside[-1] - inside[0] + 2 * margin >= SHORTEST_TURN:
            yield max(first, inside[0] - margin), min(stop, inside[-1] + margin)
