"""The M4B container: one AAC track and its chapters. These functions block.

FFmpeg's MP4 writer and reader each keep some tens of bytes for every packet, which for ten hours of sound is
about as much memory as the rest of the program takes. Here a packet costs the four bytes of its size.
"""

import itertools
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import av
import numpy as np
from mutagen.mp4 import MP4

from mediastudio.media.audio import Samples
from mediastudio.timeline.chapters import ChapterSpan

_PACKET_SAMPLES = 1024
_LEAD_IN = 1024  # The samples that FFmpeg's encoder puts before the sound.
_PACKETS_A_CHUNK = 256
_CLOCK = 1000  # The movie and its chapters count in milliseconds.
_SOUND_TRACK = 1
_CHAPTER_TRACK = 2
_MOST_IN_NERO_LIST = 255  # It counts its chapters, and the bytes of each title, in one byte.
_LONGEST_TITLE = 1024  # Bytes.
_UNKNOWN_LANGUAGE = 0x55C4  # "und", in five bits a letter.
_IDENTITY_MATRIX = struct.pack(">9I", 0x10000, 0, 0, 0, 0x10000, 0, 0, 0, 0x40000000)
_FILE_TYPE = b"M4B \0\0\2\0M4B M4A mp42isom"
_DATA_HEADER = ">I4sQ"  # The form of a box's header that has room for any size.
_SIZES_BOX = (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsz")

_Piece = bytes | memoryview


class AacFormat(NamedTuple):
    rate: int
    channels: int
    configuration: bytes  # What the encoder gives as its `extradata`.


class M4bWriter:
    """Packets go straight to the file, and `finish` writes the index after them."""

    def __init__(self, file: BinaryIO, format: AacFormat) -> None:
        self._file = file
        self._format = format
        self._sizes = bytearray()  # As the index holds them.
        self._chunk_offsets: list[int] = []
        self._packets = 0
        file.write(_box(b"ftyp", _FILE_TYPE))
        self._data_start = file.tell()
        file.write(bytes(struct.calcsize(_DATA_HEADER)))

    def add(self, packet: bytes) -> None:
        if self._packets % _PACKETS_A_CHUNK == 0:
            self._chunk_offsets.append(self._file.tell())
        self._file.write(packet)
        self._sizes += len(packet).to_bytes(4)
        self._packets += 1

    def finish(self, samples: int, chapters: Sequence[ChapterSpan]) -> None:
        file = self._file
        length = round(samples * _CLOCK / self._format.rate)
        if chapters and chapters[0].start:  # The track stores only each chapter's length.
            chapters = [ChapterSpan(0, chapters[0].start, ""), *chapters]
        titles_start = file.tell()
        titles = [_title_sample(chapter.title) for chapter in chapters]
        file.writelines(titles)
        data_end = file.tell()
        file.seek(self._data_start)
        file.write(struct.pack(_DATA_HEADER, 1, b"mdat", data_end - self._data_start))
        file.seek(data_end)

        bit_rate = round((titles_start - self._data_start) * 8 * self._format.rate / max(1, samples))
        parts: list[_Piece] = [_movie_header(length), *self._sound_track(length, bit_rate, bool(chapters))]
        if chapters:
            parts += _chapter_track(chapters, titles, titles_start, length)
        if 0 < len(chapters) <= _MOST_IN_NERO_LIST:
            parts.append(_box(b"udta", _nero_list(chapters)))
        file.writelines(_nested(b"moov", *parts))

    def _sound_track(self, length: int, bit_rate: int, has_chapters: bool) -> list[_Piece]:
        whole_chunks, rest = divmod(self._packets, _PACKETS_A_CHUNK)
        chunk_runs = [(1, _PACKETS_A_CHUNK, 1)] if whole_chunks else []
        if rest:
            chunk_runs.append((whole_chunks + 1, rest, 1))
        tables = _nested(
            b"stbl",
            _full_box(b"stsd", struct.pack(">I", 1), _aac_description(self._format, bit_rate)),
            _table(b"stts", ">II", [(self._packets, _PACKET_SAMPLES)]),
            _table(b"stsc", ">III", chunk_runs),
            *_nested(b"stsz", struct.pack(">III", 0, 0, self._packets), memoryview(self._sizes)),
            _offsets_table(self._chunk_offsets),
        )
        media = _nested(
            b"mdia",
            _media_header(self._format.rate, self._packets * _PACKET_SAMPLES),
            _handler(b"soun"),
            *_nested(b"minf", _full_box(b"smhd", bytes(4)), _data_is_in_this_file(), *tables),
        )
        return _nested(
            b"trak",
            _track_header(_SOUND_TRACK, length, is_heard=True),
            _box(b"edts", _table(b"elst", ">III", [(length, _LEAD_IN, 0x10000)])),
            _box(b"tref", _box(b"chap", struct.pack(">I", _CHAPTER_TRACK))) if has_chapters else b"",
            *media,
        )


def write_m4b_comment(target: Path, comment: str) -> None:
    file: Any = MP4(target)
    file["©cmt"] = [comment]
    file.save()


def decode_m4b(path: Path) -> Iterator[Samples]:
    """The sound of a file that `M4bWriter` wrote, with a column for each channel."""
    info: Any = MP4(path).info
    decoder = av.CodecContext.create("aac", "r")
    assert isinstance(decoder, av.AudioCodecContext)
    decoder.sample_rate = info.sample_rate
    decoder.layout = "mono" if info.channels == 1 else "stereo"
    with path.open("rb") as index, path.open("rb") as data:
        for name in _SIZES_BOX:
            _enter_box(index, name)
        _version, _shared_size, packets = struct.unpack(">III", index.read(12))
        _enter_box(data, b"mdat")
        decoded = av.AudioFifo()
        for first in range(0, packets, _PACKETS_A_CHUNK):
            sizes = index.read(4 * min(_PACKETS_A_CHUNK, packets - first))
            for (size,) in struct.iter_unpack(">I", sizes):
                for frame in decoder.decode(av.Packet(data.read(size))):
                    decoded.write(frame)
            if chunk := decoded.read():
                yield np.asarray(chunk.to_ndarray().T[0 if first else _LEAD_IN :], np.float32)


def _enter_box(file: BinaryIO, wanted: bytes) -> None:
    """Moves past other boxes, to the contents of the next one with this name."""
    while True:
        start = file.tell()
        size, name = struct.unpack(">I4s", file.read(8))
        if size == 1:
            size = int.from_bytes(file.read(8))
        if name == wanted:
            return
        file.seek(start + max(8, size))


def _chapter_track(
    chapters: Sequence[ChapterSpan], titles: Sequence[bytes], titles_start: int, length: int
) -> list[_Piece]:
    """QuickTime's kind of chapters, which Apple's players read: a hidden track of text."""
    display = struct.pack(">I18xH6x", 1, 1) + _box(b"ftab", struct.pack(">HHB", 1, 1, 0))
    offsets = itertools.accumulate(map(len, titles[:-1]), initial=titles_start)
    tables = _box(
        b"stbl",
        _full_box(b"stsd", struct.pack(">I", 1), _box(b"text", struct.pack(">6xH", 1), display)),
        _table(b"stts", ">II", [(1, chapter.end - chapter.start) for chapter in chapters]),
        _table(b"stsc", ">III", [(1, 1, 1)]),
        _full_box(b"stsz", struct.pack(f">II{len(titles)}I", 0, len(titles), *map(len, titles))),
        _offsets_table([*offsets]),
    )
    drawing = _full_box(b"gmin", struct.pack(">4H4x", 0x40, 0x8000, 0x8000, 0x8000))
    header = _box(b"gmhd", drawing, _box(b"text", _IDENTITY_MATRIX))
    media = _box(
        b"mdia",
        _media_header(_CLOCK, length),
        _handler(b"text"),
        _box(b"minf", header, _data_is_in_this_file(), tables),
    )
    return _nested(b"trak", _track_header(_CHAPTER_TRACK, length, is_heard=False), media)


def _title_sample(title: str) -> bytes:
    text = _shortened(title, _LONGEST_TITLE)
    return len(text).to_bytes(2) + text + _box(b"encd", struct.pack(">I", 0x100))  # It says UTF-8.


def _nero_list(chapters: Sequence[ChapterSpan]) -> bytes:
    """The other kind of chapters, which some players read alone. It counts in tenths of a microsecond."""
    entries = []
    for chapter in chapters:
        title = _shortened(chapter.title, _MOST_IN_NERO_LIST)
        entries.append(struct.pack(">QB", chapter.start * 10_000, len(title)) + title)
    return _full_box(b"chpl", struct.pack(">4xB", len(chapters)), *entries, version=1)


def _shortened(text: str, most_bytes: int) -> bytes:
    return text.encode(errors="replace")[:most_bytes].decode(errors="ignore").encode()


def _aac_description(format: AacFormat, bit_rate: int) -> bytes:
    def descriptor(tag: int, body: bytes) -> bytes:
        return bytes([tag, len(body)]) + body

    # The first two bytes say that it is MPEG-4 audio, and a stream of sound.
    decoding = struct.pack(">BB3xII", 0x40, 0x15, bit_rate, bit_rate) + descriptor(5, format.configuration)
    stream = struct.pack(">Hx", _SOUND_TRACK) + descriptor(4, decoding) + descriptor(6, b"\2")
    shape = struct.pack(">6xH8xHH4xH2x", 1, format.channels, 16, format.rate)
    return _box(b"mp4a", shape, _full_box(b"esds", descriptor(3, stream)))


def _movie_header(length: int) -> bytes:
    clock = struct.pack(">8xIIIH10x", _CLOCK, length, 0x10000, 0x100)  # At its own speed and volume.
    return _full_box(b"mvhd", clock, _IDENTITY_MATRIX, struct.pack(">24xI", _CHAPTER_TRACK + 1))


def _track_header(number: int, length: int, is_heard: bool) -> bytes:
    fields = struct.pack(">8xI4xI12xH2x", number, length, 0x100 if is_heard else 0)
    return _full_box(b"tkhd", fields, _IDENTITY_MATRIX, bytes(8), flags=3 if is_heard else 2)


def _media_header(ticks_a_second: int, ticks: int) -> bytes:
    """Some players take 32 bits as signed, which 13 hours of sound would pass."""
    is_long = ticks >= 2**31
    fields = struct.pack(">16xIQH2x" if is_long else ">8xIIH2x", ticks_a_second, ticks, _UNKNOWN_LANGUAGE)
    return _full_box(b"mdhd", fields, version=int(is_long))


def _handler(kind: bytes) -> bytes:
    return _full_box(b"hdlr", struct.pack(">4x4s13x", kind))


def _data_is_in_this_file() -> bytes:
    return _box(b"dinf", _full_box(b"dref", struct.pack(">I", 1), _full_box(b"url ", flags=1)))


def _offsets_table(offsets: Sequence[int]) -> bytes:
    rows = [(offset,) for offset in offsets]
    return _table(b"co64", ">Q", rows) if max(offsets, default=0) >= 2**31 else _table(b"stco", ">I", rows)


def _table(name: bytes, row_format: str, rows: Sequence[tuple[int, ...]]) -> bytes:
    return _full_box(name, struct.pack(">I", len(rows)), *(struct.pack(row_format, *row) for row in rows))


def _full_box(name: bytes, *parts: bytes, version: int = 0, flags: int = 0) -> bytes:
    return _box(name, struct.pack(">I", version << 24 | flags), *parts)


def _box(name: bytes, *parts: _Piece) -> bytes:
    return b"".join(_nested(name, *parts))


def _nested(name: bytes, *parts: _Piece) -> list[_Piece]:
    """A box in pieces, so that a long table is not copied for each box around it."""
    return [struct.pack(">I4s", 8 + sum(map(len, parts)), name), *parts]
