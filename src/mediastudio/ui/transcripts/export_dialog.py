"""Saving a transcript as a document, as subtitles, or burned into its video."""

import asyncio
import dataclasses
import functools
from contextlib import suppress
from pathlib import Path, PurePath

from PySide6.QtCore import QSettings
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.media.progress import Report
from mediastudio.studio.transcripts.transcript_exports import BURNED
from mediastudio.timeline.caption_style import USUAL_STYLE, style_as_json
from mediastudio.timeline.model import Caption, Timeline
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout
from mediastudio.transcripts.exporting import FORMATS
from mediastudio.transcripts.paired_cues import ORIGINAL
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import translated, translation_languages
from mediastudio.ui.captions.style_editor import CaptionStyleEditor
from mediastudio.ui.export.folder_edit import NEVER_OVERWRITES, FolderEdit, typed_file_name
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.subtitles.language_names import track_name
from mediastudio.ui.widgets.buttons import Switch, button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import Combo, line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.notice import open_folder_offer
from mediastudio.ui.widgets.status_area import StatusArea

_LENGTHS = (42, 20, 26, 32, 37, 47, 60)
_LINES = (2, 1, 3)
_SET_CUES_STAY = "Cues that were set by hand or imported keep their own lines."
_NOT_THE_EDIT = "This is the whole recording, cut words included. To leave them out, export from Cut."
_FORM_WIDTH = 400
_PREVIEWED_WORDS = 200


class TranscriptExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        asset: Asset,
        transcript: Transcript,
        window_settings: QSettings,
        offered: str = "",
        track: str = ORIGINAL,
    ) -> None:
        super().__init__(parent.window())
        self._link = link
        self._asset = asset
        self._transcript = transcript
        self._preview_task = LatestTask(self)
        self.captions = CaptionStyleEditor(link)
        self._formats = FORMATS | (
            {BURNED: "Video with the captions burned in"} if asset.kind == "video" else {}
        )
        self.name = line_edit("Name")
        self.folder = FolderEdit(window_settings)
        self.name.setText(PurePath(asset.filename).stem)
        self.format = Combo("Format", [f"{name} (.{end})" for end, name in self._formats.items()])
        self._tracks = [ORIGINAL, *translation_languages(transcript)]
        self.language = Combo("Language", [*map(track_name, self._tracks), "Every language, a file each"])
        self.language.setCurrentIndex(self._tracks.index(track) if track in self._tracks else 0)
        self._language_field = QWidget()
        column(field("Language", self.language), on=self._language_field)
        self._language_field.setHidden(not transcript.translations)
        self.length = Combo("Characters in a line", [*map(str, _LENGTHS)])
        self.lines = Combo("Lines", [*map(str, _LINES)])
        self.names = Switch("Name each speaker as they begin")
        shape = row(field("Characters in a line", self.length), field("Lines", self.lines))
        self._subtitles = QWidget()
        naming = row(self.names, Label(self.names.accessibleName(), "small"), None)
        has_set_cues = any(each.set_cues for each in (transcript, *transcript.translations))
        kept = WrappingLabel(_SET_CUES_STAY if has_set_cues else "", "muted")
        column(shape, kept, naming, on=self._subtitles, spacing=14)
        self.uncut = WrappingLabel(_NOT_THE_EDIT if transcript.edit.cuts else "", "warning")
        safe = WrappingLabel(NEVER_OVERWRITES, "muted")
        export_button = button("Export", self.accept, "accent")
        buttons = row(None, button("Cancel", self.reject), export_button)
        fields = (field("Name", self.name), field("Folder", self.folder), field("Format", self.format))
        form = QWidget()
        form.setFixedWidth(_FORM_WIDTH)
        column(*fields, self._language_field, self._subtitles, self.uncut, safe, None, on=form, spacing=14)
        fill_dialog(self, "Export the transcript", row(form, self.captions, spacing=24), buttons)
        export_button.setDefault(True)
        self.format.currentIndexChanged.connect(self._on_format)
        self.language.currentIndexChanged.connect(self._on_format)
        for changed in (self.length.currentIndexChanged, self.lines.currentIndexChanged, self.names.toggled):
            changed.connect(self._on_format)
        wanted = (offered, str(window_settings.value("transcript_format")), "srt")
        self.format.setCurrentIndex(next([*self._formats].index(f) for f in wanted if f in self._formats))
        self._on_format()

    def stem_and_format(self) -> tuple[str, str]:
        """A typed extension chooses the format, as it would in a file dialog."""
        typed = typed_file_name(self.name)
        suffix = typed.suffix[1:].lower()
        if suffix in self._formats:
            return typed.stem, suffix
        return typed.name or "transcript", [*self._formats][self.format.currentIndex()]

    def tracks(self) -> list[str]:
        """The languages to export, of which the transcript's own is `ORIGINAL`."""
        place = self.language.currentIndex()
        return self._tracks[place : place + 1] or self._tracks

    def subtitle_layout(self) -> Layout:
        length = _LENGTHS[self.length.currentIndex()]
        return USUAL_LAYOUT._replace(
            line_length=length,
            wide_line_length=length // 2,
            lines=_LINES[self.lines.currentIndex()],
            names_speakers=self.names.isChecked(),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        """It grows about its middle, or the editor of captions might open off the screen."""
        super().resizeEvent(event)
        if self.isVisible() and event.oldSize().isValid():
            growth = event.size() - event.oldSize()
            self.move(self.x() - growth.width() // 2, self.y() - growth.height() // 2)

    def _on_format(self) -> None:
        format = [*self._formats][self.format.currentIndex()]
        self._subtitles.setVisible(format in ("srt", "vtt", BURNED))
        self.captions.setVisible(format == BURNED)
        if format == BURNED:
            self._preview_task.start(self._preview())

    async def _preview(self) -> None:
        studio = self._link.studio
        shown = await _in_language(self._transcript, self.tracks()[0])
        opening = dataclasses.replace(shown, words=shown.words[:_PREVIEWED_WORDS])
        captions = await self._link.run(studio.captions.of_transcript(opening, self.subtitle_layout()))
        with suppress(StudioError):  # The export says what is wrong with the file.
            path = await self._link.run(studio.assets.reading_path(self._asset))
            self.captions.show_timeline(functools.partial(_captioned, path, captions))


async def _in_language(transcript: Transcript, track: str) -> Transcript:
    return transcript if track == ORIGINAL else await asyncio.to_thread(translated, transcript, track)


def _captioned(video: Path, captions: list[Caption]) -> Timeline:
    from mediastudio.timeline.sources import captioned

    return captioned(video, captions, USUAL_STYLE)


async def export(
    status_area: StatusArea,
    link: StudioLink,
    asset: Asset,
    transcript: Transcript,
    window_settings: QSettings,
    offered: str,
    listed_track: str | None = None,
) -> None:
    """Asks how to export, and does it. `offered` is a format to start on, without becoming the usual one.

    With `listed_track`, whose cues the person is looking at, it starts on subtitles in that language.
    """
    if listed_track is not None and window_settings.value("transcript_format") not in ("vtt", BURNED):
        offered = offered or "srt"
    dialog = TranscriptExportDialog(
        status_area, link, asset, transcript, window_settings, offered, listed_track or ORIGINAL
    )
    if not await accepted(dialog):
        return
    exports = link.studio.transcript_exports
    folder = dialog.folder.take()
    layout = dialog.subtitle_layout()
    style = style_as_json(dialog.captions.caption_style)
    stem, format = dialog.stem_and_format()
    tracks = dialog.tracks()
    if format != offered:
        window_settings.setValue("transcript_format", format)

    async def save(report: Report) -> list[Path]:
        paths = []
        for number, track in enumerate(tracks):
            # Video players take a subtitle file's language from a name such as `talk.fr.srt`.
            name = stem if track == ORIGINAL else f"{stem.removesuffix(f'.{track}')}.{track}"
            target = await link.run(exports.free_path(folder, name, format))
            said = await _in_language(transcript, track)
            share = functools.partial(_report_share, report, number, len(tracks))
            paths.append(await link.run(exports.save(asset, said, target, layout, share, style)))
        return paths

    if saved := await status_area.run_single("Exporting", save):
        files = saved[0] if len(saved) == 1 else f"{len(saved)} files in {folder}"
        status_area.say(f"Saved {files}.", open_folder_offer(folder))


def _report_share(report: Report, number: int, count: int, fraction: float) -> None:
    report((number + fraction) / count)
