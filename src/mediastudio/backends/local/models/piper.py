"""`local/speech/piper`: speech from Piper's voices."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.backends.directions import ignored_sentence
from mediastudio.backends.local.extending import LocalModel, NeededDownload, Report, Values
from mediastudio.backends.local.speech.inputs import PIPER, SUGGESTED_VOICES, speech_fields, voice_names
from mediastudio.errors import StudioError

if TYPE_CHECKING:
    from piper import PiperVoice

    from mediastudio.backends.local.speech.synthesis import LoadedVoice
    from mediastudio.media.audio import Samples


def remark(values: Values) -> str:
    return ignored_sentence(MODEL.name, values["text"])


def downloads(values: Values) -> list[NeededDownload]:
    from mediastudio.backends.local.speech.piper_voices import needed_download

    needed = (needed_download(name, values["voice_folders"]) for name in voice_names(values["voice_id"]))
    return [download for download in needed if download]


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from mediastudio.backends.local.speech import piper_voices
    from mediastudio.backends.local.speech.synthesis import FoundVoice, speak

    def find_voice(name: str) -> FoundVoice:
        voice = piper_voices.find(name, values["voice_folders"], report)
        return FoundVoice(
            voice.name,
            voice.languages,
            load=lambda: _load(*piper_voices.files(voice, report), speaker=voice.speaker),
        )

    target = folder / "speech.wav"
    speak(
        values["text"],
        target,
        voice_id=values["voice_id"],
        find_voice=find_voice,
        speed=values["speed"],
        sentence_pause=values["sentence_pause"],
        report=report,
    )
    return [target]


@functools.lru_cache(maxsize=4)
def _network(model: Path, config: Path) -> "PiperVoice":
    """All the speakers of a voice share it."""
    from piper import PiperVoice

    try:
        return PiperVoice.load(model, config)
    except Exception as error:  # onnxruntime's errors have no common base class.
        raise StudioError("unreadable_file", f"{model} is damaged, or is not a Piper voice.") from error


def _load(model: Path, config: Path, speaker: str = "") -> "LoadedVoice":
    from piper import SynthesisConfig

    from mediastudio.backends.local.speech.piper_voices import no_such_speaker, speaker_numbers
    from mediastudio.backends.local.speech.synthesis import PEAK, LoadedVoice, for_espeak

    voice = _network(model, config)
    numbers = speaker_numbers(voice.config.to_dict())
    if speaker and speaker not in numbers:
        raise no_such_speaker(model.stem, speaker, [*numbers])

    def say(sentence: str, speed: float) -> Iterator["Samples"]:
        options = SynthesisConfig(
            speaker_id=numbers.get(speaker), length_scale=voice.config.length_scale / speed, volume=PEAK
        )
        try:
            for chunk in voice.synthesize(for_espeak(sentence), options):
                yield chunk.audio_float_array
        except ImportError as error:
            message = f"This voice needs the Python package {error.name}."
            raise StudioError("model_unavailable", message) from error

    return LoadedVoice(voice.config.sample_rate, say)


MODEL = LocalModel(
    id=PIPER,
    name="Piper",
    kind="audio",
    category="text-to-speech",
    description="Fast speech in over 40 languages.",
    fields=speech_fields(SUGGESTED_VOICES, "Any voice of rhasspy/piper-voices or of an added folder"),
    required=["text"],
    settings=["voice_folders"],
    remark=remark,
    downloads=downloads,
    download_fields=["voice_id"],
    run=run,
)
