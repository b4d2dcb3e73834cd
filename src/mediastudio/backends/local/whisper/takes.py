"""Hearing many short takes. Whisper takes as long over 3 seconds as over 30, so they share its windows."""

import bisect
import itertools
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile

from mediastudio.backends.local.whisper.network import WhisperModel
from mediastudio.backends.local.whisper.recogniser import loaded_network, recognise
from mediastudio.backends.local.whisper.spelling import spell
from mediastudio.backends.local.whisper.timing import timed
from mediastudio.backends.protocol import Progress, Report, unreported
from mediastudio.media.audio import Samples
from mediastudio.media.speech import RATE, speech_blocks
from mediastudio.transcripts.transcript import Word

ACTIVITY = "Checking"

_WINDOW_SECONDS = 28
_GAP_SECONDS = 0.8  # After each take. It is wide enough that no word's time falls in the wrong take.
# A take starts on its first sound, and without silence before that Whisper often misses a first "The".
_LEAD_SECONDS = 0.4
_SURE = 0.65  # The confidence from which Whisper's choice of a word is taken at face value.


class TakeSound(NamedTuple):
    path: Path
    seconds: float
    language: str  # Empty to have it detected.


class HeardTake(NamedTuple):
    text: str
    language: str
    unsure: list[tuple[int, int]]  # The start and end in `text` of each word that Whisper doubted.
    is_alone: bool  # It had its windows to itself, so a second hearing would give the same.


def hear_takes(
    takes: Sequence[TakeSound], size: str, *, alone: bool, scratch: Path, report: Report
) -> list[HeardTake]:
    """Whisper is given the sound and nothing else. With `alone`, no two takes share a window."""
    network = loaded_network(size, report)

    def hear(group: Sequence[TakeSound]) -> list[HeardTake]:
        together = _heard_together(network, group) if len(group) > 1 else None
        return together or [_heard_alone(take, size, scratch) for take in group]

    heard: list[HeardTake] = []
    report(Progress(ACTIVITY, 0))
    pool = ThreadPoolExecutor(network.lanes)
    try:
        for results in pool.map(hear, [[take] for take in takes] if alone else _packed(takes)):
            heard += results
            report(Progress(ACTIVITY, len(heard) / len(takes)))
    finally:
        pool.shutdown(cancel_futures=True)
    return heard


def _packed(takes: Sequence[TakeSound]) -> Iterator[list[TakeSound]]:
    """Neighbours of one language, as many as fit a window. A longer take is a group of its own."""
    group: list[TakeSound] = []
    for take in takes:
        seconds = sum(each.seconds + _GAP_SECONDS for each in group) + take.seconds
        if group and (seconds > _WINDOW_SECONDS or take.language != group[0].language):
            yield group
            group = []
        group.append(take)
    if group:
        yield group


def _heard_alone(take: TakeSound, size: str, scratch: Path) -> HeardTake:
    words: list[Word] = []
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        padded = Path(folder, "take.wav")
        soundfile.write(
            padded, np.concatenate([_silence(_LEAD_SECONDS), _levelled_with_gap(take.path)]), RATE
        )
        recognition = recognise(
            padded, size=size, language=take.language, names=(), on_words=words.extend, report=unreported
        )
    return _heard_take(words, recognition.language, is_alone=True)


def _heard_together(network: WhisperModel, takes: Sequence[TakeSound]) -> list[HeardTake] | None:
    """None if Whisper loses its way, as it can among lines that are much alike."""
    parts = [_levelled_with_gap(take.path) for take in takes]
    sound = network.encode(np.concatenate([_silence(_LEAD_SECONDS), *parts]))
    language = takes[0].language or next(iter(network.languages(sound)))
    tokenizer = network.tokenizer(language)
    decoded = network.decode(sound, tokenizer)
    if not decoded.is_plausible or not decoded.tokens:
        return None
    words = timed(spell(tokenizer, decoded.tokens), *network.align(sound, tokenizer, decoded.tokens))
    ends = [_LEAD_SECONDS + samples / RATE for samples in itertools.accumulate(map(len, parts[:-1]))]
    words_by_take: list[list[Word]] = [[] for _ in takes]
    for word in words:
        # Alignment gives the pause before a word to the word, so only its end says where it lies.
        words_by_take[bisect.bisect(ends, word.end)].append(word)
    return [_heard_take(own, language, is_alone=False) for own in words_by_take]


def _levelled_with_gap(path: Path) -> Samples:
    """Each take gets the same peak, so that a quiet voice is not lost beside a loud one."""
    samples = np.concatenate([*speech_blocks(path), _silence(_GAP_SECONDS)])
    return np.asarray(samples / max(np.abs(samples).max(), 1e-3), np.float32)


def _silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.float32)


def _heard_take(words: Sequence[Word], language: str, *, is_alone: bool) -> HeardTake:
    text = ""
    unsure = []
    for word in words:
        text += word.text if word.is_joined or not text else f" {word.text}"
        if word.confidence < _SURE:
            unsure.append((len(text) - len(word.text), len(text)))
    return HeardTake(text, language, unsure, is_alone)
