"""The compositor's frames as pictures that Qt draws pixel for pixel. It blocks, and is for one thread."""

from typing import NamedTuple, Self

import av
from av.video.reformatter import Interpolation, VideoReformatter
from PySide6.QtGui import QImage

from mediastudio.errors import StudioError, explain
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.model import Size, Timeline, even_size

# A smaller view gets a frame of this size shrunk, so that its captions are laid out as an export's are.
_SMALLEST_COMPOSED = 720
_FINE_SCALING = Interpolation.BICUBIC | Interpolation.FULL_CHR_H_INT


class _BrokenClip(NamedTuple):
    frames: range
    error: StudioError


class FrameMaker:
    def __init__(self) -> None:
        self._compositor = Compositor(Timeline())
        self._timeline: Timeline | None = None
        self._longest_side = 0
        self._size: Size = (0, 0)
        self._scaler = VideoReformatter()
        self._converter = VideoReformatter()
        self._last: tuple[av.VideoFrame, QImage] | None = None
        self._broken: _BrokenClip | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._compositor.close()

    def image(self, timeline: Timeline, number: int, longest_side: int) -> QImage:
        if timeline is not self._timeline or longest_side != self._longest_side:
            self._start_on(timeline, longest_side)
        frame = self._composed(number)
        if self._last is None or self._last[0] is not frame:  # A still gives the same frame again.
            self._last = frame, self._converted(frame)
        return self._last[1]

    def open_clip_after(self, number: int) -> None:
        self._compositor.open_clip_after(number)

    def _start_on(self, timeline: Timeline, longest_side: int) -> None:
        self._compositor.set_timeline(timeline.with_longest_side(max(longest_side, _SMALLEST_COMPOSED)))
        scale = longest_side / max(timeline.size)
        self._size = even_size(timeline.size[0] * scale, timeline.size[1] * scale)
        self._timeline = timeline
        self._longest_side = longest_side
        self._last = None
        self._broken = None

    def _composed(self, number: int) -> av.VideoFrame:
        """A clip that fails is not tried again for each of its later frames."""
        if self._broken and number in self._broken.frames:
            raise self._broken.error.with_traceback(None)
        try:
            return self._compositor.frame(number)
        except (StudioError, OSError) as error:
            schedule = self._compositor.schedule
            placed = schedule.clips[schedule.clip_number_at(number)]
            # During a dissolve the fault may be in the clip before, which ends with the dissolve.
            dissolved = placed.first + placed.dissolve
            stop = dissolved if number < dissolved else placed.stop
            self._broken = _BrokenClip(range(number, stop), explain(error))
            raise

    def _converted(self, frame: av.VideoFrame) -> QImage:
        width, height = self._size
        if self._longest_side < _SMALLEST_COMPOSED:
            converted = self._converter.reformat(frame, width, height, "bgra", interpolation=_FINE_SCALING)
        else:  # Two steps take a quarter of the time, and their coarser colour does not show at this size.
            scaled = self._scaler.reformat(frame, width, height, interpolation=Interpolation.BICUBIC)
            converted = self._converter.reformat(scaled, format="bgra")
        pixels = converted.planes[0]
        # The image shares the frame's memory, and keeps it alive.
        return QImage(memoryview(pixels), width, height, pixels.line_size, QImage.Format.Format_RGB32)
