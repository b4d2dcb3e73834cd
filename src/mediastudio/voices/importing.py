"""Reading a script from a file. These functions block."""

import io
import re
from pathlib import Path

from markdown_it import MarkdownIt

from mediastudio.catalog.csv_tables import Rows, Table, check_quotes, column_names, headed, reading, tables_in
from mediastudio.catalog.validation import MAX_CHARACTERS
from mediastudio.errors import StudioError
from mediastudio.transcripts.subtitle_reader import FileCue, read_cues
from mediastudio.voices.dialogue import Turn, has_names, is_unfinished, joined, lines_in, lines_of, turn_of
from mediastudio.voices.script import Line, within_limit

_SAME_BREATH = 1000  # Milliseconds between two subtitles.
_NOT_TEXT = {".pdf", ".doc", ".rtf", ".odt", ".xlsx", ".xls", ".ods", ".pages"}
_SPEAKER_HEADINGS = ("speaker", "speakers", "character", "role", "who", "speaker name")
_VAGUE_HEADINGS = ("voice", "actor", "name")  # They give the speakers only if no other column does.
_TEXT_HEADINGS = ("text", "dialogue", "dialog", "words", "speech", "script", "content", "lines", "line")


def read_script(path: Path) -> list[Line]:
    with reading(path):
        if not (lines := _lines(path, path.suffix.lower())):
            raise ValueError("it has no words")
    return lines


def _lines(path: Path, suffix: str) -> list[Line]:
    if suffix in _NOT_TEXT:
        raise ValueError("a script is text, Markdown, Word (.docx), CSV, SRT or WebVTT")
    if suffix == ".docx":
        from mediastudio.media.word import text_of

        return lines_in(within_limit(text_of(path)))
    with path.open(encoding="utf-8-sig") as file:
        text = within_limit(file.read(MAX_CHARACTERS + 1))
    if "\0" in text:
        raise ValueError("it has NUL bytes, so it is not UTF-8 text. Save it as UTF-8")
    if suffix in (".csv", ".tsv"):
        return lines_of(_table_turns(text))
    if suffix in (".srt", ".vtt"):
        return lines_of(_subtitle_turns(_cues_in(path, text)))
    return lines_in(_plain(text) if suffix in (".md", ".markdown") else text)


def _plain(markdown: str) -> str:
    """Markdown without its markup. Tags stay, since they may be directions."""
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


def _cues_in(path: Path, text: str) -> list[FileCue]:
    try:
        return read_cues(text)
    except StudioError as error:
        raise StudioError(error.code, f"Cannot read {path.name}. {error.message}") from None


def _subtitle_turns(cues: list[FileCue]) -> list[Turn]:
    """A sentence that runs over several subtitles becomes one line."""
    rows = [(cue, voice, text) for cue in cues for voice, text in _rows_of(cue)]
    is_dialogue = any(voice for _, voice, _ in rows) or has_names([text for _, _, text in rows])
    turns: list[Turn] = []
    ended = 0.0
    for cue, voice, text in rows:
        name, words = turn_of(text) if is_dialogue and not voice else (voice, text)
        follows = round((cue.start - ended) * 1000) < _SAME_BREATH
        if turns and not name and follows and is_unfinished(turns[-1][1]):
            name, earlier = turns.pop()
            words = joined(earlier, words)
        turns.append((name, words))
        ended = cue.end
    return turns


def _rows_of(cue: FileCue) -> list[Turn]:
    """A cue's rows as turns, in which a voice is named only on the first of its rows."""
    above = ["", *(row.voice for row in cue.rows)]
    return [
        (row.voice if row.voice != voice else "", row.text.removeprefix("- "))
        for row, voice in zip(cue.rows, above, strict=False)
    ]


def _table_turns(text: str) -> list[Turn]:
    """The speakers and the words in a CSV file."""
    tables = tables_in(text)
    table = headed(tables, _heading_in)
    check_quotes(text, table.separator if table else ",")
    table = table or _table_without_heading(tables)
    text_column = table.column_named(_TEXT_HEADINGS)
    speaker_column = _speaker_column(column_names(table.heading))
    return [
        ("" if speaker_column is None else cells[speaker_column], cells[text_column])
        for cells in table.cells("text")
    ]


def _speaker_column(names: list[str]) -> int | None:
    for headings in (_SPEAKER_HEADINGS, _VAGUE_HEADINGS):
        for place, name in enumerate(names):
            if name in headings:
                return place
    return None


def _heading_in(rows: list[list[str]]) -> int | None:
    """The place of the first row that names a column of text."""
    for place, cells in enumerate(rows):
        if not set(column_names(cells)).isdisjoint(_TEXT_HEADINGS):
            return place
    return None


def _table_without_heading(tables: dict[str, Rows]) -> Table:
    """The first of two columns is taken for the speakers only if some name in it comes back."""
    corners = {cells[0].strip().lower() for rows in tables.values() for _, cells in rows[:1]}
    if corners & {*_SPEAKER_HEADINGS, *_VAGUE_HEADINGS}:
        raise ValueError("it has no column with the heading text")
    for separator, rows in tables.items():
        firsts = [cells[0].strip() for _, cells in rows]
        are_names = all(turn_of(f"{name}: x")[0] for name in firsts) and len(set(firsts)) < len(firsts)
        if are_names and all(len(cells) == 2 for _, cells in rows):
            return Table(["speaker", "text"], rows, separator)
    if all(len(cells) == 1 for _, cells in tables[","]) and not any(
        all(len(cells) > 1 for _, cells in rows[1:] or rows) for rows in tables.values() if rows
    ):
        return Table(["text"], tables[","], ",")
    raise ValueError("its columns have no known headings. Put speaker and text above them")
