"""File names that are safe everywhere and keep every script."""

import itertools
import re
import unicodedata
from pathlib import Path, PurePosixPath

from pathvalidate import sanitize_filename

from mediastudio.media.info import extensions_of

_LONGEST_STEM_BYTES = 180


def clean_name(name: str, mime_type: str) -> str:
    """`name` without folders or control characters, and with an extension that suits the content."""
    path = PurePosixPath(name.encode(errors="replace").decode().replace("\\", "/"))
    fitting = extensions_of(mime_type)
    is_media = mime_type.startswith(("image/", "audio/", "video/"))
    suffix = path.suffix if re.fullmatch(r"\.\w{1,8}", path.suffix, re.ASCII) else ""
    stem = path.name.removesuffix(suffix)
    if fitting and suffix.lower() not in fitting and (is_media or not suffix):
        suffix = fitting[0]
    stem = "".join(letter for letter in stem if unicodedata.category(letter) != "Cc")
    stem = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return f"{sanitize_filename(stem).strip('. ') or 'untitled'}{suffix}"


def stem_from(text: str) -> str:
    """The first few words of a prompt, as in `layered-hills-at-dusk`."""
    spoken = re.sub(r"<[^<>]*>|['’]", "", text[:300])
    # Marks count as letters: many scripts write their vowels with them.
    letters = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in spoken.lower())
    return "-".join(letters.split()[:5])[:48].strip("-")


def unused_path(folder: Path, filename: str) -> Path:
    wanted = folder / filename
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([wanted], numbered) if not path.exists())
