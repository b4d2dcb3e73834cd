"""The names of the voices that recipes give by id."""

from collections.abc import Iterator, Sequence
from typing import Any

from mediastudio.library.recipes import Recipe
from mediastudio.ui.studio_link import StudioLink

VOICE_FIELDS = ("voice", "voice_id", "voices")
_MOST_VOICES = 20


async def voice_names_in(link: StudioLink, recipes: Sequence[Recipe | None]) -> dict[str, str]:
    """Gives each name by its id, as Voices shows it. A voice that is not known here is left out."""
    found = (text for recipe in recipes if recipe for text in _possible_ids(recipe["input"], field=""))
    ids = list(dict.fromkeys(found))[:_MOST_VOICES]
    if not ids:
        return {}
    voices = await link.run(link.studio.voices.find(ids))
    return {voice_id: voice.name for voice_id, voice in zip(ids, voices, strict=True) if voice}


def _possible_ids(value: Any, field: str) -> Iterator[str]:
    """The texts that may be voices' ids, whether of the model's own fields or of a film's."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _possible_ids(part, name)
    elif isinstance(value, list):
        for part in value:
            yield from _possible_ids(part, field)
    elif isinstance(value, str) and value and field in VOICE_FIELDS:
        yield value
