"""Where assets' bytes live. Content is addressed by its hash, so equal bytes are stored once."""

import base64
import io
import shutil
import stat
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Protocol

from sqlalchemy import func, select

from mediastudio.errors import StudioError
from mediastudio.library.disk import sync_file, sync_folders
from mediastudio.settings import DATABASE_ASSET_LIMIT, Settings
from mediastudio.store.database import Database, among
from mediastudio.store.tables import asset_bytes

# A placed file is handed out again and again, so an editor must not be able to save over it.
_READ_ONLY = stat.S_IRUSR | stat.S_IRGRP | stat.S_IROTH


class Stored(NamedTuple):
    sha256: str
    size: int
    stored_at: float


class AssetStore(Protocol):
    def put(self, staged: Mapping[str, Path]) -> None:
        """Takes each file, which it may move, under its hash. The bytes are safely on disk on return."""

    def has(self, sha256: str) -> bool: ...

    def open(self, sha256: str) -> BinaryIO: ...

    def place(self, sha256: str, target: Path) -> None:
        """Makes the bytes a real file at `target`, to be read and not changed."""

    def data_url(self, sha256: str, mime_type: str) -> str | None:
        """The bytes as a URL that stands alone, from a store whose contents are small enough."""

    def contents(self) -> Iterator[Stored]: ...

    def remove(self, hashes: Collection[str]) -> None: ...


class DatabaseStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, staged: Mapping[str, Path]) -> None:
        with self._database.write() as db:
            for sha256, path in staged.items():
                row = {"sha256": sha256, "content": path.read_bytes(), "created_at": time.time()}
                db.execute(asset_bytes.insert().prefix_with("OR IGNORE"), row)

    def has(self, sha256: str) -> bool:
        with self._database.read() as db:
            return db.scalar(select(asset_bytes.c.sha256).where(asset_bytes.c.sha256 == sha256)) is not None

    def open(self, sha256: str) -> BinaryIO:
        with self._database.read() as db:
            content = db.scalar(select(asset_bytes.c.content).where(asset_bytes.c.sha256 == sha256))
        if content is None:
            raise StudioError("asset_missing", "The bytes of this asset are missing from the database.")
        return io.BytesIO(content)

    def place(self, sha256: str, target: Path) -> None:
        target.write_bytes(self.open(sha256).read())
        target.chmod(_READ_ONLY)

    def data_url(self, sha256: str, mime_type: str) -> str | None:
        return f"data:{mime_type};base64,{base64.b64encode(self.open(sha256).read()).decode()}"

    def contents(self) -> Iterator[Stored]:
        query = select(asset_bytes.c.sha256, func.length(asset_bytes.c.content), asset_bytes.c.created_at)
        with self._database.read() as db:
            yield from (Stored(*row) for row in db.execute(query))

    def remove(self, hashes: Collection[str]) -> None:
        with self._database.write() as db:
            db.execute(asset_bytes.delete().where(among(asset_bytes.c.sha256, hashes)))
        self._database.shrink()


class FileStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, staged: Mapping[str, Path]) -> None:
        for sha256, path in staged.items():
            (target := self._path(sha256)).parent.mkdir(parents=True, exist_ok=True)
            sync_file(path)
            path.chmod(_READ_ONLY)  # `place` links to this very file.
            path.replace(target)
            sync_folders(target.parent, self._root, self._root.parent)

    def has(self, sha256: str) -> bool:
        return self._path(sha256).exists()

    def open(self, sha256: str) -> BinaryIO:
        return self._existing(sha256).open("rb")

    def place(self, sha256: str, target: Path) -> None:
        try:
            target.hardlink_to(self._existing(sha256))
        except OSError:  # Some file systems, such as exFAT, have no links.
            shutil.copyfile(self._path(sha256), target)

    def data_url(self, sha256: str, mime_type: str) -> str | None:
        return None

    def contents(self) -> Iterator[Stored]:
        for path in self._root.glob(f"??/{'[0-9a-f]' * 64}"):
            yield Stored(path.name, (status := path.stat()).st_size, status.st_mtime)

    def remove(self, hashes: Collection[str]) -> None:
        for path in filter(Path.exists, map(self._path, hashes)):
            path.chmod(stat.S_IRUSR | stat.S_IWUSR)  # Windows does not delete a read-only file.
            with suppress(PermissionError):  # Nor one that is playing, which `gc` sweeps up later.
                path.unlink()

    def _path(self, sha256: str) -> Path:
        return self._root / sha256[:2] / sha256

    def _existing(self, sha256: str) -> Path:
        if not (path := self._path(sha256)).exists():
            raise StudioError("asset_missing", f"The file of this asset is missing: {path}")
        return path


class Stores:
    """Chooses the store for new bytes. An asset remembers its mode, so the setting may change freely."""

    def __init__(self, database: Database, root: Path, settings: Settings) -> None:
        self.by_mode: dict[str, AssetStore] = {"data_url": DatabaseStore(database), "local": FileStore(root)}
        # Held from storing bytes until their row is in, and while removing bytes that no row names.
        self.lock = threading.Lock()
        self._largest_in_database = {
            "data_url": DATABASE_ASSET_LIMIT,
            "auto": settings.asset_store_auto_threshold_bytes,
            "local": -1,
        }[settings.asset_store_mode]

    def __getitem__(self, mode: str) -> AssetStore:
        return self.by_mode[mode]

    def mode_of(self, sha256: str) -> str | None:
        return next((mode for mode, store in self.by_mode.items() if store.has(sha256)), None)

    def put(self, staged: Mapping[str, Path]) -> dict[str, str]:
        """Stores whatever is not stored yet, and returns the mode of each hash."""
        present = {sha256: mode for sha256 in staged if (mode := self.mode_of(sha256))}
        new = {sha256: self._mode_for(path) for sha256, path in staged.items() if sha256 not in present}
        for mode in set(new.values()):
            self[mode].put({sha256: staged[sha256] for sha256 in new if new[sha256] == mode})
        return present | new

    def _mode_for(self, path: Path) -> str:
        return "data_url" if path.stat().st_size <= self._largest_in_database else "local"
