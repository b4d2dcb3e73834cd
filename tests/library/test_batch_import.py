import asyncio
import threading

import pytest

from mediastudio.library.asset import PERSON
from mediastudio.library.stores import Stores
from mediastudio.settings import Settings
from mediastudio.studio.library import batch_import
from tests.library.helpers import content, names, refused
from tests.support.samples import saved


def notes(folder, count):
    folder.mkdir()
    return [saved(folder / f"note-{number:02}.txt", b"word%02d" % number) for number in range(count)]


async def test_files_go_in_together_in_order_and_can_be_found(studio, tmp_path, monkeypatch):
    monkeypatch.setattr(batch_import, "BATCH_FILES", 4)
    monkeypatch.setattr(batch_import, "BATCH_SECONDS", 600)
    batches = []
    put = Stores.put
    monkeypatch.setattr(Stores, "put", lambda self, staged: batches.append(len(staged)) or put(self, staged))
    paths = notes(tmp_path / "in", 10)
    paths[5].write_bytes(b"")
    outcome = await studio.assets.import_paths([tmp_path / "in"])
    assert batches == [4, 4, 1]
    assert [(name, error.code) for name, error in outcome.failures] == [(str(paths.pop(5)), "empty_file")]
    assert [await content(studio, asset) for asset in outcome.done] == [path.read_bytes() for path in paths]
    assert outcome.done == [await studio.assets.get(asset.id) for asset in outcome.done]
    assert await names(studio, "word07") == ["note-07.txt"]


async def test_the_same_file_twice_in_one_batch_is_one_asset(studio, tmp_path):
    [first] = notes(tmp_path / "a", 1)
    [again] = notes(tmp_path / "b", 1)
    renamed = saved(tmp_path / "other.txt", first.read_bytes())
    done = (await studio.assets.import_paths([first, again, renamed])).done
    assert done[0].id == done[1].id != done[2].id
    assert sorted(await names(studio)) == ["note-00.txt", "other.txt"]


async def test_a_file_that_cannot_be_stored_does_not_take_its_batch_with_it(studio, tmp_path, monkeypatch):
    put = Stores.put

    def put_only_small(self, staged):
        if any(path.stat().st_size > 100 for path in staged.values()):
            raise OSError(28, "No space left on device")
        return put(self, staged)

    monkeypatch.setattr(Stores, "put", put_only_small)
    paths = notes(tmp_path / "in", 3)
    paths[1].write_bytes(b"long " * 100)
    outcome = await studio.assets.import_paths(paths)
    assert [(name, error.code) for name, error in outcome.failures] == [(str(paths[1]), "disk_full")]
    assert sorted(await names(studio)) == ["note-00.txt", "note-02.txt"]


async def test_canceling_keeps_the_files_that_were_read(studio, tmp_path):
    reached = threading.Event()
    resume = threading.Event()

    def pause_at_the_third(words, _fraction):
        if words.startswith("3 of"):
            reached.set()
            resume.wait(60)

    importing = asyncio.ensure_future(
        studio.assets.import_paths(notes(tmp_path / "in", 6), pause_at_the_third)
    )
    await asyncio.to_thread(reached.wait, 60)
    importing.cancel()
    await asyncio.sleep(0)
    resume.set()
    with pytest.raises(asyncio.CancelledError):
        await importing
    assert sorted(await names(studio)) == ["note-00.txt", "note-01.txt"]
    assert list(studio.folder.scratch.iterdir()) == []


def test_only_a_setting_limits_the_person():
    assert (Settings().largest_asset, Settings().largest_own_asset) == (2 << 30, None)
    assert Settings(asset_store_max_bytes=5).largest_own_asset == 5
    assert Settings(asset_store_mode="data_url").largest_own_asset == 16 << 20


async def test_an_agents_limit_does_not_bind_the_person(studio, tmp_path):
    with (source := tmp_path / "big.bin").open("wb") as file:
        file.truncate(studio.assets.largest + 1)
    with refused("too_large", "limit is 2,147,483,648"):
        await studio.assets.import_file(source, owner="an-agent")
    with refused("unsupported_type", "not a kind of file"):  # The check that follows the one of size.
        await studio.assets.import_file(source, owner=PERSON)
