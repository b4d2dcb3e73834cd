"""Turning a voice's id or name into the fields that its model takes. These functions block."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from mediastudio.backends.hosted import speech
from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.local.speech.inputs import PIPER
from mediastudio.backends.models import Model, Voice
from mediastudio.backends.protocol import unreported
from mediastudio.catalog.form import Form, Values
from mediastudio.errors import InvalidInput, Problem, StudioError
from mediastudio.library.asset import joined_cautions
from mediastudio.voices.directory import VoiceDirectory, with_licence
from mediastudio.voices.licences import caution_of


class Cast(NamedTuple):
    values: Values
    voices: Sequence[Voice] = ()

    @property
    def caution(self) -> str | None:
        return joined_cautions(map(caution_of, self.voices))

    @property
    def has_surcharge(self) -> bool:
        return any(voice.licensed for voice in self.voices)


def cast(directory: VoiceDirectory, model: Model, form: Form, values: Values) -> Cast:
    """Turns the voices in `values` into the model's fields. Any other value is left to its schema."""
    given = values.get(speech.VOICE)
    names = given if isinstance(given, list) else [given]
    texts = [name for name in names if isinstance(name, str) and name]
    if texts != names or not 0 < len(texts) <= speech.MOST_SPEAKERS:
        return Cast(values)
    if not model.is_local and not speech.uses_library(model.id):  # It has voices of its own.
        return Cast(values, [voice for voice in map(directory.hosted, texts) if voice])
    voices = [_voice_called(name, directory, model) for name in texts]
    for voice in voices:
        _check_model(voice, model)
    fields = _fields(directory, model, form, voices)
    chosen = {name: each if isinstance(given, list) else each[0] for name, each in fields.items()}
    return Cast({name: value for name, value in values.items() if name != speech.VOICE} | chosen, voices)


def _voice_called(name: str, directory: VoiceDirectory, model: Model) -> Voice:
    """The voice with this id or name. A hosted one that no list has shown counts as a community voice."""
    voice = directory.find(name, model.id)
    if voice is None and model.id == PIPER:
        with suppress(StudioError):  # The job will say what is wrong with the name.
            voice = piper_voices.find(name, directory.folders, unreported)
    if voice and voice.to_download:  # A job is marked before it runs, which is before the download.
        return with_licence(voice)
    return voice or Voice(name, name, model_id=_home(model))


def _home(model: Model) -> str | None:
    return model.id if model.is_local else None


def _check_model(voice: Voice, model: Model) -> None:
    if voice.model_id == _home(model):
        return
    if voice.model_id:
        _refuse(f"{voice.name} is a voice of {voice.model_id}, and {model.name} cannot speak in it.")
    cause = "cannot clone a voice" if voice.is_own else "has no hosted voices"
    _refuse(f"{model.name} {cause}. {voice.name} needs a hosted model, such as {speech.USUAL_MODEL}.")


def _fields(
    directory: VoiceDirectory, model: Model, form: Form, voices: Sequence[Voice]
) -> dict[str, list[str]]:
    own = [directory.own.get(voice.id) if voice.is_own else None for voice in voices]
    if model.is_local or not any(own):
        return {
            speech.VOICE: [mine.mix if mine else voice.id for voice, mine in zip(voices, own, strict=True)]
        }
    if not all(own):
        _refuse("Your own voices and the library's cannot share one call. Speak the lines one by one.")
    if not form.root.child(speech.CLIP):
        _refuse(f"{model.name} cannot clone a voice.")
    clips = [mine for mine in own if mine]
    return {speech.CLIP: [str(c.asset_id) for c in clips], speech.CLIP_WORDS: [c.words for c in clips]}


def _refuse(reason: str) -> NoReturn:
    raise InvalidInput([Problem((speech.VOICE,), reason)])
