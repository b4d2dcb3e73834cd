import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.library.names import clean_name, stem_from
from tests.library.helpers import SMALL, names
from tests.support.samples import saved

PIECES = st.sampled_from([*"./\\ \n\0:?a写\u202e\udce9", "CON", "nul", ".png", ".JPG", ".txt", "é" * 89])


@pytest.mark.parametrize(
    ("name", "clean"),
    [
        ("../../etc/pass\nwd", "passwd.png"),
        ("C:\\Users\\me\\写真 #1 100%.PNG", "写真 #1 100%.PNG"),
        ("..", "untitled.png"),
        ("CON.png", "CON_.png"),
        (".CON", "CON_.png"),
        ("caf\udce9.jpg", "caf.png"),
        ("photo.png\r\n", "photo.png"),
        ("photo.png ", "photo.png"),
        ("photo\u202egnp.png", "photognp.png"),
        ("take 1.5", "take 1.5.png"),
    ],
)
def test_names_are_cleaned(name, clean):
    assert clean_name(name, "image/png") == clean


@given(st.lists(PIECES, max_size=8).map("".join) | st.binary().map(lambda raw: raw.decode(errors="replace")))
def test_any_name_becomes_one_short_file_name_that_stays_as_it_is(name):
    clean = clean_name(name, "image/png")
    assert clean.lower().endswith(".png") and len(clean.encode()) < 200 and not clean.startswith(".")
    assert not any(letter in "/\\" or unicodedata.category(letter) in ("Cc", "Cs") for letter in clean)
    assert clean_name(clean, "image/png") == clean


async def test_every_script_survives_import_search_and_export(studio, tmp_path):
    stems = ["写真 #1", "фото 100%", "صورة %20", "می‌خواهم", "तस्वीर", "사진", "ภาพถ่าย", "תמונה", "👩‍🚀 & co"]
    for stem in stems:
        asset = await studio.assets.import_file(saved(tmp_path / f"{stem}.png", SMALL))
        assert await names(studio, stem) == [f"{stem}.png"]
        assert (await studio.assets.path(asset)).name == f"{stem}.png"
        assert (await studio.exports.save_into(asset, tmp_path / "out")).name == f"{stem}.png"


async def test_a_name_on_disk_that_is_not_utf_8_is_mended(studio, tmp_path):
    assert (
        await studio.assets.import_file(saved(tmp_path / "caf\udce9 1.png", SMALL))
    ).filename == "caf 1.png"


async def test_a_new_name_keeps_the_extension_and_is_searched(studio):
    asset = await studio.assets.import_bytes(SMALL, "old.png")
    assert (await studio.curation.rename(asset.id, "AC/DC live")).filename == "AC-DC live.png"
    assert (await names(studio, "live"), await names(studio, "old")) == (["AC-DC live.png"], [])


def test_a_stem_keeps_any_script():
    assert stem_from("<|speaker:0|>नमस्ते, दुनिया! It's me") == "नमस्ते-दुनिया-its-me"
