"""Keeping the data folder usable on a full disk, where even deleting a row needs room. These block."""

import logging
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from mediastudio.errors import is_disk_full
from mediastudio.folders import DataFolder, remove_tree

log = logging.getLogger(__name__)

KIB = 1024
# Enough for SQLite's shared memory and a few small transactions.
WORKING_ROOM = 192 * KIB
# Enough for the shared memory and a job's change of state, but not for another asset.
READING_ROOM = 64 * KIB
# This much of the reserve is kept for deleting things.
DELETING_ROOM = 320 * KIB
SMALLEST_RESERVE = WORKING_ROOM + DELETING_ROOM
LARGEST_RESERVE = 16 * KIB * KIB


def has_room(directory: Path, size: int = WORKING_ROOM) -> bool:
    """Tests for room by writing, because the system's count of free space ignores the person's quota."""
    try:
        with tempfile.TemporaryFile(dir=directory) as probe:
            probe.write(bytes(size))
    except OSError as error:
        return not is_disk_full(error)
    return True


def make_room_to_start(folder: DataFolder) -> None:
    """If the disk is full, gives up only a part of the reserve, or one import could use it all up."""
    if has_room(folder.root):
        return
    size = folder.reserve.stat().st_size if folder.reserve.exists() else 0
    part = WORKING_ROOM if size >= SMALLEST_RESERVE else READING_ROOM
    if size >= part:
        os.truncate(folder.reserve, size - part)
    else:
        make_room(folder)


def make_room(folder: DataFolder) -> None:
    """Makes room for deleting things. If the disk is full, it gives up the reserve and the cache."""
    if not has_room(folder.root, DELETING_ROOM):
        folder.reserve.unlink(missing_ok=True)
        remove_tree(folder.cache)
        log.warning("The disk is full, so the reserve and the cache were given up.")


def keep_reserve(folder: DataFolder) -> None:
    """Grows the reserve with the database. On a nearly full disk, it takes as much as there is."""
    with suppress(OSError), folder.reserve.open("ab", buffering=0) as reserve:
        wanted = min(max(folder.database.stat().st_size // 4, SMALLEST_RESERVE), LARGEST_RESERVE)
        while reserve.tell() < wanted:
            # Zeros would take no room on a disk that compresses.
            reserve.write(os.urandom(READING_ROOM))
