"""Making a voice from a recording: first getting one, and then cutting it."""

import functools
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.backends.models import Voice
from mediastudio.catalog.fields import build_field
from mediastudio.library.asset import Asset
from mediastudio.media.progress import Report
from mediastudio.ui.editing.trimmer import Trimmer, open_trimmer
from mediastudio.ui.form.asset_picker import pick_asset
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.voices.clip_form import ClipForm
from mediastudio.ui.voices.recorder import Recorder
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import choose_file, confirm
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, frame, row
from mediastudio.ui.widgets.status_area import StatusArea

PASSAGE = (
    "Every morning I walk down to the harbour, just before the boats come in. Have you ever watched the "
    "light change on the water? First it is grey, then gold, and by eight o'clock the whole town is awake "
    "and shouting. I could stand there for hours, but there is always work to do."
)
_ADVICE = (
    "One speaker, in a quiet room, for 10 to 30 seconds. Only hosted models can speak in a cloned voice."
)


class SpokenExcerpt(NamedTuple):
    span: tuple[float, float]  # In seconds.
    words: str  # Exactly what is said in it.


class RecordDialog(QDialog):
    def __init__(self, parent: QWidget, link: StudioLink) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("A voice from a recording")
        self._link = link
        self._opening_task = LatestTask(self)
        self.voice: Voice | None = None
        self.form: ClipForm | None = None
        self.recorder = Recorder(link.studio.folder.scratch)
        self.status_area = StatusArea(margins=0)
        self.back_button = button("‹ Another recording", self._go_back, "link")
        card = frame("card")
        self._start = QWidget()
        column(Label("Something to read", "muted"), WrappingLabel(PASSAGE), on=card, margins=14)
        sources = (
            button("Import a file…", lambda: self._opening_task.start(self._import())),
            button("From the library…", lambda: self._opening_task.start(self._pick())),
        )
        advice = WrappingLabel(_ADVICE, "muted")
        column(advice, card, self.recorder, None, row(*sources, None), on=self._start, spacing=14)
        top = row(Label(self.windowTitle(), "title"), None, self.back_button)
        self._column = column(top, self._start, self.status_area, on=self, spacing=14, margins=20)
        self.back_button.hide()
        self.recorder.recorded.connect(lambda path: self.take(path, PASSAGE))
        self.resize(640, 420)

    def take(self, source: Path | Asset, passage: str = "", cut: SpokenExcerpt | None = None) -> None:
        self._opening_task.start(self._open(source, passage, cut))

    def reject(self) -> None:
        if self.form and self.form.has_typed_words:
            self._opening_task.start(self._confirm_leaving())
        else:
            super().reject()

    async def _confirm_leaving(self) -> None:
        loss = "The recording stays in the library, and the words do not."
        if await confirm(self, "Leave without saving the voice?", loss, "Leave"):
            super().reject()

    async def _import(self) -> None:
        if path := await choose_file(self, "A sound or a video", kinds=("audio", "video")):
            await self._open(path, "")

    async def _pick(self) -> None:
        if asset := await pick_asset(self, self._link, build_field("audio_url", {"type": "string"})):
            await self._open(asset, "")

    async def _open(self, source: Path | Asset, passage: str, cut: SpokenExcerpt | None = None) -> None:
        opened = await self.status_area.run_single(
            "Listening to it", functools.partial(self._prepare, source, cut)
        )
        if opened:
            recording, trimmer = opened
            self._go_back()
            self.form = ClipForm(
                self._link, recording, trimmer, passage=passage, known=cut.words if cut else ""
            )
            self.form.saved.connect(self._finish)
            self._start.hide()
            self.back_button.show()
            self._column.insertWidget(1, self.form, 1)
            self.form.words.setFocus()

    async def _prepare(
        self, source: Path | Asset, cut: SpokenExcerpt | None, report: Report
    ) -> tuple[Asset, Trimmer]:
        """The recording goes into the library first, so that closing this loses nothing."""
        run = self._link.run
        studio = self._link.studio
        asset = (
            source
            if isinstance(source, Asset)
            else await run(studio.assets.import_file(source, report=report))
        )
        start, end = cut.span if cut else await run(studio.own_voices.best_part(asset, report))
        trimmer = await open_trimmer(self._link, asset)
        trimmer.bar.set_end(round(end * 1000))
        trimmer.bar.set_start(round(start * 1000))
        if not cut and end - start < (asset.info.duration or 0) - 1:
            self.status_area.say("The recording is long, so its best part is chosen. Space plays it.")
        return asset, trimmer

    def _go_back(self) -> None:
        if self.form:
            discard(self.form)
        self.form = None
        self.back_button.hide()
        self._start.show()

    def _finish(self, voice: Voice) -> None:
        self.voice = voice
        self.accept()
