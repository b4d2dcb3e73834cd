import dataclasses
import shutil
import sqlite3
import tracemalloc
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.library.names import clean_name, stem_from
from mediastudio.library.stores import FileStore
from mediastudio.studio.studio import open_studio
from tests.support import samples
from tests.support.driving import make
from tests.support.standin_models import PICTURES

SMALL, LARGE = samples.picture(), samples.noise((800, 600))


def stored(folder):
    """How many copies are in the database, and how many on disk."""
    with closing(sqlite3.connect(folder.database)) as database:
        [(rows,)] = database.execute("SELECT count(*) FROM asset_bytes")
    return rows, len(list(folder.assets.glob("*/*")))


@pytest.mark.parametrize(
    ("mode", "modes"),
    [("auto", ["data_url", "local"]), ("data_url", ["data_url"] * 2), ("local", ["local"] * 2)],
)
async def test_each_mode_stores_once_and_survives_a_change_and_a_move(folder, monkeypatch, mode, modes):
    monkeypatch.setenv("MEDIASTUDIO_ASSET_STORE_MODE", mode)
    async with open_studio(folder) as studio:
        assets = [await studio.assets.import_bytes(content, "a.png") for content in (SMALL, LARGE)]
    assert [asset.mode for asset in assets] == modes

    monkeypatch.setenv("MEDIASTUDIO_ASSET_STORE_MODE", "local" if mode != "local" else "data_url")
    moved = DataFolder(folder.root.rename(folder.root.with_name("elsewhere")))
    shutil.rmtree(moved.cache, ignore_errors=True)
    async with open_studio(moved) as studio:
        for asset, content in zip(assets, (SMALL, LARGE), strict=True):
            assert (await studio.assets.import_bytes(content, "a.png")).id == asset.id
            assert (await studio.assets.import_bytes(content, "b.png")).id != asset.id
            path = await studio.assets.path(await studio.assets.get(asset.id))
            assert (path.name, path.read_bytes()) == ("a.png", content)
    assert stored(moved) == (modes.count("data_url"), modes.count("local"))


async def test_the_threshold_itself_goes_in_the_database(folder, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_ASSET_STORE_AUTO_THRESHOLD_BYTES", "4")
    async with open_studio(folder) as studio:
        assert [(await studio.assets.import_bytes(b"x" * n, "a")).mode for n in (4, 5)] == [
            "data_url",
            "local",
        ]


async def test_the_size_limit_binds_imports_and_never_a_paid_result(service, folder, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_ASSET_STORE_MAX_BYTES", "100")
    async with open_studio(folder) as studio:
        with pytest.raises(StudioError, match="limit is 100"):
            await studio.assets.import_bytes(SMALL, "a.png")
        assert (await make(studio, PICTURES, prompt="Hills")).assets[0].size > 100


async def test_no_row_is_written_when_the_bytes_cannot_be(studio, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(FileStore, "put", full_disk)
    with pytest.raises(OSError, match="No space"):
        await studio.assets.import_bytes(LARGE, "a.png")
    assert await studio.assets.newest() == [] and list(studio.folder.scratch.iterdir()) == []


async def test_a_large_file_is_streamed(studio, tmp_path):
    await studio.assets.import_bytes(SMALL, "loads the decoders")
    with (source := tmp_path / "big.bin").open("wb") as file:
        file.truncate(100_000_000)
    tracemalloc.start()
    copy = await studio.exports.save(
        await studio.assets.import_file(source, any_type=True), tmp_path / "copy.bin"
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert copy.stat().st_size == 100_000_000 and peak < 20_000_000


async def test_export_copies_or_converts_and_a_failure_leaves_the_old_file(studio, tmp_path):
    asset = await studio.assets.import_bytes(samples.picture(format="JPEG"), "photo.png")
    assert asset.filename == "photo.jpg"
    copy = await studio.exports.save(asset, tmp_path / "new" / "same.JPEG")
    assert copy.read_bytes() == samples.picture(format="JPEG")
    assert (await studio.exports.save(asset, tmp_path / "other.png")).read_bytes().startswith(b"\x89PNG")
    old = samples.saved(tmp_path / "old.wav", b"keep me")
    with pytest.raises(StudioError, match=r"Cannot save image as \.wav"):
        await studio.exports.save(asset, old)
    assert old.read_bytes() == b"keep me" and not list(tmp_path.glob(".part*"))
    assert [(await studio.exports.save_into(asset, tmp_path)).name for _ in "ab"] == [
        "photo.jpg",
        "photo-2.jpg",
    ]


async def test_missing_bytes_are_named(studio):
    asset = dataclasses.replace(await studio.assets.import_bytes(LARGE, "a.png"), sha256="0" * 64)
    with pytest.raises(StudioError, match="is missing"):
        await studio.assets.path(asset)


@pytest.mark.parametrize(
    ("name", "clean"),
    [
        ("../../etc/pass\nwd", "passwd.png"),
        ("C:\\Users\\me\\写真 #1 100%.PNG", "写真 #1 100%.PNG"),
        ("..", "untitled.png"),
        ("CON.png", "CON_.png"),
        ("caf\udce9.jpg", "caf.png"),
    ],
)
def test_names_are_cleaned(name, clean):
    assert clean_name(name, "image/png") == clean


@given(st.text(max_size=400))
def test_any_name_becomes_one_short_file_name(name):
    clean = clean_name(name, "image/png")
    assert clean.lower().endswith(".png") and len(clean.encode()) < 255
    assert not set(clean) & set("/\\\0\n") and not clean.startswith(".")


def test_a_stem_keeps_any_script():
    assert stem_from("<|speaker:0|>नमस्ते, दुनिया! It's me") == "नमस्ते-दुनिया-its-me"
