"""Each kind of file through import, with no extension to help. `tests/media` covers converting them."""

import struct
from pathlib import PurePath

import pytest

from mediastudio.errors import StudioError
from mediastudio.media import word
from mediastudio.media.info import EXTENSIONS
from tests.library.helpers import content, names, refused, stored, zipped
from tests.media.measures import colours, opened
from tests.support import ordinary
from tests.support.ordinary import COLOURS, LOUDNESS, PICTURES, SECONDS, SIZE, SOUNDS, VIDEOS


async def imported(studio, kinds, kind):
    for name, build in kinds.items():
        asset = await studio.assets.import_bytes(build(), f"файл #1 50% {PurePath(name).stem}")
        assert asset.kind == kind and name.endswith(EXTENSIONS[asset.info.mime_type]), name
        assert await content(studio, asset) == build(), name
        yield name, asset


async def test_pictures_go_in_unchanged_and_show_upright_in_true_colour(studio):
    async for name, asset in imported(studio, PICTURES, "image"):
        shown = opened(await studio.assets.thumbnail(asset))
        assert (asset.info.width, asset.info.height) == shown.size == SIZE, name
        assert "grey" in name or abs(colours(shown)[:3] - COLOURS[:3]).max() < 16, name
        assert (shown.mode == "RGBA") == name.startswith("transparent"), name


async def test_sounds_go_in_at_their_true_length(studio):
    async for name, asset in imported(studio, SOUNDS, "audio"):
        peaks = await studio.assets.waveform(asset)
        assert asset.info.duration == pytest.approx(SECONDS, abs=0.05), name
        assert (peaks[10], peaks[len(peaks) * 3 // 4] / 255) == pytest.approx((0, LOUDNESS), abs=0.08), name


async def test_videos_go_in_upright_at_their_true_length(studio):
    async for name, asset in imported(studio, VIDEOS, "video"):
        shown = opened(await studio.assets.thumbnail(asset))
        assert (asset.info.width, asset.info.height) == shown.size == SIZE, name
        assert asset.info.duration == pytest.approx(SECONDS, abs=0.1), name
        assert abs(colours(shown)[:3] - COLOURS[:3]).max() < 20, name
    assert len(await names(studio)) == len(VIDEOS)  # A thumbnail is not an asset.


async def test_a_cut_off_file_is_refused_as_that(studio):
    kinds = PICTURES | SOUNDS | VIDEOS
    pictures = ["orientation-1.jpg", "sideways.png", "sideways.webp", "sideways.heic", "animated.gif"]
    others = [
        "plain.bmp",
        "plain.wav",
        "24-bit.flac",
        "cover-art.mp3",
        "plain.mp4",
        "turned-90.mp4",
        "plain.webm",
    ]
    bodies = {name: (whole := kinds[name]())[: len(whole) * 9 // 10] for name in pictures + others}
    for name, body in bodies.items():
        with pytest.raises(StudioError, match=f"^{name} is cut off"):
            await studio.assets.import_bytes(body, name)
    assert await names(studio) == [] and stored(studio.folder) == (0, 0)


async def test_an_encrypted_word_file_is_refused_as_that(studio):
    locked = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    with refused("encrypted_file", "^a.docx is encrypted with a password"):
        await studio.assets.import_bytes(locked, "a.docx")


async def test_pixels_pages_and_unpacked_size_are_limited(studio, monkeypatch):
    header = ordinary.png_chunk(b"IHDR", struct.pack(">IIBBBBB", 20_000, 20_000, 8, 2, 0, 0, 0))
    vast = b"\x89PNG\r\n\x1a\n" + header + ordinary.png_chunk(b"IDAT", b"") + ordinary.png_chunk(b"IEND", b"")
    monkeypatch.setattr(word, "MAX_UNPACKED_XML", 1_000_000)
    for body, words in [
        (vast, "400 million pixels, and the limit is 250 million"),
        (ordinary.blank_pdf(5001), "5,001 pages, and the limit is 5,000"),
        (zipped({"word/document.xml": "<a/>" * 500_000}), "unpacks to 2 MB of text and markup"),
    ]:
        with refused("too_large", words):
            await studio.assets.import_bytes(body, "a")
    assert await names(studio) == []
