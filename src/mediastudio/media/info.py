"""What is known about a file's content."""

import mimetypes
from dataclasses import dataclass

# The first extension is the one that we give; the others are accepted as they are.
EXTENSIONS = {
    "image/png": (".png",),
    "image/jpeg": (".jpg", ".jpeg"),
    "image/webp": (".webp",),
    "image/gif": (".gif",),
    "image/avif": (".avif",),
    "image/tiff": (".tif", ".tiff"),
    "image/bmp": (".bmp",),
    "image/svg+xml": (".svg",),
    "audio/wav": (".wav",),
    "audio/mpeg": (".mp3",),
    "audio/flac": (".flac",),
    "audio/ogg": (".ogg", ".oga", ".opus"),
    "audio/mp4": (".m4a", ".mp4"),
    "audio/aac": (".aac",),
    "audio/aiff": (".aiff", ".aif"),
    "audio/webm": (".webm", ".weba", ".mka"),
    "video/mp4": (".mp4", ".m4v"),
    "video/quicktime": (".mov",),
    "video/webm": (".webm",),
    "video/x-matroska": (".mkv",),
    "video/ogg": (".ogv",),
    "video/x-msvideo": (".avi",),
}


@dataclass(frozen=True)
class MediaInfo:
    mime_type: str
    width: int | None = None
    height: int | None = None
    duration: float | None = None

    @property
    def kind(self) -> str:
        """`image`, `audio`, `video`, `document` or `unknown`."""
        family = self.mime_type.partition("/")[0]
        if family in ("image", "audio", "video"):
            return family
        known = family in ("text", "application") and self.mime_type != "application/octet-stream"
        return "document" if known else "unknown"


def extensions_of(mime_type: str) -> tuple[str, ...]:
    return EXTENSIONS.get(mime_type) or tuple(mimetypes.guess_all_extensions(mime_type))
