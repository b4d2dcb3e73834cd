"""The library as a drive of paths, which is how clients of the hosted service name files."""

import re
import unicodedata
from collections.abc import Generator, Sequence
from pathlib import PurePosixPath
from typing import Any

from sqlalchemy import select

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.family import keep
from mediastudio.library.names import has_controls
from mediastudio.library.records import AssetRecords, seen_by
from mediastudio.store.database import Database, among
from mediastudio.store.tables import assets

TEMPORARY = "tmp/"
UPLOADS = "tmp/uploads/"
LONGEST_PATH = 400

# An asset's id, or the path that it has until it is moved, which still finds it afterwards.
_BY_ID = re.compile(r"(?:(?:library|tmp/uploads|tmp/media/\w+)/)?(ast_[0-9a-f]{16})(?:\.\w+)?")
_LOCAL = re.compile(r"[/~]|[a-z]:[/\\]|file:|.*\\|(.*/)?\.\.?(/|$)", re.IGNORECASE)


def path_of(asset: Any) -> str:
    """The path of an asset, or of its row. An asset leaves `tmp/` once anyone keeps it."""
    if asset.path and asset.path.startswith(TEMPORARY) == asset.temporary:
        return str(asset.path)
    folder = "library/" if not asset.temporary else f"tmp/media/{asset.job_id}/" if asset.job_id else UPLOADS
    return f"{folder}{asset.id}{PurePosixPath(asset.filename).suffix}"


def clean_path(text: str) -> str:
    """A path in its normal form, in which a folder ends with a slash. A path on the disk is refused."""
    path = unicodedata.normalize("NFC", text.strip().removeprefix("drive://").strip())
    if _LOCAL.match(path) or "://" in path:
        advice = (
            "Tools take no local paths: bring a file in with library__create_media or drive__create_upload."
        )
        raise StudioError("invalid_path", f"{path[:80]} is not a path in the library. {advice}")
    if len(path) > LONGEST_PATH or has_controls(path):
        raise StudioError(
            "invalid_path", f"A path has at most {LONGEST_PATH} characters, and no control characters."
        )
    return re.sub("/+", "/", path)


def free_to_use(path: str) -> str:
    if _BY_ID.fullmatch(path):
        raise StudioError("invalid_path", f"{path} has the form of an asset's own path. Choose another name.")
    return path


class DrivePaths:
    """These methods block. `viewer` is the agent whose temporary files alone are seen, or None for all."""

    def __init__(self, database: Database, records: AssetRecords) -> None:
        self._database = database
        self._records = records

    def find(self, name: str, viewer: str | None) -> Asset:
        """The asset with this id or path. One that may not be seen is reported as not existing."""
        path = clean_path(name)
        named = assets.c.id == match[1] if (match := _BY_ID.fullmatch(path)) else assets.c.path == path
        if found := self._records.where(named, assets.c.trashed_at.is_(None), seen_by(viewer)):
            return max(found, key=lambda asset: (asset.owner == viewer, asset.number))
        raise StudioError("asset_not_found", f"The library has no {path[:80]}. library__search finds assets.")

    def under(
        self, folder: str, viewer: str | None, before: int | None = None
    ) -> Generator[tuple[int, str], None, None]:
        """The number and the path of each asset below a folder, the newest first."""
        columns = (assets.c[name] for name in ("number", "id", "path", "temporary", "job_id", "filename"))
        query = select(*columns).where(assets.c.trashed_at.is_(None), seen_by(viewer))
        if folder:
            query = query.where(assets.c.temporary == folder.startswith(TEMPORARY))
        if folder and not folder.startswith((TEMPORARY, "library/")):
            query = query.where(assets.c.path.is_not(None))
        if before is not None:
            query = query.where(assets.c.number < before)
        with self._database.read() as db:
            for row in db.execute(query.order_by(assets.c.number.desc())):
                if (path := path_of(row)).startswith(folder):
                    yield row.number, path

    def move(self, moves: Sequence[tuple[Asset, str]], viewer: str | None) -> None:
        """Gives each asset its new path. An asset that had that path loses it, and is still found by id."""
        if stays := [asset for asset, path in moves if path.startswith(TEMPORARY) and not asset.temporary]:
            raise StudioError("invalid_path", f"{stays[0].filename} is kept, and cannot go back under tmp/.")
        with self._database.write() as db:
            taken = among(assets.c.path, [path for _, path in moves])
            db.execute(assets.update().where(taken, seen_by(viewer)).values(path=None))
            for asset, path in moves:
                chosen = None if _BY_ID.fullmatch(path) else path
                db.execute(assets.update().where(assets.c.id == asset.id).values(path=chosen))
            keep(db, [asset.id for asset, path in moves if not path.startswith(TEMPORARY)])
