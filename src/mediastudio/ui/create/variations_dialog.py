"""Choosing what to vary, with the one total shown before anything is sent."""

import asyncio
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from mediastudio.backends.models import Model
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.money import rate_text
from mediastudio.catalog.overview import ModelOverview
from mediastudio.catalog.prompt_lists import prompts_in_text
from mediastudio.errors import StudioError, explain
from mediastudio.studio.jobs.quotes import MOST_VARIATIONS, GroupQuote, Variations
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.dialogs import choose_file, fill_dialog
from mediastudio.ui.widgets.download_notice import DownloadNotice
from mediastudio.ui.widgets.inputs import TextBox, line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.workflows.workflow import RowTable, Sheet

TYPING_PAUSE = 0.2
MOST_MODELS_LISTED = 60
_WORKBOOKS = (".xlsx", ".xlsm")


class VariationsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        overview: ModelOverview,
        model: Model,
        form: Form,
        values: Values,
        earlier: Variations | None = None,
    ) -> None:
        """`earlier` is a set of variations to open on."""
        super().__init__(parent.window())
        self._link = link
        self._overview = overview
        self._model = model
        self._values = values
        self.quote: GroupQuote | None = None
        self.sheet: Sheet | None = None  # In place of a quote, if a table of several columns was loaded.
        self._quoting_task = LatestTask(self)
        self._ticked = [
            model_id
            for model_id in (earlier.other_models if earlier else ())
            if model_id in overview.index.by_id
        ]
        ways = {"seeds": form.seed, "prompts": form.prompt, "models": True}
        self.way = Chips(
            {way: way.title() for way, is_possible in ways.items() if is_possible}, self._on_change
        )
        self._pages = {
            "seeds": self._seeds_page(),
            "prompts": self._prompts_page(form),
            "models": self._models_page(),
        }
        self.total = WrappingLabel()
        self.download_notice = DownloadNotice(link)
        self.generate_button = button("Generate", self.accept, "accent")
        self.generate_button.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.generate_button)
        fill_dialog(
            self,
            f"Variations with {model.name}",
            self.way,
            *self._pages.values(),
            self.total,
            self.download_notice,
            buttons,
        )
        if earlier:
            self._open_on(earlier)
        self._on_change()

    def _open_on(self, earlier: Variations) -> None:
        if earlier.prompts:
            self.prompts.setPlainText("\n".join(" ".join(prompt.split()) for prompt in earlier.prompts))
        if earlier.seeds:
            self.count.setText(str(earlier.seeds))
        way = "prompts" if earlier.prompts else "seeds" if earlier.seeds else "models"
        if way in self.way.buttons:
            self.way.buttons[way].setChecked(True)

    def _seeds_page(self) -> QWidget:
        self.count = line_edit("Number of random seeds")
        self.count.setText("4")
        self.count.textChanged.connect(self._on_change)
        page = QWidget()
        column(Label("Number of random seeds", "field"), self.count, on=page, spacing=4)
        return page

    def _prompts_page(self, form: Form) -> QWidget:
        self.prompts = TextBox("Prompts, one a line")
        self.prompts.setFixedHeight(180)
        self.prompts.setPlainText(" ".join(form.prompt_of(self._values).split()))
        self.prompts.textChanged.connect(self._on_change)
        self.load_button = button("Load a list or a table", lambda: spawn(self._load_prompts()), "link")
        heading = row(Label("One prompt a line", "field"), None, self.load_button)
        page = QWidget()
        column(heading, self.prompts, on=page, spacing=4)
        return page

    def _models_page(self) -> QWidget:
        self.search = line_edit("Search for other models", "Search for other models")
        self.search.textChanged.connect(self._list_models)
        self.models = QListWidget()
        self.models.setAccessibleName("Other models")
        self.models.setFixedHeight(200)
        self.models.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.models.itemChanged.connect(self._on_ticked)
        self._list_models()
        note = WrappingLabel("Each gets the inputs that fit it.", "muted")
        page = QWidget()
        column(self.search, self.models, note, on=page, spacing=6)
        return page

    def _list_models(self) -> None:
        index = self._overview.index
        query = self.search.text()
        found = index.search(query, self._model.kind, "" if query else self._model.category)
        self.models.clear()
        ids = dict.fromkeys([*self._ticked, *(model.id for model in found[:MOST_MODELS_LISTED])])
        for model in (index.by_id[i] for i in ids if i != self._model.id):
            name = model.id if model.name in index.shared_names else model.name
            item = QListWidgetItem(f"{name} · {rate_text(model.price, short=True)}")
            item.setData(Qt.ItemDataRole.UserRole, model.id)
            item.setCheckState(Qt.CheckState.Checked if model.id in self._ticked else Qt.CheckState.Unchecked)
            self.models.addItem(item)

    def _on_ticked(self, item: QListWidgetItem) -> None:
        model_id = item.data(Qt.ItemDataRole.UserRole)
        self._ticked = [other for other in self._ticked if other != model_id]
        self._ticked += [model_id] if item.checkState() == Qt.CheckState.Checked else []
        self._on_change()

    async def _load_prompts(self) -> None:
        if path := await choose_file(self, "Choose a list of prompts, or a table", kinds=("table", "text")):
            try:
                await self._load(path)
            except (StudioError, OSError) as error:
                self.total.say(explain(error).message, "error")

    async def _load(self, path: Path) -> None:
        """A table of several columns opens as a workflow, where each column can fill a field."""
        studio = self._link.studio
        table = await self._table_in(path)
        if table and len(table.columns) > 1:
            self.sheet = await self._link.run(
                studio.sheet_sources.from_variations(self._model.id, self._values, table)
            )
            self.accept()
            return
        if table and path.suffix.lower() in _WORKBOOKS:
            prompts = [each.cells[0] for each in table.rows]
        else:
            prompts = await self._link.run(studio.jobs.prompts_in(path))
        self.prompts.setPlainText("\n".join(" ".join(prompt.split()) for prompt in prompts))

    async def _table_in(self, path: Path) -> RowTable | None:
        """None for a plain list, which a CSV file with lines of unequal length is taken for."""
        extension = path.suffix.lower()
        if extension not in (".csv", ".tsv", *_WORKBOOKS):
            return None
        try:
            return await self._link.run(self._link.studio.sheet_sources.rows_from_path(path))
        except StudioError:
            if extension in _WORKBOOKS:
                raise
            return None

    def _on_change(self) -> None:
        for way, page in self._pages.items():
            page.setVisible(way == self.way.value)
        self.quote = None  # Dropping the old quote ensures that what is sent is what the total was shown for.
        self.generate_button.setEnabled(False)
        self.total.say("Working out the total", "muted")
        self._quoting_task.start(self._quote())

    async def _quote(self) -> None:
        await asyncio.sleep(TYPING_PAUSE)
        jobs = self._link.studio.jobs
        try:
            self.quote = await self._link.run(
                jobs.quote_group(
                    self._model.id, self._values, self._variations(), paths_from=Path.home(), draw_seeds=True
                )
            )
        except StudioError as error:
            self.total.say(error.message, "muted" if error.code == "nothing_to_vary" else "error")
        else:
            self.total.say(self.quote.cost_sentence, "heading")
            self.download_notice.show_for([quote.model_use for quote in self.quote.quotes])
            self.generate_button.setEnabled(True)

    def _variations(self) -> Variations:
        count = self.count.text().strip()[:9]
        prompts = prompts_in_text(self.prompts.text())
        chosen, advice = {
            "seeds": (
                Variations(seeds=int(count) if count.isdecimal() else 0),
                f"Give a number from 1 to {MOST_VARIATIONS}.",
            ),
            "prompts": (Variations(prompts=tuple(prompts)), "Type some prompts, or load a file."),
            "models": (Variations(other_models=tuple(self._ticked)), "Tick the models to run as well."),
        }[self.way.value]
        if chosen == Variations():
            raise StudioError("nothing_to_vary", advice)
        return chosen
