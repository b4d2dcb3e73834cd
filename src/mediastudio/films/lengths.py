"""Choosing the length to ask a video model for: the shortest that covers its shot."""

import math
from typing import Any, NamedTuple

from mediastudio.backends.models import Model
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.money import dollars_text
from mediastudio.catalog.quantities import lengths_on_offer
from mediastudio.films.parts import Part
from mediastudio.runs.step import length_to_cover

LONGEST_HOLD = 1  # A clip that is paid for still serves a shot that outlasts it by these seconds.
_WORTH_SHORTENING = 0.2  # The share of a shot by which a line could well be shortened.
_MOST_LISTED = 4


class Need(NamedTuple):
    """The seconds that a shot's clip has to cover."""

    seconds: float
    at_most: float  # It is more than `seconds` while the shot's line is yet to be made.
    is_narrated: bool = False
    speech: Part | None = None  # That line.
    besides_speech: float = 0


class ClipLengths:
    def __init__(self, model: Model, form: Form, values: Values, need: Need | None) -> None:
        """With no `need`, the shot is as long as its clip, and the model keeps its usual length."""
        self._model = model
        self._form = form
        self._values = values
        self._need = need
        self._field, self._offered = lengths_on_offer(form, values) if model.kind == "video" else ("", [])
        self.asked: Values = {self._field: self._covering(need.at_most)[1]} if need and self._offered else {}

    def serving(self) -> list[Values]:
        """What is asked for, and then every other length at which a clip that was paid for would do."""
        shortest = self._need.seconds - LONGEST_HOLD if self._need else 0
        longest_offered = self._offered[-1][0] if self._offered else 0
        long_enough = [each for each in self._offered if each[0] >= min(shortest, longest_offered)]
        long_enough.sort(key=lambda each: bool(self._need and each[0] < self._need.seconds))
        others = [{self._field: value} for _seconds, value in long_enough]
        usual = self._form.root.child(self._field) if self._offered else None
        # A clip that was made before its shot had a line was asked for with no length.
        if usual and any(value == usual.default for _seconds, value in long_enough):
            others.append({})
        return [self.asked, *(other for other in others if other != self.asked)]

    def deferred(self) -> Values:
        """What has the length chosen once the shot's line is made. Empty if there is no such line."""
        need = self._need
        if not (need and need.speech and self._offered):
            return {}
        expected = self.asked[self._field]
        return {
            self._field: length_to_cover(need.speech.identity, need.besides_speech, self._offered, expected)
        }

    def note(self) -> str:
        need = self._need
        if not (need and self._offered) or need.seconds == math.inf:
            return ""
        chosen, _value = self._covering(need.seconds)
        listed = [f"{seconds:.3g}" for seconds, _value in self._offered]
        few = " or ".join(filter(None, [", ".join(listed[:-1]), listed[-1]]))
        offer = f"The model makes {few if len(listed) <= _MOST_LISTED else f'{listed[0]} to {listed[-1]}'} s."
        if chosen < need.seconds:
            return f"{offer} Its last frame is held for the other {need.seconds - chosen:.1f} s."
        return f"{offer} This fits in {chosen:.3g}. {self._saving(need)}".strip()

    def _saving(self, need: Need) -> str:
        shorter = [each for each in self._offered if each[0] < need.seconds]
        if not shorter or not need.is_narrated:
            return ""
        excess = need.seconds - shorter[-1][0]
        dear, cheap = (
            estimate(self._model.price, self._form, self._values | {self._field: value})
            for _seconds, value in (self._covering(need.seconds), shorter[-1])
        )
        if excess > _WORTH_SHORTENING * need.seconds or dear is None or cheap is None or cheap >= dear:
            return ""
        by = math.ceil(round(excess * 10, 6)) / 10
        saved = dollars_text(dear - cheap)
        return f"A line {by:g} s shorter would fit in {shorter[-1][0]:.3g}, for {saved} less."

    def _covering(self, seconds: float) -> tuple[float, Any]:
        return next((each for each in self._offered if each[0] >= seconds), self._offered[-1])
