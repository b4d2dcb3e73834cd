"""Turning a video's stored frames into the pictures that a player shows."""

import math
import struct

import av
from av.video.reformatter import Colorspace, VideoReformatter
from av.video.stream import VideoStream
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.hdr import in_ordinary_range

_KNOWN_MATRICES = (0, 1, 4, 5, 6, 7, 9)  # By the numbers of ITU-T H.273. FFmpeg refuses the rest.
_TALLEST_STANDARD_DEFINITION = 576
# By the signs of the display matrix's a, b, c and d.
_TURNS = {
    (-1, 0, 0, 1): Image.Transpose.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): Image.Transpose.FLIP_TOP_BOTTOM,
    (-1, 0, 0, -1): Image.Transpose.ROTATE_180,
    (0, -1, 1, 0): Image.Transpose.ROTATE_90,
    (0, 1, -1, 0): Image.Transpose.ROTATE_270,
    (0, 1, 1, 0): Image.Transpose.TRANSPOSE,
    (0, -1, -1, 0): Image.Transpose.TRANSVERSE,
}
_TURN_FILTERS = {
    None: (),
    Image.Transpose.FLIP_LEFT_RIGHT: ("hflip",),
    Image.Transpose.FLIP_TOP_BOTTOM: ("vflip",),
    Image.Transpose.ROTATE_180: ("hflip", "vflip"),
    Image.Transpose.ROTATE_90: ("transpose=cclock",),
    Image.Transpose.ROTATE_270: ("transpose=clock",),
    Image.Transpose.TRANSPOSE: ("transpose=cclock_flip",),
    Image.Transpose.TRANSVERSE: ("transpose=clock_flip",),
}


class Upright:
    """Every picture has the same size, although a recorded call changes its own as it goes."""

    def __init__(self, video: VideoStream, first: av.VideoFrame) -> None:
        stretch = video.sample_aspect_ratio or 1
        self._stored = max(1, round(first.width * (stretch if 1 / 4 <= stretch <= 4 else 1))), first.height
        signs = _signs(first)
        self._turn = _TURNS.get(signs)
        self.size = self._stored[::-1] if self._turn is not None and signs[1] else self._stored
        self.turn_filters = _TURN_FILTERS[self._turn]  # FFmpeg's filters for the same turn.
        self._reformatter = VideoReformatter()

    def picture(self, frame: av.VideoFrame, longest_side: float = math.inf) -> Image.Image:
        scale = min(1, longest_side / max(self._stored))
        width, height = (max(1, round(side * scale)) for side in self._stored)
        try:
            rgb = self._reformatter.reformat(
                frame, width, height, "rgb24", assumed_matrix(frame), interpolation="AREA"
            )
        except av.FFmpegError as error:
            raise StudioError(
                "unreadable_file", "The video's frames are damaged, or of an unknown kind."
            ) from error
        picture = in_ordinary_range(Image.fromarray(rgb.to_ndarray()), frame.color_trc)
        return picture if self._turn is None else picture.transpose(self._turn)


def assumed_matrix(frame: av.VideoFrame) -> Colorspace | None:
    """Where the tag is of no use, players go by the size. FFmpeg would always take BT.601."""
    if frame.colorspace in _KNOWN_MATRICES:
        return None
    is_high_definition = min(frame.width, frame.height) > _TALLEST_STANDARD_DEFINITION
    return Colorspace.ITU709 if is_high_definition else Colorspace.ITU601


def _signs(frame: av.VideoFrame) -> tuple[int, int, int, int]:
    """`frame.rotation` leaves out the mirroring of a front camera."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1, 0, 0, 1
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    unit = max(abs(a), abs(b), 1), max(abs(c), abs(d), 1)
    return round(a / unit[0]), round(b / unit[0]), round(c / unit[1]), round(d / unit[1])
