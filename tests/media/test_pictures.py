import numpy as np
import pytest
from PIL import Image, ImageSequence

from mediastudio.errors import StudioError
from mediastudio.media.images import load_image, play_count
from mediastudio.media.info import EXTENSIONS
from mediastudio.media.probe import probe
from mediastudio.media.thumbnail import SIDE, thumbnail
from tests.media.measures import colours, opened
from tests.support import ordinary
from tests.support.ordinary import COLOURS, PICTURES, SIZE, encoded, quarters

pytestmark = pytest.mark.fast


def expected(name):
    wanted = colours(quarters().convert("L") if "grey" in name else quarters())
    return pytest.approx(wanted[:3], abs=6)


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_is_measured_shown_and_converted_as_it_is_seen(put, converted, name):
    info = probe(path := put(PICTURES[name](), "фото #1 50%d.mp3"))
    assert name.endswith(EXTENSIONS[info.mime_type])
    assert (info.width, info.height, info.duration) == (*SIZE, None)
    for picture in map(
        opened, [thumbnail(path, info), *(converted(path, e) for e in (".png", ".jpg", ".webp"))]
    ):
        assert picture.size == SIZE
        assert colours(picture)[:3] == expected(name)
        assert not picture.getexif() and not picture.info.get("icc_profile")


@pytest.mark.parametrize("name", [name for name in PICTURES if name.startswith("transparent")])
def test_transparency_is_kept_or_else_turns_white(put, converted, name):
    path = put(PICTURES[name]())
    for clear in (thumbnail(path, probe(path)), converted(path, ".png"), converted(path, ".webp")):
        assert list(colours(opened(clear), "RGBA")[:, 3]) == [255, 255, 255, 0]
    assert colours(opened(converted(path, ".jpg")))[3] == pytest.approx(ordinary.WHITE, abs=2)


@pytest.mark.parametrize("extension", [".gif", ".webp", ".png"])
@pytest.mark.parametrize("name", [name for name in PICTURES if name.startswith("animated")])
def test_an_animation_keeps_its_frames_and_their_times(put, converted, name, extension):
    result = opened(converted(put(PICTURES[name]()), extension, width=48))
    frames = [(colours(f)[3, 0] > 128, f.info["duration"], f.size) for f in ImageSequence.Iterator(result)]
    assert frames == [(False, 100, (48, 32)), (True, 200, (48, 32)), (False, 300, (48, 32))]


@pytest.mark.parametrize("extension", [".gif", ".webp", ".png"])
@pytest.mark.parametrize(("options", "plays"), [({}, 1), ({"loop": 0}, 0), ({"loop": 2}, 3)])
def test_an_animation_plays_as_often_as_before(put, converted, extension, options, plays):
    source = put(encoded(quarters(), "GIF", append_images=[quarters(ordinary.WHITE)], **options))
    assert play_count(converted(source, extension)) == plays


def test_a_crop_is_taken_from_the_upright_picture(put, converted):
    result = opened(converted(put(PICTURES["orientation-6.jpg"]()), ".png", crop=[50, 0, 90, 30], height=60))
    assert result.size == (80, 60)
    assert colours(result) == pytest.approx(np.array([COLOURS[1]] * 4), abs=6)


def test_an_orientation_after_the_pixels_of_a_png_counts(put):
    exif = Image.Exif()
    exif[0x0112] = 8
    plain = encoded(quarters(), "PNG")
    path = put(plain[:-12] + ordinary.png_chunk(b"eXIf", exif.tobytes()[6:]) + plain[-12:])
    assert (probe(path).width, probe(path).height) == load_image(path).size == SIZE[::-1]


@pytest.mark.parametrize("options", [{"icc_profile": b"broken"}, {"exif": b"Exif\0\0broken tags"}], ids=str)
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_broken_tags_do_not_spoil_a_picture(put, format, options):
    path = put(encoded(quarters(), format, quality=95, **options))
    assert probe(path).width == SIZE[0]
    assert colours(load_image(path))[:3] == expected("")


def test_a_clear_level_in_sixteen_bit_grey_stays_clear(put):
    deep = Image.fromarray(np.array([[0x4000, 0x8000]], np.uint16))
    picture = load_image(put(encoded(deep, "PNG", transparency=0x4000)))
    assert np.asarray(picture).tolist() == [[[64, 64, 64, 0], [128, 128, 128, 255]]]


def test_a_large_picture_gets_a_small_thumbnail(put):
    path = put(encoded(quarters().resize((1800, 1200)), "JPEG"))
    assert opened(thumbnail(path, probe(path))).size == (SIDE, 299)


@pytest.mark.parametrize(("extension", "width"), [(".webp", 16_384), (".jpg", 65_501)])
def test_a_panorama_too_wide_for_a_format_is_refused(put, converted, extension, width):
    with pytest.raises(StudioError, match=f"side over {width - 1:,} pixels"):
        converted(put(encoded(Image.new("RGB", (width, 1)), "PNG")), extension)
