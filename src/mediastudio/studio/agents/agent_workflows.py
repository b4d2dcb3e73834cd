"""Operations on workflows for an agent, within its allowance and its part of the library."""

import asyncio
import functools

from mediastudio.agents.roster import Agent
from mediastudio.errors import StudioError
from mediastudio.runs.run import FULL_CONSENT
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.studio.agents.agent_jobs import AgentJobs
from mediastudio.studio.agents.drive import AgentDrive
from mediastudio.studio.workflows.operations import WorkflowCaller, Workflows
from mediastudio.workflows.report import WorkflowReport, report_from, stored_report
from mediastudio.workflows.workflow import Scope, Sheet


class AgentWorkflows:
    def __init__(
        self, workflows: Workflows, agent_jobs: AgentJobs, drive: AgentDrive, database: Database
    ) -> None:
        self._workflows = workflows
        self._agent_jobs = agent_jobs
        self._drive = drive
        self._runs = Documents(database, "agent_workflow_run")

    async def preview(self, agent: Agent, sheet: Sheet, scope: Scope) -> WorkflowReport:
        await self._workflows.look_up_rates(sheet.workflow)
        return await self._workflows.preview_as(self.caller_for(agent), sheet, scope)

    async def start(self, agent: Agent, sheet: Sheet, scope: Scope) -> WorkflowReport:
        """Past the allowance, the whole run waits for the person or is refused."""
        await self._workflows.look_up_rates(sheet.workflow)
        # The allowance is the person's consent, and what passes it is put to them in the queue.
        report = await self._workflows.start_as(self.caller_for(agent), sheet, scope, FULL_CONSENT)
        stored = stored_report(report) | {"agent": agent.name}
        await asyncio.to_thread(self._runs.put, str(report.run_id), stored)
        return report

    async def get(self, agent: Agent, run_id: str) -> WorkflowReport:
        """A run of this agent's as it stands now. Nothing is started or tried again."""
        stored = await asyncio.to_thread(self._runs.get, run_id)
        if stored is None or stored["agent"] != agent.name:
            raise StudioError("run_not_found", f"You have no workflow run {run_id[:80]}.")
        return await self._workflows.refresh(report_from(run_id, stored))

    def caller_for(self, agent: Agent) -> WorkflowCaller:
        """Every file's name goes to the agent's drive, so even a saved workflow's paths reach no disk."""
        return WorkflowCaller(
            name=agent.name,
            requester=functools.partial(self._agent_jobs.requester_for, agent),
            find=functools.partial(self._drive.find, agent),
            fetch=functools.partial(self._drive.bring, agent),
        )
