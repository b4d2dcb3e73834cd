"""The kinds of file that a chooser can be limited to."""

from collections.abc import Sequence

# Each kind's name and its usual extensions. The library goes by content, so any other can still be chosen.
FILE_KINDS = {
    "image": ("pictures", "png jpg jpeg webp gif bmp tif tiff avif heic heif"),
    "video": ("videos", "mp4 m4v mov webm mkv avi mpg mpeg ts mts m2ts wmv flv ogv 3gp"),
    "audio": ("sounds", "wav mp3 flac ogg oga opus m4a m4b aac aif aiff wma caf amr mka"),
    "document": ("documents", "txt md markdown pdf docx epub"),
    "subtitles": ("subtitles", "srt vtt"),
    "table": ("tables", "csv tsv xlsx"),
    "text": ("text files", "txt md markdown"),
    "json": ("JSON files", "json"),
    "backup": ("backups", "zip"),
}


def name_filter(kinds: Sequence[str]) -> str:
    """As Qt takes it: `Pictures and videos (*.png …)`."""
    *others, last = [FILE_KINDS[kind][0] for kind in kinds]
    words = f"{', '.join(others)} and {last}" if others else last
    extensions = dict.fromkeys(each for kind in kinds for each in FILE_KINDS[kind][1].split())
    return f"{words[0].upper()}{words[1:]} ({' '.join(f'*.{each}' for each in extensions)})"
