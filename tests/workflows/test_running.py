"""Running a sheet, held against the stand-in's ledger."""

import asyncio
from dataclasses import replace
from decimal import Decimal

import pytest

from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.runs.run import FULL_CONSENT, ConfirmationRequired, Consent
from mediastudio.workflows.workflow import Scope
from tests.support import samples
from tests.support.driving import TITLE, make, reaches
from tests.support.standin_models import ANIMATE, PICTURES, SPEECH
from tests.support.workflows import (
    CLIP,
    PRODUCTS,
    STILL,
    VOICE,
    counts,
    run_sheet,
    sheet_of,
    statuses,
    table_of,
)


def paid_for(service):
    return sorted(charge.input.get("prompt") or charge.input["text"] for charge in service.tools.ledger)


@pytest.mark.fast
async def test_one_approval_covers_every_row_and_take_and_a_second_run_is_free(connected, service):
    sheet = sheet_of(STILL | {"takes": 2}, CLIP)
    preview = await connected.workflows.preview(sheet)
    assert (preview.price.credits, counts(preview)) == (2 * (2 * 4 + 350), (6, 0))
    with pytest.raises(ConfirmationRequired, match="716") as asked:
        await connected.workflows.start(sheet)
    assert await connected.jobs.listing() == []

    started = await connected.workflows.start(sheet, consent=Consent(to_question=asked.value.message))
    first = await connected.workflows.wait(started)
    second = await run_sheet(connected, sheet)

    assert paid_for(service) == ["A lamp", "A lamp", "A mug", "A mug", "Turning lamp", "Turning mug"]
    assert (first.status, counts(first), second.status, counts(second)) == (
        "succeeded",
        (6, 0),
        "succeeded",
        (0, 6),
    )
    assert [(cell.row, cell.step, len(cell.assets), cell.credits) for cell in first.cells] == [
        (1, "still", 2, 8),
        (1, "clip", 1, 350),
        (2, "still", 2, 8),
        (2, "clip", 1, 350),
    ]
    assert [replace(cell, reused=True, take_ids=()) for cell in first.cells] == [
        replace(cell, take_ids=()) for cell in second.cells
    ]


async def test_a_hosted_result_that_feeds_a_hosted_step_is_not_uploaded(connected, service):
    report = await run_sheet(connected, sheet_of(STILL, CLIP, rows=PRODUCTS[:1]))
    assert service.tools.ledger[1].input["image_url"] == report.cells[0].assets[0].drive.path


async def test_the_budget_is_checked_for_the_total_before_the_first_step(connected, service):
    await connected.money.set_limits(confirm_above=Decimal(10_000), daily_budget=Decimal(700))
    with pytest.raises(StudioError, match="708 credits"):
        await connected.workflows.start(sheet_of(STILL, CLIP))
    assert await connected.jobs.listing() == []


async def test_an_edit_makes_only_what_depends_on_it_and_undoing_it_is_free(connected, service):
    sheet = sheet_of(STILL, VOICE, CLIP)
    await run_sheet(connected, sheet)
    edited = replace(sheet, table=table_of([PRODUCTS[0], PRODUCTS[1] | {"Tagline": "Bright"}]))

    report = await run_sheet(connected, edited)

    assert [(cell.row, cell.step) for cell in report.cells if not cell.reused] == [(2, "voice")]
    assert report.price.credits == Decimal("22.5") * len("lamp. Bright.") / 1000
    assert counts(await connected.workflows.preview(sheet)) == (0, 6)
    assert len(service.tools.ledger) == 7


async def test_what_was_made_in_create_or_by_an_equal_row_is_not_made_again(connected, service):
    await make(connected, PICTURES, prompt="A mug")
    sheet = sheet_of(STILL, CLIP, rows=[PRODUCTS[0], PRODUCTS[1], PRODUCTS[1]])

    assert counts(await connected.workflows.preview(sheet)) == (3, 3)
    report = await run_sheet(connected, sheet)

    assert [cell.reused for cell in report.cells] == [True, False, False, False, True, True]
    assert (counts(report), sum(cell.credits for cell in report.cells)) == ((3, 3), 708)
    assert paid_for(service) == ["A lamp", "A mug", "Turning lamp", "Turning mug"]


async def test_starting_twice_at_once_or_in_another_order_pays_once(connected, service):
    sheets = [sheet_of(STILL, CLIP), sheet_of(STILL, CLIP), sheet_of(STILL, CLIP, rows=PRODUCTS[::-1])]
    reports = await asyncio.gather(*(run_sheet(connected, sheet) for sheet in sheets))
    assert {report.status for report in reports} == {"succeeded"}
    assert sum(report.price.to_make for report in reports) == len(service.tools.ledger) == 4


async def test_a_deleted_result_counts_as_not_made_and_shows_its_price(connected):
    sheet = sheet_of(STILL, CLIP)
    report = await run_sheet(connected, sheet)
    await connected.curation.delete([report.cells[3].assets[0].id])

    preview = await connected.workflows.preview(sheet)

    assert statuses(preview) == ["succeeded"] * 3 + ["not_made"]
    assert preview.price.credits == 350


async def test_a_failed_cell_stops_only_what_depends_on_it(studio, tmp_path):
    card = {"id": "card", "model": TITLE, "input": {"text": "{name}", "resolution": "480p"}}
    small = {"id": "small", "task": "convert", "input": {"file": "{card}", "format": "jpg"}}
    sheet = sheet_of(card, small, rows=[{"name": "No font has \U00018b00"}, {"name": "Fine"}])

    report = await run_sheet(studio, sheet)

    assert (report.status, statuses(report)) == ("failed", ["failed", "failed", "succeeded", "succeeded"])
    assert "No font" in report.cells[0].error.message
    assert report.cells[1].error.message == "It needs row 1: card, which did not succeed."
    assert report.cells[3].assets[0].info.mime_type == "image/jpeg"
    again = await studio.workflows.preview(sheet)
    assert statuses(again) == ["failed", "not_made", "succeeded", "succeeded"]


async def test_retrying_an_old_card_asks_first_if_its_cell_has_been_made_since(connected, service):
    sheet = sheet_of(STILL, rows=PRODUCTS[:1])
    await connected.jobs.set_paused(True)
    old_id = (await connected.workflows.start(sheet)).cells[0].job_id
    await connected.jobs.cancel(old_id)
    await connected.jobs.set_paused(False)
    await run_sheet(connected, sheet)

    with pytest.raises(ConfirmationRequired, match="pays for a second take"):
        await connected.jobs.retry_all([old_id], Consent())
    assert paid_for(service) == ["A mug"]


async def test_one_row_or_one_cell_can_be_made_alone_or_anew(connected, service):
    sheet = sheet_of(STILL, VOICE, CLIP)
    tried = await run_sheet(connected, sheet, Scope(rows=(2,), steps=("clip",)))
    assert [(cell.row, cell.step) for cell in tried.cells] == [(2, "still"), (2, "clip")]

    await connected.runs.choose_take(tried.cells[0].job_id)
    anew = await run_sheet(connected, sheet, Scope(rows=(2,), steps=("still",), fresh=("Still",)))

    assert paid_for(service) == ["A lamp", "A lamp", "Turning lamp"]
    assert (await connected.workflows.preview(sheet)).cells[3].job_id == anew.cells[0].job_id


async def test_a_step_waits_for_a_pick_while_other_rows_go_on(connected, service):
    sheet = sheet_of(STILL | {"takes": 2, "pick": True}, CLIP)
    report = await run_sheet(connected, sheet)
    assert (report.status, set(statuses(report))) == ("awaiting_pick", {"awaiting_pick"})
    assert counts(await run_sheet(connected, sheet)) == (0, 6)

    older = await connected.jobs.get(report.cells[2].take_ids[0])
    await connected.runs.choose_take(older.id)
    await reaches(connected, await connected.jobs.get(report.cells[3].job_id), lambda job: job.is_finished)

    report = await connected.workflows.refresh(report)
    assert statuses(report) == ["awaiting_pick", "awaiting_pick", "succeeded", "succeeded"]
    assert report.cells[2].assets == older.assets
    assert (await connected.jobs.get(report.cells[3].job_id)).input["image_url"] == older.assets[0].id
    assert statuses(await connected.workflows.preview(sheet)) == [
        "awaiting_pick",
        "running",
        "succeeded",
        "succeeded",
    ]
    assert len(service.tools.ledger) == 5


async def test_a_take_made_later_can_be_picked_for_a_step_that_waits(connected, service):
    sheet = sheet_of(STILL | {"pick": True}, CLIP, rows=PRODUCTS[:1])
    waiting = await run_sheet(connected, sheet)
    later = await run_sheet(connected, sheet, Scope(steps=("still",), fresh=("still",)))

    await connected.runs.choose_take(later.cells[0].job_id)

    clip = await reaches(
        connected, await connected.jobs.get(waiting.cells[1].job_id), lambda job: job.is_finished
    )
    assert (clip.state, clip.input["image_url"]) == (State.SUCCEEDED, later.cells[0].assets[0].id)


async def test_text_from_a_step_goes_inside_a_later_text_and_is_never_a_template(
    connected, service, tmp_path
):
    samples.saved(tmp_path / "photo.png", samples.picture())
    describe = {
        "id": "about",
        "task": "ask",
        "input": {"file": "photo.png", "prompt": "What {name}?", "backend": "hosted"},
    }
    speak = {"id": "say", "model": SPEECH, "input": {"text": "{{{name}}}: {about}"}}
    sheet = sheet_of(describe, speak, rows=[{"name": "{about}"}], folder=tmp_path)

    preview = await connected.workflows.preview(sheet)
    assert preview.reads == (str(tmp_path / "photo.png"),)
    assert await connected.assets.newest() == []
    report = await run_sheet(connected, sheet)

    assert report.status == "succeeded"
    assert service.tools.ledger[-1].input["text"] == f"{{{{about}}}}: {report.cells[0].text}"
    assert counts(await connected.workflows.preview(sheet)) == (0, 2)


async def test_a_lone_placeholder_takes_its_fields_type_and_an_empty_one_its_default(
    connected, service, tmp_path
):
    samples.saved(tmp_path / "start.png", samples.picture())
    still = {
        "id": "a",
        "model": PICTURES,
        "input": {
            "prompt": "{ N }",
            "num_images": "{n}",
            "guidance_scale": "{scale}",
            "seed": "{seed}",
        },
    }
    clip = {
        "id": "b",
        "model": ANIMATE,
        "input": {"prompt": "Go", "duration": "{seconds}", "frames": [{"image_url": "{file}"}]},
    }
    rows = [{"n": "2", "scale": "", "seed": "1,234", "seconds": " ", "file": "start.png"}]

    report = await run_sheet(
        connected, sheet_of(still, clip, rows=rows, folder=tmp_path, inputs={"seconds": 10})
    )

    picture, video = [(await connected.jobs.get(cell.job_id)).input for cell in report.cells]
    assert picture == {
        "prompt": "2",
        "num_images": 2,
        "seed": 1234,
    }
    assert (video["duration"], report.price.credits) == ("10", 708)
    assert (await connected.assets.get(video["frames"][0]["image_url"])).filename == "start.png"


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (
            [STILL | {"input": {"prompt": "{colour}"}}],
            "Step still: prompt: There is no column, input or step called colour. There are: Name",
        ),
        (
            [STILL | {"input": {"prompt": "{size} {colour}"}}, VOICE | {"input": {"text": "{size}"}}],
            "There is no column, input or step called size or colour. There are: Name, Tagline, Count.",
        ),
        ([CLIP, STILL], "The step still does not come before this one"),
        (
            [VOICE, CLIP | {"input": {"prompt": "Go", "image_url": "{voice}"}}],
            "voice gives a sound, and this field takes a picture",
        ),
        ([STILL, VOICE | {"input": {"text": "{still}"}}], "still gives a picture, and this field takes text"),
        ([STILL | {"id": "name"}, VOICE], "name is both a step and a column"),
        ([STILL | {"input": {"prompt": "A", "num_images": 9}}], "Step still: num_images: Must be at most 4"),
        ([STILL | {"input": {"prompt": "A", "promt": "{name}"}}], "Step still: promt: No such field"),
        ([STILL | {"input": {}}], "Step still: prompt: Required"),
        (
            [STILL | {"input": {"prompt": "A", "num_images": "{count}"}}],
            "Row 2, step still: num_images: Must be a whole number. It comes from the column Count.",
        ),
        (
            [STILL | {"input": {"prompt": "{tagline}"}}],
            "Row 2, step still: prompt: Required. It comes from the column Tagline.",
        ),
        (
            [CLIP | {"input": {"prompt": "Go", "image_url": "{name}.png"}}],
            "Row 1, step clip: image_url: There is no file",
        ),
        ([STILL | {"model": "acme/gone"}], "Step still: "),
        ([{"id": "a", "task": "export", "input": {}}], "There is no task export"),
    ],
)
async def test_what_is_wrong_is_named_before_anything_is_spent(connected, tmp_path, steps, words):
    rows = [{"Name": "mug", "Tagline": "Warm", "Count": "1"}, {"Name": "lamp", "Tagline": "", "Count": "two"}]
    with pytest.raises(StudioError) as refusal:
        await connected.workflows.start(sheet_of(*steps, rows=rows, folder=tmp_path), consent=FULL_CONSENT)
    assert words in refusal.value.message
    assert await connected.jobs.listing() == []


async def test_an_open_sheet_follows_edits_and_jobs_and_remembers_what_went_out_of_date(connected):
    sheet = await connected.sheets.put(sheet_of(STILL, VOICE, CLIP))
    opened = await connected.workflows.open(sheet.id, on_stale=(stale := asyncio.Event()).set)
    assert (await opened.show(sheet)).price.to_make == 6

    report = await run_sheet(connected, sheet)
    assert stale.is_set()
    made = await opened.show(sheet)
    assert (made.price.to_make, made.price.reused) == (0, 6)

    edited = await opened.show(replace(sheet, table=table_of([PRODUCTS[0], PRODUCTS[1] | {"Name": "bag"}])))
    assert edited.priced.cells[0] is made.priced.cells[0]
    assert [cell.state for cell in edited.priced.cells[1]] == ["not_made"] * 3
    assert edited.earlier_job_ids == {"2": {cell.step: cell.job_id for cell in report.cells[3:]}}
    assert (await opened.show(sheet)).price.to_make == 0
    await opened.close()


async def test_results_are_exported_under_their_names_inside_the_folder(connected, tmp_path):
    names = ["Mug 1.5", "../../up", "mug 1.5", "=SUM(A1)", "", "CON"]
    rows = [{"name": name, "n": str(number)} for number, name in enumerate(names)]
    sheet = sheet_of(STILL | {"input": {"prompt": "{n}"}}, rows=rows, save={"still": "pictures/{name}"})
    report = await run_sheet(connected, sheet)
    (out := tmp_path / "out" / "pictures").mkdir(parents=True)
    (out / "still-5.png").write_text("The person's own")

    saved = await connected.workflows.export(sheet, report, out.parent)

    assert {path.parent for path in saved} == {out}
    assert [path.stem for path in saved] == [
        "Mug 1.5",
        "-..-up",
        "mug 1.5-2",
        "=SUM(A1)",
        "still-5-2",
        "CON_",
    ]
    assert await connected.workflows.export(sheet, report, out.parent) == saved
    assert (out / "still-5.png").read_text() == "The person's own"
    assert sorted(path.name for path in out.parent.iterdir()) == ["pictures", "results.csv"]
    table = (out.parent / "results.csv").read_text(encoding="utf-8-sig").splitlines()
    assert table[0] == "row,name,n,still,status,estimated_credits"
    assert table[4] == "4,'=SUM(A1),3,pictures/=SUM(A1).png,succeeded,4"
