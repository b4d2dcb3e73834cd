"""Checking and pricing requests, singly or as variations. Nothing is sent."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.backends.local.specs import DIFFUSION
from mediastudio.backends.models import Model
from mediastudio.catalog.carry import carry
from mediastudio.catalog.estimate import estimate
from mediastudio.catalog.form import Form, Values, replaced
from mediastudio.catalog.money import cost_sentence, total_sentence, with_surcharge
from mediastudio.catalog.prompt_lists import read_prompts
from mediastudio.errors import InvalidInput, Location, StudioError
from mediastudio.jobs.job import Job, new_id
from mediastudio.jobs.spend import Spending
from mediastudio.studio.inputs import FindFile, Inputs
from mediastudio.studio.models import Models

if TYPE_CHECKING:
    from mediastudio.studio.voices import Voices

MOST_VARIATIONS = 500


@dataclass(frozen=True)
class Quote:
    model: Model
    values: Values
    prompt: str
    assets: dict[Location, str]
    estimate: Decimal | None
    needs_confirmation: bool
    remark: str = ""
    caution: str | None = None
    has_surcharge: bool = False
    request_id: str | None = None

    @property
    def cost_sentence(self) -> str:
        return with_surcharge(cost_sentence(self.model.price, self.estimate), self.has_surcharge)

    def as_job(self, requester: str) -> Job:
        described = (self.model.id, self.model.name, self.values, self.prompt, requester, time.time())
        priced = (self.model.price, self.estimate)
        return Job(new_id(), *described, *priced, caution=self.caution, request_id=self.request_id)


@dataclass(frozen=True)
class Variations:
    """What to vary. Each model runs each prompt with each of the seeds."""

    seeds: int = 0
    prompts: Sequence[str] = ()
    other_models: Sequence[str] = ()


@dataclass(frozen=True)
class GroupQuote:
    quotes: tuple[Quote, ...]
    needs_confirmation: bool

    @property
    def is_free(self) -> bool:
        return all(quote.estimate == 0 for quote in self.quotes)

    @property
    def cost_sentence(self) -> str:
        if len(self.quotes) == 1:
            return self.quotes[0].cost_sentence
        total = total_sentence([quote.estimate for quote in self.quotes])
        return with_surcharge(total, any(quote.has_surcharge for quote in self.quotes))


def jobs_for(quotes: Sequence[Quote], requester: str, group_id: str | None = None) -> list[Job]:
    group_id, now = group_id or (new_id("grp") if quotes[1:] else None), time.time()
    # The microseconds keep a group's order for good.
    return [
        replace(quote.as_job(requester), created_at=now + number / 1e6, group_id=group_id)
        for number, quote in enumerate(quotes)
    ]


class Quotes:
    def __init__(
        self, models: Models, inputs: Inputs, spending: Spending, voices: Callable[[], "Voices"]
    ) -> None:
        self._models, self._inputs, self._spending, self._voices = models, inputs, spending, voices

    async def of(self, model: Model, values: Values) -> Quote:
        """At the rate that `model` has, which is the one that the person was shown."""
        return await self._quote(model, Form(model.input_schema or {}), values, None)

    async def one(
        self, model_id: str, values: Values, paths_from: Path | None, find: FindFile | None = None
    ) -> Quote:
        model = await self._models.get(model_id)
        return await self._quote(model, Form(model.input_schema or {}), values, paths_from, find)

    async def group(
        self, model_id: str, values: Values, vary: Variations, paths_from: Path | None, draw_seeds: bool
    ) -> GroupQuote:
        model_ids = list(dict.fromkeys([model_id, *vary.other_models]))
        if len(model_ids) * max(1, len(vary.prompts)) * max(1, vary.seeds) > MOST_VARIATIONS:
            raise StudioError("too_large", f"A set of variations can have at most {MOST_VARIATIONS} jobs.")
        models = [await self._models.get(other) for other in model_ids]
        first_form = Form(models[0].input_schema or {})
        quotes = []
        for model in models:
            form = Form(model.input_schema or {})
            base = values if model is models[0] else carry(values, first_form, form).values
            quotes += await self._of_model(model, form, base, vary, paths_from, draw_seeds)
        return GroupQuote(tuple(quotes), self._spending.needs_confirmation([q.estimate for q in quotes]))

    async def prompts_in(self, path: Path) -> list[str]:
        return await asyncio.to_thread(read_prompts, path)

    async def _of_model(
        self,
        model: Model,
        form: Form,
        base: Values,
        vary: Variations,
        paths_from: Path | None,
        draw_seeds: bool,
    ) -> list[Quote]:
        if (vary.prompts and not form.prompt) or (vary.seeds and not form.seed):
            raise StudioError(
                "invalid_input", f"{model.name} has no {'seed' if vary.seeds else 'prompt'} to vary."
            )
        quotes: list[Quote] = []
        for number, prompt in enumerate(vary.prompts or [""], 1):
            values = base | ({form.prompt.name: prompt} if prompt and form.prompt else {})
            seeded = (
                form.with_seeds(values, vary.seeds)
                if vary.seeds
                else [form.with_seed(values) if draw_seeds else values]
            )
            try:
                for each in seeded:
                    # Files are brought in once, by the first quote, and the rest name those assets.
                    known = replaced(each, quotes[0].assets) if quotes else each
                    quotes.append(await self._quote(model, form, known, paths_from))
            except InvalidInput as error:
                if not vary.other_models and len(vary.prompts) < 2:
                    raise
                which = f", prompt {number}" if vary.prompts else ""
                raise StudioError(error.code, f"{model.name}{which}: {error.message}") from error
        return quotes

    async def _quote(
        self, model: Model, form: Form, values: Values, paths_from: Path | None, find: FindFile | None = None
    ) -> Quote:
        from mediastudio.studio.remarks import remark_on

        cast = await self._voices().cast(model, form, values) if "voice_id" in values else None
        values = cast.values if cast else values
        values, assets = await self._inputs.prepare(model, form, values, paths_from, find)
        if model.id == DIFFUSION:
            from mediastudio.studio.diffusing import checked_diffusion

            values = await asyncio.to_thread(
                checked_diffusion, values, paths_from, is_agents=find is not None
            )
        if model.price is None:
            message = f"{model.name} has no rate at the moment, so it cannot run. Try again soon."
            raise StudioError("pricing_unavailable", message, retryable=True)
        credits = estimate(model.price, form, values)
        is_costly = self._spending.needs_confirmation([credits])
        remark = remark_on(model.id, model.name, values)
        terms = (cast.caution, cast.has_surcharge) if cast else (None, False)
        return Quote(model, values, form.prompt_of(values), assets, credits, is_costly, remark, *terms)
