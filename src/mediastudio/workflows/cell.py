"""A cell: one step for one row, with its price and whatever has been made for it."""

import enum
from decimal import Decimal
from typing import Any, NamedTuple

from mediastudio.errors import Location, StudioError
from mediastudio.jobs.job import Job
from mediastudio.workflows.source_files import SourceFile


class CellState(enum.StrEnum):
    INVALID = "invalid"  # Its input is wrong.
    STOPPED = "stopped"  # The input of a step that it needs is wrong.
    NOT_MADE = "not_made"
    FAILED = "failed"  # It is not made, and the last try failed.
    UNDER_WAY = "running"  # Or waiting: for an earlier step, for a place in the queue or for the person.
    TO_PICK = "awaiting_pick"
    MADE = "succeeded"


class AwaitedText(str):
    """Stands in a cell's values for a text or a file that an earlier step has yet to give."""

    parts: tuple[str | int, ...] = ()  # Text, and the places of the steps whose results go between it.


class CellInput(NamedTuple):
    """A step's input for one row, checked and priced."""

    values: dict[str, Any]
    files: dict[Location, SourceFile]  # A link that the hosted service fetches by itself is not among these.
    awaited: dict[Location, AwaitedText]
    key: str | None  # None until all its files and texts are known.
    signature: str  # It is equal for cells that ask for the same, whatever has been made so far.
    estimate: Decimal | None  # For one take, and at the most.
    lowest_estimate: Decimal | None = None
    has_surcharge: bool = False
    is_hosted: bool = False


class Cell(NamedTuple):
    state: CellState
    input: CellInput | None = None
    takes: tuple[Job, ...] = ()  # All that are made or under way: the chosen one, and then the newest first.
    missing: int = 0  # The takes that would be made now.
    chosen: Job | None = None  # The take that later steps build on.
    text: str | None = None  # Its result, if that is text.
    error: StudioError | None = None  # Why it is invalid, or why it failed.
    is_picked: bool = False  # The person has chosen among its takes.

    @property
    def credits(self) -> Decimal | None:
        """What making it now would cost at the most. None if that is known only afterwards."""
        if not self.missing or self.input is None:
            return Decimal(0)
        return None if self.input.estimate is None else self.input.estimate * self.missing

    @property
    def identity(self) -> str:
        """It is equal for cells that one job serves."""
        return (self.input.key or self.input.signature) if self.input else ""
