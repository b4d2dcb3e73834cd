"""Turning a timeline into a file. Each stream is copied if it need not change, or else encoded once."""

import contextlib
import functools
import logging
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import av

from mediastudio.errors import StudioError
from mediastudio.media.audio import is_deep
from mediastudio.media.formats import SOUND_FORMATS
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.media.sound_writer import SOUND_CODECS
from mediastudio.timeline import encoders
from mediastudio.timeline.chapters import ChapterSpan, chapter_spans
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.encoders import USUAL_QUALITY, VideoEncoder
from mediastudio.timeline.mixer import expected_duration, levelled, reported_sound
from mediastudio.timeline.model import SOUND_RATE, Timeline
from mediastudio.timeline.muxing import CannotCopy, Piece, StreamKind, mux
from mediastudio.timeline.overlays import check_fonts
from mediastudio.timeline.segments import Segment, SegmentCache, picture_key, segments_of, sound_key
from mediastudio.timeline.stream_copy import copied_pictures, copied_sounds

log = logging.getLogger(__name__)

VIDEO_EXTENSIONS = (".mp4", ".webm")
_FRAMES_AHEAD = 3
_MP3_RATES = (16_000, 22_050, 24_000, 32_000, 44_100, 48_000)
_MUXING_SHARE = 0.02  # Of the progress that is reported.
_SOUND_SHARE = 0.06  # Where the picture is encoded too.

# It takes a file's name and a way to write it, and returns its path.
_Fetch = Callable[[str, Callable[[Path], object]], Path]


@dataclass(frozen=True)
class Encoding:
    quality: int = USUAL_QUALITY  # From 1 to 100. Asking for another means that the picture is encoded.
    must_play_anywhere: bool = False  # A picture such as a phone's HEVC is encoded although it is unchanged.
    may_use_hardware: bool = False
    comment: str = ""  # It goes into the file's tags.
    bit_rate: int | None = None  # Of an MP3, which is then constant, or of AAC. In bits a second.


USUAL_ENCODING = Encoding()


class Rendered(NamedTuple):
    encoder: str  # The name of the picture's encoder. It is empty if there was no picture to encode.
    encoded_frames: int  # The others were copied, from the sources or from an earlier render.
    is_sound_copied: bool


def render(
    timeline: Timeline,
    target: Path,
    report: Report = unreported,
    encoding: Encoding = USUAL_ENCODING,
    cache: SegmentCache | None = None,
) -> Rendered:
    """The target's extension names the format. It blocks, and `report` is given the fraction done."""
    extension = target.suffix.lower()
    if extension in VIDEO_EXTENSIONS:
        if not timeline.pictures:
            raise StudioError("invalid_input", f"There is no picture to save as {extension}.")
        check_fonts(timeline)
    elif extension not in (*SOUND_FORMATS, ".m4b"):
        formats = ", ".join((*VIDEO_EXTENSIONS, *SOUND_FORMATS))
        raise StudioError("unsupported_format", f"Cannot save as {extension or 'that'}. Use {formats}.")
    elif not timeline.sounds:
        raise StudioError("no_sound", f"There is no sound to save as {extension}.")
    with _parts_in(cache, beside=target) as fetch:
        rendered = _Render(timeline, target, report, encoding, fetch, keeps_parts=cache is not None).run()
    report(1)
    return rendered


@contextlib.contextmanager
def _parts_in(cache: SegmentCache | None, beside: Path) -> Iterator[_Fetch]:
    if cache is not None:
        with cache.in_use() as fetch:
            yield fetch
        return
    with tempfile.TemporaryDirectory(dir=beside.parent, prefix=".parts-") as folder:

        def write_anew(name: str, write: Callable[[Path], object]) -> Path:
            write(path := Path(folder, name))
            return path

        yield write_anew


class _Render:
    def __init__(
        self,
        timeline: Timeline,
        target: Path,
        report: Report,
        encoding: Encoding,
        fetch: _Fetch,
        keeps_parts: bool,
    ) -> None:
        self._extension = target.suffix.lower()
        self._timeline = _with_sound_that_fits(timeline, self._extension)
        self._target = target
        self._report = report
        self._encoding = encoding
        self._fetch = fetch
        self._keeps_parts = keeps_parts
        self._has_picture = self._extension in VIDEO_EXTENSIONS
        self._compositor = Compositor(self._timeline)
        self._encoder_name = ""
        self._encoded_frames = 0

    def run(self) -> Rendered:
        timeline = self._timeline
        may_copy_sound = self._extension not in SOUND_CODECS
        copied: dict[StreamKind, list[Piece] | None] = {
            "picture": self._copied_pictures() if self._has_picture else [],
            "sound": copied_sounds(timeline, self._extension) if timeline.sounds and may_copy_sound else [],
        }
        if not self._has_picture and not copied["sound"]:
            self._write_sound(self._target, self._report, is_final=True)
            return Rendered(encoder="", encoded_frames=0, is_sound_copied=False)
        encoding_report = part_of(self._report, 1 / (1 - _MUXING_SHARE))
        sound_share = _SOUND_SHARE if copied["picture"] is None else 1
        sounds = pictures = None
        while True:
            # The sound comes first because it is quick, so a source that cannot be read is found early.
            if copied["sound"] is None:
                sounds = sounds or self._encoded_sound(lambda done: encoding_report(done * sound_share))
            if copied["picture"] is None:
                pictures = pictures or self._encoded_pictures(
                    lambda done: encoding_report(_SOUND_SHARE + done * (1 - _SOUND_SHARE))
                )
            first_share = 1 - _MUXING_SHARE if sounds or pictures else 0
            try:
                mux(
                    self._target,
                    pictures=pictures or copied["picture"] or [],
                    sounds=sounds or copied["sound"] or [],
                    duration=max(expected_duration(timeline), 0.001),
                    report=part_of(self._report, 1 / (1 - first_share), first_share / (1 - first_share)),
                    comment=self._encoding.comment,
                    chapters=self._chapters(),
                )
            except CannotCopy as refusal:
                if not copied[refusal.kind]:
                    raise
                copied[refusal.kind] = None
            else:
                return Rendered(self._encoder_name, self._encoded_frames, bool(copied["sound"]))

    def _chapters(self) -> list[ChapterSpan]:
        return chapter_spans(self._timeline.chapters, expected_duration(self._timeline))

    def _copied_pictures(self) -> list[Piece] | None:
        if self._encoding.quality != USUAL_QUALITY:
            return None
        return copied_pictures(self._compositor.schedule, self._extension, self._encoding.must_play_anywhere)

    def _encoded_sound(self, report: Report) -> list[Piece]:
        name = f"{sound_key(self._timeline, self._extension)}{self._extension}"
        return [Piece(self._fetch(name, lambda path: self._write_sound(path, report)), sound_track=1)]

    def _write_sound(self, target: Path, report: Report, is_final: bool = False) -> None:
        timeline = self._timeline
        if timeline.loudness is not None:
            timeline = levelled(timeline, part_of(report, 2)).timeline
            report = part_of(report, 2, 1)
        written = encoders.write_sound(
            target,
            reported_sound(timeline, report),
            rate=timeline.sound_rate,
            channels=timeline.channels,
            comment=self._encoding.comment,
            is_deep=self._extension == ".flac"
            and any(is_deep(clip.source, clip.track) for clip in timeline.sounds),
            bit_rate=self._encoding.bit_rate,
            is_final=is_final,
            chapters=self._chapters() if is_final else (),
        )
        if not written:
            raise StudioError(
                "no_sound", f"There is no sound in that part of {timeline.sounds[0].source.name}."
            )

    def _encoded_pictures(self, report: Report) -> list[Piece]:
        if hardware := self._hardware_encoder():
            try:
                return self._encoded_with(hardware, report)
            except av.FFmpegError as error:  # A chip takes only so many streams at once, from any program.
                log.warning("%s failed, so the picture is encoded in software: %s", hardware.name, error)
        return self._encoded_with(encoders.software_encoder(self._extension, self._encoding.quality), report)

    def _hardware_encoder(self) -> VideoEncoder | None:
        if not self._encoding.may_use_hardware or self._extension != ".mp4":
            return None
        size = self._timeline.size
        rate = self._timeline.frame_rate
        candidates = encoders.hardware_encoders(self._encoding.quality, size, rate)
        return next((each for each in candidates if encoders.really_opens(each, size, rate)), None)

    def _encoded_with(self, encoder: VideoEncoder, report: Report) -> list[Piece]:
        schedule = self._compositor.schedule
        self._encoder_name = encoder.name
        self._encoded_frames = 0
        pieces = []
        with self._compositor, ThreadPoolExecutor(1, thread_name_prefix="compositor") as drawing:
            for segment in segments_of(schedule) if self._keeps_parts else [Segment(0, schedule.frame_count)]:
                report(segment.first / schedule.frame_count)
                key = picture_key(schedule, segment, encoder) if self._keeps_parts else "picture"
                write = functools.partial(
                    encoders.write_pictures,
                    frames=self._frames(segment, drawing, report),
                    encoder=encoder,
                    size=self._timeline.size,
                    rate=self._timeline.frame_rate,
                )
                path = self._fetch(f"{key}{self._extension}", write)
                pieces.append(Piece(path, at=float(segment.first / self._timeline.frame_rate)))
        return pieces

    def _frames(
        self, segment: Segment, drawing: ThreadPoolExecutor, report: Report
    ) -> Iterator[av.VideoFrame]:
        """A few are drawn ahead in another thread, so that the encoder never waits for one."""
        ahead: deque[Future[av.VideoFrame]] = deque()
        for number in range(segment.first, segment.stop):
            for upcoming in range(number + len(ahead), min(number + _FRAMES_AHEAD, segment.stop)):
                ahead.append(drawing.submit(self._compositor.frame, upcoming))
            report(number / self._compositor.schedule.frame_count)
            self._encoded_frames += 1
            yield ahead.popleft().result()


def _with_sound_that_fits(timeline: Timeline, extension: str) -> Timeline:
    """Not every format takes every sample rate and number of channels."""
    rate = timeline.sound_rate
    most_channels = SOUND_CODECS[extension][2] if extension in SOUND_CODECS else 2
    allowed_rates = {
        ".mp3": _MP3_RATES,
        ".opus": (),
        ".webm": (),
        ".mp4": encoders.AAC_RATES,
        ".m4a": encoders.AAC_RATES,
        ".m4b": tuple(rate for rate in encoders.AAC_RATES if rate <= SOUND_RATE),
    }.get(extension, (rate,))
    return replace(
        timeline,
        sound_rate=rate if rate in allowed_rates else SOUND_RATE,
        channels=timeline.channels if timeline.channels <= most_channels else 2,
    )
