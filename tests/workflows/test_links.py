from mediastudio.catalog.form import Form
from mediastudio.workflows import edits, links
from tests.support.driving import PAN_ZOOM, PIPER, TITLE
from tests.support.standin_models import ANIMATE
from tests.support.workflows import sheet_of, table_of

CARD = {
    "id": "card",
    "model": TITLE,
    "input": {"text": "{name}", "palette": "{colours}", "image_url": "{logo}"},
}
SPEECH = {"id": "speech", "model": PIPER, "input": {"text": "{name}. {tagline}.", "voice_id": "{voice}"}}
WORDS = {"id": "words", "task": "transcribe", "input": {"media": "sounds/{name}.wav"}}
VALUES = {"voice": "john", "colours": "dusk", "logo": "~/logo.png"}


async def forms_of(studio, sheet):
    return [await studio.workflows.step_form(step.task, step.model) for step in sheet.workflow.steps]


async def added(studio, sheet, model="", task="generate"):
    form = await studio.workflows.step_form(task, model)
    return links.new_step(sheet, await forms_of(studio, sheet), form, task)


async def test_a_new_steps_files_are_linked_to_the_nearest_results_that_fit(studio):
    sheet = sheet_of(CARD, SPEECH, CARD | {"id": "later"}, inputs=VALUES)
    clip = await added(studio, sheet, PAN_ZOOM)
    assert (clip.id, clip.input) == ("clip", {"image_url": "{later}", "audio_url": "{speech}"})
    words = await added(studio, edits.with_step_added(sheet, clip), task="transcribe")
    assert (words.id, words.model, words.input) == ("words", "", {"media": "{speech}"})
    film = await added(studio, edits.with_step_added(sheet, clip), task="film")
    assert (film.id, film.input) == ("film", {"shots": [{"file": "{clip}"}]})


async def test_a_first_step_takes_the_column_of_files_or_of_text(studio):
    sheet = edits.new_sheet(table_of([{"file": "a.png", "name": "a", "voice": "john"}]))
    assert (await added(studio, sheet, PAN_ZOOM)).input == {"image_url": "{file}"}
    assert (await added(studio, sheet, PIPER)).input == {"text": "{name}", "voice_id": "{voice}"}


async def test_a_model_that_animates_takes_the_photos_though_its_picture_is_optional(service, connected):
    sheet = edits.new_sheet(table_of([{"place": "Beach", "sound": "waves.wav", "photo": "beach.jpg"}]))
    assert (await added(connected, sheet, ANIMATE)).input == {"prompt": "{place}", "image_url": "{photo}"}
    assert (await added(connected, sheet, PAN_ZOOM)).input["image_url"] == "{photo}"


def test_files_are_named_by_a_column_that_tells_the_rows_apart():
    rows = [{"photo": f"{place}.jpg", "town": "Biarritz", "place": place} for place in ("beach", "port")]
    assert links.naming_column(edits.new_sheet(table_of(rows))) == "place"
    assert links.naming_column(edits.new_sheet(table_of([rows[0], rows[0]]))) is None


async def test_a_field_is_offered_only_what_fits_it(studio):
    sheet = sheet_of(CARD, SPEECH, WORDS, inputs=VALUES)
    forms = await forms_of(studio, sheet)
    fields = Form(forms[0].model.input_schema).root

    def offered(name):
        return [link.name for link in links.links_for(sheet, forms, 3, fields.child(name))]

    assert offered("image_url") == ["card", "logo"]
    assert offered("palette") == ["colours"]
    assert offered("text") == ["Name", "Tagline", *VALUES, "words"]


async def test_a_workflows_inputs_make_one_form_with_the_types_of_their_fields(studio):
    sheet = sheet_of(CARD, SPEECH, inputs=VALUES | {"unused": 1})
    form = Form(links.inputs_schema(sheet, await forms_of(studio, sheet)))
    kinds = {field.name: field.kind for field in form.fields}
    assert kinds == {
        "Name": "string",
        "Tagline": "string",
        "voice": "string",
        "colours": "choice",
        "logo": "file",
    }


async def test_the_files_that_a_workflow_names_are_known_without_rows(studio):
    sheet = sheet_of(CARD, SPEECH, WORDS, rows=None, inputs=VALUES)
    assert links.files_named(sheet, await forms_of(studio, sheet)) == ["~/logo.png", "sounds/{name}.wav"]
