"""Which part of a picture is in view, and where in the frame it goes."""

import math
from typing import NamedTuple

from mediastudio.timeline.model import Fit, Motion, Size, even_size

_SAME_SHAPE = 0.01  # Shapes that differ by less would leave only a sliver of a bar.


class Rectangle(NamedTuple):
    left: float
    top: float
    width: float
    height: float


def window_for(picture: Size, frame: Size, fit: Fit) -> Size:
    """The size of the part of the frame that the picture covers. It is in the middle."""
    widening = picture[0] / picture[1] / (frame[0] / frame[1])
    if fit in ("fill", "stretch") or abs(widening - 1) < _SAME_SHAPE:
        return frame
    return even_size(frame[0] * min(1, widening), frame[1] * min(1, 1 / widening))


def view_of(
    picture: Size,
    window: Size,
    focus: tuple[float, float] = (0.5, 0.5),
    motion: Motion = "none",
    zoom: float = 1,
    time: float = 0,
    pan_reach: float = math.inf,
) -> Rectangle:
    """The part of the picture that fills the window at `time`, which runs from 0 to 1."""
    # It is half eased, so it starts and ends gently and yet never stands still.
    along = (time + (1 - math.cos(math.pi * time)) / 2) / 2
    closeness = {"none": 0, "zoom_in": along, "zoom_out": 1 - along}.get(motion, 1)
    widest = min(picture[0] / window[0], picture[1] / window[1])
    width = min(window[0] * widest / zoom**closeness, picture[0])
    height = min(window[1] * widest / zoom**closeness, picture[1])
    left = _edge(focus[0], picture[0], window[0] * widest, zoom, closeness)
    top = _edge(focus[1], picture[1], window[1] * widest, zoom, closeness)
    if motion in ("pan_left", "pan_right"):
        left = _panned(
            left, picture[0] - width, pan_reach * width, along if motion == "pan_right" else 1 - along
        )
    if motion in ("pan_up", "pan_down"):
        top = _panned(
            top, picture[1] - height, pan_reach * height, along if motion == "pan_down" else 1 - along
        )
    return Rectangle(left=left, top=top, width=width, height=height)


def _panned(resting_edge: float, room: float, longest: float, along: float) -> float:
    """The pan's middle is where the view would rest, as far as the picture has room for that."""
    travel = min(room, longest)
    return max(0, min(resting_edge - travel / 2, room - travel)) + travel * along


def _edge(focus: float, whole: float, widest: float, zoom: float, closeness: float) -> float:
    """The widest and closest views centre on the focus as far as they can, and those between follow a line.

    Centring each view by itself would change direction as it came free of the picture's edge.
    """
    closest = widest / zoom
    widest_edge = max(0, min(focus * whole - widest / 2, whole - widest))
    closest_edge = max(0, min(focus * whole - closest / 2, whole - closest))
    share = (widest - widest / zoom**closeness) / (widest - closest) if zoom > 1 else 0
    return float(widest_edge + (closest_edge - widest_edge) * share)
