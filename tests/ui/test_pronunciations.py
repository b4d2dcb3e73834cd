import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from mediastudio.voices.script import Line, Script
from mediastudio.voices.script_editing import TextSpot
from tests.support.window import unnamed

LINES = (Line("Narrator", "Scalloway was lit in 1908."), Line("Narrator", "So was Scalloway, in 1908."))


@pytest.fixture
def desk(open_window):
    desk = open_window()
    desk.press("Ctrl+3")
    voices = desk.bench.workspaces.voices
    desk.wait(voices.main_pane.isEnabled)
    desk.script = voices.show_manuscript()
    desk.script.draft.open(Script("s", "Lamp", LINES, {"Narrator": "en_US-john-medium"}))
    desk.wait(lambda: desk.script.draft.is_planned)
    desk.heard = []
    voices.speaker.play = lambda name, cue: desk.heard.append(cue.source)
    return desk


def readings(desk):
    desk.wait(lambda: not QApplication.activeModalWidget())
    desk.qtbot.wait(50)
    desk.wait(lambda: desk.script.draft.is_planned)
    return [saying.reads_as for saying in desk.script.draft.takes.plan.sayings]


def say_it_as(desk, offset):
    desk.script.view.show_script(TextSpot(0, offset))
    desk.script.menus.offer_all(desk.script.view.mapToGlobal(desk.script.view.rect().center()))
    desk.pick_from_menu("Say it as…")
    return desk.wait(QApplication.activeModalWidget)


@pytest.mark.slow
def test_a_reading_is_shown_and_overruled_for_one_line_or_everywhere(desk):
    assert desk.script.manuscript.tip_at(TextSpot(0, 22)) == "Said as “nineteen oh eight”"
    dialog = say_it_as(desk, 22)
    assert dialog.said.text() == "nineteen oh eight" and not unnamed(dialog)
    desk.qtbot.keyClicks(dialog.said, "the year eight")
    desk.qtbot.keyClick(dialog.said, Qt.Key.Key_Return)
    assert readings(desk) == [
        "Scalloway was lit in the year eight.",
        "So was Scalloway, in nineteen oh eight.",
    ]

    dialog = say_it_as(desk, 3)
    desk.qtbot.keyClicks(dialog.said, "Skalowa")
    desk.click(dialog.scope.buttons["everywhere"])
    desk.answer("Save")
    assert readings(desk) == ["Skalowa was lit in the year eight.", "So was Skalowa, in nineteen oh eight."]

    say_it_as(desk, 22)
    desk.answer("Remove")
    assert readings(desk)[0] == "Skalowa was lit in nineteen oh eight."


@pytest.mark.slow
def test_a_pronunciation_is_heard_as_it_is_typed_with_no_job(desk):
    desk.click(desk.script.pronunciations_button)
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.qtbot.keyClicks(dialog.words, "Scalloway")
    desk.answer("Save")
    desk.wait(lambda: "needs both" in dialog.fault.text())
    desk.qtbot.keyClicks(dialog.words, " = Skalowa")
    [sound] = desk.wait(lambda: desk.heard)
    assert sound.stat().st_size > 10_000 and dialog.preview.remark.text() == "Said by John, for free."
    desk.answer("Save")
    assert readings(desk)[0] == "Skalowa was lit in nineteen oh eight."
    assert not desk.run(desk.studio.jobs.listing())
