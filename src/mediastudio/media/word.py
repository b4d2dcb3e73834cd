"""Reading Word files as Markdown."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mammoth
import markdownify

from mediastudio.errors import StudioError
from mediastudio.media.markdown_escape import escape_inline

MAX_UNPACKED = 2_000_000_000
MAX_UNPACKED_XML = 64_000_000  # Parsing takes some 30 times this in memory. A long novel has 5 MB.

_SMALL_PART = 1_000_000
_MARKUP_START = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*(<|\Z)")
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Source Code'] => pre:fresh
r[style-name='Inline Code'] => code
p[style-name='List Bullet 2'] => ul|ol > li > ul > li:fresh
p[style-name='List Bullet 3'] => ul|ol > li > ul|ol > li > ul > li:fresh
p[style-name='List Number 2'] => ul|ol > li > ol > li:fresh
p[style-name='List Number 3'] => ul|ol > li > ul|ol > li > ol > li:fresh
p[style-name='List Continue'] => ul|ol > li > p:fresh
"""


class _Converter(markdownify.MarkdownConverter):
    """Escapes only what would otherwise be read as markup, so that the text can still be searched."""

    def escape(self, text: str, parent_tags: Any) -> str:
        return re.sub(r"^(#+ |>|[-+] )", r"\\\1", escape_inline(text))

    def convert_td(self, el: Any, text: str, parent_tags: Any) -> str:
        words = " ".join(text.replace("|", r"\|").split())
        return f" {words}" + " |" * min(int(el.get("colspan", 1)), 100)

    convert_th = convert_td

    def convert_br(self, el: Any, text: str, parent_tags: Any) -> str:
        return "\n" if "pre" in parent_tags else " " if "_inline" in parent_tags else "  \n"


def check_unpacked_size(path: Path) -> None:
    """zipfile never unpacks more than the sizes that are stated here."""
    with _reading(path), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        _check_size(path, sum(member.file_size for member in members), MAX_UNPACKED, "")
        markup = sum(member.file_size for member in members if _is_markup(archive, member))
        _check_size(path, markup, MAX_UNPACKED_XML, " of text and markup")


def markdown_of(path: Path) -> str:
    markup = _html_of(path)
    with _reading(path):
        text = _Converter(heading_style="ATX", bullets="-", table_infer_header=True).convert(markup)
    if not text.strip():
        raise StudioError("no_text", f"{path.name} has no text.")
    return f"{text.strip()}\n"


def _html_of(path: Path) -> str:
    check_unpacked_size(path)
    with _reading(path), path.open("rb") as file:
        options = {"include_embedded_style_map": False, "convert_image": lambda _image: []}
        return str(mammoth.convert_to_html(file, style_map=_STYLES, **options).value)


def _is_markup(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    """A large part goes by its content: embedded fonts are never parsed, and the body can have any name."""
    if member.file_size < _SMALL_PART:
        return member.filename.endswith((".xml", ".rels"))
    with archive.open(member) as part:
        return bool(_MARKUP_START.match(part.read(64)))


def _check_size(path: Path, size: int, limit: int, what: str) -> None:
    if size > limit:
        sizes = f"{size / 1e6:,.0f} MB{what}, and the limit is {limit // 10**6:,} MB"
        raise StudioError("too_large", f"{path.name} unpacks to {sizes}.")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (StudioError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # A broken part fails wherever the reader first meets it.
        message = f"{path.name} is cut off or damaged, so it has no text that can be read."
        raise StudioError("unreadable_file", message) from error
