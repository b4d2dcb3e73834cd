"""Opening sound and video files."""

import errno
import functools
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.format import ContainerFormat, Flags
from av.stream import Discard, Disposition
from av.video.stream import VideoStream

from mediastudio.errors import StudioError
from mediastudio.media.language_tags import short_code
from mediastudio.media.mp3_summary import Mp3Summary, mp3_summary
from mediastudio.media.tracks import SoundTrack

# FFmpeg opens every further file or link through a protocol, and no protocol has this name.
_NO_PROTOCOL = "none"
# These demuxers hold no recording of their own. They are not even run.
_PLAYLISTS = ("concat", "dash", "hls", "imf", "sdp", "vobsub", "webm_dash_manifest")
_SCRIPTS = ("avisynth", "sbg", "vapoursynth")
_TEXT_ART = ("adf", "bin", "idf", "tty", "xbin")
_PICTURES = ("apng", "gif", "ico", "image2pipe", "jpegxl_anim")  # As is each whose name ends in `_pipe`.
# Any other guesses its length from the bit rate, or may have written it before the end was known.
_STATES_ITS_LENGTH = ("aiff", "avi", "flac", "matroska", "mov", "mxf", "ogg", "w64")
_CLOCK_RESET = 1  # The seconds by which a clock must go back to count as reset, not as frames out of order.
_LONGEST_TITLE = 60
ASSUMED_FRAME_SECONDS = 1 / 30  # For a video that does not say.
_PADDING = 0.1  # The seconds by which an encoder's packets may outlast the sound in them.
_TAGGED_END = re.compile(r"(\d+):(\d+):(\d+(?:\.\d+)?)")
_FILES_REMEMBERED = 512

T = TypeVar("T")


class FileVersion(NamedTuple):
    """It differs once the file has been changed or replaced."""

    path: Path
    size: int
    modified: int
    inode: int


def version_of(path: Path) -> FileVersion:
    status = path.stat()
    return FileVersion(path=path, size=status.st_size, modified=status.st_mtime_ns, inode=status.st_ino)


def once_per_file(read: Callable[[Path], T]) -> Callable[[Path], T]:
    """Opening a long recording reads its whole index, and a timeline asks about one source many times."""
    remembered = functools.lru_cache(_FILES_REMEMBERED)(lambda version: read(version.path))
    return functools.wraps(read)(lambda path: remembered(version_of(path)))


class _Nameless:
    """FFmpeg weighs a file's extension, and takes a name such as `50%d.png` for a row of pictures."""

    def __init__(self, file: BinaryIO) -> None:
        self.read = file.read
        self.tell = file.tell
        self._file = file

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError:  # A damaged index points anywhere, and FFmpeg copes once it is told.
            return -errno.EINVAL


@functools.cache
def _recording_demuxers() -> str:
    """All that this FFmpeg has for sound and video in one file."""
    names = set(av.formats_available) - {*_PLAYLISTS, *_SCRIPTS, *_TEXT_ART, *_PICTURES}
    formats = {name: ContainerFormat(name) for name in names if not name.endswith("_pipe")}
    return ",".join(name for name, each in formats.items() if each.is_input and not each.no_file)


@contextmanager
def open_media(path: Path, for_sound: bool = False) -> Iterator[InputContainer]:
    """FFmpeg is given this one open file, and can open nothing else."""
    options = {"format_whitelist": _recording_demuxers(), "protocol_whitelist": _NO_PROTOCOL}
    # FFmpeg decodes a picture as it opens a video. Only in this format does no time depend on that.
    if for_sound and headers_of(path).demuxer == "mov":
        options["skip_frame"] = "all"
    with path.open("rb") as file:
        if file.read(12).endswith(b"WAVE"):
            options["max_probe_packets"] = "2"  # Or FFmpeg spends 15 ms looking for another codec inside.
        file.seek(0)
        try:
            with av.open(_Nameless(file), "r", options=options, metadata_errors="replace") as container:
                yield container
        except av.FFmpegError as error:
            # FFmpeg also reports damage as "input/output error" and "operation not permitted".
            if error.errno == errno.ENOSPC:
                raise
            message = f"{path.name} is not a sound or video file, or is damaged ({error.strerror})."
            raise StudioError("unreadable_file", message) from error


def demuxer_of(container: InputContainer) -> str:
    return container.format.name.partition(",")[0]


def moving_picture(container: InputContainer) -> VideoStream | None:
    """The video track, if there is one. A song's cover art does not count."""
    tracks = (s for s in container.streams.video if Disposition.attached_pic not in s.disposition)
    return next((track for track in tracks if track.codec_context), None)


def sound_tracks(container: InputContainer) -> list[SoundTrack]:
    """Those that can be decoded. A phone's spatial sound cannot, and comes with a plain track."""
    return [
        SoundTrack(
            number=number,
            title=_title_of(stream),
            language=short_code(stream.language),
            is_default=Disposition.default in stream.disposition,
        )
        for number, stream in enumerate(container.streams.audio, 1)
        if stream.codec_context and stream.rate and stream.channels
    ]


def tracks_of(path: Path) -> list[SoundTrack]:
    return headers_of(path).sound_tracks


def _title_of(stream: AudioStream) -> str:
    """It is a stranger's text that goes into messages, so it is kept short and on one line."""
    title = stream.metadata.get("title") or stream.metadata.get("name") or ""
    printable = "".join(letter if letter.isprintable() else " " for letter in title[:_LONGEST_TITLE])
    return " ".join(printable.split())


def sound_stream(container: InputContainer, track: SoundTrack) -> AudioStream:
    return container.streams.audio[track.number - 1]


def first_sound_stream(container: InputContainer) -> AudioStream | None:
    """For formats that hold only one. Whatever listens to a file goes through `media.audio`."""
    tracks = sound_tracks(container)
    return sound_stream(container, tracks[0]) if tracks else None


def decoded(
    container: InputContainer,
    track: AudioStream | VideoStream,
    before_decoding: Callable[["av.Packet[Any]"], None] = lambda _packet: None,
) -> Iterator[Any]:
    """A track's frames. As in a player, a bad packet is passed over, such as a tag between joined MP3s."""
    for stream in container.streams:
        if stream.index != track.index:
            stream.discard = Discard.all  # So that hearing a large video does not read its pictures.
    for packet in container.demux(track):
        if packet.size:  # Theora repeats a frame with an empty one, which would end the decoding.
            before_decoding(packet)
            with suppress(av.InvalidDataError):
                yield from track.decode(packet)
    with suppress(av.InvalidDataError):
        for frame in track.decode(None):
            frame.time_base = track.time_base
            yield frame


class TrackClock:
    """Gives a track's packets or frames times that run on, though the file's own are missing or reset."""

    def __init__(self, container: InputContainer) -> None:
        self.end = 0.0  # The seconds from the start of the file to the end of all that has been placed.
        self._offset = -start_of(container)
        # Broadcast and disc formats can be joined end to end, and each piece then has a clock of its own.
        self._may_reset = Flags.ts_discont in Flags(container.format.flags)

    def place(self, stated: float | None, duration: float) -> float:
        if stated is not None and self._may_reset and stated + self._offset < self.end - _CLOCK_RESET:
            self._offset = self.end - stated
        time = self.end if stated is None else stated + self._offset
        self.end = max(self.end, time + duration)
        return time


def start_of(container: InputContainer) -> float:
    """Where its clock starts. A recording of a stream seldom starts at 0."""
    return (container.start_time or 0) / av.time_base


def stated_length(container: InputContainer) -> float | None:
    return container.duration / av.time_base if container.duration and container.duration > 0 else None


def measured_length(path: Path) -> float:
    """The seconds that its packets cover, whatever its header says. Nothing is decoded."""
    with open_media(path) as container:
        return _measure(container)


class SoundFormat(NamedTuple):
    codec: str
    rate: int
    channels: int
    headers: bytes


class Headers(NamedTuple):
    """What a file states about itself. Opening a video decodes a frame, so all of it is read at once."""

    demuxer: str
    brand: str
    has_picture: bool
    start: float
    length: float | None
    picture_end: float | None  # Counted from `start`.
    frame_rates: tuple[Fraction | None, ...]
    sound_tracks: list[SoundTrack]
    sound_formats: dict[int, SoundFormat]  # By a track's number.
    mp3_summary: Mp3Summary | None

    @property
    def is_indexed(self) -> bool:
        """Only these formats state every packet's time, and keep a codec's headers apart from its packets."""
        return self.demuxer in ("mov", "matroska")


@once_per_file
def headers_of(path: Path) -> Headers:
    with open_media(path) as container:
        video = moving_picture(container)
        tracks = sound_tracks(container)
        first_packet = next(container.demux(audio=0), None) if demuxer_of(container) == "mp3" else None
        return Headers(
            demuxer=demuxer_of(container),
            brand=container.metadata.get("major_brand", "").strip(),
            has_picture=video is not None,
            start=start_of(container),
            length=stated_length(container),
            picture_end=_end_of(video, container) if video else None,
            frame_rates=(video.average_rate, video.guessed_rate) if video else (),
            sound_tracks=tracks,
            sound_formats={track.number: _format_of(sound_stream(container, track)) for track in tracks},
            mp3_summary=mp3_summary(path, first_packet.pos or 0) if first_packet else None,
        )


def _format_of(stream: AudioStream) -> SoundFormat:
    context = stream.codec_context
    return SoundFormat(context.codec.canonical_name, context.rate, context.channels, context.extradata or b"")


def _end_of(video: VideoStream, container: InputContainer) -> float | None:
    if video.duration and video.time_base:
        return float(((video.start_time or 0) + video.duration) * video.time_base) - start_of(container)
    # Matroska states where a track ends in a tag such as `00:01:30.040000000`.
    if tagged := _TAGGED_END.fullmatch(video.metadata.get("DURATION", "")):
        hours, minutes, seconds = map(float, tagged.groups())
        return 3600 * hours + 60 * minutes + seconds - start_of(container)
    return None


@once_per_file
def true_length(path: Path) -> float | None:
    """The stated length where it can be trusted, or else the measured one."""
    headers = headers_of(path)
    stated = headers.length
    if headers.mp3_summary:
        is_trusted = headers.mp3_summary.fits_file
    else:
        # Some writers of Matroska state where the clock stops, and others how long it runs.
        is_ambiguous = headers.demuxer == "matroska" and headers.start > 0
        is_trusted = headers.demuxer in _STATES_ITS_LENGTH and not is_ambiguous
    if stated and is_trusted:
        return stated
    measured = measured_length(path)
    return stated if stated and 0 <= measured - stated < _PADDING else measured or None


def can_seek(path: Path, container: InputContainer) -> bool:
    """Where pieces were joined end to end, one time on the file's clock may be in several places."""
    if Flags.ts_discont not in Flags(container.format.flags):
        return True
    return abs((stated_length(container) or 0) - (true_length(path) or 0)) < _CLOCK_RESET


def _measure(container: InputContainer) -> float:
    sounds = [sound_stream(container, track) for track in sound_tracks(container)]
    streams = [stream for stream in (moving_picture(container), *sounds) if stream]
    clocks = {stream.index: TrackClock(container) for stream in streams}
    with suppress(av.FFmpegError):  # What came before the damage still counts.
        for packet in container.demux(streams) if streams else ():
            if packet.time_base and (packet.size or packet.pts is not None):
                tick = float(packet.time_base)
                stated = None if packet.pts is None else packet.pts * tick
                seconds = (packet.duration or 0) * tick
                if stated is None and packet.stream.type == "video":
                    seconds = seconds or ASSUMED_FRAME_SECONDS
                clocks[packet.stream_index].place(stated, seconds)
    return max((clock.end for clock in clocks.values()), default=0)
