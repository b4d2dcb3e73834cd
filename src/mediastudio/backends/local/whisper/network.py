"""A loaded Whisper model, and the four things that it can do."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from mediastudio.media.audio import Samples
from mediastudio.media.speech import RATE

STEP = 0.02  # Seconds to a step of the encoder, and from one time token to the next.

_WINDOW = 30 * RATE
_HOP = 160

log = logging.getLogger(__name__)


class Encoded(NamedTuple):
    states: Any
    seconds: float  # Without the padding.


class Decoded(NamedTuple):
    tokens: list[int]  # Time tokens too.
    score: float  # The mean log probability of a token.
    no_speech: float


class Network:
    def __init__(self, folder: Path) -> None:
        self.lanes = 2
        self._model = ctranslate2.models.Whisper(
            str(folder),
            compute_type="int8",
            inter_threads=2,
            intra_threads=max(1, (os.cpu_count() or 2) // 2),
        )
        self._spectrum = FeatureExtractor(self._model.n_mels)
        self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))

    def tokenizer(self, language: str) -> Tokenizer:
        return Tokenizer(self._vocabulary, True, "transcribe", language)

    def encode(self, samples: Samples) -> Encoded:
        level = samples * np.float32(0.5 / max(np.abs(samples).max(), 1e-6))
        spectrum = self._spectrum(np.pad(level, (0, max(0, _WINDOW - len(level))))[:_WINDOW], padding=0)
        features = ctranslate2.StorageView.from_array(np.ascontiguousarray(spectrum[None], np.float32))
        return Encoded(self._model.encode(features), min(len(samples), _WINDOW) / RATE)

    def languages(self, sound: Encoded) -> dict[str, float]:
        return {token[2:-2]: chance for token, chance in self._model.detect_language(sound.states)[0]}

    def decode(
        self, sound: Encoded, tokenizer: Tokenizer, hint: Sequence[int] = (), beams: int = 1
    ) -> Decoded:
        prompt = [*([tokenizer.sot_prev, *hint] if hint else []), *tokenizer.sot_sequence]
        [result] = self._model.generate(
            sound.states, [prompt], beam_size=beams, return_scores=True, return_no_speech_prob=True
        )
        return Decoded(result.sequences_ids[0], result.scores[0], result.no_speech_prob)

    def align(
        self, sound: Encoded, tokenizer: Tokenizer, tokens: list[int]
    ) -> tuple[list[float], list[float]]:
        """When each token starts, and then when the last one ends. And each token's probability."""
        frames = int(sound.seconds * RATE / _HOP)
        [result] = self._model.align(sound.states, tokenizer.sot_sequence, [tokens], frames)
        places, steps = np.array(result.alignments).T
        return (
            steps[np.searchsorted(places, np.arange(len(tokens) + 1))] * STEP
        ).tolist(), result.text_token_probs
