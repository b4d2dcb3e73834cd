"""Reading a table of rows from a file or a folder. These functions block."""

import dataclasses
import os
from collections.abc import Collection
from pathlib import Path

from mediastudio.catalog.csv_tables import reading
from mediastudio.errors import StudioError, explain
from mediastudio.library.names import natural_order
from mediastudio.media.info import EXTENSIONS, RECORDING_EXTENSIONS, TEXT_EXTENSIONS, types_of
from mediastudio.workflows.tables import MOST_CHARACTERS, numbered_table
from mediastudio.workflows.text_tables import table_in_csv
from mediastudio.workflows.workbooks import table_in_workbook
from mediastudio.workflows.workflow import MOST_ROWS, RowTable

FILE_COLUMNS = ("file", "name")

_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
_MEDIA_EXTENSIONS = RECORDING_EXTENSIONS | {end for each in types_of("image") for end in EXTENSIONS[each]}
_TEXT_EXTENSIONS = {end for ends in TEXT_EXTENSIONS.values() for end in ends}


def read_rows(path: Path, wanted: Collection[str] = ()) -> RowTable:
    """`wanted` are the names that a workflow uses, which tell its table from whatever surrounds that."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (Path.absolute keeps `..`, and resolve follows links)
    try:
        if path.is_dir():
            return dataclasses.replace(_table_of_folder(path), source=path.name, folder=path)
        if not path.is_file():
            raise StudioError("file_not_found", f"There is no file or folder {path}.")
        with reading(path):
            table = _table_in_file(path, wanted)
    except OSError as error:
        raise StudioError("file_error", f"Cannot read {path.name}: {explain(error).message}") from error
    return dataclasses.replace(table, source=table.source or path.name, folder=path.parent)


def _table_in_file(path: Path, wanted: Collection[str]) -> RowTable:
    extension = path.suffix.lower()
    if extension in _WORKBOOKS:
        return table_in_workbook(path, wanted)
    if extension in (*_OTHER_SPREADSHEETS, *_MEDIA_EXTENSIONS, ".json", ".pdf", ".docx"):
        raise ValueError("rows come from a CSV, TSV or XLSX file, or from a folder")
    with path.open(encoding="utf-8-sig") as file:
        return table_in_csv(file.read(MOST_CHARACTERS + 1), "," if extension == ".csv" else "\t", wanted)


def _table_of_folder(folder: Path) -> RowTable:
    """The folders inside it are left out, since one of them is often where the results are saved."""
    files: list[Path] = []
    for path in filter(_is_media, folder.iterdir()):
        if len(files) == MOST_ROWS:
            limit = f"over {MOST_ROWS:,} files, which is the most that a workflow takes"
            raise StudioError("too_large", f"{folder.name} has {limit}.")
        files.append(path)
    if not files:
        raise StudioError("invalid_input", f"{folder} has no pictures, sounds or videos directly in it.")
    files.sort(key=lambda path: (natural_order(path.stem), path.name))
    # At the start of a path, a space or a quote would be trimmed, and a `~` taken for the home folder.
    cells = ((f"./{path.name}" if path.name[0] in ' ~"' else path.name, path.stem) for path in files)
    return numbered_table(FILE_COLUMNS, cells)


def _is_media(path: Path) -> bool:
    from mediastudio.media.probe import probe

    extension = path.suffix.lower()
    if path.name.startswith(".") or extension in _TEXT_EXTENSIONS or not path.is_file():
        return False
    if path.name.encode(errors="replace").decode() != path.name:
        name = path.name.encode(errors="replace").decode()
        raise StudioError("invalid_input", f"The name of {name} is not UTF-8. Rename that file.")
    # One that is named as media counts even if it is damaged, so that its row reports it.
    return extension in _MEDIA_EXTENSIONS or probe(path).kind in ("image", "audio", "video")
