"""Reading a Word file's paragraphs, with the headings that its styles mark."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from mediastudio.voices.documents.archive import BookArchive, member_at, opened_archive
from mediastudio.voices.documents.document import Block, Document, block_of, stated

_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
# Deleted words, settings, a ruby's reading and the second copy of a text box.
_UNREAD = {"del", "moveFrom", "pPr", "rPr", "rt", "Choice"}
_UNREAD_STYLES = re.compile(r"toc (?:\d|heading)|(?:foot|end)note text|header|footer")
_BODY_TEXT = 9  # The outline level of a paragraph that is no heading.


def read_word(path: Path) -> Document:
    """Notes, comments, headers and footers are parts of their own, which are never opened."""
    with opened_archive(path) as archive:
        parts = _related(archive, "")
        main = parts.get("officeDocument", "word/document.xml")
        styles = _related(archive, main).get("styles")
        body = _Body(archive.xml(main), archive.xml(styles) if styles else Element("styles"))
        core = archive.xml(parts["core-properties"]) if "core-properties" in parts else Element("core")
        return Document(
            blocks=list(body.blocks()),
            title=stated(core.findtext("{*}title")),
            author=stated(core.findtext("{*}creator")),
        )


def _related(archive: BookArchive, part: str) -> dict[str, str]:
    """The parts that a part refers to, by the last word of their type."""
    folder, slash, name = part.rpartition("/")
    listing = f"{folder}{slash}_rels/{name}.rels"
    links = archive.xml(listing) if listing in archive else Element("none")
    found = {
        link.get("Type", "").rpartition("/")[2]: member_at(link.get("Target", ""), part) for link in links
    }
    return {kind: member for kind, member in found.items() if member in archive}


class _Body:
    def __init__(self, root: Element, styles: Element) -> None:
        self._root = root
        self._w = root.tag[: root.tag.find("}") + 1]  # Strict files have another namespace.
        self._styles = {style.get(f"{self._w}styleId", ""): style for style in styles}

    def blocks(self) -> Iterator[Block]:
        for paragraph in self._paragraphs(self._root):
            settings = paragraph.find(f"{self._w}pPr")
            style_id = self._value(settings, "pStyle")
            if not _UNREAD_STYLES.fullmatch(self._style_name(style_id)):
                level = self._level(settings, style_id)
                for part in re.split(r"\n\s*\n", "".join(self._texts(paragraph))):
                    yield from block_of(part, level)

    def _paragraphs(self, parent: Element) -> Iterator[Element]:
        for child in parent:
            name = child.tag.rpartition("}")[2]
            if name == "p":
                yield child
            if name not in _UNREAD and len(child):
                yield from self._paragraphs(child)

    def _texts(self, parent: Element) -> Iterator[str]:
        for child in parent:
            name = child.tag.rpartition("}")[2]
            if name == "t":
                yield child.text or ""
            elif name in _SIGNS:
                yield _SIGNS[name]
            elif name not in _UNREAD and name != "p" and not (name == "r" and self._is_hidden(child)):
                yield from self._texts(child)

    def _is_hidden(self, run: Element) -> bool:
        settings = run.find(f"{self._w}rPr")
        vanish = None if settings is None else settings.find(f"{self._w}vanish")
        return vanish is not None and vanish.get(f"{self._w}val") not in ("0", "false")

    def _level(self, settings: Element | None, style_id: str) -> int | None:
        """A style's name is English in the file in every language, and a writer's own is based on one."""
        for _ancestor in range(10):
            outline = self._value(settings, "outlineLvl")
            if outline.isdecimal():
                return int(outline) + 1 if int(outline) < _BODY_TEXT else None
            name = self._style_name(style_id)
            if name in ("title", "subtitle"):
                return 0 if name == "title" else None
            if heading := re.fullmatch(r"heading ?(\d)", name):
                return int(heading[1])
            if not style_id or (style := self._styles.get(style_id)) is None:
                break
            settings = style.find(f"{self._w}pPr")
            style_id = self._value(style, "basedOn")
        return None

    def _style_name(self, style_id: str) -> str:
        return (self._value(self._styles.get(style_id), "name") or style_id).lower() if style_id else ""

    def _value(self, parent: Element | None, name: str) -> str:
        child = None if parent is None else parent.find(f"{self._w}{name}")
        return "" if child is None else child.get(f"{self._w}val", "")
