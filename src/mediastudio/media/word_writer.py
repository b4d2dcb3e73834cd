"""Writing Markdown as a Word file, in Word's own styles."""

import re
from pathlib import Path

import docx
from docx.document import Document
from docx.text.paragraph import Paragraph
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

_CODE_FONT = "Consolas"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_word(markdown: str, target: Path, keep_line_breaks: bool = False) -> None:
    """HTML stays as it was typed, and a linked picture is named and never fetched."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    _Writer(document, keep_line_breaks).blocks(SyntaxTreeNode(parser.parse(markdown)))
    document.save(str(target))


class _Writer:
    def __init__(self, document: Document, keep_line_breaks: bool) -> None:
        self._document, self._soft_break = document, "\n" if keep_line_breaks else " "
        # Inserting before a mark takes constant time, where appending searches the whole body.
        self._end = document.add_paragraph()

    def blocks(self, parent: SyntaxTreeNode, style: str | None = None, depth: int = 0) -> None:
        for node in parent.children:
            if node.type in ("heading", "paragraph"):
                own = f"Heading {node.tag[1]}" if node.type == "heading" else style
                self._inline(node, self._end.insert_paragraph_before(style=own))
            elif node.type in ("bullet_list", "ordered_list"):
                self._list(node, depth + 1)
            elif node.type in ("fence", "code_block"):
                _run(self._end.insert_paragraph_before(), node.content.rstrip("\n"), {"code_inline"})
            elif node.type == "table":
                self._table(node)
            elif node.type == "blockquote":
                self.blocks(node, "Quote", depth)
            else:
                self._end.insert_paragraph_before()

    def _list(self, node: SyntaxTreeNode, depth: int) -> None:
        level = "" if depth == 1 else f" {min(depth, 3)}"
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            if node.type == "bullet_list":
                self.blocks(item, f"List Bullet{level}", depth)
                continue
            # Word's numbered style would count on from one list to the next, so the number is written out.
            first = item.children[0] if item.children and item.children[0].type == "paragraph" else None
            paragraph = self._end.insert_paragraph_before(f"{number}. ", f"List{level}")
            if first:
                self._inline(first, paragraph)
                item.children = item.children[1:]
            self.blocks(item, f"List Continue{level}", depth)

    def _table(self, node: SyntaxTreeNode) -> None:
        rows = [line for part in node.children for line in part.children]
        table = self._document.add_table(0, len(rows[0].children), "Table Grid")
        self._end._p.addprevious(table._tbl)
        for line in rows:
            for cell, source in zip(table.add_row().cells, line.children, strict=False):
                self._inline(source, cell.paragraphs[0], {"strong"} if source.type == "th" else set())

    def _inline(self, parent: SyntaxTreeNode, paragraph: Paragraph, marks: set[str] | None = None) -> None:
        for node in parent.children:
            inner = (marks or set()) | {node.type}
            if node.type in ("softbreak", "hardbreak"):
                paragraph.add_run(self._soft_break if node.type == "softbreak" else "\n")
            elif node.children:
                self._inline(node, paragraph, inner)
            else:
                _run(paragraph, node.content, inner)
            if node.type == "link" and node.markup != "autolink":
                _run(paragraph, f" ({node.attrs['href']})", set())


def _run(paragraph: Paragraph, text: str, marks: set[str]) -> None:
    font = paragraph.add_run(_NOT_IN_XML.sub("", text)).font
    font.bold, font.italic, font.strike = (mark in marks or None for mark in ("strong", "em", "s"))
    if "code_inline" in marks:
        font.name = _CODE_FONT
