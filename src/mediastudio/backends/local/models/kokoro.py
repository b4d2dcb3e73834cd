"""`local/speech/kokoro`: speech from Kokoro's voices, or from a mix of them."""

from pathlib import Path

from mediastudio.backends.directions import ignored_sentence
from mediastudio.backends.local.extending import LocalModel, Report, Values
from mediastudio.backends.local.speech.inputs import KOKORO, SUGGESTED_KOKORO_VOICES, speech_fields


def remark(values: Values) -> str:
    return ignored_sentence(MODEL.name, values["text"])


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
    description="More natural speech, and slower, in six languages. It downloads 330 MB on first use.",
    fields=speech_fields(
        SUGGESTED_KOKORO_VOICES, "A Kokoro voice, a saved blend, a mix such as af_heart*2+am_adam"
    ),
    required=["text"],
    settings=["voice_folders"],
    remark=remark,
    run=run,
)
