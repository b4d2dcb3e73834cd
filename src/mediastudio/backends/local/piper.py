"""`local/speech/piper`: speech from Piper's voices."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from piper import PiperVoice, SynthesisConfig

from mediastudio.backends.local import piper_voices
from mediastudio.backends.local.speech import PEAK, FoundVoice, LoadedVoice, for_espeak, speak
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    find = functools.partial(_find, values.get("voice_folders", ()), report)
    return [speak(values, find, folder / "speech.wav", report)]


def _find(folders: Sequence[str], report: Report, name: str) -> FoundVoice:
    voice = piper_voices.find(name, folders, report)
    return FoundVoice(voice.name, voice.languages, lambda: _load(*piper_voices.files(voice, report)))


@functools.lru_cache(maxsize=4)
def _load(model: Path, config: Path) -> LoadedVoice:
    try:
        voice = PiperVoice.load(model, config)
    except Exception as error:  # onnxruntime's have no common base.
        raise StudioError("unreadable_file", f"{model} is damaged, or is not a Piper voice.") from error
    return LoadedVoice(voice.config.sample_rate, functools.partial(_say, voice))


def _say(voice: PiperVoice, text: str, speed: float) -> Iterator[Samples]:
    plain = for_espeak(text)
    options = SynthesisConfig(length_scale=voice.config.length_scale / speed, volume=PEAK)
    try:
        yield from (chunk.audio_float_array for chunk in voice.synthesize(plain, options))
    except ImportError as error:
        raise StudioError(
            "model_unavailable", f"This voice needs the Python package {error.name}."
        ) from error
