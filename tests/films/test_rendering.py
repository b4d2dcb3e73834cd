"""Films of files, titles and local speech, read back with ffmpeg."""

from dataclasses import replace

import numpy as np
import pytest

from mediastudio.errors import StudioError
from mediastudio.films.document import film_json, read_film
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.framing import view_of
from mediastudio.timeline.planes import planes_of
from tests.support.ffmpeg import (
    duration_of,
    level_of,
    loudness_of,
    pictures_of,
    samples_of,
    streams_of,
    tone_file,
)
from tests.support.films import DRAFT, file_of, film_of, render_film, speak, times_of
from tests.support.workflows import counts, run_sheet, sheet_of


@pytest.mark.fast
async def test_shots_follow_their_duration_narration_or_clip_and_music_drops_under_speech(studio, files):
    film = film_of(
        {"title": "Tides", "duration": 2},
        {"file": "blue.mp4", "end": 1, "recording": "voice.wav", "volume": 0},
        {"file": "blue.mp4", "start": 1, "end": 2.5, "transition": "dissolve"},
        {"file": "red.png", "motion": "zoom_in"},
        music={"file": "music.wav"},
        logo="logo.png",
        folder=files,
    )
    planned = await studio.films.preview(film)
    assert await studio.assets.newest() == []

    job = await render_film(studio, film)

    times = [(0, 2), (2, 4.4), (4.4, 5.9), (5.9, 9.9)]
    assert times_of(job) == times == [(shot.start, shot.end) for shot in planned.shots]
    video = await file_of(studio, job)
    assert (video.name, duration_of(video)) == ("Film.mp4", pytest.approx(9.9, abs=0.05))
    frames = pictures_of(video)
    assert frames[[43, 55, 80], 240, 240] == pytest.approx(
        np.array([(0, 0, 255), (0, 0, 255), (255, 0, 0)]), abs=8
    )
    assert frames[80, 50, 430] == pytest.approx(np.array([0, 255, 0]), abs=8)
    sound = samples_of(video)
    alone, under_speech = level_of(sound, 0.5, 1.5, pitch=200), level_of(sound, 2.2, 3.8, pitch=200)
    assert 20 * np.log10(alone / under_speech) > 8
    assert level_of(sound, 2.2, 3.8, pitch=1500) > 4 * under_speech
    assert level_of(sound, 2.2, 2.9, pitch=700) < 0.001 < 0.05 < level_of(sound, 4.6, 5.7, pitch=700)
    assert level_of(sound, 7, 7.8, pitch=200) == pytest.approx(alone, rel=0.05)
    assert level_of(sound, 9.85, 9.9) < alone / 10
    assert loudness_of(video)[0] == pytest.approx(-16, abs=0.5)
    sources = (await studio.browsing.lineage(job.assets[0])).generations[-1]
    assert {asset.filename for asset in sources} == {
        "blue.mp4",
        "red.png",
        "voice.wav",
        "music.wav",
        "logo.png",
    }


@pytest.mark.slow
async def test_a_changed_line_retimes_the_film_and_only_that_line_is_spoken_again(studio, files):
    shots = [{"file": "red.png", "narration": "Twice a day."}, {"title": "End", "narration": "That is all."}]
    film = film_of(*shots, voice="john", captions={"style": "highlight"}, folder=files)
    first = await render_film(studio, film)
    longer = replace(film.shots[0], narration="Twice a day, the sea climbs the beach.")
    edited = replace(film, shots=(longer, film.shots[1]))

    assert (await studio.films.preview(edited)).price.to_make == 1
    second = await render_film(studio, edited)

    (_, old_cut), (_, old_end) = times_of(first)
    (_, cut), (_, end) = times_of(second)
    assert cut > old_cut + 1 and end - cut == pytest.approx(old_end - old_cut)
    captions = (await studio.films.assembled(edited, DRAFT)).timeline.captions
    assert [" ".join(each.text.split()) for each in captions] == [longer.narration, "That is all."]
    assert captions[0].end <= cut <= captions[1].start < cut + 0.5
    assert pictures_of(await file_of(studio, second))[10, 300:, :, 1].max() > 200
    assert (await render_film(studio, film)).id == first.id


@pytest.mark.parametrize("shape", ["9:16", "1:1", "16:9"])
@pytest.mark.parametrize("position", ["bottom", "middle", "top"])
async def test_a_long_title_keeps_clear_of_its_captions(studio, files, shape, position):
    words = "A rather long title that has to wrap several times on its card"
    shot = {"title": words, "text": "And more", "narration": words, "recording": "voice.wav"}
    film = film_of(
        shot, aspect_ratio=shape, captions={"position": position}, palette="graphite", folder=files
    )
    timeline = (await studio.films.assembled(film, DRAFT)).timeline

    with Compositor(timeline) as captioned, Compositor(replace(timeline, captions=())) as plain:
        with_captions, card = (planes_of(each.frame(3))[0].copy() for each in (captioned, plain))

    title_rows = (card > 200).any(axis=1)
    caption_rows = (with_captions != card).any(axis=1)
    assert title_rows.any() and caption_rows.any() and not (title_rows & caption_rows).any()


@pytest.mark.parametrize(("shape", "size"), [("9:16", (480, 854)), ("16:9", (854, 480))])
async def test_one_film_is_exported_in_any_shape(studio, files, shape, size):
    job = await render_film(
        studio, film_of({"file": "red.png", "duration": 0.3}, aspect_ratio=shape, folder=files)
    )
    video = streams_of(await file_of(studio, job))["video"]
    assert (video["width"], video["height"]) == size


@pytest.mark.parametrize(
    ("shot", "words"),
    [
        ({"file": "gone.jpg"}, "Shot 2: There is no file"),
        ({"file": "music.wav"}, "music.wav cannot be read as a picture or a video"),
        (
            {"file": "red.png", "recording": "voice.wav", "duration": 1},
            "Shot 2: Its narration takes 2 s, and its duration is 1 s",
        ),
        ({"file": "blue.mp4", "start": 5}, "Shot 2: It starts at 5 s, and its clip has 3.0 s"),
        ({"title": "A", "narration": "Hello.", "voice": "nobody at all"}, "Shot 2: There is no voice"),
        ({"model": "local/speech/piper", "input": {"text": "Hi"}}, "Shot 2: Piper makes no picture"),
    ],
)
async def test_a_fault_is_named_with_its_shot_and_the_rest_of_the_film_still_plays(
    studio, files, shot, words
):
    film = film_of({"file": "red.png", "duration": 1}, shot, folder=files)
    with pytest.raises(StudioError, match=words):
        await studio.films.start(film, DRAFT, format="mp4")
    assert await studio.jobs.listing() == []

    opened = await studio.films.open(on_stale=lambda: None)
    timeline = (await opened.show(film)).assembled.timeline
    assert len(timeline.pictures) == 2 and timeline.pictures[0].source == files / "red.png"
    await opened.close()


async def test_an_open_film_follows_edits_and_files_that_change_on_the_disk(studio, files):
    film = film_of({"title": "A", "duration": 1}, {"file": "red.png", "recording": "voice.wav"}, folder=files)
    opened = await studio.films.open(on_stale=lambda: None)
    first = (await opened.show(film)).assembled.timeline
    tone_file(files / "voice.wav", 3)
    await opened.look_again()

    later = (await opened.show(film)).assembled.timeline
    recoloured = (await opened.show(replace(film, palette="ocean"))).assembled.timeline

    assert (first.duration, later.duration) == pytest.approx((3.4, 4.4))
    assert first.pictures[0] is later.pictures[0] != recoloured.pictures[0]
    await opened.close()


async def test_a_duration_that_is_too_short_for_a_typed_line_is_refused_once_it_is_spoken(studio):
    film = film_of({"title": "A", "narration": "This takes well over half a second to say.", "duration": 0.5})
    await speak(studio, film)
    with pytest.raises(StudioError, match="Shot 1: Its narration takes"):
        await studio.films.start(film, format="mp4")


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ({"shots": [{"title": "A", "moton": "zoom_in"}]}, "shots.0.moton: No such field"),
        ({"shots": [{"title": "A"}, {"title": "B", "file": "b.png"}]}, "only one. That is in shot 2"),
        ({"shots": [{"file": "a", "start": 3, "end": 2}]}, "shots.0.end: Must come after start"),
        ({"shots": [{"title": "A"}], "music": {"volume": 1}}, "music.file: Required"),
        ({"shots": [{"title": "A"}], "captions": {"style": "loud"}}, "captions.style: Must be one of"),
        ({"shots": [{"title": "A"}], "version": 2}, "version: Must be one of 1"),
        ([], "Must be an object"),
    ],
)
def test_a_wrong_document_is_refused_by_its_place(document, words):
    with pytest.raises(StudioError, match=words):
        read_film(document)


async def test_a_film_is_stored_whole_and_its_render_opens_it_again(studio, files):
    shots = [{"file": "red.png", "duration": 0.2, "focus": [0.2, 0.8], "text": "Red", "fit": "blur"}]
    film = film_of(*shots, name="A/B", music="music.wav", captions={"size": 1.5}, folder=files)
    assert replace(read_film(film_json(film)), folder=files) == film
    stored = await studio.film_store.put(await studio.films.with_files_in_library(film))
    (files / "red.png").unlink()

    [asset] = (await render_film(studio, await studio.film_store.get("a/b"))).assets

    assert await studio.film_store.of_asset(asset) == stored
    await studio.film_store.delete(stored.id)
    assert await studio.film_store.of_asset(asset) == replace(stored, id="", folder=None)


@pytest.mark.slow
async def test_a_workflow_makes_a_film_for_each_row(studio, files):
    card = {
        "id": "card",
        "model": "local/image/title-card",
        "input": {"text": "{name}", "resolution": "480p"},
    }
    shots = [{"file": "{card}", "narration": "{name}."}, {"file": "red.png", "duration": "{seconds}"}]
    film = {
        "id": "film",
        "task": "film",
        "input": {"name": "{name}", "resolution": "480p", "fps": 5, "shots": shots},
    }
    sheet = sheet_of(
        card, film, rows=[{"name": "Mug", "seconds": "1"}, {"name": "Lamp", "seconds": "3"}], folder=files
    )

    report = await run_sheet(studio, sheet)

    assert report.status == "succeeded", [cell.error for cell in report.cells]
    mug, lamp = (cell.assets[0] for cell in report.cells[1::2])
    assert (mug.filename, lamp.filename) == ("Mug.mp4", "Lamp.mp4")
    assert lamp.info.duration - mug.info.duration == pytest.approx(2, abs=0.5)
    assert counts(await studio.workflows.preview(sheet)) == (0, 4)


def test_a_films_pan_keeps_its_focus_in_view():
    wide, upright = (3000, 2000), (1080, 1920)
    first, last = (
        view_of(wide, upright, (0.3, 0.5), "pan_right", 1.2, time, pan_reach=0.25) for time in (0, 1)
    )
    assert last.left - first.left == pytest.approx(first.width / 4)
    assert (first.left + last.left + first.width) / 2 == pytest.approx(900)
