"""One process owns a data folder, and with it the log and the scratch space."""

import functools
import logging
import logging.handlers
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from mediastudio.errors import StudioError, is_disk_full
from mediastudio.folders import DataFolder, patiently, remove_tree
from mediastudio.store.locks import try_lock
from mediastudio.store.space import make_room_to_start

LOG_BYTES = 2_000_000
LOG_FILES = 3
PATIENCE = 1.0  # Enough for an owner that is just leaving.


class FolderInUse(StudioError):
    def __init__(self, folder: DataFolder) -> None:
        message = f"Another program is using {folder.root}. Close it, or let it finish, and try again."
        super().__init__("folder_in_use", message)


class _LogFile(logging.handlers.RotatingFileHandler):
    """On a full disk its lines are dropped, where Python would print a traceback for each."""

    def handleError(self, record: logging.LogRecord) -> None:
        if not is_disk_full(sys.exception()):
            super().handleError(record)

    def close(self) -> None:
        with suppress(OSError):
            super().close()


@contextmanager
def owned(folder: DataFolder, patience: float = PATIENCE) -> Iterator[None]:
    folder.root.mkdir(parents=True, exist_ok=True)
    if (lock := try_lock(folder.lock, patience)) is None:
        raise FolderInUse(folder)
    try:
        _remove_addresses(folder)
        remove_tree(folder.scratch)
        make_room_to_start(folder)
        folder.scratch.mkdir(exist_ok=True)
        with _logging_to(folder):
            yield
    finally:
        _remove_addresses(folder)
        lock.close()


def is_owned(folder: DataFolder) -> bool:
    if lock := try_lock(folder.lock):
        lock.close()
    return lock is None


def _remove_addresses(folder: DataFolder) -> None:
    for path in (folder.owner_card, folder.endpoint):
        patiently(functools.partial(path.unlink, missing_ok=True))


@contextmanager
def _logging_to(folder: DataFolder) -> Iterator[None]:
    folder.log.parent.mkdir(exist_ok=True)
    handler = _LogFile(
        folder.log, maxBytes=LOG_BYTES, backupCount=LOG_FILES, encoding="utf-8", errors="backslashreplace"
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    # Libraries stay at warnings: at INFO, httpx logs each URL, and a signed one is a secret.
    logging.getLogger("mediastudio").setLevel(logging.INFO)
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        handler.close()
