"""Reading a video's frames, each with the time for which it is on show."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.video.stream import VideoStream
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.containers import (
    ASSUMED_FRAME_SECONDS,
    TrackClock,
    can_seek,
    decoded,
    demuxer_of,
    headers_of,
    moving_picture,
    open_media,
    start_of,
    true_length,
)
from mediastudio.media.filters import FilterChain, shape_of
from mediastudio.media.images import check_pixels
from mediastudio.media.upright import Upright

POSTER_PATIENCE = 60  # Frames.
SOUND_OVERHANG = 0.1  # Seconds. Sound that outlasts the picture by less is only an encoder's padding.
HIGHEST_FRAME_RATE = 60
_ROUNDING = 0.001  # A player gives a frame's time in whole milliseconds.
_UNSKIPPED_SECONDS = 0.1  # The deinterlacer looks at the frame before the wanted one.
_SEEK_RETREATS = (0, 2, 15, math.inf)  # Seconds before the wanted time.
_NTSC_RATES = (24_000 / 1001, 30_000 / 1001, 60_000 / 1001)


class _Decoded(NamedTuple):
    time: float
    frame: av.VideoFrame
    upright: Upright


class ShownFrame(NamedTuple):
    frame: av.VideoFrame
    until: float  # When the next takes its place.
    upright: Upright

    def picture(self, longest_side: float = math.inf) -> Image.Image:
        return self.upright.picture(self.frame, longest_side)


def frame_at(path: Path, seconds: float) -> Image.Image:
    """The frame on show at that time, upright."""
    return _last_of(shown_frames(path, seconds, wanted=lambda: seconds), seconds, path).picture()


def poster(path: Path, seconds: float, longest_side: int) -> Image.Image:
    """A small frame from near that time. Key frames can be far apart, and it does not decode all the way."""
    nearby = itertools.islice(shown_frames(path, seconds), POSTER_PATIENCE)
    return _last_of(nearby, seconds, path).picture(longest_side)


def frame_rate(path: Path) -> float:
    """A steady rate that loses nothing of a variable one, up to 60."""
    rates = headers_of(path).frame_rates
    # WebM from a browser claims 1,000, which is only the tick of its clock.
    rate = float(max((rate for rate in rates if rate and rate <= 240), default=30))
    ntsc_rate = next((usual for usual in _NTSC_RATES if abs(rate - usual) < 0.005), None)
    return ntsc_rate or max(1, min(HIGHEST_FRAME_RATE, round(rate)))


def shown_frames(
    path: Path, start: float, threaded: bool = False, wanted: Callable[[], float] = lambda: 0
) -> Iterator[ShownFrame]:
    """From the key frame before `start`. Threads decode more frames a second, and the first one later.

    `wanted` gives the time that the caller is heading for. Frames well before it may be left out.
    """
    # Without an index a seek can fail or overshoot. Reading from the top is always exact, but slow.
    for place in dict.fromkeys(max(0, start - back) for back in _SEEK_RETREATS):
        frames = _deinterlaced(_frames_from(path, place, threaded, wanted))
        first = next(frames, None)
        if first is not None and first.time <= start + _ROUNDING:
            break
    if first is None:
        return
    time, frame, upright = first
    for later, following, _ in frames:
        yield ShownFrame(frame, later, upright)
        time = later
        frame = following
    until = time + _seconds_of(frame)
    # A screen recording has no frames while nothing moves, though the voice goes on.
    length = true_length(path) or 0
    yield ShownFrame(frame, length if length > until + SOUND_OVERHANG else until, upright)


def _frames_from(path: Path, start: float, threaded: bool, wanted: Callable[[], float]) -> Iterator[_Decoded]:
    with open_media(path) as container:
        if (video := moving_picture(container)) is None:
            return
        check_pixels(path.name, video.width * video.height)
        if start and not can_seek(path, container):
            return
        if threaded:
            video.thread_type = "AUTO"
        clock = TrackClock(container)
        upright = None
        try:
            if start:
                container.seek(round((start_of(container) + start) * av.time_base))
        except av.FFmpegError:
            return
        for frame in decoded(container, video, _FrameSkipper(container, video, wanted).consider):
            if start and upright is None and frame.pts is None:
                return  # A bare stream of frames has no times, so nothing says where the seek has led.
            upright = upright or Upright(video, frame)
            stated = None if frame.pts is None else frame.time
            yield _Decoded(clock.place(stated, _seconds_of(frame)), frame, upright)


class _FrameSkipper:
    """Tells the decoder to pass over frames that are not wanted, and that no other frame is built on."""

    def __init__(self, container: InputContainer, video: VideoStream, wanted: Callable[[], float]) -> None:
        self._decoder = video.codec_context
        self._wanted = wanted
        self._origin = start_of(container)
        self._tick = float(video.time_base or 0)
        self._latest = -math.inf
        has_true_times = demuxer_of(container) in ("mov", "matroska")
        self._is_safe = has_true_times and self._decoder.name in ("h264", "hevc")

    def consider(self, packet: "av.Packet[Any]") -> None:
        """A frame is surely not wanted once a later one, which is itself too early, has gone before it."""
        if not self._is_safe:
            return
        time = math.inf if packet.pts is None else packet.pts * self._tick - self._origin
        is_passed = time < self._latest < self._wanted() - _UNSKIPPED_SECONDS
        self._decoder.skip_frame = "NONREF" if is_passed else "DEFAULT"
        self._latest = max(self._latest, time)


def _deinterlaced(frames: Iterator[_Decoded]) -> Iterator[_Decoded]:
    """A frame whose two fields were taken at different moments shows combs wherever something moves."""
    for each in frames:
        if not each.frame.interlaced_frame:
            yield each
            continue
        for _, run in itertools.groupby(itertools.chain([each], frames), lambda one: shape_of(one.frame)):
            yield from _through_deinterlacer(run)


def _through_deinterlacer(frames: Iterator[_Decoded]) -> Iterator[_Decoded]:
    first = next(frames)
    chain = FilterChain(first.frame, ["bwdif=mode=send_frame:deint=interlaced"])
    waiting: deque[_Decoded] = deque()  # The filter holds a frame back until it has seen the next.
    for each in itertools.chain([first], frames, [None]):
        if each is not None:
            waiting.append(each)
        for frame in chain.push(each.frame if each else None):
            original = waiting.popleft()
            frame.time_base = original.frame.time_base
            frame.duration = original.frame.duration
            yield original._replace(frame=frame)


def _seconds_of(frame: av.VideoFrame) -> float:
    return float((frame.duration or 0) * (frame.time_base or 0)) or ASSUMED_FRAME_SECONDS


def _last_of(frames: Iterable[ShownFrame], seconds: float, path: Path) -> ShownFrame:
    found = None
    for found in frames:
        if found.until > seconds + _ROUNDING:
            break
    if found is None:
        raise StudioError("unreadable_file", f"{path.name} holds no frames.")
    return found
