"""The side pane: the chosen step's model, its form and its takes."""

import functools
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QWidget

from mediastudio.catalog.fields import Field
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.money import rate_text
from mediastudio.errors import InvalidInput, Problem
from mediastudio.jobs.job import DEFAULT_TASK
from mediastudio.jobs.task_kind import StepForm
from mediastudio.ui.form.view import FormView
from mediastudio.ui.widgets.buttons import IconButton, Switch
from mediastudio.ui.widgets.dialogs import field as titled
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, discard, row, scrolling
from mediastudio.ui.widgets.notice import EmptyState
from mediastudio.ui.widgets.picker_button import PickerButton
from mediastudio.ui.workflows.cell_faces import CellFaces, without_ids
from mediastudio.ui.workflows.draft import SheetDraft
from mediastudio.ui.workflows.linked_form import LinkedRow, LinkSources, linked_form
from mediastudio.ui.workflows.lookups import Lookups
from mediastudio.ui.workflows.template_box import TemplateBox
from mediastudio.workflows import edits
from mediastudio.workflows.links import Link, links_for
from mediastudio.workflows.names import EarlierStep, Names
from mediastudio.workflows.templates import Placeholder, parse_template
from mediastudio.workflows.workflow import MOST_TAKES, Sheet, WorkflowStep

LONGEST_PREVIEW = 240
_AWAITED = "[its "
# A model whose schema names no fields gets one box for its whole input.
_WHOLE_INPUT = "input"
_SHAPELESS = {"type": "object", "properties": {_WHOLE_INPUT: {"type": "object"}}, "required": [_WHOLE_INPUT]}


class StepPanel(QWidget):
    model_wanted = Signal()
    step_wanted = Signal()
    menu_wanted = Signal()

    def __init__(self, draft: SheetDraft, lookups: Lookups, faces: CellFaces) -> None:
        super().__init__()
        self.place = 0
        self.row = 0
        self.form_view: FormView | None = None
        self._draft = draft
        self._lookups = lookups
        self._faces = faces
        self._step_form: StepForm | None = None
        self._is_shapeless = False
        self._loaded: Values | None = None  # The step's input that the form shows.
        self._marked: object = None
        self._grown: Sheet | None = None  # The sheet with a column or a value that the next edit links to.
        self.title = ElidedLabel(role="title")
        self.menu_button = IconButton("dots-three", "Rename, move or remove this step", self.menu_wanted.emit)
        self.model_button = PickerButton("Model", self.model_wanted.emit)
        self.problem = WrappingLabel(role="error")
        self.takes = line_edit("Takes for each row")
        self.takes.setValidator(QIntValidator(1, MOST_TAKES, self))
        self.takes.setFixedWidth(52)
        self.takes.textEdited.connect(self._on_takes)
        self.pick = Switch("Stop here, and let me pick a take")
        self.pick.clicked.connect(self._on_pick)
        self.empty = EmptyState()
        self._lay_out()
        self._say_there_is_no_step()
        draft.opened.connect(lambda: self.show_step(0))
        draft.edited.connect(self._refresh)
        draft.priced.connect(self._refresh)
        lookups.loaded.connect(self._show_previews)

    @property
    def step(self) -> WorkflowStep | None:
        steps = self._draft.sheet.workflow.steps
        return steps[self.place] if self.place < len(steps) else None

    def show_step(self, place: int) -> None:
        self.place = place
        self._refresh()

    def show_row(self, row: int) -> None:
        self.row = row
        self._refresh()

    def focus_form(self) -> None:
        rows = self.form_view.rows.values() if self.form_view else ()
        next(iter(rows), self.model_button if self.step else self.empty.offer_button).setFocus()

    def _lay_out(self) -> None:
        self._form_column = column()
        top = column(titled("Model", self.model_button), self.problem, spacing=8, margins=(16, 0, 16, 0))
        takes = row(Label("Takes for each row", "field"), None, self.takes)
        pick = row(Label("Stop here, and let me pick a take", "field"), None, self.pick)
        content = QWidget()
        below = column(takes, pick, spacing=10, margins=(16, 0, 16, 12))
        column(top, self._form_column, below, None, on=content, spacing=12)
        hint = WrappingLabel("Type { to use a column, a value or an earlier step.", "muted")
        self._body = QWidget()
        heading = row(self.title, None, self.menu_button, margins=(16, 16, 12, 0))
        column(heading, scrolling(content), column(hint, margins=(16, 0, 16, 16)), on=self._body, spacing=12)
        column(self._body, self.empty, on=self)
        self._body.hide()

    def _refresh(self) -> None:
        self.place = max(0, min(self.place, len(self._draft.sheet.workflow.steps) - 1))
        self.row = max(0, min(self.row, len(self._draft.sheet.table.rows) - 1))
        step = self.step
        self._body.setVisible(step is not None)
        self.empty.setVisible(step is None)
        if step is None:
            self._say_there_is_no_step()
            return
        step_form = self._draft.forms[self.place]
        self.title.setText(f"Step {self.place + 1}: {step.id}")
        self._show_model(step, step_form)
        self._show_form(step, step_form)
        is_being_typed = self.takes.hasFocus() and self.takes.text() in ("", "0", str(step.takes))
        if not is_being_typed:
            self.takes.setText(str(step.takes))
        self.pick.setChecked(step.pick)
        self._show_problems()
        self._show_previews()

    def _say_there_is_no_step(self) -> None:
        if self._draft.is_open:
            advice = "A step makes one picture, sound, video or text for each row."
            self.empty.say("table", "No steps yet", advice, ("Add a step", self.step_wanted.emit))
        else:
            self.empty.say("table", "No workflow is open", "The form of the chosen step appears here.")

    def _show_model(self, step: WorkflowStep, step_form: StepForm | None) -> None:
        if step_form is None:
            self.model_button.show_choice(step.model or step.task)
        else:
            rate = rate_text(step_form.model.price) if step.task == DEFAULT_TASK else ""
            self.model_button.show_choice(step_form.model.name, "free" if rate == "Free" else rate)

    def _show_form(self, step: WorkflowStep, step_form: StepForm | None) -> None:
        if _shape_of(step_form) != _shape_of(self._step_form):
            self._build_form(step_form)
        if self.form_view and step_form and step.input is not self._loaded:
            self._loaded = step.input
            self._marked = None
            values = {step_form.other_names.get(name, name): value for name, value in step.input.items()}
            self.form_view.load({_WHOLE_INPUT: values} if self._is_shapeless else values)

    def _build_form(self, step_form: StepForm | None) -> None:
        if self.form_view:
            discard(self.form_view)
        self._step_form = step_form
        self.form_view = None
        self._loaded = None
        if step_form is None:
            return
        form = Form(step_form.model.input_schema or {})
        self._is_shapeless = form.is_shapeless
        sources = LinkSources(
            model=step_form.model,
            lookups=self._lookups,
            links_for=self._links_for,
            preview=self._preview,
            add_column=functools.partial(self._add_name, edits.with_column),
            add_value=functools.partial(self._add_name, edits.with_value),
        )
        self.form_view = linked_form(Form(_SHAPELESS) if form.is_shapeless else form, sources)
        self.form_view.edited.connect(self._on_form_edited)
        self.form_view.advanced_button.clicked.connect(self._show_previews)
        self._form_column.addWidget(self.form_view)

    def _show_problems(self) -> None:
        """Those of the chosen row's cell, each at its field."""
        if not self._draft.is_priced:
            return
        cell = self._draft.cell(self.row, self.place)
        error = cell.error if cell and self._faces.of_step(self.row, self.place).token == "error" else None
        marked = (
            error and error.message,
            self._draft.sheet.workflow,
            self._draft.sheet.table.columns,
            self.row,
        )
        if marked == self._marked:
            return
        self._marked = marked
        problems = error.problems if isinstance(error, InvalidInput) else ()
        plain = [Problem(each.location, without_ids(each.message)) for each in problems]
        unplaced = self.form_view.show_problems(plain)[1] if self.form_view else plain
        self.problem.say(error.message if error and not problems else "\n".join(map(str, unplaced[:5])))
        for box in self.findChildren(TemplateBox):
            box.recolour()

    def _show_previews(self) -> None:
        for linked in self.form_view.findChildren(LinkedRow) if self.form_view and self.step else ():
            linked.show_preview()

    def _links_for(self, field: Field) -> list[Link]:
        return links_for(self._grown or self._draft.sheet, self._draft.forms, self.place, field)

    def _preview(self, template: str) -> str:
        sheet = self._draft.sheet
        if not sheet.table.rows:
            return ""
        try:
            parts = parse_template(template)
            text = "".join(part if isinstance(part, str) else self._filling(part) for part in parts)
        except ValueError:
            return ""  # The field shows what is wrong with it.
        if len(parts) == 1 and text.startswith(_AWAITED):
            return f"Row {self.row + 1} gives {text[1:-1]}."
        line = " ".join(text[: 2 * LONGEST_PREVIEW].split())
        line = f"{line[:LONGEST_PREVIEW]}…" if len(line) > LONGEST_PREVIEW else line
        return f"Row {self.row + 1} gives: “{line}”" if line else f"Row {self.row + 1} gives nothing here."

    def _filling(self, placeholder: Placeholder) -> str:
        sheet = self._draft.sheet
        meaning = Names(sheet).meaning(placeholder, self.place)
        if not isinstance(meaning, EarlierStep):
            return self._lookups.shown_text(placeholder.name, meaning.in_row(sheet.table.rows[self.row])[0])
        cell = self._draft.cell(self.row, meaning.place)
        if cell and cell.text is not None:
            return cell.text
        if cell and cell.chosen and cell.chosen.assets:
            return cell.chosen.assets[0].filename
        return f"{_AWAITED}{placeholder.written}, once that is made]"

    def _add_name(self, add: Any, field: Field, text: str) -> str:
        name = edits.free_name(self._draft.sheet, field.label.lower().translate({ord("{"): "", ord("}"): ""}))
        self._grown = add(self._draft.sheet, name, text)
        return name

    def _on_form_edited(self) -> None:
        if self.form_view is None or self.step is None:
            return
        values = self.form_view.values()
        values = values.get(_WHOLE_INPUT, {}) if self._is_shapeless else values
        if not isinstance(values, dict):
            self.problem.say("The input must be one JSON object, in braces.")
            return
        sheet = self._grown or self._draft.sheet
        self._grown = None
        old = self.step.input
        changed = frozenset(name for name in old.keys() | values.keys() if old.get(name) != values.get(name))
        if changed:
            self._loaded = values
            self._draft.edit(edits.with_step_changed(sheet, self.place, input=values), (self.place, changed))

    def _on_takes(self, text: str) -> None:
        if text.isdecimal() and int(text) > 0:
            changed = edits.with_step_changed(self._draft.sheet, self.place, takes=min(int(text), MOST_TAKES))
            self._draft.edit(changed, typed_in=(self.place, "takes"))

    def _on_pick(self) -> None:
        """There must be something to pick from, so one take becomes two."""
        if step := self.step:
            pick = self.pick.isChecked()
            takes = max(2, step.takes) if pick else step.takes
            self._draft.edit(edits.with_step_changed(self._draft.sheet, self.place, pick=pick, takes=takes))


def _shape_of(step_form: StepForm | None) -> object:
    """A new rate makes a new `StepForm`, for which the widgets need not be made again."""
    return step_form and (step_form.model.id, step_form.model.input_schema)
