"""Local and hosted models as one catalog."""

import asyncio
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from mediastudio.backends.models import KINDS, Model, is_local
from mediastudio.backends.protocol import Backend, Refused
from mediastudio.catalog.cache import ModelCache
from mediastudio.catalog.comparison import ModelFacts
from mediastudio.catalog.facts_cache import FactsCache
from mediastudio.catalog.job_prices import SampleJobs
from mediastudio.catalog.search import ModelIndex

_MODEL_ID = re.compile(r"[\w.-]+(/[\w.-]+)+")


class Catalog:
    def __init__(
        self, local: Backend, hosted: Backend, cache: ModelCache, on_change: Callable[[], None]
    ) -> None:
        self._local = local
        self._hosted = hosted
        self._cache = cache
        self._on_change = on_change
        self._index: ModelIndex | None = None
        self._facts = FactsCache(cache)

    async def index(self) -> ModelIndex:
        """Every model known so far. This never waits for the service."""
        if self._index is None:
            local = [model async for page in self._local.list_models() for model in page]
            self._index = ModelIndex(local + self._cache.listing())
        return self._index

    async def facts(
        self, index: ModelIndex, jobs: SampleJobs, most_schemas: int | None = None
    ) -> tuple[dict[str, ModelFacts], bool]:
        """Each model's price for its job and its inputs, and whether every cached schema went into them."""
        return await asyncio.to_thread(self._facts.of, index.models, jobs, most_schemas)

    def cached(self, model_id: str) -> Model | None:
        """A hosted model, if its schema is in the cache."""
        model = self._cache.get(model_id)
        return model if model and model.input_schema is not None else None

    async def get(self, model_id: str) -> Model:
        """A model with its schema and rate, from its backend."""
        if is_local(model_id):
            return await self._local.get_model(model_id)
        model, has_changed = await self._fetch(model_id)
        if has_changed:
            self._changed()
        return model

    async def read_schemas(self, model_ids: Sequence[str]) -> None:
        """Caches their schemas, one call after another, and announces them together."""
        try:
            for model_id in model_ids:
                with suppress(Refused):  # A model that the service has withdrawn stays unchecked.
                    await self._fetch(model_id)
        finally:
            self._changed()

    async def ask_service(self, query: str = "", kind: str = "", category: str = "") -> list[str]:
        """Merges in what the service finds, and returns those ids. A typed id is also looked up."""
        query = query.strip()
        found = await self._merge_listing(query, kind, category)
        if _MODEL_ID.fullmatch(query) and query not in found:
            with suppress(Refused):  # A half-typed id is no fault.
                found.append((await self.get(query)).id)
        self._changed()
        return found

    async def refresh_featured(self) -> None:
        self._cache.feature(await self._merge_listing())
        self._changed()

    async def refresh_all(self) -> None:
        """Reads as much of the catalog as the service will list."""
        for kind in KINDS:
            await self._merge_listing(kind=kind)
            self._changed()

    def refresh_local(self) -> None:
        """For when what the local models must download has changed."""
        self._changed()

    async def _fetch(self, model_id: str) -> tuple[Model, bool]:
        """The model as the service has it now, and whether that differs from the cached one."""
        cached = self._cache.get(model_id)
        self._cache.merge([await self._hosted.get_model(model_id)])
        model = self._cache.get(model_id)
        assert model
        if cached and cached.input_schema != model.input_schema:
            self._facts.forget(model_id)
        return model, model != cached

    async def _merge_listing(self, query: str = "", kind: str = "", category: str = "") -> list[str]:
        found = []
        async for page in self._hosted.list_models(query, kind, category):
            await asyncio.to_thread(self._cache.merge, page)
            self._index = None
            found += [model.id for model in page]
        return found

    def _changed(self) -> None:
        self._index = None
        self._on_change()
