"""Finding models, and comparing their prices."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from mediastudio.backends.models import KINDS, Model
from mediastudio.catalog.comparison import ORDERS, ModelCriteria, ModelOrder
from mediastudio.catalog.job_prices import read_sample_jobs
from mediastudio.catalog.model_inputs import INPUT_WORDS, Input
from mediastudio.client.arguments import as_credits, check_choice
from mediastudio.client.connection import Feature
from mediastudio.studio.requests.models import find_models


@dataclass(frozen=True)
class PricedModel:
    model: Model
    credits: Decimal | None  # For the job. None if the model's rate does not tell.
    job: str  # What was priced, such as "a 5 s clip", or "8 s" if that is the model's nearest.
    by_rate_alone: bool  # The model's own lengths and sizes were not counted.


class Models(Feature):
    def search(self, query: str = "", *, kind: str = "", category: str = "") -> list[Model]:
        """`kind` is `image`, `video` or `audio`. Use `get` for a model's `input_schema`."""
        return [each.model for each in self.compare(query, kind=kind, category=category, sort="match")]

    def compare(
        self,
        query: str = "",
        *,
        kind: str = "",
        category: str = "",
        price_of: str = "",
        sort: ModelOrder = "cheapest",
        max_credits: Decimal | int | None = None,
        takes: Input | Sequence[Input] = (),
        check: bool = False,
    ) -> list[PricedModel]:
        """What one job costs on each model. `price_of` is such as `10s`, `4mp` or `5000chars`.

        Models that have not been checked for what `takes` names are left out with a warning, unless `check`
        has the service asked about them.
        """
        wanted = (takes,) if isinstance(takes, str) else tuple(takes)
        check_choice(KINDS, kind=kind)
        check_choice(ORDERS, sort=sort)
        for each in wanted:
            check_choice(INPUT_WORDS, takes=each)
        criteria = ModelCriteria(
            jobs=read_sample_jobs(price_of), order=sort, max_credits=as_credits(max_credits), takes=wanted
        )
        on_check = (lambda _count: None) if check else None
        found = self._connection.run(find_models(self._studio, query, kind, category, criteria, on_check))
        if found.trouble:
            self._connection.warn(f"{found.trouble} These are the models already known.")
        if remark := found.selection.left_out(how_to_check="" if check else "Pass check=True to ask."):
            self._connection.warn(remark)
        prices = ((model, found.facts[model.id].price) for model in found.selection.models)
        return [
            PricedModel(
                model=model,
                credits=price.credits,
                job=price.job_words,
                by_rate_alone=price.is_by_rate_alone,
            )
            for model, price in prices
        ]

    def get(self, model_id: str) -> Model:
        return self._connection.run(self._studio.models.get(model_id))
