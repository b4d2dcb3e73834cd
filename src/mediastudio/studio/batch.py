"""Working through many files, with progress, so that one failure does not stop the rest."""

import functools
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from mediastudio.errors import StudioError, explain
from mediastudio.media.progress import Report, part_of

T = TypeVar("T")
R = TypeVar("R")

log = logging.getLogger(__name__)

Progress = Callable[[str, float], None]  # Words and a fraction. It may be called from any thread.


def unwatched(_text: str, _fraction: float) -> None:
    """A `Progress` that ignores its reports."""


class Failure(NamedTuple):
    name: str
    error: StudioError


class Outcome(NamedTuple, Generic[R]):
    done: list[R]
    failures: list[Failure]


def item_report(progress: Progress, name: str, place: int, count: int) -> Report:
    """The report for one of `count` items, whose words are such as "2 of 5: harbour.png"."""
    words = f"{place + 1:,} of {count:,}: {name}" if count > 1 else name
    return part_of(functools.partial(progress, words), count, place)


async def for_each(
    items: Sequence[tuple[str, T]], work: Callable[[T, Report], Awaitable[R]], progress: Progress
) -> Outcome[R]:
    """Each item comes with its name. One that fails is recorded, and the rest go on."""
    outcome: Outcome[R] = Outcome([], [])
    for number, (name, item) in enumerate(items):
        report = item_report(progress, name, number, len(items))
        report(0)
        try:
            outcome.done.append(await work(item, report))
        except Exception as error:
            log.info("%s failed: %s", name, error, exc_info=not isinstance(error, StudioError | OSError))
            outcome.failures.append(Failure(name, explain(error)))
    return outcome
