"""A whole form, made from a schema alone."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mediastudio.catalog.fields import UNSET, Field, Kind
from mediastudio.catalog.form import Form, Values
from mediastudio.errors import Problem
from mediastudio.ui.form import simple_editors as simple
from mediastudio.ui.form.compound_editors import ListEditor, ObjectEditor, TupleEditor, UnionEditor
from mediastudio.ui.form.field_row import Editor, FieldRow, FormContext
from mediastudio.ui.form.file_editor import FileEditor
from mediastudio.ui.form.look_editors import look_editor_for
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.layout import column, styled

_EDITORS: dict[Kind, type[Editor]] = {
    Kind.TEXT: simple.LineEditor,
    Kind.INTEGER: simple.NumberEditor,
    Kind.NUMBER: simple.NumberEditor,
    Kind.BOOLEAN: simple.SwitchEditor,
    Kind.CHOICE: simple.ChoiceEditor,
    Kind.JSON: simple.JsonEditor,
    Kind.FILE: FileEditor,
    Kind.LIST: ListEditor,
    Kind.TUPLE: TupleEditor,
    Kind.OBJECT: ObjectEditor,
    Kind.UNION: UnionEditor,
}


def make_editor(field: Field, context: FormContext, parent: QWidget) -> Editor:
    editor = _EDITORS[field.kind]
    if look_editor := look_editor_for(field):
        editor = look_editor
    elif field is context.seed:
        editor = simple.SeedEditor
    elif field.is_prose or field is context.prompt:
        editor = simple.ProseEditor
    elif field.kind is Kind.TEXT and len(field.examples) > 1:
        editor = simple.SuggestingEditor
    elif editor is simple.NumberEditor and field.suits_slider:
        editor = simple.PercentEditor if field.hint == "percent" else simple.SliderEditor
    return editor(field, context, parent)


class FormView(QWidget):
    edited = Signal()

    def __init__(
        self,
        form: Form,
        link: StudioLink,
        last_seed: Callable[[], int | None] = lambda: None,
        *,
        make_editor: Callable[[Field, FormContext, QWidget], Editor] = make_editor,
        make_row: Callable[..., FieldRow] = FieldRow,
    ) -> None:
        """`make_editor` and `make_row` are for a form whose fields can take more than fixed values."""
        super().__init__()
        self.form = form
        self.rows: dict[str, FieldRow] = {}
        self._context = FormContext(
            link=link,
            make_editor=make_editor,
            make_row=make_row,
            root=form.root,
            values=self.values,
            prompt=form.prompt,
            seed=form.seed,
            last_seed=last_seed,
        )
        # The values that have no row: folded fields, whose rows are made on first sight, and unknown keys.
        self._rowless: Values = {}
        first, self._advanced = form.sections()
        self.advanced_button = button("", lambda: self.unfold(self._fold.isHidden()), "quiet")
        self._fold = QWidget(self)
        self._folded_rows = column(on=self._fold, spacing=12)
        column(
            *(self._add_row(field, self) for field in first),
            self.advanced_button,
            self._fold,
            None,
            on=styled(self, "bare"),
            spacing=12,
            margins=(16, 0, 16, 12),
        )
        self.advanced_button.setVisible(bool(self._advanced))
        self.unfold(shown=False)
        self.edited.connect(self._mark_covered_rows)

    def values(self) -> Values:
        values = {name: row.value() for name, row in self.rows.items()} | self._rowless
        return {name: value for name, value in values.items() if value is not UNSET}

    def load(self, values: Values) -> None:
        self._rowless = dict(values)
        for name, row in self.rows.items():
            row.set_value(self._rowless.pop(name, UNSET))
        self._label_fold()
        self._mark_covered_rows()

    def row(self, name: str) -> FieldRow | None:
        """Unfolds Advanced if the row is there."""
        if any(field.name == name for field in self._advanced):
            self.unfold(shown=True)
        return self.rows.get(name)

    def unfold(self, shown: bool) -> None:
        for field in self._advanced if shown else ():
            if field.name not in self.rows:
                row = self._add_row(field, self._fold)
                self._folded_rows.addWidget(row)
                if field.name in self._rowless:
                    row.set_value(self._rowless.pop(field.name))
        self._fold.setVisible(shown)
        self._label_fold()

    def show_problems(self, problems: Sequence[Problem]) -> tuple[list[FieldRow], list[Problem]]:
        """Returns the rows that now show a problem, from the top, and the problems that belong to no row."""
        for row in self.findChildren(FieldRow):
            row.clear_problem()
        rows = [self.row(str(problem.location[0])) if problem.location else None for problem in problems]
        placed = [(row, problem) for row, problem in zip(rows, problems, strict=True) if row]
        placed.sort(key=lambda pair: list(self.rows).index(pair[0].field.name))
        marked = [row.show_problem(problem.location[1:], problem.message) for row, problem in placed]
        return marked, [problem for row, problem in zip(rows, problems, strict=True) if row is None]

    def _add_row(self, field: Field, parent: QWidget) -> FieldRow:
        row = self.rows[field.name] = self._context.make_row(field, self._context, parent)
        row.edited.connect(self.edited)
        return row

    def _mark_covered_rows(self) -> None:
        """Says why a choice shows no effect, where its schema names the field that covers it."""
        for row in self.rows.values():
            if cover := self.rows.get(str(row.field.schema.get("x-covered-by", ""))):
                is_covered = cover.value() is not UNSET
                row.advise(f"The {cover.field.label.lower()} covers these." if is_covered else "")

    def _label_fold(self) -> None:
        text = f"{'▸' if self._fold.isHidden() else '▾'}  Advanced ({len(self._advanced)})"
        values = self.values() if self._fold.isHidden() else {}
        count = sum(field.name in values for field in self._advanced)
        self.advanced_button.setText(f"{text} · {count} set" if count else text)
