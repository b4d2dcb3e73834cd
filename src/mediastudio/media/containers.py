"""Opening sound and video files."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from mediastudio.errors import StudioError
from mediastudio.media.language_tags import short_code
from mediastudio.media.tracks import SoundTrack

# A playlist is not on this list: opening one would read other files or fetch links.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,ogg,wav,w64,aiff,flac,mp3,aac"}
_OPTIONS["max_probe_packets"] = "2"  # Or FFmpeg spends 15 ms looking for another codec inside a plain WAV.
_GUESSED_LENGTH = ("mp3", "aac", "wav")  # From the bit rate, or a header written before the end was known.
_LONGEST_TITLE = 60
_PADDING = 0.1  # The seconds by which an encoder's packets may outlast the sound in them.


class _Nameless:
    """FFmpeg weighs a file's extension, and takes a name such as `50%d.png` for a row of pictures."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.tell, self._file = file.read, file.tell, file

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError:  # A damaged index points anywhere, and FFmpeg copes once it is told.
            return -errno.EINVAL


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    with path.open("rb") as file:
        try:
            with av.open(_Nameless(file), "r", options=_OPTIONS, metadata_errors="replace") as container:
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
    with open_media(path) as container:
        return sound_tracks(container)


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


def decoded(container: InputContainer, track: AudioStream | VideoStream) -> Iterator[Any]:
    """A track's frames. As in a player, a bad packet is passed over, such as a tag between joined MP3s."""
    for packet in container.demux(track):
        if packet.size:  # Theora repeats a frame with an empty one, which would end the decoding.
            with suppress(av.InvalidDataError):
                yield from track.decode(packet)
    with suppress(av.InvalidDataError):
        for frame in track.decode(None):
            frame.time_base = track.time_base
            yield frame


def start_of(container: InputContainer) -> float:
    """Where its clock starts. A recording of a stream seldom starts at 0."""
    return (container.start_time or 0) / av.time_base


def stated_length(container: InputContainer) -> float | None:
    return container.duration / av.time_base if container.duration and container.duration > 0 else None


def measured_length(path: Path) -> float:
    """The seconds that its packets cover, whatever its header says. Nothing is decoded."""
    with open_media(path) as container:
        end = start = start_of(container)
        sounds = [sound_stream(container, track) for track in sound_tracks(container)]
        tracks = [track for track in (moving_picture(container), *sounds) if track]
        with suppress(av.FFmpegError):  # What came before the damage still counts.
            for packet in container.demux(tracks):
                if packet.pts is not None and packet.time_base:
                    end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        return end - start


def true_length(path: Path) -> float | None:
    """The stated length where it can be trusted, or else the measured one."""
    with open_media(path) as container:
        demuxer, stated = demuxer_of(container), stated_length(container)
        # Some writers of Matroska state where the clock stops, and others how long it runs.
        is_doubtful = demuxer in _GUESSED_LENGTH or (demuxer == "matroska" and start_of(container) > 0)
    if stated and not is_doubtful:
        return stated
    measured = measured_length(path)
    return stated if stated and 0 <= measured - stated < _PADDING else measured or None
