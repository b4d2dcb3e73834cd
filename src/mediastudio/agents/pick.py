"""An agent's request that the person choose among assets. To the agent it is a job."""

from typing import Literal, NamedTuple

LONGEST_COMMENT = 2000


class Pick(NamedTuple):
    id: str
    agent: str
    question: str
    asset_ids: list[str]
    created_at: float
    status: Literal["running", "succeeded", "canceled"] = "running"
    choice: str | None = None  # None if the person wants none of them.
    comment: str = ""

    @property
    def is_open(self) -> bool:
        return self.status == "running"
