"""Bringing files into the library, and backing up and verifying all of it."""

import asyncio
import functools
from collections.abc import Callable, Coroutine, Sequence
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.library.names import backup_name
from mediastudio.library.verification import recovered_sentence
from mediastudio.media.progress import Report
from mediastudio.studio.batch import Outcome, Progress, for_each
from mediastudio.ui.keys import with_keys
from mediastudio.ui.library.browser import Browser
from mediastudio.ui.library.verify_dialog import VerifyDialog
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.dialogs import (
    accepted,
    choose_file,
    choose_paths,
    choose_target,
    new_menu,
    pop_below,
)
from mediastudio.ui.widgets.dragging import Source, png_of, sources_in

T = TypeVar("T")


class Transfers:
    def __init__(self, link: StudioLink, browser: Browser) -> None:
        self._run = link.run
        self._studio = link.studio
        self._browser = browser
        self._tasks = browser.tasks
        self.imports_under_way = 0

    def offer(self, anchor: QWidget) -> None:
        menu = new_menu(anchor)
        menu.addAction(with_keys("Files…\tCtrl+O"), self.import_files)
        menu.addAction(with_keys("A folder…\tCtrl+Shift+O"), self.import_folder)
        menu.addAction(with_keys("From the clipboard\tCtrl+V"), self.paste)
        menu.addSeparator()
        menu.addAction("Restore a backup…", self.restore)
        menu.addAction("Back up the library…", self.back_up)
        menu.addAction("Verify the library…", self.verify)
        pop_below(menu, anchor)

    def import_files(self) -> None:
        spawn(self._choose("Import files", QFileDialog.FileMode.ExistingFiles))

    def import_folder(self) -> None:
        spawn(self._choose("Import a folder", QFileDialog.FileMode.Directory))

    def paste(self) -> None:
        mime = QGuiApplication.clipboard().mimeData()
        if mime and (sources := sources_in(mime)):
            self.take(sources)
        elif mime and (text := mime.text().strip()):
            self.take([text])
        else:
            self._tasks.say("The clipboard holds no file, picture, link or text.")

    def take(self, sources: Sequence[Source]) -> None:
        if all(isinstance(source, str) and is_asset_id(source) for source in sources):
            self._tasks.say("That is in the library already.")
        else:
            spawn(self._import(sources))

    def back_up(self) -> None:
        spawn(self._back_up())

    def restore(self) -> None:
        spawn(self._restore())

    def verify(self) -> None:
        spawn(self._verify())

    async def _choose(self, title: str, mode: QFileDialog.FileMode) -> None:
        if paths := await choose_paths(self._browser, title, mode):
            await self._import(paths)

    async def _import(self, sources: Sequence[Source]) -> None:
        viewpoint = self._browser.viewpoint()
        self.imports_under_way += 1
        try:
            importing = functools.partial(self._import_sources, sources)
            outcome = await self._tasks.run("Importing", importing, "Stopped. What was imported stays.")
        finally:
            self.imports_under_way -= 1
        if outcome is None:
            return
        done, failures = outcome
        # A long import must not take the selection from someone who has gone on working.
        has_moved_on = self._browser.viewpoint() != viewpoint
        showing = ("Show", lambda: spawn(self._browser.reveal(*done))) if done and has_moved_on else None
        self._tasks.report(_import_words(outcome), failures, showing)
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
        if _is_link(text := str(source)):
            return await self._run(assets.import_url(text))
        return await self._run(assets.import_encoded(text, "text", "pasted"))

    async def _back_up(self) -> None:
        target = await choose_target(self._browser, "Back up the library", "Zip archive", backup_name())
        if target is None:
            return
        saving = functools.partial(self._studio.exports.back_up, target)
        if saved := await self._run_one("Backing up", saving, "Stopped. No backup was made."):
            words = f"Backed up {counted(saved.assets, 'asset')} to {target}"
            if saved.warning:
                self._tasks.say(f"{words}, but {saved.warning}", ("See which", self.verify), is_trouble=True)
            else:
                self._tasks.say(f"{words}.")

    async def _restore(self) -> None:
        if (archive := await choose_file(self._browser, "Restore a backup")) is None:
            return
        restoring = functools.partial(self._studio.exports.restore, archive)
        stopped = "Stopped. What was restored stays, and restoring again carries on."
        if restored := await self._run_one("Restoring", restoring, stopped):
            self._tasks.say(restored.sentence, is_trouble=bool(restored.damaged))
            self._browser.load()
        await self._run(self._studio.jobs.carry_on())

    async def _verify(self) -> None:
        verifying = functools.partial(self._studio.verification.verify, False)
        found = await self._run_one(
            "Verifying the library", verifying, "Stopped. Some files were not checked."
        )
        if found is None:
            return
        if found.is_whole and not found.unlisted:
            self._tasks.say(found.sentence)
            return
        await accepted(report := VerifyDialog(self._browser, found))
        if report.remedy == "import":
            self.import_files()
        elif report.remedy == "restore":
            self.restore()
        elif report.remedy == "recover":
            await self._recover()

    async def _recover(self) -> None:
        stopped = "Stopped. What was recovered stays."
        recovered = await self._run_one("Recovering", self._studio.verification.recover_unlisted, stopped)
        if recovered is not None:
            self._tasks.say(recovered_sentence(len(recovered)))
        if recovered:
            await self._browser.reveal(*recovered)

    async def _run_one(
        self, title: str, work: Callable[[Report], Coroutine[Any, Any, T]], stopped: str
    ) -> T | None:
        def start(progress: Progress) -> Coroutine[Any, Any, T]:
            return self._run(work(functools.partial(progress, "")))

        return await self._tasks.run(title, start, stopped)


def _is_link(text: str) -> bool:
    return text[:8].lower().startswith(("https://", "http://", "data:")) and len(text.split()) == 1


def _import_words(outcome: Outcome[Asset]) -> str:
    done, failures = outcome
    if len(done) == 1:
        return f"Imported {done[0].filename}. {done[0].note or ''}".strip()
    if done:
        return f"Imported {counted(len(done), 'file')}."
    return "" if failures else "There are no files there."
