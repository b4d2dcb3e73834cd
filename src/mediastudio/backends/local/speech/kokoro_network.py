"""Running Kokoro's network, with one of its voices or a mix of them."""

import functools
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from piper.phonemize_espeak import EspeakPhonemizer

from mediastudio.backends.local.speech import kokoro_voices
from mediastudio.backends.local.speech.kokoro_voices import MOST_PHONEMES, STYLE_SIZE
from mediastudio.backends.local.speech.synthesis import PEAK, FoundVoice, LoadedVoice, for_espeak
from mediastudio.backends.mixes import read_mix
from mediastudio.backends.models import Voice
from mediastudio.backends.protocol import Report
from mediastudio.media.audio import Samples

RATE = 24_000

_ESPEAK_NAMES = {"en-GB": "en"}
_ENGLISH_SOUNDS = str.maketrans("rxɬʲ", "ɹklj")  # Kokoro's English has none of the first four.
_MARGIN = RATE // 20


def find_mix(voice_id: str, folders: Sequence[str], report: Report) -> FoundVoice:
    """A mix speaks the language of its largest part."""
    parts = [(kokoro_voices.find(name, folders), share) for name, share in read_mix(voice_id).items()]
    lead = max(parts, key=lambda part: part[1])[0]

    def load() -> LoadedVoice:
        styles = np.asarray(sum(share * _styles(voice, report) for voice, share in parts), np.float32)
        network = _network(*kokoro_voices.model(report))
        return LoadedVoice(RATE, functools.partial(network.say, styles, lead.languages[-1]))

    return FoundVoice("This mix" if len(parts) > 1 else lead.name, lead.languages, load)


def _styles(voice: Voice, report: Report) -> Samples:
    styles = np.fromfile(kokoro_voices.file_of(voice, report), "<f4")
    return styles.reshape(-1, STYLE_SIZE)[:MOST_PHONEMES]


class _Network:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        self._session = onnxruntime.InferenceSession(str(model), providers=["CPUExecutionProvider"])
        self._tokens: dict[str, int] = json.loads(tokenizer.read_bytes())["model"]["vocab"]
        self._espeak = EspeakPhonemizer()

    def say(self, styles: Samples, locale: str, text: str, speed: float) -> Iterator[Samples]:
        for phonemes in self._phonemes(text, locale):
            tokens = [0, *(self._tokens[sign] for sign in phonemes), 0]
            inputs = {
                "input_ids": np.array([tokens], np.int64),
                "style": styles[len(phonemes) - 1][None],
                "speed": np.array([speed], np.float32),
            }
            yield _trimmed(self._session.run(None, inputs)[0].ravel())

    def _phonemes(self, text: str, locale: str) -> Iterator[str]:
        """Numbers make a short sentence long, so the cut to the model's limit comes after this step."""
        plain = for_espeak(text)
        for sentence in self._espeak.phonemize(_ESPEAK_NAMES.get(locale, locale.lower()), plain):
            sounds = "".join(sentence).replace("c\u0327", "ç")
            sounds = sounds.translate(_ENGLISH_SOUNDS) if locale.startswith("en") else sounds
            known = "".join(sign for sign in sounds if sign in self._tokens and sign != "$")
            yield from (part for part in textwrap.wrap(known, MOST_PHONEMES) if re.search(r"\w", part))


_network = functools.lru_cache(maxsize=1)(_Network)


def _trimmed(samples: Samples) -> Samples:
    """Removes the half second of silence that Kokoro puts at each end, which would swamp the set pauses."""
    peak = max(float(np.abs(samples).max()), 1e-6)
    audible = np.flatnonzero(np.abs(samples) >= peak / 200)
    start, end = (audible[0], audible[-1]) if len(audible) else (0, 0)
    return samples[max(0, start - _MARGIN) : end + _MARGIN] * np.float32(min(1, PEAK / peak))
