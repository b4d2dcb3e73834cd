"""`local/voice-blend`: samples of new voices, mixed from Kokoro's."""

from pathlib import Path

from mediastudio.backends.local.extending import (
    Caller,
    LocalModel,
    NeededDownload,
    Progress,
    Report,
    Schema,
    Values,
    integer_field,
    text_field,
)
from mediastudio.backends.local.speech.inputs import (
    KOKORO,
    SAMPLE_PHRASE,
    SUGGESTED_KOKORO_VOICES,
    voice_names,
)
from mediastudio.backends.mixes import LONGEST_SAMPLE_SENTENCE, MOST_MIXED, mix_text, sample_mixes

FIELDS: dict[str, Schema] = {
    "voice_ids": {
        "type": "array",
        "title": "Voices",
        "description": "Kokoro's voices to mix.",
        "items": {"type": "string", "examples": SUGGESTED_KOKORO_VOICES},
        "minItems": 1,
        "maxItems": MOST_MIXED,
    },
    "weights": {
        "type": "array",
        "title": "Weights",
        "description": "One for each voice, for the first sample. Left out, they are equal.",
        "items": {"type": "number", "minimum": 0},
    },
    "text": text_field(
        "Text", "What the samples say.", shortest=1, longest=LONGEST_SAMPLE_SENTENCE, default=SAMPLE_PHRASE
    ),
    "n": integer_field(
        "Samples", "The later ones lean towards each voice in turn.", minimum=1, maximum=4, default=4
    ),
}


def check(values: Values, caller: Caller) -> None:
    """Weights that make no mix are refused."""
    _sample_voice_ids(values)


def remark(values: Values) -> str:
    return f"To speak in a sample's voice, give {KOKORO} its voice_id: {', '.join(_sample_voice_ids(values))}"


def downloads(values: Values) -> list[NeededDownload]:
    from mediastudio.backends.local.speech.kokoro_voices import needed_downloads

    return needed_downloads(voice_names(values["voice_ids"]), values["voice_folders"])


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from mediastudio.backends.local.speech.kokoro_network import find_mix
    from mediastudio.backends.local.speech.synthesis import speak

    voice_ids = _sample_voice_ids(values)
    files = []
    for number, voice_id in enumerate(voice_ids):
        report(Progress(f"Sample {number + 1} of {len(voice_ids)}", number / len(voice_ids)))
        target = folder / f"{number}.wav"
        speak(
            values["text"],
            target,
            voice_id=voice_id,
            find_voice=lambda name: find_mix(name, values["voice_folders"], report),
        )
        files.append(target)
    return files


def _sample_voice_ids(values: Values) -> list[str]:
    return [mix_text(mix) for mix in sample_mixes(values["voice_ids"], values["weights"], int(values["n"]))]


MODEL = LocalModel(
    id="local/voice-blend",
    name="Voice blend",
    kind="audio",
    category="voice-to-speech",
    description="Up to four samples of new voices, mixed from Kokoro's.",
    fields=FIELDS,
    required=["voice_ids"],
    settings=["voice_folders"],
    check=check,
    remark=remark,
    downloads=downloads,
    download_fields=["voice_ids"],
    run=run,
)
