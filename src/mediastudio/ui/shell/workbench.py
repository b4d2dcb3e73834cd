"""Fills the window's panes and joins them to the studio."""

import asyncio
import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent

from mediastudio.errors import StudioError, explain
from mediastudio.jobs.job import Job, ResultView
from mediastudio.studio.events import Event, WindowWanted
from mediastudio.ui.create.workspace import CreateWorkspace
from mediastudio.ui.shell.catalog_upkeep import CatalogUpkeep
from mediastudio.ui.shell.status_bar import StatusBar
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.dragging import Source, sources_in
from mediastudio.ui.widgets.layout import column

if TYPE_CHECKING:
    from mediastudio.ui.activity.workspace import ActivityWorkspace
    from mediastudio.ui.library.workspace import LibraryWorkspace
    from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace
    from mediastudio.ui.voices.workspace import VoicesWorkspace


class Handlers(NamedTuple):
    """What a workspace does with a key or a dropped file that no widget of its own took."""

    press: Callable[[QKeyEvent], object]
    take: Callable[[list[Source]], object]


class Workbench:
    def __init__(self, window: MainWindow, link: StudioLink) -> None:
        self.window = window
        self.link = link
        self.create = CreateWorkspace(link, window.remembered, self.connect_account)
        self.activity: ActivityWorkspace | None = None
        self.library: LibraryWorkspace | None = None
        self.voices: VoicesWorkspace | None = None
        self.transcripts: TranscriptsWorkspace | None = None
        self._catalog = CatalogUpkeep(window, link)
        self._handlers = {"create": Handlers(self._press_in_create, self.create.take_dropped)}
        window.fill("create", self.create.browser, self.create.panel, self.create.stage)
        self.status = StatusBar(link, self.connect_account)
        column(self.status, on=window.status)
        self.create.wanted.connect(self.show_create)
        self.create.browser_wanted.connect(lambda: window.show_pane("models", True))
        self.status.counts.clicked.connect(lambda: window.show_pane("queue", True))
        link.announced.connect(self._on_event)
        window.key_pressed.connect(lambda event: self._handlers_here().press(event))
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
        self.library = self.library or self._make_library()
        self._turn_to("library", self.library.grid.setFocus)
        return self.library

    def show_voices(self) -> "VoicesWorkspace":
        self.voices = self.voices or self._make_voices()
        self._turn_to("voices", self.voices.focus_search)
        return self.voices

    def show_transcripts(self) -> "TranscriptsWorkspace":
        self.transcripts = self.transcripts or self._make_transcripts()
        self._turn_to("transcripts", self.transcripts.focus)
        return self.transcripts

    def show_activity(self) -> "ActivityWorkspace":
        self.activity = self.activity or self._make_activity()
        self._turn_to("activity", self.activity.focus_page)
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

    def _turn_to(self, workspace: str, focus: Callable[[], object]) -> None:
        if self.window.workspace != workspace:
            self.window.show_workspace(workspace)
            focus()

    def _make_library(self) -> "LibraryWorkspace":
        from mediastudio.ui.library.workspace import LibraryWorkspace

        library = LibraryWorkspace(self.link, self.window.remembered)
        library.actions.reuse_requested.connect(self.create.reuse_recipe)
        library.actions.use_requested.connect(self.create.offer_uses)
        library.actions.transcript_requested.connect(self.readings.transcribe)
        library.actions.question_requested.connect(self.readings.ask_about)
        library.moment_requested.connect(self.readings.open_at)
        self.window.fill("library", library.filters, library.browser, library.detail)
        self._handlers["library"] = Handlers(library.press, library.transfers.take)
        return library

    def _make_voices(self) -> "VoicesWorkspace":
        from mediastudio.ui.voices.workspace import VoicesWorkspace

        voices = VoicesWorkspace(self.link, self.window.remembered, self.connect_account)
        self.window.fill("voices", voices.side, voices.booth)
        self._handlers["voices"] = Handlers(voices.press, voices.take_dropped)
        return voices

    def _make_transcripts(self) -> "TranscriptsWorkspace":
        from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace

        transcripts = TranscriptsWorkspace(self.link, self.window.remembered, self.connect_account)
        transcripts.viewer.uses.asset_wanted.connect(self.readings.show_asset)
        transcripts.viewer.uses.voice_wanted.connect(self.readings.make_voice)
        self.window.fill("transcripts", transcripts.listing, transcripts.viewer, transcripts.side)
        self._handlers["transcripts"] = Handlers(transcripts.viewer.press, transcripts.adding.take)
        return transcripts

    def _make_activity(self) -> "ActivityWorkspace":
        from mediastudio.ui.activity.workspace import ActivityWorkspace

        activity = ActivityWorkspace(self.link)
        activity.organization.collected.connect(self.create.await_job)
        self.window.fill("activity", activity)
        return activity

    def _add_surroundings(self) -> None:
        """The queue, the agents' questions and the menu, none of which the form has to wait for."""
        from mediastudio.ui.agents.attention import Attention
        from mediastudio.ui.queue.panel import QueuePanel
        from mediastudio.ui.shell.claimed_keys import ClaimedKeys
        from mediastudio.ui.shell.menu import build_menu
        from mediastudio.ui.shell.notifying import Notifier
        from mediastudio.ui.shell.quitting import Quitting
        from mediastudio.ui.shell.transcript_links import TranscriptLinks

        self.queue = queue = QueuePanel(self.link, self.connect_account, self._usual_seconds)
        self.window.fill_pane("queue", queue)
        queue.jobs_opened.connect(self._open_jobs)
        queue.edit_requested.connect(self.create.reuse)
        queue.edit_requested.connect(lambda: self.window.show_workspace("create"))
        self.readings = TranscriptLinks(self)
        self.quitting = Quitting(self.window, self.link)
        self.create.stage.question_requested.connect(self.readings.ask_about)
        self.create.transcript_requested.connect(lambda asset: self.readings.transcribe([asset]))
        self.create.captions_requested.connect(self.readings.add_captions)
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

    def _open_jobs(self, jobs: list[Job]) -> None:
        job = jobs[-1] if jobs[-1].step else jobs[0]  # Of a run's steps, the last holds what it was for.
        if job.traits.view is not ResultView.FILES and job.needs is None:
            self.readings.open_job(job)
        elif job.traits.has_form:
            self.create.open_jobs([each for each in jobs if each.traits.has_form])
            self.window.show_workspace("create")
        elif made := [asset for each in jobs for asset in each.assets]:
            self.readings.show_asset(made[-1])
        elif saved := (job.result or {}).get("saved"):
            self.status.say(f"Saved {saved[0]}.")

    def _on_event(self, event: Event) -> None:
        if isinstance(event, WindowWanted):
            self.window.come_forward()

    def _handlers_here(self) -> Handlers:
        return self._handlers.get(self.window.workspace, self._handlers["create"])

    def _press_in_create(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.create.stage.toggle_playback()

    def _on_drop(self, mime: QMimeData) -> None:
        if sources := sources_in(mime):
            self._handlers_here().take(sources)

    def _usual_seconds(self, model_id: str) -> float | None:
        return self.create.browser.overview.usual_seconds.get(model_id)

    async def _settle_in(self) -> None:
        studio = self.link.studio
        jobs = await self.queue.start()
        await self.link.run(studio.account.load_key())
        await self.link.run(studio.jobs.carry_on())
        await self._serve_agents()
        await self.status.refresh_spend()
        await asyncio.to_thread(importlib.import_module, "jsonschema")  # Before a model switch needs it.
        self.create.show_latest(jobs)
        self._catalog.start()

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
        self._catalog.start()
