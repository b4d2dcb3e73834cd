"""Which formats each kind of media can be converted to."""

from mediastudio.errors import StudioError

PICTURE_FORMATS = (".png", ".jpg", ".jpeg", ".webp")
SOUND_FORMATS = (".wav", ".mp3", ".flac", ".opus", ".ogg", ".m4a")
VIDEO_FORMATS = (".mp4", ".webm", ".gif")
# What the renderer writes of each kind. It makes no stills and no GIF.
RENDERED_FORMATS = {"video": (".mp4", ".webm", *SOUND_FORMATS), "audio": SOUND_FORMATS}

FORMATS_BY_KIND = {
    "image": PICTURE_FORMATS,
    "audio": SOUND_FORMATS,
    "video": VIDEO_FORMATS + PICTURE_FORMATS + SOUND_FORMATS,
}

FORMAT_NAMES = {
    "png": "PNG picture",
    "jpg": "JPEG picture",
    "webp": "WebP picture",
    "wav": "WAV sound",
    "mp3": "MP3 sound",
    "flac": "FLAC sound",
    "opus": "Opus sound",
    "m4a": "M4A sound",
    "mp4": "MP4 video",
    "webm": "WebM video",
    "gif": "Animated GIF",
    "md": "Markdown",
    "docx": "Word document",
}


def check_format(kind: str, extension: str) -> None:
    offered = FORMATS_BY_KIND.get(kind, ())
    if extension.lower() not in offered:
        way = f"Use {', '.join(offered)}." if offered else "Keep its own extension."
        raise StudioError("unsupported_format", f"Cannot save {kind} as {extension}. {way}")
