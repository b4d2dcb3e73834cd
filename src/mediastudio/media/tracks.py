"""Which of a file's sound tracks are heard.

A screen recorder or a camera gives each microphone a track, and those are mixed. A film has a track for
each language, and those are alternatives.
"""

from collections.abc import Sequence
from typing import NamedTuple

from mediastudio.errors import StudioError


class SoundTrack(NamedTuple):
    number: int  # From 1, in the order of the file's sound tracks.
    title: str = ""
    language: str = ""  # A code such as `en`, or empty if the track is not tagged.
    is_default: bool = False


def are_alternatives(tracks: Sequence[SoundTrack]) -> bool:
    return len({track.language for track in tracks if track.language}) > 1


def choose_tracks(
    tracks: Sequence[SoundTrack], filename: str, number: int | None = None, language: str = ""
) -> list[SoundTrack]:
    """The track with that number, or else the best of several alternatives, or else all of them."""
    if number is not None and tracks:
        if asked := [track for track in tracks if track.number == number]:
            return asked
        numbers = ", ".join(str(track.number) for track in tracks)
        there_are = f"Its tracks are {numbers}." if len(tracks) > 1 else f"It has only track {numbers}."
        raise StudioError("invalid_input", f"{filename} has no sound track {number}. {there_are}")
    if not are_alternatives(tracks):
        return list(tracks)
    in_language = [track for track in tracks if language and track.language == language]
    candidates = in_language or tracks
    return [next((track for track in candidates if track.is_default), candidates[0])]
