"""A full disk or a kill during import."""

import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from mediastudio.library.stores import FileStore
from mediastudio.studio.studio import open_studio
from tests.library.helpers import DAY, LARGE, content, names, pass_time, stored
from tests.support.samples import saved
from tests.support.shared import ROOT


@contextmanager
def no_room_past(size):
    """The system itself then fails the write, in SQLite too."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(("size", "code"), [(1_200_000, "file_error"), (990_000, "database_error")])
async def test_a_full_disk_leaves_no_row_and_the_next_try_works(studio, tmp_path, size, code):
    path = saved(tmp_path / "a.txt", b"." * size)
    with no_room_past(1_000_000):
        outcome = await studio.assets.import_paths([path])
    assert [error.code for _, error in outcome.failures] == [code]
    assert await names(studio) == [] and stored(studio.folder) == (0, 0)
    assert list(studio.folder.scratch.iterdir()) == []
    assert await content(studio, await studio.assets.import_file(path)) == path.read_bytes()


async def test_no_row_is_written_when_the_bytes_cannot_be(studio, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(FileStore, "put", full_disk)
    with pytest.raises(OSError, match="No space"):
        await studio.assets.import_bytes(LARGE, "a.png")
    assert await names(studio) == [] and list(studio.folder.scratch.iterdir()) == []


@pytest.mark.parametrize(("step", "strays"), [("copying", 0), ("bytes", 1), ("row", 1)])
async def test_a_kill_leaves_no_row_and_gc_spares_the_bytes(folder, tmp_path, monkeypatch, step, strays):
    path = saved(tmp_path / "zebra.png", LARGE)
    died = subprocess.run([sys.executable, "-m", "tests.library.doomed_import", step, path], cwd=ROOT)
    assert died.returncode == -signal.SIGKILL
    async with open_studio(folder) as studio:
        assert await names(studio) == await names(studio, "zebra") == []
        assert list(folder.scratch.iterdir()) == []
        await studio.curation.collect_garbage(0)
        assert stored(folder) == (0, strays)
        pass_time(monkeypatch, DAY + 1)
        assert (await studio.curation.collect_garbage(30)).freed_bytes == 0
        assert len(await studio.verification.unlisted()) == strays
        assert await content(studio, await studio.assets.import_file(path)) == LARGE
