"""The workspaces: switching between them, and the links that lead from one to another."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job, ResultView
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.ui.create.workspace import CreateWorkspace
from mediastudio.ui.keys import with_keys
from mediastudio.ui.shell.status_bar import StatusBar
from mediastudio.ui.shell.window import MainWindow
from mediastudio.ui.start.example_bar import ExampleBar
from mediastudio.ui.start.page import StartScreen
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.dragging import Source, sources_in
from mediastudio.ui.widgets.layout import row

if TYPE_CHECKING:
    from mediastudio.ui.activity.workspace import ActivityWorkspace
    from mediastudio.ui.films.workspace import FilmsWorkspace
    from mediastudio.ui.library.workspace import LibraryWorkspace
    from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace
    from mediastudio.ui.voices.workspace import VoicesWorkspace
    from mediastudio.ui.workflows.run_form import RunForm
    from mediastudio.ui.workflows.workspace import WorkflowsWorkspace
    from mediastudio.voices.script import Script
    from mediastudio.workflows.workflow import Sheet


MOST_ON_STAGE = 24  # Of a long run, the stage shows the last results.


class _InputHandlers(NamedTuple):
    """What a workspace does with a key or a dropped file that no widget of its own took."""

    on_key: Callable[[QKeyEvent], object]
    on_drop: Callable[[list[Source]], object]


class Workspaces:
    """Create and its start page are built at start-up. Each of the others is built when it is first shown."""

    def __init__(
        self, window: MainWindow, link: StudioLink, status: StatusBar, connect_account: Callable[[], None]
    ) -> None:
        self._window = window
        self._link = link
        self._status = status
        self._connect_account = connect_account
        self.create = CreateWorkspace(link, window.window_settings, connect_account)
        self.start = StartScreen(link, self.create.typed_draft)
        self.example_bar = ExampleBar()
        self._create_face = "start"  # Or "create", for the form: whichever was shown last.
        self.activity: ActivityWorkspace | None = None
        self.library: LibraryWorkspace | None = None
        self.voices: VoicesWorkspace | None = None
        self.transcripts: TranscriptsWorkspace | None = None
        self.films: FilmsWorkspace | None = None
        self.workflows: WorkflowsWorkspace | None = None
        self.run_form: RunForm | None = (
            None  # It takes the place of Create's form while a workflow is chosen.
        )
        self._handlers = {
            "start": _InputHandlers(on_key=lambda _event: None, on_drop=self.start.dropped.emit),
            "create": _InputHandlers(on_key=self._on_key_in_create, on_drop=self.create.handle_drop),
        }
        window.fill("create", self.create.browser, self._start_link(), self.create.stage)
        window.add_to_pane("form", self.create.panel)
        window.fill_pane("start", self.start)
        window.add_above_panes(self.example_bar)
        self.start.focus()

        window.workspace_shown.connect(self._on_workspace_shown)
        window.rail.workspaces["create"].dragged_over.connect(self.show_form)
        self.create.wanted.connect(self.show_form)
        self.create.browser.chosen.connect(self._leave_start)
        self.create.browser.workflow_chosen.connect(self._on_workflow_chosen)
        self.create.browser_wanted.connect(lambda: window.show_pane("models", shown=True))
        self.create.stage.question_requested.connect(self.ask_about)
        self.create.transcript_requested.connect(lambda asset: self.transcribe([asset]))
        self.create.captions_requested.connect(self.add_captions)
        self.create.repeat_requested.connect(self.repeat)
        self.create.panel.sheet_made.connect(self.add_workflow)
        self.create.browser.model_marked.connect(self._hide_run_form)
        window.key_pressed.connect(lambda event: self._current_handlers().on_key(event))
        window.dropped.connect(self._on_drop)

    @property
    def current(self) -> str:
        """The name of the workspace that is shown, or `start` for Create's start page."""
        return self._window.workspace

    async def stop(self) -> None:
        await self.create.stop()
        if self.voices:
            await self.voices.stop()
        if self.transcripts:
            await self.transcripts.stop()
        if self.films:
            await self.films.stop()
        if self.workflows:
            await self.workflows.stop()

    def show_start(self) -> None:
        self._window.show_workspace("start")
        self.start.focus()

    def show_create(self) -> None:
        """Shows Create as it was left. From the start page itself, it goes on to the form."""
        if self._create_face == "start" and self.current != "start":
            self.show_start()
        else:
            self.show_form()

    def press_create(self) -> None:
        """A click on Create in the rail, when that is already shown, leads back to the start page."""
        if self.current in ("create", "start"):
            self.show_start()
        else:
            self.show_create()

    def show_form(self) -> None:
        self._window.show_workspace("create")
        self.create.panel.focus_form()

    def show_library(self) -> "LibraryWorkspace":
        self.library = self.library or self._make_library()
        self._switch_to("library", self.library.grid.setFocus)
        return self.library

    def show_voices(self) -> "VoicesWorkspace":
        self.voices = self.voices or self._make_voices()
        self._switch_to("voices", self.voices.focus)
        return self.voices

    def show_transcripts(self) -> "TranscriptsWorkspace":
        self.transcripts = self.transcripts or self._make_transcripts()
        self._switch_to("transcripts", self.transcripts.focus)
        return self.transcripts

    def show_activity(self) -> "ActivityWorkspace":
        self.activity = self.activity or self._make_activity()
        self._switch_to("activity", self.activity.focus_page)
        return self.activity

    def show_films(self) -> "FilmsWorkspace":
        self.films = self.films or self._make_films()
        self._switch_to("films", self.films.focus)
        return self.films

    def open_film(self, film_id: str) -> None:
        shown = self.show_films()
        shown.attempt(lambda: shown.films.open(film_id))

    def open_film_of(self, render: Asset) -> None:
        shown = self.show_films()
        shown.attempt(lambda: shown.films.open_render(render))

    def add_film_of_script(self, script: "Script") -> None:
        shown = self.show_films()
        shown.attempt(lambda: shown.films.add_from_script(script))

    def show_workflows(self) -> "WorkflowsWorkspace":
        self.workflows = self.workflows or self._make_workflows()
        self._switch_to("workflows", self.workflows.focus)
        return self.workflows

    def open_workflow(self, id_or_name: str) -> None:
        shown = self.show_workflows()
        shown.attempt(lambda: shown.workflows.open(id_or_name))

    def add_workflow(self, sheet: "Sheet") -> None:
        shown = self.show_workflows()
        shown.attempt(lambda: shown.workflows.add(sheet))

    def repeat(self, result: Asset) -> None:
        """Opens the workflow that would make this again, for other rows."""
        shown = self.show_workflows()
        shown.attempt(lambda: shown.workflows.add_from_asset(result.id))

    def add_workflow_of(self, asset_ids: list[str]) -> None:
        shown = self.show_workflows()
        shown.attempt(lambda: shown.workflows.add_from_assets(asset_ids))

    def generate_in_create(self) -> None:
        if self.run_form and self.run_form.isVisible():
            self.run_form.make_button.click()
        else:
            self.create.panel.generate()

    def show_agents(self) -> None:
        activity = self.show_activity()
        activity.show_page("agents")
        activity.focus_page()

    def show_asset(self, asset: Asset) -> None:
        spawn(self.show_library().browser.reveal(asset))

    def open_jobs(self, jobs: list[Job]) -> None:
        """Shows the result of one entry of the queue, in the workspace that suits its traits."""
        if jobs[0].step and jobs[0].run_name:
            spawn(self._open_run(jobs))
        else:
            self._open_results(jobs)

    async def _open_run(self, jobs: list[Job]) -> None:
        """A saved workflow's run opens its sheet."""
        listed = await self._link.run(self._link.studio.sheets.listing())
        if sheet := next((each for each in listed if each.name == jobs[0].run_name), None):
            self.open_workflow(sheet.id)
        else:
            self._open_results(jobs[-MOST_ON_STAGE:])

    def _open_results(self, jobs: list[Job]) -> None:
        job = jobs[-1] if jobs[-1].step else jobs[0]  # The last step of a run holds its final result.
        if job.traits.view is not ResultView.FILES and job.needs is None:
            self._open_text_job(job)
        elif job.traits.has_form:
            self.create.open_jobs([each for each in jobs if each.traits.has_form])
            self._window.show_workspace("create")
        elif made := [asset for each in jobs for asset in each.assets]:
            self.show_asset(made[-1])
        elif saved := (job.result or {}).get("saved"):
            self._status.advise(f"Saved {saved[0]}.")

    def edit_job(self, job: Job) -> None:
        """Puts the job's model and input in the form."""
        self.create.reuse(job)
        self._window.show_workspace("create")

    def ask_about(self, asset: Asset, job: Job | None = None) -> None:
        """Opens the questions about an asset. The question in `job` is listed there even if it failed."""
        from mediastudio.ui.questions.dialog import AskDialog

        dialog = AskDialog(
            self._window, self._link, asset, self._window.window_settings, self._connect_account
        )
        if job:
            dialog.panel.note(job)
        spawn(accepted(dialog))

    def transcribe(self, assets: Sequence[Asset]) -> None:
        """Offers to transcribe the assets. A single asset that has a transcript opens it instead."""
        spawn(self._transcribe(assets))

    def add_captions(self, video: Asset) -> None:
        """Opens the video's transcript to be checked, with its export set to burn the captions in."""
        self.transcribe([video])
        self.show_transcripts().offer_captions()
        self._status.advise("For captions: check the words, then press Export.")

    def open_transcript(self, transcript_id: str, words: str) -> None:
        """Opens a transcript at the moment when `words` are first said."""
        self.show_transcripts().open(transcript_id, words)

    def _switch_to(self, workspace: str, focus: Callable[[], object]) -> None:
        if self.current != workspace:
            self._window.show_workspace(workspace)
            focus()

    def _start_link(self) -> QWidget:
        link = button("‹ Start page", self.show_start, "quiet")
        link.setAccessibleName("Back to the start page")
        link.setToolTip(with_keys("Ctrl+0"))
        holder = QWidget()
        row(link, None, on=holder, margins=(16, 8, 12, 0))
        holder.setFixedHeight(holder.sizeHint().height())
        return holder

    def _leave_start(self) -> None:
        if self.current == "start":
            self.show_form()

    def _on_workflow_chosen(self, sheet_id: str) -> None:
        """The browser also says so when the chosen workflow has changed, which is no reason to leave."""
        if self.create.browser.list.hasFocus() or self.create.browser.search.hasFocus():
            self._leave_start()
        self._show_run_form(sheet_id)

    def _on_workspace_shown(self) -> None:
        if self.current in ("start", "create"):
            self._create_face = self.current
        self.example_bar.refresh()

    def _make_library(self) -> "LibraryWorkspace":
        from mediastudio.ui.library.workspace import LibraryWorkspace

        library = LibraryWorkspace(self._link, self._window.window_settings)
        library.actions.reuse_requested.connect(self.create.reuse_recipe)
        library.actions.use_requested.connect(self.create.offer_uses)
        library.actions.transcript_requested.connect(self.transcribe)
        library.actions.question_requested.connect(self.ask_about)
        library.actions.repeat_requested.connect(self.repeat)
        library.actions.workflow_requested.connect(self.add_workflow_of)
        library.actions.new_film_requested.connect(lambda ids: self.show_films().start_from(ids))
        library.actions.film_requested.connect(self.open_film_of)
        library.moment_requested.connect(self.open_transcript)
        self._window.fill("library", library.filters, library.browser, library.detail)
        self._handlers["library"] = _InputHandlers(on_key=library.handle_key, on_drop=library.importer.take)
        return library

    def _make_voices(self) -> "VoicesWorkspace":
        from mediastudio.ui.voices.workspace import VoicesWorkspace

        voices = VoicesWorkspace(self._link, self._window.window_settings, self._connect_account)
        voices.script.film_wanted.connect(self.add_film_of_script)
        self._window.fill("voices", voices.side_pane, voices.main_pane)
        self._handlers["voices"] = _InputHandlers(on_key=voices.handle_key, on_drop=voices.handle_drop)
        return voices

    def _make_transcripts(self) -> "TranscriptsWorkspace":
        from mediastudio.ui.transcripts.workspace import TranscriptsWorkspace

        transcripts = TranscriptsWorkspace(self._link, self._window.window_settings, self._connect_account)
        transcripts.viewer.selection_actions.asset_wanted.connect(self.show_asset)
        transcripts.viewer.selection_actions.voice_wanted.connect(self._make_voice)
        self._window.fill(
            "transcripts", transcripts.transcript_list, transcripts.viewer, transcripts.side_pane
        )
        self._handlers["transcripts"] = _InputHandlers(
            on_key=transcripts.viewer.handle_key, on_drop=transcripts.add_actions.take
        )
        return transcripts

    def _make_activity(self) -> "ActivityWorkspace":
        from mediastudio.ui.activity.workspace import ActivityWorkspace

        activity = ActivityWorkspace(self._link)
        activity.organization.collected.connect(self.create.await_job)
        self._window.fill("activity", activity)
        return activity

    def _make_films(self) -> "FilmsWorkspace":
        from mediastudio.ui.films.workspace import FilmsWorkspace

        films = FilmsWorkspace(self._link, self._window.window_settings, self._connect_account)
        films.asset_wanted.connect(self.show_asset)
        self._window.fill("films", films)
        self._handlers["films"] = _InputHandlers(on_key=films.handle_key, on_drop=films.handle_drop)
        return films

    def _make_workflows(self) -> "WorkflowsWorkspace":
        from mediastudio.ui.workflows.workspace import WorkflowsWorkspace

        workflows = WorkflowsWorkspace(
            self._link, self._window.window_settings, self._connect_account, self._library_selection
        )
        workflows.asset_wanted.connect(self.show_asset)
        self._window.fill("workflows", workflows.pane, workflows.step_panel)
        self._handlers["workflows"] = _InputHandlers(
            on_key=workflows.handle_key, on_drop=workflows.handle_drop
        )
        return workflows

    async def _library_selection(self) -> list[str]:
        numbers = self.library.actions.numbers() if self.library else []
        return await self._link.run(self._link.studio.browsing.ids_of(numbers))

    def _show_run_form(self, sheet_id: str) -> None:
        if self.run_form is None:
            from mediastudio.ui.workflows.run_form import RunForm

            self.run_form = RunForm(self._link, self._connect_account)
            self.run_form.made.connect(self.create.show_steps)
            self.run_form.sheet_wanted.connect(self.open_workflow)
            self._window.add_to_pane("form", self.run_form)
        self.create.panel.hide()
        self.run_form.show()
        self.run_form.open(sheet_id)

    def _hide_run_form(self) -> None:
        if self.run_form:
            self.run_form.hide()
            self.create.panel.show()

    def _make_voice(self, recording: Asset, span: tuple[float, float], words: str) -> None:
        from mediastudio.ui.voices.record_dialog import SpokenExcerpt

        self.show_voices().record(recording, cut=SpokenExcerpt(span=span, words=words))

    async def _transcribe(self, assets: Sequence[Asset]) -> None:
        existing = None
        if len(assets) == 1:
            existing = await self._link.run(self._link.studio.transcripts.of_asset(assets[0].id))
        workspace = self.show_transcripts()
        if existing:
            workspace.open(existing.id)
        else:
            workspace.add_actions.transcribe(assets)

    def _open_text_job(self, job: Job) -> None:
        from mediastudio.studio.tasks.text_task import subject_of  # The first form does not need it.

        subject = subject_of(job)
        if job.traits.view is ResultView.ANSWER and is_asset_id(subject):
            spawn(self._open_answers(subject, job))
        else:
            self.show_transcripts().open_job(job)

    async def _open_answers(self, asset_id: str, job: Job) -> None:
        try:
            self.ask_about(await self._link.run(self._link.studio.assets.get(asset_id)), job)
        except StudioError as error:
            self._status.say(error.message)

    def _current_handlers(self) -> _InputHandlers:
        return self._handlers.get(self.current, self._handlers["create"])

    def _on_key_in_create(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.create.stage.toggle_playback()

    def _on_drop(self, mime: QMimeData) -> None:
        if sources := sources_in(mime):
            self._current_handlers().on_drop(sources)
