"""Free work that runs in a thread of the studio, such as a conversion: its base class and its runner."""

import abc
import asyncio
import json
import threading
from collections.abc import Awaitable, Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar

from mediastudio.backends.protocol import InputFile, Output, Progress, Refused, Report, StagedInput
from mediastudio.errors import Location
from mediastudio.jobs.job import Job, TaskTraits
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.jobs.task_kind import FetchOutput, Json, TaskKind, TaskRequest, free_model
from mediastudio.library.library import Library
from mediastudio.media import progress


class ThreadTask(TaskKind):
    """A subclass names itself, checks a request in `quote`, and does the work in `run`."""

    name: ClassVar[str]  # As steps and stored jobs name it.
    title: ClassVar[str]  # As the queue names it.
    activity: ClassVar[str]  # What the queue says while it runs, such as "Converting".
    icon: ClassVar[str] = ""  # For a job whose result is no asset.
    takes_unconfirmed: ClassVar[bool] = False  # As in `TaskTraits`.

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._model = free_model(f"local/{self.name}", self.title)
        self._runner = ThreadRunner(self.run, self.activity)

    @abc.abstractmethod
    def run(self, job: Job, report: progress.Report) -> Json:
        """Does the work and returns `Job.result`. After a kill it is run again from the start.

        `report` takes the fraction done, and raises once the job has been canceled.
        """

    def traits(self, model_id: str) -> TaskTraits:
        return TaskTraits(
            lane=self.name,
            plural="files",
            icon=self.icon,
            obeys_pause=False,
            takes_unconfirmed=self.takes_unconfirmed,
        )

    def runner(self, model_id: str) -> "ThreadRunner":
        return self._runner

    def free_quote(self, values: Json, subject: str = "", assets: dict[Location, str] | None = None) -> Quote:
        """`subject` is what the queue shows after the title, such as a file's name."""
        return Quote(
            model=self._model,
            values=values,
            prompt=subject,
            assets=assets or {},
            estimate=Decimal(0),
            task=self.name,
            reuse=ReusePolicy.UNDER_WAY,
        )

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        return self.free_quote(request.values)

    async def stage(self, job: Job, stage_files: Callable[[], Awaitable[Json]], report: Report) -> Json:
        return {"job": job}

    async def collect(self, job: Job, outputs: Sequence[Output], fetch: FetchOutput) -> Json:
        return dict(json.loads(outputs[0].location))


class _Canceled(BaseException):
    """It is not an Exception, so that no producer takes it for a failure of its own."""


class ThreadRunner:
    """The work stores its own result, so a job's only output is the text of `Job.result`."""

    is_remote = False
    slots = 3  # A small conversion should not wait for a long one.
    account = "local"

    def __init__(self, work: Callable[[Job, progress.Report], Json], activity: str) -> None:
        self._work = work
        self._activity = activity
        self._submitted: dict[str, tuple[Job, threading.Event]] = {}

    async def ready(self) -> None:
        """A thread needs no preparation."""

    async def stage(self, file: InputFile, report: Report) -> StagedInput:
        return StagedInput(str(file.path))

    async def submit(self, model_id: str, values: dict[str, Any]) -> str:
        job: Job = values["job"]
        self._submitted[job.id] = (job, threading.Event())
        return job.id

    async def poll(self, handle: str, report: Report) -> list[Output]:
        job, canceled = self._submitted[handle]
        loop = asyncio.get_running_loop()

        def on_progress(done: float) -> None:
            if canceled.is_set():
                raise _Canceled
            loop.call_soon_threadsafe(report, Progress(self._activity, done))

        try:
            result = await progress.in_thread(lambda checked: self._work(job, checked), on_progress)
        except _Canceled:
            raise Refused("generation_canceled", "The job was canceled.") from None
        finally:
            del self._submitted[handle]
        return [Output(json.dumps(result))]

    async def fetch(self, output: Output, target: Path, report: Report) -> None:
        target.write_text(output.location, encoding="utf-8")

    async def cancel(self, handle: str) -> None:
        if handle in self._submitted:
            _job, canceled = self._submitted[handle]
            canceled.set()

    def has_reply(self, handle: str) -> bool:
        return False

    def forget(self, handle: str) -> None:
        """Nothing is kept once the work has returned."""

    async def await_approval(self, approval_id: str) -> str | None:
        raise Refused("approval_denied", "Work on this computer is never held for approval.")
