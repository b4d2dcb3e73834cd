from dataclasses import replace

from mediastudio.films.film import Film, Shot
from mediastudio.studio.start import recent_work
from mediastudio.studio.start.example import ExampleKind
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import NO_EDIT, Proposal
from mediastudio.voices.script import Line, Script
from mediastudio.workflows import edits
from mediastudio.workflows.workflow import Scope
from tests.support.workflows import run_sheet


async def cards(studio, limit=6):
    works = [await studio.recent_work.with_progress(work) for work in await studio.recent_work.latest(limit)]
    return [(work.name, work.state, work.picture and work.picture.filename) for work in works]


async def test_every_kind_of_work_is_listed_with_its_state_the_latest_first(studio):
    for kind in ExampleKind:
        await studio.examples.open(kind)

    assert await cards(studio) == [
        ("The tapes", "Edit · 3 cuts", "The tapes.opus"),
        ("The Last Boat", "Book · 0 of 15 lines spoken", "cover.jpg"),
        ("Event posters", "Workflow · 0 of 12 made", None),
        ("Why tides happen", "Film · 4 shots to make", "beach.jpg"),
    ]
    assert len(await cards(studio, limit=2)) == 2
    assert await studio.jobs.listing() == []


async def test_a_workflow_counts_what_is_made_and_shows_a_result(studio):
    sheet = await studio.sheets.get((await studio.examples.open(ExampleKind.WORKFLOW)).id)
    await run_sheet(studio, sheet, Scope(rows=(2,), steps=("post",)))

    [(_name, state, picture)] = await cards(studio)

    assert state == "Workflow · 1 of 12 made"
    assert picture.startswith("seed-swap")


async def test_a_proposed_cut_is_told_first_and_a_trashed_recording_is_left_out(studio):
    example = await studio.examples.open(ExampleKind.RECORDING)

    def propose(transcript):
        cut = cutting.cut_of(
            transcript.words, range(3, 4), transcript.words[3].start, transcript.words[3].end
        )
        return cutting.with_proposals(transcript, [Proposal("proposal_1", cut, "Editor")])

    listed, _ = await studio.transcripts.change(example.id, propose)
    assert (await cards(studio))[0][1] == "Edit · 1 proposed cut"

    await studio.curation.delete([listed.asset.id])
    assert await cards(studio) == []


async def test_empty_work_is_passed_over_and_faulty_work_is_still_listed(studio):
    sheet = await studio.sheets.get((await studio.examples.open(ExampleKind.WORKFLOW)).id)
    await studio.sheets.put(edits.with_step_changed(sheet, 0, input={"text": "{nowhere}"}))
    await studio.film_store.put(Film("Gap", shots=(Shot(title="One"), Shot())))
    await studio.film_store.put(Film("Empty"))
    await studio.sheets.put(edits.new_sheet())
    await studio.scripts.save(Script("script_1", "Untitled", (Line("Narrator", " "),)))

    assert await cards(studio) == [
        ("Gap", "Film · 1 shot to finish", None),
        ("Event posters", "Workflow · 3 rows", None),
    ]


async def test_large_work_is_only_counted(studio):
    lines = (Line("Narrator", "Words."),) * (recent_work.MOST_PARTS + 1)
    await studio.scripts.save(Script("script_1", "Long", lines))

    assert await cards(studio) == [("Long", "Script · 601 lines", None)]


async def test_work_that_was_deleted_meanwhile_keeps_its_card(studio):
    film = await studio.film_store.put(Film("Gone", shots=(Shot(title="One"),)))
    [work] = await studio.recent_work.latest(6)
    await studio.film_store.delete(film.id)

    assert await studio.recent_work.with_progress(work) == work


async def test_the_transcript_of_an_export_is_listed_only_once_it_has_been_changed(studio):
    listed, edited = await studio.transcripts.open((await studio.examples.open(ExampleKind.RECORDING)).id)
    content = (await studio.assets.path(listed.asset)).read_bytes()
    export = await studio.assets.import_bytes(content, "Export.opus")
    of_export, _ = await studio.transcripts.add(export, replace(edited, edit=NO_EDIT), maker="Edit")
    assert [work.name for work in await studio.recent_work.latest(6)] == ["The tapes"]

    await studio.transcripts.save(of_export, edited)
    assert [work.name for work in await studio.recent_work.latest(6)] == ["Export", "The tapes"]
