"""A piece of work to carry on with, as plain data. The window imports this at start-up."""

from typing import Literal, NamedTuple

from mediastudio.library.asset import Asset

WorkKind = Literal[
    "film", "workflow", "script", "transcript", "draft"
]  # A draft is what Create's form holds.


class Work(NamedTuple):
    kind: WorkKind
    id: str
    name: str
    state: str  # Such as "Film · 1 shot to make".
    picture: Asset | None = None
