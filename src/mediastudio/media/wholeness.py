"""Telling a whole file from one that is cut off, encrypted or past a limit."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from mediastudio.errors import StudioError
from mediastudio.media.containers import measured_length, open_media, stated_length
from mediastudio.media.images import check_pixels, open_image
from mediastudio.media.info import EXTENSIONS, PDF, SVG, WORD, MediaInfo

_EDGE_BYTES = 1 << 17  # More than the largest Ogg page.
_MOST_BOXES = 1_000_000
_MEDIA_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....(WAVE|WEBP|AVI )|FORM....AIF|\x1aE\xdf\xa3|OggS|fLaC|ID3|....ftyp"
    rb"|II\*\0|MM\0\*",
    re.S,
)
# A recorder that cannot go back to its header writes 0 there, or a number near 2 or 4 GiB.
_UNKNOWN_LENGTHS = (range(37), range(0x7F00_0000, 0x8000_1000), range(0xFFFF_0000, 1 << 32))


def check_whole(path: Path, info: MediaInfo) -> None:
    """Raises with the cause. A picture's pixels are not decoded here."""
    with path.open("rb") as file:
        size, head = path.stat().st_size, file.read(_EDGE_BYTES)
        file.seek(max(0, size - _EDGE_BYTES))
        tail = file.read()
        if _is_locked_package(head, tail):
            raise StudioError("encrypted_file", f"{path.name} is encrypted with a password. Save it without.")
        if info.mime_type in (PDF, WORD):
            _check_document(path, info)
        elif info.width or info.duration or (_MEDIA_START.match(head) and not info.is_text):
            if not (_boxes_fit(file, size, path) if head[4:8] == b"ftyp" else _ends_well(head, tail, size)):
                raise _cut_off(path)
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
            raise StudioError("unreadable_file", f"{path.name} is cut off or damaged: nothing can be read.")
    elif info.kind == "image" and info.mime_type != SVG:
        check_pixels(path.name, (info.width or 0) * (info.height or 0))
        if info.mime_type == "image/png":
            try:
                with open_image(path) as image:
                    image.verify()  # Which reaches an animation's later frames too.
            except StudioError as error:
                raise _cut_off(path) from error
    elif _stops_early(path, info):
        raise _cut_off(path)


def _is_locked_package(head: bytes, tail: bytes) -> bool:
    if head.startswith(b"PK\3\4"):
        return len(head) > 6 and bool(head[6] & 1)
    return head.startswith(b"\xd0\xcf\x11\xe0") and "EncryptedPackage".encode("utf-16-le") in head + tail


def _boxes_fit(file: BinaryIO, size: int, path: Path) -> bool:
    """For MP4, QuickTime, HEIC and AVIF, which are all rows of boxes that state their lengths."""
    for name, start, end in _boxes(file, size):
        if end > size:
            return name not in (b"mdat", b"moov", b"moof", b"meta", b"ftyp")  # Some phones add a trailer.
        if name == b"moov":
            file.seek(start)
            if b"sinf\0\0\0\x0cfrma" in file.read(min(end - start, 1 << 22)):
                raise StudioError("encrypted_file", f"{path.name} is encrypted (copy protection).")
    return True


def _boxes(file: BinaryIO, size: int) -> Iterator[tuple[bytes, int, int]]:
    start = 0
    with suppress(struct.error):
        for _ in range(_MOST_BOXES):
            file.seek(start)
            length, name = struct.unpack(">I4s", file.read(8))
            if length == 1:
                [length] = struct.unpack(">Q", file.read(8))
            if length < 8:  # 0 means that it runs to the end.
                return
            yield name, start, start + length
            if (start := start + length) >= size:
                return


def _ends_well(head: bytes, tail: bytes, size: int) -> bool:
    if head[:4] in (b"RIFF", b"FORM"):
        stated = int.from_bytes(head[4:8], "little" if head[:4] == b"RIFF" else "big")
        # Many writers count the eight bytes of this header too, or leave off a padding byte.
        return stated <= size + 1 or any(stated in lengths for lengths in _UNKNOWN_LENGTHS)
    if head.startswith(b"GIF8"):
        return b"\0;" in tail[-64:]
    if head.startswith(b"OggS"):
        page = tail[tail.rfind(b"OggS\0") :]
        return len(page) >= 27 and len(page) >= 27 + page[26] + sum(page[27 : 27 + page[26]])
    return True


def _stops_early(path: Path, info: MediaInfo) -> bool:
    """Whether its packets end well before a length that its header really states."""
    with open_media(path) as container:
        demuxer, stated = container.format.name.partition(",")[0], stated_length(container)
        if demuxer == "mp3":  # Only a first frame marked as below counts the frames.
            first = next(container.demux()).pos or 0
            with path.open("rb") as file:
                file.seek(max(0, first - 2048))
                stated = stated if re.search(rb"\0(Xing|Info|VBRI)", file.read(min(first, 2048))) else None
    if not stated or demuxer not in ("matroska", "flac", "mp3"):
        return False
    found = info.duration if demuxer == "mp3" else measured_length(path)
    return (found or 0) < stated - max(0.3, stated / 50)


def _cut_off(path: Path) -> StudioError:
    return StudioError("cut_off_file", f"{path.name} is cut off: its end is missing. Copy it again.")
