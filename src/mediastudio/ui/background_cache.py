"""What a view needs in order to paint. Each value is None at first, and loads in the background."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection, Hashable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import LatestTask

T = TypeVar("T")

MOST_WAITING = 150  # What was asked for before these has been scrolled past.
WORKERS = 2


class BackgroundCache(QObject):
    loaded = Signal()

    def __init__(self, parent: QObject, most_kept: int) -> None:
        super().__init__(parent)
        self._most_kept = most_kept
        self._kept: OrderedDict[tuple[str, Hashable], Any] = OrderedDict()
        self._outdated: set[tuple[str, Hashable]] = set()  # Each is still shown until it is read again.
        self._waiting: OrderedDict[tuple[str, Hashable], Callable[[], Awaitable[Any]]] = OrderedDict()
        self._loading: set[tuple[str, Hashable]] = set()
        self._workers = [LatestTask(self) for _ in range(WORKERS)]

    @property
    def is_idle(self) -> bool:
        return not any(worker.is_busy for worker in self._workers)

    def get(self, kind: str, name: Hashable, load: Callable[[], Awaitable[T | None]]) -> T | None:
        """What was asked for last is loaded first. A failure is kept as None."""
        key = (kind, name)
        if key not in self._loading and (key not in self._kept or key in self._outdated):
            self._waiting[key] = load
            self._waiting.move_to_end(key)
            if len(self._waiting) > MOST_WAITING:
                self._waiting.popitem(last=False)
            if idle := next((worker for worker in self._workers if not worker.is_busy), None):
                idle.start(self._work())
        elif key in self._kept:
            self._kept.move_to_end(key)
        found: T | None = self._kept.get(key)
        return found

    def has_tried(self, kind: str, name: Hashable) -> bool:
        return (kind, name) in self._kept

    def outdate(self, kinds: Collection[str]) -> None:
        self._outdated |= {key for key in (*self._kept, *self._loading) if key[0] in kinds}
        self.loaded.emit()

    async def _work(self) -> None:
        while self._waiting:
            key, load = self._waiting.popitem()
            self._outdated.discard(key)
            self._loading.add(key)
            try:
                self._kept[key] = await load()
            except (StudioError, OSError):
                self._kept[key] = None
            finally:
                self._loading.discard(key)
            if len(self._kept) > self._most_kept:
                self._kept.popitem(last=False)
            self.loaded.emit()
