"""The person's own palettes and logo, in jobs, workflows, films, backups and the trash."""

import dataclasses
import io

import pytest
from PIL import Image

from mediastudio.backends.local import registry
from mediastudio.backends.local.drawing.audiogram import AudiogramLook, audiogram_backdrop
from mediastudio.backends.local.models import title_card
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.folders import DataFolder
from mediastudio.jobs.task_kind import work_key
from mediastudio.library.asset import PERSON
from mediastudio.studio.studio import open_studio
from mediastudio.timeline.palettes import PALETTES, Palette, read_palette
from tests.support.driving import TITLE, make, submit
from tests.support.films import document_of, film_of, render_film
from tests.support.workflows import counts, run_sheet, sheet_of

GREEN = "#004400 #004400 #004400 #ffffff"
BLUE = "#000088 #000088 #000088 #ffffff"


async def imported_logo(studio, owner=PERSON):
    Image.new("RGBA", (40, 40), "#ff00ff").save(png := io.BytesIO(), "PNG")
    return await studio.assets.import_bytes(png.getvalue(), "logo.png", owner=owner)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Ocean ", PALETTES["ocean"]),
        ("040", Palette("#004400", "#004400", "#004400", "#ffffff")),
        ("white", Palette("#ffffff", "#ffffff", "#ffffff", "#111111")),
        ("#004400,#FF0", Palette("#004400", "#004400", "#004400", "#ffff00")),
        ("100; 200\u00a0white", Palette("#110000", "#220000", "#220000", "#ffffff")),
        ("#100 #200 #300 #400", Palette("#110000", "#220000", "#330000", "#440000")),
        ("#100 #200 #300 #400 #500", None),
        ("#100 mauve", None),
        ("", None),
    ],
)
def test_a_palette_is_read_as_it_is_typed(text, expected):
    assert read_palette(text) == expected


def test_only_poor_contrast_is_warned_of():
    assert [palette.warning for palette in PALETTES.values()] == [""] * len(PALETTES)
    assert read_palette("fff 767676").warning == ""
    assert "4.4 to 1" in read_palette("fff 777777").warning
    assert "1 to 1" in read_palette("000 fff fff").warning


async def test_a_job_holds_the_colours_so_a_changed_palette_changes_its_key(studio):
    await studio.looks.save_palette("Acme", "040 white")
    first = await make(studio, TITLE, text="Hi", resolution="480p", palette=" ACME")
    await studio.looks.save_palette("acme", "008 white")
    second = await submit(studio, TITLE, text="Hi", resolution="480p", palette="Acme")

    assert (first.input["palette"], second.input["palette"]) == (GREEN, BLUE)
    assert first.key != second.key
    assert (await studio.recipes.of_asset(first.assets[0]))["input"]["palette"] == GREEN
    assert Image.open(await studio.assets.path(first.assets[0])).getpixel((0, 0)) == (0, 0x44, 0)


async def test_an_input_of_the_last_release_keeps_its_key(studio):
    values = {"text": "Hi", "palette": "ocean", "font": "serif"}
    assert (await submit(studio, TITLE, **values)).key == work_key("generate", TITLE, values)


async def test_an_unknown_palette_is_refused_with_the_known_ones(studio):
    await studio.looks.save_palette("Acme", "040")
    with pytest.raises(InvalidInput, match=r"palette: Must be one of dusk, .*paper, Acme, or one to four"):
        await studio.jobs.quote(TITLE, {"text": "Hi", "palette": "acne"})
    with pytest.raises(StudioError, match="Title colours: Must be one of dusk"):
        await studio.films.preview(film_of({"title": "Hi"}, palette="acne"))


@pytest.mark.parametrize("name", ["", " ", "Dusk", "red", "#abc", "x" * 41, "a\x00b"])
async def test_a_name_that_could_not_be_used_is_refused(studio, name):
    with pytest.raises(StudioError, match="name"):
        await studio.looks.save_palette(name, "040")


async def test_renaming_replaces_no_other_palette(studio):
    await studio.looks.save_palette("One", "040")
    await studio.looks.save_palette("Two", "008")
    for replaced in ("One", ""):
        with pytest.raises(StudioError, match="called Two already"):
            await studio.looks.save_palette("two", "fff", in_place_of=replaced)
    await studio.looks.save_palette("Three", "One", in_place_of="one")

    saved = (await studio.looks.saved()).palettes
    assert [(name, colours.codes) for name, colours in saved] == [("Three", GREEN), ("Two", BLUE)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "step",
    [
        {"model": TITLE, "input": {"text": "Hi", "palette": "{look}", "resolution": "480p"}},
        {"task": "film", "input": document_of({"title": "Hi", "duration": 0.2}, palette="{look}")},
    ],
)
async def test_a_workflow_makes_again_what_a_changed_palette_outdates(studio, step):
    sheet = sheet_of({"id": "made"} | step, rows=[{"look": "Acme"}])
    await studio.looks.save_palette("Acme", "040")
    assert counts(await run_sheet(studio, sheet)) == (1, 0)
    assert counts(await studio.workflows.preview(sheet)) == (0, 1)
    await studio.looks.save_palette("Acme", "008")
    assert counts(await studio.workflows.preview(sheet)) == (1, 0)


@pytest.mark.slow
async def test_a_films_render_holds_the_colours_and_the_logo(studio):
    await studio.looks.save_palette("Acme", "040")
    logo = await studio.looks.save_logo((await imported_logo(studio)).id)

    film = film_of({"title": "Hi", "duration": 0.2}, palette="acme", logo=logo.id)
    shown = await (await studio.films.open(on_stale=lambda: None)).show(film)
    job = await render_film(studio, film)

    assert shown.plan.film is film  # The window tells by this that a plan is the present film's.
    assert Image.open(shown.assembled.timeline.pictures[0].source).getpixel((0, 0)) == (0, 0x44, 0)

    assert (job.input["film"]["palette"], job.input["media"]["logo"]) == (GREEN, logo.id)
    picture = Image.open(io.BytesIO(await studio.assets.thumbnail(job.assets[0]))).convert("RGB")
    assert picture.getpixel((2, 2)) == pytest.approx((0, 0x44, 0), abs=8)


async def test_the_saved_logo_outlives_gc_and_the_emptying_of_the_trash(studio):
    logo = await imported_logo(studio, owner="an agent")
    assert logo.temporary and not (await studio.looks.save_logo(logo.id)).temporary
    await studio.curation.delete([logo.id])

    assert (await studio.curation.empty_trash()).spared == 1
    assert (await studio.curation.collect_garbage(0)).asset_ids == []
    assert (await studio.looks.saved()).logo.trashed_at
    assert (await studio.looks.logo_to_use()).trashed_at is None

    await studio.looks.remove_logo()
    await studio.curation.delete([logo.id])
    assert (await studio.curation.empty_trash()).asset_ids == [logo.id]


async def test_a_backup_carries_them_and_adds_to_those_that_are_there(studio, tmp_path):
    await studio.looks.save_palette("Acme", "040")
    logo = await studio.looks.save_logo((await imported_logo(studio)).id)
    await studio.exports.back_up(tmp_path / "backup.zip")
    async with open_studio(DataFolder(tmp_path / "other")) as other:
        await other.looks.save_palette("Mine", "008")
        await other.exports.restore(tmp_path / "backup.zip")
        saved = await other.looks.saved()

    assert ([each.name for each in saved.palettes], saved.logo.sha256) == (["Acme", "Mine"], logo.sha256)


@pytest.mark.parametrize("corner", ["top_left", "bottom_right"])
@pytest.mark.parametrize("shape", ["16:9", "9:16"])
def test_no_word_of_a_card_or_an_audiogram_meets_the_logo(tmp_path, corner, shape):
    Image.new("RGBA", (900, 300), "#ff00ff").save(logo := tmp_path / "logo.png")
    values = {"text": "Wide words " * 30, "palette": "000 fff", "resolution": "480p", "aspect_ratio": shape}
    values |= {"logo_url": str(logo), "logo_position": corner, "position": corner.partition("_")[0]}
    card = title_card.draw(title_card.MODEL.with_defaults(values))
    look = AudiogramLook(card.size, "000 fff", "sans", "Wide words " * 15, None, logo, corner)

    for picture in (card, audiogram_backdrop(look, has_captions=True)):
        red, green, _blue = picture.split()
        _, words_top, _, words_bottom = green.point(lambda level: level > 8).getbbox()
        _, top, _, bottom = red.point(lambda level: level > 8).getbbox()
        assert (words_top - top if corner == "top_left" else bottom - words_bottom) >= 52


async def test_a_preview_fetches_no_link_and_survives_a_plugins_fault(studio, monkeypatch):
    values = {"text": "Hi", "image_url": "https://pictures.invalid/a.png"}
    preview = await studio.look_previews.of_model(TITLE, values, longest_side=320)
    assert (preview.picture.size, preview.left_out) == ((320, 180), ["Background picture"])

    broken = dataclasses.replace(title_card.MODEL, preview=lambda values: 1 / 0)
    monkeypatch.setitem(registry._BUILT_IN, TITLE, broken)
    with pytest.raises(StudioError, match="could not draw a preview"):
        await studio.look_previews.of_model(TITLE, {"text": "Hi"}, longest_side=320)
