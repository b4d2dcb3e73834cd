"""Reading an EPUB in the order of its spine, with its headings or else its table of contents."""

import posixpath
import re
from collections import defaultdict
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from mediastudio.errors import StudioError
from mediastudio.voices.documents.archive import BookArchive, member_at, opened_archive
from mediastudio.voices.documents.document import Block, Cover, Document, block_of, letters_of, stated

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "li", "blockquote", "section", "article", "header", "footer", "aside", "body"),
    *("tr", "td", "th", "dt", "dd", "pre", "hr", "figcaption", "caption", "ul", "ol"),
}
_EMPTY = {"br", "hr", "img", "meta", "link", "input", "col", "area", "source", "wbr"}
_UNREAD = {"head", "script", "style", "nav", "svg", "rt", "rp"}
# As an `epub:type`, as a role without its "doc-", or as a class.
_UNREAD_KINDS = {
    *("noteref", "footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "backlink"),
    *("pagebreak", "pagenum", "toc", "landmarks", "page-list", "fnanchor", "pg-boilerplate"),
}
_NOTE_MARK = re.compile(r"\s*[\[(]?(?:\d{1,3}|[*†‡]+)[\])]?\s*")
_LONGEST_TITLE = 120


def read_epub(path: Path) -> Document:
    with opened_archive(path) as archive:
        package_name = archive.xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
        package = _Package(archive.xml(package_name), package_name)
        spine = package.spine()
        if not _encrypted_members(archive).isdisjoint(spine):
            advice = "is copy-protected (DRM), so its text cannot be read. Use a copy with no protection"
            raise StudioError("encrypted_file", f"{path.name} {advice}.")
        titles = _contents(archive, package)
        cover_name = package.cover()
        picture = archive.picture(cover_name)
        return Document(
            blocks=[block for name in spine for block in _blocks(_page(archive, name), titles[name])],
            title=stated(package.root.findtext(".//{*}title")),
            author=", ".join(package.authors()),
            cover=Cover(picture, posixpath.splitext(cover_name)[1]) if picture else None,
        )


class _Package:
    """The file that lists a book's parts."""

    def __init__(self, root: Element, name: str) -> None:
        self.root = root
        self._name = name
        self._items = {item.get("id", ""): item for item in root.iterfind(".//{*}item")}

    def spine(self) -> list[str]:
        """The pages to read: not the contents, and none that is only reached by a link."""
        guide = self.root.iterfind(".//{*}reference[@type='toc']")
        unread = {self._member(entry) for entry in guide if "#" not in entry.get("href", "")}
        unread.add(self.member_with("properties", "nav"))
        entries = (entry for entry in self.root.iterfind(".//{*}itemref") if entry.get("linear") != "no")
        items = (self._items[entry.attrib["idref"]] for entry in entries)
        pages = [self._member(item) for item in items if not item.get("media-type", "").startswith("image/")]
        return [page for page in pages if page not in unread] or pages

    def authors(self) -> list[str]:
        """The creators, without those whom the book names as its translator or illustrator."""
        roles = {
            meta.get("refines"): meta.text for meta in self.root.iterfind(".//{*}meta[@property='role']")
        }
        names = []
        for creator in self.root.iterfind(".//{*}creator"):
            role = creator.get("{http://www.idpf.org/2007/opf}role") or roles.get(f"#{creator.get('id')}")
            if role in (None, "aut") and (name := stated(creator.text)):
                names.append(name)
        return names

    def cover(self) -> str:
        named = (meta.get("content", "") for meta in self.root.iterfind(".//{*}meta[@name='cover']"))
        older = (self._member(self._items[item_id]) for item_id in named if item_id in self._items)
        return self.member_with("properties", "cover-image") or next(older, "")

    def member_with(self, attribute: str, value: str) -> str:
        items = (item for item in self._items.values() if value in item.get(attribute, "").split())
        return next(map(self._member, items), "")

    def _member(self, element: Element) -> str:
        return member_at(element.get("href", ""), self._name)


class _Page(HTMLParser):
    """One XHTML file. It is read as HTML, since many books are not well-formed."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.anchors: dict[str, int] = {"": 0}  # For each id, the place of the block at it or after it.
        self._texts: list[str] = []
        self._open: list[str] = []
        self._unread_from: int | None = None  # How many elements are open outside the one that is left out.
        self._level: int | None = None
        self._follows_rule = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag in _BLOCKS and self._unread_from is None:
            self.end_block()
            self._level = _HEADINGS.get(tag, self._level)
            self._follows_rule |= tag == "hr"
        if anchor := values.get("id") or values.get("name"):
            self.anchors[anchor] = len(self.blocks)
        if tag == "br" and self._unread_from is None:
            self._texts.append("\n")
        if tag in _EMPTY:
            return
        kinds = " ".join(values.get(name, "") for name in ("epub:type", "role", "class")).replace("doc-", "")
        is_unread = tag in _UNREAD or "hidden" in values or not _UNREAD_KINDS.isdisjoint(kinds.split())
        if is_unread and self._unread_from is None:
            self._unread_from = len(self._open)
        self._open.append(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in self._open[-50:]:
            return
        while self._open.pop() != tag:
            pass
        if self._unread_from is not None:
            self._unread_from = self._unread_from if len(self._open) > self._unread_from else None
        elif tag in _BLOCKS:
            self.end_block()
            self._level = None if tag in _HEADINGS else self._level

    def handle_data(self, data: str) -> None:
        if self._unread_from is None and not self._is_note_mark(data):
            self._texts.append(data if "pre" in self._open[-3:] else re.sub(r"[\r\n]", " ", data))

    def end_block(self) -> None:
        if ended := block_of("".join(self._texts), self._level, follows_rule=self._follows_rule):
            self.blocks += ended
            self._follows_rule = False
        self._texts = []

    def _is_note_mark(self, data: str) -> bool:
        """A raised number is a power unless it is a link or follows a sentence's punctuation."""
        around = self._open[-3:]
        if not ("sup" in around or "a" in around) or not _NOTE_MARK.fullmatch(data):
            return False
        follows_stop = "".join(self._texts[-2:]).endswith((*'.,;:!?”’"',))
        return follows_stop or ("a" in around and ("sup" in around or not data.strip().isdecimal()))


def _page(archive: BookArchive, name: str) -> _Page:
    page = _Page()
    try:
        page.feed(archive.markup(name).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise StudioError("invalid_input", f"The EPUB's part {name} is not UTF-8 text.") from None
    page.close()
    page.end_block()
    return page


def _blocks(page: _Page, titles: dict[str, str]) -> list[Block]:
    """`titles` has the table of contents' name for an anchor. It serves where no heading is marked."""
    blocks = list(page.blocks)
    places = {page.anchors[anchor]: title for anchor, title in titles.items() if anchor in page.anchors}
    for place, title in sorted(places.items(), reverse=True):
        opening = page.blocks[place : place + 3]
        if not opening or any(block.level is not None for block in opening):
            continue
        first = opening[0]
        written = letters_of(first.text)
        listed = letters_of(title)
        if len(first.text) <= _LONGEST_TITLE and written and (written in listed or written.endswith(listed)):
            blocks[place] = first._replace(level=1)
        else:
            blocks[place:place] = block_of(title, level=1)
    return blocks


def _contents(archive: BookArchive, package: _Package) -> defaultdict[str, dict[str, str]]:
    """The titles in the table of contents, by member and then by anchor."""
    links: list[tuple[str, str]] = []
    if (name := package.member_with("media-type", "application/x-dtbncx+xml")) in archive:
        for point in archive.xml(name).iterfind(".//{*}navPoint"):
            title = point.findtext("{*}navLabel/{*}text", "")
            links += [(content.get("src", ""), title) for content in point.iterfind("{*}content")]
    elif (name := package.member_with("properties", "nav")) in archive:
        navigation = _Navigation()
        navigation.feed(archive.markup(name).decode("utf-8-sig"))
        links = navigation.links
    titles: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for link, title in links:
        titles[member_at(link, name)][unquote(link.partition("#")[2])] = " ".join(title.split())
    return titles


class _Navigation(HTMLParser):
    """The links of the table of contents, without those to printed pages and landmarks."""

    def __init__(self) -> None:
        super().__init__()
        self.links: list[tuple[str, str]] = []
        self._is_in_contents = False
        self._is_in_link = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        if tag == "nav":
            self._is_in_contents = "toc" in (values.get("epub:type") or "toc").split()
        elif tag == "a" and self._is_in_contents:
            self.links.append((values.get("href") or "", ""))
            self._is_in_link = True

    def handle_endtag(self, tag: str) -> None:
        self._is_in_link = self._is_in_link and tag != "a"

    def handle_data(self, data: str) -> None:
        if self._is_in_link:
            link, title = self.links.pop()
            self.links.append((link, title + data))


def _encrypted_members(archive: BookArchive) -> set[str]:
    """Books with no protection list their fonts here too."""
    listing = "META-INF/encryption.xml"
    references = archive.xml(listing).findall(".//{*}CipherReference") if listing in archive else []
    return {member_at(reference.get("URI", ""), "") for reference in references}
