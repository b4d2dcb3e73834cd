"""Frames as the renderer holds them (8-bit YUV 4:2:0 in BT.709), and drawing on them without RGB."""

from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray
from PIL import Image

from mediastudio.timeline.model import Size

Plane = NDArray[np.uint8]

PIXEL_FORMAT = "yuv420p"
BT709 = 1  # FFmpeg's number for these primaries, this transfer curve and this matrix alike.
BLACK = (16, 128, 128)
_RGB_TO_YUV = np.array(
    [(0.1826, 0.6142, 0.0620), (-0.1006, -0.3386, 0.4392), (0.4392, -0.3989, -0.0403)], np.float32
)


def new_frame(size: Size) -> av.VideoFrame:
    """Its pixels are not set."""
    return tagged(av.VideoFrame(size[0], size[1], PIXEL_FORMAT))


def tagged(frame: av.VideoFrame) -> av.VideoFrame:
    frame.colorspace = BT709
    frame.color_primaries = BT709
    frame.color_trc = BT709
    frame.color_range = ColorRange.MPEG
    return frame


def planes_of(frame: av.VideoFrame) -> list[Plane]:
    """Views of its Y, U and V, so a change to one is a change to the frame."""
    return [
        np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]


def copy_of(frame: av.VideoFrame) -> av.VideoFrame:
    copy = new_frame((frame.width, frame.height))
    paste(frame, onto=copy, corner=(0, 0))
    return copy


def black_frame(size: Size) -> av.VideoFrame:
    frame = new_frame(size)
    for plane, level in zip(planes_of(frame), BLACK, strict=True):
        plane.fill(level)
    return frame


def frame_from(picture: Image.Image) -> av.VideoFrame:
    """For an RGB picture with even sides."""
    rgb = av.VideoFrame.from_ndarray(np.asarray(picture), format="rgb24")
    return tagged(
        rgb.reformat(format=PIXEL_FORMAT, dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG)
    )


def picture_of(frame: av.VideoFrame) -> Image.Image:
    picture: Image.Image = frame.to_image(src_colorspace=Colorspace.ITU709)  # type: ignore[no-untyped-call]
    return picture


def paste(frame: av.VideoFrame, onto: av.VideoFrame, corner: tuple[int, int]) -> None:
    """The corner's coordinates are even, and the frame fits."""
    for source, target, step in zip(planes_of(frame), planes_of(onto), (1, 2, 2), strict=True):
        left = corner[0] // step
        top = corner[1] // step
        target[top : top + source.shape[0], left : left + source.shape[1]] = source


def blended(under: av.VideoFrame, over: av.VideoFrame, share: float) -> av.VideoFrame:
    """A new frame that has `share` of `over`."""
    import cv2  # It takes a tenth of a second to load, and most renders never need it.

    frame = new_frame((under.width, under.height))
    for first, second, target in zip(planes_of(under), planes_of(over), planes_of(frame), strict=True):
        cv2.addWeighted(first, 1 - share, second, share, 0, dst=target)
    return frame


def yuv_of(rgb: NDArray[np.float32]) -> NDArray[np.float32]:
    """Levels from 0 to 255 in the last axis."""
    # Not a matrix product, for which numpy would wake threads that then spin on the encoder's cores.
    return np.asarray(np.einsum("...c,pc->...p", rgb, _RGB_TO_YUV) + np.array(BLACK, np.float32), np.float32)


class Sprite(NamedTuple):
    """An RGBA picture, and where its top left corner goes in the frame."""

    picture: Image.Image
    corner: tuple[int, int]


class Stamp:
    """A sprite made ready to be drawn on many frames."""

    def __init__(self, sprite: Sprite, frame_size: Size) -> None:
        ink_left, ink_top, ink_right, ink_bottom = sprite.picture.getbbox() or (0, 0, 0, 0)
        x, y = sprite.corner
        # Only the inked part that is in the frame is kept, widened to whole blocks of two by two.
        left = max(0, x + ink_left) // 2 * 2
        top = max(0, y + ink_top) // 2 * 2
        right = max(left, min(frame_size[0], (x + ink_right + 1) // 2 * 2))
        bottom = max(top, min(frame_size[1], (y + ink_bottom + 1) // 2 * 2))
        self._corner = left, top
        self._planes: list[tuple[NDArray[np.uint16], NDArray[np.uint16]]] = []
        if right == left or bottom == top:
            return
        rgba = np.asarray(sprite.picture.crop((left - x, top - y, right - x, bottom - y)), np.float32)
        cover = rgba[..., 3] * (256 / 255)
        yuv = yuv_of(rgba[..., :3])
        for number in range(3):
            reduce = _halved if number else np.asarray
            own_cover = reduce(cover)
            kept = np.round(256 - own_cover)
            # The cover is rounded, so the ink is scaled to match, or grey would take on a tint.
            ink = reduce(yuv[..., number] * cover) * (256 - kept) / np.maximum(own_cover, 1e-6)
            self._planes.append((kept.astype(np.uint16), (ink + 128).astype(np.uint16)))

    def draw_on(self, frame: av.VideoFrame) -> None:
        for plane, step, (kept, ink) in zip(planes_of(frame), (1, 2, 2), self._planes, strict=False):
            left = self._corner[0] // step
            top = self._corner[1] // step
            under = plane[top : top + kept.shape[0], left : left + kept.shape[1]]
            mixed = under * kept
            mixed += ink
            mixed >>= 8
            under[:] = mixed


def _halved(levels: NDArray[np.float32]) -> NDArray[np.float32]:
    rows = levels[::2] + levels[1::2]
    return np.asarray((rows[:, ::2] + rows[:, 1::2]) / 4, np.float32)
