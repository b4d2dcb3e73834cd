"""Whether a file is as long as its own structure says. Only headers are read."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

_TAIL_BYTES = 1 << 17  # More than the largest Ogg page, or a zip's longest comment.
_MOST_PARTS = 1_000_000
# A recorder that cannot go back to its header writes 0 there, or a number near 2 or 4 GiB.
_UNKNOWN_LENGTHS = (range(37), range(0x7F00_0000, 0x8000_1000), range(0xFFFF_0000, 1 << 32))
_NEEDED_BOXES = (b"mdat", b"moov", b"moof", b"meta", b"ftyp")  # Some phones add a trailer that is no box.
_SEGMENT = b"\x18\x53\x80\x67"


def ends_early(file: BinaryIO, size: int) -> bool:
    """False for a format that does not say where it ends."""
    file.seek(0)
    head = file.read(32)
    check = next((check for start, check in _CHECKS if re.match(start, head, re.S)), None)
    return check is not None and check(file, size)


def boxes(file: BinaryIO, size: int) -> Iterator[tuple[bytes, int, int]]:
    """The name, start and end of each outer part of an MP4, QuickTime, HEIC or AVIF file."""
    start = 0
    with suppress(struct.error):
        for _ in range(_MOST_PARTS):
            length, name = struct.unpack(">I4s", _read(file, start, 8))
            if length == 1:
                [length] = struct.unpack(">Q", file.read(8))
            if length < 8:  # 0 means that it runs to the end.
                return
            yield name, start, start + length
            if (start := start + length) >= size:
                return


def png_chunks(file: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
    """The name, start and end of each. Its content lies 8 bytes from the start and 4 from the end."""
    start = 8
    name = b""
    while name != b"IEND" and len(header := _read(file, start, 8)) == 8:
        name = header[4:]
        end = start + 12 + int.from_bytes(header[:4])
        yield name, start, end
        start = end


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(max(0, start))
    return file.read(count)


def _boxes_end_early(file: BinaryIO, size: int) -> bool:
    return any(end > size and name in _NEEDED_BOXES for name, _, end in boxes(file, size))


def _png_ends_early(file: BinaryIO, size: int) -> bool:
    return not any(name == b"IEND" and end <= size for name, _, end in png_chunks(file))


def _riff_ends_early(file: BinaryIO, size: int) -> bool:
    head = _read(file, 0, 8)
    stated = int.from_bytes(head[4:], "little" if head[:4] == b"RIFF" else "big")
    # Many writers count the eight bytes of this header too, or leave off a padding byte.
    return stated > size + 1 and not any(stated in lengths for lengths in _UNKNOWN_LENGTHS)


def _long_wav_ends_early(file: BinaryIO, size: int) -> bool:
    at = 20 if _read(file, 0, 4) == b"RF64" else 16
    return size + 1 < int.from_bytes(_read(file, at, 8), "little") < 1 << 62


def _gif_ends_early(file: BinaryIO, size: int) -> bool:
    at = 13 + _palette_bytes(_read(file, 10, 1))
    while (mark := _read(file, at, 1)) in (b"!", b","):
        at += 2 if mark == b"!" else 11 + _palette_bytes(_read(file, at + 9, 1))
        while length := int.from_bytes(_read(file, at, 1)):
            at += 1 + length
        at += 1
    return at >= size


def _palette_bytes(flags: bytes) -> int:
    return 6 << (flags[0] & 7) if flags and flags[0] & 0x80 else 0


def _ogg_ends_early(file: BinaryIO, size: int) -> bool:
    tail = _read(file, size - _TAIL_BYTES, _TAIL_BYTES)
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:
        return True
    spare = len(page) - (27 + page[26] + sum(page[27 : 27 + page[26]]))
    return spare < 0 or (spare > 0 and b"OggS".startswith(page[-spare:]))


def _zip_ends_early(file: BinaryIO, size: int) -> bool:
    return b"PK\5\6" not in _read(file, size - _TAIL_BYTES, _TAIL_BYTES)[:-18]


def _matroska_ends_early(file: BinaryIO, size: int) -> bool:
    """A recording leaves the length of its outer parts open, so the walk goes on inside those."""
    at = 0
    while at < size:
        header = _read(file, at, 12).ljust(12, b"\xff")
        name_bytes = 9 - header[0].bit_length()
        length_bytes = 9 - header[name_bytes].bit_length()
        if name_bytes > 4 or length_bytes > 8:  # Padding, or damage that a player steps over.
            return False
        unknown = (1 << 7 * length_bytes) - 1
        length = int.from_bytes(header[name_bytes : name_bytes + length_bytes]) & unknown
        at += name_bytes + length_bytes + (0 if length == unknown else length)
        if header.startswith(_SEGMENT) and length not in (0, unknown):
            break
    return at > size


_CHECKS = (
    (rb"....(ftyp|moov|mdat|wide)", _boxes_end_early),
    (rb"\x89PNG", _png_ends_early),
    (rb"RIFF|FORM", _riff_ends_early),
    (rb"RF64|riff", _long_wav_ends_early),
    (rb"GIF8", _gif_ends_early),
    (rb"OggS", _ogg_ends_early),
    (rb"PK\x03\x04", _zip_ends_early),
    (rb"\x1aE\xdf\xa3", _matroska_ends_early),
)
