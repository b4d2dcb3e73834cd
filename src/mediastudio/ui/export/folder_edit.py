"""The folder to export to, typed or browsed for, and remembered."""

from contextlib import suppress
from pathlib import Path, PurePath

from PySide6.QtCore import QSettings, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from mediastudio.ui.studio_link import spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import choose_paths
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.layout import row

NEVER_OVERWRITES = "Nothing is overwritten: a name that is taken gets a number."


class FolderEdit(QWidget):
    def __init__(self, window_settings: QSettings) -> None:
        super().__init__()
        self.edit = line_edit("Folder")
        self._window_settings = window_settings
        usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation)
        self.edit.setText(str(window_settings.value("export_folder", usual or Path.home())))
        row(self.edit, button("Browse…", lambda: spawn(self._browse())), on=self)

    def take(self) -> Path:
        folder = self._typed()
        self._window_settings.setValue("export_folder", str(folder))
        return folder

    def _typed(self) -> Path:
        folder = Path(self.edit.text().strip().strip("\"'"))
        with suppress(RuntimeError):  # As in a shell, `~drafts` is a plain name if there is no such user.
            folder = folder.expanduser()
        return Path.home() / folder

    async def _browse(self) -> None:
        for folder in await choose_paths(
            self, "Export to", QFileDialog.FileMode.Directory, str(self._typed())
        ):
            self.edit.setText(str(folder))


def typed_file_name(edit: QLineEdit, if_empty: str = "") -> PurePath:
    """A slash becomes a hyphen, so that the name cannot lead out of the chosen folder."""
    return PurePath(edit.text().strip().replace("/", "-") or if_empty)
