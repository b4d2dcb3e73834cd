"""Asking how to export a script, and doing it."""

import dataclasses
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from mediastudio.library.amounts import counted
from mediastudio.library.asset import joined_cautions
from mediastudio.library.names import clean_name
from mediastudio.media.formats import FORMAT_NAMES
from mediastudio.ui.export.folder_edit import NEVER_OVERWRITES, FolderEdit, typed_file_name
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.voices.book_details import BookCover, edit_details
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.export_report_dialog import ExportReportDialog
from mediastudio.ui.widgets.buttons import Chips, Switch, button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import Combo, line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel
from mediastudio.ui.widgets.layout import LayoutItem, column, row, styled
from mediastudio.ui.widgets.notice import open_folder_offer
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.export_options import ACX, FORMATS, RECORDING_FORMATS, ExportOptions, takes_of
from mediastudio.voices.plan import Plan
from mediastudio.voices.script import Script

_RECORDING = "recording"
_M4B = "m4b"
_KINDS = {_RECORDING: "A recording", _M4B: "An M4B audiobook", ACX: "MP3s for ACX"}
_ABOUT_KIND = {
    _RECORDING: "",
    _M4B: "One file with chapters, cover and tags, for audiobook players.",
    ACX: "A folder with an MP3 for each chapter, levelled to ACX's limits.",
}
_NAMES_WIDTH = 230  # A long title must not widen the dialog.
_KIND_KEY = "script_export/book_kind"
_LOUDNESS = {
    -16: "−16 LUFS, podcasts",
    -14: "−14 LUFS, streaming",
    -19: "−19 LUFS, quieter",
    -23: "−23 LUFS, broadcast",
}
# Each is a format, and whether speakers are named in it.
_SUBTITLES = {("", True): "None", ("srt", True): "SRT", ("vtt", True): "WebVTT"}
_UNNAMED_SUBTITLES = {("srt", False): "SRT, no names", ("vtt", False): "WebVTT, no names"}


class ScriptExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        draft: ScriptDraft,
        script: Script,
        caution: str,
        window_settings: QSettings,
    ) -> None:
        """`script` is what is to be exported. Changes to its title, author and cover go to `draft` too."""
        super().__init__(parent.window())
        self.script = script
        self._link = link
        self._draft = draft
        self._window_settings = window_settings
        self._is_book = any(line.role == "heading" for line in script.lines)
        self._subtitles = _SUBTITLES | (_UNNAMED_SUBTITLES if len(script.speakers) > 1 else {})
        self.kinds = Chips(_KINDS, self._show_kind)
        if self._is_book:
            last_kind = str(window_settings.value(_KIND_KEY, _M4B))
            self.kinds.buttons[last_kind if last_kind in _KINDS else _M4B].setChecked(True)
        self._about_kind = WrappingLabel(role="muted")
        self.cover = BookCover(link)
        self.title = ElidedLabel()
        self.author = ElidedLabel(role="muted")
        for label in (self.title, self.author):
            label.setMaximumWidth(_NAMES_WIDTH)
        self.details_button = button("Change…", lambda: spawn(self._change_details()))
        self.details_button.setAccessibleName("Change the title, author and cover")
        self.name = line_edit("Name")
        self.folder = FolderEdit(window_settings)
        self.name.setText(script.title)
        self.name.selectAll()
        self.format = Combo("Format", [FORMAT_NAMES[format] for format in RECORDING_FORMATS])
        self.loudness = Combo("Loudness", [*_LOUDNESS.values()])
        self.files = Combo("Files", ["One mix", "A track for each speaker"][: len(script.speakers)])
        self.subtitles = Combo("Subtitles", [*self._subtitles.values()])
        self.to_library = Switch("Also add it to the library")
        for combo in self._combos():
            combo.setCurrentIndex(
                min(int(str(window_settings.value(_key(combo), 0, int))), combo.count() - 1)
            )
        for edit in (self.name, self.folder.edit):
            edit.returnPressed.connect(self.accept)

        self._sound_choices = _hideable(field("Format", self.format), field("Loudness", self.loudness))
        self._files_choice = _hideable(field("Files", self.files))
        self._file_choices = _hideable(self._files_choice, field("Subtitles", self.subtitles))
        self._library_choice = _hideable(
            Label(self.to_library.accessibleName(), "small"), None, self.to_library
        )
        names = column(None, self.title, self.author, None, spacing=2)
        details = row(self.cover, names, self.details_button, spacing=12)
        details.setStretch(1, 1)
        fill_dialog(
            self,
            "Export",
            column(self.kinds, self._about_kind),
            details,
            field("Name", self.name),
            field("Folder", self.folder),
            self._sound_choices,
            self._file_choices,
            self._library_choice,
            WrappingLabel(NEVER_OVERWRITES, "muted"),
            WrappingLabel(caution, "warning"),
            row(None, button("Cancel", self.reject), button("Export", self.accept, "accent")),
        )
        self._show_details()
        self._show_kind()
        self.name.setFocus()

    def choices(self) -> tuple[Path, ExportOptions]:
        """Returns the choices, and remembers them. For a recording, a typed extension chooses the format."""
        kind = self.kinds.value
        for combo in self._combos():
            self._window_settings.setValue(_key(combo), combo.currentIndex())
        if self._is_book:
            self._window_settings.setValue(_KIND_KEY, kind)
        typed = typed_file_name(self.name, if_empty="script")
        typed_format = typed.suffix[1:].lower() if typed.suffix[1:].lower() in FORMATS else ""
        stem = typed.stem if typed_format else typed.name
        if kind == ACX:
            return self.folder.take() / clean_name(stem, ""), ExportOptions(preset=ACX)
        subtitles, name_speakers = [*self._subtitles][self.subtitles.currentIndex()]
        options = ExportOptions(
            subtitles=subtitles, name_speakers=name_speakers, to_library=self.to_library.isChecked()
        )
        format = _M4B if kind == _M4B else typed_format or RECORDING_FORMATS[self.format.currentIndex()]
        if format != _M4B:
            loudness = [*_LOUDNESS][self.loudness.currentIndex()]
            options = options._replace(loudness=loudness, tracks=self.files.currentIndex() == 1)
        return self.folder.take() / clean_name(f"{stem}.{format}", ""), options

    def _combos(self) -> tuple[Combo, ...]:
        return self.format, self.loudness, self.files, self.subtitles

    def _show_kind(self) -> None:
        kind = self.kinds.value
        self._about_kind.say(_ABOUT_KIND[kind])
        self._sound_choices.setVisible(kind == _RECORDING)
        self._files_choice.setVisible(kind == _RECORDING)
        self._file_choices.setVisible(kind != ACX)
        self._library_choice.setVisible(kind != ACX)

    def _show_details(self) -> None:
        self.cover.show_cover(self.script.cover)
        self.title.setText(self.script.title)
        self.author.setText(self.script.author or "No author")

    async def _change_details(self) -> None:
        await edit_details(self, self._link, self._draft)
        changed = self._draft.script
        if self.name.text() == self.script.title:
            self.name.setText(changed.title)
        self.script = dataclasses.replace(
            self.script, title=changed.title, author=changed.author, cover=changed.cover
        )
        self._show_details()


async def export_script(
    link: StudioLink,
    status_area: StatusArea,
    window_settings: QSettings,
    draft: ScriptDraft,
    script: Script,
    plan: Plan,
) -> None:
    caution = joined_cautions(take.caution for _, take in takes_of(script, plan)) or ""
    dialog = ScriptExportDialog(status_area, link, draft, script, caution, window_settings)
    if not await accepted(dialog):
        return
    script = dialog.script
    at_start = draft.script
    target, options = dialog.choices()
    exports = link.studio.script_exports
    exported = await status_area.run_single(
        "Exporting", lambda report: link.run(exports.save(script, plan, target, options, report))
    )
    if not exported:
        return
    first = exported.paths[0]
    others = exported.paths[1:]
    beside = f", with {counted(len(others), 'file')} beside it" if others else ""
    caution = exported.caution or ""
    if (report := exported.report) is None:
        status_area.say(
            f"Saved {first}{beside}, at {exported.loudness:.1f} LUFS. {caution}".strip(),
            open_folder_offer(first.parent),
            is_warning=bool(caution),
        )
        return

    def show_report() -> None:
        spawn(accepted(ExportReportDialog(status_area, report, first.parent)))

    saved = (
        f"{counted(len(exported.paths), 'MP3')} in {first.parent}" if options.preset else f"{first}{beside}"
    )
    status_area.say(
        f"Saved {saved}. {report.verdict} {caution}".strip(),
        ("Show the report", show_report),
        is_warning=bool(caution) or not report.is_within_limits,
    )
    # A book takes minutes, and a dialog must not break in on other work.
    is_edited = draft.script is not at_start
    if status_area.isVisible() and not QApplication.activeModalWidget() and not is_edited:
        show_report()


def _hideable(*items: LayoutItem) -> QWidget:
    part = styled(QWidget(), "bare")
    row(*items, on=part)
    return part


def _key(combo: Combo) -> str:
    return f"script_export/{combo.accessibleName().lower()}"
