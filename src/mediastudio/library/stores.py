"""Where assets' bytes live. Content is addressed by its hash, so equal bytes are stored once."""

import base64
import io
import shutil
import stat
import threading
import time
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Protocol

from sqlalchemy import LargeBinary, cast, func, select
from sqlalchemy.dialects.sqlite import insert

from mediastudio.errors import StudioError
from mediastudio.library.disk import READ_ONLY, clone_file, sha256_of, sync_file, sync_folders
from mediastudio.settings import DATABASE_ASSET_LIMIT, Settings
from mediastudio.store.database import Database, among
from mediastudio.store.tables import asset_bytes, assets

# Damage can turn a blob into text, which could not then be read at all.
_CONTENT = cast(asset_bytes.c.content, LargeBinary)


class Stored(NamedTuple):
    sha256: str
    size: int
    stored_at: float


class AssetStore(Protocol):
    def put(self, staged: Mapping[str, Path]) -> None:
        """Takes each file, which it may move, under its hash, in place of any bytes that are there.

        The bytes are safely on disk on return.
        """

    def has(self, sha256: str) -> bool: ...

    def open(self, sha256: str) -> BinaryIO: ...

    def place(self, sha256: str, target: Path) -> None:
        """Makes a file at `target` that shares nothing with the store. The bytes are not checked."""

    def file(self, sha256: str) -> Path | None:
        """The store's own file, if it keeps files. It is only to be read, and never to be handed out."""

    def size(self, sha256: str) -> int | None: ...

    def version(self, sha256: str) -> Hashable:
        """A value that changes when the stored file does, or None if the store cannot tell."""

    def data_url(self, sha256: str, mime_type: str) -> str | None:
        """The bytes as a URL that stands alone, from a store whose contents are small enough."""

    def contents(self) -> Iterator[Stored]: ...

    def remove(self, hashes: Collection[str]) -> None: ...


class DatabaseStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, staged: Mapping[str, Path]) -> None:
        new = insert(asset_bytes)
        replacing = new.on_conflict_do_update(
            index_elements=[asset_bytes.c.sha256],
            set_={"content": new.excluded.content},
            where=asset_bytes.c.content != new.excluded.content,
        )
        now = time.time()
        rows = [
            {"sha256": sha256, "content": path.read_bytes(), "created_at": now}
            for sha256, path in staged.items()
        ]
        with self._database.write() as db:
            db.execute(replacing, rows)

    def has(self, sha256: str) -> bool:
        with self._database.read() as db:
            return db.scalar(select(asset_bytes.c.sha256).where(asset_bytes.c.sha256 == sha256)) is not None

    def open(self, sha256: str) -> BinaryIO:
        with self._database.read() as db:
            content = db.scalar(select(_CONTENT).where(asset_bytes.c.sha256 == sha256))
        if content is None:
            raise StudioError("asset_missing", "The bytes of this asset are missing from the database.")
        return io.BytesIO(content)

    def place(self, sha256: str, target: Path) -> None:
        target.write_bytes(self.open(sha256).read())

    def file(self, sha256: str) -> Path | None:
        return None

    def size(self, sha256: str) -> int | None:
        query = select(func.length(asset_bytes.c.content)).where(asset_bytes.c.sha256 == sha256)
        with self._database.read() as db:
            size: int | None = db.scalar(query)
        return size

    def version(self, sha256: str) -> Hashable:
        return None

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
            path.chmod(READ_ONLY)
            try:
                path.replace(target)
            except PermissionError:
                # Windows replaces neither a read-only file nor one that is playing.
                if not target.exists():
                    raise
                if sha256_of(target) != sha256:
                    target.chmod(stat.S_IRUSR | stat.S_IWUSR)
                    path.replace(target)
        sync_folders(*{self._path(sha256).parent for sha256 in staged}, self._root, self._root.parent)

    def has(self, sha256: str) -> bool:
        return self._path(sha256).exists()

    def open(self, sha256: str) -> BinaryIO:
        return self._existing(sha256).open("rb")

    def place(self, sha256: str, target: Path) -> None:
        source = self._existing(sha256)
        if not clone_file(source, target):
            shutil.copyfile(source, target)

    def file(self, sha256: str) -> Path | None:
        return self._path(sha256)

    def size(self, sha256: str) -> int | None:
        with suppress(OSError):
            return self._path(sha256).stat().st_size
        return None

    def version(self, sha256: str) -> Hashable:
        with suppress(OSError):
            status = self._path(sha256).stat()
            return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return None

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
        self._database = database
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
        """Stores the files, and returns the mode of each hash.

        Bytes that are there already are replaced, which costs less than checking them and mends any damage.
        """
        sizes = {sha256: path.stat().st_size for sha256, path in staged.items()}
        with self._database.read() as db:
            in_database = set(
                db.scalars(select(asset_bytes.c.sha256).where(among(asset_bytes.c.sha256, staged)))
            )
            is_marked = among(assets.c.sha256, staged) & assets.c.damage.is_not(None)
            marked = set(db.scalars(select(assets.c.sha256).where(is_marked)))
        modes = {
            sha256: "data_url" if sha256 in in_database else self._mode_for(sha256, size)
            for sha256, size in sizes.items()
        }
        for mode in set(modes.values()):
            self[mode].put({sha256: path for sha256, path in staged.items() if modes[sha256] == mode})
        for sha256 in marked:
            # A file that was already cut short when it was recovered is listed with the wrong size.
            mended = {"damage": None, "mode": modes[sha256], "size": sizes[sha256]}
            with self._database.write() as db:
                db.execute(assets.update().where(assets.c.sha256 == sha256).values(mended))
        return modes

    def _mode_for(self, sha256: str, size: int) -> str:
        return "local" if size > self._largest_in_database or self["local"].has(sha256) else "data_url"
