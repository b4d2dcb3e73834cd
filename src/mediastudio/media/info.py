"""What is known about a file's content."""

import mimetypes
from dataclasses import dataclass

from mediastudio.media.recording_types import usual_extension

PDF = "application/pdf"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
ZIP = "application/zip"
MARKDOWN = "text/markdown"
SVG = "image/svg+xml"

# The first extension is the one that we give; the others are accepted as they are.
EXTENSIONS = {
    "image/png": (".png",),
    "image/jpeg": (".jpg", ".jpeg"),
    "image/webp": (".webp",),
    "image/gif": (".gif",),
    "image/avif": (".avif",),
    "image/heic": (".heic", ".heif"),
    "image/tiff": (".tif", ".tiff"),
    "image/bmp": (".bmp",),
    SVG: (".svg",),
    "audio/wav": (".wav",),
    "audio/mpeg": (".mp3",),
    "audio/flac": (".flac",),
    "audio/ogg": (".ogg", ".oga", ".opus", ".spx"),
    "audio/mp4": (".m4a", ".m4b", ".mp4"),
    "audio/aac": (".aac",),
    "audio/aiff": (".aiff", ".aif", ".aifc"),
    "audio/webm": (".webm", ".weba", ".mka", ".mkv"),
    "video/mp4": (".mp4", ".m4v"),
    "video/quicktime": (".mov",),
    "video/webm": (".webm", ".mkv"),
    "video/x-matroska": (".mkv",),
    "video/ogg": (".ogv",),
    "video/x-msvideo": (".avi",),
    PDF: (".pdf",),
    WORD: (".docx",),
}
RECORDING_EXTENSIONS = {
    extension
    for mime_type, extensions in EXTENSIONS.items()
    if mime_type.startswith(("audio/", "video/"))
    for extension in extensions
}
# Text goes by many more names, and keeps any that does not belong to a type above.
TEXT_EXTENSIONS = {
    "text/plain": (".txt",),
    MARKDOWN: (".md", ".markdown"),
    "text/csv": (".csv",),
    "text/tab-separated-values": (".tsv",),
    "text/html": (".html", ".htm"),
    "text/vtt": (".vtt",),
    "application/x-subrip": (".srt",),
    "application/json": (".json",),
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

    @property
    def is_text(self) -> bool:
        return self.mime_type.startswith("text/") or self.mime_type in TEXT_EXTENSIONS


def extensions_of(mime_type: str) -> tuple[str, ...]:
    ours = EXTENSIONS.get(mime_type) or TEXT_EXTENSIONS.get(mime_type)
    if ours:
        return ours
    known = mimetypes.guess_all_extensions(mime_type)
    return tuple(dict.fromkeys(filter(None, [usual_extension(mime_type), *known])))


def types_of(family: str) -> tuple[str, ...]:
    """The common types of `image`, `audio` or `video`. We decode many rarer sounds and videos too."""
    return tuple(mime_type for mime_type in EXTENSIONS if mime_type.startswith(f"{family}/"))
