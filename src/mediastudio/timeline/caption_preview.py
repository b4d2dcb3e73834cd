"""One frame of a timeline with its captions in any style, for choosing a style by sight. It blocks."""

from dataclasses import replace

import av
from PIL import Image

from mediastudio.timeline.caption_drawing import caption_painter
from mediastudio.timeline.captions import caption_cards
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.model import Caption, CaptionStyle, CaptionWord, Size, Timeline, even_size
from mediastudio.timeline.planes import copy_of, frame_from, picture_of

_CANDIDATES = 8  # The longest of this many captions from the start is shown.
_SAMPLE = Caption(0, 2, "Say hello", (CaptionWord(0, 1, "Say"), CaptionWord(1, 2, "hello")))
_SAMPLE_WIDTHS = 4.2  # A sample is the middle of a frame that is this many times as wide.
_SAMPLE_COLOURS = (4, 2)  # Its backdrop keeps this much of the frame, since any detail would fight the words.


class CaptionPreview:
    """The frame is decoded once, so another style costs only its drawing. Any thread may ask for one."""

    def __init__(self, timeline: Timeline, longest_side: int) -> None:
        candidates = (each for each in timeline.captions[:_CANDIDATES] if each.start < timeline.duration)
        self._caption = max(candidates, key=lambda caption: len(caption.text), default=_SAMPLE)
        self._moment = _telling_moment(self._caption)
        bare = replace(timeline, captions=(), fade_out=0).with_longest_side(longest_side)
        with Compositor(bare) as compositor:
            self._frame = copy_of(compositor.frame(bare.frames_in(self._moment)))

    def picture(self, style: CaptionStyle) -> Image.Image:
        """What the export shows at that moment."""
        return _captioned(copy_of(self._frame), self._caption, style, self._moment)

    def sample(self, style: CaptionStyle, size: Size) -> Image.Image:
        return caption_sample(style, size, behind=picture_of(copy_of(self._frame)))


def caption_sample(style: CaptionStyle, size: Size, behind: Image.Image) -> Image.Image:
    """Two words in the style's look, typeface and colours, over a blur of `behind`."""
    width, height = even_size(size[0] * _SAMPLE_WIDTHS, size[0] * _SAMPLE_WIDTHS * 9 / 16)
    colours = behind.resize(_SAMPLE_COLOURS, Image.Resampling.BOX)
    frame = frame_from(colours.resize((width, height), Image.Resampling.BILINEAR))
    left = (width - size[0]) // 2
    top = (height - size[1]) // 2
    centred = replace(style, size=1 if style.look == "highlight" else 1.25, area=(0, 0, 1, 1))
    picture = _captioned(frame, _SAMPLE, centred, _telling_moment(_SAMPLE))
    return picture.crop((left, top, left + size[0], top + size[1]))


def _telling_moment(caption: Caption) -> float:
    """The middle of its longest word, so that a highlight has something to mark."""
    spoken = (word for word in caption.words if caption.start <= word.start < word.end <= caption.end)
    shown = max(spoken, key=lambda word: len(word.text), default=None) or caption
    return (shown.start + shown.end) / 2


def _captioned(frame: av.VideoFrame, caption: Caption, style: CaptionStyle, moment: float) -> Image.Image:
    size = frame.width, frame.height
    for start, end, card in caption_cards([caption], style, size):
        if start <= moment < end:
            caption_painter(card, style, size)(frame, 0)
    return picture_of(frame)
