"""Films with paid shots and lines, held against the stand-in's ledger."""

from dataclasses import replace
from decimal import Decimal

import pytest

from mediastudio.errors import StudioError
from mediastudio.films.film import FilmScope
from mediastudio.runs.run import FULL_CONSENT, ConfirmationRequired
from tests.support import samples
from tests.support.ffmpeg import tone_file
from tests.support.films import DRAFT, MOON, film_of, render_film, speak, times_of
from tests.support.standin_models import ANIMATE, FISH, PICTURES, speech_models
from tests.support.workflows import counts, run_sheet, sheet_of


def sent(service):
    return [charge.input for charge in service.tools.ledger]


def narrated(tmp_path, seconds, **document):
    tone_file(tmp_path / f"{seconds}.wav", seconds)
    return film_of(MOON | {"recording": f"{seconds}.wav"}, folder=tmp_path, **document)


@pytest.mark.slow
async def test_a_draft_spends_nothing_and_marks_its_stand_ins(connected, service):
    service.tools.models |= {row["id"]: row for row in speech_models()}
    film = film_of(MOON | {"narration": "The cause is the moon."}, voice="hosted-id", voice_model=FISH)

    planned = await connected.films.preview(film, DRAFT)
    job = await render_film(connected, film, DRAFT)

    assert (planned.price.credits, planned.shots[0].stand_ins) == (0, ("picture", "voice"))
    assert (sent(service), job.assets[0].filename) == ([], "Film-draft.mp4")
    assert 1 < job.facts["duration"] < 3.5
    [mark] = (await connected.films.assembled(film, DRAFT)).timeline.overlays
    assert mark.text == "Stand-in picture and voice"
    with pytest.raises(StudioError, match="Shot 1: its speech has not been made"):
        await connected.films.assembled(film, FilmScope())


async def test_a_draft_needs_no_account(studio):
    job = await render_film(studio, film_of(MOON | {"duration": 0.5}), DRAFT)
    assert times_of(job) == [(0, 0.5)]


async def test_the_total_is_approved_once_and_the_film_carries_its_cost(connected, service):
    film = film_of(
        MOON | {"duration": 7}, {"model": PICTURES, "input": {"prompt": "A harbour"}, "duration": 1}
    )
    assert [shot.credits for shot in (await connected.films.preview(film)).shots] == [700, 4]
    with pytest.raises(ConfirmationRequired, match="704"):
        await connected.films.start(film, format="mp4")
    assert await connected.jobs.listing() == []

    job = await render_film(connected, film)

    assert (await connected.browsing.lineage(job.assets[0])).credits == 704
    assert (await render_film(connected, film)).id == job.id and len(sent(service)) == 2


@pytest.mark.slow
async def test_a_model_is_asked_for_the_shortest_length_and_a_cheaper_one_is_pointed_out(
    connected, service, tmp_path
):
    [fits], [just_over] = [
        (await connected.films.preview(narrated(tmp_path, each))).shots for each in (4.5, 4.9)
    ]

    assert (fits.credits, fits.note) == (350, "The model makes 5 or 10 s. This fits in 5.")
    assert just_over.credits == 700
    assert just_over.note.endswith("A line 0.3 s shorter would fit in 5, for $0.35 less.")
    await render_film(connected, narrated(tmp_path, 4.5))
    assert [each["duration"] for each in sent(service)] == ["5"]


async def test_a_paid_clip_serves_again_unless_its_shot_has_far_outgrown_it(connected, tmp_path):
    async def price(film):
        return (await connected.films.preview(film)).price.credits

    await connected.runs.wait(
        (await connected.films.start(narrated(tmp_path, 4), consent=FULL_CONSENT)).run_id
    )
    assert [await price(narrated(tmp_path, seconds)) for seconds in (1, 5.2, 7)] == [0, 0, 700]


@pytest.mark.slow
async def test_a_line_that_is_yet_to_be_spoken_decides_the_length_within_the_same_run(connected, service):
    film = film_of(
        MOON | {"narration": "The cause of all of this is the pull of the distant moon."}, voice="john"
    )
    started = await connected.films.start(film, format="mp4", consent=FULL_CONSENT)
    assert (await connected.films.preview(film)).price.to_make == 0  # It is all under way.

    job = await connected.jobs.wait(started.jobs[-1].id)

    assert started.price.credits == 700  # A slow reading would pass 5 s.
    assert job.facts["duration"] < 5 and [each["duration"] for each in sent(service)] == ["5"]
    assert (await connected.films.preview(film)).price.to_make == 0


@pytest.mark.slow
async def test_speaking_first_makes_the_price_exact(connected):
    film = film_of(
        MOON | {"narration": "The cause of all of this is the pull of the distant moon."}, voice="john"
    )
    await speak(connected, film)
    assert (await connected.films.preview(film)).price.credits == 350


async def test_a_generated_picture_is_animated_with_the_films_look_shape_and_references(
    connected, service, tmp_path
):
    schema = service.tools.models[PICTURES]["input_schema"]
    sizes = {"image_size": {"enum": ["square_hd", "portrait_16_9"]}}
    references = {"reference_image_urls": {"type": "array", "items": {"type": "string"}, "maxItems": 1}}
    service.tools.models[PICTURES] |= {
        "input_schema": schema | {"properties": schema["properties"] | sizes | references}
    }
    samples.saved(tmp_path / "hero.png", samples.picture())
    shot = {"model": PICTURES, "input": {"prompt": "A fox"}, "animate": MOON, "duration": 1}
    film = film_of(shot, look="Watercolour", references=["hero.png", "hero.png"], folder=tmp_path)

    job = await render_film(connected, film)

    picture, animation = sent(service)
    assert (picture["prompt"], picture["image_size"]) == ("A fox. Watercolour", "square_hd")
    assert len(picture["reference_image_urls"]) == 1
    assert animation["prompt"] == "A full moon. Watercolour" and animation["image_url"]
    assert (await connected.browsing.lineage(job.assets[0])).credits == 354
    assert (await connected.films.preview(replace(film, aspect_ratio="9:16"))).price.to_make == 0


async def test_takes_can_be_made_singly_and_chosen_among(connected, service):
    film = film_of({"model": PICTURES, "input": {"prompt": "A fox"}}, MOON)
    takes = []
    for scope in (FilmScope(shots=(1,)), FilmScope(shots=(1,), fresh=("picture",))):
        [job] = (await connected.films.start(film, scope, consent=FULL_CONSENT)).jobs
        takes.append(await connected.jobs.wait(job.id))
    opened = await connected.films.open(on_stale=lambda: None)
    newest = await opened.show(film)

    await connected.runs.choose_take(takes[0].id)
    chosen = await opened.show(film)

    assert [shown.plan.shots[0].visible.shown.id for shown in (newest, chosen)] == [takes[1].id, takes[0].id]
    assert chosen.plan.shots[1] is newest.plan.shots[1]
    assert (chosen.price.credits, len(sent(service))) == (350, 2)
    await opened.close()


async def test_a_failed_shot_never_becomes_a_stand_in_in_the_final_film(connected, service):
    film = film_of(MOON)
    await connected.jobs.set_paused(True)
    started = await connected.films.start(film, format="mp4", consent=FULL_CONSENT)
    await connected.jobs.cancel(started.jobs[0].id)

    job = await connected.jobs.wait(started.jobs[-1].id)

    assert (job.assets, job.error_message) == ((), "It needs shot 1: picture, which was canceled.")


async def test_a_film_in_a_workflow_counts_its_paid_shots_in_the_one_total(connected, service):
    still = {"id": "still", "model": PICTURES, "input": {"prompt": "{name}"}}
    shot = {"model": ANIMATE, "input": {"prompt": "Turning {name}", "image_url": "{still}"}, "duration": 1}
    sheet = sheet_of(
        still, {"id": "film", "task": "film", "input": {"resolution": "480p", "fps": 5, "shots": [shot]}}
    )
    assert (await connected.workflows.preview(sheet)).price.credits == Decimal(2 * 354)

    report = await run_sheet(connected, sheet)

    assert (report.status, report.price.credits, len(sent(service))) == ("succeeded", 708, 4)
    assert counts(await connected.workflows.preview(sheet)) == (0, 4)
