"""A saved workflow in Create: one form of its inputs, and one button that runs all its steps."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mediastudio.catalog.fields import UNSET, Field
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.parsing import parse_text
from mediastudio.errors import StudioError
from mediastudio.ui.form.field_row import Editor, FormContext
from mediastudio.ui.form.view import FormView, make_editor
from mediastudio.ui.keys import with_keys
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel
from mediastudio.ui.widgets.layout import column, row, scrolling
from mediastudio.ui.widgets.notice import OfferButton
from mediastudio.ui.widgets.price_button import PriceButton
from mediastudio.ui.workflows.cell_faces import CellFaces, total_text
from mediastudio.ui.workflows.draft import Pricing, SheetDraft
from mediastudio.ui.workflows.linked_form import VoiceEditor
from mediastudio.ui.workflows.lookups import Lookups
from mediastudio.ui.workflows.runner import Runner
from mediastudio.ui.workflows.takes_dialog import TakesDialog, next_to_pick
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.links import inputs_schema
from mediastudio.workflows.names import Names
from mediastudio.workflows.templates import Placeholder, compared
from mediastudio.workflows.workflow import Row, RowTable, Scope, Sheet, cell_text


class RunForm(QWidget):
    """Its values are the one row of a sheet that is never stored, so the saved workflow stays as it is."""

    made = Signal(object)  # The jobs of the steps, with the last step's first.
    sheet_wanted = Signal(str)  # The workflow's id.

    def __init__(self, link: StudioLink, connect_account: Callable[[], None]) -> None:
        super().__init__()
        self.sheet_id = ""
        self.form_view: FormView | None = None
        self.draft = SheetDraft(link, self, is_stored=False)
        self._link = link
        self._connect_account = connect_account
        self._typed: dict[str, Values] = {}  # What was last in the form, by a workflow's id.
        self._is_awaited = False
        self._lookups = Lookups(self.draft, self.devicePixelRatio)
        self._faces = CellFaces(self.draft, self._lookups)
        self._opening_task = LatestTask(self)
        self.title = ElidedLabel(role="title")
        self.subtitle = ElidedLabel(role="muted")
        self.error = WrappingLabel(role="error")
        self.hint = WrappingLabel(role="muted")
        self.offer_button = OfferButton("link")
        self.make_button = PriceButton("Make", 40)
        self.make_button.clicked.connect(self._make)
        self.runner = Runner(self, self.draft, self.error.say)
        self._scroll = scrolling(QWidget())
        sheet_button = button("Open the sheet", lambda: self.sheet_wanted.emit(self.sheet_id), "link")
        below = row(self.hint, self.offer_button, sheet_button)
        below.setStretch(0, 1)
        column(
            column(self.title, self.subtitle, spacing=0, margins=(16, 16, 12, 0)),
            self._scroll,
            column(self.error, self.make_button, below, spacing=6, margins=(16, 0, 16, 12)),
            on=self,
            spacing=10,
        )
        self.draft.priced.connect(self._show)
        self.runner.changed.connect(self._show)
        self.runner.started.connect(self._await_result)

    def open(self, sheet_id: str) -> None:
        self.sheet_id = sheet_id
        self.make_button.show_cost("", enabled=False, words="Make")
        self._opening_task.start(self._open(sheet_id))

    async def _open(self, sheet_id: str) -> None:
        self._is_awaited = False
        try:
            saved = await self._link.run(self._link.studio.sheets.get(sheet_id))
            one_row = dataclasses.replace(saved.table, rows=saved.table.rows[:1])
            await self.draft.open(dataclasses.replace(saved, table=one_row, id=f"{saved.id} in Create"))
            await self.draft.settled()
        except StudioError as error:
            self.error.say(error.message)
            return
        sheet = self.draft.sheet
        self.title.setText(sheet.workflow.name)
        self.subtitle.setText("Workflow · " + " → ".join(step.id for step in sheet.workflow.steps))
        form = Form(inputs_schema(sheet, self.draft.forms))
        self.form_view = FormView(form, self._link, make_editor=self._editor_for)
        self.form_view.unfold(shown=True)
        self.form_view.advanced_button.hide()
        self.form_view.load(self._typed.get(sheet_id) or _first_row(sheet, form))
        self.form_view.edited.connect(self._on_edited)
        self._scroll.takeWidget().deleteLater()
        self._scroll.setWidget(self.form_view)
        next(iter(self.form_view.rows.values()), self.make_button).setFocus()
        self._on_edited()

    def _editor_for(self, field: Field, context: FormContext, parent: QWidget) -> Editor:
        use = self.draft.uses.get(compared(field.name))
        if use and use.is_voice:
            return VoiceEditor(field, context, parent, use.model, self._lookups)
        return make_editor(field, context, parent)

    def _on_edited(self) -> None:
        if self.form_view is None:
            return
        values = self._typed[self.sheet_id] = self.form_view.values()
        names = tuple(field.name for field in self.form_view.form.fields)
        cells = tuple(cell_text(values.get(name)) for name in names)
        table = RowTable(names, (Row("1", cells),), folder=self.draft.sheet.table.folder or Path.home())
        self._is_awaited = False
        self.error.say("")
        self.draft.edit(dataclasses.replace(self.draft.sheet, table=table), typed_in="form")
        self._show()

    def _make(self) -> None:
        if self.draft.pricing:
            self.error.say("")
            self.runner.make(lambda _pricing: Scope(), self.draft.pricing.tally.price.credits)

    def _await_result(self) -> None:
        self._is_awaited = True
        self._show()

    def _show(self) -> None:
        pricing = self.draft.pricing
        if (
            pricing is None
            or not self.draft.is_priced
            or (self._opening_task.is_busy and self.form_view is None)
        ):
            return
        cells = pricing.priced.cells[0] if pricing.priced.cells else ()
        counts = pricing.tally.counts
        price = pricing.tally.price
        reason = self._reason(pricing)
        is_under_way = counts[CellState.UNDER_WAY] + counts[CellState.TO_PICK] > 0
        can_start = not reason and not self.runner.activity and not (is_under_way and not price.to_make)
        cost = (
            "" if reason or is_under_way else total_text(price) if price.to_make else "made before, so free"
        )
        self.make_button.show_cost(cost, can_start, "Under way" if is_under_way and not can_start else "Make")
        progress = f"{counts[CellState.MADE]} of {len(cells)} steps made" if is_under_way else ""
        self.hint.say(reason or progress or with_keys("Ctrl+Enter"))
        if self.runner.needs_account:
            self.offer_button.set_offer(("Connect CoreSpeed", self._connect_account))
        elif counts[CellState.TO_PICK]:
            self.offer_button.set_offer(("Pick a take", self._pick))
        else:
            self.offer_button.set_offer(("Stop", self.runner.stop) if is_under_way else None)
        if self._is_awaited and (failed := next((cell.error for cell in cells if cell.error), None)):
            self.error.say(failed.message)
        if self._is_awaited and cells and counts[CellState.MADE] == len(cells):
            self._is_awaited = False
            self.made.emit([cell.chosen for cell in reversed(cells) if cell.chosen])

    def _reason(self, pricing: Pricing) -> str:
        if not pricing.priced.steps:
            return "This workflow has no steps yet."
        for step, cell in enumerate(pricing.priced.cells[0] if pricing.priced.cells else ()):
            if cell.state is CellState.INVALID and cell.error:
                name = pricing.priced.sheet.workflow.steps[step].id
                return f"Step {name}. {self._faces.problem_text(step, cell.error)}"[:300]
        return "Hosted models need an account." if self.runner.needs_account else ""

    def _pick(self) -> None:
        if place := next_to_pick(self.draft, skipped=set()):
            spawn(accepted(TakesDialog(self, self.draft, self.runner, *place)))


def _first_row(sheet: Sheet, form: Form) -> Values:
    """The form starts as the sheet's first row, so that one key press makes something."""
    names = Names(sheet)
    row = sheet.table.rows[0] if sheet.table.rows else Row("", ("",) * len(sheet.table.columns))
    values = {}
    for field in form.fields:
        source = names.value(Placeholder(compared(field.name), field.name))
        text = source.in_row(row)[0] if source else ""
        values[field.name] = parse_text(field, text) if text else UNSET
    return {name: value for name, value in values.items() if value is not UNSET}
