"""The one player. It plays any timeline without rendering it, and a file is a timeline of one clip."""

import math
import time
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mediastudio.timeline.model import Timeline
from mediastudio.ui.players.audio_focus import take_focus
from mediastudio.ui.players.video import VideoView
from mediastudio.ui.sound.notice import SoundNotice
from mediastudio.ui.sound.output import sound_output
from mediastudio.ui.sound.stream import Blocks, SoundStream
from mediastudio.ui.sound.timeline_sound import TimelineSound

SLOWEST = 0.5
FASTEST = 4.0
_NEARLY_OVER_SECONDS = 0.1  # With less than this left, Play starts again.
_TICK_SECONDS = 0.04  # The longest between two looks at the clock.
_WAITING_TICK_SECONDS = 0.005  # The same, while it waits for the first frames.
_REPORT_SECONDS = 0.025  # The shortest between two reports of the position.
_SCRUB_REST_MILLISECONDS = 120  # Playing goes on once a drag has rested for this long.


class _Range(NamedTuple):
    start: float
    end: float
    loops: bool


class Player(QObject):
    """Times are seconds of the timeline. No method waits, and the picture follows the sound's clock.

    Starting one player pauses every other.
    """

    position_changed = Signal(float)  # It also comes when the duration has changed.
    playing_changed = Signal(bool)
    speed_changed = Signal()
    ended = Signal()  # It has played to the end of the timeline, or of a range that does not loop.
    notice_changed = Signal(str)  # What keeps it from being seen or heard, or nothing.

    def __init__(self, parent: QObject, view: VideoView | None = None) -> None:
        super().__init__(parent)
        self.timeline: Timeline | None = None
        self.duration = 0.0
        self.position = 0.0
        self.speed = 1.0
        self.is_playing = False
        self.is_muted = False
        self.notice = ""
        self._view = view
        self._views: list[VideoView] = []
        self._longest_companion = 0.0
        self._range: _Range | None = None
        self._sound: TimelineSound | None = None
        self._stream: SoundStream | None = None  # It outlasts a pause, so that playing resumes at once.
        self._stream_start = 0.0
        self._sound_problem = ""
        self._reported_at = 0.0
        self._sound_notice = SoundNotice(self)
        self._sound_notice.changed.connect(self._update_notice)
        self._timer = QTimer(self, singleShot=True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._scrub_timer = QTimer(self, singleShot=True, interval=_SCRUB_REST_MILLISECONDS)
        self._scrub_timer.timeout.connect(self._carry_on)
        self.destroyed.connect(lambda: self._end_threads())
        if view:
            self._add_view(view)

    @property
    def problem(self) -> str:
        """Why a source cannot be shown or heard, or nothing. A missing sound device is only a `notice`."""
        return next((view.problem for view in self._views if view.problem), self._sound_problem)

    def set_timeline(self, timeline: Timeline | None, position: float | None = None) -> None:
        """Keeps the position unless one is given, and goes on playing if it was.

        An edit that leaves the next moments as they were does not interrupt the picture.
        A seek or a `play` that came while there was no timeline takes effect now.
        """
        if position is None and self._stream and self.is_playing:
            self.position = self._heard_position(self._stream)
        self.timeline = timeline
        self.duration = max(timeline.duration if timeline else 0, self._longest_companion)
        if not (timeline and self._sound and self._sound.is_of(timeline)):
            self._use_sound_of(timeline)
        if self._view:
            self._view.show_timeline(timeline)
        if position is not None or not self.is_playing or self.position > self.duration:
            self._move_to(self.position if position is None else position)
        else:
            # Frames that an edit has not touched are kept. If it has, the sound waits for the new ones.
            if self._stream and not all(view.is_ready_to_play for view in self._views):
                self._stream.pause()
            self.position_changed.emit(self.position)
        self._carry_on()

    def close(self) -> None:
        """Stops, lets go of its files and clears the picture."""
        self.pause()
        self.clear_range()
        self.set_timeline(None, position=0)
        self._sound_notice.clear()

    def add_companion(self, timeline: Timeline, view: VideoView | None) -> None:
        """Shows another timeline in step, without its sound. The player runs until the longest has ended."""
        self._longest_companion = max(self._longest_companion, timeline.duration)
        if view:
            self._add_view(view)
            view.show_timeline(timeline)
        self.set_timeline(self.timeline, self.position)

    def play(self) -> None:
        """Plays from the position, or from the start if that is at the end."""
        if self.is_playing:
            return
        start, end = self._bounds
        if self.timeline and not start <= self.position < end - min(_NEARLY_OVER_SECONDS, (end - start) / 2):
            self._move_to(start)
        self._set_playing()
        self._carry_on()

    def play_range(self, start: float, end: float, loops: bool = False, at: float | None = None) -> None:
        """Plays from `start`, or from `at` within the range. A seek that leaves the range clears it."""
        self.pause()
        self._range = _Range(start=max(0, start), end=end, loops=loops)
        self._move_to(start if at is None else at)
        self.play()

    def clear_range(self) -> None:
        if self._range:
            self._range = None
            self.seek(self.position)

    def play_live(self, blocks: Blocks) -> SoundStream:
        """Plays sound that is still being made, and so has no timeline yet. A pause ends it."""
        self.pause()
        self.set_timeline(None, position=0)
        self._stream = stream = SoundStream(blocks, is_muted=self.is_muted)
        self._stream_start = 0
        self._set_playing()
        stream.start()
        self._carry_on()
        return stream

    def pause(self) -> None:
        if not self.is_playing:
            return
        self.is_playing = False
        self._timer.stop()
        self._scrub_timer.stop()
        if self._stream:
            self._stream.pause()
            self.position = self._heard_position(self._stream)
        if self.timeline is None:
            self._drop_stream()
        for view in self._views:
            view.jump_to(self.position)
        self.position_changed.emit(self.position)
        self.playing_changed.emit(False)

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
        else:
            self.play()

    def seek(self, seconds: float) -> None:
        self._leave_range_unless_at(seconds)
        self._move_to(seconds)
        self._carry_on()

    def scrub(self, seconds: float) -> None:
        """A seek for a drag or a held key. The picture follows, and the sound waits until it rests."""
        self._leave_range_unless_at(seconds)
        self._move_to(seconds)
        if self.is_playing:
            self._scrub_timer.start()

    def step(self, frames: int) -> None:
        """Pauses, and moves by that many frames."""
        if timeline := self.timeline:
            self.pause()
            last = max(0, timeline.frames_in(self.duration) - 1)
            number = min(timeline.frames_in(self.position), last) + frames
            self.seek(float(min(number, last) / timeline.frame_rate))

    def set_speed(self, speed: float) -> None:
        """The pitch stays the same."""
        position = self._heard_position(self._stream) if self._stream else self.position
        self.speed = max(SLOWEST, min(speed, FASTEST))
        self.seek(position)
        self.speed_changed.emit()

    def set_muted(self, is_muted: bool) -> None:
        self.is_muted = is_muted
        if self._stream:
            self._stream.is_muted = self._is_silent
        if is_muted:
            self._sound_notice.clear()

    @property
    def _bounds(self) -> tuple[float, float]:
        if self.timeline is None:
            return 0, math.inf
        if self._range is None or self._range.start >= min(self._range.end, self.duration):
            return 0, self.duration
        return self._range.start, min(self._range.end, self.duration)

    @property
    def _last_shown_time(self) -> float:
        """The frame at a range's end is the first one outside it."""
        if self._range is None or self.timeline is None:
            return math.inf
        start, end = self._bounds
        return max(start, end - 1 / self.timeline.fps)

    @property
    def _is_silent(self) -> bool:
        return self.is_muted or (self.timeline is not None and not self.timeline.sounds)

    def _add_view(self, view: VideoView) -> None:
        self._views.append(view)
        view.frame_shown.connect(self._update_notice)

    def _use_sound_of(self, timeline: Timeline | None) -> None:
        self._end_threads()
        self._sound = TimelineSound(timeline, earlier=self._sound) if timeline else None
        if timeline and timeline.sounds:
            sound_output.connect()  # The speaker's process is then ready before anyone waits for it.

    def _set_playing(self) -> None:
        take_focus(self.pause)
        sound_output.retry_now()
        self.is_playing = True
        self.playing_changed.emit(True)

    def _leave_range_unless_at(self, seconds: float) -> None:
        if self._range and not self._range.start <= seconds <= self._range.end:
            self._range = None

    def _move_to(self, seconds: float) -> None:
        """Time stands still there until `_carry_on`."""
        self._timer.stop()
        self._drop_stream()
        self.position = max(0, min(seconds, self.duration if self.timeline else math.inf))
        for view in self._views:
            view.jump_to(self.position)
        self._sound_problem = ""
        self._update_notice()
        self.position_changed.emit(self.position)

    def _carry_on(self) -> None:
        """If it is playing, starts the sound and the frames from the position."""
        self._scrub_timer.stop()
        if not self.is_playing:
            return
        if self._stream is None and self._sound:
            end = self._bounds[1]
            self._stream_start = self.position
            # A picture goes on in silence where its sound is shorter, or cannot be read.
            has_picture = self._longest_companion or (self.timeline and self.timeline.pictures)
            self._stream = SoundStream(
                self._sound.blocks(self.position, end, self.speed),
                is_muted=self._is_silent,
                least_seconds=(end - self.position) / self.speed if has_picture else 0,
            )
        for view in self._views:
            view.jump_to(self.position, self.speed)
        self._timer.start(0)

    def _tick(self) -> None:
        if (stream := self._stream) is None:
            return
        if not stream.is_started:
            if not all(view.is_ready_to_play for view in self._views):
                self._timer.start(round(_WAITING_TICK_SECONDS * 1000))
                return
            stream.start()
        if not self._is_silent:
            self._sound_notice.sound_is_wanted()
        is_over = stream.is_over
        if stream.problem != self._sound_problem:
            self._sound_problem = stream.problem
            self._update_notice()
        self.position = self._heard_position(stream)
        if is_over:
            self._finish()
            return
        for view in self._views:
            view.advance_to(min(self.position, self._last_shown_time))
        waits = (view.seconds_to_next_frame / self.speed for view in self._views)
        self._timer.start(max(1, math.ceil(min([_TICK_SECONDS, *waits]) * 1000)))
        if time.monotonic() - self._reported_at >= _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self.position_changed.emit(self.position)

    def _heard_position(self, stream: SoundStream) -> float:
        heard = self._stream_start + stream.clock.seconds * self.speed
        return max(self._stream_start, min(heard, self._bounds[1]))

    def _finish(self) -> None:
        self._drop_stream()
        if self._range and self._range.loops and self.duration and not self._sound_problem:
            self.seek(self._bounds[0])
        else:
            self.pause()
            self.ended.emit()

    def _update_notice(self) -> None:
        notice = f"Cannot play this. {self.problem}" if self.problem else self._sound_notice.text
        if notice != self.notice:
            self.notice = notice
            self.notice_changed.emit(notice)

    def _drop_stream(self) -> None:
        if self._stream:
            self._stream.stop()
        self._stream = None

    def _end_threads(self) -> None:
        self._drop_stream()
        if self._sound:
            self._sound.close()
