"""Operations on the person's own palettes and logo."""

import asyncio
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.library import Library
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.studio.events import Events, LibraryChanged, LooksChanged
from mediastudio.studio.looks.saved_palettes import SavedPalette, SavedPalettes

_LOGO = "saved"  # The id of the logo's one document.


class SavedLooks(NamedTuple):
    palettes: list[SavedPalette]
    logo: Asset | None  # It may be in the trash, from which nothing removes it while it is the logo.


class Looks:
    def __init__(self, database: Database, library: Library, events: Events) -> None:
        self._palettes = SavedPalettes(database)
        self._logos = Documents(database, "logo")
        self._library = library
        self._events = events

    async def saved(self) -> SavedLooks:
        return await asyncio.to_thread(lambda: SavedLooks(self._palettes.all(), self._logo()))

    async def save_palette(self, name: str, colours: str, in_place_of: str | None = None) -> SavedPalette:
        """`colours` is any value of a palette field. A palette of that name is replaced.

        With `in_place_of`, only the palette so named is replaced, and an empty one replaces none.
        """
        saved = await asyncio.to_thread(self._palettes.put, name, colours, in_place_of)
        self._events.send(LooksChanged())
        return saved

    async def remove_palette(self, name: str) -> SavedPalette:
        """What was made with it keeps its colours."""
        removed = await asyncio.to_thread(self._palettes.remove, name)
        self._events.send(LooksChanged())
        return removed

    async def save_logo(self, asset_id: str) -> Asset:
        asset = self._library.records.get(asset_id)
        if asset.kind != "image":
            raise StudioError("unsupported_type", f"A logo is a picture, and {asset.filename} is none.")
        # A document that names an asset keeps it from `gc` and from the emptying of the trash.
        await asyncio.to_thread(self._logos.put, _LOGO, {"asset_id": asset.id}, asset.id)
        if asset.temporary:
            await asyncio.to_thread(self._library.labels.keep, [asset.id])
            self._events.send(LibraryChanged())
        self._events.send(LooksChanged())
        return self._library.records.get(asset_id)

    async def remove_logo(self) -> None:
        """The picture stays in the library."""
        await asyncio.to_thread(self._logos.delete, _LOGO)
        self._events.send(LooksChanged())

    async def logo_to_use(self) -> Asset:
        """The saved logo, which is first taken out of the trash if it is there."""
        if (logo := await asyncio.to_thread(self._logo)) is None:
            raise StudioError("asset_not_found", "No logo has been saved.")
        if logo.trashed_at:
            await asyncio.to_thread(self._library.trash.restore, [logo.id])
            self._events.send(LibraryChanged(affects_jobs=True))
            self._events.send(LooksChanged())
        return self._library.records.get(logo.id)

    def _logo(self) -> Asset | None:
        body = self._logos.get(_LOGO)
        return next(iter(self._library.records.with_ids([body["asset_id"]])), None) if body else None
