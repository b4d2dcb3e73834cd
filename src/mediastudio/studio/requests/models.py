"""Finding models, with the hosted service's help if it can be had."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from mediastudio.backends.models import Model
from mediastudio.catalog.comparison import ModelCriteria, ModelFacts, ModelSelection
from mediastudio.catalog.job_prices import JobPrice
from mediastudio.errors import StudioError
from mediastudio.studio.jobs.results import Json, credits_json

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

NO_CRITERIA = ModelCriteria()


class FoundModels(NamedTuple):
    selection: ModelSelection
    facts: dict[str, ModelFacts]
    trouble: str = ""  # Why these are only the models that were known already.


async def find_models(
    studio: "Studio",
    query: str = "",
    kind: str = "",
    category: str = "",
    criteria: ModelCriteria = NO_CRITERIA,
    on_check: Callable[[int], object] | None = None,
) -> FoundModels:
    """A query that is a model's id gives that model alone, with its schema.

    With `on_check`, the models that may take what is wanted are checked first. It is told how many they are.
    """
    suggested: list[str] = []
    trouble = ""
    exact: Model | None = None
    try:
        await studio.account.load_key()
        if query or kind or category:
            suggested = await studio.models.ask_service(query, kind, category)
        else:
            await studio.models.refresh()
        if query and query in (await studio.models.overview()).index.by_id:
            exact = await studio.models.get(query)
    except StudioError as error:
        trouble = error.message

    async def select() -> FoundModels:
        comparison = await studio.models.compare(criteria.jobs)
        found = [exact] if exact else comparison.overview.index.search(query, kind, category, suggested)
        return FoundModels(comparison.select(found, criteria), comparison.facts, trouble)

    found = await select()
    if on_check is None or trouble or not found.selection.unchecked:
        return found
    on_check(len(found.selection.unchecked))
    try:
        await studio.models.check_inputs([model.id for model in found.selection.unchecked])
    except StudioError as error:
        trouble = error.message
    return await select()


def job_price_json(price: JobPrice) -> Json:
    """What a row of a listing gains. `job` says what was priced, which may be the model's nearest."""
    if price.credits == 0:
        return {"job_credits": 0}
    row: Json = {
        "job": price.job_words,
        "job_credits": None if price.credits is None else credits_json(price.credits),
    }
    return row | ({"by_rate_alone": True} if price.is_by_rate_alone else {})
