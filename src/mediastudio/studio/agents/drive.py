"""Operations on the library as one agent may see it."""

import asyncio
import itertools
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mediastudio.agents.roster import Agent
from mediastudio.backends.models import Model
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.drive_paths import clean_path, free_to_use, path_of
from mediastudio.library.library import Library
from mediastudio.studio.events import Events, LibraryChanged
from mediastudio.studio.library.assets import Assets

MOST_MOVED = 1000
LARGEST_FETCH = 200_000_000  # For a model's input.
FETCH_SECONDS = 120


class DriveFolder(NamedTuple):
    files: list[Asset]
    folders: list[str]


def can_see(agent: Agent, asset: Asset) -> bool:
    return not asset.trashed_at and (not asset.temporary or agent.limited_to in (None, asset.owner))


class AgentDrive:
    def __init__(self, library: Library, assets: Assets, events: Events) -> None:
        self._library = library
        self._paths = library.paths
        self._assets = assets
        self._events = events

    async def find(self, agent: Agent, name: str) -> Asset:
        """The asset that `name` stands for, which is an id, a path or a live link of ours."""
        with suppress(ValueError):  # Not even a URL.
            url = urlsplit(name)
            if url.hostname in ("127.0.0.1", "localhost") and url.path.startswith("/assets/"):
                return self._library.links.follow(quote(unquote(url.path)))
        return self._paths.find(name, agent.limited_to)

    async def listing(
        self, agent: Agent, prefix: str, recursive: bool, before: int | None, limit: int
    ) -> DriveFolder:
        """A page of the files under a folder. Its inner folders come only with the first page."""
        folder = _as_folder(prefix)

        def read() -> DriveFolder:
            numbers: list[int] = []
            inner: set[str] = set()
            with closing(self._paths.under(folder, agent.limited_to, before)) as rows:
                for number, path in rows:
                    head, is_deeper, _ = path.removeprefix(folder).partition("/")
                    if is_deeper and not recursive:
                        if before is None:
                            inner.add(f"{folder}{head}/")
                    elif len(numbers) < limit:
                        numbers.append(number)
                    elif recursive or before is not None:
                        break
            return DriveFolder(self._library.records.with_numbers(numbers)[::-1], sorted(inner))

        return await asyncio.to_thread(read)

    async def move(self, agent: Agent, source: str, target: str) -> list[Asset]:
        """Moves a file, or all that a folder holds if `source` ends with a slash."""
        target = free_to_use(clean_path(target))
        if source.strip().endswith("/"):
            moves = await asyncio.to_thread(self._folder_moves, agent, _as_folder(source), _as_folder(target))
        else:
            asset = await self._file(agent, source)
            moves = [(asset, clean_path(target + asset.filename) if target[-1:] in ("", "/") else target)]
        names_it = not source.strip().endswith("/") and target[-1:] not in ("", "/")
        return await self._carry_out(agent, moves, names_it)

    async def receive(self, agent: Agent, file: Path, asset_id: str, kind: str, path: str | None) -> Asset:
        """Takes in an upload, under the id and the path that its ticket promised."""
        found = (await asyncio.to_thread(self._library.sniffer.identify, file, file.name)).kind
        # One container may hold either, so only its content tells sound from video.
        if kind in ("image", "audio", "video") and found != kind and {found, kind} != {"audio", "video"}:
            raise StudioError("wrong_type", f"The ticket is for {kind}, and these bytes are not that.")
        asset = await self._assets.import_file(file, owner=agent.name, asset_id=asset_id)
        return (await self._carry_out(agent, [(asset, path)], renames=False))[0] if path else asset

    async def fetch(self, agent: Agent, url: str, filename: str, limit: int) -> Asset:
        """Imports from a public https link, or from a `data:` URL."""
        return await self._assets.import_url(
            url, filename, owner=agent.name, limit=limit, seconds=FETCH_SECONDS
        )

    async def input_for(self, agent: Agent, model: Model, value: str) -> Asset | None:
        """The asset for a model's file field. None for a link that the hosted service fetches by itself."""
        scheme = value.strip().lower().partition(":")[0]
        return None if scheme == "https" and not model.is_local else await self.bring(agent, value)

    async def bring(self, agent: Agent, value: str) -> Asset:
        """The asset that `value` names. A link is fetched into the library."""
        scheme = value.strip().lower().partition(":")[0]
        if scheme in ("https", "data") or (scheme == "http" and "/assets/ast_" not in value):
            return await self.fetch(agent, value, "", LARGEST_FETCH)
        return await self.find(agent, value)

    async def _file(self, agent: Agent, name: str) -> Asset:
        try:
            return await self.find(agent, name)
        except StudioError as error:
            if error.code == "asset_not_found" and (await self.listing(agent, name, True, None, 1)).files:
                advice = f"To move all that it holds, end it with a slash: {_as_folder(name)}"
                raise StudioError(error.code, f"{name} is a folder. {advice}") from None
            raise

    async def _carry_out(self, agent: Agent, moves: list[tuple[Asset, str]], renames: bool) -> list[Asset]:
        await asyncio.to_thread(self._move, agent, moves, renames)
        self._events.send(LibraryChanged())
        return self._library.records.with_ids([asset.id for asset, _ in moves])

    def _folder_moves(self, agent: Agent, folder: str, target: str) -> list[tuple[Asset, str]]:
        with closing(self._paths.under(folder, agent.limited_to)) as rows:
            numbers = [number for number, _ in itertools.islice(rows, MOST_MOVED + 1)]
        if not numbers:
            raise StudioError("asset_not_found", f"There is nothing under {folder}.")
        if len(numbers) > MOST_MOVED:
            raise StudioError("too_large", f"At most {MOST_MOVED:,} files can be moved at once.")
        found = self._library.records.with_numbers(numbers)
        return [(asset, clean_path(target + path_of(asset).removeprefix(folder))) for asset in found]

    def _move(self, agent: Agent, moves: list[tuple[Asset, str]], renames: bool) -> None:
        self._paths.move(moves, agent.limited_to)
        for asset, path in moves if renames else ():
            # What the person named stays so named in the window.
            if asset.owner == agent.name and asset.id not in (name := PurePosixPath(path).name):
                self._library.labels.rename(asset, name)


def _as_folder(text: str) -> str:
    path = "" if text.strip() == "/" else clean_path(text).removesuffix("/")
    return f"{path}/" if path else ""
