"""The speakers and the words in a CSV file."""

from mediastudio.catalog.tables import Rows, Table, check_quotes, headed, tables_in
from mediastudio.voices.dialogue import Turn, turn_of

_SPEAKER_HEADINGS = ("speaker", "speakers", "character", "role", "who", "speaker name")
_VAGUE_HEADINGS = ("voice", "actor", "name")  # They give the speakers only if no other column does.
_TEXT_HEADINGS = ("text", "dialogue", "dialog", "words", "speech", "script", "content", "lines", "line")


def table_turns(text: str) -> list[Turn]:
    tables = tables_in(text)
    table = headed(tables, _heading_in)
    check_quotes(text, table.separator if table else ",")
    table = table or _unheaded(tables)
    names = _names(table.heading)
    words = next(names.index(name) for name in _TEXT_HEADINGS if name in names)
    ranks = (_SPEAKER_HEADINGS, _VAGUE_HEADINGS)
    speaker = next((at for headings in ranks for at, name in enumerate(names) if name in headings), None)
    return [("" if speaker is None else cells[speaker], cells[words]) for cells in table.cells("text")]


def _heading_in(rows: list[list[str]]) -> int | None:
    return next((at for at, cells in enumerate(rows) if set(_names(cells)) & set(_TEXT_HEADINGS)), None)


def _names(cells: list[str]) -> list[str]:
    return [cell.strip().strip('"').strip(" :").lower().replace("_", " ") for cell in cells]


def _unheaded(tables: dict[str, Rows]) -> Table:
    """Only speakers who come back show that the first of two columns holds names."""
    corners = {cells[0].strip().lower() for rows in tables.values() for _, cells in rows[:1]}
    if corners & {*_SPEAKER_HEADINGS, *_VAGUE_HEADINGS}:
        raise ValueError("it has no column with the heading text")
    for separator, rows in tables.items():
        firsts = [cells[0].strip() for _, cells in rows]
        are_names = all(turn_of(f"{name}: x")[0] for name in firsts) and len(set(firsts)) < len(firsts)
        if are_names and all(len(cells) == 2 for _, cells in rows):
            return Table(["speaker", "text"], rows, separator)
    if all(len(cells) == 1 for _, cells in tables[","]) and not any(
        all(cells[1:] for _, cells in rows[1:] or rows) for rows in tables.values() if rows
    ):
        return Table(["text"], tables[","], ",")
    raise ValueError("its columns have no known headings. Put speaker and text above them")
