"""Operations on runs. All work is queued through these, and so through the one gate before spending."""

from collections.abc import Sequence
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import Origin
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.planner import RunPlanner
from mediastudio.runs.records import RunRecords
from mediastudio.runs.run import Consent, Requester, Run, RunPlan, RunPrice, StartedRuns
from mediastudio.runs.step import Step
from mediastudio.runs.takes import Takes
from mediastudio.studio.hosted.account import Account


class Runs:
    def __init__(
        self,
        engine: Engine,
        kinds: TaskKinds,
        gate: SpendingGate,
        takes: Takes,
        records: RunRecords,
        account: Account,
    ) -> None:
        self._engine = engine
        self._planner = RunPlanner(kinds, takes)
        self._gate = gate
        self._takes = takes
        self._records = records
        self._account = account

    async def plan(self, steps: Sequence[Step], name: str = "", paths_from: Path | None = None) -> RunPlan:
        """Checks and prices each step. File fields may hold paths if `paths_from` says where they start."""
        return await self._planner.plan(steps, name, paths_from)

    async def price(self, plans: Sequence[RunPlan]) -> RunPrice:
        """What starting them now would cost, and how much of them is made already."""
        return self._gate.price(plans, Requester())

    async def start(
        self, plans: Sequence[RunPlan], consent: Consent | None = None, front: bool = False
    ) -> StartedRuns:
        """Queues all that is missing, or nothing. Raises `ConfirmationRequired` to ask the person."""
        return self._gate.start(plans, Requester(), consent or Consent(), front)

    async def get(self, run_id: str) -> Run:
        return self._records.get(run_id)

    async def wait(self, run_id: str) -> Run:
        """Waits until each of the run's jobs has finished or has an obstacle."""
        jobs = self._records.get(run_id).jobs
        if not all(job.is_local for job in jobs):
            await self._account.load_key()
        for job in jobs:
            self._engine.admit_once(job)
        for job in jobs:
            await self._engine.wait(job.id)
        return self._records.get(run_id)

    async def cancel(self, run_id: str) -> Run:
        """Stops the jobs that this run made. One that it shares with an earlier run goes on."""
        # The last steps go first, so that none is started by the end of the one before it.
        for job in reversed(self._records.get(run_id).jobs):
            if job.group_id == run_id and job.origin is Origin.SUBMITTED:
                self._engine.cancel(job.id)
        return self._records.get(run_id)

    async def choose_take(self, job_id: str) -> None:
        """Later steps build on this take from now on, in place of the newest with its key."""
        job = self._engine.get(job_id)
        if job.key is None or not self._takes.is_made(job):
            raise StudioError("not_a_take", "Only a job whose result is in the library can be chosen.")
        self._takes.choose(job)
