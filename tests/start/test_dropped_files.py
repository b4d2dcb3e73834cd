import json
import shutil

import pytest

from mediastudio.studio.start.dropped_files import DropUse, use_of
from mediastudio.studio.start.examples import MATERIAL

pytestmark = pytest.mark.fast

RECIPE = {"mediastudio_recipe": 1, "model": "local/image/title-card", "input": {"text": "Hello"}}
TEXTS = {
    "film.json": "\ufeff" + json.dumps({"shots": [{"title": "One"}]}),
    "sheet.JSON": json.dumps({"steps": []}),
    "settings.json": json.dumps(RECIPE),
    "made.jpg.recipe.json": json.dumps(RECIPE),
    "list.json": "[1]",
    "broken.json": "{",
}


def write(folder, name):
    path = folder / name
    if name.endswith((".jpg", ".opus")):
        shutil.copy(MATERIAL / ("moon.jpg" if name.endswith(".jpg") else "recording.opus"), path)
    else:
        path.write_text(TEXTS.get(name, "Some words"), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("names", "use"),
    [
        ("a.jpg", DropUse.NEW_FILM),
        ("a.jpg b.jpg script.txt music.opus", DropUse.NEW_FILM),
        ("rows.CSV", DropUse.NEW_WORKFLOW),
        ("rows.xlsx", DropUse.NEW_WORKFLOW),
        ("novel.epub", DropUse.BOOK),
        ("novel.md", DropUse.BOOK),
        ("talk.opus", DropUse.TRANSCRIPT),
        ("talk.opus talk.srt", DropUse.TRANSCRIPT),
        ("film.json", DropUse.FILM_FILE),
        ("sheet.JSON", DropUse.WORKFLOW_FILE),
        ("settings.json", DropUse.RECIPE),
        ("list.json", DropUse.LIBRARY),
        ("broken.json", DropUse.LIBRARY),
        ("talk.srt", DropUse.LIBRARY),
        ("a.jpg rows.csv", DropUse.LIBRARY),
        ("one.md two.md", DropUse.LIBRARY),
        ("", DropUse.LIBRARY),
    ],
)
def test_files_lead_where_they_are_of_use(tmp_path, names, use):
    assert use_of([write(tmp_path, name) for name in names.split()], tmp_path / "data") is use


def test_a_picture_with_a_recipe_beside_it_fills_the_form(tmp_path):
    write(tmp_path, "made.jpg.recipe.json")

    assert use_of([write(tmp_path, "made.jpg")], tmp_path / "data") is DropUse.RECIPE


def test_a_folder_counts_as_what_it_holds_and_a_missing_file_goes_to_the_library(tmp_path):
    write(tmp_path, "a.jpg")

    assert use_of([tmp_path], tmp_path / "data") is DropUse.NEW_FILM
    assert use_of([tmp_path / "gone.jpg"], tmp_path / "data") is DropUse.LIBRARY
