"""Bringing an older database up to date."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from mediastudio.errors import StudioError
from mediastudio.store.snapshots import copy_database, remove_database

MIGRATIONS = Path(__file__).with_name("migrations")


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def refuse_if_newer(path: Path, found: str | None) -> None:
    known = [script.revision for script in ScriptDirectory.from_config(alembic_config()).walk_revisions()]
    if found not in (None, *known):
        message = f"{path} was written by a newer Media Studio (format {found}). Update to open it."
        raise StudioError("newer_database", message)


def upgrade(db: Connection) -> None:
    """Runs every migration that the database lacks, inside the caller's transaction."""
    config = alembic_config()
    config.attributes["connection"] = db
    command.upgrade(config, "head")


def back_up_before_upgrade(path: Path, revision: str) -> None:
    backup = path.with_name(f"{path.stem}-{revision}.backup{path.suffix}")
    remove_database(backup)  # An earlier try may have been cut short.
    copy_database(path, backup)
