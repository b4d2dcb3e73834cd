"""Finding worker processes, through Linux's /proc."""

from contextlib import suppress
from pathlib import Path


def is_alive(pid):
    """A zombie has an empty command line."""
    with suppress(OSError):
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    return False


def workers_of(parent):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_child = int((process / "stat").read_text().rpartition(")")[2].split()[1]) == parent
            if is_child and b"local.worker" in (process / "cmdline").read_bytes():
                found.append(int(process.name))
    return found
