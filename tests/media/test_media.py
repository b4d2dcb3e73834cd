import io

import numpy as np
import pytest
import soundfile
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.audio import waveform
from mediastudio.media.images import flatten, load_image
from mediastudio.media.probe import probe
from mediastudio.media.typeset import Paragraph, typeset
from mediastudio.timeline.convert import convert
from tests.support import samples

pytestmark = pytest.mark.fast


def ink(text, size=(900, 300), **options):
    return np.asarray(typeset([Paragraph(text)], size, 60, **options))[:, :, 3] > 128


def extent(mask, axis=0):
    filled = np.flatnonzero(mask.any(axis=axis))
    return filled[0], filled[-1]


@pytest.mark.parametrize(
    ("content", "mime_type"),
    [
        (samples.picture(format="WEBP"), "image/webp"),
        (samples.tone(format="FLAC"), "audio/flac"),
        (samples.tone(format="OGG"), "audio/ogg"),
        (samples.clip(), "video/mp4"),
        (b'<?xml version="1.0"?><svg/>', "image/svg+xml"),
        ("Text, with 字".encode(), "text/plain"),
        (b"ffconcat version 1.0\nfile other.wav\n", "text/plain"),
        (b"%PDF-1.7\n", "application/pdf"),
        (b"\x07\x00\x02\xfe" * 50, "application/octet-stream"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_the_type_comes_from_the_content(tmp_path, content, mime_type):
    assert probe(samples.saved(tmp_path / "wrong.mp3", content)).mime_type == mime_type


def test_a_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    path = samples.saved(tmp_path / "photo", samples.picture((40, 20), format="JPEG", exif=exif))
    assert load_image(path).size == (probe(path).width, probe(path).height) == (20, 40)


def test_sixteen_bit_grey_is_scaled_and_not_clipped(tmp_path):
    Image.fromarray(np.full((4, 4), 0x8000, np.uint16)).save(tmp_path / "deep.png")
    assert load_image(tmp_path / "deep.png").getpixel((0, 0)) == (128, 128, 128)


def test_a_cut_off_picture_is_named(tmp_path):
    with pytest.raises(StudioError, match=r"half\.png is not a picture, or is damaged"):
        load_image(samples.saved(tmp_path / "half.png", samples.noise()[:5000]))


def test_a_waveform_shows_sound_in_opposite_phase(tmp_path):
    left = np.concatenate([np.zeros(8000), soundfile.read(io.BytesIO(samples.tone(0.5)))[0]])
    soundfile.write(tmp_path / "a.wav", np.column_stack([left, -left]), 16_000)
    assert waveform(tmp_path / "a.wav", 10) == pytest.approx([0] * 5 + [0.5] * 5, abs=0.08)


@pytest.mark.parametrize(
    ("extension", "mime_type"),
    {
        ".wav": "audio/wav",
        ".mp3": "audio/mpeg",
        ".flac": "audio/flac",
        ".opus": "audio/ogg",
        ".webm": "video/webm",
        ".mp4": "video/mp4",
        ".gif": "image/gif",
        ".JPG": "image/jpeg",
    }.items(),
)
def test_a_video_converts_to_every_format(tmp_path, extension, mime_type):
    convert(
        samples.saved(tmp_path / "in:put", samples.clip()),
        "video",
        target := tmp_path / f"out:put{extension}",
    )
    info = probe(target)
    assert info.mime_type == mime_type
    assert info.width == 160 if info.kind == "image" else info.duration == pytest.approx(2, abs=0.1)


def test_the_sound_of_a_silent_video_is_refused(tmp_path):
    with pytest.raises(StudioError, match="no sound track"):
        convert(
            samples.saved(tmp_path / "a.mp4", samples.clip(with_sound=False)), "video", tmp_path / "a.wav"
        )


def test_arabic_letters_join():
    def strokes(text):
        return np.count_nonzero(np.diff(ink(text).any(axis=0).astype(int)) == 1)

    assert (strokes("سسس"), strokes("س س س")) == (1, 3)


def test_right_to_left_text_starts_at_the_right():
    assert extent(ink("Hello", centred=False))[0] < 30
    assert extent(ink("שלום", centred=False))[1] > 870


@pytest.mark.parametrize("text", ["word " * 300, "字" * 400, "ภาษาไทย" * 40, "W" * 500, "a\n" * 20], ids=len)
def test_any_amount_of_text_fits_inside_its_box(text):
    mask = ink(text)
    (left, right) = extent(mask)
    (top, bottom) = extent(mask, 1)
    assert left > 0 and right < 899 and top > 0 and bottom < 299
    assert bottom - top > 150  # It wraps, rather than shrinking to one line.


def test_markup_is_set_as_typed():
    assert extent(ink('#panic("x") *a* $b$ // c'))[1] - extent(ink("a b"))[1] > 200


def test_a_letter_that_no_font_has_is_named():
    with pytest.raises(StudioError, match="No font on this computer has “\U00018d00”"):
        ink("Hello \U00018d00")


@pytest.mark.parametrize(("logo", "ground"), [("black", 255), ("white", 0)])
def test_a_transparent_logo_gets_a_ground_that_shows_it(logo, ground):
    picture = Image.new("RGBA", (10, 10))
    picture.paste(logo, (4, 4, 6, 6))
    assert flatten(picture).getpixel((0, 0)) == (ground,) * 3


def test_a_long_word_is_made_smaller_and_not_broken():
    top, bottom = extent(ink("Donaudampfschifffahrtsgesellschaftskapitaensmuetze"), 1)
    assert bottom - top < 60
