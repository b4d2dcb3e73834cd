"""An audition: one phrase in several voices, with the person's ratings."""

import dataclasses
import random
from dataclasses import dataclass, field
from typing import Any

from mediastudio.backends.hosted.speech import USUAL_MODEL
from mediastudio.backends.local.speech.inputs import SAMPLE_PHRASE
from mediastudio.errors import StudioError

MOST_VOICES = 8
LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class Audition:
    phrase: str = SAMPLE_PHRASE
    voice_ids: tuple[str, ...] = ()  # In the order shown.
    ratings: dict[str, int] = field(default_factory=dict)  # From 1 to 5, by voice id.
    is_hidden: bool = False
    is_matched: bool = True
    hosted_model: str = USUAL_MODEL
    kept_at: float | None = None

    def toggled(self, voice_id: str) -> "Audition":
        """With the voice added, or taken out if it was in."""
        others = tuple(other for other in self.voice_ids if other != voice_id)
        if voice_id in self.voice_ids:
            ratings = {other: stars for other, stars in self.ratings.items() if other != voice_id}
            return dataclasses.replace(self, voice_ids=others, ratings=ratings)
        if len(others) >= MOST_VOICES:
            raise StudioError("too_large", f"An audition can have {MOST_VOICES} voices. Take one out first.")
        added = dataclasses.replace(self, voice_ids=(*others, voice_id))
        return (
            added.shuffled() if self.is_hidden else added
        )  # Or the new voice would be known by coming last.

    def shuffled(self) -> "Audition":
        return dataclasses.replace(self, voice_ids=tuple(random.sample(self.voice_ids, len(self.voice_ids))))

    def rated(self, voice_id: str, stars: int) -> "Audition":
        return dataclasses.replace(self, ratings=self.ratings | {voice_id: stars})

    def ranking(self) -> list[str]:
        return sorted(self.voice_ids, key=lambda voice_id: -self.ratings.get(voice_id, 0))

    def winner(self, current: int) -> int:
        """The place of the best-rated voice. Among equals it is `current`, the one that was last heard."""
        places = range(len(self.voice_ids))
        return max(places, key=lambda place: (self.ratings.get(self.voice_ids[place], 0), place == current))

    @classmethod
    def from_json(cls, body: dict[str, Any]) -> "Audition":
        return dataclasses.replace(cls(**body), voice_ids=tuple(body["voice_ids"]))
