import asyncio
import io
import threading
import wave

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtWidgets import QApplication, QLineEdit

from mediastudio.errors import StudioError
from mediastudio.studio.transcripts.cuts import Cuts
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Proposal
from mediastudio.transcripts.heard_fillers import heard_fillers, with_heard_fillers
from mediastudio.transcripts.transcript import Transcript, Word
from mediastudio.ui.transcripts.text_layout import ParagraphLayout
from mediastudio.ui.transcripts.text_painting import GUTTER
from tests.support import samples
from tests.support.transcripts import long_talk
from tests.support.transcripts_workspace import opened, reopened
from tests.support.window import drop, unnamed

KEY = Qt.Key
LEFT = Qt.MouseButton.LeftButton
SHIFT = Qt.KeyboardModifier.ShiftModifier
CONTROL = Qt.KeyboardModifier.ControlModifier
RATE = 16_000
# Each word lasts 0.3 s and has 0.1 s after it. Each dot is a further 0.4 s of silence.
SCRIPT = (
    "So um you had a box . . . . . . Where did you begin?",
    "With the worst tape . . . . uh . . . . Sorry I knocked it We spent a winter",
)


def talk(without=()):
    """A transcript, and a recording with a tone for each word. The second speaker is 6 dB quieter."""
    steps = [(text, speaker) for speaker, turn in enumerate(SCRIPT) for text in turn.split()]
    sound = np.random.default_rng(1).normal(0, 0.0005, round((len(steps) * 0.4 + 0.5) * RATE))
    tone = np.sin(np.arange(round(0.3 * RATE)) * 2 * np.pi * 300 / RATE)
    words = []
    for number, (text, speaker) in enumerate(steps):
        start = round(0.2 + number * 0.4, 3)
        if text != ".":
            sound[round(start * RATE) :][: len(tone)] += tone * 0.4 / (1 + speaker)
            words.append(Word(text, start, round(start + 0.3, 3), speaker))
    kept = tuple(word for word in words if word.text not in without)
    transcript = Transcript(kept, ("Host", "Guest"), "en", len(sound) / RATE, is_verbatim=not without)
    return transcript, wave_of(sound)


def wave_of(sound):
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound * 32767).astype("<i2").tobytes())
    return content.getvalue()


class Editor:
    """A window that is in Cut, and the person at it."""

    def __init__(self, desk, transcript, content):
        self.desk = desk
        self.workspace, self.viewer = opened(desk, transcript, content)
        self.view = self.viewer.view
        self.cut = self.workspace.cut
        self.panel = self.cut.panel
        desk.click(self.viewer.header.modes.buttons["cut"])

    @property
    def transcript(self):
        return self.viewer.draft.transcript

    @property
    def marks(self):
        return self.view.text_layout.marks

    def place(self, text):
        return [word.text for word in self.transcript.words].index(text)

    def click(self, text, modifier=Qt.KeyboardModifier.NoModifier):
        where = self.view.box_of(self.place(text)).center()
        self.desk.qtbot.mouseClick(self.view.viewport(), LEFT, modifier, where)

    def select(self, first, last):
        self.click(first)
        self.click(last, SHIFT)

    def key(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.desk.qtbot.keyClick(self.view, key, modifier)

    def struck(self):
        return " ".join(self.transcript.words[place].text for place in sorted(self.marks.struck))

    def cuts(self):
        """The text of each cut, once no change waits."""
        self.desk.wait(lambda: not self.viewer.corrections.queue.is_busy and not self.cut.tidying.busy)
        return [cutting.cut_text(cut, self.transcript.words) for cut in self.transcript.edit.cuts]

    def answer_text(self, text, yes):
        edit = self.desk.wait(QApplication.activeModalWidget).findChild(QLineEdit)
        self.desk.qtbot.keyClicks(edit, text)
        self.desk.answer(yes)

    def propose(self, *passages):
        words = self.transcript.words
        proposals = [
            Proposal(
                str(places),
                cutting.cut_of(words, places, words[places[0]].start, words[places[-1]].end),
                *why,
            )
            for places, *why in passages
        ]
        self.viewer.draft.apply(cutting.with_proposals(self.transcript, proposals))


@pytest.fixture
def editor(open_window):
    return Editor(open_window(), *talk())


def held(monkeypatch, name, operation=None):
    """Makes an operation of `Cuts` wait until the event that is returned is set."""
    gate = threading.Event()
    operation = operation or getattr(Cuts, name)

    async def wait_first(*arguments):
        while not gate.is_set():
            await asyncio.sleep(0.01)
        return await operation(*arguments)

    monkeypatch.setattr(Cuts, name, wait_first)
    return gate


@pytest.mark.slow
def test_delete_cuts_words_restores_part_of_them_and_outlasts_a_restart(editor, open_window):
    desk = editor.desk
    words = editor.transcript.words
    editor.select("Sorry", "it")
    editor.key(KEY.Key_Delete)
    assert editor.struck() == "Sorry I knocked it"
    assert editor.cuts() == ["Sorry I knocked it"]
    [whole] = editor.transcript.edit.cuts
    desk.wait(lambda: editor.panel.export_button.cost == "0:15 → 0:14")

    editor.click("I")
    editor.key(KEY.Key_Backspace)
    assert editor.cuts() == ["Sorry", "knocked it"]
    first, second = editor.transcript.edit.cuts
    assert (first.start, second.end) == (whole.start, whole.end)

    desk.qtbot.keyClicks(editor.view, "x")
    desk.qtbot.mouseDClick(editor.view.viewport(), LEFT, pos=editor.view.box_of(0).center())
    assert editor.transcript.words is words and not editor.viewer.paragraph_editor.isVisible()
    assert editor.viewer.status_area.message.text().startswith("Typing changes no words")
    assert unnamed(desk.window) == []

    editor.click("winter")
    editor.panel.noise.setFocus()
    desk.qtbot.keyClick(editor.panel.noise, KEY.Key_Delete)
    assert editor.struck() == "Sorry knocked it"

    editor.select("knocked", "it")
    assert editor.cut.cut_button.text() == "Restore"
    desk.click(editor.viewer.selection_actions.more_button)
    desk.pick_from_menu("Restore\tDel")
    assert editor.cuts() == ["Sorry"]

    desk.press("Alt+1")
    assert editor.struck() == "" and editor.workspace.questions.isVisible() and not editor.panel.isVisible()
    _, viewer = reopened(open_window())
    assert viewer.draft.transcript.edit.cuts == (first,)


def test_quick_presses_all_count_in_order_and_each_is_one_step(editor, monkeypatch):
    gate = held(monkeypatch, "of_words")
    editor.click("you")
    for _ in range(4):
        editor.key(KEY.Key_Delete)
    editor.click("had")
    editor.key(KEY.Key_Delete)
    assert editor.struck() == "you a box" and not editor.transcript.edit.cuts
    editor.key(KEY.Key_Z, CONTROL)
    gate.set()
    assert editor.cuts() == ["you", "had", "a", "box"]
    editor.key(KEY.Key_Z, CONTROL)
    assert editor.struck() == "you had a"

    editor.click("box")
    editor.key(KEY.Key_Backspace)
    editor.key(KEY.Key_Backspace)  # The cursor has passed over the words that are struck.
    assert editor.cuts() == ["um", "you", "had", "a", "box"]


@pytest.mark.slow
def test_a_cut_that_fails_is_unstruck_and_one_that_waits_is_saved_on_quitting(
    editor, monkeypatch, open_window
):
    async def fail(*_arguments):
        raise StudioError("damaged", "The file is damaged.")

    with monkeypatch.context() as patch:
        patch.setattr(Cuts, "of_words", fail)
        editor.click("box")
        editor.key(KEY.Key_Delete)
        assert editor.cuts() == [] and editor.struck() == ""
        assert editor.viewer.status_area.message.text() == "The file is damaged."

    gate = held(monkeypatch, "of_words")
    editor.key(KEY.Key_Delete)
    threading.Timer(0.3, gate.set).start()
    _, viewer = reopened(open_window())
    assert [each["text"] for each in cutting.cuts_as_json(viewer.draft.transcript)] == ["Where"]


def test_chapters_are_headings_that_are_added_renamed_and_removed(editor):
    desk = editor.desk
    text_layout = editor.view.text_layout
    where = editor.place("Where")
    editor.click("Where")
    desk.press("Alt+M")
    editor.answer_text("<b>The box", "Add")
    desk.wait(lambda: editor.marks.headings == {where: "<b>The box"})
    assert text_layout.paragraphs[1].first == where
    editor.click("did")
    assert editor.view.highlights.current == where + 1

    heading = QPoint(60, editor.view.box_of(where).top() - 20)
    desk.qtbot.mouseClick(editor.view.viewport(), LEFT, pos=heading)
    desk.pick_from_menu("Rename the chapter…")
    editor.answer_text("Beginnings", "Rename")
    desk.wait(lambda: [each.title for each in editor.transcript.edit.chapters] == ["Beginnings"])
    desk.qtbot.mouseClick(editor.view.viewport(), LEFT, pos=heading)
    desk.pick_from_menu("Remove the heading")
    assert not editor.transcript.edit.chapters and len(text_layout.paragraphs) == 2


@pytest.mark.slow
def test_pauses_are_chips_that_follow_the_length_and_the_fillers(editor):
    desk = editor.desk
    panel = editor.panel

    def chips():
        editor.cuts()
        return {editor.transcript.words[place].text: chip.text for place, chip in editor.marks.chips.items()}

    desk.wait(lambda: panel.pause_count.text() == "3 found")
    desk.click(panel.pauses)
    assert chips() == {"box": "2.5 s → 1.0 s", "tape": "1.7 s → 1.0 s", "uh": "1.7 s → 1.0 s"}
    desk.click(panel.pause_button)
    desk.pick_from_menu("Another length…")
    editor.answer_text("1,2", "Use it")
    desk.wait(lambda: chips()["box"] == "2.5 s → 1.2 s")

    [(_, box)] = editor.view.text_layout.block(0).chip_boxes()
    middle = box.center().toPoint() + QPoint(GUTTER, editor.view.box_of_paragraph(0).top())
    desk.qtbot.mouseClick(editor.view.viewport(), LEFT, pos=middle)
    desk.pick_from_menu("Restore the pause")
    assert list(chips()) == ["tape", "uh"]

    desk.click(panel.fillers)  # The silences around "uh" become one. The restored pause stays restored.
    [(word, text)] = chips().items()
    assert word == "tape" and text.endswith("→ 1.2 s") and editor.struck() == "um uh"
    desk.wait(lambda: panel.pause_count.text() == "1 of 2 cut")
    editor.click("uh")
    desk.press("Alt+U")
    assert editor.cuts() == ["um", "uh"]
    for _ in range(2):
        editor.key(KEY.Key_Z, CONTROL)
    assert list(chips()) == ["tape", "uh"] and not panel.fillers.isChecked() and panel.pauses.isChecked()


def test_fillers_are_heard_and_ticked_by_keyboard(editor):
    desk = editor.desk
    desk.wait(lambda: editor.panel.filler_count.text() == "2 found ·")
    desk.click(editor.panel.review_button)
    review = desk.wait(QApplication.activeModalWidget)
    assert review.list.item(0).text() == "0:00 So [um] you had a box Where did you"
    assert unnamed(review) == [] and review.apply_button.text() == "Cut 2 fillers"
    for key in (KEY.Key_Space, KEY.Key_Down, KEY.Key_Return):
        desk.qtbot.keyClick(review.list, key)
    playback = editor.viewer.playback
    desk.wait(lambda: playback.is_auditioning and playback.position > 7)
    desk.qtbot.keyClick(review.list, KEY.Key_Return, CONTROL)
    assert editor.cuts() == ["uh"] and editor.panel.filler_count.text() == "1 of 2 cut ·"

    desk.click(editor.panel.review_button)
    review = desk.wait(QApplication.activeModalWidget)
    for number in (0, 1):
        tick = QPoint(16, review.list.visualItemRect(review.list.item(number)).center().y())
        desk.qtbot.mouseClick(review.list.viewport(), LEFT, pos=tick)
    desk.click(review.apply_button)
    assert editor.cuts() == ["um"]
    desk.click(editor.panel.fillers)
    assert editor.cuts() == []


def test_listening_for_fillers_can_be_canceled_and_keeps_corrections_made_meanwhile(open_window, monkeypatch):
    async def listen(_cuts, _recording, transcript, _report):
        return with_heard_fillers(transcript, heard_fillers(talk()[0]))

    gate = held(monkeypatch, "with_fillers", listen)
    editor = Editor(desk := open_window(), *talk(without=("um", "uh")))
    status_area = editor.viewer.status_area
    assert editor.panel.review_button.text() == "Find and review"
    desk.click(editor.panel.fillers)
    desk.click(desk.wait(lambda: status_area.rows)[0].cancel_button)
    assert editor.cuts() == [] and not editor.panel.fillers.isChecked()

    desk.click(editor.panel.fillers)
    desk.wait(lambda: status_area.rows)
    editor.viewer.corrections.retype(editor.place("box"), editor.place("box") + 1, "big crate")
    editor.click("winter")
    editor.key(KEY.Key_Delete)
    gate.set()
    assert editor.cuts() == ["um", "uh", "winter"]
    assert editor.transcript.text.startswith("So um you had a big crate Where")


def test_proposals_are_heard_accepted_and_rejected(editor):
    desk = editor.desk
    sorry = editor.place("Sorry")
    editor.propose(
        (range(2, 4), "Editor", "<i>an aside</i>"),
        (range(sorry, sorry + 4), "Editor", "a false start"),
        (range(sorry + 7, sorry + 8), "Editor", ""),
    )
    bar = editor.cut.proposal_bar
    cards = editor.cut.proposal_cards.cards
    assert bar.count.text() == "Editor proposes 3 cuts" and len(editor.marks.proposed) == 7
    assert cards[0].message.text() == "Editor proposes this cut: <i>an aside</i>"
    assert cards[1].message.text() == "Editor proposes cutting “Sorry I knocked it” (1 of 2): a false start"
    editor.select("So", "um")
    selection_bar = editor.viewer.selection_actions.geometry()
    assert (
        selection_bar.bottom() < cards[0].y()
        and cards[0].geometry().bottom() < editor.view.box_of(sorry).top()
    )

    desk.click(cards[0].hear_button)
    desk.wait(lambda: editor.viewer.playback.is_auditioning)
    assert editor.cuts() == []
    desk.click(cards[0].accept_button)
    assert editor.cuts() == ["you had"] and list(cards) == [1]
    desk.press("F7")
    assert editor.view.highlights.current == sorry
    desk.press("Alt+X")
    assert editor.view.highlights.current == sorry + 7 and bar.count.text() == "Editor proposes 1 cut"
    desk.click(bar.accept_button)
    assert editor.cuts() == ["you had", "winter"] and not bar.isVisible() and not editor.view.text_layout.gaps


def test_only_the_proposals_in_sight_have_cards(open_window):
    editor = Editor(open_window(), long_talk(0.5), None)
    last = len(editor.transcript.words) - 1
    editor.propose(*((range(place, place + 1), "Editor", "why") for place in range(last % 10, last + 1, 10)))
    editor.viewer.go_to(last - 1)
    editor.desk.press("F7")
    cards = editor.cut.proposal_cards.cards
    assert len(cards) < 20
    assert (
        editor.view.viewport().rect().contains(cards[editor.view.text_layout.paragraph_of(last)].geometry())
    )


@pytest.mark.slow
def test_noise_is_compared_at_one_place_and_speakers_are_levelled(editor):
    desk = editor.desk
    panel = editor.panel
    desk.click(panel.compare_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    player = dialog.player
    position = desk.wait(lambda: player.position > 0.5 and player.position)
    assert not player.timeline.sounds[0].denoise
    desk.click(dialog.versions.buttons[True])
    assert player.timeline.sounds[0].denoise and player.is_playing and player.position >= position
    desk.answer("Use less noise")
    desk.wait(lambda: editor.transcript.edit.denoise and panel.noise.isChecked())

    desk.wait(lambda: panel.spread.text() == "6 dB apart")
    desk.click(panel.levels)
    host, guest = desk.wait(lambda: editor.transcript.edit.speaker_gains)
    assert guest - host == pytest.approx(6, abs=0.3)
    editor.viewer.corrections.merge(1, into=0)
    desk.click(panel.level_again_button)
    desk.wait(lambda: not any(editor.transcript.edit.speaker_gains))


def test_an_intro_is_dropped_plays_under_the_words_or_before_them_and_is_removed(editor, tmp_path):
    def drop_file(path):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(path)])
        drop(field, mime)

    desk = editor.desk
    field = editor.panel.bumpers["intro"]
    export = editor.panel.export_button
    drop_file(samples.saved(tmp_path / "cover.png", samples.picture()))
    desk.wait(lambda: editor.viewer.status_area.message.text() == "cover.png is no sound or video.")
    drop_file(samples.saved(tmp_path / "theme.wav", samples.babble(6)))
    desk.wait(
        lambda: field.accessibleName() == "Before the recording: theme.wav · fades under the first words"
    )
    desk.wait(lambda: export.cost == "0:15 → 0:19")
    desk.qtbot.keyClick(field, KEY.Key_Return)
    desk.pick_from_menu("Fades under the first words")
    desk.wait(lambda: export.cost == "0:15 → 0:21")
    desk.qtbot.keyClick(field, KEY.Key_Delete)
    assert editor.transcript.edit.intro is None and editor.cuts() == []


def test_the_export_has_the_cut_that_was_still_waiting(editor, monkeypatch):
    desk = editor.desk
    gate = held(monkeypatch, "of_words")
    editor.select("With", "it")
    editor.key(KEY.Key_Delete)
    desk.click(editor.panel.export_button)
    gate.set()
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.wait(lambda: "1 cut" in dialog.summary.text())
    dialog.reject()
    desk.click(editor.viewer.export_button)
    assert desk.wait(QApplication.activeModalWidget).windowTitle() == "Export the edit"
    desk.answer("Cancel")


@pytest.mark.parametrize("texts", [("שלום", "עולם", "טוב"), ("你", "好", "吗"), ("🙂", "a🙂", "b")])
def test_a_chip_lies_between_its_words_in_any_script(qtbot, texts):
    words = [Word(text, place, place + 0.5, is_joined=len(text) == 1) for place, text in enumerate(texts)]
    block = ParagraphLayout(words, {0: "2.8 s → 0.7 s"}, QApplication.font(), width=400)
    [(_, chip)] = block.chip_boxes()
    boxes = [next(block.boxes(place, place + 1)) for place in range(3)]
    left, right = (boxes[1], boxes[0]) if block.runs_leftwards else boxes[:2]
    assert left.right() < chip.left() < chip.right() - 60 and chip.right() < right.left()
    assert [block.word_at(box.center().x(), 10) for box in boxes] == [0, 1, 2]
