"""A job and its states."""

import enum
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from mediastudio.aliases import RenamedAttributes
from mediastudio.backends.directions import SPEAKER
from mediastudio.backends.models import Price, is_local
from mediastudio.backends.protocol import Charged as Charged
from mediastudio.backends.protocol import Progress
from mediastudio.errors import StudioError
from mediastudio.jobs.call_window import CallWindow
from mediastudio.library.asset import Asset


class State(enum.StrEnum):
    BLOCKED = "blocked"  # It needs the result of another job, which has yet to come.
    QUEUED = "queued"
    AWAITING_APPROVAL = "awaiting_approval"  # The person must approve a higher price, or passing a limit.
    SUBMITTING = "submitting"
    HELD = "held"  # The service holds it for an approval of its own.
    RUNNING = "running"
    COLLECTING = "collecting"
    UNKNOWN = "unknown"  # A paid call was sent, and we cannot tell whether it ran.
    SUCCEEDED = "succeeded"  # The bytes are in the library.
    FAILED = "failed"
    CANCELED = "canceled"
    EXPIRED = "expired"
    GONE = "gone"  # Charged, and the files are no longer at the service.


class Origin(enum.StrEnum):
    """How we know that the remote job is this one."""

    SUBMITTED = "submitted"  # The service gave us its id.
    RECOVERED = "recovered"  # We picked it from the organization's list, so it may be a colleague's.
    COLLECTED = "collected"  # Someone else started it.


OVER_ALLOWANCE = "allowance_exceeded"  # The code of an agent's job that awaits the person's approval.
DEPENDENCY_FAILED = "dependency_failed"  # The code of a step that ended because one that it needs did.
AWAITING_PICK = "awaiting_pick"  # The code of a blocked step that waits for the person to choose a take.

DEFAULT_TASK = "generate"
SPEAK_TASK = "speak"
FACTS = "facts"  # In `Job.result`: what a reply says besides the assets, such as a film's shots.
COPY_OF = "$copy"  # In `Job.needs`: the jobs that ask for the same work, and whose result it is to share.
PICK_FROM = "$pick "  # In `Job.needs`, before the name of a step among whose takes the person is to choose.
TARGET = "target"  # In `Job.input`: where outside the library the job writes, if it does.

FOLLOWED = frozenset({State.RUNNING, State.COLLECTING})
UNSUCCESSFUL = frozenset({State.FAILED, State.CANCELED, State.EXPIRED, State.GONE})
FINISHED = UNSUCCESSFUL | {State.SUCCEEDED}
UNFINISHED = frozenset(State) - FINISHED

# A step back to UNKNOWN from RUNNING or later is the person saying "Not mine", or a result that does not fit.
NEXT_STATES = {
    # A blocked job succeeds only by sharing the result of another.
    State.BLOCKED: {State.QUEUED, State.AWAITING_APPROVAL, State.SUCCEEDED, State.FAILED, State.CANCELED},
    State.QUEUED: {State.SUBMITTING, State.AWAITING_APPROVAL, State.FAILED, State.CANCELED},
    State.AWAITING_APPROVAL: {State.BLOCKED, State.QUEUED, State.CANCELED},
    State.SUBMITTING: {State.RUNNING, State.HELD, State.QUEUED, State.UNKNOWN, State.FAILED, State.CANCELED},
    State.HELD: {State.RUNNING, State.UNKNOWN, State.AWAITING_APPROVAL, State.FAILED, State.CANCELED},
    State.RUNNING: {State.COLLECTING, State.QUEUED, State.UNKNOWN, *UNSUCCESSFUL},
    State.COLLECTING: {State.SUCCEEDED, State.QUEUED, *UNSUCCESSFUL},
    State.UNKNOWN: {State.RUNNING, State.QUEUED, State.CANCELED},
    State.SUCCEEDED: {State.UNKNOWN},
    **{
        state: {State.BLOCKED, State.QUEUED, State.AWAITING_APPROVAL, State.RUNNING, State.UNKNOWN}
        for state in UNSUCCESSFUL
    },
}


LOCAL_LANE = "local"
HOSTED_LANE = "hosted"


class ResultView(enum.StrEnum):
    """How a front end shows a job's result."""

    FILES = "files"
    TRANSCRIPT = "transcript"
    ANSWER = "answer"


@dataclass(frozen=True)
class TaskTraits:
    """What the engine and the front ends need to know of a job's kind, in place of its name."""

    lane: str = ""
    plural: str = "jobs"  # What several in a run are called, such as "variations".
    icon: str = ""  # For a job whose result is no asset.
    view: ResultView = ResultView.FILES
    has_text: bool = False  # Its result is text that is read in pages, and no asset.
    has_form: bool = False  # Its input can be opened in Create.
    takes_stage: bool = False  # Create shows it as it runs.
    is_part_of_whole: bool = False  # The jobs of a plain run make one result, and go by one id.
    # The paid call blocks until it has the result. It makes no job at the service, so it cannot be stopped
    # or found again, and its reply is the only copy.
    is_single_call: bool = False
    obeys_pause: bool = True
    # It may be given a recovered result that nobody has confirmed, because what it makes keeps that mark.
    takes_unconfirmed: bool = False


def new_id(prefix: str = "job") -> str:
    return f"{prefix}_{secrets.token_hex(8)}"


@dataclass(frozen=True, slots=True)  # A book's plan holds thousands, and slots make each a third of the size.
class Job(RenamedAttributes):
    """A job as it stood at one moment. Of two, the one with the higher `revision` is newer."""

    id: str
    model_id: str
    model_name: str
    input: dict[str, Any] = field(hash=False)  # A file from the library appears as its asset id.
    prompt: str
    requester: str
    created_at: float
    price: Price | None = None  # The rate that it was quoted.
    estimate: Decimal | None = None
    state: State = State.QUEUED
    position: int = 0
    revision: int = 0
    charged: Charged = Charged.NO
    cancel_requested: bool = False
    worker_crashes: int = 0
    handle: str | None = None  # The backend's own id for it.
    account: str | None = None
    approval_id: str | None = None
    # The ids in the service's list just before the submit, kept for as long as the outcome is in doubt.
    earlier_handles: list[str] | None = field(default=None, hash=False, repr=False)
    searched: bool = False  # Whether recovery has had its one chance to adopt by itself.
    origin: Origin = Origin.SUBMITTED
    group_id: str | None = None  # The id of its run, if it is in one.
    request_id: str | None = None  # An agent's name for its request, so that repeating it makes no job.
    caution: str | None = None  # Why its results are not cleared for commercial work.
    error_code: str | None = None
    error_message: str | None = None
    started_at: float | None = None
    finished_at: float | None = None
    assets: tuple[Asset, ...] = ()
    progress: Progress | None = None  # Not stored.
    key: str | None = None  # The same for any two jobs that ask for the same work.
    call_window: CallWindow = field(default_factory=CallWindow, repr=False)
    confirmed_at: float | None = None  # When the person said that a recovered result is theirs.
    task: str = DEFAULT_TASK  # The name of its task kind.
    run_name: str | None = None
    step: str | None = None  # Its step's name in its run.
    # While it is blocked: for each step that its input refers to, the ids of that step's takes.
    needs: dict[str, list[str]] | None = field(default=None, hash=False)
    take: int | None = None  # While it is blocked: which take of its step it is. None is never reused.
    # What its task kind has recorded of the result. `asset_ids` in it become `assets`.
    result: dict[str, Any] | None = field(default=None, hash=False)
    lowest_estimate: Decimal | None = None  # What a budget counts if there is no estimate.
    traits: TaskTraits = field(default_factory=TaskTraits, repr=False)  # From its task kind.

    @property
    def gist(self) -> str:
        """The start of the prompt, for a label. A dialogue's markers would crowd out its words."""
        return " ".join(SPEAKER.sub(" ", self.prompt[:400]).split())[:200]

    @property
    def is_local(self) -> bool:
        return is_local(self.model_id)

    @property
    def is_free(self) -> bool:
        return self.is_local or (self.price is not None and not self.price.rate)

    @property
    def is_copy(self) -> bool:
        """It does no work of its own, and shares the result of a job that asks for the same."""
        return COPY_OF in (self.needs or {})

    @property
    def is_part(self) -> bool:
        """It makes one result together with the rest of its run, as the parts of a long recording do."""
        return self.traits.is_part_of_whole and self.group_id is not None and not self.step

    @property
    def original_id(self) -> str:
        """The id of the job that does the work: its own, unless it is a copy."""
        return self.needed_ids[0] if self.is_copy else self.id

    @property
    def needed_ids(self) -> list[str]:
        return [job_id for takes in (self.needs or {}).values() for job_id in takes]

    @property
    def error(self) -> StudioError:
        """Why it did not succeed, or what it waits for the person to settle."""
        return StudioError(self.error_code or self.state, self.error_message or f"The job is {self.state}.")

    @property
    def can_be_retried(self) -> bool:
        return self.state in UNSUCCESSFUL or self.needs_person

    @property
    def facts(self) -> dict[str, Any]:
        return dict((self.result or {}).get(FACTS, {}))

    @property
    def is_finished(self) -> bool:
        return self.state in FINISHED

    @property
    def retry_resends(self) -> bool:
        """Whether a retry pays anew. A job that may be paid for is only polled again, if we have its id."""
        return not (self.handle and (self.charged is not Charged.NO or self.origin is Origin.COLLECTED))

    @property
    def is_unconfirmed(self) -> bool:
        """Its result may be a colleague's, so no later work may use it until the person says otherwise."""
        return self.origin is Origin.RECOVERED and self.confirmed_at is None

    @property
    def awaits_confirmation(self) -> bool:
        """It has a recovered result, and the person has yet to say whether that is theirs."""
        return self.state is State.SUCCEEDED and self.is_unconfirmed

    @property
    def is_settled(self) -> bool:
        """It has finished and awaits no confirmation, so the steps that need it can go on or end."""
        return self.is_finished and not self.awaits_confirmation

    @property
    def needs_person(self) -> bool:
        return self.state in (State.UNKNOWN, State.AWAITING_APPROVAL)


def as_one(parts: Sequence[Job]) -> Job:
    """One job to stand for a recording's parts: the first unfinished or failed one, with the total cost."""
    lead = min(parts, key=lambda part: (part.is_finished, part.state is State.SUCCEEDED))
    if len(parts) == 1:
        return lead
    charges = {part.charged for part in parts}
    charged = next(each for each in (Charged.YES, Charged.MAYBE, Charged.NO) if each in charges)
    estimate = sum((part.estimate or Decimal(0) for part in parts), Decimal(0))
    return replace(lead, charged=charged, estimate=estimate)


@dataclass(frozen=True)
class QueueStatus:
    paused: bool = False
    hold: StudioError | None = None  # Why jobs are not being started although the queue is not paused.
