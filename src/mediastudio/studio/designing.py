"""Operations that design a voice at the hosted service."""

from mediastudio.backends.hosted.speech import CLIP_WORDS, DESIGN_MODEL
from mediastudio.catalog.form import Form
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.store.notes import Notes
from mediastudio.studio.jobs import Jobs
from mediastudio.studio.models import Models
from mediastudio.studio.quotes import Quote

MOST_SAMPLES = 4


class Designing:
    def __init__(self, models: Models, jobs: Jobs, notes: Notes) -> None:
        self._models, self._jobs, self._notes = models, jobs, notes

    async def quote(self, description: str, words: str) -> Quote:
        """For as many samples as there can be, since one call costs the same however many it gives."""
        form = Form((await self._models.get(DESIGN_MODEL)).input_schema or {})
        if not words.strip() or not form.prompt:
            raise StudioError(
                "invalid_input", "Give the words for the samples to say. Cloning one needs them."
            )
        values = {form.prompt.name: description.strip(), CLIP_WORDS: words.strip()}
        return await self._jobs.quote(
            DESIGN_MODEL, values | ({"n": MOST_SAMPLES} if form.root.child("n") else {})
        )

    async def submit(self, quote: Quote) -> Job:
        job = await self._jobs.submit(quote, front=True)
        self._notes.set("last_design", job.id)
        return job

    async def last(self) -> Job | None:
        return await self._jobs.get(job_id) if (job_id := self._notes.get("last_design")) else None
