"""A subtitle cue that was set by hand or imported, as a transcript stores it."""

from typing import Any, NamedTuple

# The characters `text[begin:end]` of a cue.
TextSpan = tuple[int, int]


class Anchor(NamedTuple):
    """A place between two words. It is a time, so that it holds when words are added or removed elsewhere."""

    milliseconds: int  # The words that start earlier than this come before it.
    tied: int = 0  # So do this many of the words that start at that very time.


class SetCue(NamedTuple):
    """It shows whichever words lie between its anchors, so a correction of those words shows in it."""

    first: Anchor
    stop: Anchor
    start: float  # When it is on show, which need not be when its words are said.
    end: float
    text: str  # Its lines as they were set. Words that have changed since take over these breaks and italics.
    italics: tuple[TextSpan, ...] = ()
    dashes: tuple[str, ...] = ()  # For each line, the dash that marks a new speaker or "". Empty if none has.


def set_cue_from_json(row: list[Any]) -> SetCue:
    first, stop, start, end, text, italics, dashes = row
    return SetCue(
        first=Anchor(*first),
        stop=Anchor(*stop),
        start=start,
        end=end,
        text=text,
        italics=tuple((begin, until) for begin, until in italics),
        dashes=tuple(dashes),
    )
