"""File names that are safe everywhere and keep every script."""

import datetime
import functools
import itertools
import mimetypes
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from mediastudio.media.info import EXTENSIONS, TEXT_EXTENSIONS, extensions_of
from mediastudio.media.recording_types import ffmpeg_extensions

if TYPE_CHECKING:
    from pathvalidate import FileNameSanitizer

_LONGEST_STEM_BYTES = 180
# It includes the marks of direction, by which `gnp.exe` can be made to read as `exe.png`.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_MEDIA_ENDS = {end for ends in EXTENSIONS.values() for end in ends}
_TEXT_ENDS = {end for ends in TEXT_EXTENSIONS.values() for end in ends}


def clean_name(name: str, mime_type: str) -> str:
    """`name` without folders or control characters, and with an extension that suits the content."""
    path = PurePosixPath(_CONTROL.sub("", name.encode(errors="replace").decode()).replace("\\", "/").strip())
    fitting = extensions_of(mime_type)
    suffix = path.suffix if re.fullmatch(r"\.\w{1,8}", path.suffix, re.ASCII) else ""
    stem = path.name.removesuffix(suffix)
    if fitting and not _may_keep(suffix.lower(), mime_type):
        # What follows a dot need not be an extension: `take 1.5` and `notes.final` keep theirs.
        is_extension = suffix.lower() in _MEDIA_ENDS or mimetypes.guess_type(f"a{suffix}")[0]
        stem = stem if is_extension else path.name
        suffix = fitting[0]
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    # Twice, since trimming `.CON` uncovers a name that Windows reserves.
    stem = _sanitizer().sanitize(_sanitizer().sanitize(stem).strip(". "))
    return f"{stem or 'untitled'}{suffix}"


def _may_keep(suffix: str, mime_type: str) -> bool:
    if suffix in extensions_of(mime_type):
        return True
    if not suffix or suffix in _MEDIA_ENDS:
        return False
    is_recording = mime_type.startswith(("audio/", "video/"))
    if mime_type in EXTENSIONS:
        return is_recording and suffix in ffmpeg_extensions(mime_type)
    if is_recording:
        # Each maker has its own name for a rarer format: .mts, .m2ts, .tod and .trp are all the same one.
        return not suffix[1:].isdigit() and suffix not in _TEXT_ENDS
    return True


@functools.cache
def _sanitizer() -> "FileNameSanitizer":
    """The sanitizer is cached, since building one takes longer than cleaning a name."""
    from pathvalidate import FileNameSanitizer

    return FileNameSanitizer()


def has_controls(text: str) -> bool:
    """Whether it holds a character that no name keeps."""
    return bool(_CONTROL.search(text)) or text.encode(errors="replace").decode() != text


def stem_from(text: str) -> str:
    """The first few words of a prompt, as in `layered-hills-at-dusk`."""
    spoken = re.sub(r"<[^<>]*>|['’]", "", text[:300])
    # Marks count as letters: many scripts write their vowels with them.
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in spoken.lower())
    return "-".join(letters.split()[:5])[:48].strip("-")


def backup_name() -> str:
    return f"media-studio-{datetime.date.today()}.zip"


def unused_paths(folder: Path, filename: str) -> Iterator[Path]:
    """`filename` and then numbered forms of it, leaving out any that is taken when its turn comes."""
    wanted = folder / filename
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    return (path for path in itertools.chain([wanted], numbered) if not os.path.lexists(path))


def natural_order(name: str) -> list[tuple[str, int]]:
    """A sort key by which `take 2` comes before `Take 10`."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d{0,18})", name.casefold())]
