"""An agent labels, sorts and edits what is in the library."""

from tests.support import samples
from tests.support.driving import TITLE

LABEL = "library__label"
EDIT = "library__edit"


async def found(agent, **arguments):
    return [row["filename"] for row in await agent.every("library__search", "assets", **arguments)]


async def test_labels_are_added_found_and_removed_and_they_keep_an_asset(here, agent):
    ids = [(await agent.add(f"{name}.txt", name.encode()))["asset_id"] for name in ("a", "b", "c")]

    labelled = await agent.call(LABEL, asset_ids=ids[:2], tags=["#Sunset", "sea"], collections=["Launch"])
    removed = await agent.call(LABEL, asset_ids=ids[1:], remove_tags=["SUNSET"])

    assert (labelled["tags"], labelled["collections"]) == (["sea", "Sunset"], ["Launch"])
    assert [row["kept"] for row in removed["assets"]] == [True, False]
    assert await found(agent, tag="sunset") == ["a.txt"]
    assert await found(agent, collection="launch") == ["b.txt", "a.txt"]
    assert (await agent.call("library__get_media", asset_id=ids[1]))["tags"] == ["sea"]
    kept = await agent.call(LABEL, asset_ids=ids[2:], keep=True, filename="Notes")
    asset = await here.studio.assets.get(ids[2])
    assert (kept["assets"][0]["path"][:8], asset.temporary, asset.filename) == (
        "library/",
        False,
        "Notes.txt",
    )


async def test_a_call_that_is_refused_labels_nothing(here, agent):
    own = (await agent.add("own.txt", b"Own"))["asset_id"]
    hidden = (await (await here.another("scout")).add("hidden.txt", b"Hidden"))["asset_id"]
    persons = (await here.studio.assets.import_bytes(b"Mine", "mine.txt")).id
    for code, arguments in (
        ("asset_not_found", {"asset_ids": [own, hidden], "tags": ["a"]}),
        ("invalid_input", {"asset_ids": [own], "tags": ["a", "#"]}),
        ("invalid_input", {"asset_ids": [own, persons], "tags": ["a"], "filename": "b"}),
        ("access_denied", {"asset_ids": [persons], "tags": ["a"], "filename": "b"}),
    ):
        assert (await agent.error(LABEL, **arguments))["code"] == code
    assert await here.studio.curation.labels_of([own, hidden, persons]) == []
    assert (await here.studio.assets.get(own)).temporary


async def test_a_sorted_search_pages_in_its_order(agent):
    for name, size in (("b", 3), ("c", 1), ("a", 2)):
        await agent.add(f"{name}.txt", b"x" * size)
    assert await found(agent, sort="name", limit=1) == ["a.txt", "b.txt", "c.txt"]
    assert await found(agent, sort="size", limit=2) == ["b.txt", "a.txt", "c.txt"]


async def test_an_asset_tells_what_made_it_and_a_dry_run_makes_nothing(here, agent):
    card = {"model": TITLE, "input": {"text": "Hello", "resolution": "480p"}}
    plan = await agent.call("media__generate", **card, dry_run=True)
    assert (plan["status"], plan["estimated_credits"], await here.studio.jobs.listing()) == ("planned", 0, [])
    [made] = (await agent.call("media__generate", **card))["assets"]
    assert (await agent.call("library__get_media", asset_id=made["asset_id"]))["made_by"] == card


async def test_pictures_are_fitted_to_one_shape_as_the_agents_own(here, agent):
    sizes = ((400, 200), (90, 160))
    ids = [(await here.studio.assets.import_bytes(samples.picture(size), "photo.png")).id for size in sizes]
    fit = {"asset_ids": ids, "edit": "fit", "options": {"shape": "9:16", "width": 90}}

    first = await agent.call(EDIT, **fit)
    again = await agent.call(EDIT, **fit)

    assert [row["status"] for row in first["results"]] == ["succeeded", "unchanged"]
    assert [row["asset_id"] for row in again["results"]] == [row["asset_id"] for row in first["results"]]
    assert (await agent.http.get(first["results"][1]["uri"])).content == samples.picture(sizes[1])
    made = await here.studio.assets.get(first["results"][0]["asset_id"])
    assert (made.info.width, made.info.height, made.owner, made.temporary) == (90, 160, "default", True)
    assert "shape, width" in (await agent.error(EDIT, **fit | {"options": {"size": 3}}))["message"]


async def test_the_largest_edit_lists_every_result_even_if_its_links_do_not_fit(agent):
    pictures = [samples.noise((90, 160), seed) for seed in range(50)]
    ids = [(await agent.add(f"{'海' * 60}.png", picture))["asset_id"] for picture in pictures]
    reply = await agent.call(EDIT, asset_ids=ids, edit="fit", options={"shape": "9:16"})
    assert [row["asset_id"] for row in reply["results"]] == ids and "library__get_media" in reply["note"]


async def test_two_trims_of_one_sound_are_joined(here, agent):
    sound = [(await agent.add("tone.wav", samples.tone(3)))["asset_id"]]
    parts = [
        (await agent.call(EDIT, asset_ids=sound, edit="trim", options=span))["assets"][0]["asset_id"]
        for span in ({"end": 1}, {"start": 2.5})
    ]
    [joined] = (await agent.call(EDIT, asset_ids=[*parts, parts[0]], edit="join"))["assets"]

    assert (round(joined["duration"], 1), joined["path"][:4]) == (2.5, "tmp/")
    scout = await here.another("scout")
    assert (await scout.error(EDIT, asset_ids=parts, edit="join"))["code"] == "asset_not_found"
