"""What the speech models are asked for: their ids, their usual voices and their common fields.

This is light enough for the window to import.
"""

from mediastudio.backends.local.extending import Schema, number_field, text_field

PIPER = "local/speech/piper"
KOKORO = "local/speech/kokoro"

DEFAULT_VOICE = "en_US-ljspeech-medium"
SUGGESTED_VOICES = [
    DEFAULT_VOICE,
    "en_US-john-medium",
    "en_US-kristin-medium",
    "en_US-bryce-medium",
    "en_US-norman-medium",
    "en_GB-cori-high",
    "de_DE-thorsten-medium",
    "es_ES-davefx-medium",
    "fr_FR-siwis-medium",
]
SUGGESTED_KOKORO_VOICES = [
    "af_heart",
    "af_bella",
    "am_michael",
    "am_fenrir",
    "bf_emma",
    "bm_george",
    "ef_dora",
    "ff_siwis",
]
SAMPLE_PHRASE = "The tide had turned before anyone thought to look for the boat."
SENTENCE_PAUSE = 0.25  # In seconds.


def voice_names(given: object) -> list[str]:
    """The voices in a field that has one, or one for each speaker. The field may not have been checked."""
    return [name for name in (given if isinstance(given, list) else [given]) if isinstance(name, str)]


def speech_fields(suggested_voices: list[str], about_voices: str) -> dict[str, Schema]:
    """The first suggested voice is the default."""
    voice = {"type": "string", "examples": suggested_voices}
    dialogue = {
        "type": "array",
        "title": "Dialogue",
        "description": (
            "Add a voice for each speaker. "
            "In the text, open each turn with <|speaker:0|>, <|speaker:1|> and so on."
        ),
        "minItems": 1,
        "maxItems": 16,
        "items": voice,
    }
    return {
        "text": text_field(
            "Text",
            "What to say. [pause] and [long pause] are followed, and other directions are left out.",
            shortest=1,
            longest=1_000_000,
            examples=["Welcome to Media Studio. Everything you hear was made on this computer."],
        ),
        "voice_id": {
            "title": "Voice",
            "description": f"{about_voices}, or one for each speaker of a dialogue.",
            "default": suggested_voices[0],
            "anyOf": [voice | {"title": "One voice"}, dialogue],
        },
        "speed": number_field("Speed", "1 is the voice's own pace.", minimum=0.5, maximum=2, default=1),
        "sentence_pause": number_field(
            "Pause between sentences", "In seconds.", minimum=0, maximum=3, default=SENTENCE_PAUSE
        ),
    }
