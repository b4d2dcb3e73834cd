"""Saving a recording without what was cut from it: as sound, video, subtitles, text or a timeline."""

from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.cuts.output import OTIO, SOUNDS, TEXTS, USUAL_LOUDNESS, VIDEOS, EditOutput
from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.media.formats import FORMAT_NAMES
from mediastudio.transcripts import exporting
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.export.folder_edit import NEVER_OVERWRITES
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.edit_destination import EditDestination, EditOrder, carry_out
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.formatting import length_clock
from mediastudio.ui.widgets.inputs import Combo
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import column
from mediastudio.ui.widgets.status_area import StatusArea

_AUDIOGRAM_SHAPE = "16:9"
_LOUDNESSES = {
    None: "As it was recorded",
    -14.0: "−14 LUFS, for video sites",
    USUAL_LOUDNESS: "−16 LUFS, for podcasts",
    -23.0: "−23 LUFS, for broadcast",
}


class _SubtitlePlaces(NamedTuple):
    is_burned_in: bool
    beside: str  # Their format.


_SUBTITLES = {
    "None": _SubtitlePlaces(is_burned_in=False, beside=""),
    "Beside it, as SRT": _SubtitlePlaces(is_burned_in=False, beside="srt"),
    "Beside it, as WebVTT": _SubtitlePlaces(is_burned_in=False, beside="vtt"),
    "Burned in, in the saved style": _SubtitlePlaces(is_burned_in=True, beside=""),
    "Burned in, and beside it as SRT": _SubtitlePlaces(is_burned_in=True, beside="srt"),
}


class EditExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        recording: Asset,
        transcript: Transcript,
        window_settings: QSettings,
    ) -> None:
        super().__init__(parent.window())
        self._link = link
        self._recording = recording
        self._transcript = transcript
        self._window_settings = window_settings
        self._format_setting = f"edit_format_{recording.kind}"
        self._formats = _formats_of(recording)
        self._summary_task = LatestTask(self)
        self.destination = EditDestination(self, f"{PurePath(recording.filename).stem}-edit", window_settings)
        self.summary = WrappingLabel(" ")
        self.format = Combo("Format", [f"{name} (.{end})" for end, name in self._formats.items()])
        self.subtitles = Combo("Subtitles", [])
        self.loudness = Combo("Loudness", [*_LOUDNESSES.values()])
        self._subtitles_field = QWidget()
        self._loudness_field = QWidget()
        column(field("Subtitles", self.subtitles), on=self._subtitles_field)
        column(field("Loudness", self.loudness), on=self._loudness_field)
        fill_dialog(
            self,
            "Export the edit",
            self.summary,
            field("Name", self.destination.name),
            field("Folder", self.destination.folder),
            field("Format", self.format),
            self._subtitles_field,
            self._loudness_field,
            WrappingLabel(NEVER_OVERWRITES, "muted"),
            self.destination.problem,
            self.destination.buttons,
        )
        self._choose_format(str(window_settings.value(self._format_setting)))
        self._on_format()
        self.subtitles.setCurrentText(str(window_settings.value("edit_subtitles")))
        self.loudness.setCurrentText(str(window_settings.value("edit_loudness")))
        self.format.currentIndexChanged.connect(self._on_format)
        # A typed extension chooses the format, as it would in a file dialog.
        self.destination.name.textChanged.connect(lambda: self._choose_format(self.destination.typed_format))
        self._summary_task.start(self._sum_up())

    def order(self) -> EditOrder:
        """What was chosen, which the dialog also starts from the next time."""
        format = self._format
        subtitles = _SUBTITLES[self.subtitles.currentText()]
        is_audiogram = format in VIDEOS and self._recording.kind == "audio"
        is_rendered = format in (*VIDEOS, *SOUNDS)
        self._window_settings.setValue(self._format_setting, format)
        self._window_settings.setValue("edit_subtitles", self.subtitles.currentText())
        self._window_settings.setValue("edit_loudness", self.loudness.currentText())
        output = EditOutput(
            format=format,
            captions={} if subtitles.is_burned_in else None,
            subtitles="" if format in TEXTS else subtitles.beside,
            loudness=[*_LOUDNESSES][self.loudness.currentIndex()] if is_rendered else None,
            shape=_AUDIOGRAM_SHAPE if is_audiogram else "",
        )
        return self.destination.order(output)

    @property
    def _format(self) -> str:
        return [*self._formats][self.format.currentIndex()]

    def _choose_format(self, format: str) -> None:
        if format in self._formats:
            self.format.setCurrentIndex([*self._formats].index(format))

    def _on_format(self) -> None:
        format = self._format
        chosen = self.subtitles.currentText()
        self.subtitles.clear()
        self.subtitles.addItems(
            [name for name, places in _SUBTITLES.items() if format in VIDEOS or not places.is_burned_in]
        )
        self.subtitles.setCurrentText(chosen)
        self._subtitles_field.setVisible(format not in TEXTS)
        self._loudness_field.setVisible(format in (*VIDEOS, *SOUNDS))

    async def _sum_up(self) -> None:
        previews = self._link.studio.edit_previews
        try:
            edit = await self._link.run(previews.finished(self._recording, self._transcript, EditOutput()))
        except StudioError as error:
            self.summary.say("")
            self.destination.show_problem(error.message)
            return
        own = self._transcript.edit
        parts = [counted(len(own.cuts), "cut")]
        if chapters := edit.transcript.edit.chapters:
            parts.append(counted(len(chapters), "chapter"))
        summary = f"It lasts {length_clock(edit.transcript.duration)}, with {' and '.join(parts)}."
        if own.proposals:
            summary += " Proposed cuts are not made until you accept them."
        self.summary.say(summary)


def _formats_of(recording: Asset) -> dict[str, str]:
    """The first is the usual one."""
    videos = {each: FORMAT_NAMES[each] for each in VIDEOS}
    sounds = {each: FORMAT_NAMES[each] for each in ("mp3", "m4a", "wav", "flac", "opus")}
    rendered = videos | sounds if recording.kind == "video" else sounds | {"mp4": "Video of its waveform"}
    return rendered | {OTIO: "OpenTimelineIO, for another editor"} | exporting.FORMATS


async def export_edit(
    status_area: StatusArea,
    link: StudioLink,
    recording: Asset,
    transcript: Transcript,
    window_settings: QSettings,
    show_asset: Callable[[Asset], object],
) -> None:
    """Asks how to export, and does it. `show_asset` is offered for an edit that went into the library."""
    dialog = EditExportDialog(status_area, link, recording, transcript, window_settings)
    if await accepted(dialog):
        await carry_out(dialog.order(), status_area, link, recording, transcript, show_asset)
