"""Fills the window's panes and joins them to the studio."""

import asyncio
import importlib
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError, explain
from mediastudio.jobs.job import Job
from mediastudio.library.asset import Asset
from mediastudio.studio.events import Event, WindowWanted
from mediastudio.ui.create.workspace import CreateWorkspace
from mediastudio.ui.link import Link, Slot, spawn
from mediastudio.ui.shell.status_bar import StatusBar
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.dragging import sources_in
from mediastudio.ui.widgets.layout import column

if TYPE_CHECKING:
    from mediastudio.ui.activity.workspace import ActivityWorkspace
    from mediastudio.ui.library.workspace import LibraryWorkspace
    from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace
    from mediastudio.ui.voices.workspace import VoicesWorkspace

REFRESH_SECONDS = 6 * 3600
RETRY_SECONDS = 60


class Workbench:
    def __init__(self, window: MainWindow, link: Link) -> None:
        self.window, self.link = window, link
        self.create = CreateWorkspace(link, window.remembered, self.connect_account)
        self.activity: ActivityWorkspace | None = None
        self.library: LibraryWorkspace | None = None
        self.voices: VoicesWorkspace | None = None
        self.transcripts: TranscriptsWorkspace | None = None
        self._refreshing = Slot(window)
        parts = {"models": self.create.browser, "form": self.create.panel, "stage": self.create.stage}
        for name, part in parts.items():
            _fill(window.panes[name], part)
        self.status = StatusBar(link, self.connect_account)
        column(self.status, on=window.status)
        self.create.wanted.connect(self.show_create)
        self.create.browser_wanted.connect(lambda: window.show_pane("models", True))
        self.status.counts.clicked.connect(lambda: window.show_pane("queue", True))
        link.announced.connect(self._on_event)
        window.key_pressed.connect(self._on_key)
        window.dropped.connect(self._on_drop)

    async def start(self) -> None:
        """Returns once the form can be used. The rest follows."""
        await self.create.start()
        self._add_surroundings()
        spawn(self._settle_in())

    async def stop(self) -> None:
        await self.create.stop()
        if self.voices:
            await self.voices.stop()
        if self.transcripts:
            await self.transcripts.stop()

    def show_create(self) -> None:
        self.window.show_workspace("create")
        self.create.panel.focus_form()

    def show_library(self) -> "LibraryWorkspace":
        if self.library is None:
            from mediastudio.ui.library.workspace import LibraryWorkspace

            self.library = library = LibraryWorkspace(self.link, self.window.remembered)
            library.actions.reuse_requested.connect(self.create.reuse_recipe)
            library.actions.use_requested.connect(self.create.offer_uses)
            library.actions.transcript_requested.connect(self.readings.transcribe)
            library.actions.question_requested.connect(self.readings.ask_about)
            library.moment_requested.connect(self.readings.open_at)
            for name, part in {
                "filters": library.filters,
                "grid": library.browser,
                "detail": library.detail,
            }.items():
                _fill(self.window.panes[name], part)
        if self.window.workspace != "library":
            self.window.show_workspace("library")
            self.library.grid.setFocus()
        return self.library

    def show_voices(self) -> "VoicesWorkspace":
        if self.voices is None:
            from mediastudio.ui.voices.workspace import VoicesWorkspace

            self.voices = VoicesWorkspace(self.link, self.window.remembered, self.connect_account)
            _fill(self.window.panes["voices"], self.voices.side)
            _fill(self.window.panes["booth"], self.voices.booth)
        if self.window.workspace != "voices":
            self.window.show_workspace("voices")
            self.voices.focus_search()
        return self.voices

    def show_transcripts(self) -> "TranscriptsWorkspace":
        if self.transcripts is None:
            from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace

            self.transcripts = made = TranscriptsWorkspace(
                self.link, self.window.remembered, self.connect_account
            )
            made.viewer.uses.asset_wanted.connect(self.readings.show_asset)
            made.viewer.uses.voice_wanted.connect(self.readings.make_voice)
            for name, part in {
                "transcripts": made.listing,
                "words": made.viewer,
                "questions": made.side,
            }.items():
                _fill(self.window.panes[name], part)
        if self.window.workspace != "transcripts":
            self.window.show_workspace("transcripts")
            self.transcripts.focus()
        return self.transcripts

    def show_activity(self) -> "ActivityWorkspace":
        if self.activity is None:
            from mediastudio.ui.activity.workspace import ActivityWorkspace

            self.activity = ActivityWorkspace(self.link)
            self.activity.organization.collected.connect(self.create.await_job)
            _fill(self.window.panes["activity"], self.activity)
        self.window.show_workspace("activity")
        self.activity.focus_page()
        return self.activity

    def show_agents(self) -> None:
        (activity := self.show_activity()).show_page("agents")
        activity.focus_page()

    def show_settings(self) -> None:
        from mediastudio.ui.settings.dialog import SettingsDialog

        spawn(accepted(SettingsDialog(self.window, self.link, self.connect_account)))

    def show_shortcuts(self) -> None:
        from mediastudio.ui.shell.shortcuts import ShortcutsDialog

        spawn(accepted(ShortcutsDialog(self.window, self.menu)))

    def find_anything(self) -> None:
        from mediastudio.ui.shell.palette import find_anything

        spawn(find_anything(self))

    def connect_account(self) -> None:
        spawn(self._connect_account())

    def _add_surroundings(self) -> None:
        """The queue, the agents' questions and the menu, none of which the form has to wait for."""
        from mediastudio.ui.agents.attention import Attention
        from mediastudio.ui.queue.panel import QueuePanel
        from mediastudio.ui.shell.claimed_keys import ClaimedKeys
        from mediastudio.ui.shell.menu import build_menu
        from mediastudio.ui.shell.notifying import Notifier
        from mediastudio.ui.shell.quitting import Quitting
        from mediastudio.ui.shell.readings import Readings

        self.queue = queue = QueuePanel(self.link, self.connect_account, self._usual_seconds)
        _fill(self.window.panes["queue"], queue)
        queue.jobs_opened.connect(self._open_jobs)
        queue.edit_requested.connect(self.create.reuse)
        queue.edit_requested.connect(lambda: self.window.show_workspace("create"))
        self.readings, self.quitting = Readings(self), Quitting(self.window, self.link)
        self.create.stage.question_requested.connect(self.readings.ask_about)
        self.create.transcript_requested.connect(lambda asset: self.readings.transcribe([asset]))
        self.create.captions_requested.connect(self._add_captions)
        queue.counts_changed.connect(self.status.show_counts)
        self.create.stage.job_shown.connect(queue.mark_shown)
        self.attention = Attention(self.window, self.link)
        self.attention.questions_changed.connect(self.status.show_questions)
        self.status.questions.clicked.connect(self.attention.show_question)
        self.status.agents.clicked.connect(self.show_agents)
        self.notifier = Notifier(self.window, self.link)
        self.notifier.ended.connect(self.status.show_ending)
        self.notifier.opened.connect(self._open_jobs)
        self.status.ending.clicked.connect(self.notifier.open_latest)
        self.menu = build_menu(self)
        ClaimedKeys(self.window, "Ctrl+K")

    def _add_captions(self, video: Asset) -> None:
        """They are its transcript, which is checked first. Its Export then opens on the captioned video."""
        from mediastudio.studio.transcript_exports import BURNED

        self.window.remembered.setValue("transcript_format", BURNED)
        self.readings.transcribe([video])
        self.status.advise("For captions: check the words, then press Export.")

    def _open_jobs(self, jobs: list[Job]) -> None:
        if jobs[0].is_reading:
            self.readings.open_job(jobs[0])
        else:
            self.create.open_jobs(jobs)
            self.window.show_workspace("create")

    def _on_event(self, event: Event) -> None:
        if isinstance(event, WindowWanted):
            self.window.come_forward()

    def _on_key(self, event: QKeyEvent) -> None:
        if self.window.workspace == "library":
            self.show_library().press(event)
        elif self.window.workspace == "voices":
            self.show_voices().press(event)
        elif self.window.workspace == "transcripts":
            self.show_transcripts().viewer.press(event)
        elif event.key() == Qt.Key.Key_Space:
            self.create.stage.toggle_playback()

    def _on_drop(self, mime: QMimeData) -> None:
        if not (sources := sources_in(mime)):
            return
        if self.window.workspace == "library":
            self.show_library().transfers.take(sources)
        elif self.window.workspace == "voices":
            self.show_voices().take_dropped(sources)
        elif self.window.workspace == "transcripts":
            self.show_transcripts().adding.take(sources)
        else:
            self.create.take_dropped(sources)

    def _usual_seconds(self, model_id: str) -> float | None:
        return self.create.browser.shelf.usual_seconds.get(model_id)

    async def _settle_in(self) -> None:
        studio = self.link.studio
        jobs = await self.queue.start()
        await self.link.run(studio.account.load_key())
        await self.link.run(studio.jobs.carry_on())
        await self._serve_agents()
        await self.status.refresh_spend()
        await asyncio.to_thread(importlib.import_module, "jsonschema")  # Before a model switch needs it.
        self.create.show_latest(jobs)
        self._refreshing.start(self._keep_catalog_fresh())

    async def _serve_agents(self) -> None:
        try:
            if moved := await self.link.serve_agents():
                self.status.say(f"{moved} Give your agents a fresh configuration.", lasts=True)
            await self.attention.start()
        except (StudioError, OSError) as error:
            self.status.say(f"Agents cannot connect. {explain(error).message}", lasts=True)

    async def _connect_account(self) -> None:
        from mediastudio.ui.shell.connect_dialog import ConnectDialog

        await accepted(ConnectDialog(self.window, self.link))
        self._refreshing.start(self._keep_catalog_fresh())

    async def _keep_catalog_fresh(self) -> None:
        while True:
            wait = RETRY_SECONDS
            with suppress(StudioError):  # The status bar shows the trouble, and the cache serves meanwhile.
                await self.link.run(self.link.studio.models.refresh())
                wait = REFRESH_SECONDS
            await asyncio.sleep(wait)


def _fill(pane: QWidget, part: QWidget) -> None:
    layout = pane.layout()
    assert layout is not None
    layout.addWidget(part)
