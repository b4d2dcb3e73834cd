"""Speaking a script for an agent: its lines and their mix are one run, within the agent's allowance."""

import dataclasses
from typing import NamedTuple

from mediastudio.agents.roster import Agent
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import ReusePolicy
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.run import FULL_CONSENT, PlannedStep, Requester, RunPlan, RunPrice
from mediastudio.runs.step import result_of
from mediastudio.studio.agents.agent_jobs import AgentJobs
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

    async def price(self, agent: Agent, plan: Plan) -> RunPrice:
        """Of the lines that have yet to be spoken."""
        run = RunPlan(steps=tuple((await self._line_steps(plan)).values()))
        return self._gate.price([run], Requester(agent.name))

    async def start(
        self, agent: Agent, script: Script, plan: Plan, format: str, options: ExportOptions
    ) -> StartedScript:
        """A line that is spoken or under way is found by its key, so asking again pays for nothing."""
        steps = await self._line_steps(plan)
        takes = {
            place: result_of(steps[line.request.key].name)
            for place, line in enumerate(plan.sayings)
            if line.request
        }
        if not takes:
            raise StudioError("nothing_to_say", "The script has no words to speak.")
        mix = PlannedStep(
            quote=dataclasses.replace(
                await self._exports.quote_for_library(script, plan, takes, format, options),
                reuse=ReusePolicy.ANY,
            ),
            name="Mix",
            needs=tuple(step.name for step in steps.values()),
        )
        run = RunPlan(steps=(*steps.values(), mix), name=script.title)
        # The allowance is the person's consent, and what passes it is put to them in the queue.
        started = self._gate.start([run], self._agent_jobs.requester_for(agent), FULL_CONSENT)
        *lines, last = started.runs[0].takes
        return StartedScript(lines={take.step: take.job for take in lines}, mix=last.job, price=started.price)

    async def _line_steps(self, plan: Plan) -> dict[str, PlannedStep]:
        """A step for each take, by its key."""
        steps: dict[str, PlannedStep] = {}
        for number, line in enumerate(plan.sayings, start=1):
            if line.request and line.request.key not in steps:
                quote = await self._speech_jobs.quote(line.request, again=False)
                steps[line.request.key] = PlannedStep(quote=quote, name=f"Line {number}")
        return steps
