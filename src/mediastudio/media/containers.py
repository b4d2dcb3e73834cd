"""Opening sound and video files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from mediastudio.errors import StudioError

# A playlist is not on this list: opening one would read other files or fetch links.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,ogg,wav,w64,aiff,flac,mp3,aac"}


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    try:
        with av.open(f"file:{path}", options=_OPTIONS, metadata_errors="replace") as container:
            yield container
    except av.FFmpegError as error:
        if isinstance(error, OSError):
            raise
        message = f"{path.name} is not a sound or video file, or is damaged ({error.strerror})."
        raise StudioError("unreadable_file", message) from error


def moving_picture(container: InputContainer) -> VideoStream | None:
    """The video track, if there is one. A song's cover art does not count."""
    tracks = (s for s in container.streams.video if Disposition.attached_pic not in s.disposition)
    return next(tracks, None)


def start_of(container: InputContainer) -> float:
    """Where its clock starts. A recording of a stream seldom starts at 0."""
    return (container.start_time or 0) / av.time_base


def stated_length(container: InputContainer) -> float | None:
    return container.duration / av.time_base if container.duration else None


def measured_length(path: Path) -> float:
    """The seconds that its packets cover, whatever its header says. Nothing is decoded."""
    with open_media(path) as container:
        end = start = start_of(container)
        with suppress(av.InvalidDataError):  # What came before the damage still counts.
            for packet in container.demux():
                if packet.pts is not None and packet.time_base:
                    end = max(end, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        return end - start
