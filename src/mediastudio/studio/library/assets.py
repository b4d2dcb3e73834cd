"""Operations that take assets in and read them. Whatever reads or decodes a file runs in a thread."""

import asyncio
import functools
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.embed import embed
from mediastudio.library.import_sources import DECODERS, Encoding, files_in, from_data_url
from mediastudio.library.library import Library
from mediastudio.library.links import Link
from mediastudio.library.names import clean_name
from mediastudio.library.query import Query
from mediastudio.library.texts import PAGE_BYTES, TextPage
from mediastudio.media.progress import Report, in_thread, unreported
from mediastudio.studio.batch import Outcome, Progress, unwatched
from mediastudio.studio.events import Events, LibraryChanged
from mediastudio.studio.library.batch_import import import_files

PREVIEW_BYTES = 25_000_000
MOST_GLIMPSES = 200
LINK_SECONDS = 900
LONGEST_SHOWN_SIDE = 8192


class Assets:
    def __init__(self, library: Library, scratch: Path, service_url: str, events: Events) -> None:
        self._library = library
        self._scratch = scratch
        self._service_url = service_url
        self._events = events
        self._glimpses: dict[tuple[str, int], bytes] = {}  # The least lately used first.

    @property
    def largest(self) -> int:
        return self._library.writer.largest

    async def get(self, asset_id: str) -> Asset:
        return self._library.records.get(asset_id)

    async def newest(self, kinds: Collection[str] = (), text: str = "", limit: int = 200) -> list[Asset]:
        return await asyncio.to_thread(self._library.search.find, Query(text, tuple(kinds)), limit)

    async def import_file(
        self,
        path: Path,
        filename: str | None = None,
        *,
        owner: str = PERSON,
        any_type: bool = False,
        report: Report = unreported,
        asset_id: str | None = None,
    ) -> Asset:
        """`any_type` is for a model's input, such as a zip of pictures to train on."""
        try:
            taking = functools.partial(self._library.intake.import_file, path, filename, owner, any_type)
            return await in_thread(lambda checked: taking(checked, asset_id), report)
        finally:
            self._events.send(LibraryChanged())

    async def import_paths(self, paths: Sequence[Path], progress: Progress = unwatched) -> Outcome[Asset]:
        """Imports files, and what folders hold. If it is canceled, those already imported stay."""

        def find(report: Report) -> list[Path]:
            found = []
            for path in files_in(paths, but=self._scratch.parent):
                report(0)
                found.append(path)
            return found

        files = await in_thread(find, functools.partial(progress, "Looking for files"))
        return await import_files(
            self._library.intake,
            files,
            progress,
            lambda: self._events.send(LibraryChanged()),
            folders=set(paths),
        )

    async def import_bytes(self, content: bytes, filename: str, *, owner: str = PERSON) -> Asset:
        self._library.writer.check_size(filename := clean_name(filename, ""), len(content), owner)
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = Path(folder, filename)  # Messages call a file by its name.
            await asyncio.to_thread(path.write_bytes, content)
            return await self.import_file(path, owner=owner)

    async def import_encoded(
        self, text: str, encoding: Encoding, filename: str, *, owner: str = PERSON
    ) -> Asset:
        return await self.import_bytes(
            await asyncio.to_thread(DECODERS[encoding], text), filename, owner=owner
        )

    async def import_url(
        self,
        url: str,
        filename: str = "",
        *,
        owner: str = PERSON,
        limit: int = 2**62,
        seconds: float = LINK_SECONDS,
    ) -> Asset:
        """Imports from a public https link, or from a `data:` URL."""
        if url.lstrip().lower().startswith("data:"):
            return await self.import_bytes(await asyncio.to_thread(from_data_url, url), filename, owner=owner)
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            limit = min(limit, self._library.writer.largest_for(owner))
            path = await self._download(url, Path(folder), limit, seconds, owner)
            name = filename or PurePosixPath(unquote(urlsplit(url).path)).name or "download"
            return await self.import_file(path.replace(path.with_name(clean_name(name, ""))), owner=owner)

    async def preview_url(self, url: str) -> bytes:
        """A thumbnail of a linked picture or video, which is not kept."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = await self._download(url, Path(folder), PREVIEW_BYTES, LINK_SECONDS, PERSON)
            return await asyncio.to_thread(_preview, path)

    async def path(self, asset: Asset) -> Path:
        """A real, well-named copy to hand out. Nothing that is done to it can change the library."""
        return await in_thread(functools.partial(self._library.files.copy, asset))

    async def reading_path(self, asset: Asset) -> Path:
        """A file for our own players and decoders. It may be the stored one, so it is never handed out."""
        return await asyncio.to_thread(self._library.files.playable, asset)

    async def checked_path(self, asset: Asset) -> Path:
        """Like `reading_path`, once all of the bytes match their hash: for a model or an upload."""
        return await in_thread(functools.partial(self._library.files.path, asset))

    async def thumbnail(self, asset: Asset) -> bytes:
        return await asyncio.to_thread(self._library.files.thumbnail, asset)

    async def glimpse(self, asset: Asset, most_bytes: int) -> bytes:
        """A JPEG of the thumbnail, as small as it takes."""
        if (picture := self._glimpses.pop(key := (asset.sha256, most_bytes), None)) is None:
            picture = await asyncio.to_thread(_glimpse, await self.thumbnail(asset), most_bytes)
        self._glimpses[key] = picture
        if len(self._glimpses) > MOST_GLIMPSES:
            del self._glimpses[next(iter(self._glimpses))]
        return picture

    async def picture(self, asset: Asset) -> tuple[bytes, int, int]:
        """RGBA pixels as they are meant to be seen, with their width and height."""
        return await asyncio.to_thread(_pixels, await self.reading_path(asset))

    async def waveform(self, asset: Asset) -> bytes:
        return await asyncio.to_thread(self._library.files.waveform, asset)

    async def inline_text(self, asset: Asset) -> str | None:
        """Its own or its extracted text, or None if that is over the inline budget."""
        return await asyncio.to_thread(self._library.texts.inline, asset)

    async def text_preview(self, asset: Asset) -> TextPage:
        return await asyncio.to_thread(self._library.texts.preview, asset)

    async def text_page(self, asset: Asset, offset: int = 0, size: int = PAGE_BYTES) -> TextPage:
        return await asyncio.to_thread(self._library.texts.page, asset, offset, size)

    async def links(self, found: Sequence[Asset]) -> list[Link]:
        links = self._library.links
        return (
            await asyncio.to_thread(links.issue_all, found)
            if links.needs_writing(found)
            else links.issue_all(found)
        )

    async def follow_link(self, path: str) -> Asset:
        return self._library.links.follow(path)

    async def embed(self, asset: Asset, link: str = "") -> str:
        """Markdown that shows the asset. It holds small media itself, or else points at `link` or a copy."""
        store = self._library.stores[asset.mode]
        source = None
        if asset.kind in ("image", "audio", "video"):
            await asyncio.to_thread(self._library.integrity.require_playable, asset)
            source = await asyncio.to_thread(store.data_url, asset.sha256, asset.info.mime_type)
        return embed(asset, link or source or (await self.path(asset)).as_uri(), source)

    async def _download(self, url: str, folder: Path, limit: int, seconds: float, owner: str) -> Path:
        from mediastudio.net.guard import Guard
        from mediastudio.net.transfers import download

        # The service may be on loopback, and an agent's link must not borrow that trust.
        guard = Guard(self._service_url if owner == PERSON else None)
        await download(guard, url, folder / "link", limit=limit, seconds=seconds)
        return folder / "link"


def _pixels(path: Path) -> tuple[bytes, int, int]:
    from mediastudio.media.images import load_image

    picture = load_image(path, LONGEST_SHOWN_SIDE).convert("RGBA")
    return picture.tobytes(), picture.width, picture.height


def _preview(path: Path) -> bytes:
    from mediastudio.media.probe import probe
    from mediastudio.media.thumbnail import thumbnail

    return thumbnail(path, probe(path))


def _glimpse(thumbnail: bytes, most_bytes: int) -> bytes:
    from mediastudio.media.thumbnail import shrunk

    return shrunk(thumbnail, most_bytes)
