"""Reading frames from video, and writing video that plays anywhere."""

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples, sound_between
from mediastudio.media.changes import UNCHANGED
from mediastudio.media.containers import (
    ASSUMED_FRAME_SECONDS,
    TrackClock,
    decoded,
    moving_picture,
    open_media,
    start_of,
    true_length,
)
from mediastudio.media.images import check_pixels
from mediastudio.media.upright import Upright

SOUND_RATE = 48_000
POSTER_PATIENCE = 60  # Frames.
_ROUNDING = 0.001  # A player gives a frame's time in whole milliseconds.
_SEEK_RETREATS = (0, 2, 15, math.inf)  # Seconds before the wanted time.
_BT709 = 1  # FFmpeg's number for these primaries, this transfer curve and this matrix alike.
_SOUND_OVERHANG = 0.1  # Seconds. Sound that outlasts the picture by less is only an encoder's padding.
# Each with its rate factor at the usual quality.
_CODECS = {
    ".mp4": ("libx264", 18, {"preset": "veryfast", "profile": "high"}, "aac"),
    ".webm": ("libvpx-vp9", 28, {"b": "0", "cpu-used": "5", "row-mt": "1"}, "libopus"),
}


class _Shown(NamedTuple):
    frame: av.VideoFrame
    until: float  # When the next takes its place.
    upright: Upright

    def picture(self, longest_side: float = math.inf) -> Image.Image:
        return self.upright.picture(self.frame, longest_side)


def frame_at(path: Path, seconds: float) -> Image.Image:
    """The frame on show at that time, upright."""
    return _last_of(_timed_frames(path, seconds), seconds, path).picture()


def poster(path: Path, seconds: float, longest_side: int) -> Image.Image:
    """A small frame from near that time. Key frames can be far apart, and it does not decode all the way."""
    nearby = itertools.islice(_timed_frames(path, seconds), POSTER_PATIENCE)
    return _last_of(nearby, seconds, path).picture(longest_side)


def frames_at_rate(path: Path, fps: float, start: float = 0, end: float = math.inf) -> Iterator[Image.Image]:
    """Upright frames at a steady rate, whatever the rate of the file."""
    count = 0
    for shown in _timed_frames(path, start):
        picture = None
        until = min(shown.until, end)
        while (count == 0 and shown.until > start + _ROUNDING) or start + (count + 0.5) / fps < until:
            yield (picture := picture or shown.picture())
            count += 1
        if count and shown.until >= end:
            return


def frame_rate(path: Path) -> int:
    """A steady rate that loses nothing of a variable one, up to 60."""
    with open_media(path) as container:
        video = moving_picture(container)
        rates = (video.average_rate, video.guessed_rate) if video else ()
        # WebM from a browser claims 1,000, which is only the tick of its clock.
        return max(1, min(60, round(max((rate for rate in rates if rate and rate <= 240), default=30))))


def write_video(
    target: Path,
    frames: Iterable[Image.Image],
    fps: int,
    sound: Path | None = None,
    sound_start: float = 0,
    quality: int = UNCHANGED.quality,
    sound_track: int | None = None,
) -> None:
    """Encodes `frames` as H.264 MP4, or WebM by extension. The sound is cut or padded to their length."""
    video_codec, rate_factor, options, sound_codec = _CODECS[target.suffix.lower()]
    options = {**options, "crf": str(round(rate_factor + (UNCHANGED.quality - quality) / 3))}
    pictures = iter(frames)
    if (first := next(pictures, None)) is None:
        raise StudioError("unreadable_file", "There are no frames in that part of the video.")
    # With the index at the front, playback starts before the download ends.
    muxing = {"movflags": "+faststart"} if video_codec == "libx264" else {}
    with av.open(f"file:{target}", "w", options=muxing) as container:
        video = container.add_stream(video_codec, rate=fps, options=options)
        assert isinstance(video, VideoStream)
        _describe(video, first.size)
        track = None
        if sound:
            block = SOUND_RATE // fps
            blocks = sound_between(sound, SOUND_RATE, 2, sound_start, block=block, track=sound_track)
            track = _SoundEncoder(container, sound_codec, blocks, block)
        reformatter = VideoReformatter()
        for index, picture in enumerate(itertools.chain([first], pictures)):
            frame = _to_yuv(reformatter, picture, video)
            frame.pts = index
            frame.time_base = Fraction(1, fps)
            container.mux(video.encode(frame))
            if track:
                track.write_until((index + 1) * SOUND_RATE // fps)
        container.mux(video.encode(None))
        if track:
            track.finish()


def _timed_frames(path: Path, start: float) -> Iterator[_Shown]:
    """From the key frame before `start`."""
    # Without an index a seek can fail or overshoot. Reading from the top is always exact, but slow.
    for place in dict.fromkeys(max(0, start - back) for back in _SEEK_RETREATS):
        frames = _frames_from(path, place)
        first = next(frames, None)
        if first is not None and first[0] <= start + _ROUNDING:
            break
    if first is None:
        return
    time, frame, upright = first
    for later, following, _ in frames:
        yield _Shown(frame, later, upright)
        time = later
        frame = following
    until = time + _seconds_of(frame)
    # A screen recording has no frames while nothing moves, though the voice goes on.
    length = true_length(path) or 0
    yield _Shown(frame, length if length > until + _SOUND_OVERHANG else until, upright)


def _frames_from(path: Path, start: float) -> Iterator[tuple[float, av.VideoFrame, Upright]]:
    with open_media(path) as container:
        if (video := moving_picture(container)) is None:
            return
        check_pixels(path.name, video.width * video.height)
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
            yield clock.place(stated, _seconds_of(frame)), frame, upright


def _seconds_of(frame: av.VideoFrame) -> float:
    return float((frame.duration or 0) * (frame.time_base or 0)) or ASSUMED_FRAME_SECONDS


def _last_of(frames: Iterable[_Shown], seconds: float, path: Path) -> _Shown:
    found = None
    for found in frames:
        if found.until > seconds + _ROUNDING:
            break
    if found is None:
        raise StudioError("unreadable_file", f"{path.name} holds no frames.")
    return found


def _describe(video: VideoStream, size: tuple[int, int]) -> None:
    # Even sides and 4:2:0 are what phones and browsers decode. Without the tags they guess the colours.
    video.width, video.height = (max(2, side - side % 2) for side in size)
    video.pix_fmt = "yuv420p"
    context = video.codec_context
    context.color_primaries = context.color_trc = context.colorspace = _BT709
    context.color_range = ColorRange.MPEG
    context.thread_type = "FRAME"


def _to_yuv(reformatter: VideoReformatter, picture: Image.Image, video: VideoStream) -> av.VideoFrame:
    return reformatter.reformat(
        av.VideoFrame.from_ndarray(np.asarray(picture), format="rgb24"),
        video.width,
        video.height,
        "yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
    )


class _SoundEncoder:
    """Written in step with the frames, so that the muxer holds neither in memory."""

    def __init__(self, container: OutputContainer, codec: str, blocks: Iterator[Samples], block: int) -> None:
        stream = container.add_stream(codec, rate=SOUND_RATE, layout="stereo")
        assert isinstance(stream, AudioStream)
        stream.bit_rate = 160_000
        self._container = container
        self._stream = stream
        silence: Iterator[Samples] = itertools.repeat(np.zeros((block, 2), np.float32))
        self._blocks = itertools.chain(blocks, silence)
        self._written = 0

    def write_until(self, sample: int) -> None:
        while self._written < sample:
            block = next(self._blocks)
            frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), format="flt", layout="stereo")
            frame.rate = SOUND_RATE
            frame.pts = self._written
            frame.time_base = Fraction(1, SOUND_RATE)
            self._container.mux(self._stream.encode(frame))
            self._written += len(block)

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))
