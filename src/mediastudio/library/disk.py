"""Writing, copying and hashing files, and getting them safely onto the disk. These functions block."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

from mediastudio.errors import StudioError
from mediastudio.media.progress import Report, unreported

CHUNK = 1 << 20


def write_whole(target: Path, write: Callable[[Path], object]) -> Path:
    """Writes beside the target and then renames, so that a failure leaves any earlier file as it was."""
    try:
        if target.exists() and not (target.is_file() or target.is_dir()):  # Renaming would destroy it.
            raise StudioError("file_error", f"Cannot write {target}: it is a device or a pipe.")
        real = Path(os.path.realpath(target))  # And a link, in place of what it points at.
        real.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=real.parent, prefix=".part-") as folder:
            write(new := Path(folder, target.name))
            new.replace(real)
    except OSError as error:
        cause = "its folder is a file" if isinstance(error, FileExistsError) else error.strerror or error
        raise StudioError("file_error", f"Cannot write {target}: {cause}.") from error
    return target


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
        os.fsync(file.fileno())


def sync_folders(*folders: Path) -> None:
    if os.name != "posix":
        return  # Windows cannot open a folder, and journals its renames.
    for folder in folders:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
