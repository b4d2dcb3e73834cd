"""Where things are kept on disk."""

import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

APP_NAME = "mediastudio"
_TRIES = 20
_PAUSE = 0.05


class DataFolder:
    """The layout of a data folder. Nothing stored in it holds an absolute path, so it can be moved."""

    def __init__(self, root: Path) -> None:
        self.root = root = root.expanduser().absolute()
        self.config = root / "config.toml"
        self.database = root / "studio.db"
        self.snapshot = root / "snapshot" / "studio.db"
        self.snapshot_lock = root / "snapshot.lock"
        self.damage_note = root / "damage-suspected"
        self.damaged = root / "damaged"
        self.reserve = root / "reserve"
        self.lock = root / "owner.lock"
        self.claim_lock = root / "claim.lock"
        self.window_lock = root / "window.lock"
        self.owner_card = root / "owner.json"
        self.endpoint = root / "endpoint.json"
        self.agents = root / "agents.json"
        self.log = root / "logs" / "studio.log"
        self.window_state = root / "window.ini"
        self.link_key = root / "links.key"
        self.assets = root / "assets"
        self.cache = root / "cache"
        self.segments = self.cache / "segments"
        self.cards = self.cache / "cards"
        self.scratch = root / "scratch"

    @classmethod
    def from_environment(cls) -> "DataFolder":
        chosen = os.environ.get("MEDIASTUDIO_HOME")
        return cls(Path(chosen) if chosen else platformdirs.user_data_path(APP_NAME, appauthor=False))


def write_secret(path: Path, text: str) -> None:
    """Writes a file that only this user can read. A reader finds the old text or the new, never a part."""
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    with open(draft, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    patiently(lambda: draft.replace(path))


def patiently(change: Callable[[], object]) -> None:
    """Retries a change to a file on Windows, which refuses it while a reader or a scanner has it open."""
    for _ in range(_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            change()
            return
        time.sleep(_PAUSE)
    change()


def remove_tree(folder: Path) -> None:
    """Removes as much of a folder as it can, including read-only files such as assets on Windows."""
    import shutil

    for path in folder.rglob("*") if sys.platform == "win32" else ():
        with suppress(OSError):
            path.chmod(path.stat().st_mode | stat.S_IWUSR)
    shutil.rmtree(folder, ignore_errors=True)
