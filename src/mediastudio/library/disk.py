"""Writing, copying and hashing files, and getting them safely onto the disk. These functions block."""

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from mediastudio.errors import DiskFull, StudioError, is_disk_full
from mediastudio.library.part_folders import part_folder
from mediastudio.media.progress import Report, unreported

CHUNK = 1 << 20
READ_ONLY = stat.S_IRUSR | stat.S_IRGRP | stat.S_IROTH

_FICLONE = 0x40049409  # Python's fcntl names it only from 3.12.


def write_whole(target: Path, write: Callable[[Path], object]) -> Path:
    """Writes beside the target and then renames, so that a failure leaves any earlier file as it was."""
    with writing_to(target):
        if target.exists() and not (target.is_file() or target.is_dir()):  # Renaming would destroy it.
            raise StudioError("file_error", f"Cannot write {target}: it is a device or a pipe.")
        real = Path(os.path.realpath(target))  # Renaming onto a link would replace the link itself.
        real.parent.mkdir(parents=True, exist_ok=True)
        with part_folder(real.parent) as folder:
            write(new := folder / target.name)
            new.replace(real)
    return target


@contextmanager
def writing_to(target: Path) -> Iterator[None]:
    """Puts a failure of the system into plain words that name `target`."""
    try:
        yield
    except OSError as error:
        if is_disk_full(error):
            raise DiskFull(target) from error
        cause = "its folder is a file" if isinstance(error, FileExistsError) else error.strerror or error
        raise StudioError("file_error", f"Cannot write {target}: {cause}.") from error


def clone_file(source: Path, target: Path) -> bool:
    """Makes `target` a copy that takes no room until one of the two is changed.

    Returns False, and leaves no file, where the file system cannot: APFS, Btrfs and XFS can.
    """
    if sys.platform == "darwin":
        import ctypes

        return bool(ctypes.CDLL(None).clonefile(os.fsencode(source), os.fsencode(target), 0) == 0)
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError), source.open("rb") as original, target.open("wb") as clone:
            fcntl.ioctl(clone, _FICLONE, original.fileno())
            return True
        target.unlink(missing_ok=True)
    return False


def copy_hashing(source: IO[bytes], target: Path, report: Report = unreported) -> str:
    """Returns the SHA-256 of what it copied. `report` is given the bytes so far."""
    digest = hashlib.sha256()
    with target.open("wb") as copy:
        while chunk := source.read(CHUNK):
            digest.update(chunk)
            copy.write(chunk)
            report(copy.tell())
    return digest.hexdigest()


def sync_file(path: Path) -> None:
    with path.open("rb+") as file:
        _sync(file.fileno())


def sync_folders(*folders: Path) -> None:
    if os.name != "posix":
        return  # Windows cannot open a folder, and journals its renames.
    for folder in folders:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the bytes in the drive's own cache. Network shares refuse the full kind.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
