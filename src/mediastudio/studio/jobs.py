"""Operations on jobs."""

import datetime
import secrets
import time
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from mediastudio.backends.models import Model
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.money import credits_text, dollars_text, rate_text
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.history import History, Spend
from mediastudio.jobs.job import Job, QueueStatus
from mediastudio.library.asset import PERSON
from mediastudio.studio.inputs import Inputs
from mediastudio.studio.models import Models


@dataclass(frozen=True)
class Quote:
    """A checked request with its price. Nothing has been sent."""

    model: Model
    values: Values
    prompt: str
    assets: dict[Location, str]
    estimate: Decimal | None
    needs_confirmation: bool

    @property
    def cost_sentence(self) -> str:
        if self.estimate is None:
            return f"It costs {rate_text(self.model.price)}, and the total is known only afterwards."
        return f"It will cost about {credits_text(self.estimate)} ({dollars_text(self.estimate)})."


class Jobs:
    def __init__(
        self, engine: Engine, models: Models, inputs: Inputs, history: History, confirm_above: Decimal
    ) -> None:
        self._engine, self._models, self._inputs, self._history = engine, models, inputs, history
        self._confirm_above = confirm_above

    async def quote(self, model_id: str, values: Values, *, paths_from: Path | None = None) -> Quote:
        """Checks and prices a request. File fields may hold paths if `paths_from` says where they start."""
        model = await self._models.get(model_id)
        form = Form(model.input_schema or {})
        values, assets = await self._inputs.prepare(model, form, values, paths_from)
        if model.price is None:
            message = f"{model.name} has no rate at the moment, so it cannot run. Try again soon."
            raise StudioError("pricing_unavailable", message, retryable=True)
        credits = estimate(model.price, form, values)
        is_costly = credits is None or credits > self._confirm_above
        return Quote(model, values, form.prompt_of(values), assets, credits, is_costly)

    async def submit(self, quote: Quote, *, front: bool = False, requester: str = PERSON) -> Job:
        """The job is on disk when this returns."""
        job = Job(
            id=f"job_{secrets.token_hex(8)}",
            model_id=quote.model.id,
            model_name=quote.model.name,
            input=quote.values,
            prompt=quote.prompt,
            requester=requester,
            created_at=time.time(),
            price=quote.model.price,
            estimate=quote.estimate,
        )
        return self._engine.add(job, quote.assets, front)

    async def get(self, job_id: str) -> Job:
        return self._engine.get(job_id)

    async def listing(self, finished: int = 50) -> list[Job]:
        return self._engine.listing(finished)

    async def wait(self, job_id: str) -> Job:
        """Until the job has finished, or has an `obstacle`."""
        return await self._engine.wait(job_id)

    async def obstacle(self, job: Job) -> StudioError | None:
        return self._engine.obstacle(job)

    async def carry_on(self) -> None:
        self._engine.carry_on()

    async def cancel(self, job_id: str) -> Job:
        return self._engine.cancel(job_id)

    async def retry(self, job_id: str) -> Job:
        return self._engine.retry(job_id)

    async def reorder(self, job_id: str, before: str | None) -> None:
        self._engine.reorder(job_id, before)

    async def status(self) -> QueueStatus:
        return self._engine.status

    async def set_paused(self, paused: bool) -> None:
        self._engine.set_paused(paused)

    async def try_again_now(self) -> None:
        self._engine.try_again_now()

    async def prompts(self) -> list[str]:
        return self._history.prompts()

    async def spend_today(self) -> Spend:
        midnight = datetime.datetime.combine(datetime.date.today(), datetime.time())
        return self._history.spend_since(midnight.timestamp())
