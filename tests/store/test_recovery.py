"""A database that is missing, empty or damaged."""

import asyncio
import json
import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from mediastudio.cli.main import run_command
from mediastudio.jobs.job import State
from mediastudio.studio.studio import open_studio
from mediastudio.studio.upkeep.database_recovery import recover_database, recover_library
from mediastudio.studio.upkeep.doctor import _folder_checks
from tests.library.helpers import DAY, LARGE, content, names, pass_time, picture, refused, stored, text
from tests.released.writing import FOLDERS
from tests.support.driving import submit
from tests.support.standin_models import PICTURES

ACCIDENTS = {
    "is missing": lambda path: path.unlink(),
    "is empty": lambda path: path.write_bytes(b""),
    "not a database": lambda path: path.write_bytes(b"not a database" * 1000),
    "malformed": lambda path: os.truncate(path, path.stat().st_size // 2),
}


async def fill(folder):
    async with open_studio(folder) as studio:
        await studio.assets.import_bytes(LARGE, "large.png")
        await text(studio, "The zebra grazes")


async def listed(folder, words=""):
    async with open_studio(folder) as studio:
        return await names(studio, words)


async def run(capsys, *arguments):
    code = await asyncio.to_thread(run_command, [*map(str, arguments), "--json"])
    printed = capsys.readouterr()
    return code, json.loads(printed.out), printed.err


def wipe_first_page_of(path, name):
    with closing(sqlite3.connect(path)) as raw:
        [(page,)] = raw.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (name,))
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize("problem", ACCIDENTS)
async def test_commands_refuse_it_and_verify_repair_brings_the_library_back(folder, capsys, problem):
    await fill(folder)
    ACCIDENTS[problem](folder.database)
    left = folder.database.read_bytes() if folder.database.exists() else None
    for arguments in (["search"], ["gc", "--max-age-days", "0"], ["verify"]):
        code, result, said = await run(capsys, *arguments)
        assert (code, result["error"]["code"]) == (1, "database_damaged")
        assert problem in said and "verify --repair" in said
    [check] = _folder_checks(folder)
    assert check.status == "failed" and problem in check.detail and "snapshot of" in check.fix

    code, result, said = await run(capsys, "verify", "--repair")
    assert (code, result["checked"]) == (0, 2) and "recovered from its snapshot" in said
    assert await listed(folder, "zebra") == ["note.txt"]
    kept = [path.read_bytes() for path in folder.damaged.glob("*/studio.db")]
    assert kept == ([] if left is None else [left])
    assert [check.status for check in _folder_checks(folder)][1] == "ok"


async def test_a_library_of_small_assets_alone_is_missed_too(folder):
    async with open_studio(folder) as studio:
        await text(studio)
    folder.database.unlink()
    folder.snapshot.unlink()
    with refused("database_damaged", "is missing"):
        await listed(folder)


@pytest.mark.parametrize("problem", ["is missing", "is empty"])
async def test_the_files_of_a_folder_from_before_snapshots_come_back(folder, problem):
    shutil.copytree(FOLDERS / "0002", folder.root)
    ACCIDENTS[problem](folder.database)
    with refused("database_damaged", problem):
        await listed(folder)
    assert "Recovered 4 unlisted files" in await recover_library(folder)


async def test_the_log_is_set_aside_with_its_database(folder):
    await fill(folder)
    folder.database.write_bytes(b"")
    folder.database.with_name("studio.db-wal").write_bytes(b"the last commits")
    with refused("database_damaged"):
        await listed(folder)
    assert (recover_database(folder).set_aside / "studio.db-wal").read_bytes() == b"the last commits"


async def test_files_newer_than_a_restored_backup_outlive_gc(folder, capsys, tmp_path, monkeypatch):
    async with open_studio(folder) as studio:
        await text(studio)
        await studio.exports.back_up(tmp_path / "old.zip")
        await studio.assets.import_bytes(LARGE, "large.png")
    folder.database.rename(tmp_path / "moved aside.db")
    folder.snapshot.unlink()
    code, result, _said = await run(capsys, "restore", tmp_path / "old.zip")
    assert (code, result["added"], result["recovered"]) == (0, 1, 1)
    pass_time(monkeypatch, DAY + 1)
    async with open_studio(folder) as studio:
        assert (await studio.curation.collect_garbage(0)).freed_bytes == 0
        assert len(await names(studio)) == 2 and stored(folder) == (1, 1)


async def test_an_older_database_put_back_by_hand_costs_no_file(folder, tmp_path, monkeypatch):
    await listed(folder)
    shutil.copy(folder.database, tmp_path / "older.db")
    await fill(folder)
    shutil.copy(tmp_path / "older.db", folder.database)
    pass_time(monkeypatch, DAY + 1)
    async with open_studio(folder) as studio:
        await studio.curation.collect_garbage(0)
    check = _folder_checks(folder)[1]
    assert stored(folder) == (0, 1) and check.status == "warning" and "verify --repair" in check.fix


async def test_bytes_that_a_snapshot_calls_released_may_have_been_stored_again(folder, monkeypatch):
    async with open_studio(folder) as studio:
        photo = await picture(studio)
        await studio.conversions.convert(photo.id, "jpg")
        await studio.conversions.convert(photo.id, "jpg", {"width": 8})
    shutil.copy(folder.snapshot, folder.database)
    pass_time(monkeypatch, DAY + 1)
    async with open_studio(folder) as studio:
        assert (await studio.curation.collect_garbage(0)).freed_bytes == 0


@pytest.mark.parametrize("by_hand", [False, True])
async def test_a_job_that_waited_in_the_snapshot_is_not_paid_again(folder, service, tmp_path, by_hand):
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.set_paused(True)
        job = await submit(studio, PICTURES, prompt="Once")
    shutil.copy(folder.snapshot, tmp_path / "snapshot.db")
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.set_paused(False)
        assert (await studio.jobs.wait(job.id)).state is State.SUCCEEDED
    shutil.copy(tmp_path / "snapshot.db", folder.database if by_hand else folder.snapshot)
    if not by_hand:
        folder.database.unlink()
        await recover_library(folder)
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        await studio.jobs.set_paused(False)
        await studio.jobs.carry_on()
        job = await studio.jobs.wait(job.id)
        assert (job.state, job.error_code) == (State.AWAITING_APPROVAL, "restored")


async def test_what_is_newer_than_the_snapshot_is_saved_from_the_damaged_file(folder, tmp_path):
    await fill(folder)
    shutil.copy(folder.snapshot, tmp_path / "snapshot.db")
    async with open_studio(folder) as studio:
        newer = await text(studio, "A quagga", "newer.txt")
    shutil.copy(tmp_path / "snapshot.db", folder.snapshot)
    wipe_first_page_of(folder.database, "assets_listed")
    with refused("database_damaged"):
        await listed(folder)
    with refused("database_damaged"):  # Once found, the damage stops even work that would not come upon it.
        async with open_studio(folder):
            pass
    assert recover_database(folder).salvaged == 1
    async with open_studio(folder) as studio:
        assert await names(studio, "quagga") == ["newer.txt"] and await content(studio, newer) == b"A quagga"


async def test_a_damaged_snapshot_is_passed_over(folder):
    await fill(folder)
    wipe_first_page_of(folder.snapshot, "assets")
    folder.database.unlink()
    assert "no snapshot" in await recover_library(folder)
    assert len(await listed(folder)) == 1


async def test_a_database_deleted_while_open_takes_no_more_work(studio):
    studio.folder.database.unlink()
    with refused("database_damaged", "is missing"):
        await text(studio)
    with refused("folder_in_use", "Close the window"):
        await asyncio.to_thread(recover_database, studio.folder)


async def test_doctor_notices_a_stored_file_that_is_cut_short(folder):
    await fill(folder)
    [path] = folder.assets.glob("*/*")
    path.chmod(0o644)
    os.truncate(path, 100)
    check = _folder_checks(folder)[1]
    assert check.status == "failed" and "1 asset" in check.detail and "mediastudio verify" in check.fix
