import asyncio
import json
import shutil
from pathlib import Path

import pytest

from mediastudio.cli.main import run_command
from mediastudio.studio.jobs import results
from mediastudio.studio.studio import open_studio
from tests.library.helpers import AGENT, LARGE, SMALL, text
from tests.support import ordinary
from tests.support.driving import command
from tests.support.samples import picture, saved

RECIPE = {"mediastudio_recipe": 1, "model": "acme/pictures", "input": {"prompt": "Hills"}}

pytestmark = pytest.mark.fast


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, and returns the lines of its stdout and of its stderr."""
    (work := tmp_path / "work").mkdir()
    monkeypatch.chdir(work)

    def run_(*arguments, code=0):
        ended = run_command(arguments)
        printed = capsys.readouterr()
        assert ended == code, printed.err
        if "--json" in arguments:
            return json.loads(printed.out)
        return printed.out.splitlines(), printed.err.splitlines()

    return run_


def imported(run, name, body, *options):
    return run("import", str(saved(Path(name), body)), *options, "--json")["assets"][0]["asset_id"]


def test_import_reports_each_bad_file_and_the_rest_go_in(run):
    Path("in/deep").mkdir(parents=True)
    files = {"写真 #1": SMALL, "a.bin": bytes(9), "b.bin": bytes(9), "deep/empty.png": b""}
    for name, body in (files | {"scan.pdf": ordinary.scanned_pdf()}).items():
        saved(Path("in", name), body)
    out, err = run("import", "in", code=1)
    assert [line.split("  ")[1] for line in out] == ["scan.pdf", "写真 #1.png"]
    assert [line.partition(" The library takes pictures, ")[0] for line in err] == [
        "scan.pdf has no text: its pages are scans or pictures.",
        "in/a.bin is not a kind of file that can be imported. (unsupported_type)",
        "in/b.bin is not a kind of file that can be imported.",
        "in/deep/empty.png is empty. (empty_file)",
        "3 of 5 files were not imported. (some_failed)",
    ]
    result = run("import", "in", "--json", code=1)
    photo = result["assets"][1]
    assert (photo["mimeType"], photo["width"], photo["mode"]) == ("image/png", 320, "data_url")
    assert out[1].startswith(photo["asset_id"]) and Path(photo["local_path"]).read_bytes() == SMALL
    assert [each["path"] for each in result["failures"]] == ["in/a.bin", "in/b.bin", "in/deep/empty.png"]


def test_one_failure_is_one_line(run):
    assert run("import", "gone.png", code=1) == ([], ["gone.png does not exist. (file_not_found)"])
    assert run("import", ".") == ([], ["There are no files there."])
    assert "Missing argument" in run("import", code=2)[1][0]


def test_a_photo_with_broken_tags_goes_in_quietly(tmp_path):
    cut_exif = b"Exif\0\0II*\0\x08\0\0\0\x05\0\x12\x01"
    done = command("import", saved(tmp_path / "a.jpg", picture(format="JPEG", exif=cut_exif)))
    assert (done.returncode, done.stderr) == (0, "")


def test_import_fetches_a_link(run, service):
    service.tools.drive["tmp/media/job/0"] = SMALL
    [asset] = run("import", f"{service.origin}/artifacts/job/0?signature=0", "--json")["assets"]
    assert (asset["filename"], asset["size"]) == ("0.png", len(SMALL))


def test_search_says_where_it_matched_and_pages(run):
    report = imported(run, "report.pdf", ordinary.pdf("Zebra counts"), "--tag", "Work", "--collection", "Q1")
    photo = imported(run, "zebra.png", SMALL)
    out, _ = run("search", "zebra")
    assert out[0].endswith("zebra.png") and out[1].endswith("report.pdf  in report.md: Zebra counts")
    first = run("search", "zebra", "--limit", "1", "--json")
    second = run("search", "zebra", "--limit", "1", "--cursor", first["next_cursor"], "--json")
    assert [page["assets"][0]["asset_id"] for page in (first, second)] == [photo, report]
    assert second["next_cursor"] is None and second["assets"][0]["match"]["filename"] == "report.md"
    [line], _ = run("search", "--tag", "#work", "--collection", "q1", "--kind", "Document")
    assert line.startswith(report) and run("search", "--starred") == ([], ["Nothing matches."])


def test_convert_takes_an_id_and_options(run):
    photo = imported(run, "a.png", SMALL)
    made = run("convert", photo, "jpg", "crop=[0,0,100,50]", "width=10", "--json")
    assert (made["filename"], made["parent_id"], made["width"], made["height"]) == ("a.jpg", photo, 10, 5)
    [path], _ = run("convert", photo, "webp")
    assert Path(path).read_bytes()[8:12] == b"WEBP"
    assert "There are: crop, width, height, quality" in run("convert", photo, "jpg", "size=3", code=1)[1][0]
    assert "a.png is not an asset's id" in run("convert", "a.png", "jpg", code=2)[1][0]


def test_export_never_overwrites(run):
    photo = imported(run, "a.png", SMALL)
    assert run("export", photo) == (["a-2.png"], [])
    assert run("export", photo, photo, "-o", "v1.2/", "--format", "jpg")[0] == ["v1.2/a.jpg", "v1.2/a-2.jpg"]
    assert run("export", photo, "-o", "b.webp", "--format", "webp", "--json")["saved"] == ["b.webp"]
    saved(Path("c.png.recipe.json"), b"mine")
    for name in ("b.webp", "c.png"):
        assert run("export", photo, "-o", name, "--json", code=1)["error"]["code"] == "file_exists"
    for clash in ([photo], ["--format", "jpg"]):
        assert "-o names the file d.png" in run("export", photo, *clash, "-o", "d.png", code=2)[1][0]


def test_export_saves_a_recipe_or_says_that_there_is_none(run):
    Path("a.png.recipe.json").write_text(json.dumps(RECIPE))
    made = imported(run, "a.png", SMALL)
    plain = imported(run, "b.txt", b"Words")
    printed = run("export", made, plain, "-o", "out", "--recipe", "beside")
    assert printed == (["out/a.png", "out/b.txt"], ["b.txt has no recipe to save."])
    assert json.loads(Path("out/a.png.recipe.json").read_text()).items() >= RECIPE.items()


def test_gc_says_what_it_would_remove_and_then_removes_it(run, folder):
    async def upload():
        async with open_studio(folder) as studio:
            return [await text(studio, "Mine"), await text(studio, "Theirs", owner=AGENT)]

    mine, theirs = asyncio.run(upload())
    assert run("gc", "--max-age-days", "1")[0] == ["Removed 0 assets and 0 bytes."]
    assert run("gc", "--max-age-days", "0", "--dry-run")[0] == ["Would remove 1 asset and 6 bytes."]
    assert run("gc", "--max-age-days", "0", "--json")["removed"] == [theirs.id]
    assert [asset["asset_id"] for asset in run("search", "--json")["assets"]] == [mine.id]
    assert "--max-age-days" in run("gc", "--max-age-days", "-1", code=2)[1][0]


def test_backup_and_restore(run, folder, tmp_path, monkeypatch):
    photo = imported(run, "a.png", LARGE)
    [archive], _ = run("backup")
    assert run("backup", archive, "--json", code=1)["error"]["code"] == "file_exists"
    shutil.rmtree(folder.assets)
    lacking = run("backup", "--json", code=1)
    assert (lacking["saved"], lacking["missing"]) == (archive.replace(".zip", "-2.zip"), ["a.png"])

    monkeypatch.setenv("MEDIASTUDIO_HOME", str(tmp_path / "new"))
    assert run("restore", lacking["saved"], "--json", code=1)["damaged"] == ["a.png"]
    assert run("restore", archive)[0] == ["Restored 1 asset."]
    assert Path(run("export", photo, "-o", "back.png")[0][0]).read_bytes() == LARGE
    assert "a.png is not a Media Studio backup" in run("restore", "a.png", code=1)[1][0]


@pytest.mark.parametrize("listing", [["import", "."], ["search"]])
def test_a_list_copies_every_file_only_if_asked_to(run, monkeypatch, listing):
    monkeypatch.setattr(results, "LISTED_FILES", 1)
    imported(run, "a.png", SMALL)
    imported(run, "b.png", LARGE)
    assert ["local_path" in row for row in run(*listing, "--json")["assets"]] == [True, False]
    rows = run(*listing, "--json", "--paths")["assets"]
    assert {Path(row["local_path"]).read_bytes() for row in rows} == {SMALL, LARGE}


def test_convert_refuses_an_option_with_no_value(run):
    assert "KEY=VALUE" in run("convert", imported(run, "a.png", SMALL), "jpg", "width", code=2)[1][0]
