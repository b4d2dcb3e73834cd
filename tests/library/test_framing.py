"""One crop or size for many assets."""

import pytest

from mediastudio.library.asset import Asset
from mediastudio.library.framing import Framing
from mediastudio.media.info import MediaInfo
from tests.library.helpers import picture, refused, text
from tests.support import samples

WIDE = Asset("ast_1", "wide.png", MediaInfo("image/png", 1920, 1080), 1, "", "local", 0)


@pytest.mark.parametrize(
    ("framing", "options"),
    [
        (Framing("1:1"), {"crop": [420, 0, 1500, 1080]}),
        (Framing(" 1 X 1 ", keep="right"), {"crop": [840, 0, 1920, 1080]}),
        (Framing("2,4:1", keep="top"), {"crop": [0, 0, 1920, 800]}),
        (Framing("9:16", width=540), {"crop": [656, 0, 1264, 1080], "width": 540, "height": 960}),
        (Framing("9:16", width=1080), {"crop": [656, 0, 1264, 1080]}),
        (Framing(width=800, height=90), {"width": 160, "height": 90}),
        (Framing(height=2160, enlarge=True), {"width": 3840, "height": 2160}),
    ],
)
def test_the_options_for_one_asset(framing, options):
    assert framing.options_for(WIDE) == options


@pytest.mark.parametrize("framing", [Framing("16:9"), Framing(width=1920), Framing(width=4000)])
def test_what_fits_is_left_alone(framing):
    with refused("nothing_to_do"):
        framing.options_for(WIDE)


@pytest.mark.parametrize(
    "framing",
    [
        Framing(),
        Framing("tall"),
        Framing("0:1"),
        Framing("999:1"),
        Framing(width=0),
        Framing("1:1", keep="x"),
    ],
)
def test_a_bad_request_is_refused(framing):
    with refused("invalid_input"):
        framing.check()


async def test_pictures_and_videos_are_cropped_and_the_rest_is_named(studio):
    sources = [
        await picture(studio),
        await studio.assets.import_bytes(samples.clip(), "clip.mp4"),
        await studio.assets.import_bytes(samples.picture((20, 20)), "square.png"),
        await text(studio),
    ]
    reframed = await studio.conversions.reframe_all([*(a.id for a in sources), "ast_gone"], Framing("1:1"))
    assert [(a.filename, a.info.width == a.info.height) for a in reframed.done] == [
        ("photo-cropped.png", True),
        ("clip-cropped.mp4", True),
    ]
    assert reframed.sentence == (
        "Made 2 files. Skipped 1 (already that shape and size): square.png. "
        "Skipped 1 (cannot be cropped or resized): note.txt."
    )
    assert [failure.error.code for failure in reframed.failures] == ["asset_not_found"]
