"""A timeline's frames, made on a thread of their own and ahead of their time."""

import math
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QImage

from mediastudio.errors import explain
from mediastudio.timeline.model import Timeline
from mediastudio.ui.workers import start_worker

if TYPE_CHECKING:
    from mediastudio.ui.players.frame_maker import FrameMaker

AHEAD_SECONDS = 1.5
_HEAD_START_SECONDS = 0.15  # Playing waits until this much is made.
_RESTING_SECONDS = 0.3  # After this long at one frame, the person is not scrubbing.
_MOST_PIXELS = 40_000_000  # Of all the frames that wait, at four bytes each.
_MOST_A_SECOND = 60  # At a higher speed, the frames between are not made.
_STEPS_BACK = 12  # Going back costs a seek, so a step back also makes the frames for the next steps.


@dataclass(frozen=True, eq=False)
class FrameSource:
    """What the frames are of, and how large. A frame is up to date only if it is of the very same one."""

    timeline: Timeline
    longest_side: int
    frame_count: int
    fps: float


class Frame(NamedTuple):
    number: int
    source: FrameSource
    image: QImage  # It is null if there is a problem.
    problem: str = ""


class FrameQueue:
    """The window's thread calls it, and never waits for a frame."""

    def __init__(self, source: FrameSource, number: int) -> None:
        self._changed = threading.Condition()
        self._source = source
        self._due = number
        self._next = number  # The frame that is being made, or will be next.
        self._speed = 0.0
        self._frames: dict[int, Frame] = {}  # In order.
        self._overtaken: Frame | None = None
        self._restarts = 0
        self._is_closed = False
        start_worker("frames", self._run, self.close)

    @property
    def has_head_start(self) -> bool:
        with self._changed:
            enough = min(self._room, round(_HEAD_START_SECONDS * self._source.fps * self._speed))
            return self._next > min(self._due + enough, self._source.frame_count - 1)

    def change_source(self, source: FrameSource, keeps_frames: bool) -> None:
        """Keeping the frames that are made spares a playing video the seek that would stall it."""
        with self._changed:
            self._source = source
            if not (keeps_frames and self._speed):
                self._due = min(self._due, source.frame_count - 1)
                self._restart_at(self._due)

    def jump_to(self, number: int, speed: float) -> None:
        """With a `speed` of 0, nothing after that frame is made."""
        with self._changed:
            held = self._frames.get(number)
            is_usable = held is not None and (speed > 0 or held.source is self._source)
            if number != self._next and not is_usable:
                is_step_back = number == self._due - 1 and not speed
                self._restart_at(max(0, number - min(_STEPS_BACK, self._room)) if is_step_back else number)
            self.advance_to(number, speed)

    def advance_to(self, number: int, speed: float) -> None:
        """Time has moved on to this frame."""
        with self._changed:
            self._due = number
            self._speed = speed
            self._changed.notify()

    def take_due(self) -> Frame | None:
        """The frame that is due, or until that is made the best that has come since the last call."""
        with self._changed:
            reached = [number for number in self._frames if number <= self._due]
            frame = self._frames[reached[-1]] if reached and self._speed else self._frames.get(self._due)
            for number in reached[: -1 if self._speed else -1 - min(_STEPS_BACK, self._room)]:
                del self._frames[number]
            frame = frame or self._overtaken
            self._overtaken = None
            return frame

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._restart_at(self._due)

    @property
    def _stride(self) -> int:
        return max(1, math.ceil(self._source.fps * self._speed / _MOST_A_SECOND))

    @property
    def _room(self) -> int:
        """How many frames may wait."""
        width, height = self._source.timeline.size
        pixels = self._source.longest_side**2 * min(width, height) / max(width, height)
        return max(3, int(_MOST_PIXELS / pixels))

    def _restart_at(self, number: int) -> None:
        self._restarts += 1
        self._frames.clear()
        self._next = number
        self._changed.notify()

    def _has_work(self) -> bool:
        ahead = min(AHEAD_SECONDS * self._source.fps * self._speed, self._room * self._stride)
        return self._is_closed or self._next <= min(self._due + ahead, self._source.frame_count - 1)

    def _run(self) -> None:
        from mediastudio.ui.players.frame_maker import FrameMaker  # The decoders load on this thread.

        with FrameMaker() as maker:
            while self._make_next(maker):
                pass

    def _make_next(self, maker: "FrameMaker") -> bool:
        """Waits until a frame is wanted, and makes it. Returns False once the queue is closed."""
        with self._changed:
            if not self._changed.wait_for(self._has_work, _RESTING_SECONDS):
                maker.open_clip_after(self._next - 1)  # Then Play can be pressed just before a cut.
                self._changed.wait_for(self._has_work)
            if self._is_closed:
                return False
            if self._speed:
                self._next = max(self._next, self._due)  # A frame whose time has passed is left out.
            number = self._next
            source = self._source
            restarts = self._restarts
            is_playing = bool(self._speed)
        try:
            frame = Frame(number, source, maker.image(source.timeline, number, source.longest_side))
        except Exception as error:
            frame = Frame(number, source, QImage(), problem=explain(error).message)
        if is_playing:
            maker.open_clip_after(number)
        with self._changed:
            if restarts == self._restarts and (self._speed or source is self._source):
                self._frames[number] = frame
                self._next = number + self._stride
            else:  # Showing it keeps the picture moving under a drag that is faster than the decoder.
                self._overtaken = frame
        return True
