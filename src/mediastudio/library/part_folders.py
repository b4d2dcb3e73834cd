"""The hidden folders in which files are written, and clearing those that a killed process left.

Each has a note in the user's cache folder, beside a lock that its writer holds. So only a folder that we
made is ever removed, only once its writer is dead, and wherever it is.
"""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import platformdirs

from mediastudio.errors import StudioError
from mediastudio.folders import APP_NAME, remove_tree
from mediastudio.store.locks import try_lock

_PREFIX = ".part-"
_UNPLUGGED_SECONDS = 90 * 86_400  # How long a note waits for a drive to come back.


@contextmanager
def part_folder(parent: Path) -> Iterator[Path]:
    """A new hidden folder in `parent`, which is removed afterwards."""
    clear_abandoned_parts()
    token = secrets.token_hex(8)
    folder = parent / f"{_PREFIX}{token}"
    note = _notes_folder() / f"{token}.path"
    with ExitStack() as cleanup:
        # A full or read-only home folder must not stop an export to another disk.
        with suppress(OSError, StudioError):
            note.parent.mkdir(parents=True, exist_ok=True)
            cleanup.callback(_remove_note, note)
            if lock := try_lock(note.with_suffix(".lock")):
                cleanup.enter_context(closing(lock))
                note.write_bytes(os.fsencode(parent))
        folder.mkdir(mode=0o700)
        cleanup.callback(remove_tree, folder)
        yield folder


def clear_abandoned_parts() -> None:
    for note in _notes_folder().glob("*.path"):
        with suppress(OSError, StudioError):  # Another process may be clearing it at the same moment.
            if lock := try_lock(note.with_suffix(".lock")):
                lock.close()
                _clear(note)


def _clear(note: Path) -> None:
    if not note.exists():  # Its writer has just finished, and our look has made the lock's file again.
        _remove_note(note)
        return
    folder = Path(os.fsdecode(note.read_bytes()), f"{_PREFIX}{note.stem}")
    remove_tree(folder)
    is_cleared = folder.parent.exists() and not folder.exists()
    if is_cleared or time.time() - note.stat().st_mtime > _UNPLUGGED_SECONDS:
        _remove_note(note)


def _remove_note(note: Path) -> None:
    for path in (note, note.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()


def _notes_folder() -> Path:
    return platformdirs.user_cache_path(APP_NAME, appauthor=False) / "unfinished"
