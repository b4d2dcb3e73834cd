"""The room that the library takes, and freeing it without losing anything unannounced."""

from mediastudio.library.query import Query
from tests.library.helpers import AGENT, HOUR, names, pass_time, picture, refused, text
from tests.support import samples
from tests.support.driving import make, reaches, title
from tests.support.films import film_of
from tests.support.standin_models import PICTURES


async def test_equal_bytes_count_once_and_the_largest_come_first(studio):
    long = await text(studio, "x" * 5000, "long.txt")
    await text(studio, "x" * 5000, "twin.txt")
    photo = await picture(studio)
    used = await studio.storage.used()
    assert used.kinds == {"document": (2, 5000), "image": (1, photo.size)}
    assert [asset.size for asset in used.largest] == [long.size, long.size, photo.size]


async def test_a_paid_result_and_a_films_picture_go_only_when_that_is_asked(connected):
    [paid] = (await make(connected, PICTURES, prompt="Hills")).assets
    filmed = await picture(connected, "filmed.png", "red")
    plain = await text(connected, "x" * 5000)
    await connected.film_store.put(film_of({"file": filmed.id}, name="Harbour"))
    await connected.curation.delete([paid.id, filmed.id, plain.id])

    plan = await connected.storage.plan("trash")
    assert plan.sentence(with_valued=False) == (
        "This removes 1 asset for good, and frees 5.0 kB. "
        "It keeps 1 paid result, and 1 asset used by the film “Harbour”."
    )
    assert "That includes 1 paid result, and 1 asset used by" in plan.sentence(with_valued=True)
    assert (await connected.storage.remove(plan)).freed_bytes == 5000
    assert await names(connected, trashed=True) == ["filmed.png", "hills.png"]
    removed = await connected.storage.remove(plan, with_valued=True)
    assert removed.freed_bytes == paid.size + filmed.size


async def test_only_what_was_announced_and_is_still_unwanted_goes(studio):
    kept, filmed, _forgotten = [
        await picture(studio, f"{c}.png", c, owner=AGENT) for c in ("red", "tan", "blue")
    ]
    plan = await studio.storage.plan("temporary")
    await studio.curation.set_starred([kept.id], True)
    await studio.film_store.put(film_of({"file": filmed.id}), author=AGENT)
    await picture(studio, "later.png", owner=AGENT)
    await studio.storage.remove(plan)
    assert await names(studio) == ["later.png", "red.png", "tan.png"]


async def test_the_cache_is_cleared_except_for_a_copy_that_someone_changed(studio, monkeypatch):
    first, second = [await picture(studio, f"{colour}.png", colour) for colour in ("red", "blue")]
    thumbnail = await studio.assets.thumbnail(first)
    untouched, changed = [await studio.assets.path(asset) for asset in (first, second)]
    changed.chmod(0o644)
    changed.write_bytes(b"My own work")
    studio.folder.segments.mkdir(parents=True)
    (studio.folder.segments / "part.mp4").write_bytes(bytes(9000))
    assert (await studio.storage.used()).caches["segments"] == 9000

    pass_time(monkeypatch, HOUR)
    assert await studio.storage.clear_caches() >= 9000 + len(thumbnail) + first.size
    caches = (await studio.storage.used()).caches
    assert (caches["segments"], caches["previews"], untouched.exists(), changed.exists()) == (
        0,
        0,
        False,
        True,
    )
    assert await studio.assets.thumbnail(first) == thumbnail


async def test_the_cache_stays_while_a_job_runs(studio):
    await reaches(studio, await title(studio), lambda job: job.state == "running")
    with refused("busy"):
        await studio.storage.clear_caches()


async def test_results_sort_by_what_they_cost(connected):
    await make(connected, PICTURES, prompt="Two", num_images=2)
    await make(connected, PICTURES, prompt="One")
    await connected.assets.import_bytes(samples.picture(), "free.png")
    found = await connected.browsing.find(Query(sort="cost"))
    assert [(a.filename, a.cost) for a in found] == [
        ("two-2.png", 8),
        ("two-1.png", 8),
        ("one.png", 4),
        ("free.png", None),
    ]
