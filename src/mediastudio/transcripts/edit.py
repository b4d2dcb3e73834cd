"""What is to be taken out of a recording and added to it. The recording itself never changes.

Every time here is in seconds on the recording's own clock, so correcting the words moves nothing.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mediastudio.timeline.model import Chapter

CutKind = Literal["words", "filler", "pause"]

USUAL_OVERLAP = 2.0


class Cut(NamedTuple):
    """A stretch of the recording that is left out. Cuts may overlap, and each can be restored by itself."""

    start: float
    end: float
    kind: CutKind
    # It strikes the words that start from the first of these times and before the second. They are the
    # transcript's times, which differ a little from the sound's. In a pause, they are the whole silence.
    covers_from: float
    covers_to: float


class Proposal(NamedTuple):
    """A cut that an agent suggests. It takes nothing out until the person accepts it."""

    id: str
    cut: Cut
    agent: str  # Its name.
    reason: str = ""


class Bumper(NamedTuple):
    """An intro or an outro."""

    asset_id: str
    overlap: float = USUAL_OVERLAP  # The seconds for which a sound plays on under the recording.


@dataclass(frozen=True)
class Edit:
    cuts: tuple[Cut, ...] = ()  # In order, as are the next two.
    proposals: tuple[Proposal, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    longest_pause: float | None = None  # What longer pauses were last shortened to.
    denoise: bool = False
    speaker_gains: tuple[float, ...] = ()  # Decibels for each speaker. With none, they are not levelled.
    intro: Bumper | None = None
    outro: Bumper | None = None

    @property
    def asset_ids(self) -> list[str]:
        return [bumper.asset_id for bumper in (self.intro, self.outro) if bumper]


NO_EDIT = Edit()


def edit_as_json(edit: Edit) -> dict[str, Any]:
    return dict(vars(edit))


def edit_from_json(body: dict[str, Any]) -> Edit:
    proposals = (Proposal(id, Cut(*cut), agent, reason) for id, cut, agent, reason in body["proposals"])
    return Edit(
        cuts=tuple(Cut(*row) for row in body["cuts"]),
        proposals=tuple(proposals),
        chapters=tuple(Chapter(*row) for row in body["chapters"]),
        longest_pause=body["longest_pause"],
        denoise=body["denoise"],
        speaker_gains=tuple(body["speaker_gains"]),
        intro=body["intro"] and Bumper(*body["intro"]),
        outro=body["outro"] and Bumper(*body["outro"]),
    )
