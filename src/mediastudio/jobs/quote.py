"""A quote: one piece of work, checked and priced, that has not been queued."""

import enum
import time
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from mediastudio.backends.models import Model, ModelUse
from mediastudio.catalog.money import cost_sentence, with_surcharge
from mediastudio.errors import Location
from mediastudio.jobs.job import DEFAULT_TASK, Job, new_id


class ReusePolicy(enum.StrEnum):
    """Which earlier jobs with the same key may stand in for a new one."""

    NONE = "none"
    UNDER_WAY = "under_way"
    ANY = "any"  # One that is under way, or one whose result is still stored.


@dataclass(frozen=True)
class Quote:
    model: Model
    values: dict[str, Any]
    prompt: str
    assets: dict[Location, str]  # The id of the asset in each file field.
    estimate: Decimal | None
    needs_confirmation: bool = False
    remark: str = ""
    caution: str | None = None
    has_surcharge: bool = False
    request_id: str | None = None
    task: str = DEFAULT_TASK
    reuse: ReusePolicy = ReusePolicy.NONE
    key: str | None = None  # Left out, the task kind works it out from the values.
    # The least that it can cost, if it has no estimate or its price depends on an earlier step.
    lowest_estimate: Decimal | None = None

    @property
    def cost_sentence(self) -> str:
        return with_surcharge(cost_sentence(self.model.price, self.estimate), self.has_surcharge)

    @property
    def model_use(self) -> ModelUse:
        return ModelUse(self.model.id, self.values)

    def as_job(self, requester: str) -> Job:
        return Job(
            id=new_id(),
            model_id=self.model.id,
            model_name=self.model.name,
            input=self.values,
            prompt=self.prompt,
            requester=requester,
            created_at=time.time(),
            price=self.model.price,
            estimate=self.estimate,
            caution=self.caution,
            request_id=self.request_id,
            task=self.task,
            key=self.key,
            lowest_estimate=self.lowest_estimate if self.estimate is None else None,
        )
