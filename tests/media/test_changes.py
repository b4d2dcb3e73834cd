import math

import pytest

from mediastudio.errors import StudioError
from mediastudio.media.changes import UNCHANGED, Changes, read_changes
from mediastudio.media.info import MediaInfo
from tests.support.ordinary import PICTURES

VIDEO = MediaInfo("video/mp4", 400, 100, 10)


@pytest.mark.parametrize(
    ("options", "changes"),
    [
        ({}, UNCHANGED),
        ({"width": None, "crop": None}, UNCHANGED),
        ({"start": 1, "end": 99, "quality": 50}, Changes(1, 99, quality=50)),
        ({"width": 200}, Changes(size=(200, 50))),
        ({"width": 1}, Changes(size=(1, 1))),
        ({"width": 30, "height": 70}, Changes(size=(30, 70))),
        ({"crop": [10, 0, 60, 100], "height": 50}, Changes(crop=(10, 0, 60, 100), size=(25, 50))),
    ],
)
def test_options_become_changes(options, changes):
    assert read_changes(options, VIDEO) == changes


@pytest.mark.parametrize("value", [math.nan, math.inf, -1, 10**400, "5", True, [1]], ids=lambda v: str(v)[:5])
@pytest.mark.parametrize("name", ["start", "end", "width", "height", "quality", "crop"])
def test_a_value_that_is_no_usable_number_is_refused_by_name(name, value):
    with pytest.raises(StudioError, match=f"^{name} should be"):
        read_changes({name: value}, VIDEO)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"speed": 2}, "no option speed"),
        ({"start": 11}, "start should be a number from 0 to 10"),
        ({"start": 2, "end": 2}, "end should come after start"),
        ({"height": 8000}, "longer than 8,192"),
        *(
            ({"crop": box}, "crop should be")
            for box in ([0, 0, 401, 9], [5, 0, 5, 9], [0, 0, math.nan, 9], [False, False, True, True], "1234")
        ),
    ],
)
def test_an_option_that_does_not_fit_the_file_is_refused(options, message):
    with pytest.raises(StudioError, match=message):
        read_changes(options, VIDEO)


def test_a_resize_keeps_within_the_pixel_limit(put, converted):
    with pytest.raises(StudioError, match="256 million pixels"):
        converted(put(PICTURES["plain.bmp"]()), ".png", width=16_000, height=16_000)
