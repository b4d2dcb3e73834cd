"""A recording into timed words."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.backends.local.whisper.network import Network
from mediastudio.backends.local.whisper.store import fetched
from mediastudio.backends.local.whisper.voice import FRAME_SECONDS, rated_frames
from mediastudio.backends.local.whisper.windows import windows
from mediastudio.backends.protocol import Progress, Report
from mediastudio.media.probe import probe
from mediastudio.media.speech import RATE, speech_blocks
from mediastudio.transcripts.transcript import Word

_network = functools.lru_cache(maxsize=1)(Network)


class Recognition(NamedTuple):
    language: str  # Empty if it was to be detected and nobody speaks.
    duration: float


def recognise(
    path: Path,
    size: str,
    language: str,
    names: Sequence[str],
    on_words: Callable[[list[Word]], None],
    report: Report,
) -> Recognition:
    network, lengths = _network(fetched(size, report)), []
    blocks = (lengths.append(len(block)) or block for block in speech_blocks(path))
    whole = probe(path).duration
    for window in windows(rated_frames(blocks)):
        sound = network.encode(window.samples.ravel())
        language = language or next(iter(network.languages(sound)))
        tokenizer = network.tokenizer(language)
        tokens = [token for token in network.decode(sound, tokenizer).tokens if token < tokenizer.eot]
        if not tokens:
            continue
        times, chances = network.align(sound, tokenizer, tokens)
        times = (
            np.interp(np.array(times) / FRAME_SECONDS, np.arange(window.size), window.places) * FRAME_SECONDS
        )
        words, at = [], 0
        for text, own in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
            first, at = at, at + len(own)
            if words and not any(map(str.isalnum, text)):
                words[-1] = words[-1]._replace(text=words[-1].text + text.strip())
            elif text.strip():
                chance = float(np.mean(chances[first:at]))
                words.append(
                    Word(text.strip(), float(times[first]), float(times[at]), 0, chance, text[0] != " ")
                )
        on_words(words)
        report(Progress("Transcribing", min(1, float(times[-1]) / whole) if whole else None))
    return Recognition(language, sum(lengths) / RATE)
