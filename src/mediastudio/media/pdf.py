"""Reading PDF files."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pypdfium2
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.progress import Report, unreported

MAX_PAGES = 5000

_in_use = threading.RLock()  # PDFium allows one call at a time, even on different files.


def check_pages(path: Path) -> None:
    with _opened(path):
        pass


def markdown_of(path: Path, report: Report = unreported) -> str:
    """Its text, with a heading for each page, so that a quote can be placed."""
    parts = []
    with _opened(path) as document:
        count = len(document)
        for number in range(count):
            report(number / count)
            with closing(document[number]) as page, closing(page.get_textpage()) as words:
                # PDFium marks a hyphen at a line's end with a character of its own.
                text = words.get_text_range().replace("\r\n", "\n").translate({0xFFFE: "", 2: "", 0: ""})
            if text.strip():
                parts.append(f"## Page {number + 1}\n\n{text.strip()}" if count > 1 else text.strip())
    if not parts:
        raise StudioError("no_text", f"{path.name} has no text: its pages are scans or pictures.")
    return "\n\n".join(parts) + "\n"


def first_page(path: Path, longest_side: int) -> Image.Image:
    with _opened(path) as document, closing(document[0]) as page:
        with closing(page.render(scale=longest_side / max(*page.get_size(), 1))) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert("RGB")
        return picture


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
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
