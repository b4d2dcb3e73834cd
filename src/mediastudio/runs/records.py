"""What is stored of a run besides its jobs: which job serves each step, and what was approved."""

from decimal import Decimal

from mediastudio.errors import StudioError
from mediastudio.jobs.engine import Engine
from mediastudio.runs.matching import MatchedRun
from mediastudio.runs.run import Run, Take
from mediastudio.store.documents import Documents


class RunRecords:
    """Only a run of named steps has a record. Any other, such as variations, is the jobs with its id."""

    def __init__(self, documents: Documents, engine: Engine) -> None:
        self._documents = documents
        self._engine = engine

    def add(self, run: MatchedRun) -> None:
        if run.run_id is None or not any(take.step.name for take in run.takes):
            return
        approved = sum((take.job.estimate or 0 for take in run.takes if take.action == "add"), Decimal(0))
        takes = [
            {"step": take.step.name, "job_id": take.job.id, "is_reused": not take.is_made_now}
            for take in run.takes
        ]
        self._documents.put(run.run_id, {"name": run.plan.name, "approved": str(approved), "takes": takes})

    def get(self, run_id: str) -> Run:
        if stored := self._documents.get(run_id):
            takes = [
                Take(step=take["step"], job=self._engine.get(take["job_id"]), is_reused=take["is_reused"])
                for take in stored["takes"]
            ]
            return Run(id=run_id, name=stored["name"], takes=tuple(takes))
        if jobs := self._engine.records.in_groups([run_id]):
            takes = [Take(step="", job=self._engine.get(job.id)) for job in jobs]
            return Run(id=run_id, name="", takes=tuple(takes))
        raise StudioError("run_not_found", f"There is no run {run_id[:80]}.")

    def approved_credits(self, run_id: str) -> Decimal:
        stored = self._documents.get(run_id)
        return Decimal(stored["approved"]) if stored else Decimal(0)
