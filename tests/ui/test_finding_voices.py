"""Filtering, picking and casting voices, their speakers, and saved blends, in the window."""

import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from mediastudio.ui.studio_link import spawn
from mediastudio.ui.voices.take_rows import Stars
from mediastudio.ui.voices.voice_picker import pick_voice
from tests.support.driving import PIPER, TITLE
from tests.support.kokoro import kokoro_folder
from tests.support.speakers import CROWD, CROWD_HOME, use_hub
from tests.support.standin_models import FISH
from tests.support.window import finish, unnamed

KEY = Qt.Key


@pytest.fixture
def open_voices(open_window):
    def open_():
        desk = open_window()
        desk.press("Ctrl+3")
        desk.voices = voices = desk.bench.workspaces.voices
        desk.list = voices.browser.list
        voices.browser.set_language("en")
        desk.wait(lambda: voices.main_pane.isEnabled() and desk.list.index_of("af_heart").isValid())
        return desk

    return open_


def ids_in(voice_list):
    return [voice.id for voice in voice_list.rows.voices]


def select(desk, voice_id):
    desk.wait(lambda: desk.list.index_of(voice_id).isValid())
    desk.list.setCurrentIndex(desk.list.index_of(voice_id))


def test_filters_narrow_the_list_and_speakers_open_below_their_voice(open_voices, monkeypatch, tmp_path):
    use_hub(monkeypatch, tmp_path / "hub")
    desk = open_voices()
    filters = desk.voices.browser.filters
    desk.click(filters.accent_button)
    desk.pick_from_menu("British")
    desk.click(filters.gender_button)
    desk.pick_from_menu("Male")
    assert sorted(ids_in(desk.list)) == ["bm_daniel", "bm_fable", "bm_george", "bm_lewis"]
    filters.set_gender("")
    closed = ids_in(desk.list)
    select(desk, CROWD)
    desk.qtbot.keyClick(desk.list, KEY.Key_Right)
    assert len(ids_in(desk.list)) == len(closed) + 900
    for key in (KEY.Key_Down, KEY.Key_Down, KEY.Key_Return):
        desk.qtbot.keyClick(desk.list, key)
    assert desk.voices.audition.audition.voice_ids == (f"{CROWD}#p1001",)
    assert "CC BY-NC 4.0" in desk.voices.card.licence.text() and not unnamed(desk.window)
    desk.qtbot.keyClick(desk.list, KEY.Key_Left)
    assert ids_in(desk.list) == closed and desk.list.current.id == CROWD


def test_a_download_moves_no_row_and_its_removal_can_be_undone(open_voices, monkeypatch, tmp_path):
    root = use_hub(monkeypatch, tmp_path / "hub")
    desk = open_voices()
    before = ids_in(desk.list)
    [home] = root.glob(f"snapshots/*/{CROWD_HOME}")
    (model := home / f"{CROWD}.onnx").write_text("weights")
    finish(desk.qtbot, desk.voices.browser.reload())
    select(desk, CROWD)
    assert ids_in(desk.list) == before and before[0] != CROWD and not desk.list.current.to_download
    card = desk.voices.card
    for is_undone in (True, False):
        desk.click(card.more_button)
        desk.pick_from_menu("Remove the download")
        status = desk.voices.browser.status_area
        desk.wait(lambda status=status: "Removing Crowd with all its speakers" in status.message.text())
        if is_undone:
            desk.click(status.offer_button)
        finish(desk.qtbot, card.finish_removal())
        assert model.exists() == is_undone


def test_the_picker_opens_on_the_present_voice_and_finds_a_speaker(open_voices, monkeypatch, tmp_path):
    use_hub(monkeypatch, tmp_path / "hub")
    desk = open_voices()

    async def start():
        return spawn(pick_voice(desk.window, desk.link, title="A voice for Tom", present="bm_lewis"))

    picking = finish(desk.qtbot, start())
    picker = desk.wait(QApplication.activeModalWidget)
    desk.wait(lambda: picker.list.current and picker.list.current.id == "bm_lewis")
    desk.qtbot.keyClicks(picker.search, "british p1899")
    desk.wait(lambda: "CC BY-NC 4.0" in picker.terms.text())
    assert not unnamed(picker)

    async def never_ending(*_, **__):
        await asyncio.Event().wait()

    monkeypatch.setattr(desk.studio.voices, "sample", never_ending)
    desk.click(picker.hear_button)
    desk.wait(lambda: picker.browser.status_area.rows)  # A choice can be made during a download.
    desk.qtbot.keyClick(picker.search, KEY.Key_Return)
    desk.wait(picking.done)
    assert picking.result().id == f"{CROWD}#p1899"


def test_the_winner_is_cast_in_one_click_and_a_second_undoes_it(open_voices):
    desk = open_voices()
    audition = desk.voices.audition
    draft = desk.voices.script.draft
    for voice in desk.run(desk.studio.voices.find(["bm_george", "bf_emma"])):
        audition.toggle_voice(voice)
    audition.rows.rows[1].findChild(Stars).rated.emit(5)
    before = draft.script.cast
    keeper = audition.casting.chips[1]
    desk.wait(lambda: keeper.accessibleName() == "Use Emma for Keeper")
    desk.click(keeper)
    assert draft.script.cast == before | {"Keeper": "bf_emma"} and keeper.isChecked()
    desk.click(keeper)
    assert draft.script.cast == before and not keeper.isChecked()
    audition.hide_names(is_hidden=True)
    assert keeper.accessibleName() in ("Use A for Keeper", "Use B for Keeper")


@pytest.mark.slow
def test_a_saved_blend_opens_to_be_changed_or_saved_as_another(open_voices):
    desk = open_voices()
    own = desk.studio.own_voices
    trio = desk.run(own.add_blend("Trio", {"heart": 4 / 6, "am_adam": 1 / 6, "bf_emma": 1 / 6}, "Ahoy."))

    def open_blend():
        desk.wait(lambda: not QApplication.activeModalWidget())
        select(desk, trio.id)
        desk.click(desk.voices.card.blend_button)
        return desk.wait(QApplication.activeModalWidget).blend

    page = open_blend()
    assert [part.share.text() for part in page.parts] == ["66%", "17%", "17%", "0%"]
    assert page.sentence.text() == "Ahoy." and not unnamed(page)
    desk.click(page.copy_button)
    desk.qtbot.keyClicks(page.name, "Twin")
    desk.click(page.copy_button)
    desk.wait(lambda: desk.list.current.name == "Twin")
    assert desk.run(own.get(desk.list.current.id)).mix == "af_heart*0.666+am_adam*0.167+bf_emma*0.167"

    page = open_blend()
    for part, weight in zip(page.parts, (30, 0, 90, 0), strict=True):
        part.slider.setValue(weight)
    page.sentence.setText("Land ho.")
    desk.click(page.save_button)
    desk.wait(lambda: "Heart 25%, Emma 75%" in desk.voices.card.licence.text())
    changed = desk.run(own.get(trio.id))
    assert (changed.name, changed.sentence, changed.languages) == ("Trio", "Land ho.", ("en", "en-GB"))

    desk.click(desk.voices.card.more_button)
    desk.pick_from_menu("Delete")
    desk.wait(lambda: not desk.list.index_of(trio.id).isValid())
    desk.click(desk.voices.browser.status_area.offer_button)
    select(desk, trio.id)
    assert desk.run(own.get(trio.id)) == changed


@pytest.mark.slow
def test_four_mixes_are_made_of_the_sentence_while_listen_is_working(open_voices, monkeypatch):
    desk = open_voices()
    desk.run(desk.studio.voices.add_folder(kokoro_folder()))
    asked = []

    async def never_ending(_voice, sentence, **_):
        asked.append(sentence)
        await asyncio.Event().wait()

    monkeypatch.setattr(desk.studio.voices, "sample", never_ending)
    desk.click(desk.voices.browser.design_button)
    page = desk.wait(QApplication.activeModalWidget).blend
    for sentence in ("One.", "One.", "Two."):
        page.sentence.setText(sentence)
        desk.click(page.listen_button)
        desk.wait(lambda sentence=sentence: sentence in asked)
    desk.click(page.vary_button)
    assert desk.wait(lambda: page.job).input["text"] == "Two." and asked == ["One.", "Two."]
    page.window().reject()


def test_creates_form_finds_a_voice_of_its_model(open_window, monkeypatch, tmp_path):
    use_hub(monkeypatch, tmp_path / "hub")
    desk = open_window()
    desk.choose(TITLE)
    desk.choose(PIPER)
    editor = desk.row("voice_id").editor
    desk.click(editor.lines[0].button)
    picker = desk.wait(QApplication.activeModalWidget)
    desk.qtbot.keyClicks(picker.search, "british")
    desk.wait(lambda: ids_in(picker.list) == [CROWD])
    for key in (KEY.Key_Right, KEY.Key_Down, KEY.Key_Return):
        desk.qtbot.keyClick(picker.list, key)
    desk.wait(lambda: desk.panel.inputs.values().get("voice_id") == f"{CROWD}#p1000")
    assert editor.lines[0].button.words and CROWD not in editor.lines[0].button.words


def test_creates_form_casts_a_hosted_dialogue_from_the_picker(speech_service, open_window):
    desk = open_window()
    desk.choose(FISH)
    editor = desk.row("voice_id").editor

    for opener, name in ((editor.lines[0].button, "Narrator 12"), (editor.add_button, "Narrator 27")):
        desk.click(opener)
        picker = desk.wait(QApplication.activeModalWidget)
        desk.qtbot.keyClicks(picker.search, name)
        desk.wait(lambda picker=picker, name=name: picker.list.current and picker.list.current.name == name)
        desk.click(picker.choose_button)
        desk.wait(lambda name=name: editor.lines[-1].button.words == name)

    assert desk.panel.inputs.values()["voice_id"] == ["v12", "v27"]
    desk.click(editor.lines[0].remove_button)
    assert desk.panel.inputs.values()["voice_id"] == "v27"
