"""Choosing an encoder, and writing one stream with it."""

import functools
import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange
from av.video.stream import VideoStream

from mediastudio.media.audio import Samples
from mediastudio.media.sound_writer import writing_sound
from mediastudio.timeline.chapters import TAGGED_FORMATS, ChapterSpan, set_chapters, tag_chapters
from mediastudio.timeline.m4b import AacFormat, M4bWriter, write_m4b_comment
from mediastudio.timeline.model import Size
from mediastudio.timeline.planes import BT709, PIXEL_FORMAT, black_frame

log = logging.getLogger(__name__)

USUAL_QUALITY = 92
CONTAINERS = {".mp4": "mp4", ".m4a": "ipod", ".mp3": "mp3", ".webm": "webm"}  # By FFmpeg's names.
AAC_RATES = (8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000, 88_200, 96_000)
BITS_A_CHANNEL = 96_000  # In a second.
_X264_RATE_FACTOR = 18
_VP9_RATE_FACTOR = 28
_BITS_A_PIXEL = 0.2  # For a hardware encoder that has no setting for steady quality.
_QUALITY_STEP = 118  # FFmpeg counts `global_quality` in these.
# FFmpeg's manual calls the fast coder the better one at bit rates as high as ours.
_SOUND_ENCODERS = {
    ".mp4": ("aac", {"aac_coder": "fast"}),
    ".m4a": ("aac", {"aac_coder": "fast"}),
    ".m4b": ("aac", {"aac_coder": "fast"}),
    # A variable rate at LAME's usual quality. libsndfile takes three times as long for the same.
    ".mp3": ("libmp3lame", {"flags": "+qscale", "global_quality": str(4 * _QUALITY_STEP)}),
    ".webm": ("libopus", {}),
}


class VideoEncoder(NamedTuple):
    name: str
    options: tuple[tuple[str, str], ...]
    is_hardware: bool = False


def software_encoder(extension: str, quality: int) -> VideoEncoder:
    """`quality` runs from 1 to 100."""
    if extension == ".webm":
        options = {"crf": _rate_factor(_VP9_RATE_FACTOR, quality), "b": "0", "cpu-used": "5", "row-mt": "1"}
        return VideoEncoder("libvpx-vp9", tuple(options.items()))
    options = {
        "crf": _rate_factor(_X264_RATE_FACTOR, quality),
        "preset": "veryfast",
        "profile": "high",
        "x264-params": "stitchable=1",  # Every segment then has the same headers, so they can be joined.
    }
    return VideoEncoder("libx264", tuple(options.items()))


def hardware_encoders(quality: int, size: Size, rate: Fraction) -> list[VideoEncoder]:
    """The H.264 encoders to try. They use no reordered frames, which not every chip can make."""
    factor = _rate_factor(_X264_RATE_FACTOR + 2, quality)
    bits = round(size[0] * size[1] * rate * _BITS_A_PIXEL * 2 ** ((quality - USUAL_QUALITY) / 18))
    options_by_name = {
        "h264_nvenc": {"preset": "p5", "rc": "vbr", "cq": factor, "b": "0"},
        "h264_videotoolbox": {"b": str(bits)},
        "h264_amf": {"rc": "cqp", "qp_i": factor, "qp_p": factor},
    }
    return [
        VideoEncoder(name, tuple((options | {"profile": "high", "bf": "0"}).items()), is_hardware=True)
        for name, options in options_by_name.items()
        if name in av.codecs_available
    ]


@functools.cache
def really_opens(encoder: VideoEncoder, size: Size, rate: Fraction) -> bool:
    """FFmpeg lists a hardware encoder whether or not this computer has the chip, its driver and room."""
    try:
        context = av.CodecContext.create(encoder.name, "w")
        assert isinstance(context, av.VideoCodecContext)
        context.options = dict(encoder.options)
        _describe(context, size, rate)
        frame = black_frame(size)
        frame.pts = 0
        return bool(context.encode(frame) + context.encode(None))
    except (av.FFmpegError, ValueError) as error:
        log.debug("The encoder %s does not open: %s", encoder.name, error)
        return False


def write_pictures(
    target: Path, frames: Iterable[av.VideoFrame], encoder: VideoEncoder, size: Size, rate: Fraction
) -> None:
    with open_output(target) as container:
        stream = container.add_stream(encoder.name, rate=rate, options=dict(encoder.options))
        assert isinstance(stream, VideoStream)
        _describe(stream.codec_context, size, rate)
        for number, frame in enumerate(frames):
            frame.pts = number
            frame.time_base = 1 / rate
            frame.duration = 1
            frame.pict_type = PictureType.NONE  # Or the encoder would repeat the source's choices.
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def write_sound(
    target: Path,
    blocks: Iterable[Samples],
    rate: int,
    channels: int,
    comment: str = "",
    is_deep: bool = False,
    bit_rate: int | None = None,
    is_final: bool = False,
    chapters: Sequence[ChapterSpan] = (),
) -> int:
    """Returns the number of samples. `is_deep` asks for 24 bits, which FLAC can hold."""
    extension = target.suffix.lower()
    written = 0
    if extension == ".m4b":
        written = _write_m4b(target, blocks, rate, channels, bit_rate, chapters)
        if written and comment:
            write_m4b_comment(target, comment)
    elif extension in _SOUND_ENCODERS:
        with open_output(target, comment, is_final, chapters) as container:
            written = _encode_sound(container, blocks, extension, rate, channels, bit_rate)
    else:
        with writing_sound(target, rate, channels, codec="PCM_24" if is_deep else "") as file:
            if comment:
                file.comment = comment
            for block in blocks:
                file.write(np.clip(block, -1, 1))
                written += len(block)
    if written and extension in TAGGED_FORMATS:
        tag_chapters(target, chapters)
    return written


def _encode_sound(
    container: OutputContainer,
    blocks: Iterable[Samples],
    extension: str,
    rate: int,
    channels: int,
    bit_rate: int | None,
) -> int:
    name, options = _SOUND_ENCODERS[extension]
    if bit_rate and "global_quality" in options:
        options = {}
    stream = container.add_stream(name, rate=rate, options=dict(options), layout=_layout(channels))
    assert isinstance(stream, av.AudioStream)
    if "global_quality" not in options:
        stream.bit_rate = bit_rate or _usual_bit_rate(rate, channels)
    written = 0
    for frame in _sound_frames(blocks, rate, channels):
        written += frame.samples
        container.mux(stream.encode(frame))
    container.mux(stream.encode(None))
    return written


def _write_m4b(
    target: Path,
    blocks: Iterable[Samples],
    rate: int,
    channels: int,
    bit_rate: int | None,
    chapters: Sequence[ChapterSpan],
) -> int:
    name, options = _SOUND_ENCODERS[".m4b"]
    encoder = av.CodecContext.create(name, "w")
    assert isinstance(encoder, av.AudioCodecContext)
    encoder.options = dict(options)
    encoder.sample_rate = rate
    encoder.layout = _layout(channels)
    encoder.format = "fltp"
    encoder.bit_rate = bit_rate or _usual_bit_rate(rate, channels)
    encoder.open()
    written = 0
    with target.open("wb") as file:
        writer = M4bWriter(file, AacFormat(rate, channels, configuration=encoder.extradata or b""))
        for frame in itertools.chain(_sound_frames(blocks, rate, channels), [None]):
            written += frame.samples if frame else 0
            for packet in encoder.encode(frame):
                writer.add(bytes(packet))
        writer.finish(written, chapters)
    return written


def _sound_frames(blocks: Iterable[Samples], rate: int, channels: int) -> Iterator[av.AudioFrame]:
    done = 0
    for block in itertools.filterfalse(lambda block: not len(block), blocks):
        samples = np.ascontiguousarray(block).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(samples, format="flt", layout=_layout(channels))
        frame.rate = rate
        frame.pts = done
        frame.time_base = Fraction(1, rate)
        done += len(block)
        yield frame


def _layout(channels: int) -> str:
    return "mono" if channels == 1 else "stereo"


def _usual_bit_rate(rate: int, channels: int) -> int:
    return min(BITS_A_CHANNEL, 4 * rate) * channels


def open_output(
    target: Path, comment: str = "", is_final: bool = False, chapters: Sequence[ChapterSpan] = ()
) -> OutputContainer:
    extension = target.suffix.lower()
    name = CONTAINERS[extension]
    # With the index at the front, playback starts before a download ends. Moving it copies the whole file.
    options = {"movflags": "+faststart"} if is_final and name in ("mp4", "ipod") else {}
    container = av.open(f"file:{target}", "w", format=name, options=options)
    if comment:
        container.metadata["comment"] = comment
    if extension not in TAGGED_FORMATS:
        set_chapters(container, chapters)
    return container


def _describe(context: av.VideoCodecContext, size: Size, rate: Fraction) -> None:
    # 4:2:0 is what phones and browsers decode. Without the tags they guess the colours.
    context.width = size[0]
    context.height = size[1]
    context.pix_fmt = PIXEL_FORMAT
    context.time_base = 1 / rate
    context.framerate = rate
    context.color_primaries = BT709
    context.color_trc = BT709
    context.colorspace = BT709
    context.color_range = ColorRange.MPEG
    context.thread_type = "FRAME"


def _rate_factor(usual: int, quality: int) -> str:
    return str(round(usual + (USUAL_QUALITY - quality) / 3))
