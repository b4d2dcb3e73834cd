"""What a backend says about a model or a voice."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

KINDS = ("image", "video", "audio")


@dataclass(frozen=True)
class Price:
    """A rate, not a total: `rate` credits for each `unit`."""

    rate: Decimal
    unit: str


@dataclass(frozen=True)
class Model:
    id: str
    name: str
    kind: str
    category: str
    description: str = ""
    price: Price | None = None  # None while the service has no rate, when it refuses to run the model.
    featured: bool = False
    input_schema: dict[str, Any] | None = field(default=None, repr=False, hash=False)  # Absent from listings.

    @property
    def is_local(self) -> bool:
        return is_local(self.id)


@dataclass(frozen=True)
class Voice:
    id: str
    name: str
    description: str = ""
    languages: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    model_id: str | None = None  # For a local voice. A hosted one suits each of the service's speech models.
    licensed: bool = False  # By the service, for commercial use.
    sample_url: str | None = None
    licence: str = ""  # Empty while it is not known.
    to_download: int = 0  # The bytes that a local voice needs before it can speak.
    file: str = ""  # For one in a folder that the person has added.
    is_own: bool = False
    starred: bool = False
    note: str = ""

    @property
    def is_community(self) -> bool:
        return not (self.model_id or self.licensed or self.is_own)


def is_local(model_id: str) -> bool:
    return model_id.startswith("local/")
