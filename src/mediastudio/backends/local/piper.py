"""`local/speech/piper`: speech from Piper's voices."""

import functools
import re
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from piper import PiperVoice, SynthesisConfig

from mediastudio.backends.local.piper_voices import voice_files
from mediastudio.backends.local.script import Piece, split_script
from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples, resample

PEAK = 0.89  # 1 dB below full scale, so that a lossy copy does not clip.


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    names = values["voice_id"] if isinstance(values["voice_id"], list) else [values["voice_id"]]
    pieces = split_script(values["text"])
    _check_speakers(pieces, names)
    voices = [_load(*voice_files(name, report)) for name in names]
    rate = max(voice.config.sample_rate for voice in voices)
    pause = np.zeros(round(rate * values["sentence_pause"]), np.float32)
    target = folder / "speech.wav"
    with soundfile.SoundFile(target, "w", rate, 1, "PCM_16") as file:
        for done, piece in enumerate(pieces):
            report(Progress(f"Sentence {done + 1} of {len(pieces)}", done / len(pieces)))
            for sound in _speak(voices[piece.speaker], piece.text, values["speed"], rate):
                file.write(np.concatenate([pause, sound]) if file.frames else sound)
        if not file.frames:
            raise StudioError("nothing_to_say", "The text has no words to speak.")
    return [target]


def _check_speakers(pieces: list[Piece], names: list[str]) -> None:
    needed = max((piece.speaker for piece in pieces), default=0) + 1
    if needed > len(names):
        message = f"The text has a speaker {needed - 1}, so it needs {needed} voices, and has {len(names)}."
        raise StudioError("invalid_input", message)


@functools.lru_cache(maxsize=4)
def _load(model: Path, config: Path) -> PiperVoice:
    return PiperVoice.load(model, config)


def _speak(voice: PiperVoice, text: str, speed: float, rate: int) -> list[Samples]:
    # Piper would read [[double brackets]] as raw phonemes, and stop at a NUL.
    plain = re.sub(r"\[(?=\[)|[\x00-\x1f]", " ", text)
    options = SynthesisConfig(length_scale=voice.config.length_scale / speed, volume=PEAK)
    chunks = voice.synthesize(plain, options)
    return [resample(chunk.audio_float_array, chunk.sample_rate, rate) for chunk in chunks]
