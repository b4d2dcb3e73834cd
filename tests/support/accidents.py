"""Accidents in random order over a small library.

`python -m tests.support.accidents FIRST LAST` plays each seed in that range and prints the totals.
"""

import asyncio
import collections
import hashlib
import multiprocessing
import os
import random
import resource
import signal
import sys
import tempfile
import threading
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from mediastudio.errors import DatabaseDamaged, StudioError
from mediastudio.folders import DataFolder, remove_tree
from mediastudio.library.query import Query
from mediastudio.store.health import connected
from mediastudio.studio.studio import open_studio
from mediastudio.studio.upkeep.database_recovery import recover_library

STEPS = 14
# Assets above this go to files, so that both stores are used without large data.
CONFIG = "asset_store_auto_threshold_bytes = 10000\n"
SIZES = (200, 6_000, 9_000, 20_000, 60_000)
HARMS = ("truncate", "empty", "delete", "overwrite")
TARGETS = ("stored file", "handed-out path", "database")

# Each child is forked from one process that has done the imports, so a kill costs milliseconds.
_CHILDREN = multiprocessing.get_context("forkserver")
_CHILDREN.set_forkserver_preload(
    [
        "mediastudio.studio.upkeep.database_recovery",
        "mediastudio.media.probe",
        "mediastudio.studio.upkeep.verification",
        "mediastudio.studio.library.curation",
    ]
)


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def harm(path, kind, chance):
    path.chmod(0o644)
    size = path.stat().st_size
    if kind == "delete":
        path.unlink()
    elif kind == "overwrite":
        with path.open("r+b") as file:
            file.seek(chance.randrange(size or 1))
            file.write(chance.randbytes(chance.choice((1, 64, 5000))))
    else:
        os.truncate(path, 0 if kind == "empty" else chance.randrange(size or 1))


class Story:
    """One library, with the truth about it kept outside."""

    def __init__(self, root, seed):
        self.root = root
        self.folder = DataFolder(root / "data")
        self.folder.root.mkdir()
        self.folder.config.write_text(CONFIG)
        self.chance = random.Random(seed)
        self.originals = {}  # Every content that was ever offered, by its hash.
        self.imported = {}  # The hash of each asset whose import was acknowledged, by its id.
        self.in_snapshot = set()  # Those ids that a snapshot has had since.
        self.handed_out = []
        self.log = []
        self.counts = collections.Counter()

    async def play(self):
        for _ in range(3):
            await self.add()
        ordinary = (self.add, self.add, self.hand_out, self.discard, self.read)
        accidents = (self.damage, self.damage, self.damage, self.kill, self.fill_disk)
        for _ in range(STEPS):
            step = self.chance.choice(ordinary + accidents)
            self.log.append(step.__name__)
            with suppress(StudioError):  # A plain refusal is allowed. Any other exception fails the story.
                await step()
        await self.judge()
        return self.counts

    @asynccontextmanager
    async def studio(self):
        """Recovers when told to, as a person would."""
        try:
            async with open_studio(self.folder):
                pass
        except DatabaseDamaged:
            self.counts["recoveries"] += 1
            await recover_library(self.folder)
        async with open_studio(self.folder) as opened:
            yield opened
        snapshot = self.folder.snapshot
        if snapshot.exists() and snapshot.stat().st_mtime_ns == self.folder.database.stat().st_mtime_ns:
            self.in_snapshot |= self.imported.keys()

    def new_file(self):
        content = self.chance.randbytes(self.chance.choice(SIZES) // 2).hex().encode()
        for each in (content, content[::-1]):  # A child imports it backwards too.
            self.originals[sha256(each)] = each
        path = self.root / f"note-{len(self.originals)}.txt"
        path.write_bytes(content)
        return path

    async def add(self):
        path = self.new_file()
        async with self.studio() as studio:
            asset = await studio.assets.import_file(path)
            self.imported[asset.id] = sha256(path.read_bytes())

    async def hand_out(self):
        async with self.studio() as studio:
            if asset := await self.any_asset(studio):
                self.handed_out.append(path := await studio.assets.path(asset))
                self.check_bytes(asset, path)

    async def read(self):
        async with self.studio() as studio:
            if asset := await self.any_asset(studio):
                self.check_bytes(asset, await studio.exports.save(asset, self.root / "out" / asset.filename))

    async def discard(self):
        """It leaves some assets, or the story could end with nothing to judge."""
        async with self.studio() as studio:
            if len(self.imported) > 2 and (asset := await self.any_asset(studio)):
                self.imported.pop(asset.id, None)
                await studio.curation.delete([asset.id])
                await studio.curation.collect_garbage(0)

    async def any_asset(self, studio):
        found = await studio.browsing.find(Query(""), 1000)
        return self.chance.choice(found) if found else None

    async def damage(self):
        target = self.chance.choice(TARGETS)
        if target == "handed-out path":
            await self.hand_out()
        candidates = {
            "stored file": sorted(self.folder.assets.glob("*/*")),
            "handed-out path": self.handed_out,
            "database": [self.folder.database],
        }[target]
        if present := [path for path in candidates if path.exists()]:
            kind = self.chance.choice(HARMS)
            self.log.append(f"{kind} {target}")
            self.counts[f"accidents: {target}"] += 1
            harm(self.chance.choice(present), kind, self.chance)

    async def kill(self):
        was_killed = self.in_child(calls=self.chance.randrange(1, 700)) == -signal.SIGKILL
        self.counts["accidents: kill"] += was_killed

    async def fill_disk(self):
        self.counts["accidents: full disk"] += 1
        self.in_child(file_limit=self.chance.choice((0, 5_000, 40_000, 100_000, 300_000)))

    def in_child(self, calls=None, file_limit=None):
        arguments = (self.folder.root, self.new_file(), calls, file_limit)
        child = _CHILDREN.Process(target=work_under_threat, args=arguments)
        child.start()
        child.join()
        assert child.exitcode in (0, -signal.SIGKILL), self.log
        return child.exitcode

    def check_bytes(self, asset, path):
        expected = self.imported.get(asset.id, asset.sha256)
        assert path.read_bytes() == self.originals[expected], f"Silently wrong: {asset.filename} {self.log}"

    async def judge(self):
        """Does what `verify --repair` does, and then reads every asset."""
        await recover_library(self.folder)
        async with open_studio(self.folder) as studio:
            found = await studio.verification.verify(repair=True)
            named = {asset.id for asset in (*found.damaged, *found.missing)}
            listed = await studio.browsing.find(Query(""), 1000)
            listed += await studio.browsing.find(Query("", trashed=True), 1000)
            for asset in listed:
                try:
                    path = await studio.exports.save(asset, self.root / "out" / asset.filename)
                except StudioError as error:
                    assert asset.id in named and asset.filename in error.message, (error, self.log)
                    self.counts["assets named as damaged"] += 1
                else:
                    assert asset.id not in named, self.log
                    self.check_bytes(asset, path)
                    self.counts["assets whole"] += 1
        hashes = {asset.sha256 for asset in listed}
        lost = {asset_id for asset_id, content in self.imported.items() if content not in hashes}
        assert not lost & self.in_snapshot, f"Lost without a word: {lost} {self.log}"
        self.counts["assets lost with the database before any snapshot had them"] += len(lost)
        assert {path.name for path in self.folder.assets.glob("*/*")} - hashes <= self.released(), self.log

    def released(self):
        with connected(self.folder.database, "rw") as connection:
            return {row["sha256"] for row in connection.execute("SELECT sha256 FROM released_content")}


def work_under_threat(root, path, calls, file_limit):
    """Recovers, imports and discards, until it is killed at some call or the system refuses a write."""
    if file_limit is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    if calls is not None:
        _die_after(calls)

    async def work():
        await recover_library(folder := DataFolder(root))
        async with open_studio(folder) as studio:
            await studio.assets.import_file(path)
            spare = await studio.assets.import_bytes(path.read_bytes()[::-1], "spare.txt")
            await studio.curation.delete([spare.id])
            await studio.curation.empty_trash([spare.id])

    with suppress(StudioError, OSError):
        asyncio.run(work())


def _die_after(calls):
    remaining = iter(range(calls))
    watched = ("mediastudio.library", "mediastudio.store", "mediastudio.studio.database")

    def count(frame, event, _argument):
        is_ours = event == "call" and frame.f_globals.get("__name__", "").startswith(watched)
        if is_ours and not frame.f_code.co_name.startswith("<") and next(remaining, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    threading.setprofile(count)
    sys.setprofile(count)


def main(first, last):
    totals = collections.Counter()
    for seed in range(first, last + 1):
        root = Path(tempfile.mkdtemp(prefix="accidents-"))
        try:
            totals += asyncio.run(Story(root, seed).play())
            totals["stories that ended well"] += 1
        except Exception as error:
            print(f"Seed {seed} failed: {error!r}", flush=True)
            totals["stories that failed"] += 1
        remove_tree(root)
    for name, count in sorted(totals.items()):
        print(f"{count:7,}  {name}")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
