"""The MIME type and the extensions of a recording, from the FFmpeg demuxer that reads it.

Nothing here decides what is taken in. A format with no customary type is named after its demuxer.
"""

import re

_CUSTOMARY_TYPES = {
    ("audio", "mov"): "audio/mp4",
    ("audio", "matroska"): "audio/webm",
    ("audio", "ogg"): "audio/ogg",
    ("audio", "wav"): "audio/wav",
    ("audio", "w64"): "audio/wav",
    ("audio", "aiff"): "audio/aiff",
    ("audio", "flac"): "audio/flac",
    ("audio", "mp3"): "audio/mpeg",
    ("audio", "aac"): "audio/aac",
    ("audio", "asf"): "audio/x-ms-wma",
    ("video", "mov"): "video/mp4",
    ("video", "matroska"): "video/x-matroska",
    ("video", "ogg"): "video/ogg",
    ("video", "avi"): "video/x-msvideo",
    ("video", "asf"): "video/x-ms-wmv",
    ("video", "mpeg"): "video/mpeg",
    ("video", "mpegts"): "video/mp2t",
}
# For types whose name does not end in their extension.
_USUAL_EXTENSIONS = {
    "audio/x-ms-wma": ".wma",
    "audio/x-mpegts": ".ts",
    "video/x-ms-wmv": ".wmv",
    "video/mpeg": ".mpg",
    "video/mp2t": ".ts",
}


def recording_type(kind: str, demuxer: str) -> str:
    """`kind` is audio or video."""
    return _CUSTOMARY_TYPES.get((kind, demuxer), f"{kind}/x-{demuxer}")


def usual_extension(mime_type: str) -> str | None:
    """For a type that `recording_type` gives and `info.EXTENSIONS` lacks."""
    named_after = re.fullmatch(r"(?:audio|video)/x-(\w{1,8})", mime_type, re.ASCII)
    return _USUAL_EXTENSIONS.get(mime_type) or (f".{named_after[1]}" if named_after else None)


def ffmpeg_extensions(mime_type: str) -> set[str]:
    """Every extension that FFmpeg knows for a customary type, such as `.3gp` and `.m4b` for MP4."""
    from av.format import ContainerFormat

    demuxers = [demuxer for (_, demuxer), each in _CUSTOMARY_TYPES.items() if each == mime_type]
    formats = [ContainerFormat(demuxer, mode) for demuxer in demuxers for mode in ("r", None)]
    return {f".{extension}" for each in formats for extension in each.extensions}
