"""Putting a voice's id or name into the words that its model understands."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from mediastudio.backends.hosted import speech
from mediastudio.backends.models import Model, Voice
from mediastudio.catalog.form import Form, Values
from mediastudio.errors import InvalidInput, Problem
from mediastudio.library.asset import joined_cautions
from mediastudio.voices.directory import Directory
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


def cast(directory: Directory, model: Model, form: Form, values: Values) -> Cast:
    """Blocks. What is not a voice's id or a list of them is left for the model's schema to judge."""
    given = values.get(speech.VOICE)
    names = given if isinstance(given, list) else [given]
    if not 0 < len(names) <= speech.MOST_SPEAKERS or not all(
        isinstance(name, str) and name for name in names
    ):
        return Cast(values)
    texts = [str(name) for name in names]
    if not model.is_local and not speech.uses_library(model.id):  # It has voices of its own.
        return Cast(values, [voice for voice in map(directory.hosted, texts) if voice])
    # A hosted voice that no list has shown counts as a community one.
    voices = [directory.find(name, model.id) or Voice(name, name, model_id=_home(model)) for name in texts]
    for voice in voices:
        _check_model(voice, model)
    fields = _fields(directory, model, form, voices)
    chosen = {name: each if isinstance(given, list) else each[0] for name, each in fields.items()}
    return Cast({name: value for name, value in values.items() if name != speech.VOICE} | chosen, voices)


def _home(model: Model) -> str | None:
    return model.id if model.is_local else None


def _check_model(voice: Voice, model: Model) -> None:
    if voice.model_id == _home(model):
        return
    if voice.model_id:
        _refuse(f"{voice.name} is a voice of {voice.model_id}, and {model.name} cannot speak in it.")
    cause = "cannot clone a voice" if voice.is_own else "has no hosted voices"
    _refuse(f"{model.name} {cause}. {voice.name} needs a hosted model, such as {speech.USUAL_MODEL}.")


def _fields(directory: Directory, model: Model, form: Form, voices: Sequence[Voice]) -> dict[str, list[str]]:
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
