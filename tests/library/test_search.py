import sqlite3
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.library import index
from mediastudio.library.query import Query
from mediastudio.library.search_terms import fold, has_term, terms_of
from mediastudio.store.tables import WORDS_TABLE
from tests.library.helpers import AGENT, Maker, names, picture, refused, text
from tests.support import ordinary
from tests.support.driving import make
from tests.support.standin_models import PICTURES

# Each text, with what should find it and nothing else.
SCRIPTS = {
    "Crème BRÛLÉE in der Straße": ["creme", "brulee", "bru\u0302l", "STRASSE", '"in der"'],
    "Съешь ещё булок": ["СЪЕШЬ", "еще", "бул"],
    "Ο ΔΡΌΜΟΣ": ["δρομος"],
    "今天的天气很好": ["天气", "好", "的天气很"],
    "東京タワーに行きました": ["タワー", "ﾀﾜｰ", "京"],
    "서울에서 만나요": ["서울", "만나"],
    "ภาษาไทยง่ายมาก": ["ไทย", "ง่าย"],
    "مَرْحَبًا بالعالم": ["مرحبا"],
    "שָׁלוֹם עולם": ["שלום"],
    "नमस्ते दुनिया": ["दुनिया", "नमस्"],
    "IŞIK Łódź": ["ışık", "lodz"],
    "launch🚀day": ["🚀", "day"],
}
QUERIES = st.lists(st.sampled_from([*"\"“”'*^-+:(){} \0\naé語ไ🙂#%_\u0301", "AND", "NOT", "NEAR"])).map(
    "".join
)

pytestmark = pytest.mark.fast


async def where(studio, words):
    found = await studio.browsing.find(Query(words))
    [match] = (await studio.browsing.matches(found, words)).values()
    return match.place, match.holder and match.holder.filename, match.excerpt


async def test_text_is_found_in_any_script_whatever_its_case_and_accents(studio):
    filenames = [(await text(studio, words, f"{n}.txt")).filename for n, words in enumerate(SCRIPTS)]
    for filename, (words, queries) in zip(filenames, SCRIPTS.items(), strict=True):
        for query in queries:
            assert await where(studio, query) == ("text", filename, words), query
    for query in ["气天", '"der in"', "ulee", "creme булок"]:
        assert await names(studio, query) == [], query


async def test_a_match_says_where_it_is(connected):
    [result] = (await make(connected, PICTURES, prompt="Low hills under a wide sky at dusk")).assets
    await connected.curation.label([result.id], "tag", "Poster")
    await connected.assets.import_bytes(ordinary.pdf("Filler " * 300, "The zebra counts"), "report.pdf")
    assert await where(connected, "hills") == ("name", None, "")
    assert await where(connected, "poster hills") == ("tags", None, "")
    assert await where(connected, "dusk") == ("prompt", None, "Low hills under a wide sky at dusk")
    place, holder, excerpt = await where(connected, "report zebra")
    assert (place, holder) == ("text", "report.md") and "The zebra counts" in excerpt and len(excerpt) <= 160
    assert await names(connected, "zebra") == ["report.pdf"]


async def test_a_remade_derivative_is_found_by_its_new_text_only(studio, plug_in):
    plug_in([maker := Maker(types=("image/png",))])
    photo = await picture(studio)
    for words in (b"a cat", b"a dog"):
        maker.make = lambda *_, words=words: (words, "text/markdown", None, None, None)
        await studio.conversions.convert(photo.id, "md")
    assert await names(studio, "cat") == [] and await where(studio, "dog") == ("text", "photo.md", "a dog")


async def test_a_name_is_found_by_its_parts_and_its_signs(studio):
    for name in ("BeachDay2.png", "sale 50%.png", "take_#3.png"):
        await picture(studio, name)
    for query, found in [("day", "BeachDay2.png"), ("beachday", "BeachDay2.png"), ("%", "sale 50%.png")]:
        assert await names(studio, query) == [found]
    assert await names(studio, "#") == await names(studio, "_") == ["take_#3.png"]


async def test_labels_have_one_spelling_and_only_tags_are_searched(studio):
    first = await picture(studio, "a")
    second = await picture(studio, "b")
    await studio.curation.label([first.id], "tag", " #Golden  Hour")
    await studio.curation.label(
        [(await studio.conversions.convert(second.id, "jpg")).id], "tag", "golden hour"
    )
    await studio.curation.label([first.id], "collection", "Album")
    assert (await studio.browsing.facets()).tags == {"Golden Hour": 2} and await names(studio, "album") == []
    await studio.curation.unlabel([first.id], "tag", "GOLDEN HOUR")
    assert await names(studio, "golden") == ["b.png"]
    for name in ("\0 \0", "x" * 101):
        with refused("invalid_input", "1 to 100 characters"):
            await studio.curation.label([first.id], "collection", name)


async def test_each_filter_narrows_the_list(connected):
    await make(connected, PICTURES, prompt="Hills", num_images=2)
    between = time.time()
    note = await text(connected)
    theirs = await picture(connected, owner=AGENT)
    await connected.curation.set_starred([note.id], True)
    await connected.curation.label([note.id], "tag", "t")
    await connected.curation.label([theirs.id], "collection", "c")
    hills = ["hills-1.png", "hills-2.png"]
    for filters, found in [
        ({"kinds": ("document",)}, ["note.txt"]),
        ({"model_id": PICTURES}, hills),
        ({"owner": AGENT}, ["photo.png"]),
        ({"since": between}, ["note.txt", "photo.png"]),
        ({"until": between}, hills),
        ({"starred": True}, ["note.txt"]),
        ({"tag": "t"}, ["note.txt"]),
        ({"collection": "c"}, ["photo.png"]),
        ({"before": note.number}, hills),
        ({"tag": "t", "kinds": ("image",)}, []),
    ]:
        assert await names(connected, **filters) == found, filters
    assert [*(await connected.browsing.listing(Query(), grouped=True)).counts] == [1, 1, 2]


async def test_only_the_start_of_a_very_long_text_is_searched(studio, monkeypatch):
    monkeypatch.setattr(index, "SEARCHED_BYTES", 100)
    await text(studio, f"first {'.' * 100} last")
    assert (await names(studio, "first"), await names(studio, "last")) == (["note.txt"], [])


async def test_a_query_that_cannot_be_searched_is_refused(studio):
    with refused("too_large", "at most 1,000 characters"):
        await names(studio, "a" * 1001)
    with refused("invalid_input", "not valid UTF-8"):
        await names(studio, "\udcff")


@given(QUERIES | st.binary(max_size=40).map(lambda raw: raw.decode(errors="ignore")))
def test_any_text_is_found_by_its_own_terms(words):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(WORDS_TABLE)
        database.execute("INSERT INTO asset_words (text) VALUES (?)", [fold(words)])
        for term in terms_of(words):
            found = database.execute("SELECT rowid FROM asset_words(?)", [f'"{term}"*']).fetchall()
            assert found == [(1,)] and has_term(fold(words), term)


async def test_a_collection_is_renamed_respelled_and_merged(studio):
    both, one = [(await picture(studio, name)).id for name in ("both.png", "one.png")]
    await studio.curation.label([both, one], "collection", "Trailer")
    await studio.curation.label([both], "collection", "Film")
    await studio.curation.label([one], "tag", "Trailer")
    assert await studio.curation.rename_collection("trailer", " TRAILER ") == "TRAILER"
    with refused("invalid_input"):
        await studio.curation.rename_collection("TRAILER", " ")
    assert await studio.curation.rename_collection("TRAILER", "film") == "Film"
    facets = await studio.browsing.facets()
    assert (facets.collections, facets.tags) == ({"Film": 2}, {"Trailer": 1})
