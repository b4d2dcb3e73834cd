"""What the studio announces. Each change is stored before its event is sent."""

import enum
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from mediastudio.agents.pick import Pick
from mediastudio.jobs.job import Job, QueueStatus
from mediastudio.library.asset import Asset
from mediastudio.timeline.model import CaptionStyle

log = logging.getLogger(__name__)


class Connection(enum.Enum):
    NO_KEY = enum.auto()
    CONNECTING = enum.auto()
    CONNECTED = enum.auto()
    OFFLINE = enum.auto()
    REFUSED = enum.auto()


class JobChanged(NamedTuple):
    job: Job


class QueueChanged(NamedTuple):
    status: QueueStatus


class AssetChanged(NamedTuple):
    asset: Asset


class LibraryChanged(NamedTuple):
    """Any number of assets came, went or were marked."""

    affects_jobs: bool = False  # Results went or came back.


class CatalogChanged:
    """Models came, or their rates or stars changed."""


class ConnectionChanged(NamedTuple):
    connection: Connection
    message: str = ""


class AgentsChanged:
    """An agent was added, changed or revoked, or has made calls."""


class VoicesChanged:
    """A voice of the person's own, a downloaded voice or a folder of voices came or went."""


class WordsChanged:
    """A transcript or an answer was corrected, imported or deleted. A new one comes with its job."""


class TranscriptChanged(NamedTuple):
    """A command, an agent or a job has changed a transcript, which the window may have open."""

    transcript_id: str


class CaptionStyleChanged(NamedTuple):
    style: CaptionStyle


class LooksChanged:
    """One of the person's own palettes, or their logo, was saved or removed."""


class WorkflowsChanged(NamedTuple):
    """A workflow was stored or deleted."""

    sheet_id: str


class FilmsChanged(NamedTuple):
    """A film was stored or deleted."""

    film_id: str


class PickChanged(NamedTuple):
    pick: Pick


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
    | VoicesChanged
    | WordsChanged
    | TranscriptChanged
    | CaptionStyleChanged
    | LooksChanged
    | WorkflowsChanged
    | FilmsChanged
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
