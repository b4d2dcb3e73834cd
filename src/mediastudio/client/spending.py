"""What work would cost, and what it has cost."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from mediastudio.client.arguments import check_at_least, check_choice
from mediastudio.client.connection import Connection, Feature
from mediastudio.jobs.spend import Spend as Spend
from mediastudio.jobs.spend import totals
from mediastudio.runs.run import RunPlan


@dataclass(frozen=True)
class Estimate:
    credits: Decimal | None  # None if the cost of some job is known only afterwards.
    jobs: int  # Those that would be made. What is reused is not among them.
    sentence: str  # The price in words, as the person would be told it.


class SpendMethods(Feature):
    def spend(self, by: Literal["day", "model", "requester"] = "day", days: int = 30) -> dict[str, Spend]:
        """The estimated cost of this studio's hosted jobs."""
        check_choice(("day", "model", "requester"), by=by)
        check_at_least(1, days=days)
        return totals(self._connection.run(self._studio.money.rows(days)), by)


def estimate_of(connection: Connection, plan: RunPlan) -> Estimate:
    price = connection.run(connection.studio.runs.price([plan]))
    return Estimate(
        credits=None if price.unpriced else price.credits, jobs=price.to_make, sentence=price.sentence
    )
