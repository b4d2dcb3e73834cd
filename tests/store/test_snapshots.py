import hashlib
import os
import sqlite3
from contextlib import closing

import pytest

from mediastudio.store import snapshots
from mediastudio.studio.studio import open_studio
from mediastudio.studio.upkeep import database_upkeep
from tests.library.helpers import text
from tests.store.test_recovery import fill, listed, wipe_first_page_of
from tests.support.driving import until

pytestmark = pytest.mark.fast


def assets_in(path):
    with closing(sqlite3.connect(path)) as raw:
        return raw.execute("SELECT count(*) FROM assets").fetchone()[0]


async def test_only_a_change_renews_the_snapshot(folder):
    await fill(folder)
    before = folder.snapshot.stat()
    await listed(folder)
    assert folder.snapshot.stat().st_ino == before.st_ino and assets_in(folder.snapshot) == 2
    assert [path.name for path in folder.snapshot.parent.iterdir()] == ["studio.db"]


async def test_an_owner_that_stays_renews_it_as_it_goes(folder, monkeypatch):
    monkeypatch.setattr(database_upkeep, "UPKEEP_SECONDS", 0.02)
    async with open_studio(folder) as studio:
        await text(studio)
        await until(lambda: folder.snapshot.exists() and assets_in(folder.snapshot) == 1)


async def test_a_large_database_is_copied_by_a_child_and_only_now_and_then(folder, monkeypatch):
    monkeypatch.setattr(snapshots, "SMALL_DATABASE", 0)
    await fill(folder)
    await until(folder.snapshot.exists)
    assert assets_in(folder.snapshot) == 2

    started = []
    monkeypatch.setattr(snapshots, "BYTES_PER_SECOND_OF_WAITING", 1)
    monkeypatch.setattr(snapshots, "_start_child", started.append)
    async with open_studio(folder) as studio:
        await text(studio, "More")
    assert started == []
    os.utime(folder.snapshot, (0, 0))
    await listed(folder)
    assert started == [folder]


async def test_a_damaged_database_never_replaces_the_snapshot(folder):
    await fill(folder)
    good = folder.snapshot.read_bytes()
    wipe_first_page_of(folder.database, "picks")
    async with open_studio(folder) as studio:
        await text(studio, "Written beside the damage")
    assert folder.snapshot.read_bytes() == good and folder.damage_note.exists()


async def test_nor_do_a_small_assets_damaged_bytes(folder):
    await fill(folder)
    with closing(sqlite3.connect(folder.database)) as raw, raw:
        raw.execute("UPDATE asset_bytes SET content = x'00'")
    await listed(folder)
    words = b"The zebra grazes"
    assert snapshots.saved_content(folder.snapshot, hashlib.sha256(words).hexdigest()) == words
