"""Where a film's words and its logo lie in the frame, so that none covers another."""

import itertools
import math

from mediastudio.backends.local.models.title_card import MARGIN
from mediastudio.films.film import Film, Logo, Shot
from mediastudio.films.timing import has_words
from mediastudio.timeline.caption_geometry import caption_rows
from mediastudio.timeline.model import Area, Size

_HIGH_TEXT = (0.08, 0.12, 0.92, 0.36)
_LOW_TEXT = (0.08, 0.56, 0.92, 0.8)
_LOGO_MARGIN = 0.04  # This and the next are shares of the frame's shorter side.
_MARK_WIDTH = 0.55
_MARK_ROWS = (0.02, 0.09)  # This and the next two are shares of its height.
_CLEARANCE = 0.02
_LEAST_ROOM = 0.15


def text_area(film: Film) -> Area:
    return _LOW_TEXT if film.captions and film.captions.position == "top" else _HIGH_TEXT


def mark_area(film: Film, frame: Size) -> Area:
    """For the words that mark a stand-in: an upper corner that the logo leaves free."""
    width = _MARK_WIDTH * min(frame) / frame[0]
    left = 1 - width if film.logo and film.logo.position == "top_left" else 0
    return left, _MARK_ROWS[0], left + width, _MARK_ROWS[1]


def logo_area(logo: Logo, picture: Size, frame: Size) -> Area:
    """It has the logo's own shape, so that the logo sits in the corner and not near it."""
    width, height = picture
    unit = logo.size * min(frame) / math.sqrt(width * height)
    across = min(0.9, width * unit / frame[0])
    down = min(0.9, height * unit / frame[1])
    margins = [_LOGO_MARGIN * min(frame) / side for side in frame]
    left = margins[0] if logo.position.endswith("left") else 1 - margins[0] - across
    top = margins[1] if logo.position.startswith("top") else 1 - margins[1] - down
    return left, top, left + across, top + down


def card_rows(film: Film, shot: Shot, frame: Size) -> tuple[float, float]:
    """The shares of the height between which a card's words meet neither the shot's text nor its captions."""
    taken = [(0.0, MARGIN), (1 - MARGIN, 1.0)]
    if shot.text.strip():
        _, top, _, bottom = text_area(film)
        taken.append((top, bottom))
    if film.captions and has_words(shot.narration):
        top, bottom = caption_rows(film.captions, frame)
        taken.append((top - _CLEARANCE, bottom + _CLEARANCE))
    taken.sort()
    reached = itertools.accumulate((bottom for _, bottom in taken), max)
    gaps = zip(reached, (top for top, _ in taken[1:]), strict=False)
    top, bottom = max(gaps, key=lambda gap: gap[1] - gap[0])
    return (top, bottom) if bottom - top >= _LEAST_ROOM else (MARGIN, 1 - MARGIN)
