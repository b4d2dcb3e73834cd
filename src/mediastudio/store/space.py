"""Keeping the data folder usable on a full disk, where even deleting a row needs room. These block."""

import logging
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from mediastudio.errors import is_disk_full
from mediastudio.folders import DataFolder, remove_tree

log = logging.getLogger(__name__)

# Enough for SQLite's shared memory and a small transaction.
WORKING_ROOM = 1 << 18
SMALLEST_RESERVE = 2 * WORKING_ROOM
LARGEST_RESERVE = 1 << 24


def has_room(directory: Path) -> bool:
    """Finds out by writing, because the system's count of free space leaves out the person's quota."""
    try:
        with tempfile.TemporaryFile(dir=directory) as probe:
            probe.write(bytes(WORKING_ROOM))
    except OSError as error:
        return not is_disk_full(error)
    return True


def make_room(folder: DataFolder) -> None:
    """If the disk is full, gives up the reserve and the cache. Neither holds anything that can be lost."""
    if not has_room(folder.root):
        folder.reserve.unlink(missing_ok=True)
        remove_tree(folder.cache)
        log.warning("The disk is full, so the reserve and the cache were given up.")


def keep_reserve(folder: DataFolder) -> None:
    """Grows the reserve with the database. On a nearly full disk, it takes as much as there is."""
    with suppress(OSError), folder.reserve.open("ab", buffering=0) as reserve:
        wanted = min(max(folder.database.stat().st_size // 4, SMALLEST_RESERVE), LARGEST_RESERVE)
        while reserve.tell() < wanted:
            reserve.write(os.urandom(WORKING_ROOM))  # Zeros would take no room on a disk that compresses.
