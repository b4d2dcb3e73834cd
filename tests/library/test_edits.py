import pytest

from tests.library.helpers import content, names, picture, refused
from tests.media.measures import colours, opened
from tests.support import ordinary, samples


async def test_each_edit_of_a_video_is_a_new_asset_that_remembers_its_source(studio):
    film = await studio.assets.import_bytes(ordinary.VIDEOS["turned-90.mp4"](), "film")
    for name, options, filename, width, duration in [
        ("crop", {"crop": [0, 0, 48, 32]}, "film-cropped.mp4", 48, 2),
        ("trim", {"start": 0.5, "end": 1.5}, "film-trimmed.mp4", 96, 1),
        ("frame", {"start": 1.5}, "film-frame.png", 96, 0),
        ("sound", {}, "film-sound.wav", None, 2),
    ]:
        made = await studio.conversions.edit(film, name, options)
        assert (made.filename, made.info.width, made.source_id) == (filename, width, film.id)
        assert (made.info.duration or 0) == pytest.approx(duration, abs=0.1)
        assert (await studio.assets.get(made.id)).edit == {"name": name, "options": options}
    assert len(await names(studio, "film")) == 5 and await studio.conversions.derivatives(film) == []


async def test_a_crop_is_of_the_upright_picture_and_keeps_its_format(studio):
    photo = await studio.assets.import_bytes(ordinary.oriented("JPEG", 6), "photo")
    made = await studio.conversions.edit(photo, "crop", {"crop": [48, 0, 96, 32], "width": 24})
    shown = opened(await content(studio, made))
    assert (made.filename, shown.size) == ("photo-cropped.jpg", (24, 16))
    assert abs(colours(shown) - ordinary.COLOURS[1]).max() < 12
    assert (await studio.conversions.edit(photo, "crop", {"height": 8})).filename == "photo-resized.jpg"


async def test_an_edit_that_does_not_fit_is_refused(studio):
    photo = await picture(studio)
    with refused("invalid_input", "no edit trim for photo.png. It has: crop"):
        await studio.conversions.edit(photo, "trim", {})
    with refused("invalid_input", "within 32 × 24"):
        await studio.conversions.edit(photo, "crop", {"crop": [0, 0, 33, 24]})
    assert await names(studio) == ["photo.png"]


async def test_a_mask_has_the_size_of_its_picture(studio):
    photo = await picture(studio)
    mask = await studio.conversions.add_mask(photo, samples.picture((32, 24), "white"))
    assert (mask.filename, mask.source_id) == ("photo-mask.png", photo.id)
    with refused("invalid_input", "same size as photo.png"):
        await studio.conversions.add_mask(photo, samples.picture((24, 32)))
