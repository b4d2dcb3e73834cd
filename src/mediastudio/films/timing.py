"""How long a shot lasts."""

import math
import unicodedata

from mediastudio.backends.directions import without_directions
from mediastudio.errors import StudioError
from mediastudio.films.film import Shot

BREATH = 0.4  # The seconds after a shot's narration.
USUAL_SECONDS = 4
SLOWEST_READING = 1.3  # How much longer than expected a line may take. Prices are worked out from that.
_QUICKEST_READING = 0.4  # No voice says a line in less than this share of the expected time.
_LETTERS_A_SECOND = 15
_WIDE_LETTER = 3  # A Chinese or Japanese letter takes about as long as so many Latin ones.
_DIGIT = 5
_SLACK = 0.02  # Seconds.
_ADVICE = "Lengthen it, or leave the duration out."


def shot_seconds(shot: Shot, speech: float | None, clip: float | None, fps: float) -> float:
    """`speech` is the length of its narration, and `clip` that of its whole video."""
    if shot.duration is not None:
        return shot.duration
    if speech is not None:
        # In whole frames, so that the later shots move by whole frames, and need no new render.
        return math.ceil(round((speech + BREATH) * fps, 6)) / fps
    if clip is not None:
        return max(1, round((min(shot.end or clip, clip) - shot.start) * fps)) / fps
    return USUAL_SECONDS


def check_narration_fits(shot: Shot, speech: float) -> None:
    if shot.duration is not None and shot.duration < speech - _SLACK:
        lengths = (
            f"Its narration takes {math.ceil(speech * 10) / 10:g} s, and its duration is {shot.duration:g} s."
        )
        raise StudioError("invalid_input", f"{lengths} {_ADVICE}")


def check_line_could_fit(shot: Shot, expected: float) -> None:
    """For a line that is yet to be spoken, and perhaps paid for."""
    if shot.duration is not None and shot.duration < expected * _QUICKEST_READING:
        lengths = f"Its narration takes about {expected:.1f} s, and its duration is {shot.duration:g} s."
        raise StudioError("invalid_input", f"{lengths} {_ADVICE}")


def reading_seconds(text: str) -> float:
    """About how long a line takes to say, for one that nobody has spoken yet."""
    weights = (
        _DIGIT if letter.isdigit() else _WIDE_LETTER if unicodedata.east_asian_width(letter) == "W" else 1
        for letter in without_directions(text)
    )
    return 0.3 + sum(weights) / _LETTERS_A_SECOND


def has_words(text: str) -> bool:
    return any(letter.isalnum() for letter in without_directions(text))
