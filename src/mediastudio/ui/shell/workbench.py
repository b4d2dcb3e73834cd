"""Builds every part of the window and connects them. No view refers back to this module."""

import asyncio
import importlib

from mediastudio.errors import StudioError, explain
from mediastudio.studio.events import Event, WindowWanted
from mediastudio.ui.shell.catalog_refresher import CatalogRefresher
from mediastudio.ui.shell.status_bar import StatusBar
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.shell.workspaces import Workspaces
from mediastudio.ui.start.opener import StartOpener
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.layout import column


class Workbench:
    """The imports inside its methods are there so that the start page does not wait for them."""

    def __init__(self, window: MainWindow, link: StudioLink) -> None:
        self.window = window
        self.link = link
        self.status = StatusBar(link, self.connect_account)
        self.workspaces = Workspaces(window, link, self.status, self.connect_account)
        self._start_opener = StartOpener(link, self.workspaces)
        self._catalog = CatalogRefresher(window, link)
        column(self.status, on=window.status)
        self.status.counts.clicked.connect(lambda: window.show_pane("queue", shown=True))
        link.announced.connect(self._on_event)

    async def start(self) -> None:
        """Returns once the form behind the start page can be used. The rest starts in the background."""
        await self.workspaces.create.start()
        self._add_queue()
        self._add_notifications()
        self._add_menu()
        self.workspaces.start.carry_on.start()
        spawn(self._start_background_work())

    async def stop(self) -> None:
        self.workspaces.start.carry_on.set_watched(False)
        await self.workspaces.stop()

    def connect_account(self) -> None:
        spawn(self._connect_account())

    def _add_queue(self) -> None:
        from mediastudio.ui.queue.panel import QueuePanel

        create = self.workspaces.create
        self.queue = QueuePanel(
            self.link,
            connect_account=self.connect_account,
            usual_seconds=lambda model_id: create.browser.overview.usual_seconds.get(model_id),
        )
        self.window.fill_pane("queue", self.queue)
        self.queue.jobs_opened.connect(self.workspaces.open_jobs)
        self.queue.edit_requested.connect(self.workspaces.edit_job)
        self.queue.counts_changed.connect(self.status.show_counts)
        create.stage.job_shown.connect(self.queue.mark_shown)

    def _add_notifications(self) -> None:
        from mediastudio.ui.agents.alerts import AgentAlerts
        from mediastudio.ui.shell.notifications import Notifier

        self.agent_alerts = AgentAlerts(self.window, self.link)
        self.agent_alerts.questions_changed.connect(self.status.show_questions)
        self.status.questions.clicked.connect(self.agent_alerts.show_question)
        self.status.agents.clicked.connect(self.workspaces.show_agents)

        self.notifier = Notifier(self.window, self.link)
        self.notifier.ended.connect(self.status.show_finished_work)
        self.notifier.opened.connect(self.workspaces.open_jobs)
        self.status.finished_work.clicked.connect(self.notifier.open_latest)

    def _add_menu(self) -> None:
        from mediastudio.ui.shell.menu import WindowActions, build_menu
        from mediastudio.ui.shell.quit_prompt import QuitPrompt
        from mediastudio.ui.shell.reserved_shortcuts import ReservedShortcuts

        self.quit_prompt = QuitPrompt(self.window, self.link)
        actions = WindowActions(
            find_anything=self._find_anything,
            toggle_queue_pause=self.queue.pause_button.click,
            connect_account=self.connect_account,
            show_agent_question=self._show_agent_question,
            show_settings=self._show_settings,
            show_shortcuts=self._show_shortcuts,
            quit=self.quit_prompt.ask,
        )
        self.menu = build_menu(self.window, self.workspaces, actions)
        ReservedShortcuts(self.window, "Ctrl+K")

    def _show_agent_question(self) -> None:
        """An agent asks either for a pick, in a dialog, or to spend, in the queue."""
        if self.agent_alerts.dialog:
            self.agent_alerts.show_question()
        else:
            self.window.show_pane("queue", shown=True)
            self.queue.focus_decision()

    def _show_settings(self) -> None:
        from mediastudio.ui.settings.dialog import SettingsDialog

        spawn(accepted(SettingsDialog(self.window, self.link, self.connect_account)))

    def _show_shortcuts(self) -> None:
        from mediastudio.ui.shell.shortcuts import ShortcutsDialog

        spawn(accepted(ShortcutsDialog(self.window, self.menu)))

    def _find_anything(self) -> None:
        from mediastudio.ui.shell.palette import PaletteSearch, find_anything

        spawn(find_anything(self.window, PaletteSearch(self.link, self.menu, self.workspaces)))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, WindowWanted):
            self.window.bring_to_front()

    async def _start_background_work(self) -> None:
        studio = self.link.studio
        jobs = await self.queue.start()
        await self.link.run(studio.account.load_key())
        await self.link.run(studio.jobs.carry_on())
        await self._serve_agents()
        await self.status.refresh_spend()
        # Importing it now spares the first switch of model the wait.
        await asyncio.to_thread(importlib.import_module, "jsonschema")
        self.workspaces.create.show_latest(jobs)
        self._catalog.start()
        self.workspaces.create.browser.list_workflows()

    async def _serve_agents(self) -> None:
        try:
            if moved := await self.link.serve_agents():
                self.status.say(f"{moved} Give your agents a fresh configuration.", is_lasting=True)
            await self.agent_alerts.start()
        except (StudioError, OSError) as error:
            self.status.say(f"Agents cannot connect. {explain(error).message}", is_lasting=True)

    async def _connect_account(self) -> None:
        from mediastudio.ui.shell.connect_dialog import ConnectDialog

        await accepted(ConnectDialog(self.window, self.link))
        self._catalog.start()
