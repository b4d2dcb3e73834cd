"""Telling what a file is from its content, whatever its name says."""

import codecs
import re
from pathlib import Path

import puremagic
from PIL import ExifTags, Image

from mediastudio.errors import StudioError
from mediastudio.media.containers import measured_length, moving_picture, open_media, stated_length
from mediastudio.media.images import open_image
from mediastudio.media.info import PDF, SVG, MediaInfo

_HEAD_BYTES = 4096
_SVG_START = re.compile(
    rb"(\xef\xbb\xbf)?(\s|<\?[^>]*>|<!--.*?-->|<!DOCTYPE svg[^>\[]*(\[.*?\])?>)*+<svg", re.S
)
_FOUR_BYTES_MATCH = 0.4  # In puremagic's scale. Fewer match by chance.
# Phones add a second frame to a JPEG, which Pillow then calls MPO.
_PICTURE_TYPES = {"MPO": "image/jpeg", "HEIF": "image/heic"}
_GUESSED_LENGTH = ("mp3", "aac", "wav")  # From the bit rate, or a header written before the end was known.
_SOUND_TYPES = {
    "mov": "audio/mp4",
    "matroska": "audio/webm",
    "ogg": "audio/ogg",
    "wav": "audio/wav",
    "w64": "audio/wav",
    "aiff": "audio/aiff",
    "flac": "audio/flac",
    "mp3": "audio/mpeg",
    "aac": "audio/aac",
    "avi": "video/x-msvideo",
}
_VIDEO_TYPES = {"mov": "video/mp4", "matroska": "video/x-matroska", "ogg": "video/ogg"}


def probe(path: Path) -> MediaInfo:
    """Never refuses a file: what cannot be decoded gets a coarse type and no measurements."""
    for read in (_picture, _recording):
        try:
            return read(path)
        except StudioError:
            continue
    with path.open("rb") as file:
        return MediaInfo(_other_type(file.read(_HEAD_BYTES)))


def _picture(path: Path) -> MediaInfo:
    with open_image(path) as image:
        width, height = image.size
        # A PNG's own getexif would decode the whole picture to look for a late tag.
        if Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
            width, height = height, width
        return MediaInfo(
            _PICTURE_TYPES.get(str(image.format)) or Image.MIME[str(image.format)], width, height
        )


def _recording(path: Path) -> MediaInfo:
    with open_media(path) as container:
        demuxer = container.format.name.partition(",")[0]
        duration = stated_length(container)
        if duration is None or demuxer in _GUESSED_LENGTH:
            duration = measured_length(path) or None
        if (video := moving_picture(container)) is None:
            # FFmpeg trusts an extension such as .mp3, so ask for proof.
            if not container.streams.audio or next(container.decode(audio=0), None) is None:
                raise StudioError("unreadable_file", f"{path.name} holds no sound or video.")
            return MediaInfo(_SOUND_TYPES[demuxer], duration=duration)
        mime_type = _VIDEO_TYPES.get(demuxer, "video/x-msvideo")
        if container.metadata.get("major_brand", "").strip() == "qt":
            mime_type = "video/quicktime"
        elif demuxer == "matroska" and video.codec_context.codec.canonical_name in ("vp8", "vp9", "av1"):
            mime_type = "video/webm"
        first = next(container.decode(video), None)
        sideways = first is not None and first.rotation % 180
        width, height = (video.height, video.width) if sideways else (video.width, video.height)
        return MediaInfo(mime_type, width, height, duration)


def _other_type(head: bytes) -> str:
    if head.startswith(b"%PDF-"):
        return PDF
    if _is_text(head):
        return SVG if _SVG_START.match(head) else "text/plain"
    try:
        guesses = puremagic.magic_string(head)
    except (puremagic.PureError, ValueError):
        guesses = []
    sure = (guess.mime_type for guess in guesses if guess.mime_type and guess.confidence >= _FOUR_BYTES_MATCH)
    return str(next(sure, "application/octet-stream"))


def _is_text(head: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(head)  # The head may end inside a character.
    except UnicodeDecodeError:
        return False
    return bool(head) and b"\0" not in head
