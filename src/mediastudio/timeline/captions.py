"""The one layout of captions, for the preview and the export alike."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from mediastudio.media.typeset import Paragraph, typeset
from mediastudio.timeline.model import Caption, CaptionStyle, Size
from mediastudio.timeline.planes import Sprite

_BACKING = (0, 0, 0, 185)  # Dark enough for white letters to be read over a white picture.
_SMALLEST_TYPE = 11  # Pixels.


class CaptionCard(NamedTuple):
    """What the captions show for a while. Two cards that are equal are drawn alike."""

    text: str


class TimedCard(NamedTuple):
    start: float
    end: float
    card: CaptionCard


def caption_cards(captions: Sequence[Caption], style: CaptionStyle) -> list[TimedCard]:
    """In order, and one at a time."""
    ordered = sorted((each for each in captions if each.text.strip()), key=lambda each: each.start)
    times = sorted({time for caption in ordered for time in (caption.start, caption.end)})
    cards = []
    showing: list[Caption] = []
    upcoming = 0
    for start, end in itertools.pairwise(times):
        while upcoming < len(ordered) and ordered[upcoming].start <= start:
            showing.append(ordered[upcoming])
            upcoming += 1
        if showing := [caption for caption in showing if caption.end > start]:
            cards.append(TimedCard(start, end, CaptionCard("\n".join(each.text for each in showing))))
    return cards


def draw_card(card: CaptionCard, style: CaptionStyle, frame: Size) -> Sprite:
    """The type is of a size at which a line of 42 letters fits across any frame."""
    width, height = frame
    size = max(_SMALLEST_TYPE, min(height * 0.05, width * 0.043) * style.size)
    paragraphs = [Paragraph(card.text, weight=500)]
    if style.area:
        left, top, right, bottom = style.area
        room = max(1, round(width * (right - left))), max(1, round(height * (bottom - top)))
        words = typeset(paragraphs, room, size, font=style.font, colour=style.colour)
        return Sprite(words, (round(width * left), round(height * top)))
    room = max(1, round(width * 0.92)), max(1, round(min(height * 0.5, size * 8)))
    words = typeset(paragraphs, room, size, font=style.font, colour=style.colour, anchor="bottom")
    # The bottom of the room is kept, so that the last line is at one height with or without descenders.
    words = words.crop((*(words.getbbox() or (0, 0, 1))[:3], words.height))
    pad = round(size * 0.35)
    plate = Image.new("RGBA", (words.width + 2 * pad, words.height + pad + pad // 4))
    ImageDraw.Draw(plate).rounded_rectangle((0, 0, plate.width - 1, plate.height - 1), pad // 2, _BACKING)
    plate.alpha_composite(words, (pad, pad))
    # Phones put their own controls over the foot of an upright video.
    margin = round(height * (0.12 if height > width else 0.06))
    return Sprite(plate, ((width - plate.width) // 2, height - margin - plate.height))
