"""The one transcript model, for both backends and for imported subtitles."""

import itertools
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mediastudio.transcripts.agent_change import AgentChange
from mediastudio.transcripts.edit import NO_EDIT, Edit
from mediastudio.transcripts.set_cue import SetCue

DOUBTFUL_BELOW = 0.5
ESTIMATED_TIMES = "The times of single words are estimated from the times of the subtitles."
ROUGH_LABELS_NOTE = (
    "The speaker labels are rough, since no speaker encoder is at hand. "
    "Go online to download one, or choose one in Settings."
)


class Word(NamedTuple):
    """A spoken word with its time. In Chinese and Japanese it may be one character."""

    text: str  # With its punctuation, and no space around it.
    start: float  # Seconds into the file.
    end: float  # It may equal `start`.
    speaker: int = 0  # A place in `Transcript.speakers`.
    confidence: float = 1.0
    is_joined: bool = False  # No space comes before it.

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def is_event(self) -> bool:
        """A sound and not speech, such as [laughter]."""
        return self.text.startswith("[") and self.text.endswith("]")

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < DOUBTFUL_BELOW


class Turn(NamedTuple):
    """One speaker's run of words: `words[first:stop]`."""

    speaker: int
    first: int
    stop: int


@dataclass(frozen=True)
class Transcript:
    words: tuple[Word, ...] = ()  # Their starts never go back. None at all means that there is no speech.
    speakers: tuple[str, ...] = ()  # Their names.
    language: str = ""  # Such as `en`. Empty if it is not known.
    duration: float = 0
    notes: tuple[str, ...] = ()  # What the reader should know, such as that the speaker labels are rough.
    is_verbatim: bool = False  # The recogniser was asked to keep fillers.
    edit: Edit = NO_EDIT
    set_cues: tuple[SetCue, ...] = ()  # In the order of their words. All other words are cued automatically.
    translations: tuple["Transcript", ...] = ()  # One for each language, in the order of their codes.
    agent_changes: tuple[AgentChange, ...] = ()  # The oldest first.

    @property
    def text(self) -> str:
        return text_of(self.words)

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        turns = []
        first = 0
        for speaker, run in itertools.groupby(self.words, operator.attrgetter("speaker")):
            stop = first + len([*run])
            turns.append(Turn(speaker, first, stop))
            first = stop
        return tuple(turns)

    @property
    def speaker_names(self) -> tuple[str, ...]:
        """A name for every speaker that the words refer to."""
        count = max((turn.speaker + 1 for turn in self.turns), default=0)
        given = dict(enumerate(" ".join(name.split()) for name in self.speakers))
        return tuple(given.get(place) or name for place, name in enumerate(numbered_speakers(count)))

    @property
    def shown_notes(self) -> tuple[str, ...]:
        """Version 0.1 stored the note about rough labels in other words, and even for one speaker."""
        opening = ROUGH_LABELS_NOTE.partition(",")[0]
        notes = (ROUGH_LABELS_NOTE if note.startswith(opening) else note for note in self.notes)
        return tuple(note for note in notes if note != ROUGH_LABELS_NOTE or len(self.turns) > 1)


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text if word.is_joined else f" {word.text}" for word in words).lstrip()


def numbered_speakers(count: int) -> tuple[str, ...]:
    return tuple(f"Speaker {number + 1}" for number in range(count))
