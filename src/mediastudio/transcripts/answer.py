"""An answer to a question about a file or a link, and the times that it names."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

CUT_OFF = "This answer reached the length limit and is cut off. Ask about a smaller part, or for less."
_TIME = re.compile(
    r"(?<![\d:.,])(?:(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)(?:\.\d+)?(?![\d:]|\s?[ap]\.?m\b)"
    r"|(?:(?<=\bat )|(?<=\baround ))(\d{1,5})(?:\.\d+)? ?(?:seconds?|s)\b)",
    re.IGNORECASE,
)


class Mention(NamedTuple):
    """A time in `text[begin:end]`."""

    begin: int
    end: int
    seconds: float


@dataclass(frozen=True)
class Answer:
    id: str  # The id of the job that made it.
    asset_id: str | None
    link: str | None  # What it is about, if that is not in the library.
    question: str
    text: str
    model_name: str
    created_at: float
    truncated: bool = False
    start: float = 0
    analyzed_seconds: float | None = None
    next_start: float | None = None  # Where the next window of a video begins, if more of it may be left.
    usage: dict[str, Any] = field(default_factory=dict, hash=False)


def mentions(text: str, duration: float | None) -> list[Mention]:
    """The times in an answer. One past the end of the file is some other figure, such as a score."""
    found = []
    for match in _TIME.finditer(text):
        hours, minutes, seconds, bare = (int(part or 0) for part in match.groups())
        if (time := 3600 * hours + 60 * minutes + seconds + bare) <= (duration or time) + 1:
            found.append(Mention(match.start(), match.end(), time))
    return found
