"""A comment inside a picture, a sound or a video. Writing one never touches the pixels or samples."""

import hashlib
import shutil
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av

from mediastudio.errors import StudioError
from mediastudio.media.containers import decoded, open_media, sound_stream, start_of, tracks_of
from mediastudio.media.images import open_image
from mediastudio.media.info import MediaInfo
from mediastudio.media.truncation import png_chunks

_PNG_KEY = "mediastudio"
_PNG_HEADER_BYTES = 33
_JPEG_START = b"MediaStudio\0"
_JPEG_SEGMENT_BYTES = 65_000
_MUXERS = {
    "video/mp4": "mp4",
    "video/quicktime": "mov",
    "video/webm": "webm",
    "video/x-matroska": "matroska",
    "audio/mp4": "mp4",
    "audio/webm": "matroska",
    "audio/wav": "wav",
    "audio/mpeg": "mp3",
    "audio/flac": "flac",
    "audio/ogg": "ogg",
}


def write_comment(source: Path, info: MediaInfo, target: Path, comment: str) -> bool:
    """Copies `source` with the ASCII `comment` in it. False if the format has no place that keeps it."""
    try:
        if info.mime_type == "image/png":
            _write_png(source, target, comment)
        elif info.mime_type == "image/jpeg":
            _write_jpeg(source, target, comment)
        elif info.mime_type in _MUXERS and not _has_chapters(source):
            _repack(source, target, _MUXERS[info.mime_type], comment)
            if _sound_digest(source) != _sound_digest(target):  # Writers trim an encoder's padding anew.
                return False
        else:
            return False
    except (StudioError, ValueError):  # A track that its own container's writer does not take.
        return False
    return read_comment(target, info) == comment


def read_comment(path: Path, info: MediaInfo) -> str:
    try:
        if info.mime_type in _MUXERS:
            with open_media(path) as container:
                # Ogg keeps its tags on the sound track. A cover's comment says only which side it shows.
                tags = [container.metadata, *(stream.metadata for stream in container.streams.audio)]
                return next((v for each in tags for name, v in each.items() if name.lower() == "comment"), "")
        with open_image(path) as image:
            parts = [part for _, part in getattr(image, "applist", ()) if part.startswith(_JPEG_START)]
            joined = b"".join(part.removeprefix(_JPEG_START) for part in parts).decode(errors="replace")
            return str(image.info.get(_PNG_KEY, joined))
    except StudioError:
        return ""


def _splice(old: BinaryIO, target: Path, at: int, added: bytes, dropped: list[tuple[int, int]]) -> None:
    """`dropped` holds the start and end of each piece of an earlier comment."""
    with target.open("wb") as new:
        old.seek(0)
        for start, end, part in sorted([(at, at, added), *((start, end, b"") for start, end in dropped)]):
            new.write(old.read(start - old.tell()) + part)
            old.seek(end)
        shutil.copyfileobj(old, new)


def _write_png(source: Path, target: Path, comment: str) -> None:
    key = f"{_PNG_KEY}\0".encode()
    body = b"tEXt" + key + comment.encode()
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    with source.open("rb") as file:
        texts = ((start, end) for name, start, end in png_chunks(file) if name == b"tEXt")
        earlier = [span for span in texts if file.read(len(key)) == key]
        _splice(file, target, _PNG_HEADER_BYTES, chunk, earlier)


def _write_jpeg(source: Path, target: Path, comment: str) -> None:
    with source.open("rb") as file:
        at = 2
        earlier = []
        for marker, start, end in _jpeg_headers(file):
            if start == at and marker in (0xE0, 0xE1):  # JFIF and Exif must stay first.
                at = end
            elif file.read(len(_JPEG_START)) == _JPEG_START:
                earlier.append((start, end))
        _splice(file, target, at, _jpeg_segments(comment), earlier)


def _jpeg_headers(file: BinaryIO) -> Iterator[tuple[int, int, int]]:
    start = file.seek(2)
    while b"\xff\xe0" <= (header := file.read(4))[:2] <= b"\xff\xef":
        end = start + 2 + int.from_bytes(header[2:])
        yield header[1], start, end
        start = file.seek(end)


def _jpeg_segments(comment: str) -> bytes:
    starts = range(0, len(comment), _JPEG_SEGMENT_BYTES)
    parts = [_JPEG_START + comment[start : start + _JPEG_SEGMENT_BYTES].encode() for start in starts]
    return b"".join(b"\xff\xef" + struct.pack(">H", len(part) + 2) + part for part in parts)


def _has_chapters(path: Path) -> bool:
    """Repacking would lose them, since FFmpeg cannot write them back into every format."""
    with open_media(path) as container:
        return bool(container.chapters())


def _repack(source: Path, target: Path, muxer: str, comment: str) -> None:
    options = {"movflags": "+faststart"} if muxer in ("mp4", "mov") else {}
    with open_media(source) as old:
        if muxer == "mp3" and not start_of(old):  # A new header would have players skip its first samples.
            options["write_xing"] = "0"
        with av.open(f"file:{target}", "w", muxer, options) as new:
            new.metadata.update(_without_comment(old.metadata) | {"comment": comment})
            copies = [new.add_stream_from_template(stream, opaque=True) for stream in old.streams]
            for stream, copy in zip(old.streams, copies, strict=True):
                copy.disposition = stream.disposition  # Or cover art would become a video.
                copy.metadata.update(_without_comment(stream.metadata) if muxer == "ogg" else stream.metadata)
            for packet in old.demux():
                if packet.size:
                    packet.stream = copies[packet.stream.index]
                    new.mux(packet)


def _without_comment(tags: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in tags.items() if name.lower() != "comment"}


def _sound_digest(path: Path) -> bytes:
    digest = hashlib.sha256()
    for track in tracks_of(path):
        with open_media(path) as container:
            for frame in decoded(container, sound_stream(container, track)):
                # One plane shows any shift or trim. Its buffer runs on past the samples.
                across = 1 if frame.format.is_planar else frame.layout.nb_channels
                digest.update(memoryview(frame.planes[0])[: frame.samples * across * frame.format.bytes])
    return digest.digest()
