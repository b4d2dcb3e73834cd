"""Getting files for a film: from the disk, from the library, or from a drop."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QMenu

from mediastudio.catalog.fields import build_field
from mediastudio.catalog.file_limits import KIND_WORDS
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.films.fields import FileButton
from mediastudio.ui.form.asset_picker import pick_asset
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import OnClick
from mediastudio.ui.widgets.dialogs import choose_file, choose_paths
from mediastudio.ui.widgets.dragging import Source, png_of
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.status_area import StatusArea

if TYPE_CHECKING:
    from mediastudio.studio.films.sources import FilmMaterial

Use = Callable[[Asset], object]

PICTURE_OR_CLIP = ("image", "video")
SOUND = ("audio", "video")
PICTURE = ("image",)

_FIELD_NAMES = {PICTURE_OR_CLIP: "file", SOUND: "audio_url", PICTURE: "image_url"}


class FileChoice:
    def __init__(self, link: StudioLink, status_area: StatusArea) -> None:
        self._link = link
        self._status_area = status_area

    def button(
        self, name: str, kinds: tuple[str, ...], use: Callable[[], Use], remove: OnClick | None = None
    ) -> FileButton:
        """`use` is called as the choice begins, since another shot may be chosen by the time that it ends."""

        def offer() -> None:
            menu = new_menu(made)
            self.add_choices(menu, name, kinds, use())
            if remove:
                menu.addAction("Remove", remove)
            pop_below(menu, made)

        made = FileButton(name, offer)
        made.dropped.connect(lambda sources: self.take(sources[0], kinds, use()))
        return made

    def add_choices(
        self, menu: QMenu, name: str, kinds: tuple[str, ...], use: Use, lead: str = "From"
    ) -> None:
        async def browse() -> None:
            if path := await choose_file(self._status_area, name, kinds):
                self.take(path, kinds, use)

        async def pick() -> None:
            if asset := await self.pick(name, kinds):
                self.take(asset.id, kinds, use)

        menu.addAction(f"{lead} this computer…", lambda: self._status_area.attempt(browse))
        menu.addAction(f"{lead} the library…", lambda: self._status_area.attempt(pick))

    def take(self, source: Source, kinds: Sequence[str], use: Use) -> None:
        async def bring_in() -> None:
            if (material := await self.gather([source])) is None:
                return
            for failure in material.failures:
                raise failure.error
            if not material.assets or material.assets[0].kind not in kinds:
                raise StudioError(
                    "unsupported_type", f"This takes {' or '.join(KIND_WORDS[kind] for kind in kinds)}."
                )
            self._status_area.drop_refusal()
            use(material.assets[0])

        self._status_area.attempt(bring_in)

    async def pick(self, name: str, kinds: tuple[str, ...]) -> Asset | None:
        field = build_field(_FIELD_NAMES[kinds], {"type": "string", "title": name})
        return await pick_asset(self._status_area, self._link, field, kinds=kinds)

    async def browse(self) -> list[Path]:
        title = "Pictures, clips, music or a script"
        kinds = ("image", "video", "audio", "document", "table", "subtitles")
        return await choose_paths(self._status_area, title, QFileDialog.FileMode.ExistingFiles, kinds=kinds)

    async def gather(self, sources: Sequence[Source]) -> "FilmMaterial | None":
        """None if the person stops it."""
        studio = self._link.studio
        named: list[Path | str] = []
        for source in sources:
            if isinstance(source, QImage):
                png = await asyncio.to_thread(png_of, source)
                named.append((await self._link.run(studio.assets.import_bytes(png, "pasted.png"))).id)
            else:
                named.append(source)
        return await self._status_area.run(
            "Importing", lambda progress: self._link.run(studio.film_sources.gather(named, progress))
        )
