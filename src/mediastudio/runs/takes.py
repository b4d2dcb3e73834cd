"""Finding what has been made before for a key, and which take of it is the chosen one."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from mediastudio.jobs.job import Job, State
from mediastudio.jobs.records import JobRecords
from mediastudio.jobs.task_kind import TaskKinds
from mediastudio.library.records import AssetRecords
from mediastudio.store.documents import Documents


class Takes:
    def __init__(
        self, records: JobRecords, kinds: TaskKinds, choices: Documents, assets: AssetRecords
    ) -> None:
        self._assets = assets
        self._records = records
        self._kinds = kinds
        self._choices = choices

    def attempts(self, keys: Collection[str], requester: str) -> dict[str, list[Job]]:
        """For each key, every job that `requester` may build on, the oldest first."""
        found = defaultdict(list)
        for job in self._records.with_keys(keys) if keys else ():
            # Only a copy that has its result counts, or two copies could come to wait for each other.
            is_empty_copy = job.is_copy and job.state is not State.SUCCEEDED
            is_known = job.task in self._kinds
            if is_known and not is_empty_copy and self._kinds[job.task].may_reuse(job, requester):
                found[str(job.key)].append(job)
        return found

    def usable(self, attempts: Sequence[Job]) -> list[Job]:
        """The takes that are under way or stored: the chosen one, and then the newest first.

        A job and its copies are one take, for which a copy stands only once the original has lost its result.
        """
        by_original: dict[str, Job] = {}
        for job in sorted(filter(self.is_usable, attempts), key=lambda job: job.is_copy):
            by_original.setdefault(job.original_id, job)
        usable = sorted(by_original.values(), key=lambda job: job.created_at, reverse=True)
        chosen_id = self._chosen_id(usable)
        return sorted(usable, key=lambda job: job.original_id != chosen_id)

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
        chosen_id = self._chosen_id(made)
        return min(made, key=lambda job: job.original_id != chosen_id, default=None)

    def picked(self, takes: Sequence[Job]) -> Job | None:
        """The one that the person chose, if they have chosen one of these."""
        choice = self._choices.get(str(takes[0].key)) if takes else None
        made = filter(self.is_made, takes) if choice else ()
        return next((job for job in made if choice and job.original_id == choice["job_id"]), None)

    def to_build_on(self, usable: Sequence[Job], wanted: int, must_be_picked: bool) -> Job | None:
        """The take that later steps can be given now, of a step that asks for `wanted` takes."""
        if (must_be_picked or wanted > 1) and (picked := self.picked(usable)):
            return picked if picked.is_settled else None
        takes = usable[:wanted]
        is_ready = len(takes) == wanted and all(job.is_settled for job in takes) and not must_be_picked
        return takes[0] if is_ready else None

    def seconds_of(self, asset_id: str) -> float:
        return self._assets.get(asset_id).info.duration or 0

    def forget_choice(self, key: str) -> None:
        if self._choices.get(key):
            self._choices.delete(key)

    def choose(self, job: Job) -> None:
        self._choices.put(str(job.key), {"job_id": job.original_id})
        self._records.change(job.id)  # It is announced, so that the steps which wait for a pick hear of it.

    def _chosen_id(self, takes: Sequence[Job]) -> str | None:
        choice = self._choices.get(str(takes[0].key)) if len(takes) > 1 else None
        return choice["job_id"] if choice else None
