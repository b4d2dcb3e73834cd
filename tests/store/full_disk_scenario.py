"""Runs commands on a small file system, filled to the last byte before each, and prints the outcomes."""

import asyncio
import contextlib
import io
import json
import os
import shutil
import sys
from pathlib import Path

from mediastudio.cli.main import run_command
from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from mediastudio.studio.upkeep.doctor import _folder_checks
from tests.library.helpers import LARGE

disk, outside = map(Path, sys.argv[1:])
os.environ["MEDIASTUDIO_HOME"] = str(disk / "data")
folder = DataFolder.from_environment()
outcomes = {}


def fill():
    with contextlib.suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(1 << 16))
    assert shutil.disk_usage(disk).free == 0


def run(name, *arguments):
    fill()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as said:
        code = run_command([*map(str, arguments)])
    outcomes[name] = {"code": code, "said": said.getvalue(), "free": shutil.disk_usage(disk).free}


async def stock():
    """The small assets are in the database, the trashed ones early in it, so that shrinking moves pages."""
    async with open_studio(folder) as studio:
        notes = [
            await studio.assets.import_encoded(os.urandom(100_000).hex(), "text", f"{n}.txt")
            for n in range(9)
        ]
        await studio.curation.delete([note.id for note in notes[:4]])
        return [note.id for note in notes[4:8]]


async def empty_trash_while_open(asset_ids):
    async with open_studio(folder) as studio:
        fill()
        await studio.curation.delete(asset_ids)
        removed = await studio.curation.empty_trash()
        outcomes["empty trash"] = {"removed": len(removed.asset_ids), "free": shutil.disk_usage(disk).free}


async def back_up_elsewhere():
    async with open_studio(DataFolder(outside / "other")) as studio:
        await studio.assets.import_bytes(LARGE, "large.png")
        await studio.exports.back_up(outside / "backup.zip")


(outside / "large.png").write_bytes(LARGE)
asyncio.run(back_up_elsewhere())
later = asyncio.run(stock())
run("search", "search")
run("jobs", "jobs")
run("import", "import", outside / "large.png")
for number in range(12):  # Each may take a little of the reserve, and together they must not take it all.
    (outside / "small.txt").write_text(os.urandom(20_000).hex())
    run(f"small import {number}", "import", outside / "small.txt")
run("restore", "restore", outside / "backup.zip")
fill()
outcomes["doctor"] = vars(_folder_checks(folder)[0])
run("gc", "gc", "--max-age-days", 0)
asyncio.run(empty_trash_while_open(later))
run("verify", "verify")
folder.reserve.unlink()
run("no reserve", "search")
print(json.dumps(outcomes))
