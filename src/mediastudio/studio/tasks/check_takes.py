"""The task kind `check-takes`, which listens to some takes of a script. It is never told their words."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from decimal import Decimal

from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.protocol import Output, Report, Runner
from mediastudio.backends.text_models import LOCAL_CHECK
from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import LOCAL_LANE, Job, TaskTraits
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.jobs.task_kind import FetchOutput, Json, TaskKind, TaskRequest, free_model
from mediastudio.library.library import Library
from mediastudio.voices.check_marks import CHECK_TASK, Hearing
from mediastudio.voices.check_records import CheckRecords


class CheckTakesTask(TaskKind):
    """It takes `takes` (the `asset` and `language` of each), `size`, `alone` and `title`.

    What it hears goes to the `CheckRecords`, and no transcript is added.
    """

    def __init__(self, library: Library, local: LocalBackend, records: CheckRecords) -> None:
        super().__init__(library)
        self._local = local
        self._records = records

    def traits(self, model_id: str) -> TaskTraits:
        return TaskTraits(lane=LOCAL_LANE, plural="parts", icon="text-align-left")

    def runner(self, model_id: str) -> Runner:
        return self._local

    async def quote(self, request: TaskRequest) -> Quote:
        if not {"takes", "size", "alone", "title"} <= request.values.keys():
            raise StudioError("invalid_input", "Checking needs takes, size, alone and title.")
        return Quote(
            model=free_model(LOCAL_CHECK, "Check"),
            values=request.values,
            prompt=request.values["title"],
            assets={},
            estimate=Decimal(0),
            task=CHECK_TASK,
            reuse=ReusePolicy.UNDER_WAY,
        )

    async def quote_range(self, request: TaskRequest, pending: Sequence[Location]) -> Quote:
        raise StudioError("invalid_input", "Checking takes cannot be a step of a run.")

    async def stage(self, job: Job, stage_files: Callable[[], Awaitable[Json]], report: Report) -> Json:
        takes = await asyncio.to_thread(self._takes_to_hear, job.input)
        return {"takes": takes, "size": job.input["size"], "alone": job.input["alone"]}

    async def collect(self, job: Job, outputs: Sequence[Output], fetch: FetchOutput) -> Json:
        file = await fetch(0)
        heard = json.loads(await asyncio.to_thread(file.read_text, encoding="utf-8"))
        await asyncio.to_thread(self._store, heard, job.input)
        return {"heard": len(heard)}

    def has_result(self, job: Job) -> bool:
        return True

    def _store(self, heard: Json, values: Json) -> None:
        """A take that filled a window by itself has had both its hearings in one."""
        alone = {content for content, each in heard.items() if each.pop("is_alone")}
        hearings = {
            content: Hearing.from_json(each | {"size": values["size"]}) for content, each in heard.items()
        }
        self._records.add_hearings({content: hearings[content] for content in alone}, alone=True)
        if not values["alone"]:
            self._records.add_hearings(hearings, alone=False)

    def _takes_to_hear(self, values: Json) -> list[Json]:
        """One that is gone or damaged does not stop the others. Nor is one heard twice by two checks."""
        languages = {take["asset"]: take["language"] for take in values["takes"]}
        found = {asset.id: asset for asset in self.library.records.with_ids(languages)}
        known = self._records.hearings([asset.sha256 for asset in found.values()], alone=values["alone"])
        takes = []
        for asset in (found[asset_id] for asset_id in languages if asset_id in found):
            if asset.sha256 in known and known[asset.sha256].size == values["size"]:
                continue
            with suppress(StudioError):
                takes.append(
                    {
                        "path": str(self.library.files.path(asset)),
                        "content": asset.sha256,
                        "seconds": asset.info.duration or 0,
                        "language": languages[asset.id],
                    }
                )
        return takes
