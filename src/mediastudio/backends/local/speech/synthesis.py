"""What the local speech models share: turns, sentences, pauses, and a file that can be heard as it grows."""

import re
import wave
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.backends.local.speech.inputs import SENTENCE_PAUSE
from mediastudio.backends.local.speech.sentences import Sentence, split_script
from mediastudio.backends.protocol import Progress, Report, unreported
from mediastudio.backends.reading.spoken_form import locale_of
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


def speak(
    text: str,
    target: Path,
    *,
    voice_id: str | list[str],
    find_voice: Callable[[str], FoundVoice],
    speed: float = 1,
    sentence_pause: float = SENTENCE_PAUSE,
    report: Report = unreported,
) -> None:
    """Writes a WAV file. A list of voices has one for each speaker that the text marks."""
    voices = [find_voice(name) for name in (voice_id if isinstance(voice_id, list) else [voice_id])]
    sentences = split_script(text, [locale_of(voice.languages) for voice in voices])
    _check(sentences, voices)
    loaded = [voice.load() for voice in voices]
    rate = max(voice.rate for voice in loaded)
    total = len(sentences)
    report(Progress(f"Sentence 1 of {total}", 0))
    with target.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setnchannels(1)
        sound.setsampwidth(2)
        sound.setframerate(rate)
        for done, samples in _sounds(
            sentences, loaded, rate=rate, speed=speed, sentence_pause=sentence_pause
        ):
            sound.writeframes((np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes())
            file.flush()
            words = f"Sentence {min(done + 1, total)} of {total}"
            report(Progress(words, done / total, audible=(str(target), sound.tell())))
        if not sound.tell():
            raise StudioError("nothing_to_say", "The text has no words to speak.")


def for_espeak(text: str) -> str:
    """eSpeak would read [[double brackets]] as raw phonemes, and stop at a NUL."""
    return re.sub(r"\[(?=\[)|[\x00-\x1f]", " ", text)


def _check(sentences: Sequence[Sentence], voices: Sequence[FoundVoice]) -> None:
    needed = max((sentence.speaker for sentence in sentences), default=0) + 1
    if needed > len(voices):
        message = f"The text has a speaker {needed - 1}, so it needs {needed} voices, and has {len(voices)}."
        raise StudioError("invalid_input", message)
    for sentence in sentences:
        voice = voices[sentence.speaker]
        if reason := cannot_read(voice.name, voice.languages, sentence.text):
            raise StudioError("unreadable_script", reason)


def _sounds(
    sentences: Sequence[Sentence],
    voices: Sequence[LoadedVoice],
    *,
    rate: int,
    speed: float,
    sentence_pause: float,
) -> Iterator[tuple[int, Samples]]:
    """Each sound comes with the number of sentences that are done."""
    gap = 0.0
    for done, sentence in enumerate(sentences, 1):
        if sentence.pause:
            gap = 0
            yield done, np.zeros(round(rate * sentence.pause), np.float32)
            continue
        voice = voices[sentence.speaker]
        for samples in voice.say(sentence.text, speed):
            silence = np.zeros(round(rate * gap), np.float32)
            gap = sentence_pause
            yield done, np.concatenate([silence, resample(samples, voice.rate, rate)])
