"""How far a film is from being finished."""

from collections.abc import Collection
from typing import NamedTuple

from mediastudio.films.plan import FilmPlan, ShotPlan
from mediastudio.workflows.cell import CellState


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
