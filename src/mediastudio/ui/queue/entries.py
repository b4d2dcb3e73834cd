"""Sorting jobs into what the queue shows. A run is one entry."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mediastudio.jobs.job import AWAITING_PICK, OVER_ALLOWANCE, Job, Origin, State


@dataclass(frozen=True)
class QueueEntry:
    key: str
    jobs: tuple[Job, ...]

    @cached_property
    def unfinished(self) -> list[Job]:
        return sorted((job for job in self.jobs if not job.is_finished), key=_urgency)

    @cached_property
    def lead(self) -> Job:
        """The job whose state the entry shows: the most urgent, or else the first that has a result.

        A film's or a workflow's final result comes from its last step, so there it is the last.
        """
        if self.unfinished:
            return self.unfinished[0]
        jobs = self.jobs[::-1] if self.jobs[0].run_name else self.jobs
        return min(jobs, key=lambda job: (not job.assets, job.state is not State.SUCCEEDED))

    @cached_property
    def canceled_count(self) -> int:
        return sum(job.state is State.CANCELED for job in self.jobs)

    @cached_property
    def fraction_ended(self) -> float:
        """Several jobs of a run may be under way at once, so the progress of each counts."""
        under_way = sum(job.progress.fraction or 0 for job in self.unfinished if job.progress)
        return (len(self.jobs) - len(self.unfinished) + under_way) / len(self.jobs)

    @cached_property
    def queued_ids(self) -> list[str]:
        return [job.id for job in self.unfinished if job.state is State.QUEUED]

    @cached_property
    def finished_at(self) -> float:
        return max(job.finished_at or 0 for job in self.jobs)


class SortedEntries(NamedTuple):
    active: list[QueueEntry]  # In the order of the queue.
    finished: list[QueueEntry]  # The latest first.


def sort_into_entries(jobs: Iterable[Job], earlier: Iterable[QueueEntry] = ()) -> SortedEntries:
    """An `earlier` entry whose jobs have not changed is used again, with all that it has worked out."""
    members = defaultdict(list)
    for job in sorted(jobs, key=lambda job: job.created_at):
        members[_key(job)].append(job)
    known = {entry.key: entry for entry in earlier}
    entries = []
    for key, listed in members.items():
        is_unchanged = key in known and known[key].jobs == tuple(listed)
        entries.append(known[key] if is_unchanged else QueueEntry(key, tuple(listed)))
    active = [entry for entry in entries if not entry.lead.is_finished]
    finished = [entry for entry in entries if entry.lead.is_finished]
    return SortedEntries(
        active=sorted(active, key=lambda entry: _urgency(entry.lead)),
        finished=sorted(finished, key=lambda entry: -entry.finished_at),
    )


def _key(job: Job) -> str:
    """The key of a job's entry. A job gets an entry apart from its run when it has its own error or doubt."""
    if job.group_id is None or job.state is State.UNKNOWN or job.origin is not Origin.SUBMITTED:
        return job.id
    if job.error_code == OVER_ALLOWANCE:  # A run is approved as one, whatever its models.
        return f"{job.group_id} {job.error_code}"
    if job.error_code and job.error_code != AWAITING_PICK and job.state is not State.CANCELED:
        return f"{job.group_id} {job.model_id} {job.error_code} {job.state}"
    return job.group_id


def _urgency(job: Job) -> tuple[bool, bool, bool, int]:
    """Of the blocked jobs, one that waits for a pick comes first, since the others may wait for it."""
    is_blocked = job.state is State.BLOCKED
    is_waiting = job.error_code != AWAITING_PICK if is_blocked else job.state is State.QUEUED
    return not job.needs_person, is_blocked, is_waiting, job.position
