"""What to look for in the library, and what is found."""

from typing import NamedTuple

from mediastudio.library.asset import Asset


class Query(NamedTuple):
    """An asset must meet everything that is given."""

    text: str = ""
    kinds: tuple[str, ...] = ()
    model_id: str | None = None
    owner: str | None = None
    since: float | None = None
    until: float | None = None
    starred: bool = False
    tag: str | None = None
    collection: str | None = None
    run: int | None = None
    trashed: bool = False  # Look in the trash instead.
    before: int | None = None  # Only numbers below this one.
    seen_by: str | None = None  # An agent, from whom other agents' temporary files are hidden.


class Match(NamedTuple):
    place: str  # `name`, `prompt`, `tags`, `text`, `speech` or `answer`.
    holder: Asset | None = None  # For text: the asset itself, or the derivative in which it was found.
    excerpt: str = ""
    seconds: float | None = None  # For speech: when it is said.
    transcript_id: str | None = None


class Facets(NamedTuple):
    """What there is to filter by, each with its number of assets."""

    kinds: dict[str, int]
    models: dict[str, int]
    model_names: dict[str, str]
    owners: dict[str, int]
    tags: dict[str, int]
    collections: dict[str, int]
    starred: int
    trashed: int
