"""Operations that design a voice at the hosted service."""

from mediastudio.backends.hosted.speech import CLIP_WORDS, DESIGN_MODEL
from mediastudio.catalog.form import Form
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote
from mediastudio.runs.run import FULL_CONSENT, Consent, RunPlan
from mediastudio.store.notes import Notes
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.jobs.operations import Jobs
from mediastudio.studio.jobs.runs import Runs

MOST_SAMPLES = 4


class VoiceDesign:
    def __init__(self, models: Models, jobs: Jobs, runs: Runs, notes: Notes) -> None:
        self._runs = runs
        self._models = models
        self._jobs = jobs
        self._notes = notes

    async def quote(self, description: str, words: str) -> Quote:
        """Quotes as many samples as there can be, since a call costs the same however many it gives."""
        form = Form((await self._models.get(DESIGN_MODEL)).input_schema or {})
        if not words.strip() or not form.prompt:
            raise StudioError(
                "invalid_input", "Give the words for the samples to say. Cloning one needs them."
            )
        values = {form.prompt.name: description.strip(), CLIP_WORDS: words.strip()}
        return await self._jobs.quote(
            DESIGN_MODEL, values | ({"n": MOST_SAMPLES} if form.root.child("n") else {})
        )

    async def submit(self, quote: Quote, consent: Consent = FULL_CONSENT) -> Job:
        [job] = (await self._runs.start([RunPlan.of([quote])], consent, front=True)).jobs
        self._notes.set("last_design", job.id)
        return job

    async def last(self) -> Job | None:
        return await self._jobs.get(job_id) if (job_id := self._notes.get("last_design")) else None
