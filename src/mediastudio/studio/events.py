"""What the studio announces. Each change is stored before its event is sent."""

import enum
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mediastudio.agents.pick import Pick
from mediastudio.jobs.job import Job, QueueStatus
from mediastudio.library.asset import Asset

log = logging.getLogger(__name__)


class Connection(enum.Enum):
    NO_KEY = enum.auto()
    CONNECTING = enum.auto()
    CONNECTED = enum.auto()
    OFFLINE = enum.auto()
    REFUSED = enum.auto()


@dataclass(frozen=True)
class JobChanged:
    job: Job


@dataclass(frozen=True)
class QueueChanged:
    status: QueueStatus


@dataclass(frozen=True)
class AssetChanged:
    asset: Asset


@dataclass(frozen=True)
class LibraryChanged:
    """Any number of assets came, went or were marked."""

    affects_jobs: bool = False  # Results went or came back.


@dataclass(frozen=True)
class CatalogChanged:
    pass


@dataclass(frozen=True)
class ConnectionChanged:
    connection: Connection
    message: str = ""


@dataclass(frozen=True)
class AgentsChanged:
    """One was added, changed or revoked, or has made calls."""


@dataclass(frozen=True)
class PickChanged:
    pick: Pick


@dataclass(frozen=True)
class WindowWanted:
    """The person has started the program a second time."""


Event = (
    JobChanged
    | QueueChanged
    | AssetChanged
    | LibraryChanged
    | CatalogChanged
    | ConnectionChanged
    | AgentsChanged
    | PickChanged
    | WindowWanted
)


class Events:
    """Listeners are called on the engine's loop, and must return at once."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[Event], None]] = []

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def listening(self, listener: Callable[[Event], None]) -> Iterator[None]:
        self.subscribe(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    def send(self, event: Event) -> None:
        for listener in self._listeners:
            try:
                listener(event)
            except Exception:  # A front end's fault must not derail a job.
                log.exception("A listener failed on %s", type(event).__name__)
