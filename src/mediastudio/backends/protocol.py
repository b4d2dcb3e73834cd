"""What the catalog and the job engine ask of a backend."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from mediastudio.backends.models import Model
from mediastudio.errors import StudioError


@dataclass(frozen=True)
class Progress:
    text: str
    fraction: float | None = None  # None when nobody knows.


Report = Callable[[Progress], None]


@dataclass(frozen=True)
class DriveCopy:
    """Where the hosted service keeps a file, for whom, and until when."""

    path: str
    account: str
    expires_at: float


@dataclass(frozen=True)
class InputFile:
    path: Path
    drive: DriveCopy | None = None


@dataclass(frozen=True)
class Output:
    """One file of a finished job, still at the backend."""

    location: str
    size: int | None = None
    drive: DriveCopy | None = None


class NotRun(StudioError):
    """The call provably did not run, so it may be sent again: after a wait, or once the person has acted."""

    def __init__(self, code: str, message: str, *, needs_person: bool = False, wait: float | None = None):
        super().__init__(code, message, retryable=not needs_person)
        self.needs_person = needs_person
        self.wait = wait


class Refused(StudioError):
    """The backend said no, or the job ended badly. Nothing was charged."""


class Crashed(StudioError):
    """The worker process died during the job."""


class Backend(Protocol):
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

    def list_models(self, query: str = "", kind: str = "", category: str = "") -> AsyncIterator[list[Model]]:
        """Pages of models, without schemas. With no arguments, the featured ones."""

    async def get_model(self, model_id: str) -> Model: ...

    def check_file(self, file: InputFile) -> None:
        """Raises if `stage` could never accept the file."""

    async def stage(self, file: InputFile, report: Report) -> str:
        """The value to put in a file field so that the model can read `file`."""

    async def submit(self, model_id: str, values: dict[str, Any]) -> str:
        """Starts a job and returns its handle. Any error but `NotRun` or `Refused` leaves it in doubt."""

    async def poll(self, handle: str, report: Report) -> list[Output] | None:
        """Waits a while for the job. None means that it is still running."""

    async def fetch(self, output: Output, folder: Path, report: Report) -> Path:
        """Moves an output into `folder`."""

    async def cancel(self, handle: str) -> None:
        """Asks the job to stop. It may finish first: only `poll` tells how it ended."""

    async def close(self) -> None: ...
