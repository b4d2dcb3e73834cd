"""Telling what a file is from its content, whatever its name says."""

import codecs
import itertools
import re
from pathlib import Path

import puremagic
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.containers import (
    Headers,
    decoded,
    first_sound_stream,
    headers_of,
    moving_picture,
    open_media,
    true_length,
)
from mediastudio.media.images import open_image, upright_size
from mediastudio.media.info import EXTENSIONS, PDF, RECORDING_EXTENSIONS, SVG, ZIP, MediaInfo
from mediastudio.media.picture_format import picture_format
from mediastudio.media.recording_types import recording_type

_HEAD_BYTES = 4096
_SVG_START = re.compile(
    rb"(\xef\xbb\xbf)?(\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE svg[^>\[]*(\[.*?\])?>)*+<svg", re.S
)
_PDF_START = re.compile(rb"(\xef\xbb\xbf)?\s*%PDF-\d")
_FOUR_BYTES_MATCH = 0.4  # In puremagic's scale. Fewer match by chance.
# Phones add a second frame to a JPEG, which Pillow then calls MPO.
_PICTURE_TYPES = {"MPO": "image/jpeg", "HEIF": "image/heic"}
_TELLING_FRAMES = 3
_JPEG_2000_START = b"\0\0\0\x0cjP"  # puremagic calls it a JPEG.
_RAW_VIDEO_START = b"YUV4MPEG2 "  # Its header is a line of text, and dark pixels are valid UTF-8 too.


def probe(path: Path) -> MediaInfo:
    """Never refuses a file: what cannot be decoded gets a coarse type and no measurements."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    # These come first, since a decoder would find a picture in "GIF89a is...", or a sound inside a zip.
    if mime_type := _document_type(head):
        return MediaInfo(mime_type)
    for read in (_picture, _recording):
        try:
            return read(path)
        except StudioError:
            continue
    return MediaInfo(_other_type(head))


def is_recording(path: Path) -> bool:
    """Whether it holds sound or video, or is named as if it did: a damaged one should be reported."""
    if path.suffix.lower() in RECORDING_EXTENSIONS:
        return True
    try:
        return path.is_file() and probe(path).kind in ("audio", "video")
    except OSError:
        return False


def _document_type(head: bytes) -> str | None:
    if _PDF_START.match(head):
        return PDF
    if head.startswith(b"PK\3\4"):
        return ZIP  # A refiner tells a Word file from the rest.
    if _is_text(head) and not head.startswith(_RAW_VIDEO_START):
        return SVG if _SVG_START.match(head) else "text/plain"
    return None


def _picture(path: Path) -> MediaInfo:
    with open_image(path) as image:
        mime_type = _PICTURE_TYPES.get(str(image.format)) or Image.MIME[str(image.format)]
        return MediaInfo(mime_type, *upright_size(path, image))


def _recording(path: Path) -> MediaInfo:
    headers = headers_of(path)
    picture = picture_format(path) if headers.has_picture else None
    needed = _frames_to_believe(path, headers)
    if not (picture and needed == 1) and _count_frames(path, up_to=needed) < needed:
        raise StudioError("unreadable_file", f"{path.name} holds no sound or video.")
    if picture is None:
        return MediaInfo(recording_type("audio", headers.demuxer), duration=true_length(path))
    mime_type = recording_type("video", headers.demuxer)
    if headers.demuxer == "mov" and headers.brand == "qt":
        mime_type = "video/quicktime"
    elif headers.demuxer == "matroska" and picture.codec in ("vp8", "vp9", "av1"):
        mime_type = "video/webm"
    return MediaInfo(mime_type, *picture.upright_size, true_length(path))


def _count_frames(path: Path, up_to: int) -> int:
    with open_media(path) as container:
        track = moving_picture(container) or first_sound_stream(container)
        return len(list(itertools.islice(decoded(container, track), up_to))) if track else 0


def _frames_to_believe(path: Path, headers: Headers) -> int:
    """How many must decode. FFmpeg finds a frame or two in stray bytes, and takes a still for a video."""
    if headers.demuxer == "mp3":
        with path.open("rb") as file:
            return 1 if file.read(3) == b"ID3" else _TELLING_FRAMES
    is_rare = recording_type("video", headers.demuxer) not in EXTENSIONS
    return _TELLING_FRAMES if is_rare and not headers.sound_tracks else 1


def _other_type(head: bytes) -> str:
    if head.startswith(_JPEG_2000_START):
        return "image/jp2"
    try:
        guesses = puremagic.magic_string(head)
    except (puremagic.PureError, ValueError):
        guesses = []
    sure = (guess.mime_type for guess in guesses if guess.mime_type and guess.confidence >= _FOUR_BYTES_MATCH)
    # What is not UTF-8 would be misread as text, however it starts.
    return str(next((name for name in sure if not MediaInfo(name).is_text), "application/octet-stream"))


def _is_text(head: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)  # The head may end inside a character.
    except UnicodeDecodeError:
        return False
    return bool(head) and b"\0" not in head
