"""Importing files, folders, links and the clipboard into the library."""

import asyncio
import functools
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog

from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.studio.batch import Outcome, Progress, for_each
from mediastudio.ui.library.browser import AssetBrowser
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.dialogs import choose_paths
from mediastudio.ui.widgets.dragging import Source, png_of, sources_in

_IMPORTED_KINDS = ("image", "video", "audio", "document", "subtitles")


class Importer:
    def __init__(self, link: StudioLink, browser: AssetBrowser) -> None:
        self._run = link.run
        self._studio = link.studio
        self._browser = browser
        self._status_area = browser.status_area
        self.imports_under_way = 0

    def import_files(self) -> None:
        spawn(self._choose("Import files", QFileDialog.FileMode.ExistingFiles, _IMPORTED_KINDS))

    def import_folder(self) -> None:
        spawn(self._choose("Import a folder", QFileDialog.FileMode.Directory))

    def paste(self) -> None:
        mime = QGuiApplication.clipboard().mimeData()
        if mime and (sources := sources_in(mime)):
            self.take(sources)
        elif mime and (text := mime.text().strip()):
            self.take([text])
        else:
            self._status_area.say("The clipboard holds no file, picture, link or text.")

    def take(self, sources: Sequence[Source]) -> None:
        if all(isinstance(source, str) and is_asset_id(source) for source in sources):
            self._status_area.say("That is in the library already.")
        else:
            spawn(self._import(sources))

    async def _choose(self, title: str, mode: QFileDialog.FileMode, kinds: Sequence[str] = ()) -> None:
        if paths := await choose_paths(self._browser, title, mode, kinds=kinds):
            await self._import(paths)

    async def _import(self, sources: Sequence[Source]) -> None:
        view_state = self._browser.view_state()
        self.imports_under_way += 1
        try:
            importing = functools.partial(self._import_sources, sources)
            outcome = await self._status_area.run("Importing", importing, "Stopped. What was imported stays.")
        finally:
            self.imports_under_way -= 1
        if outcome is None:
            return
        done, failures = outcome
        # A long import must not take the selection from someone who has gone on working.
        has_moved_on = self._browser.view_state() != view_state
        showing = ("Show", lambda: spawn(self._browser.reveal(*done))) if done and has_moved_on else None
        self._status_area.report(_import_summary(outcome), failures, showing)
        if done and not has_moved_on:
            await self._browser.reveal(*done)

    async def _import_sources(self, sources: Sequence[Source], progress: Progress) -> Outcome[Asset]:
        if paths := [source for source in sources if isinstance(source, Path)]:
            return await self._run(self._studio.assets.import_paths(paths, progress))
        named = [(source[:60] if isinstance(source, str) else "a picture", source) for source in sources]
        return await for_each(named, lambda source, _report: self._import_pasted(source), progress)

    async def _import_pasted(self, source: Source) -> Asset:
        assets = self._studio.assets
        if isinstance(source, QImage):
            png = await asyncio.to_thread(png_of, source)
            return await self._run(assets.import_bytes(png, "pasted.png"))
        text = str(source)
        if _is_link(text):
            return await self._run(assets.import_url(text))
        return await self._run(assets.import_encoded(text, "text", "pasted"))


def _is_link(text: str) -> bool:
    return text[:8].lower().startswith(("https://", "http://", "data:")) and len(text.split()) == 1


def _import_summary(outcome: Outcome[Asset]) -> str:
    done, failures = outcome
    if len(done) == 1:
        return f"Imported {done[0].filename}. {done[0].note or ''}".strip()
    if done:
        return f"Imported {counted(len(done), 'file')}."
    return "" if failures else "There are no files there."
