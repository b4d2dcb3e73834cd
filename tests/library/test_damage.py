"""Damaged and missing bytes are found, named, recorded and mended."""

import asyncio
import hashlib
import sqlite3
import zipfile
from contextlib import closing

import pytest

from mediastudio.library import integrity
from mediastudio.studio.jobs.results import asset_json
from tests.library.helpers import LARGE, SMALL, content, names, refused, text
from tests.support import ordinary, samples
from tests.support.driving import command, command_json, make

HARMS = {
    "cut": lambda body: body[:-100],
    "changed": lambda body: body[:-100] + bytes(100),
    "emptied": lambda _body: b"",
    "deleted": lambda _body: None,
}


def execute(folder, statement, *values):
    with closing(sqlite3.connect(folder.database)) as database, database:
        database.execute(statement, values)


def harm(folder, body, how="changed"):
    """Returns the word for the damage."""
    sha256 = hashlib.sha256(body).hexdigest()
    harmed = HARMS[how](body)
    path = folder.assets / sha256[:2] / sha256
    if harmed is None:
        path.unlink(missing_ok=True)
        execute(folder, "DELETE FROM asset_bytes WHERE sha256 = ?", sha256)
        return "missing"
    if path.exists():
        path.chmod(0o644)
        path.write_bytes(harmed)
    execute(folder, "UPDATE asset_bytes SET content = ? WHERE sha256 = ?", harmed, sha256)
    return "damaged"


def forget_rows(folder):
    execute(folder, "DELETE FROM assets")
    execute(folder, "DELETE FROM asset_words")


@pytest.mark.parametrize("how", HARMS)
@pytest.mark.parametrize("body", [SMALL, LARGE], ids=["database", "file"])
async def test_every_way_out_names_the_damage_and_importing_mends_it(studio, tmp_path, body, how):
    asset, twin = [await studio.assets.import_bytes(body, name) for name in ("a.png", "twin.png")]
    damage = harm(studio.folder, body, how)
    (out := tmp_path / "out").mkdir()
    for attempt in (
        lambda: studio.exports.save(asset, out / "a.png"),
        lambda: studio.exports.save(asset, out / "a.jpg"),
        lambda: studio.exports.save(asset, out / "a.gif"),
        lambda: studio.conversions.convert(asset.id, "webp", {}),
        lambda: studio.assets.path(asset),
        lambda: studio.assets.checked_path(asset),
        lambda: studio.assets.embed(asset),
    ):
        with refused(f"asset_{damage}", f"a.png is {damage}.*Import the original.*restore a backup"):
            await attempt()
    assert list(out.iterdir()) == []
    row = await asset_json(await studio.assets.get(twin.id), studio.assets)
    assert row["damage"] == damage and "local_path" not in row

    await studio.assets.import_bytes(body, "another name.png")
    assert (await studio.assets.get(asset.id)).damage is None and await content(studio, asset) == body


@pytest.mark.parametrize("how", ["changed", "deleted"])
async def test_a_restore_mends_damage_that_nobody_has_noticed(studio, tmp_path, how):
    bodies = (SMALL, LARGE)
    assets = [await studio.assets.import_bytes(body, "a.png") for body in bodies]
    await studio.exports.back_up(tmp_path / "good.zip")
    for body in bodies:
        harm(studio.folder, body, how)
    restored = await studio.exports.restore(tmp_path / "good.zip")
    assert (restored.added, restored.mended, restored.damaged) == (0, 2, [])
    for asset, body in zip(assets, bodies, strict=True):
        assert (await studio.assets.get(asset.id)).damage is None and await content(studio, asset) == body


async def test_a_backup_saves_what_is_whole_and_cannot_mend_the_rest(studio, tmp_path):
    whole = await text(studio)
    await studio.assets.import_bytes(LARGE, "cut.png")
    await studio.assets.import_bytes(SMALL, "gone.png")
    harm(studio.folder, LARGE, "cut")
    harm(studio.folder, SMALL, "deleted")
    saved = await studio.exports.back_up(archive := tmp_path / "partial.zip")
    assert (saved.damaged, saved.missing) == (["cut.png"], ["gone.png"])
    with zipfile.ZipFile(archive) as opened:
        assert [name for name in opened.namelist() if "/" in name] == [f"assets/{whole.sha256}"]
    assert (await studio.exports.restore(archive)).damaged == ["cut.png", "gone.png"]


async def test_damaged_bytes_reach_no_model_no_drive_and_no_reader(connected, service):
    asset = await connected.assets.import_bytes(LARGE, "a.png")
    note = await text(connected, "word " * 50)
    harm(connected.folder, LARGE)
    harm(connected.folder, b"word " * 50)
    job = await make(connected, "local/image/title-card", text="Hi", image_url=asset.id)
    assert job.error_code == "asset_damaged" and "a.png" in job.error_message
    with refused("asset_damaged"):
        await connected.organization.keep_in_drive(asset.id)
    with refused("asset_damaged"):
        await connected.assets.text_page(note)
    assert not service.tools.drive


async def test_a_large_file_is_hashed_once_until_it_changes(studio, monkeypatch):
    readings = []
    read = integrity.Integrity._read
    monkeypatch.setattr(integrity, "SMALL_BYTES", 1000)
    monkeypatch.setattr(integrity.Integrity, "_read", lambda *given: readings.append(1) or read(*given))
    asset = await studio.assets.import_bytes(LARGE, "a.png")
    await studio.assets.reading_path(asset)
    assert not readings
    await asyncio.gather(*(studio.assets.checked_path(asset) for _ in range(4)))
    assert len(readings) == 1
    harm(studio.folder, LARGE)
    with refused("asset_damaged"):
        await studio.assets.checked_path(asset)


async def test_verify_clears_the_mark_of_a_file_that_has_been_put_back(studio):
    asset = await studio.assets.import_bytes(LARGE, "a.png")
    away = studio.folder.assets.rename(studio.folder.root / "away")
    assert [each.id for each in (await studio.verification.verify()).missing] == [asset.id]
    away.rename(studio.folder.assets)
    assert (await studio.verification.verify()).is_whole and not (await studio.assets.get(asset.id)).damage


async def test_repair_lists_each_unlisted_file_once_with_its_type(studio):
    for body in (SMALL, LARGE, samples.tone(), samples.clip(), ordinary.blank_pdf(), b"Zebra counts"):
        await studio.assets.import_bytes(body, "a")
    released = await text(studio, "Given up")
    forget_rows(studio.folder)
    execute(studio.folder, "INSERT INTO released_content VALUES (?, 0)", released.sha256)
    assert len((await studio.verification.verify()).unlisted) == 6 and await names(studio) == []

    found = await studio.verification.verify(repair=True)
    listed = await names(studio, "recovered", collection="Recovered")
    assert sorted(name[-3:] for name in listed) == ["mp4", "pdf", "png", "png", "txt", "wav"]
    assert found.is_whole and len(await names(studio, "zebra")) == 1
    assert (await studio.verification.verify(repair=True)) == (6, [], [], [], [])


async def test_a_cut_file_is_recovered_as_damaged_and_can_still_be_mended(studio):
    await studio.assets.import_bytes(LARGE, "a.png")
    forget_rows(studio.folder)
    harm(studio.folder, LARGE, "cut")
    [recovered] = (await studio.verification.verify(repair=True)).damaged
    await studio.assets.import_bytes(LARGE, "a.png")
    mended = await studio.assets.get(recovered.id)
    assert (mended.damage, mended.size) == (None, len(LARGE))


@pytest.mark.slow
def test_the_commands_name_damage_and_exit_with_1(folder, tmp_path):
    original = samples.saved(tmp_path / "photo.png", LARGE)
    command_json("import", str(original))
    harm(folder, LARGE, "cut")
    backup = command("backup", str(tmp_path / "backup.zip"))
    assert backup.returncode == 1 and "photo.png" in backup.stderr and (tmp_path / "backup.zip").exists()
    found = command_json("verify", code=1)
    assert (found["checked"], found["missing"], found["unlisted"]) == (1, [], [])
    assert [(row["filename"], row["damage"]) for row in found["damaged"]] == [("photo.png", "damaged")]
