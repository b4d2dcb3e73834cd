"""How large captions are in a frame, and where they may go.

Frames are sorted into three shapes, and a line's length is counted in ems. So a preview, whose sides are
rounded, breaks its lines exactly where the export does.
"""

from typing import NamedTuple

from mediastudio.timeline.model import Area, CaptionStyle, Size


class _FrameShape(NamedTuple):
    side_margin: float  # This and the next two are shares of the frame.
    top_margin: float
    bottom_margin: float
    line_ems: float  # The length of a full line, for the `plain` and `boxed` looks at size 1.
    highlight_line_ems: float  # That look has a few large words at a time.


# A phone covers upright video with tabs at the top, buttons down the right, and a description at the foot.
_UPRIGHT = _FrameShape(0.14, top_margin=0.13, bottom_margin=0.22, line_ems=13.5, highlight_line_ems=10)
_SQUARE = _FrameShape(0.08, top_margin=0.08, bottom_margin=0.11, line_ems=17.5, highlight_line_ems=13)
_WIDE = _FrameShape(0.06, top_margin=0.06, bottom_margin=0.08, line_ems=32, highlight_line_ems=24)
# These lie between the usual ratios, where rounding a preview's sides cannot cross them.
_WIDEST_UPRIGHT = 0.71
_WIDEST_SQUARE = 1.42
_WIDEST_TYPE = 16 / 9  # In a frame that is wider still, the type goes by the height.
EDGE_EMS = 0.45  # What the box or the shadow adds on each side of the letters.
_TWO_LINES_EMS = 2.3 + 2 * EDGE_EMS


def line_ems(style: CaptionStyle, frame: Size) -> float:
    """The room for a line's letters."""
    shape = _shape_of(frame)
    left, _, right, _ = caption_area(style, frame)
    return _full_ems(style, shape) * (right - left) / (1 - 2 * shape.side_margin) - 2 * EDGE_EMS


def type_pixels(style: CaptionStyle, frame: Size) -> float:
    """Two lines always fit, or in a low area the size would change from one page to the next."""
    shape = _shape_of(frame)
    width = min(frame[0], frame[1] * _WIDEST_TYPE)
    _, top, _, bottom = caption_area(style, frame)
    largest = (bottom - top) * frame[1] / _TWO_LINES_EMS
    return min(largest, width * (1 - 2 * shape.side_margin) / _full_ems(style, shape))


def caption_area(style: CaptionStyle, frame: Size) -> Area:
    """Nothing is drawn outside it. A style's own area also keeps clear of the buttons at the side."""
    shape = _shape_of(frame)
    safe = (shape.side_margin, shape.top_margin, 1 - shape.side_margin, 1 - shape.bottom_margin)
    if style.area is None:
        return safe
    left, top, right, bottom = style.area
    if left < safe[2] and right > safe[0]:
        return max(left, safe[0]), top, min(right, safe[2]), bottom
    return style.area


def caption_rows(style: CaptionStyle, frame: Size) -> tuple[float, float]:
    """The shares of the height between which a caption of two lines lies."""
    _, top, _, bottom = caption_area(style, frame)
    height = type_pixels(style, frame) * _TWO_LINES_EMS / frame[1]
    first = {"top": top, "middle": (top + bottom - height) / 2, "bottom": bottom - height}[style.position]
    return (top, bottom) if style.area else (first, first + height)


def _full_ems(style: CaptionStyle, shape: _FrameShape) -> float:
    return (shape.highlight_line_ems if style.look == "highlight" else shape.line_ems) / style.size


def _shape_of(frame: Size) -> _FrameShape:
    ratio = frame[0] / frame[1]
    if ratio < _WIDEST_UPRIGHT:
        return _UPRIGHT
    return _SQUARE if ratio < _WIDEST_SQUARE else _WIDE
