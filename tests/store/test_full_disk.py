import errno
import json
import shutil
import sqlite3
import subprocess
import sys

import pytest

from mediastudio.errors import DiskFull, StudioError, explain
from mediastudio.library.trash import Trash
from mediastudio.store import failures, space
from mediastudio.studio.studio import open_studio
from tests.library.helpers import names, picture, refused, text
from tests.support.shared import ROOT


def on_small_disk(disk, *command):
    """The file system exists only for that command, and needs no privilege where Linux allows namespaces."""
    script = 'mount -t tmpfs -o size=40m tmpfs "$0" && exec "$@"'
    arguments = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, disk, *command]
    return subprocess.run(arguments, capture_output=True, text=True, cwd=ROOT)


@pytest.mark.slow
def test_on_a_disk_with_no_byte_free_the_person_can_look_and_free_space(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or on_small_disk(disk, "true").returncode:
        pytest.skip("A small file system cannot be mounted here.")
    ran = on_small_disk(disk, sys.executable, "-m", "tests.store.full_disk_scenario", disk, tmp_path)
    assert ran.returncode == 0 and ran.stderr == "", ran.stderr
    outcomes = json.loads(ran.stdout)
    for name in ("search", "jobs", "gc", "verify"):
        assert outcomes[name]["code"] == 0, outcomes[name]
    for name in ("import", "restore", "no reserve"):
        said = outcomes[name]["said"]
        assert outcomes[name]["code"] == 1 and "full" in said and "Traceback" not in said, said
    assert outcomes["doctor"]["status"] == "failed" and "is full" in outcomes["doctor"]["detail"]
    assert outcomes["gc"]["free"] > 600_000
    assert outcomes["empty trash"]["removed"] == 4 and outcomes["empty trash"]["free"] > 600_000


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EDQUOT])
def test_the_systems_word_for_it_has_one_code_even_when_wrapped(number):
    wrapped = StudioError("file_error", "Cannot write a.png.")
    wrapped.__cause__ = OSError(number, "No room", "a.png")
    for error in (wrapped, wrapped.__cause__):
        assert explain(error).code == "disk_full" and "a.png" in explain(error).message


async def test_sqlites_word_for_it_has_that_code_too(studio):
    with refused("disk_full", "The disk is full"), studio._database.write() as db:
        db.exec_driver_sql("PRAGMA max_page_count = 1")
        db.exec_driver_sql("INSERT INTO asset_bytes VALUES ('a', zeroblob(100000), 0)")


@pytest.mark.parametrize(("has_room", "code"), [(False, "disk_full"), (True, "database_error")])
def test_an_io_error_is_a_full_disk_only_if_there_is_no_room(tmp_path, monkeypatch, has_room, code):
    monkeypatch.setattr(failures, "has_room", lambda _directory: has_room)
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = sqlite3.SQLITE_IOERR_SHMSIZE
    assert failures.sqlite_failure(error, tmp_path / "studio.db").code == code


async def test_the_reserve_and_the_cache_are_given_up_only_when_it_is_full(folder, monkeypatch):
    async with open_studio(folder) as studio:
        copy = await studio.assets.path(await picture(studio))
    async with open_studio(folder) as studio:
        await studio.curation.empty_trash()
        assert folder.reserve.stat().st_size >= space.SMALLEST_RESERVE and copy.exists()
        monkeypatch.setattr(space, "has_room", lambda *_: False)
        await studio.curation.empty_trash()
        assert not folder.reserve.exists() and not copy.exists()
    assert folder.reserve.exists()


async def test_the_trash_is_emptied_in_smaller_steps_when_a_large_one_does_not_fit(studio, monkeypatch):
    await studio.curation.delete([(await text(studio, f"Note {n}")).id for n in range(5)])
    delete_rows = Trash._delete_rows

    def with_room_for_two(trash, db, asset_ids):
        delete_rows(trash, db, asset_ids)
        if len(asset_ids) > 2:
            raise DiskFull

    monkeypatch.setattr(Trash, "_delete_rows", with_room_for_two)
    assert len((await studio.curation.empty_trash()).asset_ids) == 5
    assert await names(studio, trashed=True) == []
