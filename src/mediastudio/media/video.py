"""Reading a video's frames, each with the time for which it is on show."""

import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import av
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.containers import (
    ASSUMED_FRAME_SECONDS,
    TrackClock,
    can_seek,
    decoded,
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
    return _last_of(shown_frames(path, seconds), seconds, path).picture()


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


def shown_frames(path: Path, start: float, threaded: bool = False) -> Iterator[ShownFrame]:
    """From the key frame before `start`. Threads decode more frames a second, and the first one later."""
    # Without an index a seek can fail or overshoot. Reading from the top is always exact, but slow.
    for place in dict.fromkeys(max(0, start - back) for back in _SEEK_RETREATS):
        frames = _deinterlaced(_frames_from(path, place, threaded))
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


def _frames_from(path: Path, start: float, threaded: bool) -> Iterator[_Decoded]:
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
        for frame in decoded(container, video):
            if start and upright is None and frame.pts is None:
                return  # A bare stream of frames has no times, so nothing says where the seek has led.
            upright = upright or Upright(video, frame)
            stated = None if frame.pts is None else frame.time
            yield _Decoded(clock.place(stated, _seconds_of(frame)), frame, upright)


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
