"""Turning words and the names of voices into speech that can be priced: in one call, or as a script."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mediastudio.catalog.form import Form, Values
from mediastudio.errors import StudioError

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio
    from mediastudio.voices.plan import Plan
    from mediastudio.voices.script import Script

USUAL_SPEECH_MODEL = "local/speech/piper"
SLOWEST = 0.5
FASTEST = 2
LONGEST_PAUSE = 60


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
    marked, _speakers = as_dialogue(lines_in(text))
    return marked


async def cast_script(
    studio: "Studio",
    script: "Script",
    *,
    cast: Mapping[str, str],
    other_voices: Sequence[str],
    model: str | None,
    speed: float,
    pause: float,
) -> "Script":
    """`cast` has a voice by speaker. The others take `other_voices` in order of speaking, then free ones."""
    if not (SLOWEST <= speed <= FASTEST and 0 <= pause <= LONGEST_PAUSE):
        limits = f"The speed is from {SLOWEST} to {FASTEST}, and the pause at most {LONGEST_PAUSE} seconds."
        raise StudioError("invalid_input", limits)
    speakers = {speaker.casefold(): speaker for speaker in script.speakers}
    names: dict[str, str] = {}
    for speaker, name in cast.items():
        if speaker.strip().casefold() not in speakers:
            message = f"There is no speaker {speaker}, only {', '.join(script.speakers)}."
            raise StudioError("invalid_input", message)
        names[speakers[speaker.strip().casefold()]] = name
    uncast = [speaker for speaker in script.speakers if speaker not in names]
    names |= zip(uncast, other_voices, strict=False)

    voice_ids = {}
    found = await studio.voices.look_up(list(names.values()))
    for (speaker, name), voice in zip(names.items(), found, strict=True):
        if voice is None and not model:
            advice = "`voices` lists them, and with --model any other is taken for a hosted id."
            raise StudioError("voice_not_found", f"There is no voice “{name}”. {advice}")
        voice_ids[speaker] = (voice or await studio.voices.take_as_hosted(name)).id
    delivery = script.delivery._replace(speed=speed, hosted_model=model or script.delivery.hosted_model)
    return dataclasses.replace(script, cast=voice_ids, delivery=delivery, line_pause=pause).fully_cast()


def check_speakable(plan: "Plan") -> None:
    """One line that cannot be spoken would leave the others paid for and of no use."""
    for number, line in enumerate(plan.sayings, start=1):
        if line.problem:
            raise StudioError("invalid_input", f"Line {number}: {line.problem}")
