"""Operations on spending and its limits."""

import asyncio
import functools
from decimal import Decimal
from pathlib import Path

from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import State
from mediastudio.jobs.spend import Limits, Spend, Spending, SpendRow
from mediastudio.jobs.spend_csv import write_csv
from mediastudio.library.disk import write_whole
from mediastudio.settings import Settings, save_settings


def limits_of(settings: Settings) -> Limits:
    return Limits(settings.confirm_above_credits, settings.daily_budget_credits)


class Money:
    def __init__(self, spending: Spending, engine: Engine, config: Path) -> None:
        self._spending = spending
        self._engine = engine
        self._config = config

    async def today(self) -> Spend:
        return sum((row.spend for row in await self.rows(1)), Spend())

    async def rows(self, days: int) -> list[SpendRow]:
        """The spend of the last `days` days, in a row for each day, model and requester."""
        return await asyncio.to_thread(self._spending.rows, days)

    async def export(self, days: int, target: Path) -> Path:
        return await asyncio.to_thread(
            write_whole, target, functools.partial(write_csv, await self.rows(days))
        )

    async def limits(self) -> Limits:
        return self._spending.limits

    async def set_limits(self, confirm_above: Decimal, daily_budget: Decimal | None) -> None:
        """Saves both limits as settings. Jobs that the old budget stopped are queued again."""
        settings = await asyncio.to_thread(
            save_settings,
            self._config,
            confirm_above_credits=confirm_above,
            daily_budget_credits=daily_budget,
        )
        self._spending.limits = limits_of(settings)
        for job in self._engine.records.in_states({State.AWAITING_APPROVAL}):
            if job.error_code == "daily_budget_exceeded":
                self._engine.retry(job.id)
