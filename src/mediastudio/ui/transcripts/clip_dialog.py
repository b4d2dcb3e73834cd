"""Choosing a clip's shape and captions, while it plays as it will be rendered."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath

from PySide6.QtCore import QSettings, QSizeF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QGraphicsOpacityEffect, QWidget

from mediastudio.cuts.output import SHAPES, ClipFit, EditOutput
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.files import LEVELS_A_SECOND
from mediastudio.timeline.caption_style import style_as_json
from mediastudio.timeline.model import CaptionStyle, Timeline
from mediastudio.transcripts.edit_clock import Span
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.captions.style_editor import WIDTH, CaptionStyleEditor
from mediastudio.ui.films.focus_picker import FocusPicker
from mediastudio.ui.looks.palette_picker import PalettePicker
from mediastudio.ui.players.loading import load_frame
from mediastudio.ui.players.player_view import PlayerView
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.transcripts.edit_destination import EditDestination, EditOrder, carry_out
from mediastudio.ui.widgets.buttons import Chips, Switch
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.status_area import StatusArea

_FITS: dict[ClipFit, str] = {"fill": "Fill", "blur": "Blur", "bars": "Bars"}
_PREVIEW_HEIGHT = 400
_PICKER_PIXELS = 480
_SWATCH_COLUMNS = 10
_DIMMED = 0.35


class ClipDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        recording: Asset,
        transcript: Transcript,
        span: Span,
        style: CaptionStyle,
        window_settings: QSettings,
    ) -> None:
        super().__init__(parent.window())
        self._link = link
        self._recording = recording
        self._transcript = transcript
        self._span = span
        self._window_settings = window_settings
        self._is_video = recording.kind == "video"
        self._shape_setting = f"clip_shape_{recording.kind}"
        self._focus = (0.5, 0.5)
        self._whole_frame: QImage | None = None
        self._is_preview_stale = False
        self._preview_task = LatestTask(self)
        self._frame_task = LatestTask(self)

        stem = PurePath(recording.filename).stem
        self.destination = EditDestination(self, f"{stem}-clip", window_settings)
        self.preview = PlayerView(mime=lambda: None)
        shapes = {"": "As it is" if self._is_video else "Sound only"} | {each: each for each in SHAPES}
        self.shapes: Chips[str] = Chips(shapes, self._on_changed)
        self.fits: Chips[ClipFit] = Chips(_FITS, self._on_changed)
        self.focus_picker = FocusPicker()
        self.title = line_edit("Title", "None")
        self.title.setText(stem)
        self.colours = PalettePicker(link, "Colours", _SWATCH_COLUMNS)
        self.colours.show_palette(str(window_settings.value("clip_palette", EditOutput.palette)))
        self.has_captions = Switch("Captions")
        self.captions = CaptionStyleEditor(link, style)
        self._framing = QWidget()
        self._audiogram_look = QWidget()
        self._lay_out()

        usual_shape = str(window_settings.value(self._shape_setting, "" if self._is_video else "1:1"))
        self.shapes.buttons[usual_shape if usual_shape in shapes else ""].setChecked(True)
        self.has_captions.setChecked(bool(window_settings.value("clip_captions", True, bool)))
        self.focus_picker.moved.connect(self._move_focus)
        changes = (self.title.textChanged, self.colours.chosen, self.has_captions.toggled)
        for changed in (*changes, self.captions.changed):
            changed.connect(self._on_changed)
        self.finished.connect(self._stop)
        self._on_changed()
        if self._is_video:
            self._frame_task.start(self._load_whole_frame())

    def output(self) -> EditOutput:
        shape = self.shapes.value
        has_picture = self._is_video or bool(shape)
        is_captioned = has_picture and self.has_captions.isChecked()
        is_audiogram = has_picture and not self._is_video
        return EditOutput(
            format="mp4" if has_picture else "mp3",
            captions=style_as_json(self.captions.caption_style) if is_captioned else None,
            within=self._span,
            shape=shape,
            fit=self.fits.value,
            focus=self._focus,
            palette=self.colours.value if is_audiogram else EditOutput.palette,
            title=self.title.text() if is_audiogram else "",
        )

    def order(self) -> EditOrder:
        """What was chosen, which the dialog also starts from the next time."""
        self._window_settings.setValue(self._shape_setting, self.shapes.value)
        self._window_settings.setValue("clip_captions", self.has_captions.isChecked())
        self._window_settings.setValue("clip_palette", self.colours.value)
        return self.destination.order(self.output())

    def _lay_out(self) -> None:
        self.captions.view.hide()  # The player shows them, on the clip itself.
        self.preview.setFixedSize(WIDTH, _PREVIEW_HEIGHT)
        _let_apply(self.captions.positions, self._is_video)  # An audiogram has a place of its own for them.
        fitting = column(field("Fit", self.fits), None)
        row(fitting, field("Keep in view", self.focus_picker), on=self._framing, spacing=16).setStretch(1, 1)
        column(field("Title", self.title), field("Colours", self.colours), on=self._audiogram_look)
        self._framing.setVisible(self._is_video)
        self._audiogram_look.setVisible(not self._is_video)
        saving = (field("Name", self.destination.name), field("Folder", self.destination.folder))
        choices = column(
            field("Shape", row(self.shapes, None)),
            self._framing,
            self._audiogram_look,
            row(self.has_captions, Label(self.has_captions.accessibleName(), "small"), None),
            self.captions,
            None,
            spacing=12,
        )
        fill_dialog(
            self,
            "Make a clip",
            row(column(self.preview, *saving, None, spacing=12), choices, spacing=24),
            self.destination.problem,
            self.destination.buttons,
        )

    def _move_focus(self, focus: tuple[float, float]) -> None:
        self._focus = focus
        self._on_changed()

    def _on_changed(self) -> None:
        """What does not apply is dimmed and not hidden, so that nothing moves from under the pointer."""
        output = self.output()
        _let_apply(self._framing, bool(output.shape))
        _let_apply(self._audiogram_look, bool(output.shape))
        _let_apply(self.has_captions, output.format == "mp4")
        _let_apply(self.captions, output.captions is not None)
        self.focus_picker.setEnabled(output.fit == "fill")
        self._show_focus()
        self._is_preview_stale = True
        if not self._preview_task.is_busy:  # One runs at a time, so a drag does not queue up work.
            self._preview_task.start(self._preview())

    def _show_focus(self) -> None:
        is_cropped = self.shapes.value and self.fits.value == "fill"
        frame = QSizeF(*map(int, self.shapes.value.split(":"))) if is_cropped else None
        self.focus_picker.show_picture(self._whole_frame, self._focus, frame)

    async def _preview(self) -> None:
        previews = self._link.studio.edit_previews
        while self._is_preview_stale:
            self._is_preview_stale = False
            try:
                edit = await self._link.run(
                    previews.finished(self._recording, self._transcript, self.output())
                )
                await self._show(edit.timeline)
            except StudioError as error:
                self.destination.show_problem(error.message)
            else:
                self.destination.show_problem("")

    async def _show(self, timeline: Timeline) -> None:
        player = self.preview.player
        before = player.timeline
        if before and bool(before.pictures) == bool(timeline.pictures):
            player.set_timeline(timeline)
        else:
            self.preview.open(timeline, b"" if timeline.pictures else await self._peaks())
            if timeline.captions:  # At rest it shows a caption, or a change of style could not be seen.
                first = timeline.captions[0]
                player.seek(first.start + min(0.1, (first.end - first.start) / 2))
        if timeline.captions and not (before and before.captions):
            self.captions.show_timeline(lambda: timeline)

    async def _peaks(self) -> bytes:
        studio = self._link.studio
        levels = await self._link.run(studio.transcripts.levels(self._recording))
        edit = await self._link.run(studio.cuts.assemble(self._recording, self._transcript, self._span))
        kept = (
            slice(round(start * LEVELS_A_SECOND), round(end * LEVELS_A_SECOND))
            for start, end in edit.clock.kept
        )
        return b"".join(levels[part] for part in kept)

    async def _load_whole_frame(self) -> None:
        with suppress(StudioError):  # The preview says what is wrong with the file.
            path = await self._link.run(self._link.studio.assets.reading_path(self._recording))
            frame = await load_frame(path, self._span[0])
            self._whole_frame = await asyncio.to_thread(_small, frame)
            self._show_focus()

    def _stop(self) -> None:
        self._preview_task.cancel()
        self.preview.player.close()


def _let_apply(choices: QWidget, applies: bool) -> None:
    if applies != choices.isEnabled():
        choices.setEnabled(applies)
        dimming = QGraphicsOpacityEffect(choices, opacity=_DIMMED)
        dimming.setEnabled(not applies)
        choices.setGraphicsEffect(dimming)


def _small(frame: QImage) -> QImage:
    keeping = Qt.AspectRatioMode.KeepAspectRatio
    return frame.scaled(_PICKER_PIXELS, _PICKER_PIXELS, keeping, Qt.TransformationMode.SmoothTransformation)


async def make_clip(
    status_area: StatusArea,
    link: StudioLink,
    recording: Asset,
    transcript: Transcript,
    span: Span,
    window_settings: QSettings,
    show_asset: Callable[[Asset], object],
) -> None:
    """Asks what the clip is to look like, and makes it."""
    style = await link.run(link.studio.captions.style())
    dialog = ClipDialog(status_area, link, recording, transcript, span, style, window_settings)
    if await accepted(dialog):
        await carry_out(dialog.order(), status_area, link, recording, transcript, show_asset)
