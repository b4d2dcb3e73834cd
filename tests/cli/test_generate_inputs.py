"""`generate` with a table of rows, and with a recipe."""

import json
from pathlib import Path

import pytest

from mediastudio.cli.main import run_command
from tests.support import samples

TITLE = "local/image/title-card"
SMALL = "resolution=480p"


def inputs_made(run):
    """The input of each result, as the recipes that are exported beside them have it."""
    ids = [asset["asset_id"] for asset in run("search")["assets"]]
    Path("out").mkdir()
    run("export", *ids, "-o", "out", "--recipe", "beside")
    return [json.loads(path.read_text())["input"] for path in sorted(Path("out").glob("*.recipe.json"))]


def test_each_column_fills_the_field_of_its_name_or_label(run, capsys):
    Path("cards.csv").write_text("\ufeffText;Subtitle;Typeface;Note\nOne;First;Serif;a\nTwo;;;b\n", "utf-8")
    assert run_command(["generate", TITLE, SMALL, "subtitle=Usual", "--prompts", "cards.csv"]) == 0
    assert "has no such field: Note." in capsys.readouterr().err
    rows = [(each["text"], each["subtitle"], each.get("font")) for each in inputs_made(run)]
    assert rows == [("One", "First", "serif"), ("Two", "Usual", None)]


def test_a_wrong_cell_is_named_by_its_row_and_nothing_is_made(run):
    Path("cards.csv").write_text("text,aspect_ratio\nOne,1:1\nTwo,round\n")
    error = run("generate", TITLE, "--prompts", "cards.csv", code=1)["error"]
    assert error["message"].startswith("Row 2: aspect_ratio")
    assert run("jobs")["jobs"] == []


@pytest.fixture
def recipe(run):
    samples.saved(Path("sea.png"), samples.picture())
    [made] = run("generate", TITLE, SMALL, "text=Tides", "subtitle=Low", "image_url=sea.png")["assets"]
    run("export", made["asset_id"], "-o", "card.png", "--recipe", "beside")
    return Path("card.png.recipe.json")


def test_a_recipe_is_an_input_and_pairs_overrule_it(run, recipe):
    first = json.loads(recipe.read_text())["input"]
    run("generate", TITLE, "--input", recipe, "text=Waves")
    assert inputs_made(run) == [first, first | {"text": "Waves"}]


def test_a_recipe_cannot_name_a_file_on_this_computer(run, recipe, capsys):
    edited = json.loads(recipe.read_text())
    edited["input"]["image_url"] = "sea.png"
    recipe.write_text(json.dumps(edited))
    assert run_command(["generate", TITLE, "--input", str(recipe)]) == 0
    assert "Left out, as the library does not have it: sea.png." in capsys.readouterr().err


def test_a_damaged_recipe_is_called_that(run):
    Path("a.recipe.json").write_text('{"mediastudio_recipe": 1}')
    assert (
        "recipe is damaged" in run("generate", TITLE, "--input", "a.recipe.json", code=1)["error"]["message"]
    )
