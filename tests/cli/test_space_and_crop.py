"""The commands `crop`, `resize` and `space`, and a sorted `search`."""

import asyncio

from PIL import Image

from mediastudio.cli.main import run_command
from mediastudio.studio.studio import open_studio
from tests.support import samples
from tests.support.driving import make
from tests.support.standin_models import PICTURES


def test_a_folder_is_cropped_saved_and_listed_by_size(run, tmp_path):
    (folder := tmp_path / "trip").mkdir()
    (folder / "wide.png").write_bytes(samples.noise((200, 100)))
    (folder / "notes.txt").write_text("Hello")
    cropped = run("crop", "1:1", "trip", "--width", 50, "-o", "out")
    [saved] = cropped["saved"]
    with Image.open(saved) as image:
        assert image.size == (50, 50)
    assert len(cropped["skipped"]) == 1
    [small] = run("resize", cropped["assets"][0]["asset_id"], "--height", 10)["assets"]
    assert (small["width"], small["height"]) == (10, 10)

    first = run("search", "--sort", "size", "--limit", 2)
    rest = run("search", "--sort", "size", "--cursor", first["next_cursor"])
    listed = [asset["filename"] for asset in first["assets"] + rest["assets"]]
    assert listed == ["wide.png", "wide-cropped.png", "wide-cropped-resized.png", "notes.txt"]


def test_gc_says_that_it_takes_a_paid_result(service, folder, capsys):
    async def delete_a_paid_result():
        async with open_studio(folder) as studio:
            await studio.account.load_key()
            await studio.curation.delete([(await make(studio, PICTURES, prompt="Hills")).assets[0].id])

    asyncio.run(delete_a_paid_result())
    assert run_command(["gc", "--max-age-days", "0", "--dry-run"]) == 0
    assert "From the trash, this takes 1 paid result." in capsys.readouterr().err


def test_a_bad_shape_imports_nothing(run, tmp_path):
    (tmp_path / "a.png").write_bytes(samples.picture())
    assert "not a shape" in run("crop", "tall", "a.png", code=1)["error"]["message"]
    assert run("search")["assets"] == []


def test_space_is_freed_only_after_a_yes(run, tmp_path, folder, capsys):
    (tmp_path / "a.txt").write_text("x" * 2000)
    run("import", "a.txt")
    folder.segments.mkdir(parents=True)
    (folder.segments / "part.mp4").write_bytes(bytes(9000))
    assert run("space")["kinds"] == {"document": {"files": 1, "bytes": 2000}}
    assert run("space", "free", "cache", code=1)["error"]["code"] == "confirmation_required"
    assert run("space", "free", "cache", "--yes")["freed_bytes"] == 9000
    assert run("space", "free", "trash") == {"removed": [], "freed_bytes": 0}
    assert run("space", "free", "model", "None such", code=1)["error"]["code"] == "model_not_found"
    assert run_command(["space"]) == 0
    assert "Documents     2.0 kB  1 file" in capsys.readouterr().out
