"""A run before it starts, the price put to the person, and the run once it has started."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from mediastudio.backends.models import ModelUse
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.jobs.quote import Quote
from mediastudio.library.asset import PERSON


@dataclass(frozen=True)
class PlannedStep:
    quote: Quote
    name: str = ""  # The steps of a plain set, such as variations, have none.
    takes: int = 1
    needs: tuple[str, ...] = ()  # The steps whose results its values still refer to.
    picks: tuple[str, ...] = ()  # Those of them among whose takes the person is to choose.
    blocked_key: str | None = None  # As in `Step`.


@dataclass(frozen=True)
class RunPlan:
    """Steps that are checked and priced, each after those that it needs. Nothing has been queued."""

    steps: tuple[PlannedStep, ...]
    name: str = ""
    run_id: str | None = None  # A run that these steps are to join.
    cost_sentence: str = ""  # Words for the price of making all of it, in place of the gate's own.

    @classmethod
    def of(cls, quotes: Sequence[Quote], run_id: str | None = None) -> "RunPlan":
        """A plan of unnamed steps that need nothing of one another."""
        return cls(steps=tuple(PlannedStep(quote) for quote in quotes), run_id=run_id)

    @property
    def local_uses(self) -> list[ModelUse]:
        return [step.quote.model_use for step in self.steps if step.quote.model.is_local]


@dataclass(frozen=True)
class Requester:
    name: str = PERSON
    allowance: Decimal | None = None  # An agent's credits for a day. The person has no such limit.
    can_ask_person: bool = True  # Whether a window is open in which to approve what passes the allowance.


@dataclass(frozen=True)
class Consent:
    """What the person has agreed to pay. The default is only what the settings let through unasked."""

    to_anything: bool = False
    to_question: str = ""  # The question that they said yes to. If the price has changed, it differs.
    shown_credits: Decimal | None = None  # The price on the button. A higher one is asked about.


FULL_CONSENT = Consent(to_anything=True)


class ConfirmationRequired(StudioError):
    """Nothing was queued. Show the message, and after a yes call again with it as `Consent.to_question`."""

    def __init__(self, question: str) -> None:
        super().__init__("confirmation_required", question)


@dataclass(frozen=True)
class RunPrice:
    """What starting would cost now. Whatever is reused costs nothing."""

    credits: Decimal  # The most, for the jobs that have an estimate.
    lowest_credits: Decimal
    unpriced: int  # Jobs whose cost is known only afterwards.
    to_make: int
    reused: int
    sentence: str

    @property
    def is_free(self) -> bool:
        return not self.credits and not self.unpriced


@dataclass(frozen=True)
class Take:
    step: str
    job: Job
    is_reused: bool = False  # It was made, or under way, before this run asked for it.


@dataclass(frozen=True)
class Run:
    id: str | None  # None for a single job with no step name.
    name: str
    takes: tuple[Take, ...]

    @property
    def jobs(self) -> list[Job]:
        return [take.job for take in self.takes]

    @property
    def is_finished(self) -> bool:
        return all(job.is_finished for job in self.jobs)

    @property
    def has_succeeded(self) -> bool:
        return all(job.state is State.SUCCEEDED for job in self.jobs)

    def jobs_of(self, step_name: str) -> list[Job]:
        return [take.job for take in self.takes if take.step == step_name]


@dataclass(frozen=True)
class StartedRuns:
    runs: tuple[Run, ...]
    price: RunPrice  # As it stood at the start.

    @property
    def jobs(self) -> list[Job]:
        return [job for run in self.runs for job in run.jobs]
