"""Models side by side: ordered and limited by the price of one job, and filtered by what they take."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from mediastudio.backends.models import Model
from mediastudio.catalog.form import Form
from mediastudio.catalog.job_prices import JobPrice, SampleJobs, job_price
from mediastudio.catalog.model_inputs import Input, ModelInputs, inputs_by_listing, inputs_in
from mediastudio.catalog.overview import ModelOverview

QUICK_SCHEMAS = 60  # As many as can be gone through while a list opens.

ModelOrder = Literal["match", "cheapest", "dearest", "recent"]
ORDERS: tuple[ModelOrder, ...] = get_args(ModelOrder)


class ModelFacts(NamedTuple):
    price: JobPrice
    inputs: ModelInputs


@dataclass(frozen=True)
class ModelCriteria:
    jobs: SampleJobs = field(default_factory=SampleJobs)
    order: ModelOrder = "match"
    max_credits: Decimal | None = None  # For the job.
    takes: tuple[Input, ...] = ()  # A model must take them all.


class ModelSelection(NamedTuple):
    models: list[Model]
    unchecked: list[Model]  # These may take what is wanted. The likeliest come first.
    unpriced: int  # How many the limit left out because their price is unknown.

    def left_out(self, how_to_check: str = "") -> str:
        """Says which models are missing only because something about them is not known."""
        sentences = []
        if self.unchecked:
            sentences += [f"{_models(len(self.unchecked))} not been checked for that input.", how_to_check]
        if self.unpriced:
            them = "it" if self.unpriced == 1 else "them"
            sentences.append(f"{_models(self.unpriced)} no known price, so the limit hides {them}.")
        return " ".join(filter(None, sentences))


@dataclass(frozen=True)
class ModelComparison:
    overview: ModelOverview
    facts: dict[str, ModelFacts] = field(default_factory=dict)  # For every model in the overview.
    is_complete: bool = True  # False while cached schemas remain to be gone through.

    def select(
        self, found: Sequence[Model], criteria: ModelCriteria, recent: Collection[str] | None = None
    ) -> ModelSelection:
        """`found` is in the order of the best match, which also settles ties. This runs on every keystroke.

        `recent` are the models used lately, if they are not to be those of the overview.
        """
        models = list(found)
        unchecked = []
        unpriced = 0
        if wanted := frozenset(criteria.takes):
            models = [model for model in models if self._may_take(model, wanted)]
        if (limit := criteria.max_credits) is not None:
            costs = self._costs
            priced = [model for model in models if model.id in costs]
            unpriced = len(models) - len(priced)
            models = [model for model in priced if costs[model.id] <= limit]
        if criteria.order != "match":
            places = self._places(criteria.order, self.overview.usual_seconds if recent is None else recent)
            last = len(self.facts)
            models.sort(key=lambda model: places.get(model.id, last))
        if wanted:
            unchecked = [model for model in models if not wanted <= self.facts[model.id].inputs.takes]
            models = [model for model in models if wanted <= self.facts[model.id].inputs.takes]
        if criteria.order == "match":
            unchecked.sort(key=lambda model: wanted.isdisjoint(self.facts[model.id].inputs.hinted))
        return ModelSelection(models, unchecked, unpriced)

    def _may_take(self, model: Model, wanted: frozenset[Input]) -> bool:
        inputs = self.facts[model.id].inputs
        return wanted - inputs.takes <= inputs.may_take

    def _places(self, order: ModelOrder, recent: Collection[str]) -> dict[str, int]:
        if order == "recent":
            return {model_id: place for place, model_id in enumerate(recent)}
        return self._cheapest_places if order == "cheapest" else self._dearest_places

    @cached_property
    def _costs(self) -> dict[str, Decimal]:
        prices = ((model_id, facts.price.credits) for model_id, facts in self.facts.items())
        return {model_id: credits for model_id, credits in prices if credits is not None}

    @cached_property
    def _cheapest_places(self) -> dict[str, int]:
        return self._places_by_price(sign=1)

    @cached_property
    def _dearest_places(self) -> dict[str, int]:
        return self._places_by_price(sign=-1)

    def _places_by_price(self, sign: int) -> dict[str, int]:
        """Models of one price share a place. Whole numbers sort several times faster than the prices."""
        ranks = {model_id: price_rank(facts.price, sign) for model_id, facts in self.facts.items()}
        places = {rank: place for place, rank in enumerate(sorted(set(ranks.values())))}
        return {model_id: places[rank] for model_id, rank in ranks.items()}


def facts_of(model: Model, jobs: SampleJobs) -> ModelFacts:
    form = None if model.input_schema is None else Form(model.input_schema)
    return ModelFacts(
        price=job_price(model.price, form, jobs.for_model(model)),
        inputs=inputs_in(form, model) if form else inputs_by_listing(model),
    )


def price_rank(price: JobPrice, sign: int = 1) -> tuple[int, Decimal]:
    """Those that can do the job sort first, then those that make less, and unknown prices last."""
    if price.credits is None:
        return 2, Decimal(0)
    return price.falls_short, sign * price.credits


def _models(count: int) -> str:
    return "1 model has" if count == 1 else f"{count:,} models have"
