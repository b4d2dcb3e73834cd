"""`local/speech/kokoro`: speech from Kokoro's voices, or from a mix of them."""

from pathlib import Path

from mediastudio.backends.directions import ignored_sentence
from mediastudio.backends.local.extending import LocalModel, NeededDownload, Report, Values
from mediastudio.backends.local.speech.inputs import (
    KOKORO,
    SUGGESTED_KOKORO_VOICES,
    speech_fields,
    voice_names,
)


def remark(values: Values) -> str:
    return ignored_sentence(MODEL.name, values["text"])


def downloads(values: Values) -> list[NeededDownload]:
    from mediastudio.backends.local.speech.kokoro_voices import needed_downloads

    return needed_downloads(voice_names(values["voice_id"]), values["voice_folders"])


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from mediastudio.backends.local.speech.kokoro_network import find_mix
    from mediastudio.backends.local.speech.synthesis import speak

    target = folder / "speech.wav"
    speak(
        values["text"],
        target,
        voice_id=values["voice_id"],
        find_voice=lambda name: find_mix(name, values["voice_folders"], report),
        speed=values["speed"],
        sentence_pause=values["sentence_pause"],
        report=report,
    )
    return [target]


MODEL = LocalModel(
    id=KOKORO,
    name="Kokoro",
    kind="audio",
    category="text-to-speech",
    description="More natural speech, and slower, in six languages.",
    fields=speech_fields(
        SUGGESTED_KOKORO_VOICES, "A Kokoro voice, a saved blend, a mix such as af_heart*2+am_adam"
    ),
    required=["text"],
    settings=["voice_folders"],
    remark=remark,
    downloads=downloads,
    download_fields=["voice_id"],
    run=run,
)
