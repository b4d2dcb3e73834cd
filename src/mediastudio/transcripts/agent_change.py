"""What an agent changed in a transcript, as it is stored so that the person can undo it at any time."""

from typing import Any, NamedTuple

from mediastudio.timeline.model import Chapter
from mediastudio.transcripts.edit import Cut, Proposal
from mediastudio.transcripts.set_cue import SetCue, set_cue_from_json


class Excerpt(NamedTuple):
    """Only what differs between a transcript before a change and after it."""

    passages: tuple[str, ...]  # The words of each changed passage, in the form of `stored.packed_words`.
    speakers: tuple[str, ...]
    set_cues: tuple[SetCue, ...]
    chapters: tuple[Chapter, ...]


class Patch(NamedTuple):
    translation: str  # Its language, or "" for the transcript itself.
    before: Excerpt
    after: Excerpt


class AgentChange(NamedTuple):
    id: str
    agent: str  # Its name.
    made_at: float
    counts: tuple[
        tuple[str, int], ...
    ]  # Such as `("correction", 2)`. Proposals change nothing, so do not count.
    patches: tuple[Patch, ...]  # There are none once the person has kept or undone it.
    proposals: tuple[Proposal, ...] = ()  # They stay here so that the agent can learn what became of them.


def agent_change_from_json(row: list[Any]) -> AgentChange:
    change_id, agent, made_at, counts, patches, proposals = row
    return AgentChange(
        id=change_id,
        agent=agent,
        made_at=made_at,
        counts=tuple((noun, count) for noun, count in counts),
        patches=tuple(Patch(language, _excerpt(*old), _excerpt(*new)) for language, old, new in patches),
        proposals=tuple(Proposal(own_id, Cut(*cut), *rest) for own_id, cut, *rest in proposals),
    )


def _excerpt(passages: list[str], speakers: list[str], set_cues: list[Any], chapters: list[Any]) -> Excerpt:
    return Excerpt(
        passages=tuple(passages),
        speakers=tuple(speakers),
        set_cues=tuple(map(set_cue_from_json, set_cues)),
        chapters=tuple(Chapter(*row) for row in chapters),
    )
