"""Turning the cells of a sheet that are not yet made into the steps of a run."""

import json
from collections.abc import Mapping
from typing import Any

from mediastudio.catalog.form import replaced
from mediastudio.errors import Location
from mediastudio.runs.step import Step, joined_text, result_of
from mediastudio.workflows.cell import AwaitedText, CellState
from mediastudio.workflows.priced_sheet import PricedSheet, step_places
from mediastudio.workflows.workflow import Scope


def run_steps(priced: PricedSheet, scope: Scope, asset_ids: Mapping[str, str]) -> dict[str, Step]:
    """A step for each cell's `identity`, row by row, so that whole rows are finished first.

    `asset_ids` has the asset for each path and link. A cell that is under way is a step too, which the gate
    matches to its job.
    """
    workflow = priced.sheet.workflow
    fresh = step_places(priced.sheet, scope.fresh)
    steps: dict[str, Step] = {}
    for row, place, cell in priced.cells_in(scope):
        step = workflow.steps[place]
        if cell.input is None or cell.state is CellState.MADE:
            continue
        if (shared := steps.get(cell.identity)) and shared.takes >= step.takes and shared.pick >= step.pick:
            continue
        names = {
            needed: steps[identity].name
            for needed in priced.steps[place].needs
            if (identity := priced.cells[row][needed].identity) in steps
        }
        changes: dict[Location, Any] = {
            location: asset_ids.get(file.name) if file.asset is None else file.asset.id
            for location, file in cell.input.files.items()
        }
        changes |= {location: _reference(text, names) for location, text in cell.input.awaited.items()}
        steps[cell.identity] = Step(
            name=shared.name if shared else step_name(step.id, row, has_rows=len(priced.cells) > 1),
            input=replaced(json.loads(json.dumps(cell.input.values)), changes),
            model=step.model,
            task=step.task,
            takes=max(step.takes, shared.takes if shared else 1),
            fresh=place in fresh,
            pick=step.pick or bool(shared and shared.pick),
            blocked_key=cell.input.signature,
        )
    return steps


def step_name(step_id: str, row: int, has_rows: bool) -> str:
    return f"row {row + 1}: {step_id.strip()}" if has_rows else step_id.strip()


def _reference(text: AwaitedText, names: Mapping[int, str]) -> dict[str, Any]:
    if len(text.parts) == 1:
        return result_of(names[int(text.parts[0])])
    return joined_text([part if isinstance(part, str) else result_of(names[part]) for part in text.parts])
