"""Rows, pictures and batches that differ say how, and nothing that matters is cut off."""

import re
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

import mediastudio.ui
from mediastudio.backends.local.models import transcribe
from mediastudio.backends.local.speakers.labelling import FoundSpeakers
from mediastudio.backends.local.speakers.spans import SpeakerSpan
from mediastudio.backends.protocol import unreported
from mediastudio.cli.jobs import _cost_text
from mediastudio.studio.jobs.quotes import Variations
from mediastudio.ui.compare.inputs_table import captions_for
from mediastudio.ui.create.variations_dialog import VariationsDialog
from mediastudio.ui.library.asset_text import lineage_cost_text
from mediastudio.ui.queue.cards import ActiveCard
from mediastudio.ui.queue.job_text import charge_text, title_text
from mediastudio.ui.voice_names import voice_names_in
from mediastudio.ui.widgets.formatting import length_clock, position_text
from mediastudio.ui.widgets.inputs import Combo
from tests.support import samples
from tests.support.standin_models import PICTURES
from tests.support.transcripts import spoken
from tests.support.window import finish

TITLE = "local/image/title-card"
PAN_ZOOM = "local/video/pan-zoom"


def test_queue_rows_without_a_prompt_go_by_their_files(open_window):
    desk = open_window()
    jobs = desk.studio.jobs
    desk.run(jobs.set_paused(True))
    made = []
    for name in ("harbour", "field"):
        picture = desk.run(desk.studio.assets.import_bytes(samples.noise(seed=len(name)), f"{name}.png"))
        values = {"image_url": picture.id, "duration": 1, "resolution": "480p"}
        made.append(desk.run(jobs.submit(desk.run(jobs.quote(PAN_ZOOM, values)))))
    waiting = {"Pan and zoom · harbour.png", "Pan and zoom · field.png"}
    desk.wait(lambda: {card.title.text() for card in desk.queue.findChildren(ActiveCard)} == waiting)
    desk.run(jobs.set_paused(False))
    assert title_text([desk.run(jobs.wait(made[0].id))]) == "Pan and zoom · harbour.mp4"
    row = desk.wait(lambda: desk.queue.rows.get(made[0].id))
    assert (row.title.text(), row.subtitle.text()) == ("harbour.mp4", "Pan and zoom")


def test_a_hosted_model_whose_rate_is_nothing_is_called_free(service, open_window):
    service.tools.models[PICTURES]["price"]["credits_per_unit"] = 0
    desk = open_window()
    jobs = desk.studio.jobs
    job = desk.run(jobs.submit(desk.run(jobs.quote(PICTURES, {"prompt": "A harbour"}))))
    job = desk.run(jobs.wait(job.id))
    assert charge_text([job]) == "Free"
    assert _cost_text(job) == "free"
    lineage = desk.run(desk.studio.browsing.lineage(job.assets[0]))
    assert lineage_cost_text(lineage) == "Making this cost nothing."


def reuse_batch(desk, quotes):
    desk.run(desk.studio.jobs.set_paused(True))
    job = desk.run(desk.studio.jobs.submit_group(quotes))[1]
    desk.bench.workspaces.edit_job(job)
    desk.wait(lambda: desk.panel.batch_notice.words.text() == f"This is one of {len(quotes)} variations.")
    desk.click(desk.panel.batch_notice.offer_button)


def test_reusing_one_of_a_batch_offers_all_its_prompts(open_window):
    desk = open_window()
    vary = Variations(prompts=["One", "Two", "Three"])
    reuse_batch(desk, desk.run(desk.studio.jobs.quote_group(TITLE, {"subtitle": "Same"}, vary)).quotes)
    dialog = desk.wait(QApplication.activeModalWidget)
    assert isinstance(dialog, VariationsDialog)
    quotes = desk.wait(lambda: dialog.quote).quotes
    assert [(each.prompt, each.values["subtitle"]) for each in quotes] == [(p, "Same") for p in vary.prompts]
    dialog.reject()


def test_a_batch_that_varied_several_fields_comes_back_as_a_sheet(open_window):
    desk = open_window()
    rows = [{"text": "One", "subtitle": "First"}, {"text": "Two", "subtitle": "Second"}]
    with desk.qtbot.waitSignal(desk.panel.sheet_made, timeout=60_000) as made:
        reuse_batch(desk, [desk.run(desk.studio.jobs.quote(TITLE, row)) for row in rows])
    table = made.args[0].table
    assert [dict(zip(table.columns, row.cells, strict=True)) for row in table.rows] == rows


def test_the_forms_header_opens_with_the_rate_and_has_no_id(open_window):
    desk = open_window()
    desk.choose(TITLE)
    assert desk.panel.subtitle.text() == "Free · Text to image"


def test_each_compared_picture_says_what_sets_it_apart(qtbot, link):
    def recipe(**values):
        return {"model": "a/b", "model_name": "B", "input": values, "files": {}}

    assert captions_for([recipe(seed=1, prompt="A"), recipe(seed=2, prompt="A"), None]) == [
        "Seed: 1",
        "Seed: 2",
        "",
    ]
    voices = [recipe(voice_id="en_US-ljspeech-medium"), recipe(voice_id="no-such-voice")]
    names = finish(qtbot, voice_names_in(link, voices))
    assert captions_for(voices, names) == ["Voice: LJSpeech", "Voice: no-such-voice"]


def test_a_list_opens_wide_enough_for_its_longest_row(qtbot):
    longest = "Large v3 turbo · 1.6 GB to get"
    qtbot.addWidget(combo := Combo("Model", ["Tiny", longest]))
    combo.setFixedWidth(90)
    combo.show()
    combo.showPopup()
    assert combo.view().viewport().width() > combo.fontMetrics().horizontalAdvance(longest)
    combo.hidePopup()


def test_a_length_is_the_same_in_a_list_and_at_the_players_end():
    assert length_clock(49.6) == "0:50"
    assert position_text(12.9, 49.6) == "0:12 / 0:50"
    assert position_text(49.6, 49.6) == "0:50 / 0:50"


@pytest.mark.parametrize("count", [1, 2])
def test_rough_labels_are_mentioned_only_if_there_are_several(monkeypatch, count):
    spans = [SpeakerSpan(start=3.0 * turn, end=3.0 * turn + 3, speaker=turn % count) for turn in range(2)]
    found = FoundSpeakers(spans, is_rough=True)
    monkeypatch.setattr("mediastudio.backends.local.speakers.labelling.find_speakers", lambda *_, **__: found)
    values = {"media": "talk.wav", "speakers": None, "speaker_encoder": "", "track": None}
    labelled = transcribe._with_speakers(spoken("Hello there.", "Good day."), values, unreported)
    assert labelled.notes == (transcribe.ROUGH_LABELS_NOTE,) * (count - 1)


def test_no_text_of_the_window_names_an_environment_variable():
    sources = Path(mediastudio.ui.__file__).parent.rglob("*.py")
    assert [p.name for p in sources if re.search("(MEDIASTUDIO|CORESPEED)_[A-Z]", p.read_text("utf-8"))] == []
