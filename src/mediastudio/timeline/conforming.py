"""Bringing a decoded frame of any size, turn, pixel shape and colour to the renderer's own form."""

import av
from av.video.reformatter import ColorRange

from mediastudio.errors import StudioError
from mediastudio.media.filters import FilterChain, shape_of
from mediastudio.media.hdr import hald_table, is_high_range
from mediastudio.media.upright import Upright, assumed_matrix
from mediastudio.timeline.framing import Rectangle
from mediastudio.timeline.model import Size
from mediastudio.timeline.planes import BT709, PIXEL_FORMAT, tagged


class Conformer:
    """Gives one part of each frame at one size. A frame that needs nothing is passed on untouched."""

    def __init__(self, part: Rectangle, size: Size) -> None:
        """`part` is in pixels of the upright picture."""
        self._part = part
        self._size = size
        self._shape: object = None
        self._chain: FilterChain | None = None
        self._pushed = 0

    def conform(self, frame: av.VideoFrame, upright: Upright) -> av.VideoFrame:
        if (matrix := assumed_matrix(frame)) is not None:
            frame.colorspace = matrix
        try:
            if shape_of(frame) != self._shape:
                self._shape = shape_of(frame)
                self._chain = self._chain_for(frame, upright)
            if self._chain is None:
                return frame
            self._pushed += 1
            frame.pts = self._pushed  # A filter with two inputs needs times that rise.
            return tagged(self._chain.push(frame)[0])
        except av.FFmpegError as error:
            message = "The video's frames are damaged, or of an unknown kind."
            raise StudioError("unreadable_file", message) from error

    def _chain_for(self, frame: av.VideoFrame, upright: Upright) -> FilterChain | None:
        filters = [*upright.turn_filters, *self._crop_filters(upright.size)]
        is_own_form = (
            (frame.width, frame.height) == self._size
            and frame.format.name == PIXEL_FORMAT
            and frame.colorspace == BT709
            and frame.color_range != ColorRange.JPEG
            and not is_high_range(frame.color_trc)
        )
        if is_own_form and not filters:
            return None
        scale = f"scale=w={self._size[0]}:h={self._size[1]}:flags=bicubic"
        table = None
        if is_high_range(frame.color_trc):
            table = av.VideoFrame.from_ndarray(hald_table(frame.color_trc), format="rgb48le")
            filters += [scale, "format=gbrp10le", "haldclut=clut=first"]
        filters += [f"{scale}:out_color_matrix=bt709:out_range=tv", f"format={PIXEL_FORMAT}"]
        return FilterChain(frame, filters, colour_table=table)

    def _crop_filters(self, whole: Size) -> list[str]:
        """In shares of the frame, because its pixels need not be square and its size may change."""
        part = self._part
        if part.width > whole[0] - 1 and part.height > whole[1] - 1:
            return []
        width = f"max(1,round(iw*{part.width / whole[0]:f}))"
        height = f"max(1,round(ih*{part.height / whole[1]:f}))"
        left = f"round(iw*{part.left / whole[0]:f})"
        top = f"round(ih*{part.top / whole[1]:f})"
        return [f"crop=w={width}:h={height}:x={left}:y={top}:exact=1"]
