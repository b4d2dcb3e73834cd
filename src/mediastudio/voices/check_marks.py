"""What Check found in a script's takes, as plain data."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from mediastudio.voices.script import Script

CHECK_TASK = "check-takes"

_LONGEST_QUOTE = 80  # Characters.
_MOST_QUOTED = 3


class Hearing(NamedTuple):
    """What Whisper made of a take."""

    text: str
    language: str
    size: str = ""  # Of Whisper.
    unsure: tuple[tuple[int, int], ...] = ()  # The start and end in `text` of each word that it doubted.

    @classmethod
    def from_json(cls, body: dict[str, Any]) -> "Hearing":
        hearing = cls(**body)
        return hearing._replace(unsure=tuple((start, end) for start, end in hearing.unsure))


class Difference(NamedTuple):
    kind: Literal["skipped", "added", "different"]
    # The characters of the written line to mark. For added words they are those of the words on each side.
    start: int
    end: int
    written: str
    heard: str

    @property
    def sentence(self) -> str:
        if self.kind == "skipped":
            return f"{_quoted(self.written)} was not heard."
        if self.kind == "added":
            return f"{_quoted(self.heard)} was added."
        return f"Heard as {_quoted(self.heard)}."


class LineCheck(NamedTuple):
    """What was heard in the take that a line uses."""

    take: str  # Its job's id.
    content: str  # Its SHA-256.
    heard: str
    differences: tuple[Difference, ...]
    is_accepted: bool = False  # The person has said that it is fine.

    @property
    def is_marked(self) -> bool:
        return bool(self.differences) and not self.is_accepted

    @property
    def summary(self) -> str:
        sentences = [difference.sentence for difference in self.differences[:_MOST_QUOTED]]
        more = len(self.differences) - _MOST_QUOTED
        return " ".join([*sentences, f"And {more:,} more."] if more > 0 else sentences)

    def as_json(self) -> dict[str, Any]:
        marks = [difference._asdict() for difference in self.differences if self.is_marked]
        return {"heard": self.heard, "differences": marks}


class ScriptCheck(NamedTuple):
    script: Script  # With the best take chosen for each line that was retried. It has not been saved.
    lines: Mapping[int, LineCheck]  # By place. A line with no take has no entry.
    retried: tuple[int, ...]  # The places of the lines that were spoken again.

    @property
    def marked(self) -> list[int]:
        return [place for place, line in self.lines.items() if line.is_marked]


def wrong_letters(differences: Iterable[Difference]) -> int:
    """How far a take is from its line, for choosing among takes."""
    return sum(max(len(each.written), len(each.heard)) for each in differences)


def _quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE].rstrip()}…”"
