"""A script: lines with a speaker each, and a voice for each speaker."""

import dataclasses
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mediastudio.backends.hosted.speech import USUAL_MODEL
from mediastudio.catalog.validation import MAX_CHARACTERS
from mediastudio.errors import StudioError

NARRATOR = "Narrator"
MOST_LINES = 50_000
MOST_SPEAKERS = 100
LONGEST_LINE = 5000
RUN_ON_PAUSE = 0.2  # Seconds between the parts of a paragraph.
HEADING_PAUSE = 1.5
SCENE_PAUSE = 2.0
SCENE_BREAK = "* * *"
USUAL_VOICES = (
    "en_US-ljspeech-medium",
    "en_US-john-medium",
    "en_GB-cori-high",
    "en_US-bryce-medium",
    "en_US-kristin-medium",
    "en_US-norman-medium",
)

_ORNAMENTS = re.compile(r"[*#~•·⁂§◆❦_= -]+")


# A `run_on` line carries on the paragraph of the line before it, as "said Tom" does after his words.
LineRole = Literal["paragraph", "heading", "run_on"]
# How quoted speech came by its speaker. It is empty for narration, and for a line of a dialogue script.
# `named`: the text says who. `guessed`: it is likely, and is shown as a guess. `unknown`: the narrator reads
# it until someone is chosen. `chosen`: the person has said who.
Attribution = Literal["", "named", "guessed", "unknown", "chosen"]


class Line(NamedTuple):
    """What one voice says in one take."""

    speaker: str
    text: str
    take: str = ""  # The job of the chosen take. With none, or once the words change, the latest is used.
    pause: float | None = None  # Seconds after it, in place of the script's own.
    role: LineRole = "paragraph"
    attribution: Attribution = ""
    respellings: tuple[tuple[str, str], ...] = ()  # Words as written and as said, for this line alone.

    @property
    def is_scene_break(self) -> bool:
        """Whether it is a paragraph of ornaments, such as `* * *`, which is heard as a pause."""
        return self.role == "paragraph" and _ORNAMENTS.fullmatch(self.text.strip()) is not None

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Line":
        """From JSON, in which a line of an earlier version has fewer fields."""
        line = cls(*row)
        return line._replace(respellings=tuple((written, said) for written, said in line.respellings))


class Delivery(NamedTuple):
    """All that changes how a text sounds, besides its voice."""

    speed: float = 1
    sentence_pause: float = 0.25
    hosted_model: str = USUAL_MODEL


@dataclass(frozen=True)
class Script:
    id: str
    title: str
    lines: tuple[Line, ...]
    cast: dict[str, str] = field(default_factory=dict)  # Each speaker's voice id.
    delivery: Delivery = field(default_factory=Delivery)
    line_pause: float = 0.5
    author: str = ""
    cover: str = ""  # A picture's asset id.

    @property
    def speakers(self) -> list[str]:
        """The speakers, in the order in which they first speak."""
        return [*dict.fromkeys(line.speaker for line in self.lines)]

    def pause_after(self, line: Line) -> float:
        return self.line_pause if line.pause is None else line.pause

    def pauses(self) -> list[float]:
        """The seconds after each line: its own, or else what suits it and the line that follows."""
        pauses = []
        for line, following in itertools.zip_longest(self.lines, self.lines[1:]):
            roles = (line.role, following.role if following else "paragraph")
            if line.pause is None and following and following.is_scene_break:
                pauses.append(max(SCENE_PAUSE, self.line_pause))
            elif line.pause is None and "heading" in roles:
                pauses.append(max(HEADING_PAUSE, self.line_pause))
            elif line.pause is None and roles[1] == "run_on":
                pauses.append(min(RUN_ON_PAUSE, self.line_pause))
            else:
                pauses.append(self.pause_after(line))
        return pauses

    def fully_cast(self) -> "Script":
        """Each speaker who has no voice gets a free one, and as far as possible a different one."""
        unused = [voice for voice in USUAL_VOICES if voice not in self.cast.values()]
        uncast = [speaker for speaker in self.speakers if speaker not in self.cast]
        more = zip(uncast, itertools.chain(unused, itertools.cycle(USUAL_VOICES)), strict=False)
        return dataclasses.replace(self, cast=self.cast | dict(more))

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"delivery": self.delivery._asdict()}

    @classmethod
    def from_json(cls, body: dict[str, Any]) -> "Script":
        lines = tuple(map(Line.from_row, body["lines"]))
        return dataclasses.replace(cls(**body), lines=lines, delivery=Delivery(**body["delivery"]))


def check_size(lines: Sequence[Line]) -> None:
    if len(lines) > MOST_LINES or len({line.speaker for line in lines}) > MOST_SPEAKERS:
        raise StudioError(
            "too_large", f"A script can have {MOST_LINES:,} lines and {MOST_SPEAKERS} speakers."
        )


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise StudioError("too_large", f"A script can have at most {MAX_CHARACTERS:,} characters.")


def within_limit(text: str) -> str:
    check_length(len(text))
    return text


def as_dialogue(lines: Sequence[Line]) -> tuple[str, list[str]]:
    """One text for one call, and its speakers in the order of their numbers."""
    speakers = [*dict.fromkeys(line.speaker for line in lines)]
    if len(speakers) == 1:
        return "\n\n".join(line.text for line in lines), speakers
    turns = itertools.groupby(lines, lambda line: speakers.index(line.speaker))
    marked = (f"<|speaker:{number}|>" + "\n\n".join(line.text for line in turn) for number, turn in turns)
    return "\n".join(marked), speakers
