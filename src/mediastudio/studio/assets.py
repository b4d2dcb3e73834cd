"""Operations on the library. Whatever reads or decodes a file runs in a thread."""

import asyncio
import tempfile
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from mediastudio.library.asset import Asset
from mediastudio.library.library import Library
from mediastudio.library.names import unused_path
from mediastudio.studio.events import AssetChanged, Events

PREVIEW_BYTES = 25_000_000
LINK_SECONDS = 900
LONGEST_SHOWN_SIDE = 8192


class Assets:
    def __init__(self, library: Library, scratch: Path, service_url: str, events: Events) -> None:
        self._library, self._scratch, self._service_url, self._events = library, scratch, service_url, events

    async def get(self, asset_id: str) -> Asset:
        return self._library.records.get(asset_id)

    async def newest(self, kinds: Collection[str] = (), name: str = "") -> list[Asset]:
        return await asyncio.to_thread(self._library.records.newest, kinds, name)

    async def import_file(self, path: Path, filename: str | None = None) -> Asset:
        return await asyncio.to_thread(self._library.intake.import_file, path, filename)

    async def import_bytes(self, content: bytes, filename: str) -> Asset:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            await asyncio.to_thread(Path(folder, "bytes").write_bytes, content)
            return await self.import_file(Path(folder, "bytes"), filename)

    async def import_url(self, url: str) -> Asset:
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = await self._download(url, Path(folder), self._library.intake.largest)
            return await self.import_file(path, PurePosixPath(unquote(urlsplit(url).path)).name or "download")

    async def preview_url(self, url: str) -> bytes:
        """A small PNG of a linked picture or video, which is not kept."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = await self._download(url, Path(folder), PREVIEW_BYTES)
            return await asyncio.to_thread(_preview, path)

    async def set_starred(self, asset_id: str, starred: bool) -> Asset:
        asset = self._library.records.set_starred(asset_id, starred)
        self._events.send(AssetChanged(asset))
        return asset

    async def path(self, asset: Asset) -> Path:
        """A real, well-named file with the asset's bytes, for reading."""
        return await asyncio.to_thread(self._library.files.path, asset)

    async def thumbnail(self, asset: Asset) -> bytes:
        return await asyncio.to_thread(self._library.files.thumbnail, asset)

    async def picture(self, asset: Asset) -> tuple[bytes, int, int]:
        """RGBA pixels as they are meant to be seen, with their width and height."""
        return await asyncio.to_thread(_pixels, await self.path(asset))

    async def waveform(self, asset: Asset) -> bytes:
        return await asyncio.to_thread(self._library.files.waveform, asset)

    async def export(self, asset: Asset, target: Path) -> Path:
        """Replaces `target`, converting if its extension does not fit the bytes."""
        return await asyncio.to_thread(self._library.files.export, asset, target)

    async def export_into(self, asset: Asset, folder: Path) -> Path:
        """Copies under the asset's own name, numbered if that is taken."""
        return await self.export(asset, unused_path(folder, asset.filename))

    async def _download(self, url: str, folder: Path, limit: int) -> Path:
        from mediastudio.net.guard import Guard
        from mediastudio.net.transfers import download

        await download(Guard(self._service_url), url, folder / "link", limit=limit, seconds=LINK_SECONDS)
        return folder / "link"


def _pixels(path: Path) -> tuple[bytes, int, int]:
    from mediastudio.media.images import load_image

    picture = load_image(path, LONGEST_SHOWN_SIDE).convert("RGBA")
    return picture.tobytes(), picture.width, picture.height


def _preview(path: Path) -> bytes:
    from mediastudio.media.probe import probe
    from mediastudio.media.thumbnail import thumbnail

    return thumbnail(path, probe(path))
