"""What comes before a verification, a backup or a restore, and needs no open studio."""

import os
from collections.abc import Callable
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.library.names import backup_name, unused_paths
from mediastudio.studio.requests.files import names_folder


def check_database(folder: DataFolder) -> None:
    """Reads all of the database, where opening the studio reads only its first pages."""
    from mediastudio.studio.upkeep.database_recovery import find_problem

    if damage := find_problem(folder):
        raise damage


def mend_database(folder: DataFolder, tell: Callable[[str], None]) -> None:
    """Recovers a lost or damaged database, so that the studio can open, and says what was done."""
    from mediastudio.studio.upkeep.database_recovery import recover_database

    if recovery := recover_database(folder):
        tell(f"{recovery.problem} {recovery.sentence}")


def backup_target(name: str) -> Path:
    """A backup never replaces a file. In a folder, it is named by the date."""
    target = Path(name).expanduser()
    if names_folder(name):
        return next(unused_paths(target, backup_name()))
    if os.path.lexists(target):
        raise StudioError("file_exists", f"{target} exists already. Give another name, or a folder.")
    return target
