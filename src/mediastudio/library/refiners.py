"""The built-in refiners."""

import json
import re
import zipfile
from pathlib import PurePath
from typing import BinaryIO

from mediastudio.media.info import MARKDOWN, TEXT_EXTENSIONS, WORD

_READ_BYTES = 1 << 20
_SIGNS = {
    "text/vtt": re.compile(r"WEBVTT\b"),
    "application/x-subrip": re.compile(r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->"),
    "text/html": re.compile(r"<(!doctype html|html[\s>])", re.IGNORECASE),
}
# Any text is valid as each of these, so only here does the name have a say.
_FLAVOURS = (MARKDOWN, "text/csv", "text/tab-separated-values", "text/html")


class WordRefiner:
    types = (WORD,)

    def refine(self, mime_type: str, filename: str, content: BinaryIO) -> str | None:
        if mime_type != "application/zip":
            return None
        try:
            with zipfile.ZipFile(content) as archive:
                return WORD if "word/document.xml" in archive.namelist() else None
        except zipfile.BadZipFile:  # Cut off before its list of contents, but each part has a header too.
            content.seek(0)
            header = re.search(rb"PK\x03\x04.{26}word/document\.xml", content.read(_READ_BYTES), re.DOTALL)
            return WORD if header else None


class TextRefiner:
    types = (*_SIGNS, "application/json", *_FLAVOURS)

    def refine(self, mime_type: str, filename: str, content: BinaryIO) -> str | None:
        if mime_type != "text/plain":
            return None
        text = content.read(_READ_BYTES).decode("utf-8-sig", "replace").lstrip()
        if signed := next((name for name, sign in _SIGNS.items() if sign.match(text)), None):
            return signed
        if text[:1] in ("{", "[") and _is_json(text, is_whole=not content.read(1)):
            return "application/json"
        return next(
            (name for name in _FLAVOURS if PurePath(filename).suffix.lower() in TEXT_EXTENSIONS[name]), None
        )


def _is_json(text: str, is_whole: bool) -> bool:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return not is_whole and error.pos > len(text) // 2
    except (RecursionError, ValueError):
        return False
    return True


BUILT_IN = (WordRefiner(), TextRefiner())
