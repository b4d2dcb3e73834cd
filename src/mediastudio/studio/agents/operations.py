"""The person's operations on agents. No tool of the endpoint reaches those that change anything."""

import json
from decimal import Decimal
from typing import Any, NamedTuple

from mediastudio.agents.calls import AgentCall, CallLog
from mediastudio.agents.configs import CLIENTS, Access
from mediastudio.agents.roster import DEFAULT, Agent, Roster
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder, write_secret
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import Charged
from mediastudio.jobs.spend import Spending
from mediastudio.runs.allowance import Allowance
from mediastudio.settings import Settings
from mediastudio.store.database import Database
from mediastudio.studio.agents.picks import Picks
from mediastudio.studio.events import AgentsChanged, Events

USUAL_PORT = 8747


class AgentStatus(NamedTuple):
    agent: Agent
    allowance: Decimal  # Its own, or the setting's.
    used: Decimal  # Today, with what it has queued.
    last_seen: float | None


class Agents:
    def __init__(
        self,
        folder: DataFolder,
        database: Database,
        settings: Settings,
        engine: Engine,
        spending: Spending,
        picks: Picks,
        events: Events,
    ) -> None:
        self._folder = folder
        self._engine = engine
        self._spending = spending
        self._picks = picks
        self._events = events
        self._roster = Roster(folder.agents)
        self.log = CallLog(database, lambda: events.send(AgentsChanged()))
        self.has_window = picks.has_window
        self.calls_per_minute = settings.agent_calls_per_minute
        self.usual_allowance = settings.agent_allowance
        self._is_serving = False

    @property
    def port(self) -> int | None:
        """The port on which the endpoint last listened."""
        return self._roster.port

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port or USUAL_PORT}/mcp"

    def with_token(self, token: str) -> Agent | None:
        return self._roster.with_token(token)

    def still(self, agent: Agent) -> Agent:
        """The agent as it stands now, for a call that began a while ago. Raises if it was revoked."""
        if now := self.with_token(agent.token):
            return now
        raise StudioError("invalid_api_key", "The person has revoked this token.")

    def allowance_of(self, agent: Agent) -> Decimal:
        return self.usual_allowance if agent.allowance is None else agent.allowance

    def allowance(self, agent: Agent) -> Allowance:
        return Allowance(agent.name, self.allowance_of(agent), self._spending, self._engine)

    def announce(self, port: int) -> None:
        """Publishes the endpoint's address. The endpoint calls this once it listens."""
        self._roster.keep_port(port)
        self._is_serving = True
        for agent in self._roster.agents:  # The setting may have risen since their jobs began to wait.
            self.allowance(agent).reconsider()
        self._changed()

    async def serving_url(self) -> str | None:
        return self.url if self._is_serving else None

    async def last_seen(self) -> dict[str, float]:
        seen = self.log.last_seen()
        return {agent.name: seen[agent.name] for agent in self._roster.agents if agent.name in seen}

    async def standings(self) -> list[AgentStatus]:
        seen = self.log.last_seen()
        return [
            AgentStatus(
                agent=agent,
                allowance=self.allowance_of(agent),
                used=self._spending.committed(agent.name),
                last_seen=seen.get(agent.name),
            )
            for agent in self._roster.agents
        ]

    async def add(self, name: str, allowance: Decimal | None = None) -> Agent:
        agent = self._roster.add(name, allowance)
        self._changed()
        return agent

    async def change(self, name: str, **changes: Any) -> Agent:
        """Takes `allowance`, where None follows the setting, and `sees_others`."""
        agent = self._roster.change(name, **changes)
        if "allowance" in changes:
            self.allowance(agent).reconsider()
        self._changed()
        return agent

    async def revoke(self, name: str) -> int:
        """Ends an agent's token at once, and cancels its jobs that have cost nothing. Returns how many."""
        self._roster.revoke(agent := self._roster.named(name))
        self._changed()
        unfinished = [job for job in self._engine.records.in_states() if job.requester == agent.name]
        unpaid = [self._engine.cancel(job.id) for job in unfinished if job.charged is Charged.NO]
        for pick in await self._picks.open():
            if pick.agent == agent.name:
                await self._picks.withdraw(agent, pick.id)
        return len(unpaid)

    async def calls(self, name: str) -> list[AgentCall]:
        return await self.log.recent(self._roster.named(name).name)

    async def config(self, name: str, client: str, bridged: bool = False) -> str:
        """`bridged` goes through `mediastudio mcp`, which starts the studio if need be."""
        return CLIENTS[client].config(
            Access(self.url, self._roster.named(name).token, self._folder.root), bridged
        )

    def _changed(self) -> None:
        if self._is_serving:
            address = {"url": self.url, "token": self._roster.named(DEFAULT).token}
            write_secret(self._folder.endpoint, json.dumps(address, indent=2))
        self._events.send(AgentsChanged())
