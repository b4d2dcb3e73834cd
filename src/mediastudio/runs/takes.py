"""Finding what has been made before for a key, and which take of it is the chosen one."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from mediastudio.jobs.job import Job, State
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.store.documents import Documents


class Takes:
    def __init__(self, records: JobRecords, kinds: TaskKinds, choices: Documents) -> None:
        self._records = records
        self._kinds = kinds
        self._choices = choices

    def attempts(self, keys: Collection[str], requester: str) -> dict[str, list[Job]]:
        """For each key, every job that `requester` may build on, the oldest first."""
        found = defaultdict(list)
        for job in self._records.with_keys(keys) if keys else ():
            if (
                not job.is_copy
                and job.task in self._kinds
                and self._kinds[job.task].may_reuse(job, requester)
            ):
                found[str(job.key)].append(job)
        return found

    def usable(self, attempts: Sequence[Job]) -> list[Job]:
        """Those that are under way or whose result is stored: the chosen one, and then the newest first."""
        usable = [job for job in reversed(attempts) if self.is_usable(job)]
        chosen_id = self._chosen_id(usable) if len(usable) > 1 else None
        return sorted(usable, key=lambda job: job.id != chosen_id)

    def is_usable(self, job: Job) -> bool:
        if job.is_finished:
            return self.is_made(job)
        # Local work that is being canceled gives nothing. A paid call may still end, and be charged.
        return not (job.cancel_requested and job.is_local)

    def is_made(self, job: Job) -> bool:
        return job.state is State.SUCCEEDED and self._kinds[job.task].has_result(job)

    def chosen(self, takes: Sequence[Job]) -> Job | None:
        """The one that the person chose, or else the newest that has a result."""
        made = sorted(filter(self.is_made, takes), key=lambda job: job.created_at, reverse=True)
        chosen_id = self._chosen_id(made) if len(made) > 1 else None
        return next((job for job in made if job.id == chosen_id), made[0] if made else None)

    def choose(self, job: Job) -> None:
        self._choices.put(str(job.key), {"job_id": job.id})

    def _chosen_id(self, takes: Sequence[Job]) -> str | None:
        choice = self._choices.get(str(takes[0].key))
        return choice["job_id"] if choice else None
