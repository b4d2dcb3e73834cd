"""A film with the state, the price and the length of every shot, as it stood at one moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from mediastudio.catalog.money import with_surcharge
from mediastudio.errors import StudioError
from mediastudio.films.film import Film, FilmScope, Shot
from mediastudio.films.parts import Part
from mediastudio.runs.run import RunPrice
from mediastudio.workflows.priced_sheet import price_sentence
from mediastudio.workflows.source_files import SourceFile

Role = Literal["speech", "stand-in", "picture", "animation"]

_MOST_NAMED = 3


class ShotPlan(NamedTuple):
    shot: Shot
    seconds: float  # It is a guess while its line or its clip is yet to be made.
    parts: dict[Role, Part]  # Each after those that it needs. A stand-in is a free voice for a paid line.
    files: dict[str, SourceFile]  # Its file and its recording, by the names that the shot gives.
    problem: StudioError | None = None  # With one, the film cannot be rendered.
    note: str = ""  # What the person should know, such as that a shorter line would be cheaper.
    is_timed: bool = True  # Nothing that is yet to be made can change its length.
    spoken: float | None = None  # The seconds of its narration, if it has any.
    clip: float | None = None  # The seconds of its whole video. None for a still.

    @property
    def visible(self) -> Part | None:
        """The part whose result is the finished shot's picture."""
        return self.parts.get("animation") or self.parts.get("picture")

    @property
    def stand_ins(self) -> tuple[str, ...]:
        """`picture` and `voice`, where what is paid for has yet to be made."""
        paid = {role for role, part in self.parts.items() if not part.is_free and not part.shown}
        picture = ("picture",) if paid & {"picture", "animation"} else ()
        return (*picture, *(("voice",) if "speech" in paid else ()))

    @property
    def credits(self) -> Decimal | None:
        """What making the rest of it would cost. None if that is known only afterwards."""
        estimates = [part.estimate for part in self.parts.values() if part.is_missing]
        return None if None in estimates else sum(filter(None, estimates), Decimal(0))


class PlacedPart(NamedTuple):
    place: int  # Of its shot, from 0.
    role: Role
    part: Part


@dataclass(frozen=True)
class FilmPlan:
    film: Film
    shots: Sequence[ShotPlan]
    files: dict[str, SourceFile]  # Its music, its logo and its references, by the names that it gives.
    problems: Sequence[StudioError] = ()  # With those files, and with its colours.
    palette: str = ""  # The film's, with a saved palette's colours in place of its name.

    def parts_in(self, scope: FilmScope) -> Iterator[PlacedPart]:
        """The parts that a run of this scope needs, whether or not they are made."""
        for place in self.places_in(scope):
            plan = self.shots[place]
            is_held_up = False
            for role, part in plan.parts.items():
                is_visual = role in ("picture", "animation")
                if scope.is_draft:
                    is_needed = (part.is_free or part.is_made) and not (is_visual and is_held_up)
                    is_held_up |= is_visual and not is_needed
                else:
                    is_needed = role != "stand-in"
                follows_clip = (
                    plan.shot.duration is None and "speech" not in plan.parts and not plan.shot.recording
                )
                if is_needed and not (scope.only_timing and is_visual and not follows_clip):
                    yield PlacedPart(place, role, part)

    def places_in(self, scope: FilmScope) -> Sequence[int]:
        for number in scope.shots or ():
            if not 1 <= number <= len(self.shots):
                raise StudioError("invalid_input", f"There is no shot {number}, only {len(self.shots)}.")
        return (
            range(len(self.shots)) if scope.shots is None else sorted({number - 1 for number in scope.shots})
        )

    def price(self, scope: FilmScope | None = None) -> RunPrice:
        """Parts that ask for the same are counted once. The render itself is free, and is not counted."""
        parts = {each.part.identity: each.part for each in self.parts_in(scope or FilmScope())}
        missing = [part for part in parts.values() if part.is_missing]
        credits = sum(filter(None, (part.estimate for part in missing)), Decimal(0))
        unpriced = sum(part.estimate is None for part in missing)
        sentence = price_sentence(len(missing), credits, unpriced)
        return RunPrice(
            credits=credits,
            lowest_credits=credits,
            unpriced=unpriced,
            to_make=len(missing),
            reused=sum(not part.error for part in parts.values() if not part.is_missing),
            sentence=with_surcharge(sentence, any(part.has_surcharge for part in missing)),
        )

    def source_files(self, scope: FilmScope | None = None) -> list[SourceFile]:
        shots = [self.shots[place] for place in self.places_in(scope or FilmScope())]
        own = (file for plan in shots for file in plan.files.values())
        inputs = (file for plan in shots for part in plan.parts.values() for file in part.files.values())
        return list(
            {
                file.name if file.asset is None else file.asset.id: file
                for file in (*self.files.values(), *own, *inputs)
            }.values()
        )

    def check(self, scope: FilmScope) -> None:
        """Raises if the scope cannot be made, and names the first few faults with their shots."""
        if not self.shots:
            raise StudioError("invalid_input", "This film has no shots yet.")
        if faults := self.faults(scope):
            named = " ".join(fault.message for fault in faults[:_MOST_NAMED])
            more = (
                f" There are {len(faults) - _MOST_NAMED:,} more faults." if len(faults) > _MOST_NAMED else ""
            )
            raise StudioError(faults[0].code, named + more, retryable=faults[0].retryable)

    def faults(self, scope: FilmScope) -> list[StudioError]:
        """Each names its shot."""
        placed = [(place, self.shots[place].problem) for place in self.places_in(scope)]
        placed += [(n, part.error) for n, _role, part in self.parts_in(scope) if part.state == "invalid"]
        in_shots = [
            StudioError(error.code, f"Shot {place + 1}: {error.message}", retryable=error.retryable)
            for place, error in placed
            if error
        ]
        return [*self.problems, *in_shots] if scope.shots is None else in_shots
