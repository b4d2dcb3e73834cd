"""An example plugin: a refiner that knows an EPUB book, and a producer that gives its text."""

import posixpath
import zipfile
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, BinaryIO
from urllib.parse import unquote
from xml.etree import ElementTree

from mediastudio.library.extending import Produced, Source

EPUB = "application/epub+zip"
MOST_MARKUP = 64_000_000


class EpubRefiner:
    types = (EPUB,)

    def refine(self, mime_type: str, filename: str, content: BinaryIO) -> str | None:
        if mime_type != "application/zip" or not zipfile.is_zipfile(content):
            return None
        with zipfile.ZipFile(content) as archive:
            if "mimetype" not in archive.namelist():
                return None
            with archive.open("mimetype") as stated:
                return EPUB if stated.read(100).strip() == EPUB.encode() else None


class EpubToMarkdown:
    plugin = "epub"
    operation = "extract-text"
    source_types = (EPUB,)  # Which also lets the library take the type in.
    source_extensions = ()
    formats = MappingProxyType({"md": "Markdown"})

    def produce(self, source: Source, format: str, options: Mapping[str, Any]) -> Produced:
        texts = []
        with zipfile.ZipFile(source.path) as book:
            chapters = _chapters(book)
            _check_size(book, chapters)
            _check_unlocked(book, chapters)
            for number, chapter in enumerate(chapters):
                source.report(number / len(chapters))
                texts.append(_markdown(book.read(chapter)))
        if not any(texts):
            raise ValueError("the book has no text.")
        return Produced(("\n\n".join(filter(None, texts)) + "\n").encode(), "text/markdown")


def _chapters(book: zipfile.ZipFile) -> list[str]:
    """Their names in the archive, in reading order."""
    [listing, *_] = _values(_xml(book, "META-INF/container.xml"), "rootfile", "full-path")
    package = _xml(book, listing)
    places = dict(zip(_values(package, "item", "id"), _values(package, "item", "href"), strict=True))
    return [
        posixpath.normpath(posixpath.join(posixpath.dirname(listing), unquote(places[name])))
        for name in _values(package, "itemref", "idref")
    ]


def _check_size(book: zipfile.ZipFile, names: list[str]) -> None:
    if sum(book.getinfo(name).file_size for name in names) > MOST_MARKUP:
        raise ValueError(f"it unpacks to more than {MOST_MARKUP // 10**6} MB of text.")


def _check_unlocked(book: zipfile.ZipFile, chapters: list[str]) -> None:
    """Many books encrypt only their fonts."""
    if "META-INF/encryption.xml" in book.namelist():
        locked = _values(_xml(book, "META-INF/encryption.xml"), "CipherReference", "URI")
        if set(map(unquote, locked)) & set(chapters):
            raise ValueError("the book is encrypted (copy protection).")


def _xml(book: zipfile.ZipFile, name: str) -> ElementTree.Element:
    _check_size(book, [name])
    return ElementTree.fromstring(book.read(name))


def _values(root: ElementTree.Element, tag: str, attribute: str) -> list[str]:
    return [element.attrib[attribute] for element in root.iterfind(f".//{{*}}{tag}")]


def _markdown(page: bytes) -> str:
    import markdownify  # Every plugin is loaded for the first import, so slow imports wait until needed.

    # From the body on, or the page's title would be taken for its first words.
    _, tag, rest = page.decode(errors="replace").partition("<body")
    return markdownify.markdownify(tag + rest, heading_style="ATX", strip=["img", "a"]).strip()
