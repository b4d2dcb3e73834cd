"""Asking how to export a script, and doing it."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.library.amounts import counted
from mediastudio.library.asset import joined_cautions
from mediastudio.library.names import clean_name
from mediastudio.media.formats import FORMAT_NAMES
from mediastudio.ui.export.folder_edit import NEVER_OVERWRITES, FolderEdit, typed_file_name
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import Switch, button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import Combo, line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.notice import open_folder_offer
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.export_options import RECORDING_FORMATS as FORMATS
from mediastudio.voices.export_options import ExportOptions, takes_of
from mediastudio.voices.plan import Plan
from mediastudio.voices.script import Script

_LOUDNESS = {
    -16: "−16 LUFS, podcasts",
    -14: "−14 LUFS, streaming",
    -19: "−19 LUFS, audiobooks",
    -23: "−23 LUFS, broadcast",
}
_SUBTITLES = {"": "None", "srt": "SRT", "vtt": "WebVTT"}


class ScriptExportDialog(QDialog):
    def __init__(self, parent: QWidget, script: Script, caution: str, window_settings: QSettings) -> None:
        super().__init__(parent.window())
        self._window_settings = window_settings
        self.name = line_edit("Name")
        self.folder = FolderEdit(window_settings)
        self.name.setText(script.title)
        self.name.selectAll()
        self.format = Combo("Format", [FORMAT_NAMES[format] for format in FORMATS])
        self.loudness = Combo("Loudness", [*_LOUDNESS.values()])
        self.files = Combo("Files", ["One mix", "A track for each speaker"][: len(script.speakers)])
        self.subtitles = Combo("Subtitles", [*_SUBTITLES.values()])
        self.to_library = Switch("Also add it to the library")
        for combo in self._combos():
            combo.setCurrentIndex(
                min(int(str(window_settings.value(_key(combo), 0, int))), combo.count() - 1)
            )
        for edit in (self.name, self.folder.edit):
            edit.returnPressed.connect(self.accept)
        library_row = row(Label(self.to_library.accessibleName(), "small"), None, self.to_library)
        safe = WrappingLabel(NEVER_OVERWRITES, "muted")
        buttons = row(None, button("Cancel", self.reject), button("Export", self.accept, "accent"))
        fill_dialog(
            self,
            "Export the recording",
            field("Name", self.name),
            field("Folder", self.folder),
            row(field("Format", self.format), field("Loudness", self.loudness)),
            row(field("Files", self.files), field("Subtitles", self.subtitles)),
            library_row,
            safe,
            WrappingLabel(caution, "warning"),
            buttons,
        )

    def choices(self) -> tuple[Path, ExportOptions]:
        """Returns the choices, and remembers them. A typed extension chooses the format."""
        for combo in self._combos():
            self._window_settings.setValue(_key(combo), combo.currentIndex())
        typed = typed_file_name(self.name, if_empty="script")
        has_format = typed.suffix[1:].lower() in FORMATS
        name = typed.name if has_format else f"{typed.name}.{FORMATS[self.format.currentIndex()]}"
        loudness = [*_LOUDNESS][self.loudness.currentIndex()]
        subtitles = [*_SUBTITLES][self.subtitles.currentIndex()]
        options = ExportOptions(
            loudness=loudness,
            tracks=self.files.currentIndex() == 1,
            subtitles=subtitles,
            to_library=self.to_library.isChecked(),
        )
        return self.folder.take() / clean_name(name, ""), options

    def _combos(self) -> tuple[Combo, ...]:
        return self.format, self.loudness, self.files, self.subtitles


async def export_script(
    link: StudioLink, status_area: StatusArea, window_settings: QSettings, script: Script, plan: Plan
) -> None:
    caution = joined_cautions(take.caution for _, take in takes_of(script, plan)) or ""
    dialog = ScriptExportDialog(status_area, script, caution, window_settings)
    if not await accepted(dialog):
        return
    target, options = dialog.choices()
    exports = link.studio.script_exports
    exported = await status_area.run_single(
        "Exporting", lambda report: link.run(exports.save(script, plan, target, options, report))
    )
    if exported:
        first = exported.paths[0]
        others = exported.paths[1:]
        beside = f", with {counted(len(others), 'file')} beside it" if others else ""
        status_area.say(
            f"Saved {first}{beside}, at {exported.loudness:.1f} LUFS. {caution}".strip(),
            open_folder_offer(first.parent),
            is_warning=bool(caution),
        )


def _key(combo: Combo) -> str:
    return f"script_export/{combo.accessibleName().lower()}"
