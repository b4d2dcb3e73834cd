"""A loaded Whisper model: it encodes sound, detects its language, decodes text and aligns the two."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio

from mediastudio.backends.local.whisper.device import load
from mediastudio.media.audio import Samples
from mediastudio.media.speech import RATE

_STEP = 0.02  # Seconds to a step of the encoder.
_WINDOW = 30 * RATE
_HOP = 160
_BRIEF = 2 * RATE
_LEAD = RATE * 3 // 10
_POSITIONS = 448
MOST_TOKENS = _POSITIONS - 16  # Of a hint and a text together.
# OpenAI's own limits for a reading's compression and score.
_REPETITIVE = 2.4
_UNLIKELY = -1
# Tokens a second, beyond which a reading is taken for a loop. Some scripts take a token or more a letter.
_RATE_LIMIT = 10
_DENSE_RATE_LIMIT = 30
_DENSE = "am ar as bn bo el fa gu he hi hy ka km kn lo ml mr my ne pa ps sa sd si ta te th ur yi"


class EncodedSound(NamedTuple):
    states: Any
    seconds: float  # Without the padding after it.
    lead: float  # Seconds put before it.


class DecodedText(NamedTuple):
    tokens: list[int]
    score: float  # The mean log probability of a token.
    no_speech: float  # The probability that nothing is said.
    is_cut_off: bool
    compression: float

    @property
    def may_loop(self) -> bool:
        return self.is_cut_off or self.compression > _REPETITIVE

    @property
    def is_plausible(self) -> bool:
        return not self.may_loop and self.score > _UNLIKELY


class WhisperModel:
    def __init__(self, folder: Path) -> None:
        self._model, self.lanes = load(folder)
        self._spectrum = FeatureExtractor(self._model.n_mels)
        self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))

    def knows(self, language: str) -> bool:
        return self._vocabulary.token_to_id(f"<|{language}|>") is not None

    def tokenizer(self, language: str, translate: bool = False) -> Tokenizer:
        """For speech in `language`. With `translate`, the text is in English."""
        task = "translate" if translate else "transcribe"
        return Tokenizer(self._vocabulary, multilingual=True, task=task, language=language)

    def encode(self, samples: Samples) -> EncodedSound:
        """It pads to a whole window: a shorter one is faster, but Whisper then mishears more."""
        samples = samples - samples.mean()
        level = samples * np.float32(0.5 / max(np.abs(samples).max(), 1e-6))
        lead = _LEAD if len(level) < _BRIEF else 0
        level = _with_room_noise(level) if lead else level
        spectrum = self._spectrum(np.pad(level, (0, max(0, _WINDOW - len(level))))[:_WINDOW], padding=0)
        features = ctranslate2.StorageView.from_array(np.ascontiguousarray(spectrum[None], np.float32))
        return EncodedSound(
            states=self._model.encode(features), seconds=(lead + len(samples)) / RATE, lead=lead / RATE
        )

    def languages(self, sound: EncodedSound) -> dict[str, float]:
        """The probability of each language, the likeliest first."""
        return {token.strip("<|>"): chance for token, chance in self._model.detect_language(sound.states)[0]}

    def decode(
        self, sound: EncodedSound, tokenizer: Tokenizer, hint: Sequence[int] = (), no_repeats_of: int = 0
    ) -> DecodedText:
        """Greedy, and with time tokens: without them Whisper skips more, as it does with a narrow beam."""
        prompt = _prompt(tokenizer, hint)
        rate = _DENSE_RATE_LIMIT if tokenizer.language_code in _DENSE.split() else _RATE_LIMIT
        most = min(_POSITIONS - len(prompt) - 8, int(rate * (sound.seconds + 2)))
        [result] = self._model.generate(
            sound.states,
            [prompt],
            beam_size=1,
            max_length=max(2 * most, most + len(prompt)),  # CTranslate2 gives the text half at most.
            no_repeat_ngram_size=no_repeats_of,
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        text = [token for token in tokens if token < tokenizer.eot]
        compression = get_compression_ratio(tokenizer.decode(text))
        return DecodedText(
            tokens=text,
            score=result.scores[0],
            no_speech=result.no_speech_prob,
            is_cut_off=len(tokens) >= most - 1,
            compression=compression,
        )

    def align(
        self, sound: EncodedSound, tokenizer: Tokenizer, tokens: list[int], hint: Sequence[int] = ()
    ) -> tuple[list[float], list[float]]:
        """When each token starts, and then when the last one ends. And each token's probability."""
        frames = int(sound.seconds * RATE / _HOP)
        [result] = self._model.align(sound.states, _prompt(tokenizer, hint), [tokens], frames)
        places, steps = np.array(result.alignments).T
        times = steps[np.searchsorted(places, np.arange(len(tokens) + 1))] * _STEP - sound.lead
        return np.maximum(times, 0).tolist(), result.text_token_probs


def _prompt(tokenizer: Tokenizer, hint: Sequence[int]) -> list[int]:
    return [*([tokenizer.sot_prev, *hint] if hint else []), *tokenizer.sot_sequence]


def _with_room_noise(samples: Samples) -> Samples:
    """Whisper takes a bare word in digital silence for a click. Amid faint noise it hears the word."""
    padded = np.pad(samples, (_LEAD, 2 * _LEAD))
    return padded + 0.002 * np.random.default_rng(0).standard_normal(len(padded), np.float32)
