"""Reading frames from video, and writing video that plays anywhere."""

import itertools
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.audio import Samples, decode_sound
from mediastudio.media.containers import moving_picture, open_media

SOUND_RATE = 48_000
_BT709 = 1  # FFmpeg's number for these primaries, this transfer curve and this matrix alike.
_CODECS = {
    ".mp4": ("libx264", {"crf": "18", "preset": "veryfast", "profile": "high"}, "aac"),
    ".webm": ("libvpx-vp9", {"crf": "28", "b": "0", "cpu-used": "5", "row-mt": "1"}, "libopus"),
}


def frame_at(path: Path, fraction: float) -> Image.Image:
    """The frame `fraction` of the way through, upright."""
    with open_media(path) as container:
        video = moving_picture(container)
        wanted = int((container.duration or 0) * fraction)
        container.seek(wanted)
        found = None
        for found in container.decode(video) if video else ():
            if (found.time or 0) * av.time_base >= wanted:
                break
        if found is None:
            raise StudioError("unreadable_file", f"{path.name} holds no frames.")
        return _upright(found)


def frames_at_rate(path: Path, fps: float) -> Iterator[Image.Image]:
    """Upright frames at a steady rate, whatever the rate of the file."""
    with open_media(path) as container:
        video = moving_picture(container)
        count = 0
        for frame in container.decode(video) if video else ():
            picture = None
            ends = (frame.time or 0) + float((frame.duration or 0) * (frame.time_base or 0))
            while count == 0 or (count + 0.5) / fps < ends:
                yield (picture := picture or _upright(frame))
                count += 1


def write_video(target: Path, frames: Iterable[Image.Image], fps: int, sound: Path | None = None) -> None:
    """Encodes `frames` as H.264 MP4, or WebM by extension. The sound is cut or padded to their length."""
    video_codec, options, sound_codec = _CODECS[target.suffix.lower()]
    pictures = iter(frames)
    first = next(pictures)
    # With the index at the front, playback starts before the download ends.
    muxing = {"movflags": "+faststart"} if video_codec == "libx264" else {}
    with av.open(f"file:{target}", "w", options=muxing) as container:
        video = container.add_stream(video_codec, rate=fps, options=options)
        assert isinstance(video, VideoStream)
        _describe(video, first.size)
        track = _SoundTrack(container, sound_codec, sound, SOUND_RATE // fps) if sound else None
        reformatter = VideoReformatter()
        for index, picture in enumerate(itertools.chain([first], pictures)):
            frame = _to_yuv(reformatter, picture, video)
            frame.pts, frame.time_base = index, Fraction(1, fps)
            container.mux(video.encode(frame))
            if track:
                track.write_until((index + 1) * SOUND_RATE // fps)
        container.mux(video.encode(None))
        if track:
            track.finish()


def _upright(frame: av.VideoFrame) -> Image.Image:
    return Image.fromarray(frame.to_ndarray(format="rgb24")).rotate(frame.rotation, expand=True)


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


class _SoundTrack:
    """Written in step with the frames, so that the muxer holds neither in memory."""

    def __init__(self, container: OutputContainer, codec: str, source: Path, block: int) -> None:
        stream = container.add_stream(codec, rate=SOUND_RATE, layout="stereo")
        assert isinstance(stream, AudioStream)
        stream.bit_rate = 160_000
        self._container, self._stream = container, stream
        silence: Iterator[Samples] = itertools.repeat(np.zeros((block, 2), np.float32))
        self._blocks = itertools.chain(decode_sound(source, SOUND_RATE, 2, block), silence)
        self._written = 0

    def write_until(self, sample: int) -> None:
        while self._written < sample:
            block = next(self._blocks)
            frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), format="flt", layout="stereo")
            frame.rate, frame.pts, frame.time_base = SOUND_RATE, self._written, Fraction(1, SOUND_RATE)
            self._container.mux(self._stream.encode(frame))
            self._written += len(block)

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))
