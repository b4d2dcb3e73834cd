"""Reading Markdown without its markup. Tags stay, since they may be directions."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from mediastudio.voices.documents.archive import LARGEST_COVER
from mediastudio.voices.documents.document import Block, Cover, Document, block_of

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:\w[\w-]*:.*\n(?:(?!---)[ \t-].*\n|\n)*)+---[ \t]*\n")
_PROPERTY = re.compile(r"^([\w-]+):[ \t]*(?:\n[ \t]*- )?(.*)", re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*-->", re.DOTALL)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]{1,40}\]:.*(?:\n+(?: {2,}|\t).*)*|\[\^[^\]\s]{1,40}\]", re.MULTILINE)
_HEADING_ID = re.compile(r" \{[#.-][^{}]*\}$")


def read_markdown(text: str, folder: Path) -> Document:
    front = _FRONT_MATTER.match(text)
    written = _PROPERTY.findall(front[0]) if front else []
    properties = {name.lower(): value.strip().strip("\"'[]") for name, value in written}
    body = _FOOTNOTE.sub("", _COMMENT.sub("", text[front.end() :] if front else text))
    return Document(
        blocks=_blocks(body),
        title=properties.get("title", ""),
        author=properties.get("author", ""),
        cover=_cover(folder, properties.get("cover") or properties.get("cover-image", "")),
    )


def _blocks(body: str) -> list[Block]:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    blocks = []
    level: int | None = None
    number = ""
    follows_rule = False
    # `[sighs]: Fine` is no link's address, and `1984. That year` is no list.
    for token in parser.disable("reference").parse(body):
        if token.type == "ordered_list_open" and (start := token.attrs.get("start")):
            number += f"{start}{token.markup} "
        elif token.type in ("heading_open", "heading_close"):
            level = int(token.tag[1]) if token.type == "heading_open" else None
        elif token.type == "hr":
            follows_rule = True
        elif token.content:
            # Markdown wants a space after a bold name's colon.
            text = re.sub(r"\*\*([^*\n]{1,40}:)\*\*", r"\1", number + _words(token))
            parts = re.split(r"\n\s*\n", _HEADING_ID.sub("", text) if level else text)
            for part in parts:
                blocks += block_of(part, level, follows_rule=follows_rule)
                follows_rule = False
            number = ""
    return blocks + block_of(number)


def _words(token: Token) -> str:
    parts = (part for part in token.children or [token] if part.type != "image")
    return "".join("\n" if part.type.endswith("break") else part.content for part in parts)


def _cover(folder: Path, name: str) -> Cover | None:
    """A text from someone else must not bring in a file from outside its own folder."""
    path = (folder / name).resolve()
    if path.is_relative_to(folder.resolve()) and path.is_file() and path.stat().st_size <= LARGEST_COVER:
        return Cover(path.read_bytes(), path.suffix)
    return None
