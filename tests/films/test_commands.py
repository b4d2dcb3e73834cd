"""The `film` commands."""

import json
import shutil
from contextlib import nullcontext
from pathlib import Path

import opentimelineio as otio
import pysubs2
import pytest

from mediastudio.films.document import FILM_SCHEMA
from tests.support.agent import serve_command
from tests.support.ffmpeg import duration_of, streams_of
from tests.support.films import MOON, film_of, render_film, written
from tests.support.standin_models import PICTURES

RED = {"file": "red.png", "duration": 0.5}
LINE = "Siobhán paid $49.95 for it."


def test_the_published_schema_is_current(run):
    """`mediastudio film schema > docs/film.schema.json` writes it."""
    published = json.loads((Path(__file__).parents[2] / "docs/film.schema.json").read_text(encoding="utf-8"))
    assert published == FILM_SCHEMA == run("film", "schema")


@pytest.mark.slow
@pytest.mark.parametrize("running", [nullcontext, serve_command], ids=["alone", "beside serve"])
def test_one_file_gives_a_video_subtitles_and_a_timeline(run, files, running, monkeypatch):
    film = files / written(RED, {"title": "Price", "narration": LINE}, music="music.wav")
    (files / "elsewhere").mkdir()
    with running():
        monkeypatch.chdir(files / "elsewhere")
        plan = run("film", "render", film, "--dry-run", "-o", "film.mp4")
        assert (run("jobs")["jobs"], list(Path().iterdir())) == ([], [])
        subtitles = run("film", "render", film, "-o", "only.srt")
        video = run("film", "render", film, "-o", "film.mp4", "--subtitles", "vtt", "--aspect-ratio", "9:16")
        edit = run("film", "render", film, "-o", "edit/film.otio")
        heard = run("transcribe", video["assets"][0]["asset_id"])

    assert (plan["status"], plan["estimated_credits"], plan["assets"], plan["saved"]) == (
        "planned",
        0,
        [],
        [],
    )
    assert plan["reads"] == [str(files / "music.wav"), str(files / "red.png")]
    assert plan["shots"][0] == {"start": 0, "end": 0.5} and plan["shots"][1]["length_is_guessed"]
    assert subtitles["shots"] == video["shots"] == edit["shots"]
    assert [Path(path).name for path in video["saved"]] == ["film.mp4", "film.vtt"]
    assert duration_of(Path("film.mp4")) == pytest.approx(video["duration"], abs=0.05)
    assert streams_of(Path("film.mp4"))["video"]["height"] == 854
    assert [cue.text for name in ("only.srt", "film.vtt") for cue in pysubs2.load(name)] == [LINE, LINE]
    timeline = otio.adapters.read_from_file(edit["saved"][0])
    assert timeline.duration().to_seconds() == pytest.approx(video["duration"])
    assert heard["text"] == LINE
    assert heard["segments"][0]["start"] == pytest.approx(pysubs2.load("only.srt")[0].start / 1000, abs=0.02)


def test_a_webm_is_rendered_as_one_and_a_folder_gets_the_films_name(run, files):
    film = written(RED, name="Red: a film")
    assert run("film", "render", film, "-o", "red.webm")["assets"][0]["mimeType"] == "video/webm"
    [saved] = run("film", "render", film, "-o", "out/")["saved"]
    assert (Path(saved).parent.name, streams_of(Path(saved))["video"]["codec_name"]) == ("out", "h264")


@pytest.mark.parametrize(
    ("shot", "options", "words"),
    [
        (RED, ["-o", "film.mov"], "Cannot save a film as film.mov"),
        (RED, ["-o", "red.png/film.mp4"], "Cannot write in"),
        (RED, ["--subtitles", "srt"], "say where to save"),
        (RED, ["--aspect-ratio", "wide"], "must be one of 16:9"),
        ({"file": "blue.mp4"}, ["-o", "blue.mp4"], "blue.mp4 is in the film"),
        ({"file": "gone.png"}, [], "Shot 2: There is no file"),
        (RED | {"moton": "zoom_in"}, [], "shots.1.moton"),
        (RED | {"narration": LINE * 3}, ["--dry-run"], "Shot 2: Its narration takes about"),
        (RED | {"narration": LINE, "duration": 2}, [], "Shot 2: Its narration takes"),
    ],
)
def test_a_fault_is_refused_before_anything_is_paid_for(run, files, service, shot, options, words):
    failure = run("film", "render", written(MOON, shot), "--yes", *options, code=1)
    assert words in failure["error"]["message"]
    assert service.tools.jobs == {}


@pytest.mark.slow
def test_the_question_has_the_exact_total_and_nothing_is_paid_for_twice(run, service):
    narrated = MOON | {"narration": "The cause of all of this is the pull of the distant moon."}
    film = written(narrated, MOON | {"input": {"prompt": "Waves"}, "duration": 1}, voice="john")

    plan = run("film", "render", film, "--dry-run")
    asked = run("film", "render", film, code=1)["error"]
    draft = run("film", "render", film, "--draft")
    assert service.tools.jobs == {}
    made = run("film", "render", film, "--yes")
    again = run("film", "render", film)

    assert [shot["estimated_credits"] for shot in plan["shots"]] == [700, 350]
    assert asked["code"] == "confirmation_required" and "700 credits" in asked["message"]
    assert [each["estimated_credits"] for each in (plan, draft, made, again)] == [1050, 0, 700, 0]
    assert [each["shots"][0].get("stand_ins") for each in (draft, made)] == [["picture"], None]
    assert again["assets"] == made["assets"] != draft["assets"] and len(service.tools.ledger) == 2


def test_a_failure_names_its_shot_and_another_run_makes_only_that(run, files, service):
    stills = [{"model": PICTURES, "input": {"prompt": name}, "duration": 0.5} for name in ("A", "B")]
    film = written(RED, *stills)
    service.tools.next_ending = "failed"

    failed = run("film", "render", film, "-o", "film.mp4", code=1)

    assert (failed["status"], failed["saved"], Path("film.mp4").exists()) == ("failed", [], False)
    assert failed["error"]["message"].startswith("Shot 2, picture: ")
    assert run("film", "render", film, "-o", "film.mp4")["estimated_credits"] == 4


def test_it_names_the_files_from_other_folders_that_a_hosted_model_would_get(run, files, service):
    (files / "theirs").mkdir()
    shutil.copy("logo.png", "theirs")
    shots = [MOON | {"input": {"prompt": "A", "image_url": name}} for name in ("logo.png", "../red.png")]
    film = shutil.move(written(*shots, {"file": "../blue.mp4"}), "theirs")

    assert run("film", "render", film, "--dry-run")["sent_from_outside"] == [str(files / "red.png")]


def test_a_saved_film_has_its_files_with_it_and_survives_a_backup(run, files, monkeypatch):
    saved = run("film", "save", written(RED, name="Red", logo="logo.png"))
    first = run("film", "render", "red")
    for name in ("red.png", "logo.png", "film.json"):
        Path(name).unlink()
    run("backup", "all.zip")
    monkeypatch.setenv("MEDIASTUDIO_HOME", str(files / "second"))
    run("restore", "all.zip")

    assert len(saved["imported"]) == 2
    assert [each["name"] for each in run("film", "list")["films"]] == ["Red"]
    assert run("film", "render", "Red")["assets"][0]["asset_id"] == first["assets"][0]["asset_id"]
    assert run("film", "show", "Red")["shots"][0]["file"].startswith("ast_")
    run("film", "show", "Red", "-o", "again.json")
    run("film", "delete", "Red")
    assert run("film", "render", "Red", code=1)["error"]["code"] == "film_not_found"
    assert run("film", "render", "again.json", "--aspect-ratio", "16:9")["duration"] == 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shot", "is_typed"),
    [
        ({"file": "red.png", "recording": "voice.wav", "narration": "Two."}, True),
        ({"file": "blue.mp4", "end": 1}, True),
        ({"file": "red.png", "recording": "voice.wav"}, False),
        ({"file": "blue.mp4", "end": 1, "has_speech": True}, False),
    ],
)
async def test_a_film_is_recognised_only_if_some_of_its_speech_was_not_typed(studio, files, shot, is_typed):
    job = await render_film(studio, film_of({"title": "A", "narration": "One."}, shot, folder=files))
    [quote] = await studio.transcription.quote(job.assets[0])
    assert ("typed" in quote.values) == is_typed
