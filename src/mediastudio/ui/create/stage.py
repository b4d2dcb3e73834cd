"""The stage: one job's results, and what can be done with them."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, State
from mediastudio.library.asset import Asset
from mediastudio.ui.create.export import choose_export_path
from mediastudio.ui.create.results_strip import ResultsStrip
from mediastudio.ui.link import Link, Slot, spawn
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.queue.job_words import charge_words, status_words
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dragging import DragSource, asset_mime
from mediastudio.ui.widgets.labels import Label, Line, Paragraph
from mediastudio.ui.widgets.layout import column, restyle, row
from mediastudio.ui.widgets.words import measures


class Stage(QWidget):
    job_shown = Signal(str)
    reuse_requested = Signal(object)  # The job.
    use_requested = Signal(object)  # The asset.

    def __init__(self, link: Link, remembered: QSettings) -> None:
        super().__init__()
        self._link, self._remembered, self._opening = link, remembered, Slot(self)
        self.job: Job | None = None
        self.asset: Asset | None = None
        self._paths: dict[str, Path] = {}
        self._starred: dict[str, bool] = {}
        self.title, self.measures, self.remark = Line(role="heading"), Label(role="muted"), Paragraph()
        self.remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview = Preview(link, self.mime)
        self.keep_button = button("☆ Keep", self._with_asset(lambda asset: spawn(self._toggle_keep(asset))))
        self.use_button = button("Use as input ▾", self._with_asset(self.use_requested.emit))
        self.reuse_button = button(
            "Reuse settings", self._with_asset(lambda _: self.reuse_requested.emit(self.job))
        )
        self.export_button = button("Export", self._with_asset(lambda asset: spawn(self._export(asset))))
        self.strip = ResultsStrip(link, self.mime)
        self.strip.chosen.connect(functools.partial(self._open, play=True))
        self._actions = QWidget()
        buttons = (self.keep_button, self.use_button, self.reuse_button, self.export_button)
        row(None, *buttons, None, on=self._actions, spacing=6)
        parts = (row(self.title, None, self.measures), self.preview, self.remark, self._actions, self.strip)
        column(*parts, on=self, spacing=12, margins=16).setStretch(1, 1)
        DragSource(self.title, self.mime)
        self._actions.hide()
        self.preview.say("sparkle", "Results appear here", "Fill in the form, then press Ctrl+Enter.")

    def follow(self, job: Job) -> None:
        """Shows a job's news, unless that would interrupt playback or hide a result behind mere progress."""
        is_news = self.asset is None or job.state in (State.SUCCEEDED, State.FAILED)
        if is_news and not self.preview.is_playing:
            self.show_job(job, play=True)

    def show_job(self, job: Job, play: bool = False) -> None:
        self.job = job
        self.job_shown.emit(job.id)
        self.strip.show_assets(job.assets)
        self._actions.setVisible(bool(job.assets))
        if job.assets:
            self._open(job.assets[0], play)
        else:
            self._show_status(job)

    def mime(self, asset: Asset | None = None) -> QMimeData | None:
        """For a drag or the clipboard."""
        asset = asset or self.asset
        return asset_mime(asset, self._paths[asset.id]) if asset and asset.id in self._paths else None

    def copy_file(self) -> None:
        if mime := self.mime():
            QGuiApplication.clipboard().setMimeData(mime)
            self._say("Copied. Paste it in a file field or another program.", "muted")

    def toggle_playback(self) -> None:
        self.preview.toggle()

    def stop(self) -> None:
        self.preview.stop()

    def _with_asset(self, work: Callable[[Asset], object]) -> Callable[[], object]:
        return lambda: self.asset and work(self.asset)

    def _show_status(self, job: Job) -> None:
        self._opening.cancel()
        self.asset = None
        for label in (self.title, self.measures):
            label.clear()
        self._say("", "muted")
        if job.is_finished or job.state is State.UNKNOWN:
            offer = ("Edit and retry", lambda: self.reuse_requested.emit(job)) if job.is_finished else None
            text = f"{job.error_message}\n{charge_words(job)}"
            self.preview.say("warning-circle", f"{job.model_name}: no result", text, offer)
        else:
            self.preview.say("hourglass", job.model_name, status_words(job))

    def _open(self, asset: Asset, play: bool) -> None:
        self.asset = asset
        self.strip.mark(asset)
        self.title.setText(asset.filename)
        seed = self.job.input.get("seed") if self.job else None
        self.measures.setText(
            measures(asset) + (f" · seed {seed}" if seed is not None and len(str(seed)) < 13 else "")
        )
        self._show_star(asset)
        self._say("", "muted")
        self._opening.start(self._load(asset, play))

    async def _load(self, asset: Asset, play: bool) -> None:
        assets = self._link.studio.assets
        try:
            self._paths[asset.id] = await self._link.run(assets.path(asset))
            await self.preview.open(asset, self._paths[asset.id], play)
            # A drag cannot wait for a file, so the others are made ready too.
            self._paths = {
                a.id: await self._link.run(assets.path(a)) for a in (self.job.assets if self.job else ())
            }
        except StudioError as error:
            self.preview.say("warning-circle", "Cannot show this file", error.message)

    async def _toggle_keep(self, asset: Asset) -> None:
        starred = not self._starred.get(asset.id, asset.starred)
        await self._link.run(self._link.studio.assets.set_starred(asset.id, starred))
        self._starred[asset.id] = starred
        if self.asset:
            self._show_star(self.asset)

    def _show_star(self, asset: Asset) -> None:
        self.keep_button.setText("★ Kept" if self._starred.get(asset.id, asset.starred) else "☆ Keep")

    async def _export(self, asset: Asset) -> None:
        if target := await choose_export_path(self, asset, self._remembered):
            self._say(f"Saving {target.name}", "muted")
            try:
                await self._link.run(self._link.studio.assets.export(asset, target))
            except StudioError as error:
                self._say(error.message, "error")
            else:
                self._say(f"Saved {target}", "muted")

    def _say(self, text: str, role: str) -> None:
        restyle(self.remark, "role", role)
        self.remark.say(text)
