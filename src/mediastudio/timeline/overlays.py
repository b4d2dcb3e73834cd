"""Drawing what lies over the picture: text, a logo, a waveform or a caption."""

import unicodedata
from collections.abc import Callable

import av
from PIL import Image, ImageFilter, ImageOps

from mediastudio.media.images import load_image
from mediastudio.media.typeset import Paragraph, typeset
from mediastudio.timeline.caption_drawing import caption_painter
from mediastudio.timeline.captions import CaptionCard
from mediastudio.timeline.model import Area, PictureOverlay, Size, TextOverlay, Timeline, WaveformOverlay
from mediastudio.timeline.planes import Sprite, Stamp
from mediastudio.timeline.schedule import Layer
from mediastudio.timeline.waveform import GlidingWaveform

# It draws on a frame, and is told how many frames the layer has been on show.
Painter = Callable[[av.VideoFrame, int], None]

_SHADOW_OPACITY = 0.75


def painter_for(layer: Layer, timeline: Timeline) -> Painter:
    match layer:
        case WaveformOverlay():
            corner, size = _in_pixels(layer.area, timeline.size)
            return GlidingWaveform(layer, corner, size, timeline).draw_on
        case CaptionCard():
            return caption_painter(layer, timeline.caption_style, timeline.size)
        case TextOverlay():
            sprite = _text(layer, timeline.size)
        case PictureOverlay():
            sprite = _picture(layer, timeline.size)
    stamp = Stamp(sprite, timeline.size)
    return lambda frame, _age: stamp.draw_on(frame)


def check_fonts(timeline: Timeline) -> None:
    """Sets a letter of each script, so that a missing font stops the work before an hour of encoding."""
    texts = [caption.text for caption in timeline.captions]
    texts += [overlay.text for overlay in timeline.overlays if isinstance(overlay, TextOverlay)]
    letters = (letter for letter in sorted(set("".join(texts))) if unicodedata.category(letter)[0] in "LS")
    if samples := {unicodedata.name(letter, "").partition(" ")[0]: letter for letter in letters}:
        typeset([Paragraph(" ".join(samples.values()))], size=(400, 400), type_size=11)


def _in_pixels(area: Area, frame: Size) -> tuple[tuple[int, int], Size]:
    """Its corner and its size, in even numbers and inside the frame."""
    left, top, right, bottom = (
        2 * round(min(max(share, 0), 1) * side / 2) for share, side in zip(area, frame * 2, strict=True)
    )
    left = min(left, frame[0] - 2)
    top = min(top, frame[1] - 2)
    return (left, top), (max(2, right - left), max(2, bottom - top))


def _text(overlay: TextOverlay, frame: Size) -> Sprite:
    """A soft shadow keeps it readable over any picture."""
    corner, size = _in_pixels(overlay.area, frame)
    type_size = overlay.size * min(frame)
    words = typeset([Paragraph(overlay.text)], size, type_size, font=overlay.font, colour=overlay.colour)
    margin = round(type_size / 2)
    words = ImageOps.expand(words, margin, fill=(0, 0, 0, 0))
    shadow = words.getchannel("A").filter(ImageFilter.GaussianBlur(type_size / 10))
    picture = Image.new("RGBA", words.size, "black")
    picture.putalpha(shadow.point(lambda level: round(min(255, 2 * level) * _SHADOW_OPACITY)))
    picture.alpha_composite(words)
    return Sprite(picture, (corner[0] - margin, corner[1] - margin))


def _picture(overlay: PictureOverlay, frame: Size) -> Sprite:
    corner, size = _in_pixels(overlay.area, frame)
    whole = load_image(overlay.source, longest_side=2 * max(size)).convert("RGBA")
    scale = min(size[0] / whole.width, size[1] / whole.height)
    fitted = max(1, round(whole.width * scale)), max(1, round(whole.height * scale))
    picture = whole.resize(fitted, Image.Resampling.LANCZOS)
    picture.putalpha(picture.getchannel("A").point(lambda level: round(level * overlay.opacity)))
    return Sprite(picture, (corner[0] + (size[0] - fitted[0]) // 2, corner[1] + (size[1] - fitted[1]) // 2))
