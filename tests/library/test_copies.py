"""What is handed out shares nothing with the store, and only what is asked for is copied."""

import asyncio
import shutil
import sys
import types
from pathlib import Path

import pytest

from mediastudio.library import copies, disk, files
from mediastudio.library.extending import Produced
from mediastudio.studio.jobs import results
from mediastudio.studio.studio import open_studio
from tests.library.helpers import LARGE, SMALL, Maker, content, refused, text
from tests.support import samples
from tests.support.driving import make

MIB = 2**20


def overwrite(path):
    """Keeps its length, which is the hardest change to notice."""
    path.chmod(0o644)
    with path.open("r+b") as file:
        file.write(b"scribble")


def copied(folder):
    return sorted(path.name for path in folder.cache.glob("copies/*/*/*"))


@pytest.mark.parametrize("body", [SMALL, LARGE], ids=["database", "file"])
async def test_a_changed_copy_is_left_alone_and_never_handed_out_again(folder, body):
    async with open_studio(folder) as studio:
        asset = await studio.assets.import_bytes(body, "a.png")
        overwrite(first := await studio.assets.path(asset))
        second = await studio.assets.path(asset)
        assert second.read_bytes() == body and first.read_bytes().startswith(b"scribble")
        assert (await studio.assets.reading_path(asset)).read_bytes() == body
    overwrite(second)
    async with open_studio(folder) as studio:
        assert await content(studio, asset) == body
        assert (await studio.verification.verify()).is_whole


async def test_a_copy_that_is_moved_away_and_overwritten_leaves_the_library_whole(studio, tmp_path):
    asset = await studio.assets.import_bytes(LARGE, "a.png")
    overwrite((await studio.assets.path(asset)).rename(tmp_path / "mine.png"))
    overwrite(await studio.exports.save(asset, tmp_path / "export.png"))
    assert await content(studio, asset) == LARGE


async def test_those_who_ask_at_once_share_one_copy(studio):
    asset = await studio.assets.import_bytes(LARGE, "a.png")
    [path] = set(await asyncio.gather(*(studio.assets.path(asset) for _ in range(6))))
    path.chmod(0o644)  # Its bytes are still the asset's.
    assert await studio.assets.path(asset) == path and copied(studio.folder) == ["a.png"]


async def test_a_plugin_that_changes_its_source_changes_only_its_own_copy(folder, plug_in):
    def scribble(source, _options):
        overwrite(source.path)
        return Produced(b"done", "text/markdown")

    plug_in([Maker(types=("image/png",), make=scribble)])
    async with open_studio(folder) as studio:
        asset = await studio.assets.import_bytes(LARGE, "a.png")
        await studio.conversions.convert(asset.id, "md", {})
        assert await content(studio, asset) == LARGE


async def test_our_own_reading_copies_nothing(studio, tmp_path, monkeypatch):
    asset = await studio.assets.import_bytes(LARGE, "a.png")
    monkeypatch.setattr(shutil, "copyfile", None)
    monkeypatch.setattr(files.AssetFiles, "write_copy", None)
    await studio.assets.picture(asset)
    await studio.conversions.convert(asset.id, "jpg", {"width": 20})
    await studio.exports.save(asset, tmp_path / "a.webp")
    job = await make(studio, "local/image/title-card", text="Hi", image_url=asset.id)
    assert job.assets and (await studio.assets.checked_path(asset)).name == "a.png"
    assert copied(studio.folder) == []


async def test_a_list_copies_only_its_first_small_files(studio, monkeypatch):
    monkeypatch.setattr(results, "LISTED_BYTES", MIB)
    monkeypatch.setattr(results, "LISTED_FILES", 2)
    listed = [await studio.assets.import_bytes(body, "a.png") for body in (LARGE, SMALL, samples.noise())]
    rows = await results.listed_assets_json(listed, studio.assets)
    assert ["local_path" in row for row in rows] == [False, True, False]
    rows = await results.listed_assets_json(listed, studio.assets, all_paths=True)
    assert all(Path(row["local_path"]).is_file() for row in rows)


async def test_the_least_lately_used_copy_goes_first_even_after_a_restart(folder, monkeypatch):
    monkeypatch.setattr(copies, "MOST_BYTES", 3 * copies.SMALLEST_BYTES)
    async with open_studio(folder) as studio:
        notes = {name: await text(studio, name, f"{name}.txt") for name in "abcde"}
        for name in "abcda":
            await studio.assets.path(notes[name])
        assert len(copied(folder)) == 4, "A path that has only just been handed out must stay."
    monkeypatch.setattr(copies, "SPARED_SECONDS", 0)
    async with open_studio(folder) as studio:
        await studio.assets.path(notes["e"])
    assert copied(folder) == ["a.txt", "d.txt", "e.txt"]


async def test_a_copy_that_fails_is_not_kept(studio, monkeypatch):
    def run_out(_files, _asset, target, _report):
        target.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    asset = await studio.assets.import_bytes(LARGE, "a.png")
    with monkeypatch.context() as patch:
        patch.setattr(files.AssetFiles, "write_copy", run_out)
        with refused("disk_full"):
            await studio.assets.path(asset)
        assert "disk is full" in (await results.asset_json(asset, studio.assets))["local_path_error"]
    assert copied(studio.folder) == [] and await content(studio, asset) == LARGE


async def test_hard_links_of_an_earlier_version_are_cleared(folder):
    async with open_studio(folder) as studio:
        asset = await studio.assets.import_bytes(LARGE, "a.png")
    [stored] = folder.assets.glob("*/*")
    (old := folder.cache / "files" / asset.id / asset.sha256[:8]).mkdir(parents=True)
    (old / "a.png").hardlink_to(stored)
    async with open_studio(folder) as studio:
        assert await content(studio, asset) == LARGE and stored.stat().st_nlink == 1


async def test_a_clone_is_checked_like_a_copy(studio, tmp_path, monkeypatch):
    def clone(source, target):
        return bool(shutil.copy(source, target))

    monkeypatch.setattr(files, "clone_file", clone)
    asset = await studio.assets.import_bytes(LARGE, "a.png")
    saved = await studio.exports.save(asset, tmp_path / "a.png")
    assert saved.read_bytes() == LARGE and saved.stat().st_mode & 0o200
    overwrite(next(studio.folder.assets.glob("*/*")))
    with refused("asset_damaged"):
        await studio.assets.path(asset)


def test_macos_is_asked_to_empty_the_drives_cache(tmp_path, monkeypatch):
    commands = []
    fcntl = types.SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _descriptor, command: commands.append(command))
    path = samples.saved(tmp_path / "a", b"a")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "fcntl", fcntl)
        patch.setattr(sys, "platform", "darwin")
        disk.sync_file(path)
    assert commands == [51]
