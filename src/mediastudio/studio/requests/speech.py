"""Turning words and the names of voices into the input of one call to a speech model."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mediastudio.catalog.form import Form, Values

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

USUAL_SPEECH_MODEL = "local/speech/piper"

_NEXT_TURN = re.compile(r"(?<=[.!?…]) (?=[^\W\d_]{1,30}: )")


async def speech_model_id(studio: "Studio", voices: Sequence[str], named_model: str | None) -> str:
    """The first voice chooses, unless a model is named. Either way the voices' names are looked up."""
    usual = await studio.voices.model_for(voices) if voices else USUAL_SPEECH_MODEL
    return named_model or usual


def speech_values(form: Form, text: str, voices: Sequence[str]) -> Values:
    """The input of a speech model, whatever it calls its fields."""
    text_field = "text" if form.root.child("text") or not form.prompt else form.prompt.name
    voice_field = "voice" if form.root.child("voice") and not form.root.child("voice_id") else "voice_id"
    values: Values = {text_field: text}
    if voices:
        values[voice_field] = list(voices) if len(voices) > 1 else voices[0]
    return values


def with_speaker_marks(text: str, voice_count: int) -> str:
    """With several voices, `Name: line` is dialogue. With one or none, the text is read as it stands."""
    from mediastudio.backends.directions import SPEAKER
    from mediastudio.voices.dialogue import lines_in
    from mediastudio.voices.script import as_dialogue

    if voice_count < 2 or SPEAKER.search(text):
        return text
    marked, speakers = as_dialogue(lines_in(text))
    if len(speakers) < 2:  # A command's or a tool's argument often has all its turns on one row.
        in_rows, speakers = as_dialogue(lines_in(_NEXT_TURN.sub("\n", text)))
        return in_rows if 1 < len(speakers) <= voice_count else marked
    return marked


def with_dialogue_marked(values: Values) -> Values | None:
    """A speech model's input with `Name: line` as its voices' turns, or None if there are no such lines."""
    from mediastudio.backends.directions import SPEAKER

    text = values.get("text")
    voices = values.get("voice_id")
    if not (isinstance(text, str) and isinstance(voices, list)) or SPEAKER.search(text):
        return None
    marked = with_speaker_marks(text, len(voices))
    return values | {"text": marked} if SPEAKER.search(marked) else None
