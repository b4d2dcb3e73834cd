import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from mediastudio.errors import StudioError
from mediastudio.store import database, migrate
from mediastudio.store.database import REVISION, Database
from mediastudio.store.notes import Notes
from mediastudio.store.tables import WORDS_TABLE, metadata

NEXT = f'''
import sqlalchemy as sa
from alembic import op
revision, down_revision = "9000", "{REVISION}"
def upgrade():
    op.add_column("notes", sa.Column("extra", sa.Text))
'''

pytestmark = pytest.mark.fast


@pytest.fixture
def path(tmp_path):
    with closing(Database.open(tmp_path / "studio.db")) as opened:
        Notes(opened).set("kept", 2**70)
    return tmp_path / "studio.db"


def add_migration(monkeypatch, tmp_path, source):
    folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "migrations 100%")
    (folder / "versions" / "9000_next.py").write_text(source)
    monkeypatch.setattr(migrate, "MIGRATIONS", folder)
    monkeypatch.setattr(database, "REVISION", "9000")


def test_the_migrations_make_exactly_the_tables(path):
    assert ScriptDirectory.from_config(migrate.alembic_config()).get_current_head() == REVISION
    with closing(Database.open(path)) as created, closing(Database(path.with_name("other.db"))) as migrated:
        with migrated.write() as db:
            migrate.upgrade(db)
        for opened in (created, migrated):
            with opened.read() as db:
                # Alembic cannot describe a search index, so its statement is compared instead.
                plain = {"include_name": lambda name, *_: not str(name).startswith("asset_words")}
                assert compare_metadata(MigrationContext.configure(db, opts=plain), metadata) == []
                assert WORDS_TABLE in db.exec_driver_sql("SELECT sql FROM sqlite_master").scalars().all()
                assert db.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
            assert opened.revision() == REVISION


def test_a_migration_keeps_the_data_and_a_backup(path, monkeypatch, tmp_path):
    add_migration(monkeypatch, tmp_path, NEXT)
    with (
        closing(Database.open(path)) as opened,
        closing(Database(tmp_path / f"studio-{REVISION}.backup.db")) as old,
    ):
        assert (opened.revision(), old.revision()) == ("9000", REVISION)
        assert Notes(opened).get("kept") == Notes(old).get("kept") == 2**70


def test_a_failed_migration_changes_nothing(path, monkeypatch, tmp_path):
    add_migration(monkeypatch, tmp_path, NEXT + "    raise RuntimeError('half-way')\n")
    with pytest.raises(RuntimeError, match="half-way"):
        Database.open(path)
    with closing(sqlite3.connect(path)) as raw:
        assert [column[1] for column in raw.execute("PRAGMA table_info(notes)")] == ["name", "value"]


def test_a_newer_database_is_refused_by_name(path):
    with closing(sqlite3.connect(path)) as raw, raw:
        raw.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StudioError, match=r"studio\.db was written by a newer Media Studio \(format 9999\)"):
        Database.open(path)


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (path := tmp_path / "studio.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StudioError, match="file is not a database"):
        Database.open(path)
    assert path.read_bytes() == b"not a database" * 100


def test_a_read_that_outlasts_closing_leaves_the_file_closed(path):
    opened = Database.open(path)
    with opened.read() as db:
        opened.close()
        assert db.exec_driver_sql("SELECT count(*) FROM notes").scalar() == 1
    assert Notes(opened).get("kept") == 2**70
    assert not path.with_name("studio.db-wal").exists()  # SQLite removes it with the last connection.


@pytest.mark.parametrize("pragma", ["fullfsync", "checkpoint_fullfsync"])
def test_commits_reach_the_drive_on_macos_too(path, pragma):
    with closing(Database.open(path)) as opened, opened.read() as db:
        assert db.exec_driver_sql(f"PRAGMA {pragma}").scalar() == 1
