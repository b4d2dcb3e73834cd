"""Reading a script from a file. These functions block."""

import csv
import html
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import pysubs2
from markdown_it import MarkdownIt

from mediastudio.catalog.tables import Rows, check_quotes, tables_in
from mediastudio.catalog.validation import MAX_CHARACTERS
from mediastudio.errors import StudioError
from mediastudio.voices.dialogue import Turn, has_names, is_unfinished, joined, lines_in, lines_of, turn_of
from mediastudio.voices.script import Line

_SPEAKER_HEADINGS = {
    "speaker",
    "speakers",
    "character",
    "name",
    "role",
    "who",
    "voice",
    "actor",
    "speaker name",
}
_TEXT_HEADINGS = ("text", "dialogue", "dialog", "words", "speech", "script", "content", "lines", "line")
_TITLE_ROWS = 10
_SAME_BREATH = 1000  # Milliseconds between two subtitles.
_NOT_TEXT = {".pdf", ".doc", ".rtf", ".odt", ".xlsx", ".xls", ".ods", ".pages"}


def read_script(path: Path) -> list[Line]:
    try:
        lines = _lines(path, path.suffix.lower())
        if not lines:
            raise ValueError("it has no words")
    except UnicodeDecodeError:
        raise StudioError("invalid_input", f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, csv.Error, pysubs2.exceptions.Pysubs2Error) as error:
        raise StudioError("invalid_input", f"Cannot read {path.name}: {error}.") from None
    return lines


def _lines(path: Path, suffix: str) -> list[Line]:
    if suffix in _NOT_TEXT:
        raise ValueError("a script is text, Markdown, Word (.docx), CSV, SRT or WebVTT")
    if suffix == ".docx":
        from mediastudio.media.word import text_of

        return lines_in(_within_limit(text_of(path)))
    with path.open(encoding="utf-8-sig") as file:
        text = _within_limit(file.read(MAX_CHARACTERS + 1))
    if "\0" in text:
        raise ValueError("it has NUL bytes, so it is not UTF-8 text. Save it as UTF-8")
    if suffix in (".csv", ".tsv"):
        return lines_of(_table_turns(text))
    if suffix in (".srt", ".vtt"):
        return lines_of(_subtitle_turns(text, suffix[1:]))
    return lines_in(_plain(text) if suffix in (".md", ".markdown") else text)


def _within_limit(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise StudioError("too_large", f"A script can have at most {MAX_CHARACTERS:,} characters.")
    return text


def _plain(markdown: str) -> str:
    """Without its markup. Tags stay, since they may be directions."""
    out = io.StringIO()
    body = re.sub(r"\A---\n(?:\w[\w-]*:.*\n(?:[ -].*\n)*)+---\n", "", markdown)
    body = re.sub(r"<!--(?:(?!<!--|-->).)*-->", "", body, flags=re.DOTALL)
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # `[sighs]: Fine` is no link's address, and `1984. That year` is no list.
    for block in parser.disable("reference").parse(body):
        if block.type == "ordered_list_open" and (number := block.attrs.get("start")):
            out.write(f"{number}{block.markup} ")
        for part in block.children or [block]:
            out.write("\n" if part.type.endswith("break") else "" if part.type == "image" else part.content)
        out.write("\n\n" if block.content else "")
    return re.sub(r"\*\*([^*\n]{1,40}:)\*\*", r"\1", out.getvalue())  # Markdown wants a space after this.


def _subtitle_turns(text: str, format: str) -> list[Turn]:
    """A sentence that runs over several subtitles becomes one line."""
    named, voices = re.subn(
        r"<v(?:\.[\w.]+)? ([^<>\n]{1,40})>", r"\1: ", _cues_alone(text) if format == "vtt" else text
    )
    # pysubs2 drops every tag, and would take a direction with them.
    events = pysubs2.SSAFile.from_string(named, format, keep_unknown_html_tags=True)
    cues = [(event, row) for event in events for row in _rows_of(event.plaintext)]
    is_dialogue = voices or has_names([row for _, row in cues])
    turns: list[Turn] = []
    ended = 0
    for event, row in cues:
        name, words = turn_of(row) if is_dialogue else ("", row)
        if turns and not name and is_unfinished(turns[-1][1]) and event.start - ended < _SAME_BREATH:
            name, earlier = turns.pop()
            words = joined(earlier, words)
        turns.append((name, words))
        ended = event.end
    return turns


def _cues_alone(vtt: str) -> str:
    """pysubs2 would read a comment, or the next cue's id, as more of a cue's words."""
    blocks = (block.splitlines() for block in re.split(r"\n\s*\n", vtt))
    return "\n\n".join("\n".join(itertools.dropwhile(lambda row: "-->" not in row, rows)) for rows in blocks)


def _rows_of(cue: str) -> list[str]:
    unstyled = re.sub(r"</?(?:font|[cv]|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>", "", cue)
    return [
        row for row in (row.strip().removeprefix("- ") for row in html.unescape(unstyled).splitlines()) if row
    ]


def _table_turns(text: str) -> Iterator[Turn]:
    tables = tables_in(text)
    headed = [(found, separator) for separator, rows in tables.items() if (found := _heading(rows))]
    if not headed:
        check_quotes(text, ",")
        return _bare_turns(tables)
    (width, place, speaker, words), separator = max(headed, key=lambda pair: pair[0][0])
    check_quotes(text, separator)
    return _turns(tables[separator][place + 1 :], speaker, words, width, separator)


def _heading(rows: Rows) -> tuple[int, int, int | None, int] | None:
    """The heading row's width and place, and the columns of the speakers and the words."""
    for place, (_, cells) in enumerate(rows[:_TITLE_ROWS]):
        names = [cell.strip().strip('"').strip(" :").lower().replace("_", " ") for cell in cells]
        if words := [names.index(name) for name in _TEXT_HEADINGS if name in names]:
            speakers = [at for at, name in enumerate(names) if name in _SPEAKER_HEADINGS]
            ranked = sorted(speakers, key=lambda at: names[at] in ("voice", "actor", "name"))
            return len(cells), place, next(iter(ranked), None), words[0]
    return None


def _bare_turns(tables: dict[str, Rows]) -> Iterator[Turn]:
    """With no heading, only speakers who come back show that the first of two columns holds names."""
    if any(
        cells[0].strip().lower() in _SPEAKER_HEADINGS for rows in tables.values() for _, cells in rows[:1]
    ):
        raise ValueError("it has no column with the heading text")
    for separator, rows in tables.items():
        firsts = [cells[0].strip() for _, cells in rows]
        are_names = all(turn_of(f"{name}: x")[0] for name in firsts) and len(set(firsts)) < len(firsts)
        if are_names and all(len(cells) == 2 for _, cells in rows):
            return _turns(rows, 0, 1, 2, separator)
    if all(len(cells) == 1 for _, cells in tables[","]) and not any(
        all(cells[1:] for _, cells in rows[1:] or rows) for rows in tables.values() if rows
    ):
        return _turns(tables[","], None, 0, 1, ",")
    raise ValueError("its columns have no known headings. Put speaker and text above them")


def _turns(rows: Rows, speaker: int | None, words: int, width: int, separator: str) -> Iterator[Turn]:
    for line, cells in rows:
        if width == 1:  # With one column, a separator is part of the words.
            cells = [separator.join(cells)]
        if "".join(cells[width:]).strip():
            raise ValueError(f"line {line} has more columns than the heading. Put quotes around its text")
        cells += [""] * width
        yield "" if speaker is None else cells[speaker], cells[words]
