"""What the local speech models share: turns, sentences, pauses, and a file that can be heard as it grows."""

import re
import wave
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mediastudio.backends.local.sentences import Sentence, split_script
from mediastudio.backends.protocol import Progress, Report
from mediastudio.backends.writing_systems import cannot_read
from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples, resample

PEAK = 0.89  # 1 dB below full scale, so that a lossy copy does not clip.


class LoadedVoice(NamedTuple):
    """A voice that is ready to speak."""

    rate: int
    say: Callable[[str, float], Iterable[Samples]]  # Given a sentence and a speed.


class FoundVoice(NamedTuple):
    """A voice that has been looked up, and perhaps not yet downloaded."""

    name: str
    languages: tuple[str, ...]
    load: Callable[[], LoadedVoice]


def speak(values: dict[str, Any], find: Callable[[str], FoundVoice], target: Path, report: Report) -> Path:
    names = values["voice_id"] if isinstance(values["voice_id"], list) else [values["voice_id"]]
    pieces = split_script(values["text"])
    voices = [find(name) for name in names]
    _check(pieces, voices)
    readers = [voice.load() for voice in voices]
    rate = max(reader.rate for reader in readers)
    report(Progress(f"Sentence 1 of {len(pieces)}", 0))
    with target.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        for done, samples in _sounds(pieces, readers, values, rate):
            sound.writeframes((np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes())
            file.flush()
            words = f"Sentence {min(done + 1, len(pieces))} of {len(pieces)}"
            report(Progress(words, done / len(pieces), (str(target), sound.tell())))
        if not sound.tell():
            raise StudioError("nothing_to_say", "The text has no words to speak.")
    return target


def for_espeak(text: str) -> str:
    """It would read [[double brackets]] as raw phonemes, and stop at a NUL."""
    return re.sub(r"\[(?=\[)|[\x00-\x1f]", " ", text)


def _check(pieces: Sequence[Sentence], voices: Sequence[FoundVoice]) -> None:
    needed = max((piece.speaker for piece in pieces), default=0) + 1
    if needed > len(voices):
        message = f"The text has a speaker {needed - 1}, so it needs {needed} voices, and has {len(voices)}."
        raise StudioError("invalid_input", message)
    for piece in pieces:
        if reason := cannot_read(voices[piece.speaker].name, voices[piece.speaker].languages, piece.text):
            raise StudioError("unreadable_script", reason)


def _sounds(
    pieces: Sequence[Sentence], readers: Sequence[LoadedVoice], values: dict[str, Any], rate: int
) -> Iterator[tuple[int, Samples]]:
    """Each with the number of pieces that are done."""
    gap = 0.0
    for done, piece in enumerate(pieces, 1):
        if piece.pause:
            gap = 0
            yield done, np.zeros(round(rate * piece.pause), np.float32)
            continue
        reader = readers[piece.speaker]
        for samples in reader.say(piece.text, values["speed"]):
            silence = np.zeros(round(rate * gap), np.float32)
            gap = values["sentence_pause"]
            yield done, np.concatenate([silence, resample(samples, reader.rate, rate)])
