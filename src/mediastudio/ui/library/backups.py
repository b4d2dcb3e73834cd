"""Backing up, restoring and verifying the whole library."""

import functools
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from mediastudio.library.amounts import counted
from mediastudio.library.names import backup_name
from mediastudio.library.verification import recovered_sentence
from mediastudio.media.progress import Report
from mediastudio.ui.library.browser import AssetBrowser
from mediastudio.ui.library.verify_dialog import VerifyDialog
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.dialogs import accepted, choose_file, choose_target

T = TypeVar("T")


class BackupActions:
    def __init__(self, link: StudioLink, browser: AssetBrowser, import_files: Callable[[], None]) -> None:
        self._run = link.run
        self._studio = link.studio
        self._browser = browser
        self._status_area = browser.status_area
        self._import_files = import_files

    def back_up(self) -> None:
        spawn(self._back_up())

    def restore(self) -> None:
        spawn(self._restore())

    def verify(self) -> None:
        spawn(self._verify())

    async def _back_up(self) -> None:
        target = await choose_target(self._browser, "Back up the library", "Zip archive", backup_name())
        if target is None:
            return
        saving = functools.partial(self._studio.exports.back_up, target)
        if saved := await self._run_with_progress("Backing up", saving, "Stopped. No backup was made."):
            words = f"Backed up {counted(saved.assets, 'asset')} to {target}"
            if saved.warning:
                self._status_area.say(
                    f"{words}, but {saved.warning}", ("See which", self.verify), is_warning=True
                )
            else:
                self._status_area.say(f"{words}.")

    async def _restore(self) -> None:
        if (archive := await choose_file(self._browser, "Restore a backup", kinds=("backup",))) is None:
            return
        restoring = functools.partial(self._studio.exports.restore, archive)
        stopped = "Stopped. What was restored stays, and restoring again carries on."
        if restored := await self._run_with_progress("Restoring", restoring, stopped):
            self._status_area.say(restored.sentence, is_warning=bool(restored.damaged))
            self._browser.load()
        await self._run(self._studio.jobs.carry_on())

    async def _verify(self) -> None:
        self._status_area.dismiss()  # An earlier check's "nothing is damaged" may no longer hold.
        verification = self._studio.verification
        found = await self._run_with_progress(
            "Verifying the library",
            lambda report: verification.verify(report=report),
            "Stopped. Some files were not checked.",
        )
        if found is None:
            return
        if found.is_whole and not found.unlisted:
            self._status_area.say(found.sentence)
            return
        report = VerifyDialog(self._browser, found)
        await accepted(report)
        if report.remedy == "import":
            self._import_files()
        elif report.remedy == "restore":
            self.restore()
        elif report.remedy == "recover":
            await self._recover()

    async def _recover(self) -> None:
        stopped = "Stopped. What was recovered stays."
        recovered = await self._run_with_progress(
            "Recovering", self._studio.verification.recover_unlisted, stopped
        )
        if recovered is not None:
            self._status_area.say(recovered_sentence(len(recovered)))
        if recovered:
            await self._browser.reveal(*recovered)

    async def _run_with_progress(
        self, title: str, work: Callable[[Report], Coroutine[Any, Any, T]], stopped: str
    ) -> T | None:
        return await self._status_area.run_single(title, lambda report: self._run(work(report)), stopped)
