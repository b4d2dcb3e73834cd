"""Where a timeline's picture is drawn. It needs no GPU, and shows in screenshots."""

import bisect
import itertools
import math

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from mediastudio.timeline.model import PictureClip, Timeline
from mediastudio.ui.players.frame_queue import AHEAD_SECONDS, Frame, FrameQueue, FrameSource

_LOOK_MILLISECONDS = 4  # How often it looks for a frame that is due and not yet made.
_SMALLEST_SIDE = 16


class VideoView(QWidget):
    """A `Player` tells it what to show. It decodes, and holds its files open, only while it can be seen."""

    frame_shown = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Video")
        self.frame: Frame | None = None  # The one on show.
        self._source: FrameSource | None = None
        self._queue: FrameQueue | None = None
        self._is_on_screen = False
        self._seconds = 0.0
        self._speed = 0.0
        self._timer = QTimer(self, singleShot=True, interval=_LOOK_MILLISECONDS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._show_due_frame)
        self.destroyed.connect(lambda: self._close_queue())

    @property
    def is_up_to_date(self) -> bool:
        """Whether the frame on show is the one that is due."""
        frame = self.frame
        return frame is not None and frame.source is self._source and frame.number == self._due_number

    @property
    def is_ready_to_play(self) -> bool:
        return self._queue is None or self._queue.has_head_start

    @property
    def problem(self) -> str:
        """Why there is no picture at this moment, or nothing."""
        return self.frame.problem if self.frame else ""

    @property
    def seconds_to_next_frame(self) -> float:
        """In the timeline's time. It is endless if no frame will follow."""
        if self._queue is None or self._source is None or self._due_number + 1 >= self._source.frame_count:
            return math.inf
        return (self._due_number + 0.5) / self._source.fps - self._seconds

    @property
    def picture_area(self) -> QRectF:
        """Where the picture lies in the view, on whole pixels of the screen."""
        if self.frame is None:
            return QRectF()
        ratio = self.devicePixelRatio()
        size = QSizeF(self.frame.image.size()) / ratio
        if self._source and self.frame.source.longest_side != self._source.longest_side:
            size.scale(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
        spare = (QSizeF(self.size()) - size) * ratio / 2
        return QRectF(QPointF(round(spare.width()), round(spare.height())) / ratio, size)

    def show_timeline(self, timeline: Timeline | None) -> None:
        """The frame on show stays until the new timeline's is made. None clears it at once."""
        before = self._source.timeline if self._source else None
        if timeline is None or not timeline.pictures:
            self._close_queue()
            self._source = None
            self._show_frame(None)
            return
        self._source = FrameSource(
            timeline=timeline,
            longest_side=self._fitting_side(timeline),
            frame_count=timeline.frame_count,
            fps=float(timeline.frame_rate),
        )
        if self._queue and before:
            end = self._seconds + AHEAD_SECONDS * self._speed
            keeps_frames = _has_same_picture(before, timeline, start=self._seconds, end=end)
            self._queue.change_source(self._source, keeps_frames)
            self._timer.start()
        elif self._is_on_screen:
            self._queue = FrameQueue(self._source, self._due_number)
            self.jump_to(self._seconds, self._speed)

    def jump_to(self, seconds: float, speed: float = 0) -> None:
        """With a `speed`, it also makes the frames that follow."""
        self._seconds = seconds
        self._speed = speed
        if self._queue:
            self._queue.jump_to(self._due_number, speed)
            self._show_due_frame()

    def advance_to(self, seconds: float) -> None:
        self._seconds = seconds
        if self._queue:
            self._queue.advance_to(self._due_number, self._speed)
            self._show_due_frame()

    def sizeHint(self) -> QSize:
        return QSize(160, 90)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._fit_frames()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_frames()

    def showEvent(self, event: QShowEvent) -> None:
        self._is_on_screen = True
        if self._source:
            self.show_timeline(self._source.timeline)

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_on_screen = False
        self._close_queue()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.frame:
            with QPainter(self) as painter:
                # A frame is scaled here only after a resize, until one of the new size is made.
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(self.picture_area, self.frame.image)

    @property
    def _due_number(self) -> int:
        """The nearest frame, since cuts and captions are placed on their nearest too."""
        if self._source is None:
            return 0
        nearest = math.floor(round(self._seconds * self._source.fps, 4) + 0.5)
        return min(nearest, self._source.frame_count - 1)

    def _fitting_side(self, timeline: Timeline) -> int:
        """The longest side, in the screen's own pixels, at which the picture fits."""
        width, height = timeline.size
        scale = min(self.width() / width, self.height() / height) * self.devicePixelRatio()
        return max(_SMALLEST_SIDE, int(max(width, height) * scale))

    def _fit_frames(self) -> None:
        if self._source and self._source.longest_side != self._fitting_side(self._source.timeline):
            self.show_timeline(self._source.timeline)

    def _show_due_frame(self) -> None:
        if self._queue is None:
            return
        if (frame := self._queue.take_due()) and frame is not self.frame:
            self._show_frame(frame)
        is_on_time = self._speed and self.frame and self.frame.number == self._due_number
        if not (is_on_time or self.is_up_to_date or self._timer.isActive()):
            self._timer.start()

    def _show_frame(self, frame: Frame | None) -> None:
        is_same_image = frame and self.frame and frame.image is self.frame.image
        before = self._painted_area()
        self.frame = frame
        if not is_same_image:
            self.update(before.united(self._painted_area()))
        self.frame_shown.emit()

    def _painted_area(self) -> QRect:
        return self.picture_area.toAlignedRect()

    def _close_queue(self) -> None:
        if self._queue:
            self._queue.close()
        self._queue = None


def _has_same_picture(one: Timeline, other: Timeline, start: float, end: float) -> bool:
    """Whether between those times they differ at most in what is drawn over the picture."""
    has_same_frame = (one.size, one.fps) == (other.size, other.fps)
    return has_same_frame and _clips_between(one, start, end) == _clips_between(other, start, end)


def _clips_between(timeline: Timeline, start: float, end: float) -> list[tuple[float, PictureClip]]:
    """Each with the time at which it ends. A dissolve also shows the clip before, so that is included."""
    ends = list(itertools.accumulate(clip.duration for clip in timeline.pictures))
    first = max(0, bisect.bisect(ends, start) - 1)
    last = bisect.bisect(ends, end)
    return list(zip(ends, timeline.pictures, strict=True))[first : last + 1]
