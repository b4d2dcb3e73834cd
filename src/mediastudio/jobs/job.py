"""A job and its states."""

import enum
import secrets
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from mediastudio.backends.directions import SPEAKER
from mediastudio.backends.models import Price, is_local
from mediastudio.backends.protocol import Charged as Charged
from mediastudio.backends.protocol import Progress
from mediastudio.backends.readings import is_hosted_reading, is_reading
from mediastudio.errors import StudioError
from mediastudio.jobs.call_window import CallWindow
from mediastudio.library.asset import Asset


class State(enum.StrEnum):
    QUEUED = "queued"
    AWAITING_APPROVAL = "awaiting_approval"  # The person's: the price has risen, or a limit is reached.
    SUBMITTING = "submitting"
    HELD = "held"  # For the service's own approval.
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

FOLLOWED = frozenset({State.RUNNING, State.COLLECTING})
UNSUCCESSFUL = frozenset({State.FAILED, State.CANCELED, State.EXPIRED, State.GONE})
FINISHED = UNSUCCESSFUL | {State.SUCCEEDED}
UNFINISHED = frozenset(State) - FINISHED

# A step back to UNKNOWN from RUNNING or later is the person saying "Not mine", or a result that does not fit.
NEXT_STATES = {
    State.QUEUED: {State.SUBMITTING, State.AWAITING_APPROVAL, State.FAILED, State.CANCELED},
    State.AWAITING_APPROVAL: {State.QUEUED, State.CANCELED},
    State.SUBMITTING: {State.RUNNING, State.HELD, State.QUEUED, State.UNKNOWN, State.FAILED, State.CANCELED},
    State.HELD: {State.RUNNING, State.UNKNOWN, State.AWAITING_APPROVAL, State.FAILED, State.CANCELED},
    State.RUNNING: {State.COLLECTING, State.QUEUED, State.UNKNOWN, *UNSUCCESSFUL},
    State.COLLECTING: {State.SUCCEEDED, State.QUEUED, *UNSUCCESSFUL},
    State.UNKNOWN: {State.RUNNING, State.QUEUED, State.CANCELED},
    State.SUCCEEDED: {State.UNKNOWN},
    **{state: {State.QUEUED, State.RUNNING, State.UNKNOWN} for state in UNSUCCESSFUL},
}


LOCAL_LANE, HOSTED_LANE = "local", "hosted"


def lane_of(model_id: str) -> str:
    return model_id if is_hosted_reading(model_id) else LOCAL_LANE if is_local(model_id) else HOSTED_LANE


def new_id(prefix: str = "job") -> str:
    return f"{prefix}_{secrets.token_hex(8)}"


@dataclass(frozen=True)
class Job:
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
    group_id: str | None = None  # Shared by a set of variations.
    request_id: str | None = None  # An agent's name for its call, or for a take, the key of what is said.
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

    @property
    def gist(self) -> str:
        """The start of the prompt, for a label. A dialogue's markers would crowd out its words."""
        return " ".join(SPEAKER.sub(" ", self.prompt[:400]).split())[:200]

    @property
    def is_local(self) -> bool:
        return is_local(self.model_id)

    @property
    def is_reading(self) -> bool:
        """Its result is a transcript or an answer, and no asset."""
        return is_reading(self.model_id)

    @property
    def is_finished(self) -> bool:
        return self.state in FINISHED

    @property
    def retry_resends(self) -> bool:
        """A job that may have been paid for is asked after instead, as long as we have its id."""
        return not (self.handle and (self.charged is not Charged.NO or self.origin is Origin.COLLECTED))

    @property
    def is_unconfirmed(self) -> bool:
        """Its result may be a colleague's, so no later work may use it until the person says otherwise."""
        return self.origin is Origin.RECOVERED and self.confirmed_at is None

    @property
    def needs_person(self) -> bool:
        return self.state in (State.UNKNOWN, State.AWAITING_APPROVAL)


@dataclass(frozen=True)
class QueueStatus:
    paused: bool = False
    hold: StudioError | None = None  # Why jobs are not being started although the queue is not paused.
