"""How a job names speech that we made. This is light enough for the studio to import."""

from typing import NotRequired, TypedDict


class TypedPassage(TypedDict):
    """A part of one sound that we made from text, and its place in a recording."""

    sound: str  # An asset's id, which reaches the worker as a path.
    text: str  # All that `sound` says, with any directions and speaker markers.
    respelled: NotRequired[str]  # What the voice was given, if that is not `text`.
    language: str  # Empty if it is not known.
    speakers: list[str]  # The names of the marked speakers, if they have any.
    start: float  # This and `end` are in `sound`.
    end: float
    at: float  # Where in the recording `start` falls.
