"""An asset: any file that the studio made, imported or received."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mediastudio.backends.protocol import DriveCopy
from mediastudio.media.info import MediaInfo

PERSON = "person"

Damage = Literal["damaged", "missing"]

_ASSET_ID = re.compile(r"ast_[0-9a-f]{16}")


class Derivation(NamedTuple):
    """How a derivative was made. Its parent has one derivative for each of these."""

    format: str
    plugin: str
    operation: str


@dataclass(frozen=True)
class Asset:
    id: str
    filename: str
    info: MediaInfo
    size: int
    sha256: str
    mode: str  # The store that holds its bytes.
    created_at: float
    owner: str = PERSON
    temporary: bool = False
    starred: bool = False
    job_id: str | None = None
    job_output: int | None = None  # Its place among that job's results.
    drive: DriveCopy | None = None
    number: int = 0  # Unique, and higher for a later asset. Listings are in this order.
    run: int = 0  # Shared by the results of one job, or of one set of variations.
    model_id: str | None = None
    parent_id: str | None = None  # For a derivative.
    derivation: Derivation | None = None
    maker: str | None = None  # Who asked for a derivative, which may not be its owner.
    source_id: str | None = None  # What it is an edit of.
    edit: dict[str, Any] | None = field(default=None, hash=False)  # The edit's `name` and `options`.
    recipe: dict[str, Any] | None = field(default=None, hash=False)  # One that came with an imported file.
    note: str | None = None  # Why a document has no text.
    # Why it is not cleared for commercial work. What is made from it inherits this.
    caution: str | None = None
    path: str | None = None  # Where an agent has moved it.
    trashed_at: float | None = None
    damage: Damage | None = None  # What was wrong with its stored bytes when they were last read.
    unconfirmed: bool = False  # A recovered result that may be a colleague's. It is read from its job.
    is_spoken_line: bool = False  # A take of a script, a film or an audition. This too is read from its job.
    cost: float | None = None  # The estimate, in credits, of the whole paid job that made it.
    folder: str | None = None  # The imported folder that held it, such as `Trip/Day 2`.
    # The workflow or the film whose run made it. This is read from its job.
    run_name: str | None = field(default=None, compare=False)

    @property
    def kind(self) -> str:
        return self.info.kind


def joined_cautions(cautions: Iterable[str | None]) -> str | None:
    """Each reason once, on a line of its own."""
    return "\n".join(dict.fromkeys(line for text in cautions if text for line in text.splitlines())) or None


def new_asset_id() -> str:
    return f"ast_{secrets.token_hex(8)}"


def is_asset_id(text: str) -> bool:
    return bool(_ASSET_ID.fullmatch(text))
