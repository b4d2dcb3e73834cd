import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.catalog.form import Form
from mediastudio.folders import DataFolder
from mediastudio.library.recipes import DEEPEST_RECIPE, LARGEST_RECIPE, beside, parse_recipe
from mediastudio.studio.studio import open_studio
from tests.library.helpers import SMALL, content, names, picture, refused
from tests.support import ordinary, samples
from tests.support.driving import make
from tests.support.samples import saved
from tests.support.standin_models import ANIMATE, PICTURES

PROMPT = 'One two three four five: 丘の夕暮れ "zebra"\n🙂'
RECIPE = {
    "mediastudio_recipe": 1,
    "model": PICTURES,
    "model_name": "Acme Pictures",
    "prompt": PROMPT,
    "input": {"prompt": PROMPT, "seed": 2**70},
    "files": {},
}
KEYS = st.sampled_from([*RECIPE, "filename", "sha256"])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "語", "\udce9"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=5)


async def with_recipe(studio, path, body, recipe=RECIPE):
    beside(path).write_text(json.dumps(recipe, ensure_ascii=False), encoding="utf-8")
    return await studio.assets.import_file(saved(path, body))


@pytest.mark.parametrize("place", ["inside", "beside"])
async def test_a_result_carries_its_recipe_to_another_library(connected, tmp_path, place):
    [result] = (await make(connected, PICTURES, **RECIPE["input"])).assets
    path = await connected.exports.save(result, tmp_path / "out" / "a.png", place)
    assert (
        beside(path).exists()
        == (path.read_bytes() == await content(connected, result))
        == (place == "beside")
    )
    async with open_studio(DataFolder(tmp_path / "other")) as other:
        assert await other.recipes.of_file(path) == RECIPE
        [copy], _ = await other.assets.import_paths(sorted(path.parent.iterdir()))
        assert await other.recipes.of_asset(copy) == RECIPE and await names(other, "zebra") == ["a.png"]


async def test_a_plain_copy_of_a_result_is_known_by_its_bytes(connected, tmp_path):
    [result] = (await make(connected, PICTURES, **RECIPE["input"])).assets
    assert await connected.recipes.of_file(await connected.exports.save_into(result, tmp_path)) == RECIPE
    assert await connected.recipes.of_file(saved(tmp_path / "stranger.png", SMALL)) is None


async def test_it_goes_inside_where_the_format_has_a_place_and_otherwise_beside(studio, tmp_path):
    kinds = ordinary.PICTURES | ordinary.SOUNDS | ordinary.VIDEOS
    inside = [
        "cmyk.jpg",
        "plain.wav",
        "24-bit.flac",
        "cover-art.mp3",
        "plain.opus",
        "plain.mp4",
        "plain.webm",
    ]
    outside = ["sideways.webp", "animated.gif", "cmyk.tif", "sideways.heic", "sideways.avif", "plain.bmp"]
    for name in [*inside, *outside, "plain.aiff", "streamed.aac", "plain.avi"]:
        asset = await with_recipe(studio, tmp_path / name, kinds[name]())
        path = await studio.exports.save(asset, tmp_path / "out" / name, "inside")
        assert beside(path).exists() == (name not in inside), name
        async with open_studio(DataFolder(tmp_path / "other")) as other:
            assert await other.recipes.of_file(path) == RECIPE, name


async def test_one_that_would_be_too_long_to_read_from_inside_goes_beside(studio, tmp_path):
    long = RECIPE | {"input": {"text": "語" * 200_000}}
    asset = await with_recipe(studio, tmp_path / "a.png", SMALL, long)
    path = await studio.exports.save(asset, tmp_path / "b.png", "inside")
    assert await studio.recipes.of_file(beside(path)) == long


async def test_a_recipe_file_is_read_as_editors_save_it_and_a_broken_one_is_named(studio, tmp_path):
    written = json.dumps(RECIPE, indent=2, ensure_ascii=False)
    path = saved(tmp_path / "a.png.recipe.json", written.replace("\n", "\r\n").encode("utf-8-sig"))
    assert await studio.recipes.of_file(path) == RECIPE
    for body in (written.encode("utf-16"), written.replace("\n}", ",\n}").encode(), b""):
        with refused("unreadable_file", "a.png.recipe.json is damaged.*valid JSON in UTF-8"):
            await studio.recipes.of_file(saved(path, body))
    assert (await studio.assets.import_file(saved(tmp_path / "a.png", SMALL))).recipe is None


async def test_a_replaced_file_does_not_leave_its_recipe_to_the_next(studio, tmp_path):
    await with_recipe(studio, path := tmp_path / "a.png", SMALL)
    await studio.exports.save(await picture(studio), path)
    assert await studio.recipes.of_file(path) is None


async def test_importing_a_file_again_picks_up_its_recipe(studio, tmp_path):
    first = await studio.assets.import_bytes(SMALL, "a.png")
    again = await with_recipe(studio, tmp_path / "a.png", SMALL)
    assert (again.id, again.recipe) == (first.id, RECIPE) and await names(studio, "zebra") == ["a.png"]


async def test_reuse_finds_input_files_by_content_and_names_those_it_lacks(connected, tmp_path):
    start = await picture(connected, "start")
    other = await picture(connected, "other", "red")
    job = await make(connected, ANIMATE, prompt="Go", image_url=start.id, frames=[{"image_url": other.id}])
    recipe = await connected.recipes.of_asset(job.assets[0])
    form = Form((await connected.models.get(ANIMATE)).input_schema)
    assert (await connected.recipes.reuse(recipe)).for_form(form) == (job.input, [])
    await connected.curation.delete([start.id, other.id])
    await connected.curation.empty_trash([other.id])
    twin = await picture(connected, "twin")
    assert (await connected.recipes.reuse(recipe)).for_form(form) == (
        {"prompt": "Go", "image_url": twin.id, "frames": [{}]},
        ["other.png"],
    )
    path = str(saved(tmp_path / "private.png", samples.picture()))
    reuse = await connected.recipes.reuse(recipe | {"input": {"image_url": path}})
    assert reuse.for_form(form) == ({}, [path])


def test_a_recipe_has_a_limit_to_its_size_and_depth():
    def nested(depth):
        return json.dumps(RECIPE | {"input": 0}).replace('t": 0', f't": {{"a": {"[" * depth}{"]" * depth}}}')

    assert parse_recipe(nested(DEEPEST_RECIPE - 1)) and parse_recipe(json.dumps(RECIPE).ljust(LARGEST_RECIPE))
    for text in (nested(DEEPEST_RECIPE), nested(100_000), json.dumps(RECIPE).ljust(LARGEST_RECIPE + 1)):
        assert parse_recipe(text) is None


@given(st.dictionaries(KEYS, VALUES, max_size=2), st.sampled_from([None, None, None, -1, 30]))
def test_any_comment_is_a_whole_recipe_or_none(changes, cut):
    if recipe := parse_recipe(json.dumps(RECIPE | changes)[:cut]):
        assert {name: type(part) for name, part in recipe.items()} == {k: type(v) for k, v in RECIPE.items()}
        assert (
            parse_recipe(json.dumps(recipe, ensure_ascii=False, allow_nan=False).encode().decode()) == recipe
        )
    else:
        assert changes or cut
