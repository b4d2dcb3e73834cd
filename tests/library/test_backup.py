import dataclasses
import json
import shutil
import zipfile
from decimal import Decimal

import pytest

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.jobs.job import State
from mediastudio.jobs.restored import settled_row
from mediastudio.library.backup import CONTENT, MANIFEST, ROWS
from mediastudio.library.query import Query
from mediastudio.studio.studio import open_studio
from tests.library.helpers import AGENT, LARGE, content, names, picture, refused, text, zipped
from tests.support import ordinary
from tests.support.driving import TITLE, make, reaches, submit, until
from tests.support.faults import Approval
from tests.support.samples import saved
from tests.support.standin_models import PICTURES

GENERATE = "media__generate"


@pytest.fixture
def archive(tmp_path):
    return tmp_path / "копия #1.zip"


@pytest.fixture
def elsewhere(tmp_path):
    return lambda: open_studio(DataFolder(tmp_path / "new %41 home?"))


async def everything(studio):
    heads = await studio.browsing.find(Query()) + await studio.browsing.find(Query(trashed=True))
    found = heads + [made for head in heads for made in await studio.conversions.derivatives(head)]
    return [
        (
            dataclasses.replace(asset, mode=""),
            await content(studio, asset),
            await studio.curation.labels_of([asset.id]),
            await studio.recipes.of_asset(asset),
            (await studio.browsing.lineage(asset))[1:],
        )
        for asset in found
    ]


def members_of(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


async def test_the_whole_library_comes_back_in_any_mode(connected, archive, elsewhere, monkeypatch):
    [result] = (await make(connected, PICTURES, prompt="Hills")).assets
    await connected.conversions.edit(result, "crop", {"width": 8})
    await connected.curation.set_starred([result.id], True)
    await connected.curation.label([result.id], "tag", "poster")
    await connected.assets.import_bytes(ordinary.pdf("Zebra counts"), "report", owner=AGENT)
    await connected.assets.import_bytes(LARGE, "large")
    await connected.curation.delete([(await connected.assets.import_bytes(LARGE, "binned")).id])
    assert await connected.exports.back_up(archive) == (6, [], []) and len(members_of(archive)) == 2 + 5

    monkeypatch.setenv("MEDIASTUDIO_ASSET_STORE_MODE", "local")
    async with elsewhere() as other:
        assert await other.exports.restore(archive) == (6, 0, [], 0)
        assert await everything(other) == await everything(connected)
        assert await names(other, "zebra") + await names(other, "poster") == ["report.pdf", "hills.png"]
        assert await other.exports.restore(archive) == (0, 6, [], 0)


async def test_restoring_removes_nothing_and_mends_missing_bytes(studio, archive):
    large = await studio.assets.import_bytes(LARGE, "large")
    photo = await picture(studio)
    old = await studio.conversions.convert(photo.id, "jpg")
    await studio.exports.back_up(archive)
    await studio.curation.delete([old.id])
    await studio.curation.empty_trash()
    new = await studio.conversions.convert(photo.id, "jpg", {"width": 8})
    shutil.rmtree(studio.folder.assets)
    assert (await studio.exports.back_up(archive.with_name("later.zip"))).missing == ["large.png"]

    assert await studio.exports.restore(archive) == (1, 2, [], 1)
    assert await content(studio, large) == LARGE and await studio.conversions.derivatives(photo) == [new]
    assert await names(studio) == ["large.png", "photo.jpg", "photo.png"]


async def test_a_job_that_was_waiting_is_not_paid_again(connected, service, archive, elsewhere):
    await connected.jobs.set_paused(True)
    job = await submit(connected, PICTURES, prompt="Hills")
    await connected.exports.back_up(archive)
    await connected.jobs.set_paused(False)
    await connected.jobs.wait(job.id)
    await connected.exports.back_up(later := archive.with_name("later.zip"))
    await connected.exports.restore(archive)
    assert (await connected.jobs.get(job.id)).state is State.SUCCEEDED

    async with elsewhere() as other:
        await other.account.load_key()
        await other.exports.restore(archive)
        await other.jobs.carry_on()
        waiting = await other.jobs.wait(job.id)
        assert waiting.state is State.AWAITING_APPROVAL and "may have run since" in waiting.error_message
        await other.exports.restore(later)
        caught_up = await other.jobs.get(job.id)
        assert (caught_up.state, len(caught_up.assets)) == (State.SUCCEEDED, 1)
    assert len(service.calls(GENERATE)) == 1


async def test_raising_the_budget_does_not_send_a_restored_job(connected, service, archive, elsewhere):
    await connected.jobs.set_paused(True)
    job = await submit(connected, PICTURES, prompt="Hills")
    await connected.money.set_limits(Decimal(500), Decimal(1))
    await connected.jobs.set_paused(False)
    assert (await connected.jobs.wait(job.id)).error_code == "daily_budget_exceeded"
    await connected.exports.back_up(archive)
    async with elsewhere() as other:
        await other.account.load_key()
        await other.exports.restore(archive)
        await other.money.set_limits(Decimal(500), Decimal(100))
        assert (await other.jobs.wait(job.id)).state is State.AWAITING_APPROVAL
    assert service.calls(GENERATE) == []


@pytest.mark.parametrize(
    ("model_id", "state", "code", "settled"),
    [
        (TITLE, "running", None, ("queued", None)),
        (PICTURES, "awaiting_approval", "price_changed", ("awaiting_approval", "price_changed")),
        (PICTURES, "unknown", "outcome_unknown", ("unknown", "outcome_unknown")),
        (PICTURES, "collecting", None, ("collecting", None)),
        (PICTURES, "failed", "invalid_input", ("failed", "invalid_input")),
    ],
)
def test_only_a_local_job_goes_back_in_the_queue(model_id, state, code, settled):
    row = settled_row(
        {
            "model_id": model_id,
            "state": state,
            "error_code": code,
            "error_message": "",
            "input": {},
            "needs": None,
        }
    )
    assert (row["state"], row["error_code"]) == settled


async def test_a_job_that_was_sent_is_followed_and_one_in_doubt_waits(connected, service, archive, elsewhere):
    service.tools.job_seconds = 600
    running = await submit(connected, PICTURES, prompt="Running")
    await reaches(connected, running, lambda job: job.state is State.RUNNING)
    gate = Approval({})
    service.fail(GENERATE, lambda handler: (gate.decided.wait(60), handler.answer()))
    sending = await submit(connected, PICTURES, prompt="Sending")
    await until(lambda: len(service.calls(GENERATE)) == 2)
    await connected.exports.back_up(archive)
    service.tools.finish_all()
    gate.decide("approved")
    await connected.jobs.wait(sending.id)

    async with elsewhere() as other:
        await other.account.load_key()
        await other.exports.restore(archive)
        await other.jobs.carry_on()
        assert [(await other.jobs.wait(job.id)).state for job in (running, sending)] == [
            "succeeded",
            "unknown",
        ]
        assert await names(other) == ["running.png"]
    assert len(service.calls(GENERATE)) == 2


async def test_damaged_content_is_named_and_the_rest_goes_in(studio, archive, elsewhere):
    altered, lost, _ = [await text(studio, name, name) for name in ("altered", "lost", "whole")]
    await studio.exports.back_up(archive)
    members = members_of(archive) | {CONTENT + altered.sha256: b"other"}
    del members[CONTENT + lost.sha256]
    async with elsewhere() as other:
        damaged = saved(archive.with_name("damaged.zip"), zipped(members))
        assert await other.exports.restore(damaged) == (1, 0, ["altered.txt", "lost.txt"], 0)
        assert await names(other) == ["whole.txt"] and await other.exports.restore(archive) == (2, 1, [], 0)


async def test_what_is_not_a_whole_backup_is_refused(studio, archive, elsewhere):
    await text(studio)
    await studio.exports.back_up(archive)
    whole = archive.read_bytes()
    members = members_of(archive)
    async with elsewhere() as other:
        for body, code in [
            (b"", "unreadable_file"),
            (whole[:-100], "unreadable_file"),
            (zipped({"a.txt": "a"}), "unreadable_file"),
            (zipped(members | {MANIFEST: b"\xff\xff"}), "unreadable_file"),
            (zipped(members | {ROWS: members[ROWS][:9000]}), "unreadable_file"),
            (zipped(members | {ROWS: b""}), "unreadable_file"),
            (zipped(members | {MANIFEST: json.dumps({"format": 2})}), "newer_database"),
        ]:
            with refused(code, "^a.zip "):
                await other.exports.restore(saved(archive.with_name("a.zip"), body))
        with refused("file_not_found"):
            await other.exports.restore(archive.parent)
        assert await names(other) == [] and list(other.folder.scratch.iterdir()) == []


async def test_a_wrong_byte_in_the_list_of_contents_is_blamed_on_the_archive(studio, archive, elsewhere):
    note = await text(studio)
    await studio.exports.back_up(archive)
    whole = archive.read_bytes()
    codes = set()
    first = whole.index(b"PK\1\2")
    last = whole.rindex(b"PK\1\2")
    end = whole.rindex(b"PK\5\6")
    async with elsewhere() as other:
        for at in [first + 6, first + 10, end + 19, last + 10, last + 16, last + 45]:
            try:
                await other.exports.restore(saved(archive, whole[:at] + b"\x7e" + whole[at + 1 :]))
            except StudioError as error:
                codes.add(error.code)
            assert await names(other) == []
        await other.exports.restore(saved(archive, whole))
        assert codes == {"unreadable_file"} and await content(other, note) == b"Some words"
