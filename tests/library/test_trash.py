"""Temporary assets, the trash and `gc`."""

import pytest

from tests.library.helpers import (
    AGENT,
    DAY,
    HOUR,
    LARGE,
    SMALL,
    content,
    link_to,
    names,
    pass_time,
    picture,
    refused,
    stored,
    text,
)
from tests.support import ordinary
from tests.support.driving import make, submit
from tests.support.standin_models import ANIMATE, PICTURES

pytestmark = pytest.mark.fast


async def for_agent(studio, model, **values):
    job = await studio.jobs.submit(await studio.jobs.quote(model, values), requester=AGENT)
    return (await studio.jobs.wait(job.id)).assets[0]


async def temporary(studio, *assets):
    return [(await studio.assets.get(asset.id)).temporary for asset in assets]


async def test_only_what_an_agent_makes_or_uploads_is_temporary(connected):
    theirs = [await picture(connected, owner=AGENT), await for_agent(connected, PICTURES, prompt="Hills")]
    mine = [await text(connected), *(await make(connected, PICTURES, prompt="Hills")).assets]
    assert await temporary(connected, *theirs, *mine) == [True, True, False, False]


@pytest.mark.parametrize(
    "keep",
    [
        lambda studio, asset: studio.curation.set_starred([asset.id], True),
        lambda studio, asset: studio.curation.keep([asset.id]),
        lambda studio, asset: studio.curation.label([asset.id], "collection", "Best"),
        lambda studio, asset: studio.conversions.edit(asset, "crop", {"width": 8}),
        lambda studio, asset: make(studio, ANIMATE, prompt="Go", image_url=asset.id),
    ],
    ids=["star", "move", "label", "edit", "input"],
)
async def test_keeping_one_keeps_its_family_and_nothing_else(connected, keep):
    photo = await picture(connected, owner=AGENT)
    other = await text(connected, owner=AGENT)
    made = await connected.conversions.convert(photo.id, "jpg")
    await keep(connected, made)
    assert await temporary(connected, photo, made, other) == [False, False, True]


async def test_keeping_a_result_keeps_all_that_went_into_it(connected):
    first = await for_agent(connected, PICTURES, prompt="Hills")
    clip = await for_agent(connected, ANIMATE, prompt="Go", image_url=first.id)
    assert await temporary(connected, first, clip) == [True, True]
    await connected.curation.set_starred([clip.id], True)
    await connected.curation.set_starred([clip.id], False)
    assert await temporary(connected, first, clip) == [False, False]


async def test_the_same_file_from_the_person_is_kept_and_no_agent_is_handed_anothers(studio):
    theirs = await picture(studio, owner=AGENT)
    assert (await picture(studio)).id == theirs.id and await temporary(studio, theirs) == [False]
    assert (await picture(studio, owner="other")).id != theirs.id


async def test_an_upload_that_is_made_again_starts_its_age_again(studio, monkeypatch):
    await picture(studio, owner=AGENT)
    pass_time(monkeypatch, 10 * DAY)
    await picture(studio, owner=AGENT)
    assert (await studio.curation.collect_garbage(7)).asset_ids == []


async def test_deleting_can_be_undone_with_tags_and_derivatives(studio):
    report = await studio.assets.import_bytes(ordinary.pdf("Zebra counts"), "report.pdf")
    await studio.curation.label([report.id], "tag", "work")
    made = await studio.conversions.derivatives(report)
    await studio.curation.delete([made[0].id, report.id])
    assert await names(studio, "zebra") == [] and await names(studio, "zebra", trashed=True) == ["report.pdf"]
    await studio.curation.undelete([report.id])
    assert await names(studio, "zebra", tag="work") == ["report.pdf"] and not await names(
        studio, trashed=True
    )
    assert await studio.conversions.derivatives(report) == made


async def test_a_derivative_deleted_alone_goes_back_to_its_parent(studio):
    report = await studio.assets.import_bytes(ordinary.pdf("Zebra counts"), "report.pdf")
    [made] = await studio.conversions.derivatives(report)
    await studio.curation.delete([made.id])
    assert await names(studio, trashed=True) == ["report.md"] and await names(studio) == ["report.pdf"]
    await studio.curation.undelete([made.id])
    assert await studio.conversions.derivatives(report) == [made]
    assert await names(studio, "zebra") == ["report.pdf"]


async def test_it_comes_back_on_its_own_if_its_place_has_been_taken(studio):
    old = await studio.conversions.convert((photo := await picture(studio)).id, "jpg")
    await studio.curation.delete([old.id])
    new = await studio.conversions.convert(photo.id, "jpg")
    await studio.curation.undelete([old.id])
    assert await studio.conversions.derivatives(photo) == [new]
    assert await names(studio) == ["photo.jpg", "photo.png"]


async def test_importing_a_deleted_file_brings_it_back(studio):
    await studio.curation.delete([(photo := await picture(studio)).id])
    assert await picture(studio) == photo and await names(studio, trashed=True) == []


async def test_emptying_the_trash_frees_the_bytes_that_nothing_shares(studio):
    large, small, twin = [
        await studio.assets.import_bytes(*file) for file in [(LARGE, "a"), (SMALL, "b"), (SMALL, "c")]
    ]
    handed_out = await studio.assets.path(large)
    await studio.curation.label([large.id], "tag", "work")
    await studio.curation.delete([large.id, small.id])
    assert await studio.curation.empty_trash([small.id, twin.id]) == ([small.id], 0, 0)
    assert await studio.curation.empty_trash() == ([large.id], 0, len(LARGE))
    assert (
        stored(studio.folder) == (1, 0) and not handed_out.exists() and await content(studio, twin) == SMALL
    )
    with refused("asset_not_found"):
        await studio.assets.get(large.id)


async def test_gc_removes_only_old_temporary_assets_and_old_trash(studio, monkeypatch):
    old = await picture(studio, "old", owner=AGENT)
    made = await studio.conversions.convert(old.id, "jpg")
    binned, lately, _ = [await text(studio, name, name) for name in ("binned", "lately", "mine")]
    await studio.curation.delete([binned.id])
    pass_time(monkeypatch, 8 * DAY)
    await studio.curation.delete([lately.id])
    await text(studio, "young", "young", owner=AGENT)

    foreseen = await studio.curation.collect_garbage(7, dry_run=True)
    assert stored(studio.folder) == (6, 0) and "old.png" in await names(studio)
    assert await studio.curation.collect_garbage(7) == foreseen
    assert foreseen == (sorted([old.id, made.id, binned.id]), 0, old.size + made.size + binned.size)
    assert await names(studio) == ["mine.txt", "young.txt"] and stored(studio.folder) == (3, 0)
    assert await names(studio, trashed=True) == ["lately.txt"]


async def test_gc_spares_a_family_while_a_link_to_any_of_it_lives(studio, monkeypatch):
    photo = await picture(studio, owner=AGENT)
    await link_to(studio, await studio.conversions.convert(photo.id, "jpg"))
    pass_time(monkeypatch, 11.9 * HOUR)
    assert await studio.curation.collect_garbage(0) == ([], 1, 0)
    pass_time(monkeypatch, 0.2 * HOUR)
    assert len((await studio.curation.collect_garbage(0)).asset_ids) == 2


async def test_the_input_of_an_unfinished_job_is_spared_even_in_the_trash(connected):
    await connected.jobs.set_paused(True)
    photo = await picture(connected, owner=AGENT)
    job = await submit(connected, ANIMATE, prompt="Go", image_url=photo.id)
    assert await connected.curation.collect_garbage(0) == ([], 1, 0)
    await connected.curation.delete([photo.id])
    assert await connected.curation.empty_trash() == ([], 1, 0)
    await connected.jobs.cancel(job.id)
    assert (await connected.curation.collect_garbage(0)).asset_ids == [photo.id]


async def test_the_old_bytes_of_a_remade_derivative_go_after_a_day(studio, monkeypatch):
    old = await studio.conversions.convert((photo := await picture(studio)).id, "jpg")
    handed_out = await studio.assets.path(old)
    new = await studio.conversions.convert(photo.id, "jpg", {"width": 8})
    assert (await studio.curation.collect_garbage(0)).freed_bytes == 0
    pass_time(monkeypatch, DAY + 1)
    assert await studio.curation.collect_garbage(0) == ([], 0, old.size)
    assert not handed_out.exists() and len(await content(studio, new)) == new.size
