"""Saving a workflow's results in a folder, under names made from columns, with a table of them. It blocks."""

import csv
import hashlib
import io
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path, PurePath

from mediastudio.catalog.csv_tables import as_text
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.disk import sha256_of, write_whole
from mediastudio.library.library import Library
from mediastudio.library.names import clean_name
from mediastudio.media.progress import Report
from mediastudio.workflows.cell import CellState
from mediastudio.workflows.names import Names
from mediastudio.workflows.report import CellReport
from mediastudio.workflows.templates import Placeholder, compared, parse_template
from mediastudio.workflows.workflow import Row, Sheet

TABLE_NAME = "results.csv"
_PLAIN_NUMBER = re.compile(r"(0|[1-9][0-9]{0,9})([.,][0-9]{1,4})?")
_LAST_HEADINGS = ["status", "estimated_credits"]
_ROW_NUMBER = "row"  # A name may use it, unless a column or an input is called that.


def saved_names(sheet: Sheet) -> dict[str, str]:
    """The template for each step to be saved, by its id. Raises for a placeholder that has no meaning."""
    steps = sheet.workflow.steps
    names = Names(sheet)
    if not sheet.workflow.save:
        has_name = names.value(Placeholder("name", "name"))
        numbered = f"{steps[-1].id}-{{{_ROW_NUMBER}}}" if sheet.table.columns else steps[-1].id
        return {steps[-1].id: "{name}" if has_name else numbered}
    given = {compared(step_id): name for step_id, name in sheet.workflow.save.items()}
    templates = {step.id: given[compared(step.id)] for step in steps if compared(step.id) in given}
    for step_id, template in templates.items():
        try:
            placeholders = [part for part in parse_template(template) if isinstance(part, Placeholder)]
        except ValueError as error:
            raise StudioError("invalid_input", f"save.{step_id}: {error}") from None
        for each in placeholders:
            if each.name != _ROW_NUMBER and not names.value(each):
                message = f"save.{step_id}: There is no column or input called {each.written[:80]}."
                raise StudioError("invalid_input", message)
    return templates


class WorkflowExport:
    """A file of an earlier export is replaced, since the library still has it. Any other is left alone."""

    def __init__(self, library: Library, sheet: Sheet, folder: Path) -> None:
        self._library = library
        self._sheet = sheet
        self._names = Names(sheet)
        self._templates = saved_names(sheet)
        self._folder = folder.absolute()
        self._taken: set[str] = set()  # In one letter case, since many disks tell none apart.
        self._next_numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(1))

    def check(self, cells: Sequence[CellReport]) -> None:
        """Refuses, before anything is made, a folder of a name's that could not be written in."""
        saved = (cell for cell in cells if cell.step in self._templates)
        for folder in {self._stem_for(cell, self._sheet.table.rows[cell.row - 1]).parent for cell in saved}:
            nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
            if not nearest.is_dir() or not os.access(nearest, os.W_OK):
                raise StudioError(
                    "file_error", f"Cannot write in {nearest}: it is no folder, or is read-only."
                )

    def save(self, cells: Sequence[CellReport], report: Report) -> list[Path]:
        """Returns the results' files. The table is saved beside them."""
        files: dict[tuple[int, str], list[Path]] = {}
        for done, cell in enumerate(cells):
            report(done / len(cells))
            if cell.step in self._templates and cell.status in (CellState.MADE, CellState.TO_PICK):
                files[cell.row, cell.step] = self._save_cell(cell)
        if files:
            table = self._table(cells, files).encode("utf-8-sig", errors="replace")
            path = self._free_path(self._folder / TABLE_NAME, may_replace=_is_our_table)
            write_whole(path, lambda new: new.write_bytes(table))
        return [path for paths in files.values() for path in paths]

    def _save_cell(self, cell: CellReport) -> list[Path]:
        stem = self._stem_for(cell, self._sheet.table.rows[cell.row - 1])
        if cell.text is None:
            return [self._save_asset(asset, stem) for asset in cell.assets]
        content = cell.text.encode(errors="replace")
        sha256 = hashlib.sha256(content).hexdigest()
        path = self._free_path(stem.with_name(f"{stem.name}.txt"), lambda found: sha256_of(found) == sha256)
        return [write_whole(path, lambda new: new.write_bytes(content))]

    def _save_asset(self, asset: Asset, stem: Path) -> Path:
        hashes: dict[Path, str] = {}

        def is_earlier_result(found: Path) -> bool:
            hashes[found] = sha256_of(found)
            copies = self._library.records.with_content(hashes[found])
            return any((each.job_id or each.parent_id) and not each.damage for each in copies)

        extension = PurePath(asset.filename).suffix
        name = stem.name if stem.name.lower().endswith(extension.lower()) else stem.name + extension
        path = self._free_path(stem.with_name(name), is_earlier_result)
        return path if hashes.get(path) == asset.sha256 else self._library.exporter.save(asset, path)

    def _stem_for(self, cell: CellReport, row: Row) -> Path:
        """Only the template's own slashes make folders. A cell's text is always part of one name."""
        text = ""
        for part in parse_template(self._templates[cell.step]):
            if isinstance(part, str):
                text += part
            else:
                value = self._names.value(part)
                text += re.sub(r"[/\\]", "-", value.in_row(row)[0] if value else str(cell.row))
        *folders, name = re.split(r"[/\\]", text)
        parts = [_cleaned(each) or "_" for each in folders if each]
        stem = self._folder.joinpath(*parts, _cleaned(name) or f"{_cleaned(cell.step)}-{cell.row}")
        if not stem.parent.resolve().is_relative_to(self._folder.resolve()):
            raise StudioError("file_error", f"{stem.parent} is a link that leads out of {self._folder}.")
        return stem

    def _free_path(self, wanted: Path, may_replace: Callable[[Path], bool]) -> Path:
        for number in self._next_numbers[str(wanted).casefold()]:
            path = wanted if number == 1 else wanted.with_stem(f"{wanted.stem}-{number}")
            if str(path).casefold() in self._taken or path.is_symlink():
                continue
            if not path.exists() or (path.is_file() and may_replace(path)):
                break
        self._taken.add(str(path).casefold())
        return path

    def _table(self, cells: Sequence[CellReport], files: dict[tuple[int, str], list[Path]]) -> str:
        text = io.StringIO(newline="")
        writer = csv.writer(text)
        headings = ["row", *self._sheet.table.columns, *self._templates, *_LAST_HEADINGS]
        writer.writerow(map(as_text, headings))
        for number, group in itertools.groupby(cells, key=lambda cell: cell.row):
            row = list(group)
            saved = [
                "\n".join(
                    path.relative_to(self._folder).as_posix() for path in files.get((number, step_id), ())
                )
                for step_id in self._templates
            ]
            status = next((cell.status for cell in row if cell.status != CellState.MADE), CellState.MADE)
            costs = [cell.credits for cell in row if cell.take_ids]
            credits = "unknown" if None in costs else f"{sum(filter(None, costs), Decimal(0)).normalize():f}"
            typed = self._sheet.table.rows[number - 1].cells
            writer.writerow([number, *map(_typed_cell, typed), *map(as_text, saved), status, credits])
        return text.getvalue()


def _typed_cell(text: str) -> str:
    """A plain number, such as a price, stays a number. One like `007` would lose its zeros, so it is text."""
    return text if _PLAIN_NUMBER.fullmatch(text) else as_text(text)


def _cleaned(name: str) -> str:
    """The ending keeps a dot in the name from being taken for its extension."""
    return clean_name(f"{name}.x", "").removesuffix(".x") if name.strip(" .") else ""


def _is_our_table(path: Path) -> bool:
    with path.open("rb") as file:
        heading = file.readline(100_000).strip()
    return heading.startswith(b"\xef\xbb\xbfrow,") and heading.endswith(",".join(_LAST_HEADINGS).encode())
