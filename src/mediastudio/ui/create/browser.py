"""The model browser: search, filters and the list."""

import asyncio
import dataclasses
from collections.abc import Callable

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.comparison import QUICK_SCHEMAS, ModelComparison, ModelSelection
from mediastudio.catalog.job_prices import SampleJobs
from mediastudio.catalog.model_inputs import Input
from mediastudio.catalog.overview import ModelOverview
from mediastudio.catalog.search import ModelIndex
from mediastudio.catalog.shortlists import ANIMATING
from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset
from mediastudio.studio.events import (
    CatalogChanged,
    Connection,
    ConnectionChanged,
    Event,
    JobChanged,
    LibraryChanged,
    WorkflowsChanged,
)
from mediastudio.ui.create.model_filters import ModelFilters
from mediastudio.ui.create.model_list import ModelList, ModelOrHeading, WorkflowEntry
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.notice import EmptyState, Notice

TYPING_PAUSE = 0.3
QUIET_SECONDS = 0.8
LONGEST_QUERY = 200
MOST_WORKFLOWS = 3  # The latest stand above the models, and a search finds the others.


class ModelBrowser(QWidget):
    chosen = Signal(str)
    workflow_chosen = Signal(str)
    model_marked = Signal()  # A model is the chosen entry again, whoever chose it.

    def __init__(
        self, link: StudioLink, connect_account: Callable[[], None], takes: tuple[Input, ...] | None = None
    ) -> None:
        """A picker gives `takes`. It borrows the person's order and job, and saves no choice of its own."""
        super().__init__()
        self._link = link
        self._connect_account = connect_account
        self._picker_takes = takes
        self._has_criteria = False
        self._service_error = ""
        self._suggested: list[str] = []
        self._connection = Connection.CONNECTING if link.studio.account.has_key else Connection.NO_KEY
        self._comparison = ModelComparison(ModelOverview(ModelIndex([])))
        self._priced_jobs = SampleJobs()
        self._selection = ModelSelection([], [], 0)
        # The models used lately, as they were when the person last looked anew. A job so moves no row.
        self._recent: list[str] | None = None
        self._is_order_stale = False
        self._is_checking = False
        self._workflows: list[WorkflowEntry] = []
        self._lists_workflows = False
        self._are_workflows_stale = False
        self._listing_task = LatestTask(self)
        self._asking_task = LatestTask(self)
        self._reloading_task = LatestTask(self)
        self._quiet_task = LatestTask(self)
        self._completing_task = LatestTask(self)
        self._checking_task = LatestTask(self)
        self.search = line_edit("Search models", "Search models")
        self.search.setMaxLength(LONGEST_QUERY)
        self.search.textChanged.connect(self._on_filter)
        self.search.installEventFilter(self)
        self.filters = ModelFilters(lambda kind: self.overview.index.categories(kind))
        self.filters.changed.connect(self._on_filter)
        self.filters.criteria_chosen.connect(self._save_criteria)
        self.kinds = self.filters.kinds
        self.list = ModelList(link)
        self.list.clicked.connect(self._choose)
        self.list.installEventFilter(self)
        self.empty = EmptyState()
        self.footer = Notice()
        top = row(self.search, self.filters.filter_button, spacing=4)
        controls = column(top, self.filters, spacing=10, margins=(16, 16, 12, 4))
        footer = column(self.footer, margins=(12, 0, 12, 8))
        column(controls, self.list, self.empty, footer, on=self, spacing=4)
        self.empty.hide()
        link.announced.connect(self._on_event)

    @property
    def comparison(self) -> ModelComparison:
        return self._comparison

    @property
    def overview(self) -> ModelOverview:
        return self._comparison.overview

    async def reload(self) -> None:
        """Shows the list at once. If very many schemas are cached, their finer prices follow."""
        models = self._link.studio.models
        if not self._has_criteria:
            criteria = await self._link.run(models.criteria())
            if self._picker_takes is not None:
                criteria = dataclasses.replace(criteria, max_credits=None, takes=self._picker_takes)
            self.filters.set_criteria(criteria)
            self._has_criteria = True
        jobs = self.filters.criteria.jobs
        comparison = await self._link.run(models.compare(jobs, QUICK_SCHEMAS))
        self._take(comparison, jobs)
        if not comparison.is_complete:
            self._completing_task.start(self._complete())

    def list_workflows(self) -> None:
        """From now on the saved workflows are listed too. They are read only while the list can be seen."""
        self._lists_workflows = True
        self._are_workflows_stale = not self.isVisible()
        if self.isVisible():
            self._listing_task.start(self._read_workflows())

    def showEvent(self, event: QShowEvent) -> None:
        if self._are_workflows_stale:
            self.list_workflows()
        if not event.spontaneous() and self._recent != list(self.overview.usual_seconds):
            self._recent = None
            self._show()

    def mark_chosen(self, model_id: str) -> None:
        self.model_marked.emit()
        self.list.chosen_id = model_id
        current = self.list.model_at(self.list.currentIndex())
        if current and current.id != model_id:
            self.list.setCurrentIndex(self.list.index_of(model_id))
        self.list.viewport().update()

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def list_animators(self, picture: Asset) -> None:
        self.search.clear()
        self.filters.set_kind("video")
        self.filters.set_category(ANIMATING, picture)
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_leaving = event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut)
        if is_leaving and self._is_order_stale and not self._is_list_in_use():
            self._show()
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.list.currentIndex() if watched is self.list else self.list.index_of(None))
        elif event.key() == Qt.Key.Key_Down and watched is self.search:
            self.list.setCurrentIndex(self.list.index_of(None))
            self.list.setFocus()
        elif event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        else:
            return False
        return True

    async def _complete(self) -> None:
        """Goes through the cached schemas some at a time, so that it can be cancelled."""
        jobs = self.filters.criteria.jobs
        while True:
            comparison = await self._link.run(self._link.studio.models.compare(jobs, 4 * QUICK_SCHEMAS))
            if comparison.is_complete:
                self._take(comparison, jobs)
                return

    def _take(self, comparison: ModelComparison, jobs: SampleJobs) -> None:
        if jobs != self.filters.criteria.jobs:
            return  # The person has chosen another job meanwhile, and its prices are on their way.
        is_same_list = (
            jobs == self._priced_jobs
            and comparison.facts.keys() == self._comparison.facts.keys()
            and comparison.overview.starred == self.overview.starred
        )
        if not self._comparison.facts:
            self._recent = None
        self._comparison = comparison
        self._priced_jobs = jobs
        if is_same_list and self._is_list_in_use():
            # Opening a model reads its schema, which may change its price. The row waits until it is left.
            by_id = self.overview.index.by_id
            entries = [by_id[each.id] if isinstance(each, Model) else each for each in self.list.rows.entries]
            self.list.show_in_place(entries, comparison)
            self._is_order_stale = True
        else:
            self._show()

    def _is_list_in_use(self) -> bool:
        return self.list.underMouse() or (self.list.hasFocus() and not self._is_checking)

    def _save_criteria(self) -> None:
        self._has_criteria = True
        if self._picker_takes is None:
            spawn(self._link.run(self._link.studio.models.save_criteria(self.filters.criteria)))

    def _choose(self, index: QModelIndex) -> None:
        if model := self.list.model_at(index):
            self.chosen.emit(model.id)
        elif workflow := self.list.workflow_at(index):
            self.list.chosen_id = workflow.id
            self.list.viewport().update()
            self.workflow_chosen.emit(workflow.id)

    async def _read_workflows(self) -> None:
        listed = await self._link.run(self._link.studio.sheets.listing())
        workflows = [
            WorkflowEntry(each.id, each.name, f"Workflow · {counted(each.steps, 'step')}")
            for each in listed
            if each.steps
        ]
        if workflows != self._workflows:
            self._workflows = workflows
            self._show()
        if any(each.id == self.list.chosen_id for each in workflows):  # Its steps may have changed.
            self.workflow_chosen.emit(self.list.chosen_id)

    def _workflows_for(self, query: str) -> list[WorkflowEntry]:
        if self.kinds.value or self.filters.is_filtering:
            return []
        wanted = query.casefold().split()
        return [
            each
            for each in self._workflows
            if all(word in f"{each.name} workflows".casefold() for word in wanted)
        ]

    def _on_filter(self) -> None:
        self._suggested = []
        self._service_error = ""
        self._recent = None
        self._is_checking = False
        self._asking_task.cancel()
        self._checking_task.cancel()
        if self.filters.criteria.jobs != self._priced_jobs:
            self._reloading_task.start(self.reload())
        is_asking = self._connection is not Connection.NO_KEY and bool(
            self.search.text().strip() or self.filters.category
        )
        if is_asking:
            self._asking_task.start(self._ask_service())
        self._show(is_asking, from_top=True)

    async def _ask_service(self) -> None:
        """The cache may be partial, so the service is asked too once the typing pauses."""
        await asyncio.sleep(TYPING_PAUSE)
        models = self._link.studio.models
        try:
            self._suggested = await self._link.run(
                models.ask_service(self.search.text(), self.kinds.value, self.filters.category)
            )
        except StudioError as error:
            self._service_error = error.message
        await self.reload()
        if self._suggested or self._service_error:
            self._show()

    def _check_inputs(self) -> None:
        self._is_checking = True
        self._checking_task.start(self._read_schemas([model.id for model in self._selection.unchecked]))
        self._show_footer()

    def _stop_checking(self) -> None:
        self._checking_task.cancel()
        self._is_checking = False
        self._show_footer()

    async def _read_schemas(self, model_ids: list[str]) -> None:
        try:
            await self._link.run(self._link.studio.models.check_inputs(model_ids))
        except StudioError as error:
            self._service_error = error.message
        await self.reload()
        self._is_checking = False
        self._show_footer()

    def _arranged(self) -> list[ModelOrHeading]:
        query = self.search.text().strip()
        criteria = self.filters.criteria
        overview = self.overview
        if self._recent is None:
            self._recent = list(overview.usual_seconds)
        found = overview.index.search(query, self.kinds.value, self.filters.category, self._suggested)
        self._selection = self._comparison.select(found, criteria, self._recent)
        workflows = self._workflows_for(query)
        entries: list[ModelOrHeading] = [*workflows] if query else []
        if query or criteria.order != "match":
            entries += self._selection.models
        else:
            entries = ["Workflows", *workflows[:MOST_WORKFLOWS]] if workflows else []
            for heading, models in overview.sections(self._selection.models, self._recent):
                entries += [heading, *models]
        if self._selection.unchecked:
            entries += ["Not checked yet", *self._selection.unchecked]
        return entries

    def _show(self, is_asking: bool = False, from_top: bool = False) -> None:
        self._is_order_stale = False
        entries = self._arranged()
        if from_top:
            self.list.show_entries(entries, self._comparison)
            self.list.scrollToTop()
        else:
            self.list.show_in_place(entries, self._comparison)
        self.list.setVisible(bool(entries))
        self.empty.setVisible(not entries)
        if is_asking and not entries:
            self.empty.say("magnifying-glass", "Asking CoreSpeed")
        elif not entries:
            advice = "Try fewer words or fewer filters."
            self.empty.say("magnifying-glass", "No model matches", advice, ("Show all models", self._clear))
        self._show_footer()

    def _show_footer(self) -> None:
        if self._connection is Connection.NO_KEY:
            self.footer.say(
                "Over 1,000 paid models come with an account.", ("Connect CoreSpeed", self._connect_account)
            )
        elif self._service_error:
            self.footer.say(
                f"{self._service_error} These are the models already known.", ("Try again", self._on_filter)
            )
        elif self._is_checking and self._selection.unchecked:
            left = counted(len(self._selection.unchecked), "model")
            self.footer.say(
                f"Asking CoreSpeed what each model takes. {left} to go.", ("Stop", self._stop_checking)
            )
        else:
            check = ("Check now, for free", self._check_inputs)
            self.footer.say(self._selection.left_out(), check if self._selection.unchecked else None)

    def _clear(self) -> None:
        self.search.clear()
        self.filters.clear()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ConnectionChanged):
            self._connection = event.connection
            self._show_footer()
        elif isinstance(event, CatalogChanged):
            self._reloading_task.start(self.reload())
        elif isinstance(event, WorkflowsChanged) and self._lists_workflows:
            self.list_workflows()
        elif isinstance(event, LibraryChanged) or (isinstance(event, JobChanged) and event.job.is_finished):
            self._quiet_task.start(self._reload_when_quiet())

    async def _reload_when_quiet(self) -> None:
        """A job changes only the usual times and last results, so a run of jobs costs one reload."""
        await asyncio.sleep(QUIET_SECONDS)
        await self.reload()
