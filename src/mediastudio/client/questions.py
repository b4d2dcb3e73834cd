"""Asking about a picture, a video or a recording."""

from decimal import Decimal
from typing import Literal, TypedDict, Unpack

from mediastudio.client.arguments import as_credits
from mediastudio.client.assets import File, name_of
from mediastudio.client.connection import Confirm, Feature
from mediastudio.client.jobs import Job, start_run, wait_for_success
from mediastudio.client.spending import Estimate, estimate_of
from mediastudio.runs.run import RunPlan
from mediastudio.studio.requests.transcripts import quote_question
from mediastudio.transcripts.answer import Answer


class AskArguments(TypedDict, total=False):
    backend: Literal["local", "hosted"]  # Local by default. Hosted costs credits.
    start: float  # Video: the second to look from.
    end: float
    max_credits: Decimal | int  # Hosted video: watch as much as this pays for.
    fresh: bool  # Hosted: pay again, although the same has been asked.


class AskMethods(Feature):
    def ask(
        self, file: File, question: str, *, confirm: Confirm = False, **options: Unpack[AskArguments]
    ) -> Answer:
        """The hosted backend also takes a YouTube link, and a path or a file id in Drive."""
        [job] = start_run(self._connection, self._plan_question(file, question, **options), confirm)
        wait_for_success(self._connection, [job.id])
        return self.answer_of(job.id)

    def estimate_question(self, file: File, question: str, **options: Unpack[AskArguments]) -> Estimate:
        return estimate_of(self._connection, self._plan_question(file, question, **options))

    def answer_of(self, job: Job | str) -> Answer:
        """What a question's job has answered, for instance after a retry."""
        return self._connection.run(self._studio.questions.get(job.id if isinstance(job, Job) else job))

    def _plan_question(
        self,
        file: File,
        question: str,
        backend: str = "local",
        start: float | None = None,
        end: float | None = None,
        max_credits: Decimal | int | None = None,
        fresh: bool = False,
    ) -> RunPlan:
        from mediastudio.studio.transcripts.questions import VideoRange

        video_range = VideoRange(start=start, end=end, credits=as_credits(max_credits))
        work = quote_question(self._studio, name_of(file), question, backend, video_range, fresh)
        return RunPlan.of([self._connection.run(work)])
