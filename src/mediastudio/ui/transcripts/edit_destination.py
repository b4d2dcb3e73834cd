"""Where an edit or a clip goes, which is a folder or the library, and sending it there."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog

from mediastudio.cuts.output import EditOutput
from mediastudio.library.asset import Asset
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.export.folder_edit import FolderEdit, typed_file_name
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.notice import open_folder_offer
from mediastudio.ui.widgets.status_area import StatusArea


class EditOrder(NamedTuple):
    output: EditOutput
    folder: Path | None  # With none, it goes into the library.
    stem: str


class EditDestination:
    """The fields and the buttons that a dialog lays out. Either of the two that make something accepts it."""

    def __init__(self, dialog: QDialog, name: str, window_settings: QSettings) -> None:
        self._dialog = dialog
        self._usual_name = name
        self._is_for_library = False
        self.name = line_edit("Name")
        self.name.setText(name)
        self.folder = FolderEdit(window_settings)
        self.problem = WrappingLabel(role="error")
        self.library_button = button("Add to the library", self._choose_library)
        self.export_button = button("Export", dialog.accept, "accent")
        self.buttons = row(None, button("Cancel", dialog.reject), self.library_button, self.export_button)
        self.export_button.setDefault(True)

    @property
    def typed_format(self) -> str:
        return typed_file_name(self.name).suffix.lower().removeprefix(".")

    def show_problem(self, problem: str) -> None:
        """Nothing can be made while there is one."""
        self.problem.say(problem)
        self.library_button.setEnabled(not problem)
        self.export_button.setEnabled(not problem)

    def order(self, output: EditOutput) -> EditOrder:
        typed = typed_file_name(self.name, if_empty=self._usual_name)
        return EditOrder(
            output=output,
            folder=None if self._is_for_library else self.folder.take(),
            stem=typed.stem if self.typed_format == output.format else typed.name,
        )

    def _choose_library(self) -> None:
        self._is_for_library = True
        self._dialog.accept()


async def carry_out(
    order: EditOrder,
    status_area: StatusArea,
    link: StudioLink,
    recording: Asset,
    transcript: Transcript,
    show_asset: Callable[[Asset], object],
) -> None:
    exports = link.studio.edit_exports
    output = order.output
    if order.folder is None:
        made = await status_area.run_single(
            "Rendering", lambda report: link.run(exports.make(recording, transcript, output, report))
        )
        if made:
            status_area.say(f"{made.filename} is in the library.", ("Show", lambda: show_asset(made)))
        return
    target = await link.run(exports.free_target(order.folder, order.stem, output))
    saved = await status_area.run_single(
        "Exporting", lambda report: link.run(exports.save(recording, transcript, target, output, report))
    )
    if saved:
        beside = f", with {saved.files[-1].name}" if output.subtitles else ""
        news = f"Saved {saved.files[0]}{beside}. {saved.caution}".strip()
        status_area.say(news, open_folder_offer(order.folder), is_warning=bool(saved.caution))
