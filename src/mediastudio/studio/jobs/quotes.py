"""Checking and pricing requests, singly or as variations. Nothing is sent."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.backends.local.extending import Caller
from mediastudio.backends.local.registry import ModelRegistry
from mediastudio.backends.models import Model
from mediastudio.catalog.carry import carry
from mediastudio.catalog.estimate import estimate, estimate_without_surcharges, longest_pending_text
from mediastudio.catalog.form import Form, Values, replaced
from mediastudio.catalog.money import total_sentence, with_surcharge
from mediastudio.catalog.prompt_lists import read_prompts
from mediastudio.errors import InvalidInput, Location, StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.spend import Spending
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.jobs.inputs import FindFile, Inputs

if TYPE_CHECKING:
    from mediastudio.voices.casting import Cast

MOST_VARIATIONS = 500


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


class Quotes:
    def __init__(
        self,
        models: Models,
        local_models: ModelRegistry,
        inputs: Inputs,
        spending: Spending,
        cast_voices: Callable[[Model, Form, Values], Awaitable["Cast"]],
        resolve_colours: Callable[[Form, Values], Values] = lambda _form, values: values,
    ) -> None:
        self._resolve_colours = resolve_colours
        self._models = models
        self._local_models = local_models
        self._inputs = inputs
        self._spending = spending
        self._cast_voices = cast_voices

    async def of(self, model: Model, values: Values) -> Quote:
        """Quotes at the rate that `model` carries, which is the one that the person was shown."""
        return await self._quote(model, Form(model.input_schema or {}), values, None)

    async def one(
        self,
        model_id: str,
        values: Values,
        paths_from: Path | None,
        find: FindFile | None = None,
        is_agent: bool = False,
    ) -> Quote:
        """A caller that gives `find` is an agent."""
        model = await self._models.get(model_id)
        return await self._quote(
            model, Form(model.input_schema or {}), values, paths_from, find, is_agent=is_agent
        )

    async def model(self, model_id: str) -> Model:
        return await self._models.get(model_id)

    async def ranged(
        self,
        model_id: str,
        values: Values,
        paths_from: Path | None,
        pending: Collection[Location],
        is_agent: bool = False,
    ) -> Quote:
        """Quotes an input whose values at `pending` are yet to be made. Text is priced at its longest."""
        model = await self._models.get(model_id)
        form = Form(model.input_schema or {})
        shortest = replaced(values, dict.fromkeys(pending, "x"))
        quote = await self._quote(model, form, shortest, paths_from, pending=pending, is_agent=is_agent)
        longest = replaced(
            quote.values, {place: "x" * longest_pending_text(form, place) for place in pending}
        )
        return replace(
            quote,
            estimate=estimate(model.price, form, longest),
            lowest_estimate=estimate_without_surcharges(model.price, form, quote.values),
            prompt="" if form.prompt and (form.prompt.name,) in pending else quote.prompt,
            remark="",
        )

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
        self,
        model: Model,
        form: Form,
        values: Values,
        paths_from: Path | None,
        find: FindFile | None = None,
        pending: Collection[Location] = (),
        is_agent: bool = False,
    ) -> Quote:
        has_voice = "voice_id" in values and not any(place[0] == "voice_id" for place in pending)
        cast = await self._cast_voices(model, form, values) if has_voice else None
        values = cast.values if cast else values
        values, assets = await self._inputs.prepare(model, form, values, paths_from, find, pending)
        known = {name: value for name, value in values.items() if (name,) not in pending}
        values = values | self._resolve_colours(form, known)
        caller = Caller(is_agent=is_agent or find is not None, working_folder=paths_from)
        values = await self._local_models.checked(model.id, values, caller)
        if model.price is None:
            message = f"{model.name} has no rate at the moment, so it cannot run. Try again soon."
            raise StudioError("pricing_unavailable", message, retryable=True)
        credits = estimate(model.price, form, values)
        lowest = estimate_without_surcharges(model.price, form, values) if credits is None else None
        return Quote(
            model=model,
            values=values,
            prompt=form.prompt_of(values),
            assets=assets,
            estimate=credits,
            lowest_estimate=lowest,
            needs_confirmation=self._spending.needs_confirmation([credits]),
            remark=self._local_models.remark(model.id, values),
            caution=cast.caution if cast else None,
            has_surcharge=cast.has_surcharge if cast else False,
        )
