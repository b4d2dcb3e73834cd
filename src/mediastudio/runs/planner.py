"""Turning steps into a plan: each is checked and priced, and nothing is queued."""

import abc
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
from mediastudio.runs.step import (
    Step,
    in_working_order,
    pending_places,
    references_in,
    value_at,
    with_expected_lengths,
    with_results,
)
from mediastudio.runs.takes import Takes


class CompoundTask(abc.ABC):
    """A task kind whose work needs other jobs first, as a film needs its lines and its shots."""

    @abc.abstractmethod
    async def split(self, step: Step, requester: str) -> Sequence[Step]:
        """The steps that do its work. The last has its name, and gives its result."""


class RunPlanner:
    def __init__(self, kinds: TaskKinds, takes: Takes) -> None:
        self._kinds = kinds
        self._takes = takes

    async def plan(
        self, steps: Sequence[Step], name: str, paths_from: Path | None, requester: str = PERSON
    ) -> RunPlan:
        """A step that is made already hands its result on at once, so the steps after it get exact prices."""
        steps = [part for step in in_working_order(steps) for part in await self._split(step, requester)]
        ordered = in_working_order(steps)
        needed = {other for step in steps for other in references_in(step.input).values()}
        picked = {step.name for step in steps if step.pick}
        stored_results: dict[str, Any] = {}
        planned = []
        for step in ordered:
            request = TaskRequest(
                model_id=step.model,
                values=with_results(step.input, stored_results, self._takes.seconds_of),
                paths_from=paths_from,
                requester=requester,
            )
            try:
                quote = await self._quote(step, request)
            except StudioError as error:
                raise _in_step(step, error) from error
            needs = tuple(dict.fromkeys(references_in(request.values).values()))
            planned.append(
                PlannedStep(
                    quote=dataclasses.replace(
                        quote, reuse=ReusePolicy.NONE if step.fresh else ReusePolicy.ANY
                    ),
                    name=step.name,
                    takes=step.takes,
                    needs=needs,
                    picks=tuple(other for other in needs if other in picked),
                    blocked_key=step.blocked_key,
                )
            )
            if step.name in needed and not step.fresh and not needs:
                stored_results |= await asyncio.to_thread(self._stored_result, step, quote, requester)
        return RunPlan(steps=tuple(planned), name=name)

    async def _split(self, step: Step, requester: str) -> Sequence[Step]:
        try:
            kind = self._kinds[step.task]
            return await kind.split(step, requester) if isinstance(kind, CompoundTask) else [step]
        except StudioError as error:
            raise _in_step(step, error) from error

    async def _quote(self, step: Step, request: TaskRequest) -> Quote:
        kind = self._kinds[step.task]
        if not (pending := pending_places(request.values)):
            return await kind.quote(request)
        expected = with_expected_lengths(request.values)
        quote = await kind.quote_range(
            dataclasses.replace(request, values=expected), pending_places(expected)
        )
        # A kind may have priced stand-ins for the results to come, so the references are put back.
        references = {place: value_at(request.values, place) for place in pending}
        return _capped(dataclasses.replace(quote, values=replaced(quote.values, references)), step)

    def _stored_result(self, step: Step, quote: Quote, requester: str) -> dict[str, Any]:
        """The step's result under its name, if all its takes are made and fit to be built on."""
        kind = self._kinds[quote.task]
        key = quote.key or kind.key_of(quote)
        usable = self._takes.usable(self._takes.attempts([key], requester)[key])
        chosen = self._takes.to_build_on(usable, wanted=step.takes, must_be_picked=step.pick)
        return {step.name: kind.result_value(chosen)} if chosen else {}


def _in_step(step: Step, error: StudioError) -> StudioError:
    return StudioError(error.code, f"{step.name}: {error.message}", retryable=error.retryable)


def _capped(quote: Quote, step: Step) -> Quote:
    if step.most_credits is None or (quote.estimate is not None and quote.estimate <= step.most_credits):
        return quote
    return dataclasses.replace(
        quote, estimate=max(step.most_credits, quote.lowest_estimate or step.most_credits)
    )
