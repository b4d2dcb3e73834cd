"""Listing the library in each order, a page at a time, and through an index."""

import pytest

from mediastudio.library.asset_search import listed
from mediastudio.library.listing import Listing
from mediastudio.library.query import SORTS, Query
from mediastudio.store.name_order import sort_name
from tests.library.helpers import picture, refused, text
from tests.support import samples


@pytest.fixture
async def stocked(studio):
    await text(studio, "x" * 900_000, "Take 10.txt")
    await studio.assets.import_bytes(samples.tone(2), "take 2.wav")
    await picture(studio, "Élan.png")
    await studio.assets.import_bytes(samples.tone(1), "zebra take.wav")
    await text(studio, "x", "apple.txt")
    return studio


async def stems(studio, words="", **options):
    return [asset.filename[:-4] for asset in await studio.browsing.find(Query(words, **options), 50)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["apple", "zebra take", "Élan", "take 2", "Take 10"]),
        ({"sort": "oldest"}, ["Take 10", "take 2", "Élan", "zebra take", "apple"]),
        ({"sort": "name"}, ["apple", "Élan", "take 2", "Take 10", "zebra take"]),
        ({"sort": "name", "reverse": True}, ["zebra take", "Take 10", "take 2", "Élan", "apple"]),
        ({"sort": "size"}, ["Take 10", "take 2", "zebra take", "Élan", "apple"]),
        ({"sort": "length"}, ["take 2", "zebra take", "apple", "Élan", "Take 10"]),
        ({"sort": "length", "reverse": True}, ["zebra take", "take 2", "Take 10", "Élan", "apple"]),
        ({"sort": "kind"}, ["take 2", "zebra take", "Take 10", "apple", "Élan"]),
        ({"sort": "name", "words": "take"}, ["take 2", "Take 10", "zebra take"]),
        ({"sort": "oldest", "words": "take"}, ["Take 10", "take 2", "zebra take"]),
    ],
)
async def test_each_order(stocked, options, expected):
    assert await stems(stocked, **options) == expected


async def test_pages_of_any_order_add_up_to_the_whole(stocked):
    for query in (Query(sort=sort, reverse=reverse) for sort in SORTS for reverse in (False, True)):
        paged = []
        while page := await stocked.browsing.find(
            query._replace(after=paged[-1].number if paged else None), 2
        ):
            paged += page
        assert paged == await stocked.browsing.find(query, 50), query


async def test_a_page_after_a_removed_asset_is_refused(stocked):
    with refused("invalid_input", "first page"):
        await stems(stocked, sort="size", after=7)


async def test_a_renamed_asset_takes_its_new_place(stocked):
    [newest] = await stocked.browsing.find(Query(), 1)
    await stocked.curation.rename(newest.id, "Zulu")
    assert (await stems(stocked, sort="name"))[-1] == "Zulu"


@pytest.mark.parametrize("sort", ["newest", "oldest", "name", "size", "length", "cost"])
@pytest.mark.parametrize(
    "filters", [{}, {"reverse": True}, {"text": "sea"}, {"kinds": ("video",), "starred": True, "before": 5}]
)
async def test_a_listing_neither_sorts_nor_reads_the_table(studio, sort, filters):
    with studio._database.read() as db:
        sql = listed(db, Query(sort=sort, **filters)).compile(db, compile_kwargs={"literal_binds": True})
        plan = [row[-1] for row in db.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}")]
    assert not [step for step in plan if "TEMP B-TREE" in step]
    assert all("COVERING INDEX" in step or "rowid=?" in step for step in plan if " assets " in step)


def test_numbers_in_names_sort_by_value_and_after_the_bare_name():
    names = ["a.png", "a-2.png", "A-010.png", "a-11.png", "ab.png"]
    assert sorted(names[1:] + names[:1], key=sort_name) == names


def test_the_cursor_stays_near_in_any_order():
    earlier = Listing([3, 9, 1, 7])
    assert Listing([3, 1, 7]).place_near(earlier, 1) == 1
    assert Listing([7, 1, 9, 3]).place_near(earlier, 1) == 2
    assert Listing([3, 9]).place_near(earlier, 3) == 1
