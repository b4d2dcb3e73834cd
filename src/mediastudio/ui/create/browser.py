"""The model browser: search, filters and the list."""

import asyncio
import functools
from collections.abc import Callable

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import KINDS
from mediastudio.catalog.labels import words
from mediastudio.catalog.overview import ModelOverview
from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.studio.events import (
    CatalogChanged,
    Connection,
    ConnectionChanged,
    Event,
    JobChanged,
    WorkflowsChanged,
)
from mediastudio.ui.create.model_list import ModelList, ModelOrHeading, WorkflowEntry
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import Chips, IconButton, button
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.layout import column, row
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.ui.widgets.notice import EmptyState, Notice

TYPING_PAUSE = 0.3
QUIET_SECONDS = 0.8
LONGEST_QUERY = 200
MOST_WORKFLOWS = 3  # The latest stand above the models, and a search finds the others.


class ModelBrowser(QWidget):
    chosen = Signal(str)
    workflow_chosen = Signal(str)
    model_marked = Signal()  # A model is the chosen entry again, whoever chose it.

    def __init__(self, link: StudioLink, connect_account: Callable[[], None]) -> None:
        super().__init__()
        self._link = link
        self._connect_account = connect_account
        self._category = self._service_error = ""
        self._suggested: list[str] = []
        self._connection = Connection.CONNECTING if link.studio.account.has_key else Connection.NO_KEY
        self._workflows: list[WorkflowEntry] = []
        self._lists_workflows = False
        self._are_workflows_stale = False
        self._listing_task = LatestTask(self)
        self._asking_task = LatestTask(self)
        self._reloading_task = LatestTask(self)
        self.search = line_edit("Search models", "Search models")
        self.search.setMaxLength(LONGEST_QUERY)
        self.search.textChanged.connect(self._on_filter)
        self.search.installEventFilter(self)
        self.category_button = IconButton(
            "funnel-simple", "Filter by category", self._offer_categories, side=32
        )
        self.category_chip = button("", lambda: self.set_category(""), "chip")
        self.kinds = Chips({kind: kind.title() or "All" for kind in ("", *KINDS)}, self._on_kind)
        self.list = ModelList()
        self.list.clicked.connect(self._choose)
        self.list.installEventFilter(self)
        self.empty = EmptyState()
        self.footer = Notice()
        top = row(self.search, self.category_button, spacing=4)
        filters = column(top, self.kinds, self.category_chip, spacing=10, margins=(16, 16, 12, 4))
        column(
            filters, self.list, self.empty, column(self.footer, margins=(12, 0, 12, 8)), on=self, spacing=4
        )
        self.category_chip.hide()
        self.empty.hide()
        link.announced.connect(self._on_event)

    @property
    def overview(self) -> ModelOverview:
        return self.list.overview

    async def reload(self) -> None:
        self.show_overview(await self._link.run(self._link.studio.models.overview()))

    def show_overview(self, overview: ModelOverview) -> None:
        self.list.overview = overview
        place = self.list.verticalScrollBar().value()
        current = self.list.model_at(self.list.currentIndex())
        self._show()
        if current:
            self.list.setCurrentIndex(self.list.index_of(current.id))
        self.list.verticalScrollBar().setValue(place)

    def list_workflows(self) -> None:
        """From now on the saved workflows are listed too. They are read only while the list can be seen."""
        self._lists_workflows = True
        self._are_workflows_stale = not self.isVisible()
        if self.isVisible():
            self._listing_task.start(self._read_workflows())

    def showEvent(self, event: QShowEvent) -> None:
        if self._are_workflows_stale:
            self.list_workflows()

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

    def show_only(self, category: str) -> None:
        self._clear()
        self.set_category(category)

    def set_category(self, category: str) -> None:
        self._category = category
        self.category_chip.setText(f"{menu_text(words(category), 28)}  ×")
        self.category_chip.setVisible(bool(category))
        self._on_filter()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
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

    def _on_kind(self) -> None:
        self.set_category(
            self._category if self._category in self.overview.index.categories(self.kinds.value) else ""
        )

    def _offer_categories(self) -> None:
        menu = new_menu(self)
        for category in ("", *self.overview.index.categories(self.kinds.value)):
            name = menu_text(words(category)) or "Every category"
            menu.addAction(name, functools.partial(self.set_category, category))
        pop_below(menu, self.category_button)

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
            self.show_overview(self.overview)
        if any(each.id == self.list.chosen_id for each in workflows):  # Its steps may have changed.
            self.workflow_chosen.emit(self.list.chosen_id)

    def _workflows_for(self, query: str) -> list[WorkflowEntry]:
        if self.kinds.value or self._category:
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
        self._asking_task.cancel()
        is_asking = self._connection is not Connection.NO_KEY and bool(
            self.search.text().strip() or self._category
        )
        if is_asking:
            self._asking_task.start(self._ask_service())
        self._show(is_asking)
        self.list.scrollToTop()

    async def _ask_service(self) -> None:
        """The cache may be partial, so the service is asked too once the typing pauses."""
        await asyncio.sleep(TYPING_PAUSE)
        models = self._link.studio.models
        try:
            self._suggested = await self._link.run(
                models.ask_service(self.search.text(), self.kinds.value, self._category)
            )
        except StudioError as error:
            self._service_error = error.message
        await self.reload()

    def _show(self, is_asking: bool = False) -> None:
        query = self.search.text().strip()
        found = self.overview.index.search(query, self.kinds.value, self._category, self._suggested)
        workflows = self._workflows_for(query)
        entries: list[ModelOrHeading] = [*workflows, *found]
        if not query:
            entries = ["Workflows", *workflows[:MOST_WORKFLOWS]] if workflows else []
            for heading, models in self.overview.sections(found):
                entries += [heading, *models]
        self.list.show_entries(entries)
        self.list.setVisible(bool(entries))
        self.empty.setVisible(not entries)
        if is_asking and not entries:
            self.empty.say("magnifying-glass", "Asking CoreSpeed")
        elif not entries:
            advice = "Try fewer words, or paste a model's id."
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
        else:
            self.footer.say("")

    def _clear(self) -> None:
        self._category = ""
        self.search.clear()
        self.kinds.buttons[""].click()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ConnectionChanged):
            self._connection = event.connection
            self._show_footer()
        elif isinstance(event, CatalogChanged):
            self._reloading_task.start(self.reload())
        elif isinstance(event, WorkflowsChanged) and self._lists_workflows:
            self.list_workflows()
        elif isinstance(event, JobChanged) and event.job.is_finished:
            self._reloading_task.start(self._reload_when_quiet())

    async def _reload_when_quiet(self) -> None:
        """A finished job changes only the usual times, so a run of jobs costs one reload."""
        await asyncio.sleep(QUIET_SECONDS)
        await self.reload()
