"""What to look for in the library, and what is found."""

from typing import Literal, NamedTuple, get_args

from mediastudio.library.asset import Asset

# `size`, `length` and `cost` put the most first. `name`, `kind` and `model` follow the alphabet.
Sort = Literal["newest", "oldest", "name", "size", "length", "cost", "kind", "model"]
SORTS: tuple[Sort, ...] = get_args(Sort)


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
    sort: Sort = "newest"
    reverse: bool = False  # What has no length, cost or model comes last either way.
    after: int | None = None  # For the next page in this order: the number of the last asset so far.


class Match(NamedTuple):
    place: str  # `name`, `folder`, `prompt`, `tags`, `text`, `speech` or `answer`.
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
