"""The ways to begin a sheet: an example, a result, a form with a table, or files."""

import json

import pytest

from mediastudio.errors import StudioError
from mediastudio.workflows.document import read_workflow, workflow_json
from mediastudio.workflows.workflow import Scope
from tests.support import samples
from tests.support.driving import TITLE, make
from tests.support.standin_models import ANIMATE, PICTURES
from tests.support.workflows import CLIP, PRODUCTS, STILL, counts, run_sheet, sheet_of, table_of


def row_of(sheet):
    return dict(zip(sheet.table.columns, sheet.table.rows[0].cells, strict=True))


@pytest.mark.slow
async def test_every_example_is_free_and_one_runs_with_no_download(studio, tmp_path):
    examples = {sheet.workflow.name: sheet for sheet in await studio.sheet_sources.examples()}
    assert [*examples] == ["Product clips", "Event posters", "Spoken tips"]
    for sheet in examples.values():
        price = (await studio.workflows.preview(sheet)).price
        assert (price.credits, price.unpriced, price.reused) == (0, 0, 0)

    posters = examples["Event posters"]
    report = await run_sheet(studio, posters, Scope(rows=(1,)))
    saved = await studio.workflows.export(posters, report, tmp_path)

    assert [path.relative_to(tmp_path / "Night market").name for path in saved] == [
        "post.png",
        "story.png",
        "banner.jpg",
    ]


async def test_a_folders_files_can_be_brought_into_the_library(studio, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    samples.saved(folder / "a.png", b"\0Not a picture")
    samples.saved(folder / "b.png", samples.picture())

    table = await studio.sheet_sources.rows_from_path(folder, into_library=True)

    [asset] = await studio.assets.newest()
    assert [row.cells for row in table.rows] == [("a.png", "a"), (asset.id, "b")]
    assert (await studio.sheet_sources.rows_from_assets([asset.id])).rows[0].cells == (asset.id, "b")


async def test_pasted_rows_that_cannot_be_read_say_why(studio):
    with pytest.raises(StudioError, match="Cannot read the pasted text: two of its columns are called a"):
        await studio.sheet_sources.rows_from_text("a\ta\n1\t2")


@pytest.mark.parametrize("seed", [{}, {"seed": 7}, {"seed": -1}])
async def test_a_results_workflow_finds_what_is_made_whoever_drew_the_seed(connected, service, seed):
    still = STILL | {"input": {"prompt": "A {{{name}}}"} | seed}
    made = await run_sheet(connected, sheet_of(still, CLIP, rows=PRODUCTS[:1]))

    sheet = await connected.sheet_sources.from_asset(made.cells[1].assets[0].id)

    assert row_of(sheet) == {"prompt": "A {mug}", "video_prompt": "Turning mug"}
    assert [(step.id, step.input) for step in sheet.workflow.steps] == [
        ("picture", {"prompt": "{prompt}"} | seed),
        ("video", {"prompt": "{video_prompt}", "image_url": "{picture}"}),
    ]
    assert counts(await connected.workflows.preview(sheet)) == (0, 2)


async def test_a_take_that_is_not_the_chosen_one_keeps_its_seed(connected):
    sheet = sheet_of(STILL, rows=PRODUCTS[:1])
    older = (await run_sheet(connected, sheet)).cells[0]
    await run_sheet(connected, sheet, Scope(fresh=("still",)))

    [step] = (await connected.sheet_sources.from_asset(older.assets[0].id)).workflow.steps

    assert step.input["seed"] == (await connected.jobs.get(older.job_id)).input["seed"]


async def test_imports_become_files_and_edits_and_conversions_become_steps(connected, service):
    photo = await connected.assets.import_bytes(samples.picture(), "photo.png")
    cropped = await connected.conversions.edit(photo, "crop", {"crop": [0, 0, 300, 200]})
    card = (await make(connected, TITLE, text="Hi", image_url=cropped.id, resolution="480p")).assets[0]
    small = await connected.conversions.convert(card.id, "jpg", {"width": 400})
    clip = (await make(connected, ANIMATE, prompt="Hi", image_url=small.id)).assets[0]

    sheet = await connected.sheet_sources.from_asset(clip.id)
    report = await run_sheet(connected, sheet)

    assert row_of(sheet) == {"file": photo.id, "text": "Hi"}
    assert read_workflow(json.loads(json.dumps(workflow_json(sheet.workflow)))) == sheet.workflow
    assert [cell.step for cell in report.cells] == ["cropped", "picture", "jpg", "video"]
    assert [cell.assets[0].sha256 for cell in report.cells] == [
        each.sha256 for each in (cropped, card, small, clip)
    ]
    assert len(service.tools.ledger) == 1
    with pytest.raises(StudioError, match=r"photo\.png cannot be made again\. It was imported"):
        await connected.sheet_sources.from_asset(photo.id)


async def test_variations_from_a_table_drop_no_column(connected, service):
    rows = [
        {"Thing": "mug", "Num images": "2", "picture": "a"},
        {"Thing": "{x}", "Num images": "", "picture": ""},
    ]
    values = {"prompt": "A {thing} in {braces", "num_images": 3}

    sheet = await connected.sheet_sources.from_variations(PICTURES, values, table_of(rows))
    await run_sheet(connected, sheet)

    assert sheet.table.columns == ("Thing", "Num images", "picture")
    assert sorted(
        (charge.input["prompt"], charge.input["num_images"]) for charge in service.tools.ledger
    ) == [
        ("A mug in {braces", 2),
        ("A {x} in {braces", 3),
    ]


@pytest.mark.parametrize("heading", ["Prompt", "text", "idea"])
async def test_a_column_of_prompts_takes_the_place_of_the_forms(connected, heading):
    table = table_of([{heading: "A lamp"}])
    sheet = await connected.sheet_sources.from_variations(PICTURES, {"prompt": "A mug"}, table)
    assert sheet.workflow.steps[0].input == {"prompt": f"{{{heading}}}"}
