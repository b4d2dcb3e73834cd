"""A job and its states."""

import enum
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from mediastudio.backends.models import Price, is_local
from mediastudio.backends.protocol import Progress
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset


class State(enum.StrEnum):
    QUEUED = "queued"
    SUBMITTING = "submitting"
    RUNNING = "running"
    COLLECTING = "collecting"
    UNKNOWN = "unknown"  # A paid call was sent, and we cannot tell whether it ran.
    SUCCEEDED = "succeeded"  # The bytes are in the library.
    FAILED = "failed"
    CANCELED = "canceled"
    EXPIRED = "expired"


class Charged(enum.StrEnum):
    NO = "no"
    MAYBE = "maybe"
    YES = "yes"


FOLLOWED = frozenset({State.RUNNING, State.COLLECTING})
UNSUCCESSFUL = frozenset({State.FAILED, State.CANCELED, State.EXPIRED})
FINISHED = UNSUCCESSFUL | {State.SUCCEEDED}
UNFINISHED = frozenset(State) - FINISHED

NEXT_STATES = {
    State.QUEUED: {State.SUBMITTING, State.FAILED, State.CANCELED},
    State.SUBMITTING: {State.RUNNING, State.QUEUED, State.UNKNOWN, State.FAILED, State.CANCELED},
    State.RUNNING: {State.COLLECTING, State.QUEUED, *UNSUCCESSFUL},
    State.COLLECTING: {State.SUCCEEDED, State.QUEUED, *UNSUCCESSFUL},
    State.UNKNOWN: {State.QUEUED, State.CANCELED},
    State.SUCCEEDED: set(),
    **{state: {State.QUEUED, State.RUNNING} for state in UNSUCCESSFUL},
}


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
    error_code: str | None = None
    error_message: str | None = None
    started_at: float | None = None
    finished_at: float | None = None
    assets: tuple[Asset, ...] = ()
    progress: Progress | None = None  # Not stored.

    @property
    def is_local(self) -> bool:
        return is_local(self.model_id)

    @property
    def is_finished(self) -> bool:
        return self.state in FINISHED

    @property
    def seconds(self) -> float | None:
        """How long it took."""
        return self.finished_at - self.started_at if self.finished_at and self.started_at else None


@dataclass(frozen=True)
class QueueStatus:
    paused: bool = False
    hold: StudioError | None = None  # Why jobs are not being started although the queue is not paused.
