import random

import pytest

from mediastudio.errors import StudioError
from mediastudio.workflows import edits
from mediastudio.workflows.workflow import MOST_ROWS, WorkflowStep
from tests.support.workflows import CLIP, STILL, VOICE, sheet_of, table_of


@pytest.fixture
def sheet():
    return sheet_of(STILL, VOICE, CLIP, inputs={"look": "soft"}, save={"clip": "{name}-{row}"})


def cells(sheet):
    return [list(row.cells) for row in sheet.table.rows]


def inputs(sheet):
    return {step.id: step.input for step in sheet.workflow.steps}


def test_placeholders_follow_a_renamed_column_and_other_text_stays(sheet):
    sheet = edits.with_step_changed(
        sheet, 0, input={"prompt": "{{name}} { NAME } {named}", "more": ["{name}"]}
    )
    renamed = edits.with_column_or_value_renamed(sheet, "Name", "Product")
    assert renamed.table.columns == ("Product", "Tagline")
    assert inputs(renamed)["still"] == {"prompt": "{{name}} {Product} {named}", "more": ["{Product}"]}
    assert inputs(renamed)["voice"] == {"text": "{Product}. {tagline}."}
    assert renamed.workflow.save == {"clip": "{Product}-{row}"}


def test_a_value_that_fills_a_columns_empty_cells_is_renamed_with_it(sheet):
    renamed = edits.with_column_or_value_renamed(edits.with_value(sheet, "name", "Thing"), "Name", "item")
    assert renamed.workflow.inputs == {"look": "soft", "item": "Thing"}


def test_a_renamed_step_is_followed_by_later_steps_and_by_its_saved_name(sheet):
    renamed = edits.with_step_renamed(edits.with_step_renamed(sheet, 0, "card"), 2, "film")
    assert inputs(renamed)["film"]["image_url"] == "{card}"
    assert list(renamed.workflow.save) == ["film"]


@pytest.mark.parametrize("name", ["", " ", "tagline", "LOOK", "clip", "a{b"])
def test_a_name_that_is_empty_taken_or_has_braces_is_refused(sheet, name):
    with pytest.raises(StudioError):
        edits.with_column_or_value_renamed(sheet, "Name", name)
    assert not edits.name_problem(sheet, "NAME", old_name="Name")


def test_a_pasted_block_adds_the_rows_and_columns_that_it_needs(sheet):
    pasted = edits.with_block(sheet, top=1, left=1, block=[["a", "b"], ["c"]])
    assert pasted.table.columns == ("Name", "Tagline", "column")
    assert cells(pasted) == [["mug", "Keeps the heat in", ""], ["lamp", "a", "b"], ["", "c", ""]]
    assert [row.id for row in pasted.table.rows] == ["1", "2", "3"]


def test_an_edited_cell_leaves_the_other_rows_the_very_same(sheet):
    assert edits.with_block(sheet, 1, 0, [["jug"]]).table.rows[0] is sheet.table.rows[0]


def test_a_block_past_the_limit_is_refused(sheet):
    with pytest.raises(StudioError, match="at most 20,000 rows"):
        edits.with_block(sheet, 1, 0, [["x"]] * MOST_ROWS)


def test_pasted_text_is_a_table_if_it_starts_with_a_known_heading(sheet):
    assert edits.starts_with_headings(sheet, [["name", "price"], ["jug", "4"]])
    assert not edits.starts_with_headings(sheet, [["pan", "Hot"], ["jug", "Cold"]])
    assert not edits.starts_with_headings(sheet, [["name"]])
    assert edits.starts_with_headings(edits.new_sheet(), [["title", "line"], ["jug", "Cold"]])


def test_an_appended_table_goes_by_column_names_and_replaces_blank_rows(sheet):
    more = table_of([{"file": "jug.png", "name": "jug"}])
    joined = edits.with_table_appended(edits.with_blank_rows(sheet), more)
    assert joined.table.columns == ("Name", "Tagline", "file")
    assert cells(joined)[1:] == [["lamp", "Light where you read", ""], ["jug", "", "jug.png"]]
    assert len({row.id for row in joined.table.rows}) == 3


def test_removing_every_row_leaves_a_blank_one_with_no_past(sheet):
    [row] = edits.without_rows(sheet, [0, 1]).table.rows
    assert edits.is_blank(row)
    assert row.id not in ("1", "2")


def test_a_removed_step_leaves_no_link_to_it(sheet):
    assert inputs(edits.without_step(sheet, 0))["clip"] == {"prompt": "Turning {name}"}
    assert edits.without_step(sheet, 2).workflow.save == {}


def test_a_step_cannot_pass_one_whose_result_it_takes(sheet):
    assert list(inputs(edits.with_step_moved(sheet, 2, 1))) == ["still", "clip", "voice"]
    for place, to in ((2, 0), (0, 2)):
        with pytest.raises(StudioError, match="clip takes the result of still"):
            edits.with_step_moved(sheet, place, to)


def test_a_new_step_gets_a_name_that_nothing_has(sheet):
    assert edits.with_step_added(sheet, WorkflowStep("clip")).workflow.steps[-1].id == "clip 2"


def test_the_columns_that_a_workflow_needs_can_be_added():
    alone = sheet_of(STILL, VOICE, rows=None, save={"voice": "{sku}-{row}"})
    assert edits.with_missing_columns(alone).table.columns == ("name", "tagline", "sku")


def test_any_run_of_edits_keeps_the_table_rectangular_and_its_rows_distinct(sheet):
    chance = random.Random(15)
    for _ in range(400):
        row = chance.randrange(len(sheet.table.rows))
        column = chance.randrange(len(sheet.table.columns))
        choices = [
            (edits.with_block, row, column, [["x"] * chance.randint(1, 2)] * chance.randint(1, 3)),
            (edits.with_blank_rows, 2, row),
            (edits.without_rows, [row, row + 1]),
            (edits.with_row_moved, row, row + chance.choice((-1, 1))),
            (edits.with_column_moved, column, column + chance.choice((-1, 1))),
            (edits.with_cells_filled, [row], [column], ""),
            (edits.without_column, column) if column else (edits.with_column, edits.free_name(sheet, "c")),
        ]
        edit, *arguments = chance.choice(choices)
        sheet = edit(sheet, *arguments)
        assert {len(each.cells) for each in sheet.table.rows} == {len(sheet.table.columns)}
        assert len({each.id for each in sheet.table.rows}) == len(sheet.table.rows)
