"""Results get names that tell them apart, edits keep their labels, and a folder's name is found."""

from mediastudio.library.query import Query
from mediastudio.library.result_names import _free_number
from mediastudio.runs.run import Consent
from mediastudio.runs.step import Step
from tests.library.helpers import names, picture
from tests.support import samples
from tests.support.driving import make
from tests.support.standin_models import PICTURES

WORDS = "The tide had turned at last"


async def card(studio, text=WORDS, **values):
    plan = await studio.runs.plan([Step("card", {"text": text, **values}, model="local/image/title-card")])
    [run] = (await studio.runs.start([plan], Consent())).runs
    await studio.runs.wait(run.id)
    return (await studio.browsing.find(Query(), 1))[0].filename


async def test_a_result_is_named_by_what_differs(studio):
    assert await card(studio) == "the-tide-had-turned-at.png"
    assert await card(studio, "The tide had turned at noon") == "the-tide-had-turned-at-noon.png"
    assert await card(studio, aspect_ratio="9:16") == "the-tide-had-turned-at-9x16.png"
    assert await card(studio, subtitle="Part two") == "the-tide-had-turned-at-part-two.png"
    assert await card(studio, palette="graphite") == "the-tide-had-turned-at-graphite.png"


async def test_paid_takes_are_told_apart_by_a_chosen_seed_or_a_number(connected):
    asked = [{"seed": 1}, {"seed": 7}, {"seed": 123_456}, {"seed": 234_567, "num_images": 2}]
    jobs = [await make(connected, PICTURES, prompt="Hills", **values) for values in asked]
    made = [asset.filename for job in jobs for asset in job.assets]
    assert made[:3] == ["hills.png", "hills-seed-7.png", "hills-2.png"] and len(set(made)) == 5


async def test_like_edits_are_numbered_and_the_trash_keeps_its_names(studio):
    source = await picture(studio)
    made = [await studio.conversions.edit(source, "crop", {"crop": [n, 0, n + 8, 8]}) for n in range(2)]
    await studio.curation.delete([made[1].id])
    made.append(await studio.conversions.edit(source, "crop", {"crop": [5, 5, 13, 13]}))
    assert [a.filename for a in made] == ["photo-cropped.png", "photo-cropped-2.png", "photo-cropped-3.png"]


async def test_the_same_join_again_gets_a_number(studio):
    sounds = [await studio.assets.import_bytes(samples.tone(n), f"{n}.wav") for n in (1, 2)]
    made = [await studio.conversions.join([sound.id for sound in sounds]) for _ in range(2)]
    assert [asset.filename for asset in made] == ["1-joined.wav", "1-joined-2.wav"]


def test_a_free_number_among_many_takes_few_look_ups():
    asked = []
    assert _free_number(lambda number: asked.append(number) or number <= 100_000) == 100_001
    assert len(asked) <= 35


async def test_an_edit_keeps_the_tags_and_collections_of_its_source(studio):
    source = await picture(studio)
    await studio.curation.label([source.id], "tag", "harbour")
    await studio.curation.label([source.id], "collection", "Trip")
    converted = await studio.conversions.convert(source.id, "jpg")
    await studio.conversions.edit(source, "crop", {"width": 8})
    await studio.conversions.edit(converted, "crop", {"width": 8})
    await studio.conversions.add_mask(source, samples.picture((32, 24)))
    await studio.conversions.convert(source.id, "jpg", {"width": 4})  # The earlier one now stands alone.
    expected = ["photo-resized.jpg", "photo-resized.png", "photo.jpg", "photo.png"]
    assert await names(studio, "harbour") == await names(studio, collection="Trip") == expected


async def test_an_imported_folder_is_found_by_its_name(studio, tmp_path):
    (day := tmp_path / "Lisbon trip" / "Day2").mkdir(parents=True)
    (day / "tram.png").write_bytes(samples.picture(colour="red"))
    (day.parent / "river.png").write_bytes(samples.picture(colour="blue"))
    await studio.assets.import_file(day.parent / "river.png")
    assert await names(studio, "lisbon") == []

    await studio.assets.import_paths([day.parent])
    assert await names(studio, "lisbon") == ["river.png", "tram.png"]
    assert await names(studio, tmp_path.name) == []
    [tram] = await studio.browsing.find(Query("day tram"))
    match = (await studio.browsing.matches([tram], "day tram"))[tram.id]
    assert (match.place, match.excerpt) == ("folder", "Lisbon trip/Day2")
