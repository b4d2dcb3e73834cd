import pytest

from tests.library.helpers import picture
from tests.support.driving import make
from tests.support.standin_models import ANIMATE, BY_COMPUTE, PICTURES

pytestmark = pytest.mark.fast


async def lineage(studio, asset):
    found = await studio.browsing.lineage(await studio.assets.get(asset.id))
    return found, {depth: [each.filename for each in row] for depth, row in found.generations.items()}


async def test_a_chain_is_traced_both_ways_and_each_job_is_counted_once(connected):
    first, second = (await make(connected, PICTURES, prompt="Hills", num_images=2)).assets
    crop = await connected.conversions.edit(first, "crop", {"crop": [0, 0, 32, 32]})
    jpeg = await connected.conversions.convert(second.id, "jpg")
    job = await make(connected, ANIMATE, prompt="Go", image_url=crop.id, frames=[{"image_url": jpeg.id}])
    still = await connected.conversions.edit(clip := job.assets[0], "frame", {})

    found, rows = await lineage(connected, clip)
    assert rows == {
        -2: ["hills-1.png", "hills-2.png"],
        -1: ["hills-1-cropped.png", "hills-2.jpg"],
        0: ["go.mp4"],
        1: ["go-frame.png"],
    }
    steps = [(first, crop), (second, jpeg), (crop, clip), (jpeg, clip), (clip, still)]
    assert found.edges == {(earlier.id, later.id) for earlier, later in steps}
    assert (found.credits, found.paid_jobs, found.unpriced_jobs, found.has_gaps) == (
        2 * 4 + 5 * 70,
        2,
        0,
        False,
    )

    found, rows = await lineage(connected, second)
    assert rows == {0: ["hills-2.png"], 1: ["go.mp4"], 2: ["go-frame.png"]} and found.credits == 8


async def test_a_job_with_no_estimate_is_counted_and_a_colleagues_is_not(connected, service):
    found, _ = await lineage(connected, (await make(connected, BY_COMPUTE, prompt="Hills")).assets[0])
    assert (found.credits, found.paid_jobs, found.unpriced_jobs) == (0, 1, 1)
    job = await connected.jobs.wait((await connected.organization.collect(service.colleague(PICTURES))).id)
    assert (await lineage(connected, job.assets[0]))[0].paid_jobs == 0


async def test_a_deleted_source_still_shows_and_a_removed_one_leaves_a_gap(studio):
    photo = await picture(studio)
    kept, binned = [await studio.conversions.edit(photo, "crop", {"width": width}) for width in (8, 16)]
    await studio.curation.delete([photo.id, binned.id])
    assert (await lineage(studio, photo))[0].edges == {(photo.id, kept.id)}
    assert (await lineage(studio, kept))[1] == {-1: ["photo.png"], 0: ["photo-resized.png"]}
    await studio.curation.empty_trash()
    found, rows = await lineage(studio, kept)
    assert (rows, found.edges, found.has_gaps) == ({0: ["photo-resized.png"]}, set(), True)
