"""Where assets' bytes live. Content is addressed by its hash, so equal bytes are stored once."""

import io
import os
import shutil
import stat
import time
from pathlib import Path
from typing import BinaryIO, Protocol

from sqlalchemy import select

from mediastudio.errors import StudioError
from mediastudio.settings import DATABASE_ASSET_LIMIT, Settings
from mediastudio.store.database import Database
from mediastudio.store.tables import asset_bytes


class AssetStore(Protocol):
    def put(self, sha256: str, staged: Path) -> None:
        """Takes the bytes of `staged`, which it may move. They are safely on disk on return."""

    def open(self, sha256: str) -> BinaryIO: ...

    def place(self, sha256: str, target: Path) -> None:
        """Makes the bytes a real file at `target`, to be read and not changed."""


class DatabaseStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, sha256: str, staged: Path) -> None:
        row = {"sha256": sha256, "content": staged.read_bytes(), "created_at": time.time()}
        with self._database.write() as db:
            db.execute(asset_bytes.insert().prefix_with("OR IGNORE"), row)

    def open(self, sha256: str) -> BinaryIO:
        with self._database.read() as db:
            content = db.scalar(select(asset_bytes.c.content).where(asset_bytes.c.sha256 == sha256))
        if content is None:
            raise StudioError("asset_missing", "The bytes of this asset are missing from the database.")
        return io.BytesIO(content)

    def place(self, sha256: str, target: Path) -> None:
        target.write_bytes(self.open(sha256).read())


class FileStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, sha256: str, staged: Path) -> None:
        target = self._path(sha256)
        if target.exists():
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with staged.open("rb+") as file:
            os.fsync(file.fileno())
        # `place` links to this file, and an editor must not change the library through the link.
        staged.chmod(stat.S_IRUSR | stat.S_IRGRP | stat.S_IROTH)
        staged.replace(target)
        _sync_folders(target.parent, self._root, self._root.parent)

    def open(self, sha256: str) -> BinaryIO:
        return self._existing(sha256).open("rb")

    def place(self, sha256: str, target: Path) -> None:
        try:
            target.hardlink_to(self._existing(sha256))
        except OSError:  # Some file systems, such as exFAT, have no links.
            shutil.copyfile(self._path(sha256), target)

    def _path(self, sha256: str) -> Path:
        return self._root / sha256[:2] / sha256

    def _existing(self, sha256: str) -> Path:
        if not (path := self._path(sha256)).exists():
            raise StudioError("asset_missing", f"The file of this asset is missing: {path}")
        return path


class Stores:
    """Chooses the store for new bytes. An asset remembers its mode, so the setting may change freely."""

    def __init__(self, database: Database, root: Path, settings: Settings) -> None:
        self._stores: dict[str, AssetStore] = {"data_url": DatabaseStore(database), "local": FileStore(root)}
        self._largest_in_database = {
            "data_url": DATABASE_ASSET_LIMIT,
            "auto": settings.asset_store_auto_threshold_bytes,
            "local": -1,
        }[settings.asset_store_mode]

    def __getitem__(self, mode: str) -> AssetStore:
        return self._stores[mode]

    def mode_for(self, size: int) -> str:
        return "data_url" if size <= self._largest_in_database else "local"


def _sync_folders(*folders: Path) -> None:
    if os.name != "posix":
        return  # Windows cannot open a folder, and journals its renames.
    for folder in folders:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
