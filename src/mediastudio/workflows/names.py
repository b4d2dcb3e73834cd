"""What each placeholder of a step stands for: a column, an input or an earlier step."""

from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.workflows.templates import Placeholder, compared, placeholders_in
from mediastudio.workflows.workflow import Row, Sheet, Workflow, cell_text

_MOST_LISTED = 12


class RowValue(NamedTuple):
    """A column, an input, or a column whose empty cells are filled by an input of its name."""

    column: int | None
    column_folder: Path | None
    default: str
    default_folder: Path | None

    def in_row(self, row: Row) -> tuple[str, Path | None]:
        """Its text, and where that starts if it is a path."""
        if self.column is not None and (text := row.cells[self.column]).strip():
            return text, self.column_folder
        return self.default, self.default_folder


class EarlierStep(NamedTuple):
    place: int


Meaning = RowValue | EarlierStep


def names_used(workflow: Workflow) -> dict[str, str]:
    """What a column or an input could be called: each as it is written, by the way that it is compared."""
    names = {compared(name): name for name in workflow.inputs}
    earlier: set[str] = set()
    for step in workflow.steps:
        names |= {each.name: each.written for each in placeholders_in(step.input) if each.name not in earlier}
        earlier.add(compared(step.id))
    return names | {each.name: each.written for each in placeholders_in(workflow.save)}


class Names:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._values: dict[str, RowValue] = {}
        for given, folder in (
            (sheet.workflow.inputs, sheet.folder),
            (sheet.overrides, sheet.overrides_folder),
        ):
            for name, value in given.items():
                self._values[compared(name)] = RowValue(None, None, cell_text(value), folder)
        for place, column in enumerate(sheet.table.columns):
            default = self._values.get(compared(column), RowValue(None, None, "", None))
            self._values[compared(column)] = default._replace(column=place, column_folder=sheet.table.folder)
        self._steps = {compared(step.id): place for place, step in enumerate(sheet.workflow.steps)}

    def meaning(self, placeholder: Placeholder, for_step: int) -> Meaning:
        """Raises `ValueError`, with a sentence, if it has none or two."""
        value = self._values.get(placeholder.name)
        step = self._steps.get(placeholder.name)
        written = placeholder.written[:80]
        is_earlier = step is not None and step < for_step
        if value and is_earlier:
            rival = "an input" if value.column is None else "a column"
            raise ValueError(f"{written} is both a step and {rival}. Rename one of them.")
        if value:
            return value
        if step is None:
            raise ValueError(f"There is no column, input or step called {written}. {self._known(for_step)}")
        if not is_earlier:
            raise ValueError(f"The step {written} does not come before this one.")
        return EarlierStep(step)

    def value(self, placeholder: Placeholder) -> RowValue | None:
        return self._values.get(placeholder.name)

    def check_all_known(self) -> None:
        """A table that lacks several columns is refused in one sentence, and not once for each field."""
        used = placeholders_in([step.input for step in self._sheet.workflow.steps])
        unknown = [each for each in used if each.name not in self._values and each.name not in self._steps]
        if len(unknown) > 1:
            names = [*{each.name: each.written[:80] for each in unknown}.values()][:_MOST_LISTED]
            message = f"There is no column, input or step called {' or '.join(names)}. {self._known(0)}"
            raise StudioError("invalid_input", message.strip())

    def _known(self, for_step: int) -> str:
        sheet = self._sheet
        steps = (step.id for step in sheet.workflow.steps[:for_step])
        names = list(dict.fromkeys([*sheet.table.columns, *sheet.workflow.inputs, *sheet.overrides, *steps]))
        listed = ", ".join(name[:40] for name in names[:_MOST_LISTED]) + "…" * (len(names) > _MOST_LISTED)
        sentences = [f"There are: {listed}."] if names else []
        return " ".join(sentences if sheet.table.columns else [*sentences, "No table of rows was given."])
