"""Operations on the catalog."""

import asyncio
import dataclasses
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from mediastudio.aliases import RenamedAttributes
from mediastudio.backends.models import Model, is_local
from mediastudio.backends.protocol import Refused
from mediastudio.catalog.catalog import Catalog
from mediastudio.catalog.comparison import QUICK_SCHEMAS, ModelComparison, ModelCriteria
from mediastudio.catalog.job_prices import SampleJobs
from mediastudio.catalog.overview import ModelOverview
from mediastudio.catalog.search import ModelIndex
from mediastudio.catalog.shortlists import FileUse, familiar_ids, file_uses
from mediastudio.jobs.history import History
from mediastudio.store.database import Database
from mediastudio.store.notes import Notes
from mediastudio.studio.events import CatalogChanged, Events
from mediastudio.studio.hosted.account import Account

ANSWER_SECONDS = 120
RATE_SECONDS = 5
SCHEMAS_A_BATCH = 10
BATCH_SECONDS = 5


class _ServiceAnswer(NamedTuple):
    expires_at: float  # By `time.monotonic()`.
    model_ids: list[str]


class Models(RenamedAttributes):
    def __init__(
        self,
        catalog: Catalog,
        account: Account,
        history: History,
        notes: Notes,
        events: Events,
        database: Database,
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._account = account
        self._history = history
        self._notes = notes
        self._events = events
        self._answers: dict[tuple[str, str, str], _ServiceAnswer] = {}
        self._checking = asyncio.Lock()
        self._next_batch_at = 0.0

    async def index(self) -> ModelIndex:
        return await self._catalog.index()

    async def overview(self) -> ModelOverview:
        """Answers from the cache, at once and offline."""
        last_results = await asyncio.to_thread(self._history.last_results)
        return ModelOverview(
            index=await self._catalog.index(),
            starred=tuple(self._notes.get("starred_models", ())),
            usual_seconds=self._history.usual_seconds(),
            runs=self._history.runs(),
            last_results=last_results,
        )

    async def compare(self, jobs: SampleJobs, most_schemas: int | None = None) -> ModelComparison:
        """Prices `jobs` on every known model, from the cache. `most_schemas` bounds the wait for it."""
        # Agents ask for this often, so the last one is kept until anything is written to the database.
        last: dict[SampleJobs, ModelComparison] = self._database.remembered("last comparison", dict)
        if (known := last.get(jobs)) and known.overview.index is await self._catalog.index():
            return known
        overview = await self.overview()
        facts, is_complete = await self._catalog.facts(overview.index, jobs, most_schemas)
        comparison = ModelComparison(overview, facts, is_complete)
        if is_complete:
            last.clear()
            last[jobs] = comparison
        return comparison

    async def check_inputs(self, model_ids: Sequence[str]) -> None:
        """Reads their schemas, in paced batches: the service's rate limit is unknown, and jobs share it."""
        for start in range(0, len(model_ids), SCHEMAS_A_BATCH):
            async with self._checking:
                await asyncio.sleep(self._next_batch_at - time.monotonic())
                self._next_batch_at = time.monotonic() + BATCH_SECONDS
                batch = model_ids[start : start + SCHEMAS_A_BATCH]
                with self._account.watching():
                    await self._catalog.read_schemas([i for i in batch if not await self.at_hand(i)])

    async def uses_of(self, kind: str, open_model_id: str = "") -> list[FileUse]:
        """The fields that a file of that `kind` might go to, the likeliest first."""
        comparison = await self.compare((await self.criteria()).jobs, most_schemas=QUICK_SCHEMAS)
        ids = dict.fromkeys([open_model_id, *familiar_ids(comparison.overview)])
        models = [model for i in ids if i in comparison.facts and (model := await self.at_hand(i))]
        kinds_at_hand = await asyncio.to_thread(self._history.kinds_at_hand)
        return file_uses(comparison, models, kind, kinds_at_hand, open_model_id)

    async def criteria(self) -> ModelCriteria:
        """How the person last had the list of models ordered and filtered."""
        saved = self._notes.get("model_criteria")
        if saved is None:
            return ModelCriteria()
        return ModelCriteria(
            jobs=SampleJobs(**saved["jobs"]),
            order=saved["order"],
            max_credits=None if saved["max_credits"] is None else Decimal(saved["max_credits"]),
            takes=tuple(saved["takes"]),
        )

    async def save_criteria(self, criteria: ModelCriteria) -> None:
        limit = None if criteria.max_credits is None else str(criteria.max_credits)
        self._notes.set("model_criteria", dataclasses.asdict(criteria) | {"max_credits": limit})

    async def at_hand(self, model_id: str) -> Model | None:
        """A model with its schema, if that takes no call to the service."""
        if not is_local(model_id):
            return self._catalog.cached(model_id)
        with suppress(Refused):  # A draft or an old job may name a model that is gone.
            return await self._catalog.get(model_id)
        return None

    async def get(self, model_id: str, fresh: bool = False) -> Model:
        """A model with its schema. `fresh` asks the service for today's rate even if the model is cached."""
        if is_local(model_id):
            return await self._catalog.get(model_id)
        await self._account.load_key()
        if not fresh and (cached := self._catalog.cached(model_id)):
            return cached
        if "/" not in model_id:  # Every id has one, so this is a name.
            close = [model.id for model in (await self._catalog.index()).search(model_id)[:3]]
            hint = f"Did you mean {' or '.join(close)}?" if close else "`models` lists the ids."
            raise Refused("model_not_found", f"There is no model {model_id}. {hint}")
        with self._account.watching():
            return await self._catalog.get(model_id)

    async def look_up_rates(self, model_ids: Collection[str]) -> None:
        """Asks for today's rates. A cached one will do, since each job is checked again before it is sent."""
        with suppress(TimeoutError):
            async with asyncio.timeout(RATE_SECONDS):
                # A model that is not to be had is reported with its step or its shot, as that is priced.
                look_ups = (self.get(model_id, fresh=True) for model_id in model_ids)
                await asyncio.gather(*look_ups, return_exceptions=True)

    async def ask_service(self, query: str = "", kind: str = "", category: str = "") -> list[str]:
        """Merges the service's matches into the cache and returns their ids. With no key, sends nothing."""
        if not self._account.has_key or is_local(query.strip()):
            return []
        with self._account.watching():
            return await self._catalog.ask_service(query, kind, category)

    async def ask_service_sparingly(self, query: str, kind: str, category: str) -> list[str]:
        """For paging through one search, which would otherwise list it all again for each page."""
        key = (query, kind, category)
        now = time.monotonic()
        self._answers = {k: answer for k, answer in self._answers.items() if answer.expires_at > now}
        if key not in self._answers:
            found = await self.ask_service(query, kind, category)
            self._answers[key] = _ServiceAnswer(expires_at=now + ANSWER_SECONDS, model_ids=found)
        return self._answers[key].model_ids

    async def refresh(self) -> None:
        if self._account.has_key:
            with self._account.watching():
                await self._catalog.refresh_featured()
            await self._catalog.refresh_all()

    async def set_starred(self, model_id: str, starred: bool) -> None:
        others = [other for other in self._notes.get("starred_models", ()) if other != model_id]
        self._notes.set("starred_models", [*others, model_id] if starred else others)
        self._events.send(CatalogChanged())
