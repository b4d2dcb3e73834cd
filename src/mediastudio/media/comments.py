"""A comment inside a picture, a sound or a video. Writing one never touches the pixels or samples."""

import shutil
import struct
import zlib
from pathlib import Path

import av

from mediastudio.errors import StudioError
from mediastudio.media.containers import open_media
from mediastudio.media.images import open_image
from mediastudio.media.info import MediaInfo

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
    "audio/wav": "wav",
    "audio/mpeg": "mp3",
    "audio/flac": "flac",
    "audio/ogg": "ogg",
}


def write_comment(source: Path, info: MediaInfo, target: Path, comment: str) -> bool:
    """Copies `source` with the ASCII `comment` in it. False if the format has no place that keeps it."""
    try:
        if info.mime_type == "image/png":
            _insert(source, target, _PNG_HEADER_BYTES, _png_chunk(comment))
        elif info.mime_type == "image/jpeg":
            _insert(source, target, _after_jpeg_headers(source), _jpeg_segments(comment))
        elif info.mime_type in _MUXERS:
            _repack(source, target, _MUXERS[info.mime_type], comment)
        else:
            return False
    except (StudioError, ValueError):  # A track that its own container's writer does not take.
        return False
    return read_comment(target, info) == comment


def read_comment(path: Path, info: MediaInfo) -> str:
    try:
        if info.mime_type in _MUXERS:
            with open_media(path) as container:
                tags = [container.metadata, *(stream.metadata for stream in container.streams)]
                return next((v for each in tags for name, v in each.items() if name.lower() == "comment"), "")
        with open_image(path) as image:
            parts = [part for _, part in getattr(image, "applist", ()) if part.startswith(_JPEG_START)]
            joined = b"".join(part.removeprefix(_JPEG_START) for part in parts).decode(errors="replace")
            return str(image.info.get(_PNG_KEY, joined))
    except StudioError:
        return ""


def _insert(source: Path, target: Path, at: int, added: bytes) -> None:
    with source.open("rb") as old, target.open("wb") as new:
        new.write(old.read(at) + added)
        shutil.copyfileobj(old, new)


def _png_chunk(comment: str) -> bytes:
    body = f"tEXt{_PNG_KEY}\0{comment}".encode()
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


def _after_jpeg_headers(source: Path) -> int:
    """JFIF and Exif must stay first."""
    with source.open("rb") as file:
        at = file.seek(2)
        while (segment := file.read(4))[:2] in (b"\xff\xe0", b"\xff\xe1"):
            at = file.seek(at + 2 + int.from_bytes(segment[2:]))
        return at


def _jpeg_segments(comment: str) -> bytes:
    starts = range(0, len(comment), _JPEG_SEGMENT_BYTES)
    parts = [_JPEG_START + comment[start : start + _JPEG_SEGMENT_BYTES].encode() for start in starts]
    return b"".join(b"\xff\xef" + struct.pack(">H", len(part) + 2) + part for part in parts)


def _repack(source: Path, target: Path, muxer: str, comment: str) -> None:
    options = {"movflags": "+faststart"} if muxer in ("mp4", "mov") else {}
    with open_media(source) as old, av.open(f"file:{target}", "w", muxer, options) as new:
        new.metadata.update(old.metadata | {"comment": comment})
        copies = {stream.index: new.add_stream_from_template(stream, opaque=True) for stream in old.streams}
        for packet in old.demux():
            if packet.size:
                packet.stream = copies[packet.stream.index]
                new.mux(packet)
