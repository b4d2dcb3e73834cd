import pytest

from mediastudio.ui.widgets.thumbnail_image import thumbnail_image
from tests.support import samples

pytestmark = pytest.mark.fast


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_both_kinds_of_thumbnail_are_decoded(qapp, format):
    assert thumbnail_image(samples.picture((32, 24), format=format)).size().toTuple() == (32, 24)


def test_no_format_is_guessed(qapp):
    assert thumbnail_image(b'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>').isNull()
