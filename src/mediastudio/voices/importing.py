"""Reading a script from a file. These functions block."""

from pathlib import Path
from typing import NamedTuple

from mediastudio.catalog.csv_tables import Rows, Table, check_quotes, column_names, headed, reading, tables_in
from mediastudio.catalog.validation import MAX_CHARACTERS
from mediastudio.errors import StudioError
from mediastudio.transcripts.subtitle_reader import FileCue, read_cues
from mediastudio.voices.dialogue import Turn, has_names, lines_from, lines_of, turn_of
from mediastudio.voices.documents.document import Cover, Document, is_chapter_row
from mediastudio.voices.documents.plain_text import blocks_in
from mediastudio.voices.documents.wrapping import is_unfinished, joined
from mediastudio.voices.script import Line, check_length, within_limit

_SAME_BREATH = 1000  # Milliseconds between two subtitles.
_NOT_TEXT = {".mobi", ".azw", ".azw3", ".doc", ".rtf", ".odt", ".xlsx", ".xls", ".ods", ".pages"}
_SPEAKER_HEADINGS = ("speaker", "speakers", "character", "role", "who", "speaker name")
_VAGUE_HEADINGS = ("voice", "actor", "name")  # They give the speakers only if no other column does.
_TEXT_HEADINGS = ("text", "dialogue", "dialog", "words", "speech", "script", "content", "lines", "line")


class ScriptFile(NamedTuple):
    lines: list[Line]  # Quoted speech is still inside its paragraph's line.
    is_document: bool = False  # As against a table or subtitles, whose rows are already lines.
    title: str = ""
    author: str = ""
    cover: Cover | None = None


def read_script(path: Path) -> list[Line]:
    return read_script_file(path).lines


def read_script_file(path: Path) -> ScriptFile:
    with reading(path):
        read = _read(path, path.suffix.lower())
        if not read.lines:
            raise ValueError("it has no words")
    return read


def _read(path: Path, suffix: str) -> ScriptFile:
    if suffix in _NOT_TEXT:
        raise ValueError("a script is text, Markdown, Word (.docx), EPUB, PDF, CSV, SRT or WebVTT")
    if suffix in (".csv", ".tsv"):
        return ScriptFile(lines_of(_table_turns(_text_of(path))))
    if suffix in (".srt", ".vtt"):
        return ScriptFile(lines_of(_subtitle_turns(_cues_in(path, _text_of(path)))))
    document = _document(path, suffix)
    check_length(sum(len(row) for block in document.blocks for row in block.rows))
    lines = lines_from(document.blocks, is_published=suffix in (".epub", ".pdf"))
    return ScriptFile(
        lines=lines,
        is_document=True,
        title=document.title or _top_title(document, lines),
        author=document.author,
        cover=document.cover,
    )


def _document(path: Path, suffix: str) -> Document:
    """Each reader is imported when it is needed, since some load a large library."""
    if suffix == ".docx":
        from mediastudio.voices.documents.word import read_word

        return read_word(path)
    if suffix == ".epub":
        from mediastudio.voices.documents.epub import read_epub

        return read_epub(path)
    if suffix == ".pdf":
        from mediastudio.voices.documents.pdf import read_pdf

        return read_pdf(path)
    if suffix in (".md", ".markdown"):
        from mediastudio.voices.documents.markdown import read_markdown

        return read_markdown(_text_of(path), path.parent)
    return Document(blocks_in(_text_of(path)))


def _text_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig") as file:
        text = within_limit(file.read(MAX_CHARACTERS + 1))
    if "\0" in text:
        raise ValueError("it has NUL bytes, so it is not UTF-8 text. Save it as UTF-8")
    return text


def _top_title(document: Document, lines: list[Line]) -> str:
    """A heading that opens the document is its title, if no other is as large."""
    levels = [block.level for block in document.blocks if block.level is not None]
    if not lines or lines[0].role != "heading" or document.blocks[0].level is None:
        return ""
    is_largest = all(level > levels[0] for level in levels[1:])
    return lines[0].text if is_largest and not is_chapter_row(lines[0].text) else ""


def _cues_in(path: Path, text: str) -> list[FileCue]:
    try:
        return read_cues(text)
    except StudioError as error:
        raise StudioError(error.code, f"Cannot read {path.name}. {error.message}") from None


def _subtitle_turns(cues: list[FileCue]) -> list[Turn]:
    """A sentence that runs over several subtitles becomes one line."""
    rows = [(cue, voice, text) for cue in cues for voice, text, _role in _rows_of(cue)]
    is_dialogue = any(voice for _, voice, _ in rows) or has_names([text for _, _, text in rows])
    turns: list[Turn] = []
    ended = 0.0
    for cue, voice, text in rows:
        name, words, _role = turn_of(text) if is_dialogue and not voice else Turn(voice, text)
        follows = round((cue.start - ended) * 1000) < _SAME_BREATH
        if turns and not name and follows and is_unfinished(turns[-1].text):
            name, earlier, _role = turns.pop()
            words = joined(earlier, words)
        turns.append(Turn(name, words))
        ended = cue.end
    return turns


def _rows_of(cue: FileCue) -> list[Turn]:
    """A cue's rows as turns, in which a voice is named only on the first of its rows."""
    above = ["", *(row.voice for row in cue.rows)]
    return [
        Turn(row.voice if row.voice != voice else "", row.text.removeprefix("- "))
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
        Turn("" if speaker_column is None else cells[speaker_column], cells[text_column])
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
        are_names = all(turn_of(f"{name}: x").speaker for name in firsts) and len(set(firsts)) < len(firsts)
        if are_names and all(len(cells) == 2 for _, cells in rows):
            return Table(["speaker", "text"], rows, separator)
    if all(len(cells) == 1 for _, cells in tables[","]) and not any(
        all(len(cells) > 1 for _, cells in rows[1:] or rows) for rows in tables.values() if rows
    ):
        return Table(["text"], tables[","], ",")
    raise ValueError("its columns have no known headings. Put speaker and text above them")
