"""The files that a sheet names. They are looked at to price it, and enter the library only when it runs."""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError, explain
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.library.disk import sha256_of
from mediastudio.library.records import AssetRecords
from mediastudio.media.info import MediaInfo
from mediastudio.store.documents import Documents

_LINK = re.compile(r"https?://", re.IGNORECASE)

# An agent's way to the asset that a name stands for. It raises for one that the agent may not read.
FindAsset = Callable[[str], Awaitable[Asset]]


class SourceFile(NamedTuple):
    name: str  # A path, a link or a file's name in the library, as the person is told of it.
    content: str | None = None  # Its hash. A link that has not been fetched has none.
    info: MediaInfo | None = None
    size: int = 0
    asset: Asset | None = None
    path: Path | None = None
    link: str | None = None

    @classmethod
    def of(cls, asset: Asset) -> "SourceFile":
        return cls(name=asset.filename, content=asset.sha256, info=asset.info, size=asset.size, asset=asset)


class SourceFiles:
    def __init__(
        self, records: AssetRecords, fetched_links: Documents, find: FindAsset | None = None
    ) -> None:
        self._records = records
        self._fetched_links = fetched_links
        self._find = find
        self._assets: dict[str, SourceFile] = {}
        self._paths: dict[Path, tuple[object, SourceFile]] = {}  # Each with the state in which it was read.

    def forget_assets(self) -> None:
        self._assets.clear()

    async def named(self, text: str, folder: Path | None) -> SourceFile:
        name = text.strip()
        if is_link(name) and "/assets/ast_" not in name:
            return self._linked(name)
        if self._find or is_asset_id(name):
            if name not in self._assets:
                self._assets[name] = SourceFile.of(
                    await self._find(name) if self._find else self._records.get(name)
                )
            return self._assets[name]
        if (path := path_named(name, folder)) is None:
            raise StudioError("file_not_found", f"{name[:200]} is no file from the library, and no link.")
        return await self._at(path)

    def remember_link(self, link: str, asset: Asset) -> None:
        """A link is fetched once, so that what was made from it is found again."""
        self._fetched_links.put(link, {"asset_id": asset.id})

    def _linked(self, link: str) -> SourceFile:
        fetched = self._fetched_links.get(link)
        for asset in self._records.with_ids([fetched["asset_id"]]) if fetched else ():
            if not asset.trashed_at:
                return SourceFile.of(asset)._replace(name=link, link=link)
        return SourceFile(name=link, link=link)

    async def _at(self, path: Path) -> SourceFile:
        try:
            if not path.is_file():
                raise StudioError("file_not_found", f"There is no file {path}.")
            status = path.stat()
            state = (status.st_size, status.st_mtime_ns, status.st_ino)
            if path not in self._paths or self._paths[path][0] != state:
                self._paths[path] = state, await asyncio.to_thread(_read, path, status.st_size)
        except (OSError, ValueError) as error:
            raise StudioError(
                "file_error", f"Cannot read {str(path)[:300]}: {explain(error).message}"
            ) from error
        file = self._paths[path][1]
        copies = (asset for asset in self._records.with_content(str(file.content)) if not asset.trashed_at)
        return file._replace(asset=next((asset for asset in copies if not asset.damage), None))


def is_link(name: str) -> bool:
    return bool(_LINK.match(name))


def path_named(text: str, folder: Path | None) -> Path | None:
    """The path in a cell or a field. None if it is relative, with no folder to start from."""
    path = Path(os.path.expanduser(text.strip().strip('"')))  # noqa: PTH111 (Path raises for an unknown ~name)
    return Path(os.path.normpath((folder or Path()) / path)) if folder or path.is_absolute() else None


def _read(path: Path, size: int) -> SourceFile:
    from mediastudio.media.probe import probe

    return SourceFile(name=str(path), content=sha256_of(path), info=probe(path), size=size, path=path)
