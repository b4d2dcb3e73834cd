"""Jobs: following them, and settling those that need the person."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from mediastudio.client.arguments import check_at_least
from mediastudio.client.assets import Asset, public_asset
from mediastudio.client.connection import Confirm, Connection, Feature
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job as StoredJob
from mediastudio.jobs.job import State
from mediastudio.runs.run import RunPlan
from mediastudio.studio.requests.adoption import adopt_job


@dataclass(frozen=True)
class Job:
    """A job as it stood at one moment. Its methods return it as it stands afterwards."""

    id: str
    state: str  # Such as `queued`, `running`, `succeeded`, `failed`, `canceled` or `unknown`.
    model: str
    input: dict[str, Any] = field(hash=False)  # A file appears as its asset's id.
    assets: tuple[Asset, ...]
    created_at: datetime.datetime
    estimated_credits: Decimal | None
    charged: str  # `no`, `maybe` or `yes`.
    progress: float | None  # From 0 to 1, if that is known.
    group_id: str | None  # Shared by variations, or by the parts of one recording.
    error_code: str | None
    error_message: str | None
    is_finished: bool
    is_unconfirmed: bool  # It was recovered after a lost reply, and may be a colleague's.
    _connection: Connection = field(repr=False, compare=False)

    def refresh(self) -> "Job":
        return Jobs(self._connection).get(self.id)

    def wait(self, timeout: float | None = None) -> "Job":
        """Returns once it has succeeded, and raises `JobError` if it ends otherwise or needs the person.

        After `timeout` seconds this raises `TimeoutError`, and the job goes on.
        """
        [stored] = wait_for_success(self._connection, [self.id], timeout)
        return public_job(stored, self._connection)

    def cancel(self, *, even_if_not_ours: bool = False) -> "Job":
        """Waits until it has stopped. If it finishes first, it keeps its result."""
        jobs = self._connection.studio.jobs
        self._connection.run(self._connection.studio.account.load_key())
        self._connection.run(jobs.cancel(self.id, even_if_not_ours=even_if_not_ours))
        return public_job(self._connection.run(jobs.wait(self.id)), self._connection)

    def retry(self, *, confirm: Confirm = False) -> "Job":
        """Queues it again, or accepts its new rate. One whose outcome is unknown may be paid for twice."""
        jobs = self._connection.studio.jobs
        self._connection.run(self._connection.studio.account.load_key())
        [stored] = self._connection.run_paid(lambda consent: jobs.retry_all([self.id], consent), confirm)
        return public_job(stored, self._connection)

    def confirm(self) -> "Job":
        """Says that a recovered job is yours, so that later work may use its files."""
        stored = self._connection.run(self._connection.studio.organization.confirm(self.id))
        return public_job(stored, self._connection)

    def not_mine(self) -> "Job":
        """Undoes the adoption of a recovered job, whose outcome is then unknown again."""
        stored = self._connection.run(self._connection.studio.organization.not_mine(self.id))
        return public_job(stored, self._connection)


class JobError(StudioError):
    """A job did not succeed, or cannot go on for now. It is kept, so settle `job` and do not make another."""

    def __init__(self, cause: StudioError, job: Job, jobs: Sequence[Job]) -> None:
        super().__init__(cause.code, cause.message, retryable=cause.retryable)
        self.job = job
        self.jobs = tuple(jobs)  # All that the call waited for, with those that did succeed.


@dataclass(frozen=True)
class OrganizationJob:
    """A job in the hosted service's list. Anyone in the organization may have started it."""

    remote_id: str
    model: str
    status: str
    job_id: str | None  # This studio's job for it, if there is one.


class Jobs(Feature):
    def get(self, job_id: str) -> Job:
        return public_job(self._connection.run(self._studio.jobs.get(job_id)), self._connection)

    def recent(self, limit: int = 50) -> list[Job]:
        """Every unfinished job and up to `limit` finished ones, the newest first."""
        check_at_least(0, limit=limit)
        stored = self._connection.run(self._studio.jobs.listing(limit))
        return self._public(sorted(stored, key=lambda job: job.created_at, reverse=True))

    def wait_for_all(self) -> list[Job]:
        """Carries on with all unfinished jobs, and returns them once each has ended or needs the person."""
        run = self._connection.run
        run(self._studio.account.load_key())
        run(self._studio.jobs.carry_on())
        unfinished = run(self._studio.jobs.listing(0))
        return self._public([run(self._studio.jobs.wait(job.id)) for job in unfinished])

    def cancel_group(self, group_id: str) -> list[Job]:
        """Stops all the jobs of a run, such as a set of variations, and waits until they have."""
        run = self._connection.run
        run(self._studio.account.load_key())
        own = [job for job in run(self._studio.runs.cancel(group_id)).jobs if job.group_id == group_id]
        return self._public([run(self._studio.jobs.wait(job.id)) for job in own])

    def pause(self) -> None:
        """No more jobs start, here or in the window."""
        self._connection.run(self._studio.jobs.set_paused(True))

    def resume(self) -> None:
        self._connection.run(self._studio.jobs.set_paused(False))

    def of_organization(self) -> list[OrganizationJob]:
        return [
            OrganizationJob(
                remote_id=listed.handle,
                model=listed.model_id,
                status=listed.status,
                job_id=ours.id if ours else None,
            )
            for listed, ours in self._connection.run(self._studio.organization.jobs())
        ]

    def adopt(self, job_id: str, remote_id: str | None = None) -> Job:
        """Starts to collect a job from the hosted service, which is free.

        `job_id` is an `OrganizationJob.remote_id`, or a job of ours whose outcome is unknown. If several at
        the service could be that one, `remote_id` names it.
        """
        return public_job(self._connection.run(adopt_job(self._studio, job_id, remote_id)), self._connection)

    def _public(self, stored: Sequence[StoredJob]) -> list[Job]:
        return [public_job(job, self._connection) for job in stored]


def start_run(connection: Connection, plan: RunPlan, confirm: Confirm) -> list[StoredJob]:
    connection.announce_downloads(plan.local_uses)
    return connection.run_paid(lambda consent: connection.studio.runs.start([plan], consent), confirm).jobs


def wait_for_success(
    connection: Connection, job_ids: Sequence[str], timeout: float | None = None
) -> list[StoredJob]:
    """Waits for them all before it raises for the first that did not succeed."""

    async def wait() -> list[StoredJob]:
        return [await connection.studio.jobs.wait(job_id) for job_id in job_ids]

    try:
        ended = connection.run(wait(), timeout)
    except TimeoutError:
        ended = [connection.run(connection.studio.jobs.get(job_id)) for job_id in job_ids]
        if not all(job.is_finished for job in ended):
            raise TimeoutError(f"The job has not ended within {timeout:g} seconds. It goes on.") from None
    for job in ended:
        if job.state is not State.SUCCEEDED:
            raise JobError(
                cause=connection.run(connection.studio.jobs.obstacle(job)) or job.error,
                job=public_job(job, connection),
                jobs=[public_job(each, connection) for each in ended],
            )
    return ended


def public_job(stored: StoredJob, connection: Connection) -> Job:
    return Job(
        id=stored.id,
        state=stored.state.value,
        model=stored.model_id,
        input=stored.input,
        assets=tuple(public_asset(asset, connection) for asset in stored.assets),
        created_at=datetime.datetime.fromtimestamp(stored.created_at, datetime.UTC),
        estimated_credits=stored.estimate,
        charged=stored.charged.value,
        progress=stored.progress.fraction if stored.progress else None,
        group_id=stored.group_id,
        error_code=stored.error_code,
        error_message=stored.error_message,
        is_finished=stored.is_finished,
        is_unconfirmed=stored.is_unconfirmed,
        _connection=connection,
    )
