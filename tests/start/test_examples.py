import asyncio
import re
from dataclasses import replace

import pytest

from mediastudio.runs.run import FULL_CONSENT
from mediastudio.studio.start.example import ExampleKind
from mediastudio.studio.start.examples import RECORDING_OUTPUT
from mediastudio.transcripts import cutting
from mediastudio.voices.audition import Audition
from mediastudio.voices.script import USUAL_VOICES, Line, Script
from tests.support.driving import TITLE, make
from tests.support.workflows import run_sheet


async def everything_in(studio):
    return (
        await studio.film_store.listing(),
        await studio.sheets.listing(),
        await studio.scripts.all(),
        await studio.scripts.audition(),
        await studio.transcripts.listing(),
        [asset.id for asset in await studio.assets.newest()],
    )


async def test_opening_the_examples_again_adds_nothing_and_none_queues_a_job(studio):
    first = [await studio.examples.open(kind) for kind in ExampleKind]
    before = await everything_in(studio)

    assert [await studio.examples.open(kind) for kind in ExampleKind] == first
    assert await everything_in(studio) == before
    assert await studio.jobs.listing() == []


async def test_a_double_click_adds_one_film(studio):
    await asyncio.gather(studio.examples.open(ExampleKind.FILM), studio.examples.open(ExampleKind.FILM))

    assert [each.name for each in await studio.film_store.listing()] == ["Why tides happen"]


async def test_a_changed_example_stays_and_a_deleted_one_comes_back_with_the_same_photos(studio):
    example = await studio.examples.open(ExampleKind.FILM)
    film = await studio.film_store.get(example.id)
    mine = await studio.film_store.put(replace(film, name="Mine", shots=film.shots[:2]))

    assert await studio.film_store.get((await studio.examples.open(ExampleKind.FILM)).id) == mine

    await studio.film_store.delete(example.id)
    again = await studio.film_store.get((await studio.examples.open(ExampleKind.FILM)).id)

    assert again.shots == film.shots
    assert len(await studio.assets.newest()) == 4


async def test_the_persons_script_audition_and_title_are_left_alone(studio):
    script = Script("script_1", "The Last Boat", (Line("Narrator", "My own words."),))
    audition = Audition(phrase="Mine", voice_ids=USUAL_VOICES[:1], ratings={USUAL_VOICES[0]: 5})
    await studio.scripts.save(script)
    await studio.scripts.save_audition(audition)
    await studio.drafts.save(TITLE, {"text": "My title"})

    await studio.examples.open(ExampleKind.BOOK)
    await studio.examples.open(ExampleKind.AUDITION)

    assert await studio.scripts.get(script.id) == script
    assert await studio.scripts.audition() == audition
    assert (await studio.examples.open(ExampleKind.PICTURE)).values == {"text": "My title"}


async def test_each_example_names_the_voices_that_it_would_download(studio, monkeypatch):
    monkeypatch.setattr("mediastudio.backends.local.speech.piper_voices.is_downloaded", lambda _voice: False)

    notices = {kind: (await studio.examples.open(kind)).download_notice for kind in ExampleKind}

    sized = {
        kind: re.findall(r"voice (\w+) \(about 6[\d.]+ MB", text) for kind, text in notices.items() if text
    }
    assert sized == {"film": ["LJSpeech"], "book": ["LJSpeech", "John"], "audition": ["John", "LJSpeech"]}


async def test_the_book_has_chapters_a_cast_and_a_cover(studio):
    book = await studio.scripts.get((await studio.examples.open(ExampleKind.BOOK)).id)

    assert [line.text for line in book.lines if line.role == "heading"] == [
        "One short",
        "Low cloud",
        "Landfall",
    ]
    assert book.cast == {"Narrator": USUAL_VOICES[0], "Keeper": USUAL_VOICES[1]}
    assert (await studio.assets.get(book.cover)).kind == "image"


async def test_the_recording_opens_cut_and_comes_back_after_it_is_trashed(studio):
    example = await studio.examples.open(ExampleKind.RECORDING)
    listed, transcript = await studio.transcripts.open(example.id)

    cuts = [cutting.cut_text(cut, transcript.words) for cut in transcript.edit.cuts]
    assert cuts == ["um,", "With the best, no, sorry.", "uh,"]
    assert transcript.is_verbatim  # So that Fillers needs no Whisper.
    assert transcript.duration == pytest.approx(listed.asset.info.duration, abs=0.1)

    await studio.curation.delete([listed.asset.id])
    listed, _ = await studio.transcripts.open((await studio.examples.open(ExampleKind.RECORDING)).id)

    assert not listed.asset.trashed_at


@pytest.mark.slow
async def test_the_examples_that_download_nothing_can_be_made(studio):
    picture = await studio.examples.open(ExampleKind.PICTURE)
    sheet = await studio.sheets.get((await studio.examples.open(ExampleKind.WORKFLOW)).id)
    listed, transcript = await studio.transcripts.open((await studio.examples.open(ExampleKind.RECORDING)).id)

    video = await studio.edit_exports.make(listed.asset, transcript, RECORDING_OUTPUT)

    assert 2 < listed.asset.info.duration - video.info.duration < 5
    assert (await make(studio, picture.id, **picture.values)).assets[0].info.width == 1920
    assert (await run_sheet(studio, sheet)).status == "succeeded"


@pytest.mark.slow
async def test_the_film_is_free_and_about_as_long_as_its_title_says(studio):
    film = await studio.film_store.get((await studio.examples.open(ExampleKind.FILM)).id)

    report = await studio.films.start(film, format="mp4", consent=FULL_CONSENT)
    [video] = (await studio.runs.wait(report.run_id)).jobs[-1].assets

    assert report.price.credits == 0
    assert video.info.duration == pytest.approx(20, abs=3)
