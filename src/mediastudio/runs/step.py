"""A step as a caller describes it, and how one step names another's result."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from typing import Any

from mediastudio.catalog.form import replaced
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import DEFAULT_TASK

MOST_JOBS = 5000  # In one run, counting every take.
DEEPEST_INPUT = 40
_REFERENCE = "$step"
_JOINED_TEXT = "$text"
_LENGTH = "$length"
_NAME = re.compile(r"\w[\w .:/-]{0,149}")


@dataclass(frozen=True)
class Step:
    name: str
    input: dict[str, Any] = field(hash=False)  # Any value in it may be `result_of` another step.
    model: str = ""
    task: str = DEFAULT_TASK
    takes: int = 1
    fresh: bool = False  # Makes new takes even if it has been made before.
    # What to approve for each take whose price depends on an earlier result. By default, its highest price.
    most_credits: Decimal | None = None
    pick: bool = False  # The steps that need it wait until the person has chosen one of its takes.
    # Stands for its key while it waits for other steps. A caller that gives one can find the job by it.
    blocked_key: str | None = None


def result_of(step_name: str) -> dict[str, str]:
    """Stands in an input for that step's chosen take: its first file, or its text."""
    return {_REFERENCE: step_name}


def joined_text(parts: Sequence[str | dict[str, str]]) -> dict[str, Any]:
    """Stands in an input for one text, some of whose parts are the `result_of` other steps."""
    return {_JOINED_TEXT: list(parts)}


def length_to_cover(
    sound_step: str, plus: float, lengths: Sequence[tuple[float, Any]], expected: Any
) -> dict[str, Any]:
    """Stands in an input for the shortest of `lengths` that covers that step's sound, and `plus` seconds.

    Each is its seconds and the value that asks for them. Until the sound is made, `expected` is priced.
    """
    choices = [list(length) for length in lengths]
    return {_LENGTH: {"of": result_of(sound_step), "plus": plus, "choices": choices, "expected": expected}}


def with_results(
    values: dict[str, Any], results: Mapping[str, Any], seconds_of: Callable[[str], float]
) -> dict[str, Any]:
    """The input with each of these results in the places that refer to its step.

    `seconds_of` gives the length of the asset with an id.
    """
    known = {place: name for place, name in references_in(values).items() if name in results}
    values = replaced(values, {place: results[name] for place, name in known.items()})
    for place in {_field_of(place) for place in known} - {*known, *pending_places(values)}:
        if (length := value_at(values, place).get(_LENGTH)) is None:
            whole = "".join(map(str, value_at(values, place)[_JOINED_TEXT]))
        else:
            needed = seconds_of(length["of"]) + length["plus"]
            covering = (value for seconds, value in length["choices"] if seconds >= needed)
            whole = next(covering, length["choices"][-1][1])
        values = replaced(values, {place: whole})
    return values


def with_expected_lengths(values: dict[str, Any]) -> dict[str, Any]:
    """The input as it is priced while it waits."""
    lengths = {place: value_at(values, place).get(_LENGTH) for place in pending_places(values)}
    return replaced(values, {place: length["expected"] for place, length in lengths.items() if length})


def text_parts(reference: dict[str, Any]) -> list[Any]:
    """What `joined_text` would be given to make this reference."""
    return list(reference.get(_JOINED_TEXT, [reference]))


def pending_places(values: dict[str, Any]) -> list[Location]:
    """The fields of an input that still refer to other steps."""
    return list(dict.fromkeys(map(_field_of, references_in(values))))


def value_at(values: Any, location: Location) -> Any:
    for key in location:
        values = values[key]
    return values


def _field_of(reference: Location) -> Location:
    return reference[:-2] if reference[-2:-1] in ((_JOINED_TEXT,), (_LENGTH,)) else reference


def references_in(value: Any, location: Location = ()) -> dict[Location, str]:
    """The name of the step that each place in an input refers to."""
    if len(location) > DEEPEST_INPUT:
        raise StudioError("too_large", f"An input can be nested at most {DEEPEST_INPUT} deep.")
    if isinstance(value, dict) and location and value.keys() == {_REFERENCE}:
        return {location: str(value[_REFERENCE])}
    found: dict[Location, str] = {}
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            found |= references_in(part, (*location, key))
    return found


def in_working_order(steps: Sequence[Step]) -> list[Step]:
    """Each step after those that it needs, and otherwise as given. Refuses a run that could never end."""
    _check_sizes(steps)
    by_name: dict[str, Step] = {}
    for step in steps:
        if not _NAME.fullmatch(step.name):
            raise _invalid(f"“{step.name[:100]}” cannot name a step. Use up to 150 letters and digits.")
        if step.name in by_name:
            raise _invalid(f"Two steps are named {step.name}.")
        by_name[step.name] = step
    needs = {step.name: [*references_in(step.input).values()] for step in steps}
    for name, needed in needs.items():
        for other in needed:
            if other not in by_name:
                raise _invalid(f"The step {name} needs {other[:100]}, and there is no such step.")
    places = {step.name: place for place, step in enumerate(steps)}
    if all(places[other] < places[name] for name, needed in needs.items() for other in needed):
        return list(steps)
    sorter = TopologicalSorter(dict.fromkeys(needs, ()))
    for name, needed in needs.items():
        sorter.add(name, *needed)
    try:
        return [by_name[name] for name in sorter.static_order()]
    except CycleError as error:
        raise _invalid(f"These steps wait for one another: {', '.join(error.args[1][:-1])}.") from None


def _check_sizes(steps: Sequence[Step]) -> None:
    if not steps:
        raise _invalid("A run needs at least one step.")
    for step in steps:
        if step.takes < 1:
            raise _invalid(f"The step {step.name[:100]} needs at least one take.")
    if sum(step.takes for step in steps) > MOST_JOBS:
        raise StudioError("too_large", f"A run can have at most {MOST_JOBS:,} jobs, counting every take.")


def _invalid(message: str) -> StudioError:
    return StudioError("invalid_input", message)
