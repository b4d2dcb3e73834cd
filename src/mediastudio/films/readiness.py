"""How far a film is from being finished."""

from collections.abc import Collection
from typing import NamedTuple

from mediastudio.backends.models import Voice
from mediastudio.backends.text_language import guess_language
from mediastudio.films.film import Film
from mediastudio.films.plan import FilmPlan, ShotPlan
from mediastudio.workflows.cell import CellState

_FEWEST_TELLING_WORDS = 8  # The language of a shorter text is easily mistaken.
_LANGUAGE_SAMPLE = 1000  # Characters.


class Readiness(NamedTuple):
    """Each shot counts once, under the first of these that is true of it."""

    faulty: tuple[int, ...]  # The places of the shots that keep the film from being made.
    under_way: int
    stand_ins: int
    unmade: int  # All that these lack is free.
    ready: int


def readiness_of(plan: FilmPlan, unreadable: Collection[int] = ()) -> Readiness:
    """`unreadable` has the places of the shots whose files could not be played."""
    faulty = []
    under_way = stand_ins = unmade = ready = 0
    for place, shot in enumerate(plan.shots):
        states = {part.state for part in shot.parts.values()}
        if shot.problem or place in unreadable or CellState.INVALID in states:
            faulty.append(place)
        elif CellState.UNDER_WAY in states:
            under_way += 1
        elif shot.stand_ins:
            stand_ins += 1
        elif states - {CellState.MADE}:
            unmade += 1
        else:
            ready += 1
    return Readiness(tuple(faulty), under_way=under_way, stand_ins=stand_ins, unmade=unmade, ready=ready)


def unspoken_lines(shot: ShotPlan) -> list[str]:
    """The identities of its free line or its stand-in voice, if that has not been tried yet."""
    lines = (part for role, part in shot.parts.items() if role in ("speech", "stand-in"))
    return [part.identity for part in lines if part.is_free and part.state is CellState.NOT_MADE]


def language_warning(film: Film, voice: Voice) -> str:
    """A warning if `voice`, the film's own, speaks only English and its lines seem to be in another language.

    Other voices are trusted, since the guess takes any language that it does not know for English.
    """
    lines = (shot.narration for shot in film.shots if not shot.voice and not shot.recording)
    text = " ".join(lines)[:_LANGUAGE_SAMPLE]
    if {language[:2].lower() for language in voice.languages} != {"en"}:
        return ""
    if len(text.split()) < _FEWEST_TELLING_WORDS or guess_language(text) == "en":
        return ""
    return f"{voice.name} speaks only English."
