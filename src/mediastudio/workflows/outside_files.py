"""Which files from elsewhere on the disk a workflow would hand to the hosted service.

A workflow or a table may be a stranger's, and can name any path. The files beside it came with it.
"""

import functools
import os
from collections.abc import Iterable
from pathlib import Path

from mediastudio.workflows.priced_sheet import PricedSheet
from mediastudio.workflows.source_files import path_named
from mediastudio.workflows.workflow import Scope, Sheet, cell_text


def sent_from_outside(priced: PricedSheet, scope: Scope) -> list[str]:
    """Those that a hosted step still to be made takes, itself or through the steps before it."""
    is_outside = functools.cache(_Surroundings(priced.sheet).is_outside)
    reaching: dict[int, list[Path]] = {}  # By a step's place, in the row at hand.
    sent: dict[Path, None] = {}
    for _row, step, cell in priced.cells_in(scope):
        files = cell.input.files.values() if cell.input else ()
        own = [file.path for file in files if file.path and is_outside(file.path)]
        earlier = [path for needed in priced.steps[step].needs for path in reaching[needed]]
        reaching[step] = list(dict.fromkeys([*own, *earlier]))
        if cell.missing and cell.input and cell.input.is_hosted:
            sent |= dict.fromkeys(reaching[step])
    return [os.path.realpath(path) for path in sent]


def outside_among(paths: Iterable[Path], sheet: Sheet) -> list[str]:
    return [os.path.realpath(path) for path in filter(_Surroundings(sheet).is_outside, paths)]


class _Surroundings:
    """The folders of the workflow and of its table, and the files that the person named for this run."""

    def __init__(self, sheet: Sheet) -> None:
        self._folders = [os.path.realpath(each) for each in (sheet.folder, sheet.table.folder) if each]
        self._named = {
            path_named(cell_text(each), sheet.overrides_folder) for each in sheet.overrides.values()
        }

    def is_outside(self, path: Path) -> bool:
        """A link counts as the file that it leads to."""
        real = Path(os.path.realpath(path))
        return path not in self._named and not any(map(real.is_relative_to, self._folders))
