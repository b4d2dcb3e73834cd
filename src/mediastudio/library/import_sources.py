"""The forms in which content arrives: encoded as text, or as folders of files."""

import base64
import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Literal
from urllib.parse import unquote_to_bytes

from mediastudio.errors import StudioError
from mediastudio.library.names import clean_name
from mediastudio.library.recipes import BESIDE, beside

Encoding = Literal["base64", "hex", "text"]

_LITTER = ("thumbs.db", "desktop.ini", "__macosx")


def from_base64(text: str) -> bytes:
    """Decodes base64, also with line breaks, the URL-safe alphabet or no padding."""
    bare = "".join(text.split()).rstrip("=")
    try:
        return base64.b64decode(bare + "=" * (-len(bare) % 4), b"-_", validate=True)
    except ValueError as error:
        raise StudioError("invalid_input", f"That is not valid base64: {error}.") from None


def from_hex(text: str) -> bytes:
    digits = "".join(text.split()).lower().removeprefix("0x")
    if stranger := re.search("[^0-9a-f]", digits):
        raise StudioError("invalid_input", f"That is not valid hex: it holds {stranger[0]!r}.")
    if len(digits) % 2:
        raise StudioError("invalid_input", f"That hex has an odd length: {len(digits):,} digits.")
    return bytes.fromhex(digits)


def from_data_url(url: str) -> bytes:
    """The bytes in a `data:` URL. The type that it claims is ignored."""
    header, comma, payload = url.strip().partition(",")
    if not comma or not header.lower().startswith("data:"):
        raise StudioError("invalid_input", "A data: URL looks like data:image/png;base64,iVBOR…")
    content = unquote_to_bytes(payload.encode(errors="replace"))
    return from_base64(content.decode("latin-1")) if header.lower().endswith(";base64") else content


def from_text(text: str) -> bytes:
    return text.encode(errors="replace")


DECODERS = {"base64": from_base64, "hex": from_hex, "text": from_text}


def files_in(paths: Sequence[Path], but: Path) -> Iterator[Path]:
    """Whatever is named, and what its folders hold, without hidden files, linked folders or `but`.

    A folder that cannot be read is given as itself, so that importing it reports the cause.
    """
    recipes = {beside(path) for path in paths if path.name}  # Each goes in with its file.
    for path in (path for path in paths if path not in recipes):
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            yield path
            continue
        unread: list[OSError] = []
        for folder, inner, names in os.walk(path, onerror=unread.append):
            inner[:] = [
                n for n in sorted(inner) if _is_wanted(n) and Path(folder, n).resolve() != but.resolve()
            ]
            yield from (Path(folder, name) for name in sorted(names) if _is_wanted(name))
        yield from (Path(error.filename) for error in unread)


def folder_of(file: Path, imported: Collection[Path]) -> str | None:
    """The way to a file from the imported folder that holds it, with that folder's name: `Trip/Day 2`."""
    top = next((parent for parent in reversed(file.parents) if parent in imported), None)
    if top is None:
        return None
    # The absolute form gives `.` and `..` their real names.
    names = [Path(os.path.abspath(top)).name, *file.parent.relative_to(top).parts]  # noqa: PTH100
    return "/".join(clean_name(name, "") for name in names if name) or None


def _is_wanted(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in _LITTER and not name.endswith(BESIDE)
