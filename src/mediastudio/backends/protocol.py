"""What the catalog and the job engine ask of a backend."""

import enum
import math
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from mediastudio.backends.models import Model
from mediastudio.errors import StudioError
from mediastudio.media.info import MediaInfo


@dataclass(frozen=True)
class Progress:
    text: str
    fraction: float | None = None  # None when nobody knows.
    # A WAV file that is growing, and the samples in it. It may be moved once this report has returned.
    audible: tuple[str, int] | None = None


Report = Callable[[Progress], None]


def unreported(_progress: Progress) -> None:
    """For work that nobody watches."""


@dataclass(frozen=True)
class DriveCopy:
    """Where the hosted service keeps a file, for whom, and until when."""

    path: str
    account: str
    expires_at: float  # Infinite once it has been moved out of `tmp/`.

    @property
    def is_kept(self) -> bool:
        return math.isinf(self.expires_at)


@dataclass(frozen=True)
class InputFile:
    path: Path
    mime_type: str
    drive: DriveCopy | None = None


@dataclass(frozen=True)
class StagedInput:
    value: str  # What to put in the file field.
    drive: DriveCopy | None = None  # The caller stores this, so that the file is not sent again.
    is_checked: bool = True  # False if the service could not confirm that an earlier copy is still there.


@dataclass(frozen=True)
class Output:
    """One file of a finished job, still at the backend."""

    location: str
    size: int | None = None
    drive: DriveCopy | None = None
    info: MediaInfo | None = None  # As far as the backend states it.


class TimeSpan(NamedTuple):
    earliest: float
    latest: float


@dataclass(frozen=True)
class ListedJob:
    """A job as the service lists it. Anyone in the organization may have started it."""

    handle: str
    model_id: str
    status: str
    created_at: float | None = None


class Charged(enum.StrEnum):
    NO = "no"
    MAYBE = "maybe"
    YES = "yes"


class BackendError(StudioError):
    """Any failure of a backend, however it arrived. Unless a subclass knows better, it is in doubt."""

    charged = Charged.MAYBE

    def __init__(
        self,
        code: str,
        cause: str,
        next_step: str = "",
        *,
        retryable: bool = False,
        wait: float | None = None,
    ) -> None:
        super().__init__(code, f"{cause} {next_step}".strip(), retryable=retryable)
        self.cause = cause
        self.next_step = next_step
        self.wait = wait  # The seconds of quiet that the service asked for.


class NotRun(BackendError):
    """The call provably did not run, so it may be sent again: after a wait, or once the person has acted."""

    charged = Charged.NO

    def __init__(
        self,
        code: str,
        cause: str,
        next_step: str = "",
        *,
        needs_person: bool = False,
        wait: float | None = None,
    ) -> None:
        super().__init__(code, cause, next_step, retryable=not needs_person, wait=wait)
        self.needs_person = needs_person


class NotYet(NotRun):
    """One job cannot run for now, although others can."""


class Refused(BackendError):
    """The backend said no, or the job ended badly."""

    charged = Charged.NO


class Unfamiliar(Refused):
    """A refusal with a code that we do not know, so we cannot be sure that nothing ran."""


class Crashed(BackendError):
    """The worker process died during the job."""

    charged = Charged.NO


class Held(Exception):
    """The service keeps the call until someone approves it. It must not be sent again."""

    def __init__(self, approval_id: str) -> None:
        super().__init__(approval_id)
        self.approval_id = approval_id


class Runner(Protocol):
    """What the job engine needs in order to run a job."""

    @property
    def is_remote(self) -> bool:
        """Remote work costs money and goes on without us, so it is picked up again and never repeated."""

    @property
    def slots(self) -> int:
        """How many jobs may run at once."""

    @property
    def account(self) -> str | None:
        """Names whoever can see the jobs started now, without revealing a secret. None with no key."""

    async def ready(self) -> object:
        """Does what must precede a submit and costs nothing, so that `submit` is only the call itself."""

    async def stage(self, file: InputFile, report: Report) -> StagedInput:
        """Puts `file` where the model can read it."""

    async def submit(self, model_id: str, values: dict[str, Any]) -> str:
        """Starts a job and returns its handle. Unless an error says otherwise, it may have run."""

    async def poll(self, handle: str, report: Report) -> list[Output] | None:
        """Waits a while for the job. None means that it is still running."""

    async def fetch(self, output: Output, target: Path, report: Report) -> None:
        """Brings an output to `target`, carrying on from whatever an earlier try left there."""

    async def cancel(self, handle: str) -> None:
        """Asks the job to stop. It may finish first: only `poll` tells how it ended."""

    def has_reply(self, handle: str) -> bool:
        """Whether the runner itself has kept the reply to a call, which then outlives a restart."""

    def forget(self, handle: str) -> None:
        """Drops whatever it has kept for a job whose result is now in the library."""

    async def await_approval(self, approval_id: str) -> str | None:
        """Waits a while for a held submit, and returns its handle. None means that it is undecided."""


class Backend(Runner, Protocol):
    """A runner whose models are in the catalog."""

    def list_models(self, query: str = "", kind: str = "", category: str = "") -> AsyncIterator[list[Model]]:
        """Pages of models, without schemas. With no arguments, the featured ones."""

    async def get_model(self, model_id: str) -> Model: ...

    async def close(self) -> None: ...


class RemoteBackend(Backend, Protocol):
    """What only a service that outlives us can offer."""

    def time_now(self) -> TimeSpan | None:
        """The time on the service's own clock, or None if it has not told us."""

    async def list_jobs(self) -> list[ListedJob]:
        """The organization's recent jobs, the newest first."""
