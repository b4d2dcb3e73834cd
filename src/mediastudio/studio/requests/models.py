"""Finding models, with the hosted service's help if it can be had."""

from typing import TYPE_CHECKING, NamedTuple

from mediastudio.backends.models import Model
from mediastudio.errors import StudioError

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


class FoundModels(NamedTuple):
    models: list[Model]
    trouble: str = ""  # Why these are only the models that were known already.


async def find_models(studio: "Studio", query: str = "", kind: str = "", category: str = "") -> FoundModels:
    """A query that is a model's id gives that model alone, with its schema."""
    suggested: list[str] = []
    trouble = ""
    try:
        await studio.account.load_key()
        if query or kind or category:
            suggested = await studio.models.ask_service(query, kind, category)
        else:
            await studio.models.refresh()
    except StudioError as error:
        trouble = error.message
    index = (await studio.models.overview()).index
    if query in index.by_id and not trouble:
        try:
            return FoundModels([await studio.models.get(query)])
        except StudioError as error:
            trouble = error.message
    return FoundModels(index.search(query, kind, category, suggested), trouble)
