"""Writing Markdown or plain text as a Word file, in Word's own styles."""

import re
import unicodedata
from pathlib import Path
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_BREAK
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_CODE_FONT = "Consolas"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_END = re.compile(r"\r\n|\r|\n")
_WEB_LINK = re.compile("https?://|mailto:", re.I)
_LIST_LEVELS = 9  # All that Word has.
_DEEPEST_NESTING = 100  # The parser drops whatever lies deeper, and its own limit is only ten lists.


def write_word(markdown: str, target: Path, keep_line_breaks: bool = False) -> None:
    """HTML stays as it was typed, and a linked picture is named and never fetched."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST_NESTING})
    tokens = parser.enable(["table", "strikethrough"]).parse(_NOT_IN_XML.sub("", markdown))
    document = _new_document()
    _add_styles(document)
    _Writer(document, keep_line_breaks).blocks(SyntaxTreeNode(tokens))
    document.save(str(target))


def write_plain_word(text: str, target: Path) -> None:
    """Each line is a paragraph, with every character that a Word file can hold. Nothing is markup."""
    document = _new_document()
    # The text's own blank lines set its paragraphs apart, so Word must add no space of its own.
    spacing = document.styles["Normal"].paragraph_format
    spacing.space_after = Pt(0)
    spacing.line_spacing = 1
    end = document.add_paragraph()  # Inserting before a mark takes constant time.
    for line in _LINE_END.split(text.removesuffix("\n").removesuffix("\r")):
        paragraph = end.insert_paragraph_before()
        if _is_right_to_left(line):
            paragraph._p.get_or_add_pPr().append(_element("bidi"))
        for number, part in enumerate(line.split("\f")):
            if number > 0:
                paragraph.add_run().add_break(WD_BREAK.PAGE)
            if part:
                paragraph.add_run(_NOT_IN_XML.sub("", part.replace("\v", "\n")))
    document.element.body.remove(end._p)
    document.save(str(target))


def _new_document() -> Document:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    return document


def _add_styles(document: Document) -> None:
    styles: Any = document.styles
    styles.add_style("Source Code", WD_STYLE_TYPE.PARAGRAPH).font.name = _CODE_FONT
    styles.add_style("Inline Code", WD_STYLE_TYPE.CHARACTER).font.name = _CODE_FONT
    styles.add_style("Table Heading", WD_STYLE_TYPE.PARAGRAPH).font.bold = True
    link = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER).font
    link.underline = True
    link.color.rgb = RGBColor(0x05, 0x63, 0xC1)


class _Writer:
    def __init__(self, document: Document, keep_line_breaks: bool) -> None:
        self._document = document
        self._soft_break = "\n" if keep_line_breaks else " "
        # Inserting before a mark takes constant time, where appending searches the whole body.
        self._end = document.add_paragraph()
        # Setting a style by its name would search all the styles for each paragraph.
        self._styles = {style.name: style.style_id for style in document.styles}
        self._numbering = document.part.numbering_part.element
        self._lists = 100  # Clear of the template's own.

    def blocks(self, parent: SyntaxTreeNode, style: str | None = None, depth: int = 0) -> None:
        for node in parent.children:
            if node.type in ("heading", "paragraph"):
                self._text(
                    node, self._paragraph(f"Heading {node.tag[1]}" if node.type == "heading" else style)
                )
            elif node.type in ("bullet_list", "ordered_list"):
                self._list(node, min(depth, _LIST_LEVELS - 1))
            elif node.type in ("fence", "code_block"):
                self._paragraph("Source Code").add_run(node.content.rstrip("\n"))
            elif node.type == "table":
                self._table(node)
            elif node.type == "blockquote":
                self.blocks(node, "Quote", depth)
            else:
                self._paragraph(None)

    def _paragraph(self, style: str | None) -> Paragraph:
        paragraph = self._end.insert_paragraph_before()
        paragraph._p.style = self._styles.get(style)
        return paragraph

    def _list(self, node: SyntaxTreeNode, depth: int) -> None:
        number = self._new_numbering(node, depth)
        for item in node.children:
            paragraph = self._paragraph("List Paragraph")
            place = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            place.get_or_add_ilvl().val = depth
            place.get_or_add_numId().val = number
            if item.children and item.children[0].type == "paragraph":
                self._text(item.children[0], paragraph)
                item.children = item.children[1:]
            self.blocks(item, "List Continue", depth + 1)

    def _new_numbering(self, node: SyntaxTreeNode, depth: int) -> int:
        """Each list has its own, or Word would count on from the one before."""
        self._lists += 1
        kind, mark = ("bullet", "•") if node.type == "bullet_list" else ("decimal", f"%{depth + 1}.")
        level = (
            f'<w:lvl w:ilvl="{depth}"><w:start w:val="{int(node.attrs.get("start", 1))}"/>'
            f'<w:numFmt w:val="{kind}"/><w:lvlText w:val="{mark}"/>'
            f'<w:pPr><w:ind w:left="{360 * (depth + 1)}" w:hanging="360"/></w:pPr></w:lvl>'
        )
        self._numbering.insert(0, _element("abstractNum", f'w:abstractNumId="{self._lists}"', level))
        use = f'<w:abstractNumId w:val="{self._lists}"/>'
        self._numbering.append(_element("num", f'w:numId="{self._lists}"', use))
        return self._lists

    def _table(self, node: SyntaxTreeNode) -> None:
        rows = [line for part in node.children for line in part.children]
        table = self._document.add_table(0, len(rows[0].children), "Table Grid")
        self._end._p.addprevious(table._tbl)
        for line in rows:
            for cell, source in zip(table.add_row().cells, line.children, strict=False):
                cell.paragraphs[0]._p.style = self._styles["Table Heading"] if source.type == "th" else None
                self._text(source, cell.paragraphs[0])
        self._paragraph(None)  # Word would join it to a table that follows.

    def _text(self, node: SyntaxTreeNode, paragraph: Paragraph) -> None:
        if _is_right_to_left("".join(child.content for child in node.children)):
            paragraph._p.get_or_add_pPr().append(_element("bidi"))
        self._inline(node, paragraph, set())

    def _inline(self, parent: SyntaxTreeNode, paragraph: Paragraph, marks: set[str]) -> None:
        for node in parent.children:
            if node.type in ("softbreak", "hardbreak"):
                paragraph.add_run(self._soft_break if node.type == "softbreak" else "\n")
            elif node.type == "link":
                self._link(node, paragraph, marks)
            elif node.children:
                self._inline(node, paragraph, marks | {node.type})
            elif node.content:
                self._run(paragraph, node.content, marks | {node.type})

    def _link(self, node: SyntaxTreeNode, paragraph: Paragraph, marks: set[str]) -> None:
        address = str(node.attrs["href"])
        before = len(paragraph._p)
        if not _WEB_LINK.match(address):  # A click on it could open any file or program.
            self._inline(node, paragraph, marks)
            self._run(paragraph, f" ({address})", marks)
            return
        self._inline(node, paragraph, marks | {"link"})
        relation = self._document.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link = _element("hyperlink", f'r:id="{relation}"')
        link.extend(paragraph._p[before:])
        paragraph._p.append(link)

    def _run(self, paragraph: Paragraph, text: str, marks: set[str]) -> None:
        run = paragraph.add_run(_NOT_IN_XML.sub("", text))  # An entity can spell one.
        for mark, name in (("strong", "bold"), ("em", "italic"), ("s", "strike")):
            if mark in marks:
                setattr(run.font, name, True)
        if marks & {"code_inline", "link"}:
            run._r.style = self._styles["Inline Code" if "code_inline" in marks else "Hyperlink"]


def _element(name: str, attributes: str = "", content: str = "") -> Any:
    return parse_xml(f"<w:{name} {nsdecls('w', 'r')} {attributes}>{content}</w:{name}>")


def _is_right_to_left(text: str) -> bool:
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
