"""Turning steps into a plan: each is checked and priced, and nothing is queued."""

import asyncio
import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mediastudio.catalog.form import replaced
from mediastudio.errors import StudioError
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.jobs.task_kind import TaskKinds, TaskRequest
from mediastudio.library.asset import PERSON
from mediastudio.runs.run import PlannedStep, RunPlan
from mediastudio.runs.step import Step, in_working_order, references_in
from mediastudio.runs.takes import Takes


class RunPlanner:
    def __init__(self, kinds: TaskKinds, takes: Takes) -> None:
        self._kinds = kinds
        self._takes = takes

    async def plan(self, steps: Sequence[Step], name: str, paths_from: Path | None) -> RunPlan:
        """A step that is made already hands its result on at once, so the steps after it get exact prices."""
        ordered = in_working_order(steps)
        needed = {other for step in steps for other in references_in(step.input).values()}
        stored_results: dict[str, Any] = {}
        planned = []
        for step in ordered:
            try:
                planned_step = await self._plan_step(step, stored_results, paths_from)
            except StudioError as error:
                raise StudioError(
                    error.code, f"{step.name}: {error.message}", retryable=error.retryable
                ) from error
            planned.append(planned_step)
            if step.name in needed and not step.fresh and not planned_step.needs:
                stored_results |= await asyncio.to_thread(self._stored_result, planned_step)
        return RunPlan(steps=tuple(planned), name=name)

    async def _plan_step(
        self, step: Step, stored_results: dict[str, Any], paths_from: Path | None
    ) -> PlannedStep:
        kind = self._kinds[step.task]
        references = references_in(step.input)
        known = {place: stored_results[name] for place, name in references.items() if name in stored_results}
        pending = {place: name for place, name in references.items() if name not in stored_results}
        request = TaskRequest(model_id=step.model, values=replaced(step.input, known), paths_from=paths_from)
        if pending:
            quote = await kind.quote_range(request, [*pending])
            # A kind may have priced stand-ins for the results to come, so the references are put back.
            references_again = {place: _value_at(step.input, place) for place in pending}
            quote = _capped(dataclasses.replace(quote, values=replaced(quote.values, references_again)), step)
        else:
            quote = await kind.quote(request)
        return PlannedStep(
            quote=dataclasses.replace(quote, reuse=ReusePolicy.NONE if step.fresh else ReusePolicy.ANY),
            name=step.name,
            takes=step.takes,
            needs=tuple(dict.fromkeys(pending.values())),
        )

    def _stored_result(self, step: PlannedStep) -> dict[str, Any]:
        """The step's result under its name, if all its takes are made and fit to be built on."""
        kind = self._kinds[step.quote.task]
        key = step.quote.key or kind.key_of(step.quote)
        takes = self._takes.usable(self._takes.attempts([key], PERSON)[key])[: step.takes]
        is_settled = all(job.is_settled for job in takes)
        chosen = self._takes.chosen(takes) if is_settled and len(takes) == step.takes else None
        return {step.name: kind.result_value(chosen)} if chosen else {}


def _capped(quote: Quote, step: Step) -> Quote:
    if step.most_credits is None or (quote.estimate is not None and quote.estimate <= step.most_credits):
        return quote
    return dataclasses.replace(
        quote, estimate=max(step.most_credits, quote.lowest_estimate or step.most_credits)
    )


def _value_at(values: Any, location: Sequence[str | int]) -> Any:
    for key in location:
        values = values[key]
    return values
