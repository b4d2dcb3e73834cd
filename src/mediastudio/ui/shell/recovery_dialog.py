"""Leading the person through the recovery of a lost or damaged database, in place of failing to start."""

import asyncio
from pathlib import Path

from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from mediastudio.errors import explain
from mediastudio.folders import DataFolder
from mediastudio.studio.upkeep.database_recovery import recover_library, recovery_plan
from mediastudio.ui.studio_link import spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import choose_file, fill_dialog
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row


class RecoveryDialog(QDialog):
    """The dialog is accepted once the library can be opened."""

    def __init__(self, parent: QWidget, folder: DataFolder, problem: str) -> None:
        super().__init__(parent)
        self._folder = folder
        self._is_working = False
        self.problem = WrappingLabel(problem)
        self.plan = WrappingLabel(recovery_plan(folder), "muted")
        self.failure = WrappingLabel(role="error")
        self.busy_bar = QProgressBar(textVisible=False, maximum=0)
        self.quit_button = button("Quit", self.reject)
        self.backup_button = button("Recover with a backup…", lambda: spawn(self._choose_backup()))
        self.recover_button = button("Recover", lambda: spawn(self.recover()), "accent")
        self.open_button = button("Open the library", self.accept, "accent")
        buttons = row(self.quit_button, None, self.backup_button, self.recover_button, self.open_button)
        title = "Recover the library"
        fill_dialog(self, title, self.problem, self.plan, self.failure, self.busy_bar, buttons)
        self.busy_bar.hide()
        self.open_button.hide()
        self.recover_button.setFocus()

    async def recover(self, archive: Path | None = None) -> None:
        self.failure.say("")
        self._set_working(is_working=True)
        try:
            # The recovery opens a studio of its own, whose loop must not be the window's.
            outcome = await asyncio.to_thread(lambda: asyncio.run(recover_library(self._folder, archive)))
        except Exception as error:
            self.failure.say(explain(error).message)
            return
        finally:
            self._set_working(is_working=False)
        self.problem.say(outcome)
        for widget in (self.plan, self.backup_button, self.recover_button):
            widget.hide()
        self.open_button.show()
        self.open_button.setFocus()

    def reject(self) -> None:
        if not self._is_working:
            super().reject()

    def close_with_window(self) -> None:
        """Closes even during a recovery, which is safe to repeat. The process waits for its thread."""
        self.done(QDialog.DialogCode.Rejected)

    async def _choose_backup(self) -> None:
        if archive := await choose_file(self, "Choose a backup", kinds=("backup",)):
            await self.recover(archive)

    def _set_working(self, is_working: bool) -> None:
        self._is_working = is_working
        self.busy_bar.setVisible(is_working)
        for each in (self.quit_button, self.backup_button, self.recover_button):
            each.setEnabled(not is_working)
