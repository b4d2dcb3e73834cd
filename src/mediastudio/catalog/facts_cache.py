"""Each model's job price and inputs, kept so that a schema is gone through only when something changes."""

import threading
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.backends.models import Model
from mediastudio.catalog.cache import ModelCache
from mediastudio.catalog.comparison import ModelFacts, facts_of
from mediastudio.catalog.job_prices import SampleJob, SampleJobs

_MOST_JOBS = 24  # A caller may name any job, so the oldest are dropped.


class _KeptFacts(NamedTuple):
    model: Model  # As it was listed, with its rate.
    schema_version: int | None  # None if the facts are from the listing alone.
    facts: ModelFacts


class FactsCache:
    def __init__(self, cache: ModelCache) -> None:
        self._cache = cache
        self._lock = threading.Lock()
        self._versions: Counter[str] = Counter()
        self._kept: dict[SampleJob, dict[str, _KeptFacts]] = {}

    def forget(self, model_id: str) -> None:
        """Its schema has changed. This may be called while another thread is in `of`."""
        self._versions[model_id] += 1

    def of(
        self, models: Sequence[Model], jobs: SampleJobs, most_schemas: int | None
    ) -> tuple[dict[str, ModelFacts], bool]:
        """Also returns whether they are complete. Past `most_schemas`, a model's listing has to do."""
        with self._lock:
            return self._update(models, jobs, most_schemas)

    def _update(
        self, models: Sequence[Model], jobs: SampleJobs, most_schemas: int | None
    ) -> tuple[dict[str, ModelFacts], bool]:
        with_schema = self._cache.ids_with_schema()
        facts = {}
        schemas_wanted = 0
        for model in models:
            kept_for_job = self._kept.setdefault(jobs.for_model(model), {})
            kept = kept_for_job.get(model.id)
            if kept and kept.model != model:
                kept = None
            version = self._versions[model.id] if model.id in with_schema else None
            if version is not None and (kept is None or kept.schema_version != version):
                schemas_wanted += 1
                if most_schemas is None or schemas_wanted <= most_schemas:
                    kept = _KeptFacts(model, version, facts_of(self._cache.get(model.id) or model, jobs))
            kept_for_job[model.id] = kept = kept or _KeptFacts(model, None, facts_of(model, jobs))
            facts[model.id] = kept.facts
        self._kept = dict(list(self._kept.items())[-_MOST_JOBS:])
        return facts, most_schemas is None or schemas_wanted <= most_schemas
