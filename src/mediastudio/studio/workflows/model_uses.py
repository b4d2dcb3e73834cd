"""The local models that a sheet's missing cells would run, so that their downloads can be announced."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from mediastudio.backends.models import ModelUse
from mediastudio.backends.text_models import LOCAL_TRANSCRIBE, LOCAL_UNDERSTAND
from mediastudio.errors import StudioError
from mediastudio.films.document import film_from
from mediastudio.films.film import Film
from mediastudio.films.steps import FILM_TASK
from mediastudio.workflows.cell import CellInput
from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.workflow import Scope


def uses_in_sheet(
    priced: PricedSheet, scope: Scope, uses_in_film: Callable[[Film], list[ModelUse]]
) -> Iterator[ModelUse]:
    """It blocks."""
    steps = priced.sheet.workflow.steps
    for _row, place, cell in priced.cells_in(scope):
        if not cell.missing or cell.input is None or cell.input.is_hosted:
            continue
        step = steps[place]
        values = cell.input.values
        if step.model:
            yield ModelUse(step.model, values)
        elif step.task == "transcribe":
            is_typed = _reads_typed_speech(priced, place) and not values.get("translate")
            yield ModelUse(LOCAL_TRANSCRIBE, values | {"typed": is_typed})
        elif step.task == "ask":
            yield ModelUse(LOCAL_UNDERSTAND, values | {"kind": _kind_asked_about(cell.input)})
        elif step.task == FILM_TASK:
            with suppress(StudioError, TypeError, ValueError):  # Part of it is yet to come from a step.
                yield from uses_in_film(film_from(values))


def _reads_typed_speech(priced: PricedSheet, place: int) -> bool:
    """Speech that is made here gets its typed words, which takes no Whisper."""
    forms = (priced.steps[needed].form for needed in priced.steps[place].needs)
    return any(form and form.model.category == "text-to-speech" for form in forms)


def _kind_asked_about(cell_input: CellInput) -> str:
    file = cell_input.files.get(("media",))
    return file.info.kind if file and file.info else ""
