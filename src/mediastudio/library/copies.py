"""The bounded cache of copies of assets, which other programs are given. These methods block."""

import hashlib
import itertools
import os
import stat
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mediastudio.folders import remove_tree
from mediastudio.library.asset import Asset
from mediastudio.library.disk import READ_ONLY, sha256_of, writing_to

MOST_BYTES = 2 * 2**30
SMALLEST_BYTES = 256 * 2**10  # A smaller copy counts as this much, which also bounds their number.
# A copy that was asked for this lately is not removed to make room: its path may still be on its way.
SPARED_SECONDS = 60


class _Entry(NamedTuple):
    size: int
    used_at: float


class Copies:
    """Each copy is `ASSET_ID/SLOT/FILENAME`.

    Beside the slot, `SLOT.stamp` describes the file as we left it, and its time is that of the last use.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Condition()
        self._busy: set[str] = set()  # The ids of assets that a thread is copying or checking.
        self._own: set[Path] = set()  # Slots that were asked for with a purpose, which a player may hold.

    def get(self, asset: Asset, write: Callable[[Path], object], purpose: str = "") -> Path:
        """An unchanged copy, for which `write` is called if there is none. Each `purpose` has its own."""
        with self._working_on(asset.id):
            for slot in self._slots(asset, purpose):
                path = slot / asset.filename
                if not path.exists() or not _stamp_of(slot).exists():
                    self._make(asset, path, write)
                    break
                if _is_unchanged(asset, path):
                    self._note_use(slot, asset.size)
                    break
                # Someone has saved over this one. It is their work, so it stays until its turn to go.
        if purpose:
            self._own.add(slot)
        return path

    def forget(self, asset_ids: Iterable[str]) -> None:
        with self._lock:
            for asset_id in asset_ids:
                for slot in (self._root / asset_id).glob("*"):
                    self._entries.pop(slot, None)
                remove_tree(self._root / asset_id)

    def forget_content(self, hashes: Iterable[str]) -> None:
        starts = {sha256[:8] for sha256 in hashes}
        with self._lock:
            for slot in [slot for slot in self._entries if slot.name[:8] in starts]:
                self._remove(slot)
            self._make_room()

    def clear(self) -> None:
        """Removes every copy, except one that may be in use or that someone has saved over."""
        with self._lock:
            for slot, entry in list(self._entries.items()):
                is_recent = 0 <= time.time() - entry.used_at < SPARED_SECONDS
                is_in_use = is_recent or slot in self._own or slot.parent.name in self._busy
                if not is_in_use and not _is_worked_on(slot):
                    self._remove(slot)

    @cached_property
    def _entries(self) -> OrderedDict[Path, _Entry]:
        """The least lately used first. It is read before this process makes its first copy."""
        found = {}
        for slot in self._root.glob("*/*"):
            if slot.suffix == ".stamp":
                continue
            try:
                used_at = _stamp_of(slot).stat().st_mtime
                size = sum(file.stat().st_size for file in slot.iterdir())
            except OSError:  # A killed process was still writing it.
                remove_tree(slot)
            else:
                found[slot] = _Entry(max(size, SMALLEST_BYTES), used_at)
        return OrderedDict(sorted(found.items(), key=lambda item: item[1].used_at))

    @contextmanager
    def _working_on(self, asset_id: str) -> Iterator[None]:
        with self._lock:
            self._lock.wait_for(lambda: asset_id not in self._busy)
            self._busy.add(asset_id)
        try:
            yield
        finally:
            with self._lock:
                self._busy.remove(asset_id)
                self._lock.notify_all()

    def _slots(self, asset: Asset, purpose: str) -> Iterator[Path]:
        # A derivative that is made again keeps its id, and so does an asset that is renamed.
        name_hash = hashlib.sha256(f"{purpose}/{asset.filename}".encode()).hexdigest()
        for number in itertools.count(1):
            yield self._root / asset.id / f"{asset.sha256[:8]}-{name_hash[:6]}-{number}"

    def _make(self, asset: Asset, path: Path, write: Callable[[Path], object]) -> None:
        slot = path.parent
        with self._lock:
            self._entries.pop(slot, None)
            self._make_room(for_bytes=asset.size)
        with writing_to(path):
            try:
                _stamp_of(slot).unlink(missing_ok=True)
                slot.mkdir(parents=True, exist_ok=True)
                _remove_file(path)
                write(path)
                path.chmod(READ_ONLY)
                _write_stamp(asset, path)
            except BaseException:
                with suppress(OSError):
                    _remove_file(path)
                raise
        self._note_use(slot, asset.size)

    def _note_use(self, slot: Path, size: int) -> None:
        now = time.time()
        with suppress(OSError):
            os.utime(_stamp_of(slot), (now, now))
        with self._lock:
            self._entries[slot] = _Entry(max(size, SMALLEST_BYTES), now)
            self._entries.move_to_end(slot)

    def _make_room(self, for_bytes: int = 0) -> None:
        excess = sum(entry.size for entry in self._entries.values()) + for_bytes - MOST_BYTES
        unwanted = []
        for slot, entry in self._entries.items():
            if excess <= 0 or 0 <= time.time() - entry.used_at < SPARED_SECONDS:
                break
            if slot.parent.name not in self._busy:
                unwanted.append(slot)
                excess -= entry.size
        for slot in unwanted:
            self._remove(slot)

    def _remove(self, slot: Path) -> None:
        del self._entries[slot]
        remove_tree(slot)
        with suppress(OSError):
            _stamp_of(slot).unlink()
            slot.parent.rmdir()  # This fails while the asset has another copy.


def _stamp_of(slot: Path) -> Path:
    return slot.with_suffix(".stamp")


def _description(path: Path) -> str:
    status = path.lstat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"


def _write_stamp(asset: Asset, path: Path) -> None:
    # With a time in the past on the copy, even a change in the next instant shows as a new time.
    earlier = min(asset.created_at, time.time() - 10)
    os.utime(path, (earlier, earlier))
    _stamp_of(path.parent).write_text(_description(path))


def _is_unchanged(asset: Asset, path: Path) -> bool:
    try:
        if _stamp_of(path.parent).read_bytes() == _description(path).encode():
            return True
        # Moving the data folder or changing the file's permissions leaves its bytes as they were.
        if path.is_symlink() or path.stat().st_size != asset.size or sha256_of(path) != asset.sha256:
            return False
        _write_stamp(asset, path)
    except OSError:
        return False
    return True


def _is_worked_on(slot: Path) -> bool:
    """Only the size and the time of writing count, since moving the data folder changes the rest."""
    try:
        stamped = _stamp_of(slot).read_text().split()[:2]
        return any(_description(path).split()[:2] != stamped for path in slot.iterdir())
    except OSError:
        return False


def _remove_file(path: Path) -> None:
    if path.exists():
        path.chmod(stat.S_IRUSR | stat.S_IWUSR)  # Windows does not delete a read-only file.
    path.unlink(missing_ok=True)
