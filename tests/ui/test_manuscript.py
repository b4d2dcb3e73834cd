import random

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QLabel

from mediastudio.ui.voices.script_text import WordMark
from mediastudio.voices.chapters import paragraphs_of
from mediastudio.voices.script import Line, Script
from mediastudio.voices.script_editing import TextSpot
from mediastudio.voices.script_pages import PAGE_LINES
from tests.support import samples
from tests.support.window import drop, finish, unnamed

KEY = Qt.Key
CTRL = Qt.KeyboardModifier.ControlModifier
BOOK = (
    Line("Narrator", "Landfall", role="heading"),
    Line("Tom", "“You’re late 🌊,”", pause=2.0, attribution="named", respellings=(("late", "layt"),)),
    Line("Narrator", "said Tom.", role="run_on"),
    Line("Ann", "“So I am.”", attribution="guessed"),
    Line("Narrator", "“Which boat?”", attribution="unknown"),
    Line("Narrator", "Slack <b>water</b>", role="heading"),
    Line("Narrator", "The boat lay still."),
    Line("Narrator", "“Ahoy.”", attribution="unknown"),
)
HOSTED = {"Narrator": "v00", "Tom": "v03", "Ann": "v06"}


@pytest.fixture
def open_book(speech_service, open_window):
    def open_(lines=BOOK):
        desk = open_window()
        desk.wait(lambda: desk.studio.account.has_key)
        desk.press("Alt+B")
        desk.voices = desk.bench.workspaces.voices
        desk.script = desk.voices.script
        desk.draft = desk.script.draft
        desk.view = desk.script.manuscript
        desk.wait(desk.voices.main_pane.isEnabled)
        desk.voices.browser.set_language("en")
        desk.wait(lambda: desk.voices.browser.list.index_of("v06").isValid())
        if lines:
            desk.draft.open(Script("book", "The Grounds", lines, HOSTED))
        desk.wait(lambda: desk.script.progress.is_current)
        return desk

    return open_


def prose(lines):
    return "\n".join(" ".join(lines[at].text for at in span) for span in paragraphs_of(lines))


def press(desk, *keys):
    for key in keys:
        type_ = desk.qtbot.keyClicks if isinstance(key, str) else desk.qtbot.keyClick
        type_(desk.window.focusWidget(), key)


def test_an_edit_redoes_one_line_and_the_chapters_show_progress_and_price(open_book, speech_service):
    desk = open_book()
    chapters = desk.voices.book.chapters
    assert desk.view.toPlainText() == "Landfall\n“You’re late 🌊,” said Tom.\n“So I am.”\n“Which boat?”"
    assert [(row.name, row.warning) for row in chapters.rows] == [
        ("1 · Landfall", "2 to cast"),
        ("2 · Slack <b>water</b>", "1 to cast"),
    ]
    assert desk.script.speak_button.words == "Speak 5 lines"
    assert chapters.rows[0].progress == f"Under a minute · {desk.script.speak_button.cost}"
    assert not unnamed(desk.window)
    desk.click(desk.script.speak_button)
    desk.wait(lambda: chapters.rows[0].is_done)
    assert len(speech_service.tools.ledger) == 5
    desk.view.go_to(2, len("said "))
    press(desk, "old ")
    desk.wait(lambda: chapters.rows[0].progress.startswith("4 of 5 lines spoken"))
    assert desk.view.lines() == (*BOOK[:2], BOOK[2]._replace(text="said old Tom."), *BOOK[3:])
    desk.click(desk.script.speak_all_button)
    desk.wait(lambda: desk.script.speak_button.words == "Every line is spoken")
    said = [job.input["text"] for job in speech_service.tools.ledger[5:]]
    assert len(said) == 4 and "said old Tom." in said
    desk.view.undo()
    desk.wait(lambda: desk.script.progress.is_current)
    assert desk.view.lines() == BOOK and desk.script.progress.total.is_done
    desk.voices.speaker.hold()
    desk.view.go_to(4)
    desk.click(desk.script.play_button)
    desk.wait(lambda: desk.view.heard_place >= 5)
    assert desk.view.toPlainText().startswith("Slack") and chapters.currentRow() == 1


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["script", "find"])
def test_any_keys_keep_the_text_and_the_lines_alike_and_undo_brings_all_back(open_book, mode):
    desk = open_book()
    desk.voices.show_mode(mode)
    view = desk.script.view
    chance = random.Random(mode)
    keys = (KEY.Key_Return, KEY.Key_Backspace, KEY.Key_Delete, KEY.Key_Space, KEY.Key_A)
    edits = [lambda key=key: desk.qtbot.keyClick(view, key) for key in keys]
    edits += [view.cut, view.copy, view.paste, view.toggle_heading, view.undo]
    for _ in range(180):
        lines = view.lines()
        place = chance.randrange(len(lines))
        start = TextSpot(place, chance.choice([0, len(lines[place].text) // 2, len(lines[place].text)]))
        last = min(place + 1, len(lines) - 1)
        view.select(start, start if chance.random() < 0.7 else TextSpot(last, len(lines[last].text)))
        chance.choice(edits)()
        page = view.lines()[view.page.start : view.page.stop]
        assert view.toPlainText() == (prose(page) if view.in_prose else "\n".join(each.text for each in page))
        if view.in_prose:
            assert all(
                view.block_of(at).blockFormat().headingLevel() == (view.lines()[at].role == "heading")
                for at in view.page
            )
    while desk.draft.history.can_undo:
        desk.qtbot.keyClick(view, KEY.Key_Z, CTRL)
    assert view.lines() == BOOK
    QApplication.clipboard().clear()


def test_an_input_method_edits_only_the_line_that_it_is_in(open_book):
    desk = open_book()
    desk.view.go_to(2, 0)
    committed = QInputMethodEvent()
    committed.setCommitString("日本")
    for event in (QInputMethodEvent("に", []), QInputMethodEvent("にほん", []), committed):
        QApplication.sendEvent(desk.view, event)
    assert desk.view.lines() == (*BOOK[:2], BOOK[2]._replace(text="日本said Tom."), *BOOK[3:])
    assert desk.view.caret == (2, 2)


def test_quotes_are_cast_from_the_keyboard_across_chapters(open_book):
    desk = open_book()
    casting = desk.script.casting
    assert casting.count_button.text() == "3 quotes to cast"
    desk.press("Alt+Q")
    assert casting.question.text() == "Who says “So I am”? Perhaps Ann."
    press(desk, KEY.Key_Return, KEY.Key_Return)  # The second quote has no guess to confirm.
    assert desk.view.place == 4
    press(desk, "2")
    desk.qtbot.keyClick(casting.name, KEY.Key_Z, CTRL)
    press(desk, "1", "Pilot 2", KEY.Key_Return)
    cast = [(line.speaker, line.attribution) for line in desk.view.lines() if line.attribution]
    assert cast == [("Tom", "named"), ("Ann", "chosen"), ("Tom", "chosen"), ("Pilot 2", "chosen")]
    assert desk.view.hasFocus() and not casting.count_button.isVisible() and not desk.view.cards
    desk.view.select(TextSpot(6, 4), TextSpot(6, 8))
    desk.press("Alt+Shift+Q")
    press(desk, "an", KEY.Key_Return)
    assert desk.view.lines()[7] == Line("Ann", "boat", role="run_on", attribution="chosen")
    assert desk.view.toPlainText() == "Slack <b>water</b>\nThe boat lay still.\n“Ahoy.”"


def test_a_speaker_is_found_by_a_surname(open_book):
    desk = open_book((Line("Mr. Okafor", "“Cold.”", attribution="named"), BOOK[4]))
    desk.press("Alt+Q")
    press(desk, "okafor")
    assert desk.script.casting.confirm_button.text() == "Cast Mr. Okafor ↵"
    press(desk, " ")
    assert desk.script.casting.confirm_button.text() == "Add okafor ↵"


def test_the_example_is_saved_only_once_it_is_changed(open_book):
    open_book(lines=None)
    desk = open_book(lines=None)
    assert desk.run(desk.studio.scripts.all()) == []
    press(desk, "So. ")
    assert open_book(lines=None).draft.script.lines[0].text.startswith("So. By morning")


def test_pasted_prose_has_its_quotes_found(open_book):
    desk = open_book((Line("Narrator", ""),))
    mime = QMimeData()
    mime.setText("It rained.\n\n“Come in,” said Tom.")
    desk.view.insertFromMimeData(mime)
    assert [line.speaker for line in desk.view.lines()] == ["Narrator", "Tom", "Narrator"]
    assert desk.view.toPlainText() == "It rained.\n“Come in,” said Tom."


def test_the_menu_shows_the_price_of_the_whole_book_before_paying_it(open_book, speech_service):
    desk = open_book()
    [action] = [action for action in desk.window.actions() if action.text() == "Speak the &whole book"]
    action.trigger()
    desk.answer("Cancel")
    assert not speech_service.calls("media__generate")


@pytest.mark.slow
def test_an_early_export_offers_to_speak_the_rest_and_asks_before_paying(open_book, speech_service):
    desk = open_book()
    status_area = desk.script.status_area
    desk.script.player.export()
    desk.wait(lambda: status_area.message.text() == "8 lines must be spoken before you can export.")
    desk.click(status_area.offer_button)
    desk.wait(QApplication.activeModalWidget)
    desk.answer("Cancel")
    assert not speech_service.tools.ledger


def test_the_price_of_the_whole_book_has_a_row_of_its_own_in_either_view(open_book):
    desk = open_book()
    speak_all = desk.script.speak_all_button
    for mode, holder in (("script", desk.voices.book), ("find", desk.script), ("script", desk.voices.book)):
        desk.voices.show_mode(mode)
        desk.wait(speak_all.isVisible)
        assert holder.isAncestorOf(speak_all)
    desk.draft.open(Script("short", "Short", BOOK[:2], HOSTED))
    desk.voices.show_mode("find")
    desk.wait(lambda: desk.script.progress.is_current)
    assert not speak_all.isVisible()


def test_stop_ends_the_queueing_of_a_free_book(open_book):
    desk = open_book(lines=None)
    lines = tuple(Line("Narrator", f"The tide turned {number} times.") for number in range(900))
    desk.draft.open(Script("long", "Long", lines, {"Narrator": "john"}))
    desk.click(desk.script.speak_all_button)
    desk.click(desk.script.stop_button)
    desk.wait(lambda: not desk.script.progress.total.coming)
    desk.qtbot.wait(500)
    assert not desk.draft.takes.plan.coming() and len(desk.draft.takes.plan.unspoken().requests) > 800


def test_search_goes_through_the_whole_book(open_book):
    desk = open_book()
    search = desk.script.search
    desk.press("Ctrl+F")
    press(desk, "BOAT")
    assert (search.count.text(), desk.view.place) == ("1 of 2", 4)
    press(desk, KEY.Key_Return)
    assert (search.count.text(), desk.view.place, desk.voices.book.chapters.currentRow()) == ("2 of 2", 6, 1)
    desk.press("F3")
    assert desk.view.place == 4
    desk.press("Shift+F3")
    assert desk.view.place == 6
    search.box.setText("you're late 🌊,\" said")
    assert desk.view.textCursor().selectedText() == "You’re late 🌊,” said"
    search.box.setText("(.*")
    assert search.count.text() == "No match"
    press(desk, KEY.Key_Escape)
    assert desk.view.hasFocus()


@pytest.mark.slow
def test_a_heading_makes_a_chapter_and_the_details_and_voices_are_kept(open_book, tmp_path):
    desk = open_book()
    book = desk.voices.book
    desk.view.go_to(3)
    desk.press("Alt+G")
    desk.wait(lambda: [row.name for row in book.chapters.rows][1] == "2 · “So I am.”")
    assert book.author_button.text() == "Add an author and a cover"
    desk.draft.change(author="A")
    desk.wait(lambda: book.author_button.text() == "A · Add a cover")
    desk.qtbot.mouseClick(book.cover_button, Qt.MouseButton.LeftButton)
    dialog = desk.wait(QApplication.activeModalWidget)
    dialog.author.setText("A & <i>B</i>")
    (tmp_path / "cover.png").write_bytes(samples.picture())
    finish(desk.qtbot, dialog.use_file(tmp_path / "cover.png"))
    desk.answer("Save")
    desk.wait(lambda: not book.cover.image.isNull())
    desk.click(book.cast.rows[1].voice_button)
    picker = desk.wait(QApplication.activeModalWidget)
    desk.wait(lambda: picker.list.index_of("v06").isValid())
    picker.list.setCurrentIndex(picker.list.index_of("v06"))
    desk.answer("Use this voice")
    desk.wait(lambda: desk.draft.script.cast["Tom"] != HOSTED["Tom"] and desk.draft.is_planned)
    saved = desk.draft.script
    assert desk.draft.takes.plan.sayings[1].request.values["voice_id"] == saved.cast["Tom"]
    desk = open_book(lines=None)
    assert desk.draft.script == saved and saved.author == "A & <i>B</i>"


def test_marks_and_cards_of_other_parts_are_shown(open_book):
    desk = open_book()
    card = QLabel("Heard otherwise")
    desk.view.mark_sources.append(lambda place, _: [WordMark(5, 8, "A tip", "warning")] * (place == 2))
    desk.view.card_sources.append(lambda place: card if place == 2 else None)
    below = desk.view.rect_at(TextSpot(3, 0)).top()
    desk.view.go_to(2)
    assert [each.cursor.selectedText() for each in desk.view.extraSelections()] == ["Tom"]
    assert desk.view.tip_at(TextSpot(2, 6)) == "A tip"
    bottom = card.mapTo(desk.view.viewport(), card.rect().bottomLeft()).y()
    assert (
        card.isVisible()
        and desk.view.cursorRect().bottom() < bottom < desk.view.rect_at(TextSpot(3, 0)).top()
    )
    desk.view.go_to(0)
    assert not card.isVisible() and desk.view.rect_at(TextSpot(3, 0)).top() == below


@pytest.mark.slow
def test_a_dropped_book_opens_as_a_manuscript_and_no_view_holds_all_of_it(open_book, tmp_path):
    path = tmp_path / "Long.txt"
    path.write_text("\n\n".join(f"The tide turned, and turned {number} times." for number in range(900)))
    desk = open_book()
    desk.click(desk.voices.modes.buttons["find"])
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    drop(desk.window, mime)
    desk.wait(desk.view.isVisible)
    assert [row.name for row in desk.voices.book.chapters.rows] == ["Part 1", "Part 2", "Part 3"]
    desk.press("Alt+PgDown")
    desk.click(desk.voices.modes.buttons["find"])
    assert desk.script.rows.page == desk.view.page == range(PAGE_LINES, 2 * PAGE_LINES)
    assert desk.script.rows.document().blockCount() == PAGE_LINES
