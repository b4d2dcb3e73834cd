"""Where and how a finished film is to be saved."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.films.film import Film
from mediastudio.films.report import VideoFormat
from mediastudio.runs.run import RunPrice
from mediastudio.timeline.model import CaptionStyle
from mediastudio.ui.export.folder_edit import NEVER_OVERWRITES, FolderEdit, typed_file_name
from mediastudio.ui.films.shot_text import total_text
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import field, fill_dialog
from mediastudio.ui.widgets.inputs import Combo, line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.price_button import PriceButton

_FORMATS: dict[VideoFormat, str] = {"mp4": "MP4", "webm": "WebM"}
_RESOLUTIONS = ("2160p", "1080p", "720p", "480p")
_LOUDNESSES = {
    -14.0: "−14 LUFS, for video sites",
    -16.0: "−16 LUFS, for most uses",
    -23.0: "−23 LUFS, for broadcast",
}


class _SubtitleChoice(NamedTuple):
    is_burned_in: bool
    is_beside: bool


_SUBTITLES = {
    _SubtitleChoice(is_burned_in=True, is_beside=False): "Burned in",
    _SubtitleChoice(is_burned_in=False, is_beside=True): "Beside it, as SRT",
    _SubtitleChoice(is_burned_in=True, is_beside=True): "Burned in and beside it",
    _SubtitleChoice(is_burned_in=False, is_beside=False): "None",
}


class FilmExport(NamedTuple):
    film: Film  # With the size, the loudness and the captions that were chosen.
    folder: Path
    stem: str
    format: VideoFormat
    has_subtitle_file: bool


class FilmExportDialog(QDialog):
    def __init__(
        self, parent: QWidget, film: Film, price: RunPrice, window_settings: QSettings, warning: str
    ) -> None:
        super().__init__(parent.window())
        self._film = film
        self._window_settings = window_settings
        self._loudnesses = _LOUDNESSES | {
            film.loudness: _LOUDNESSES.get(film.loudness, f"{film.loudness:g} LUFS")
        }
        self.name = line_edit("Name")
        self.name.setText(film.name)
        self.folder = FolderEdit(window_settings)
        self.format = Combo("Format", list(_FORMATS.values()))
        self.resolution = Combo("Size", list(_RESOLUTIONS))
        self.resolution.setCurrentText(film.resolution)
        self.subtitles = Combo("Subtitles", list(_SUBTITLES.values()))
        was_beside = bool(window_settings.value("film_subtitle_file", False, bool))
        self.subtitles.setCurrentText(_SUBTITLES[_SubtitleChoice(film.captions is not None, was_beside)])
        self.loudness = Combo("Loudness", list(self._loudnesses.values()))
        self.loudness.setCurrentText(self._loudnesses[film.loudness])
        self.export_button = PriceButton("Make and export" if price.to_make else "Export")
        self.export_button.show_cost(total_text(price), enabled=True)
        self.export_button.clicked.connect(self.accept)
        self.export_button.setDefault(True)
        fill_dialog(
            self,
            f"Export the film as {film.aspect_ratio}",
            field("Name", self.name),
            field("Folder", self.folder),
            row(field("Format", self.format), field("Size", self.resolution)),
            field("Subtitles", self.subtitles),
            field("Loudness", self.loudness),
            WrappingLabel(
                NEVER_OVERWRITES if price.is_free else f"{price.sentence} {NEVER_OVERWRITES}", "muted"
            ),
            WrappingLabel(warning, "warning"),
            row(None, button("Cancel", self.reject), self.export_button),
        )
        self.name.selectAll()
        self.name.setFocus()

    def export(self) -> FilmExport:
        subtitles = list(_SUBTITLES)[self.subtitles.currentIndex()]
        self._window_settings.setValue("film_subtitle_file", subtitles.is_beside)
        film = replace(
            self._film,
            resolution=self.resolution.currentText(),
            loudness=list(self._loudnesses)[self.loudness.currentIndex()],
            captions=(self._film.captions or CaptionStyle()) if subtitles.is_burned_in else None,
        )
        typed = typed_file_name(self.name, if_empty="Film")
        by_suffix = next((each for each in _FORMATS if typed.suffix.lower() == f".{each}"), None)
        return FilmExport(
            film=film,
            folder=self.folder.take(),
            stem=typed.stem if by_suffix else typed.name,
            format=by_suffix or list(_FORMATS)[self.format.currentIndex()],
            has_subtitle_file=subtitles.is_beside,
        )
