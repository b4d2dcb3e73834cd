"""Speaking a script for an agent: its lines and their mix are one run, within the agent's allowance."""

import dataclasses
from collections.abc import Collection, Mapping
from typing import NamedTuple

from mediastudio.agents.roster import Agent
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import ReusePolicy
from mediastudio.jobs.task_kind import Json
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.run import FULL_CONSENT, PlannedStep, Requester, RunPlan, RunPrice, StartedRuns
from mediastudio.runs.step import MOST_JOBS, result_of
from mediastudio.studio.agents.agent_jobs import AgentJobs
from mediastudio.studio.agents.drive import can_see
from mediastudio.studio.voices.script_exports import ScriptExports
from mediastudio.studio.voices.speech_jobs import SpeechJobs
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.plan import Plan
from mediastudio.voices.script import Script


class StartedScript(NamedTuple):
    lines: dict[str, Job]  # By a name such as "Line 3". Equal lines are one job, under the first's name.
    mix: Job
    price: RunPrice


class AgentScripts:
    def __init__(
        self, speech_jobs: SpeechJobs, exports: ScriptExports, gate: SpendingGate, agent_jobs: AgentJobs
    ) -> None:
        self._speech_jobs = speech_jobs
        self._exports = exports
        self._gate = gate
        self._agent_jobs = agent_jobs

    async def price(self, agent: Agent, script: Script, plan: Plan, fresh: Collection[int] = ()) -> RunPrice:
        """Of the lines that have yet to be spoken, and of new takes of those at the places in `fresh`."""
        steps, _takes = await self._line_steps(agent, script, plan, fresh)
        return self._gate.price([RunPlan(steps=steps)], Requester(agent.name))

    async def speak(self, agent: Agent, script: Script, plan: Plan) -> list[Job]:
        """Queues the lines alone, with no mix."""
        steps, _takes = await self._line_steps(agent, script, plan, fresh=())
        return self._start(agent, RunPlan(steps=steps, name=script.title)).jobs if steps else []

    async def start(
        self,
        agent: Agent,
        script: Script,
        plan: Plan,
        format: str,
        options: ExportOptions,
        fresh: Collection[int] = (),
    ) -> StartedScript:
        """A line that is spoken or under way is found by its key, so asking again pays for nothing."""
        steps, takes = await self._line_steps(agent, script, plan, fresh)
        mix = PlannedStep(
            quote=dataclasses.replace(
                await self._exports.quote_for_library(script, plan, takes, format, options),
                reuse=ReusePolicy.ANY,
            ),
            name="Mix",
            needs=tuple(step.name for step in steps),
        )
        started = self._start(agent, RunPlan(steps=(*steps, mix), name=script.title))
        *lines, last = started.runs[0].takes
        return StartedScript(lines={take.step: take.job for take in lines}, mix=last.job, price=started.price)

    def _start(self, agent: Agent, run: RunPlan) -> StartedRuns:
        # The allowance is the person's consent, and what passes it is put to them in the queue.
        return self._gate.start([run], self._agent_jobs.requester_for(agent), FULL_CONSENT)

    async def _line_steps(
        self, agent: Agent, script: Script, plan: Plan, fresh: Collection[int]
    ) -> tuple[tuple[PlannedStep, ...], dict[int, str | Json]]:
        """A step for each take, and by each line's place its step's result or its chosen take's asset."""
        _check_places(plan, fresh)
        fresh_keys = {request.key for place in fresh if (request := plan.sayings[place].request)}
        steps: dict[str, PlannedStep] = {}
        takes: dict[int, str | Json] = {}
        for place, (line, planned) in enumerate(zip(script.lines, plan.sayings, strict=True)):
            if (request := planned.request) is None:
                continue
            chosen = [job for job in takes_seen_by(agent, plan, place) if job.id == line.take]
            if chosen and place not in fresh:
                takes[place] = chosen[0].assets[0].id
                continue
            if request.key not in steps:
                quote = await self._speech_jobs.quote(request, again=request.key in fresh_keys)
                steps[request.key] = PlannedStep(quote=quote, name=f"Line {place + 1}")
            takes[place] = result_of(steps[request.key].name)
        if not takes:
            raise StudioError("nothing_to_say", "The script has no words to speak.")
        if len(steps) >= MOST_JOBS:
            limit = f"It has {len(steps):,} different lines, and a call takes {MOST_JOBS - 1:,}."
            raise StudioError("too_large", f"{limit} Send a part of the book at a time.")
        return tuple(steps.values()), takes


def takes_seen_by(agent: Agent, plan: Plan, place: int) -> list[Job]:
    return [job for job in plan.takes(place) if can_see(agent, job.assets[0])]


def with_takes_chosen(agent: Agent, script: Script, plan: Plan, chosen: Mapping[int, str]) -> Script:
    """`chosen` has a job's id by a line's place. The choice holds for this script, and for no other."""
    _check_places(plan, chosen)
    lines = list(script.lines)
    for place, job_id in chosen.items():
        if job_id not in (known := [job.id for job in takes_seen_by(agent, plan, place)]):
            advice = f"Its takes are: {', '.join(known) or 'none yet'}."
            raise StudioError("not_a_take", f"{job_id[:80]} is no take of line {place + 1}. {advice}")
        lines[place] = lines[place]._replace(take=job_id)
    return dataclasses.replace(script, lines=tuple(lines))


def _check_places(plan: Plan, places: Collection[int]) -> None:
    if wrong := [place for place in places if place not in plan.places]:
        message = f"There is no line {wrong[0] + 1}. They go from 1 to {len(plan.places):,}."
        raise StudioError("invalid_input", message)
