"""The stage: one job's results, and what can be done with them."""

import functools
from collections.abc import Callable, Sequence

from PySide6.QtCore import QMimeData, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton, QStackedLayout, QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Charged, Job, Origin, State
from mediastudio.library.asset import Asset
from mediastudio.studio.events import Event, LibraryChanged
from mediastudio.ui.asset_preview import show_preview_error
from mediastudio.ui.compare.comparable import LETTERS, can_compare
from mediastudio.ui.create.input_views import InputViews
from mediastudio.ui.create.results_strip import ResultsStrip
from mediastudio.ui.keys import with_keys
from mediastudio.ui.looks.live_preview import RESULT_SECONDS, LivePreview
from mediastudio.ui.players.preview import Preview
from mediastudio.ui.queue.job_text import charge_text, status_text
from mediastudio.ui.queue.recovered import UNCONFIRMED, confirmation_offers
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import IconButton, OnClick, button
from mediastudio.ui.widgets.drag_files import DragFiles
from mediastudio.ui.widgets.dragging import DragSource, asset_mime
from mediastudio.ui.widgets.formatting import measures_text
from mediastudio.ui.widgets.labels import FileName, Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, row
from mediastudio.ui.widgets.notice import Offer, open_folder_offer


class NextSteps(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.links: dict[str, QPushButton] = {}
        self._handlers: dict[str, OnClick] = {}
        self._line = row(spacing=20)
        row(None, self._line, None, on=self)
        self.hide()

    def offer(self, offers: Sequence[Offer]) -> None:
        """Shows these links. One that is there already is not rebuilt, so that it keeps the focus."""
        self._handlers = dict(offers)
        for words in self.links.keys() - self._handlers.keys():
            discard(self.links.pop(words))
        for place, words in enumerate(self._handlers):
            if words not in self.links:
                self.links[words] = button(words, functools.partial(self._take, words), "link")
                self._line.insertWidget(place, self.links[words])
        self.setVisible(bool(offers))

    def _take(self, words: str) -> None:
        self._handlers[words]()


class Stage(QWidget):
    job_shown = Signal(str)
    reuse_requested = Signal(object)  # The job.
    use_requested = Signal(object)  # The asset.
    question_requested = Signal(object)

    def __init__(
        self, link: StudioLink, window_settings: QSettings, steps_from: Callable[[Job, Asset], list[Offer]]
    ) -> None:
        super().__init__()
        self._steps_from = steps_from
        self.steps = NextSteps()
        self._link = link
        self._window_settings = window_settings
        self._opening_task = LatestTask(self)
        self.job: Job | None = None
        self.asset: Asset | None = None
        self._jobs: list[Job] = []
        self._will_play = False  # Whether to play the asset once its file is found. `stop` clears it.
        self._renewing_task = LatestTask(self)
        self._drag_files = DragFiles(self, link)
        self.title = FileName(role="heading")
        self.measures = Label(role="muted")
        self.remark = WrappingLabel()
        self.remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview = Preview(link, self.mime)
        self.keep_button = button("☆ Keep", self._with_asset(lambda asset: spawn(self._toggle_keep(asset))))
        self.use_button = button("Use as input ▾", self._with_asset(self.use_requested.emit))
        self.reuse_button = button(
            "Reuse settings", self._with_asset(lambda _: self.reuse_requested.emit(self.job))
        )
        self.export_button = button("Export", self._with_asset(lambda asset: spawn(self._export(asset))))
        self.drive_button = IconButton("cloud-arrow-up", "Keep in Drive", self.keep_in_drive)
        self.ask_button = IconButton(
            "chat-circle-text", "Ask about it", self._with_asset(self.question_requested.emit)
        )
        self.strip = ResultsStrip(link, self.mime)
        self.strip.chosen.connect(functools.partial(self._open, play=True))
        self._actions = QWidget()
        buttons = (self.keep_button, self.use_button, self.reuse_button, self.export_button)
        row(None, *buttons, None, on=self._actions, spacing=6)
        self.live: LivePreview | None = None
        self._results_page = QWidget()
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._results_page)
        column(
            row(self.title, None, self.measures, self.ask_button, self.drive_button),
            self.preview,
            self.remark,
            self.steps,
            self._actions,
            self.strip,
            on=self._results_page,
            spacing=12,
            margins=16,
        ).setStretch(1, 1)
        DragSource(self.title, self.mime)
        link.announced.connect(self._on_event)
        self._actions.hide()
        self.ask_button.hide()
        self.drive_button.hide()
        self.preview.say(
            "sparkle", "Results appear here", with_keys("Fill in the form, then press Ctrl+Enter.")
        )

    def preview_form(self, inputs: InputViews) -> None:
        """From now on, a model that offers a preview has it shown here as its form is edited."""
        self.live = LivePreview(self._link, inputs, lambda: self.job)
        self._pages.addWidget(self.live)
        self.live.wanted.connect(self._show_live)

    def toggle_preview(self) -> None:
        if self.live and self._pages.currentWidget() is self.live:
            self.live.give_way()
        elif self.live:
            self.live.follow_form()

    def edit_own_looks(self) -> None:
        from mediastudio.ui.looks.own_looks_dialog import edit_own_looks

        spawn(edit_own_looks(self, self._link))

    def _show_live(self, is_wanted: bool) -> None:
        self._pages.setCurrentWidget(self.live if self.live and is_wanted else self._results_page)

    def follow(self, job: Job) -> None:
        """Shows a job's news, unless that would interrupt playback or hide a result behind mere progress."""
        is_news = self.asset is None or job.state in (State.SUCCEEDED, State.FAILED)
        if self.job and self.job.id == job.id and job.needs_person:
            self.show_jobs([job])  # The person has said that the result is not theirs.
        elif self.asset and self.job and self.job.id == job.id and job.confirmed_at:
            # Confirming a recovered result must not start it playing again.
            self._renewing_task.start(self._renew(self.asset))
        elif self.asset and self.job and job.group_id and job.group_id == self.job.group_id:
            if job.assets and job.is_finished:  # Another variation joins those that are shown.
                self._set_jobs([*(shown for shown in self._jobs if shown.id != job.id), job])
                self.strip.mark(self.asset)
                self._show_steps()
        elif is_news and not self.preview.is_playing:
            self._show_jobs([job], play=True)
        if self.live and (job.state in (State.SUCCEEDED, State.FAILED) or job.needs_person):
            self.live.give_way(RESULT_SECONDS)

    def show_jobs(self, jobs: list[Job], play: bool = False) -> None:
        """Shows the results of one job, or of a set of variations."""
        if self.live:
            self.live.give_way()
        self._show_jobs(jobs, play)

    def _show_jobs(self, jobs: list[Job], play: bool = False) -> None:
        assets = self._set_jobs(jobs)
        for part in (self._actions, self.ask_button):
            part.setVisible(bool(assets))
        if assets:
            self._open(assets[0], play)
            # The queue's copy of the job may be older than a star.
            self._renewing_task.start(self._renew(assets[0]))
        else:
            self._show_status(jobs[0])

    def keep_in_drive(self) -> None:
        if self.asset:
            spawn(self._keep_in_drive(self.asset))

    def compare(self) -> None:
        if candidates := self._comparable_assets():
            spawn(self._compare(candidates))

    def _comparable_assets(self) -> list[Asset]:
        """The assets to compare. Of too many, that is the shown one and its neighbours."""
        assets = [asset for job in self._jobs for asset in job.assets]
        place = next((n for n, asset in enumerate(assets) if self.asset and asset.id == self.asset.id), 0)
        candidates = assets[max(0, min(place, len(assets) - len(LETTERS))) :][: len(LETTERS)]
        return candidates if can_compare(candidates) else []

    async def _compare(self, candidates: list[Asset]) -> None:
        from mediastudio.ui.compare.dialog import compare

        self.stop()
        await compare(self, self._link, candidates)
        unkept = {asset.id for asset in candidates if not asset.starred}
        if self.asset:
            await self._renew(self.asset)
        # An asset that was starred during the comparison comes to the stage.
        winner = next((a for job in self._jobs for a in job.assets if a.starred and a.id in unkept), None)
        if winner:
            self._open(winner, play=False)

    def _show_steps(self, *more: Offer) -> None:
        comparing: list[Offer] = [("Compare", self.compare)] if self._comparable_assets() else []
        own = self._steps_from(self.job, self.asset) if self.job and self.asset else []
        if self.job and self.job.is_unconfirmed:  # The usual next steps would all be refused.
            own = confirmation_offers(self._link, self.job.id)
        self.steps.offer([*comparing, *own, *more])

    def _set_jobs(self, jobs: list[Job]) -> list[Asset]:
        self._jobs = sorted(jobs, key=lambda job: job.created_at)
        assets = [asset for job in self._jobs for asset in job.assets]
        self.strip.show_assets(assets)
        self._drag_files.expect(assets)
        return assets

    def _set_job(self, job: Job) -> None:
        self.job = job
        self.job_shown.emit(job.id)
        # The input of a collected job is not known.
        self.reuse_button.setVisible(job.origin is not Origin.COLLECTED)

    async def _keep_in_drive(self, asset: Asset) -> None:
        self.remark.say("Keeping it in Drive", "muted")
        try:
            kept = await self._link.run(self._link.studio.organization.keep_in_drive(asset.id))
        except StudioError as error:
            self.remark.say(error.message, "error")
        else:
            self.remark.say(f"Kept in Drive, with no expiry, as {kept.drive and kept.drive.path}", "muted")

    def mime(self, asset: Asset | None = None) -> QMimeData | None:
        """What a drag of the asset carries, or None while its file is not ready."""
        asset = asset or self.asset
        return self._drag_files.mime([asset]) if asset else None

    def copy_file(self) -> None:
        if self.asset:
            spawn(self._copy_file(self.asset))

    async def _copy_file(self, asset: Asset) -> None:
        try:
            path = await self._link.run(self._link.studio.assets.path(asset))
        except StudioError as error:
            self.remark.say(error.message, "error")
        else:
            QGuiApplication.clipboard().setMimeData(asset_mime(asset, path))
            self.remark.say("Copied. Paste it in a file field or another program.", "muted")

    def toggle_playback(self) -> None:
        self.preview.toggle()

    def stop(self) -> None:
        self._will_play = False
        self.preview.stop()

    def _with_asset(self, work: Callable[[Asset], object]) -> Callable[[], object]:
        return lambda: self.asset and work(self.asset)

    def _show_status(self, job: Job) -> None:
        self._opening_task.cancel()
        self.asset = None
        self._set_job(job)
        self.steps.offer([])
        self.drive_button.hide()
        for label in (self.title, self.measures):
            label.clear()
        self.remark.say("", "muted")
        if job.state is State.SUCCEEDED:
            offer: Offer | None = ("Reuse settings", lambda: self.reuse_requested.emit(job))
            self.preview.say(
                "trash", f"{job.model_name}: result deleted", "It may still be in the Library's trash.", offer
            )
        elif job.is_finished or job.needs_person:
            offer = (
                ("Edit and retry", lambda: self.reuse_requested.emit(job))
                if job.is_finished and job.charged is Charged.NO
                else None
            )
            text = f"{job.error_message}\n{charge_text([job])}"
            self.preview.say("warning-circle", f"{job.model_name}: no result", text, offer)
        else:
            self.preview.say("hourglass", job.model_name, status_text(job))

    def _open(self, asset: Asset, play: bool) -> None:
        job = next(job for job in self._jobs if job.id == asset.job_id)
        self._set_job(job)
        asset = next(each for each in job.assets if each.id == asset.id)
        self._show_name(asset)
        self.drive_button.setVisible(self._link.studio.account.has_key)
        self.strip.mark(asset)
        self._show_steps()
        seed = job.input.get("seed")
        self.measures.setText(
            measures_text(asset) + (f" · seed {seed}" if seed is not None and len(str(seed)) < 13 else "")
        )
        self._show_remark(job)
        self._will_play = play
        self._opening_task.start(self._load(asset))

    def _show_remark(self, job: Job) -> None:
        if job.is_unconfirmed:
            self.remark.say(UNCONFIRMED, "warning")
        else:
            self.remark.say(f"{job.model_name} · {job.gist[:120]}" if job.group_id else "", "muted")

    async def _load(self, asset: Asset) -> None:
        assets = self._link.studio.assets
        try:
            await self.preview.open(asset, await self._link.run(assets.reading_path(asset)), self._will_play)
        except StudioError as error:
            show_preview_error(self.preview, error)

    async def _toggle_keep(self, asset: Asset) -> None:
        await self._link.run(self._link.studio.curation.set_starred([asset.id], not asset.starred))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, LibraryChanged) and self.asset:
            self._renewing_task.start(self._renew(self.asset))

    async def _renew(self, shown: Asset) -> None:
        """Reads the shown jobs again, since the Library can star, rename and delete their assets."""
        fresh = {job.id: await self._link.run(self._link.studio.jobs.get(job.id)) for job in self._jobs}
        jobs = [fresh.get(job.id, job) for job in self._jobs]  # A variation may have joined meanwhile.
        if self.asset is None or self.asset.id != shown.id or jobs == self._jobs:
            return
        if now := next((asset for asset in self._set_jobs(jobs) if asset.id == shown.id), None):
            job = next(job for job in jobs if job.id == now.job_id)
            if self.job and self.job.is_unconfirmed != job.is_unconfirmed:
                self._show_remark(job)
            self.job = job
            self._show_name(now)
            self._show_steps()
        else:
            self._show_jobs(jobs)

    def _show_name(self, asset: Asset) -> None:
        self.asset = asset
        self.title.setText(asset.filename)
        self.keep_button.setText("★ Kept" if asset.starred else "☆ Keep")

    async def _export(self, asset: Asset) -> None:
        from mediastudio.ui.export.dialog import ask_export
        from mediastudio.ui.widgets.status_area import is_cancellation

        if export := await ask_export(
            self, self._link, assets=[asset], asset_ids=[asset.id], window_settings=self._window_settings
        ):
            self.remark.say(f"Saving {asset.filename}", "muted")
            saved, failures = await export.run(self._link, [asset.id])
            if failures:
                error = failures[0].error
                self.remark.say(error.message, "muted" if is_cancellation(error) else "error")
            else:
                self.remark.say(export.sentence(saved), "muted")
            if saved:
                self._show_steps(open_folder_offer(export.folder))
