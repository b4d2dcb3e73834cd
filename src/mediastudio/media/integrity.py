"""Telling a whole file from one that is empty, cut off, encrypted or past a limit."""

import re
from collections import deque
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer

from mediastudio.errors import StudioError
from mediastudio.media.containers import (
    demuxer_of,
    first_sound_stream,
    measured_length,
    open_media,
    stated_length,
)
from mediastudio.media.images import check_pixels
from mediastudio.media.info import EXTENSIONS, PDF, SVG, WORD, ZIP, MediaInfo
from mediastudio.media.mp3_summary import mp3_summary
from mediastudio.media.truncation import boxes, ends_early

_EDGE_BYTES = 1 << 17
_MEDIA_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....(WAVE|WEBP|AVI )|RF64|FORM....AIF|\x1aE\xdf\xa3|OggS|fLaC|ID3"
    rb"|....ftyp|II\*\0|MM\0\*|BM....\0\0\0\0",
    re.S,
)


def check_whole(path: Path, info: MediaInfo) -> None:
    """Raises with the cause. A picture's pixels are not decoded here."""
    if not (size := path.stat().st_size):
        raise StudioError("empty_file", f"{path.name} is empty.")
    with path.open("rb") as file:
        head = file.read(_EDGE_BYTES)
        if _is_locked_package(file, head, size):
            raise StudioError("encrypted_file", f"{path.name} is encrypted with a password. Save it without.")
        if head[4:8] == b"ftyp" and _is_copy_protected(file, size):
            raise StudioError("encrypted_file", f"{path.name} is encrypted (copy protection).")
        is_media = info.width or info.duration or (_MEDIA_START.match(head) and not info.is_text)
        if info.kind in ("image", "video"):
            check_pixels(path.name, (info.width or 0) * (info.height or 0))
        if (is_media or info.mime_type == ZIP) and ends_early(file, size):
            raise _cut_off(path)
    if info.mime_type in (PDF, WORD):
        _check_document(path, info)
    elif is_media and info.mime_type != SVG:
        _check_media(path, info)


def _check_document(path: Path, info: MediaInfo) -> None:
    from mediastudio.media import pdf, word

    try:
        (pdf.check_pages if info.mime_type == PDF else word.check_unpacked_size)(path)
    except StudioError as error:
        if error.code == "too_large":  # Any other still imports, and says why it has no text.
            raise


def _check_media(path: Path, info: MediaInfo) -> None:
    if not info.width and not info.duration:
        if info.mime_type in EXTENSIONS or info.kind != "image":  # Or it is a camera's raw file, say.
            message = f"{path.name} is cut off or damaged, or is in an encoding that cannot be read."
            raise StudioError("unreadable_file", message)
    elif info.mime_type in ("audio/mpeg", "audio/flac"):
        with open_media(path) as container:
            stops_early = _mp3_stops_early if demuxer_of(container) == "mp3" else _flac_stops_early
            if stops_early(path, container):
                raise _cut_off(path)


def _is_locked_package(file: BinaryIO, head: bytes, size: int) -> bool:
    if head.startswith(b"PK\3\4"):
        return len(head) > 6 and bool(head[6] & 1)
    if not head.startswith(b"\xd0\xcf\x11\xe0"):
        return False
    file.seek(max(0, size - _EDGE_BYTES))
    return "EncryptedPackage".encode("utf-16-le") in head + file.read()


def _is_copy_protected(file: BinaryIO, size: int) -> bool:
    for name, start, end in boxes(file, size):
        if name == b"moov":
            file.seek(start)
            return b"sinf\0\0\0\x0cfrma" in file.read(min(end - start, 1 << 22))
    return False


def _mp3_stops_early(path: Path, container: InputContainer) -> bool:
    places = (packet.pos or 0 for packet in container.demux(audio=0) if packet.size)
    summary = mp3_summary(path, first_packet_at=next(places, 0))
    return summary is not None and 1 + sum(1 for _ in places) < summary.frames - 1


def _flac_stops_early(path: Path, container: InputContainer) -> bool:
    """The last frame counts in full however little of it is there, so it has to be decoded."""
    track = first_sound_stream(container)
    if track is None or measured_length(path) < (stated_length(container) or 0) - 0.001:
        return True
    try:
        last = deque((packet for packet in container.demux(track) if packet.size), 1)
        return not last or not track.decode(last[0]) + track.decode(None)
    except av.InvalidDataError:
        return True


def _cut_off(path: Path) -> StudioError:
    return StudioError("cut_off_file", f"{path.name} is cut off: its end is missing. Copy it again.")
