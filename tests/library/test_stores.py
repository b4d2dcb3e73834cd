import dataclasses
import shutil
import stat
import tracemalloc

import pytest

from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from tests.library.helpers import LARGE, SMALL, content, link_to, names, refused, stored, text
from tests.support import ordinary, standin_tools
from tests.support.driving import make
from tests.support.standin_models import PICTURES

MIB = 2**20

pytestmark = pytest.mark.fast


def store_settings(monkeypatch, **settings):
    for name, value in settings.items():
        monkeypatch.setenv(f"MEDIASTUDIO_ASSET_STORE_{name.upper()}", str(value))


@pytest.mark.parametrize(
    ("mode", "modes"),
    [("auto", ["data_url", "local"]), ("data_url", ["data_url"] * 2), ("local", ["local"] * 2)],
)
async def test_each_mode_stores_once_and_survives_a_change_and_a_move(folder, monkeypatch, mode, modes):
    store_settings(monkeypatch, mode=mode)
    async with open_studio(folder) as studio:
        assets = [await studio.assets.import_bytes(body, "a.png") for body in (SMALL, LARGE)]
    assert [asset.mode for asset in assets] == modes

    store_settings(monkeypatch, mode="local" if mode != "local" else "data_url")
    moved = DataFolder(folder.root.rename(folder.root.with_name("elsewhere")))
    shutil.rmtree(moved.cache, ignore_errors=True)
    async with open_studio(moved) as studio:
        for asset, body in zip(assets, (SMALL, LARGE), strict=True):
            assert (await studio.assets.import_bytes(body, "a.png")).id == asset.id
            assert (await studio.assets.import_bytes(body, "b.png")).id != asset.id
            path = await studio.assets.path(await studio.assets.get(asset.id))
            assert (path.name, path.read_bytes()) == ("a.png", body)
            assert not path.stat().st_mode & stat.S_IWUSR
    assert stored(moved) == (modes.count("data_url"), modes.count("local"))


async def test_a_copied_folder_keeps_its_search_derivatives_and_links(folder):
    async with open_studio(folder) as studio:
        report = await studio.assets.import_bytes(ordinary.pdf("Zebra counts"), "report.pdf")
        large = await studio.assets.import_bytes(LARGE, "large.png")
        link = await link_to(studio, large)
        _ = await studio.assets.path(large)
    moved = DataFolder(shutil.copytree(folder.root, folder.root.with_name("новая 場所 %41 #2")))
    shutil.rmtree(folder.root)
    async with open_studio(moved) as studio:
        assert await names(studio, "zebra") == ["report.pdf"]
        assert await studio.assets.inline_text(report) == "Zebra counts\n"
        assert await content(studio, await studio.assets.follow_link(link.path)) == LARGE
    assert not folder.root.exists()


async def test_by_default_a_mebibyte_is_the_most_that_goes_in_the_database(studio):
    assert [(await text(studio, "." * size)).mode for size in (MIB, MIB + 1)] == ["data_url", "local"]


async def test_the_threshold_is_a_setting(folder, monkeypatch):
    store_settings(monkeypatch, auto_threshold_bytes=4)
    async with open_studio(folder) as studio:
        assert [(await text(studio, "x" * size)).mode for size in (4, 5)] == ["data_url", "local"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"mode": "cloud"}, "STORE_MODE.*'auto', 'data_url' or 'local'"),
        ({"auto_threshold_bytes": 16 * MIB + 1}, "AUTO_THRESHOLD_BYTES.*16777216"),
        ({"auto_threshold_bytes": "1MB"}, "AUTO_THRESHOLD_BYTES.*integer"),
        ({"mode": "data_url", "max_bytes": 16 * MIB + 1}, "MAX_BYTES.*16777216 in data_url mode"),
        ({"max_bytes": 0}, "MAX_BYTES.*greater than 0"),
    ],
)
async def test_a_bad_setting_stops_start_up(folder, monkeypatch, settings, words):
    store_settings(monkeypatch, **settings)
    with refused("bad_setting", words):
        async with open_studio(folder):
            pass
    assert not folder.root.exists()


@pytest.mark.parametrize(("mode", "limit"), [("auto", 2048 * MIB), ("data_url", 16 * MIB)])
async def test_a_file_past_an_agents_limit_is_refused_unread(folder, tmp_path, monkeypatch, mode, limit):
    store_settings(monkeypatch, mode=mode, auto_threshold_bytes=16 * MIB)
    with (source := tmp_path / "big.mp4").open("wb") as file:
        file.truncate(limit + 1)
    async with open_studio(folder) as studio:
        with refused("too_large", f"limit is {limit:,} .asset_store_max_bytes"):
            await studio.assets.import_file(source, owner="an-agent")


async def test_a_paid_result_is_never_refused(service, folder, monkeypatch):
    huge = b"\0\1" * (8 * MIB + 1)
    results = [("image/png", SMALL), ("model/gltf-binary", huge)]
    monkeypatch.setattr(standin_tools, "_make_files", lambda _job: results)
    monkeypatch.setenv("MEDIASTUDIO_ALLOWED_IMAGE_TYPES", "jpg")
    store_settings(monkeypatch, mode="data_url", max_bytes=100)
    async with open_studio(folder) as studio:
        with refused("too_large", "limit is 100"):
            await studio.assets.import_bytes(SMALL, "a.png")
        forbidden, unknown = (await make(studio, PICTURES, prompt="Hills")).assets
        assert (forbidden.filename, forbidden.mode) == ("hills-1.png", "data_url")
        assert (unknown.kind, unknown.mode) == ("unknown", "local") and await content(studio, unknown) == huge


async def test_collecting_a_result_twice_gives_one_asset(connected, service):
    handle = service.colleague(PICTURES)
    first, second = [
        await connected.jobs.wait((await connected.organization.collect(handle)).id) for _ in "ab"
    ]
    assert first.assets == second.assets and len(await names(connected)) == 1
    service.tools.drive.clear()  # The link has expired, and the bytes were fetched at once.
    assert (await content(connected, first.assets[0])).startswith(b"\x89PNG")


async def test_a_large_file_is_streamed_in_and_out(studio, tmp_path):
    await studio.assets.import_bytes(SMALL, "loads the decoders")
    with (source := tmp_path / "big.bin").open("wb") as file:
        file.truncate(30_000_000)
    tracemalloc.start()
    try:
        asset = await studio.assets.import_file(source, any_type=True)
        copy = await studio.exports.save(asset, tmp_path / "copy.bin")
        assert copy.stat().st_size == 30_000_000 and tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


async def test_missing_bytes_are_named_and_importing_them_again_mends_the_asset(studio):
    asset = await studio.assets.import_bytes(LARGE, "a.png")
    shutil.rmtree(studio.folder.assets)
    for lost in (asset, dataclasses.replace(asset, mode="data_url")):
        with refused("asset_missing", "missing"):
            await studio.assets.path(lost)
    await studio.assets.import_bytes(LARGE, "b.png")
    assert await content(studio, asset) == LARGE
