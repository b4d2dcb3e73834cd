"""The hidden folder of a write that was killed."""

import subprocess
import sys

import pytest

from mediastudio.library.disk import write_whole
from mediastudio.library.part_folders import clear_abandoned_parts
from mediastudio.studio.studio import open_studio

STALLED_WRITE = """
import pathlib, sys
from mediastudio.library.disk import write_whole

def write(new):
    new.write_text("half")
    print("writing", flush=True)
    sys.stdin.read()

write_whole(pathlib.Path(sys.argv[1]), write)
"""


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user cache"))
    (made := tmp_path / "out").mkdir()
    return made


@pytest.fixture
def writer(out):
    arguments = [sys.executable, "-c", STALLED_WRITE, str(out / "film.mp4")]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


async def test_the_next_run_clears_it_but_nothing_else(folder, out, writer):
    (out / ".part-0123456789abcdef").mkdir()
    writer.kill()
    writer.wait()
    assert len(names_in(out)) == 2
    async with open_studio(folder):
        assert names_in(out) == [".part-0123456789abcdef"]


def test_a_live_write_is_left_to_finish(out, writer):
    def write(new):
        new.write_text("ours")
        clear_abandoned_parts()

    write_whole(out / "other.txt", write)
    writer.communicate()
    assert names_in(out) == ["film.mp4", "other.txt"] and writer.returncode == 0


def test_one_on_an_unplugged_drive_is_cleared_when_that_is_back(out, writer):
    writer.kill()
    writer.wait()
    away = out.rename(out.with_name("away"))
    clear_abandoned_parts()
    away.rename(out)
    write_whole(out / "a.txt", lambda new: new.write_text("a"))
    assert names_in(out) == ["a.txt"]


def test_a_write_needs_no_cache_folder(out, tmp_path):
    (tmp_path / "user cache").write_text("not a folder")
    assert write_whole(out / "a.txt", lambda new: new.write_text("a")).read_text() == "a"
