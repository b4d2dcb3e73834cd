"""Reading PDF files."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pypdfium2
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.pdf_layout import PageLine, PageWord, page_markdown
from mediastudio.media.progress import Report, unreported

MAX_PAGES = 5000
LONGEST_SIDE = 4096
# PDFium marks a hyphen at a line's end with a character of its own.
_UNPRINTED = {0xFFFE: "", 2: "", 0: ""}
_WORD = re.compile(r"\S+")

_in_use = threading.RLock()  # PDFium allows one call at a time, even on different files.


def check_pages(path: Path) -> None:
    with opened_pdf(path):
        pass


def markdown_of(path: Path, report: Report = unreported) -> str:
    """Its text, with a heading for each page, so that a quote can be placed."""
    parts = []
    with opened_pdf(path) as document:
        count = len(document)
        for number in range(count):
            report(number / count)
            with closing(document[number]) as page, closing(page.get_textpage()) as letters:
                text = page_markdown(list(_lines(letters)), top_level=3 if count > 1 else 1)
            if text:
                parts.append(f"## Page {number + 1}\n\n{text}" if count > 1 else text)
    if not parts:
        raise StudioError("no_text", f"{path.name} has no text: its pages are scans or pictures.")
    return "\n\n".join(parts) + "\n"


def page_shapes(path: Path) -> list[float]:
    """Each page's height over its width."""
    with opened_pdf(path) as document:
        sizes = (document.get_page_size(number) for number in range(len(document)))
        return [max(height, 1) / max(width, 1) for width, height in sizes]


def page_picture(path: Path, number: int, width: int, longest_side: int = LONGEST_SIDE) -> Image.Image:
    with opened_pdf(path) as document, closing(document[number]) as page:
        scale = min(width / max(page.get_width(), 1), longest_side / max(*page.get_size(), 1))
        with closing(page.render(scale=scale)) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert("RGB")
        return picture


def _lines(letters: Any) -> Iterator[PageLine]:
    """Read by the letter, since PDFium's own text skips some and then no longer matches their places."""
    codes = (pypdfium2.raw.FPDFText_GetUnicode(letters.raw, n) for n in range(letters.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else "\0" for code in codes)
    for line in re.finditer(r"[^\r\n]+", text):
        spans = [span for span in _WORD.finditer(text, *line.span()) if span[0].translate(_UNPRINTED)]
        if spans:
            yield PageLine([_word(letters, span) for span in spans], *_size_and_baseline(letters, spans))


def _word(letters: Any, span: re.Match[str]) -> PageWord:
    first, last = (letters.get_charbox(n, loose=True) for n in (span.start(), span.end() - 1))
    # An emoji comes as the two halves that UTF-16 gives it.
    text = span[0].translate(_UNPRINTED).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return PageWord(text, min(first[0], last[0]), max(first[2], last[2]))


def _size_and_baseline(letters: Any, words: list[re.Match[str]]) -> tuple[float, float]:
    at = max(words, key=lambda word: len(word[0])).start()  # Not a bullet or a footnote's mark.
    matrix = pypdfium2.raw.FS_MATRIX()
    across = ctypes.c_double()
    up = ctypes.c_double()
    pypdfium2.raw.FPDFText_GetMatrix(letters.raw, at, matrix)
    pypdfium2.raw.FPDFText_GetCharOrigin(letters.raw, at, across, up)
    # Many writers set every font at size 1, and scale it.
    size = pypdfium2.raw.FPDFText_GetFontSize(letters.raw, at) * math.hypot(matrix.c, matrix.d)
    return round(size, 1), up.value


@contextmanager
def opened_pdf(path: Path) -> Iterator[Any]:
    try:
        with _in_use, path.open("rb") as file, closing(pypdfium2.PdfDocument(file)) as document:
            if len(document) > MAX_PAGES:
                pages = f"{len(document):,} pages, and the limit is {MAX_PAGES:,}"
                raise StudioError("too_large", f"{path.name} has {pages}.")
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            message = f"{path.name} is encrypted with a password, so it has no text that can be read."
            raise StudioError("encrypted_file", message) from error
        message = f"{path.name} is cut off or damaged, so it has no text that can be read."
        raise StudioError("unreadable_file", message) from error
