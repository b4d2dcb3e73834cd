"""A recording's levels as rounded bars that glide left past the present moment, which is in the middle."""

import functools
from collections.abc import Sequence

import av
import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from mediastudio.media.audio import levels
from mediastudio.media.containers import once_per_file
from mediastudio.timeline.model import Size, Timeline, WaveformOverlay
from mediastudio.timeline.planes import Plane, planes_of, yuv_of

BARS_A_SECOND = 20
_BARS_IN_SHORTER_SIDE = 54
_UNHEARD_OPACITY = 0.35
_FADING_EDGE = 0.12  # The share of the width at each side over which the bars fade away.
_TILE_WIDTH = 512

_bars_of = once_per_file(lambda path: levels(path, BARS_A_SECOND))


def _bars_heard(spans: Sequence[tuple[float, float]]) -> NDArray[np.int64]:
    """For each bar that is shown, its number in the source. Each is found by its time, so none drifts."""
    starts, ends = np.array(spans).T
    played_by = np.cumsum(ends - starts)
    moments = np.arange(0, played_by[-1], 1 / BARS_A_SECOND)
    span = np.searchsorted(played_by, moments, side="right").clip(0, len(spans) - 1)
    return np.asarray((moments + (ends - played_by)[span]) * BARS_A_SECOND + 0.5, np.int64)


class GlidingWaveform:
    """The bars move by whole pixels, so each is drawn once, on a tile, and frames show parts of tiles."""

    def __init__(
        self, overlay: WaveformOverlay, corner: tuple[int, int], size: Size, timeline: Timeline
    ) -> None:
        bars = _bars_of(overlay.source)
        if overlay.spans:
            bars = bars[_bars_heard(overlay.spans).clip(0, len(bars) - 1)]
        self._bars = bars / max(float(bars.max()), 1e-4)
        self._corner = corner
        self._size = size
        ideal_pitch = min(timeline.size) / _BARS_IN_SHORTER_SIDE
        self._pixels_a_frame = max(1, round(ideal_pitch * BARS_A_SECOND / timeline.fps))
        self._pitch = self._pixels_a_frame * timeline.fps / BARS_A_SECOND
        self._tile = functools.lru_cache(size[0] // _TILE_WIDTH + 3)(self._draw_tile)
        from_middle = np.arange(size[0]) - size[0] / 2
        heard = _UNHEARD_OPACITY + (1 - _UNHEARD_OPACITY) * (0.5 - from_middle / self._pitch).clip(0, 1)
        fading = ((size[0] / 2 - np.abs(from_middle)) / (size[0] * _FADING_EDGE)).clip(0, 1)
        self._opacity = np.tile((heard * fading * 255).astype(np.uint8), (size[1], 1))
        self._ink = yuv_of(np.array(ImageColor.getrgb(overlay.colour)[:3], np.float32)).round()

    def draw_on(self, frame: av.VideoFrame, age: int) -> None:
        import cv2

        width, height = self._size
        first_tile, skipped = divmod(age * self._pixels_a_frame - width // 2, _TILE_WIDTH)
        tiles = [self._tile(first_tile + n) for n in range((skipped + width - 1) // _TILE_WIDTH + 1)]
        bars = np.hstack(tiles)[:, skipped : skipped + width]
        cover = cv2.multiply(bars, self._opacity, scale=1 / 255)
        half_cover = cv2.resize(cover, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
        for plane, own_cover, ink in zip(
            planes_of(frame), (cover, half_cover, half_cover), self._ink, strict=True
        ):
            rows, columns = own_cover.shape
            left = self._corner[0] * columns // width
            top = self._corner[1] * rows // height
            under = plane[top : top + rows, left : left + columns]
            kept = cv2.multiply(under, cv2.bitwise_not(own_cover), scale=1 / 255)
            cv2.addWeighted(kept, 1, own_cover, float(ink) / 255, 0, dst=under)

    def _draw_tile(self, number: int) -> Plane:
        height = self._size[1]
        radius = self._pitch * 0.28
        position = (number * _TILE_WIDTH + np.arange(_TILE_WIDTH)) / self._pitch
        index = np.floor(position).astype(int)
        is_in_recording = (index >= 0) & (index < len(self._bars))
        level = np.where(is_in_recording, self._bars[index.clip(0, len(self._bars) - 1)], 0)
        reach = (level**0.8 * max(0, height / 2 - radius - 1)).astype(np.float32)
        # Each pixel's distance from its bar's spine gives smooth edges at any fraction of a pixel.
        across = ((position - index - 0.5) * self._pitch).astype(np.float32)
        beyond = np.abs(np.arange(height, dtype=np.float32)[:, None] - height / 2) - reach
        cover = (radius + 0.5 - np.sqrt(across**2 + beyond.clip(0) ** 2)).clip(0, 1)
        return np.asarray(cover * 255, np.uint8)
