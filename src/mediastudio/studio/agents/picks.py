"""Operations by which an agent asks the person to choose, and the person answers."""

import time
from collections.abc import Sequence

from mediastudio.agents.pick import Pick
from mediastudio.agents.pick_records import PickRecords
from mediastudio.agents.roster import Agent
from mediastudio.errors import StudioError
from mediastudio.jobs.job import new_id
from mediastudio.library.asset import Asset
from mediastudio.library.records import AssetRecords
from mediastudio.store.database import Database
from mediastudio.studio.events import Events, PickChanged

MOST_OPEN = 20  # For each agent.


class Picks:
    def __init__(self, database: Database, assets: AssetRecords, events: Events, has_window: bool) -> None:
        self._records = PickRecords(database)
        self._assets = assets
        self._events = events
        self.has_window = has_window

    async def ask(self, agent: Agent, question: str, candidates: Sequence[Asset]) -> Pick:
        """Asking what is still unanswered gives that pick again, so a retry troubles nobody twice."""
        asset_ids = list(dict.fromkeys(asset.id for asset in candidates))
        own = [pick for pick in self._records.open() if pick.agent == agent.name]
        if same := next((p for p in own if (p.question, p.asset_ids) == (question, asset_ids)), None):
            return same
        if not self.has_window:
            advice = "Ask the person to open it, or show them the candidates' links yourself."
            raise StudioError("no_window", f"Media Studio's window is closed. {advice}", retryable=True)
        if len(own) >= MOST_OPEN:
            message = f"The person has {MOST_OPEN} of your questions still to answer."
            raise StudioError("rate_limited", message, retryable=True)
        return self._save(Pick(new_id(), agent.name, question, asset_ids, time.time()))

    async def find(self, agent: Agent, pick_id: str) -> Pick | None:
        pick = self._records.find(pick_id)
        return pick if pick and pick.agent == agent.name else None

    async def newest(self, agent: Agent, limit: int, before: float | None) -> list[Pick]:
        return self._records.newest(agent.name, limit, before)

    async def withdraw(self, agent: Agent, pick_id: str) -> Pick | None:
        pick = await self.find(agent, pick_id)
        return self._save(pick._replace(status="canceled")) if pick and pick.is_open else pick

    async def open(self) -> list[Pick]:
        return self._records.open()

    async def candidates(self, pick: Pick) -> list[Asset]:
        """A pick's assets in the agent's order, without any that has been deleted since."""
        found = {asset.id: asset for asset in self._assets.with_ids(pick.asset_ids) if not asset.trashed_at}
        return [found[asset_id] for asset_id in pick.asset_ids if asset_id in found]

    async def answer(self, pick_id: str, choice: str | None, comment: str) -> Pick:
        if (pick := self._records.find(pick_id)) is None or not pick.is_open:
            raise StudioError("job_not_found", "The agent has withdrawn this question.")
        if choice not in (None, *pick.asset_ids):
            raise StudioError("invalid_input", f"{choice} is not one of the candidates.")
        return self._save(pick._replace(status="succeeded", choice=choice, comment=comment.strip()))

    def _save(self, pick: Pick) -> Pick:
        self._records.save(pick)
        self._events.send(PickChanged(pick))
        return pick
