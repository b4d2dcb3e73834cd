"""The workflow, film, cuts, book and looks of a released data folder and of its backup.

Each must open whole, and find its results as made. Otherwise someone would pay for them again.
"""

import shutil

import pytest

from mediastudio.library.query import Query
from mediastudio.studio.studio import open_studio
from mediastudio.timeline.model import Chapter
from mediastudio.transcripts import cue_editing, cutting
from mediastudio.transcripts.translations import translation_of
from mediastudio.workflows.cell import CellState
from tests.released.writing import BACKUPS, BOOK_LINES, EDIT_OUTPUT, FOLDERS, HARBOUR
from tests.support.films import render_film
from tests.support.standin_models import ANIMATE, speech_models
from tests.support.workflows import counts, run_sheet, statuses

FIRST_WITH_DOCUMENTS = "0003"
VERSIONS = sorted(path.name for path in FOLDERS.iterdir() if path.name >= FIRST_WITH_DOCUMENTS)

pytestmark = pytest.mark.fast


@pytest.fixture(params=VERSIONS)
def version(request):
    return request.param


@pytest.fixture(params=["folder", "backup"])
async def studio(request, version, folder, service):
    """No test may cause a charge."""
    service.tools.models |= {row["id"]: row for row in speech_models()}
    if request.param == "folder":
        shutil.copytree(FOLDERS / version, folder.root)
    async with open_studio(folder) as opened:
        if request.param == "backup":
            await opened.exports.restore(BACKUPS / f"{version}.zip")
        await opened.jobs.set_paused(False)
        yield opened
    assert service.tools.ledger == []


async def asset_named(studio, filename):
    [asset] = [asset for asset in await studio.browsing.find(Query("")) if asset.filename == filename]
    return asset


async def test_the_workflow_keeps_its_rows_picks_and_results(studio):
    sheet = await studio.sheets.get("Products")
    assert [row.cells[0] for row in sheet.table.rows] == ["mug", "lamp"]
    assert [(step.id, step.takes, step.pick) for step in sheet.workflow.steps] == [
        ("still", 2, True),
        ("clip", 1, False),
    ]
    assert [take.is_used for take in await studio.workflows.takes(sheet)] == [True, False, True, False]
    report = await run_sheet(studio, sheet)
    assert (counts(report), statuses(report)) == ((0, 6), [CellState.MADE] * 4)
    assert report.cells[-1].assets[0].filename == "a-lamp.mp4"


async def test_the_film_keeps_its_shots_and_finds_its_render(studio):
    film = await studio.film_store.get("Tides")
    title, photo, moon = film.shots
    assert (title.title, photo.narration, moon.model) == ("Tides", "The sea.", ANIMATE)
    assert (photo.motion, photo.transition, film.palette) == ("zoom_in", "dissolve", HARBOUR)
    assert film.captions.look == "highlight"
    assert film.logo.file == (await asset_named(studio, "logo.png")).id
    assert film.music.file == (await asset_named(studio, "talk.mp3")).id
    assert (await studio.films.preview(film)).price.to_make == 0
    render = await asset_named(studio, "Tides.mp4")
    assert (await studio.film_store.of_asset(render)).id == film.id
    assert [asset.id for asset in (await render_film(studio, film)).assets] == [render.id]


async def test_the_transcript_keeps_its_cuts_and_cues_and_finds_its_edit(studio):
    talk = await asset_named(studio, "talk.mp3")
    transcript = (await studio.transcripts.open((await studio.transcripts.of_asset(talk.id)).id)).transcript
    assert [(cut["text"], cut["kind"]) for cut in cutting.cuts_as_json(transcript)] == [("did you", "words")]
    assert [(each.agent, each.reason) for each in transcript.edit.proposals] == [("Scout", "It is wrong.")]
    assert transcript.edit.chapters == (Chapter(transcript.words[4].start, "Tapes"),)
    cue = cue_editing.cue_at(transcript, 0)
    assert (cue.start, cue.end) == (0.1, 1)
    assert translation_of(transcript, "fr").text == "Où commencer ?"
    edited = await asset_named(studio, "talk-edit.mp3")
    assert (await studio.edit_exports.make(talk, transcript, EDIT_OUTPUT)).id == edited.id


async def test_the_book_keeps_its_lines_cover_and_takes(studio):
    [book] = [script for script in await studio.scripts.all() if script.title == "The ferry"]
    [tom] = await studio.voices.find(["Recorded"])
    assert (book.lines, book.author, book.cast["Tom"]) == (BOOK_LINES, "Anonymous", tom.id)
    assert book.cover == (await asset_named(studio, "Küste 海.png")).id
    plan = await studio.speech_jobs.plan_script(book)
    assert [plan.take(place).is_local for place in plan.places] == [True, False, True]
    assert (await asset_named(studio, "the-ferry.m4b")).info.duration > 3


async def test_the_saved_colours_and_logo_are_whole(studio):
    saved = await studio.looks.saved()
    assert [(palette.name, palette.colours.codes) for palette in saved.palettes] == [("Harbour", HARBOUR)]
    assert saved.logo.filename == "logo.png"
