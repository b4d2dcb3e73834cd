"""Each agent's recent calls. They are written in batches, so that no call waits for the disk."""

import asyncio
import logging
from collections import defaultdict, deque
from collections.abc import Callable
from typing import NamedTuple

from sqlalchemy import func, select

from mediastudio.errors import StudioError
from mediastudio.store.database import Database
from mediastudio.store.tables import agent_calls

log = logging.getLogger(__name__)

KEPT = 200  # For each agent.
BATCH_SECONDS = 1.0


class AgentCall(NamedTuple):
    agent: str
    at: float
    tool: str
    about: str  # Its main arguments, in a line.
    outcome: str  # `ok`, `running`, `asked you` or an error's code.
    seconds: float


class CallLog:
    def __init__(self, database: Database, on_written: Callable[[], None]) -> None:
        self._database = database
        self._on_written = on_written
        self._unwritten: dict[str, deque[AgentCall]] = defaultdict(lambda: deque(maxlen=KEPT))
        self._writing = asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None

    def add(self, call: AgentCall) -> None:
        self._unwritten[call.agent].append(call)
        if self._timer is None or self._timer.done():
            self._timer = asyncio.create_task(self._write_soon())

    async def recent(self, agent: str) -> list[AgentCall]:
        """The latest first."""
        await self._write()
        query = select(*(agent_calls.c[name] for name in AgentCall._fields)).where(
            agent_calls.c.agent == agent
        )
        with self._database.read() as db:
            return [AgentCall(*row) for row in db.execute(query.order_by(agent_calls.c.number.desc()))]

    def last_seen(self) -> dict[str, float]:
        query = select(agent_calls.c.agent, func.max(agent_calls.c.at)).group_by(agent_calls.c.agent)
        with self._database.read() as db:
            written = dict(db.execute(query).all())
        return written | {agent: calls[-1].at for agent, calls in self._unwritten.items()}

    async def close(self) -> None:
        await self._write()
        if self._timer:
            self._timer.cancel()

    async def _write_soon(self) -> None:
        while self._unwritten:
            await asyncio.sleep(BATCH_SECONDS)
            await self._write()
            self._on_written()

    async def _write(self) -> None:
        async with self._writing:
            batches = dict(self._unwritten)
            self._unwritten.clear()
            try:
                if batches:
                    await asyncio.to_thread(self._store, batches)
            except StudioError as error:  # On a full disk, a gap in this log must not fail the call.
                log.warning("Cannot record agents' calls: %s", error)

    def _store(self, batches: dict[str, deque[AgentCall]]) -> None:
        with self._database.write() as db:
            db.execute(agent_calls.insert(), [call._asdict() for calls in batches.values() for call in calls])
            for agent in batches:
                own = select(agent_calls.c.number).where(agent_calls.c.agent == agent)
                older = own.order_by(agent_calls.c.number.desc()).offset(KEPT)
                db.execute(agent_calls.delete().where(agent_calls.c.number.in_(older)))
