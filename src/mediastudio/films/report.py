"""A film's price and times as plain data, which a command, a tool or a Python program is given."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from mediastudio.jobs.job import Job
from mediastudio.runs.run import RunPrice

VideoFormat = Literal["mp4", "webm"]


@dataclass(frozen=True)
class ShotReport:
    start: float
    end: float
    is_timed: bool  # Nothing that is yet to be made can change its length.
    credits: Decimal | None  # For what is yet to be made. None if that is known only afterwards.
    stand_ins: tuple[str, ...]
    note: str


@dataclass(frozen=True)
class FilmReport:
    """A film as it stood when it was priced. A render's `Job.facts` has the shots' final times."""

    price: RunPrice
    shots: tuple[ShotReport, ...]
    reads: tuple[str, ...]  # The paths and the links from which it takes files.
    sent_from_outside: tuple[str, ...] = ()  # Paths outside its folder, whose files a hosted model would get.
    caution: str | None = None  # On its files and on the parts that are made.
    run_id: str | None = None
    jobs: tuple[Job, ...] = ()  # Those that were started or taken up. A render is the last.
    steps: tuple[str, ...] = ()  # What each job is for here, such as `shot 2: speech`.

    @property
    def duration(self) -> float:
        return self.shots[-1].end

    def with_times(self, times: Sequence[tuple[float, float]]) -> "FilmReport":
        shots = (
            replace(shot, start=start, end=end, is_timed=True)
            for shot, (start, end) in zip(self.shots, times, strict=True)
        )
        return replace(self, shots=tuple(shots))


async def speak_before_paying(
    plan: FilmReport,
    speak: Callable[[], Awaitable[list[Job]]],
    wait: Callable[[list[Job]], Awaitable[object]],
) -> None:
    """The free lines decide how long a clip is bought, and may not fit their shots. So they come first."""
    if not plan.price.is_free and (jobs := await speak()):
        await wait(jobs)
