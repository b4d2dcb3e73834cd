"""Selecting a transcript's words with the keyboard."""

from PySide6.QtCore import Qt

from tests.support.transcripts import spoken
from tests.support.transcripts_workspace import opened, type_key

SHIFT = Qt.KeyboardModifier.ShiftModifier
CONTROL = Qt.KeyboardModifier.ControlModifier


def test_home_and_end_stay_in_the_paragraph_unless_control_is_held(open_window):
    desk = open_window()
    _, viewer = opened(desk, spoken("Good day.", "And to you.", "Sit down."))
    viewer.view.setFocus()
    viewer.go_to(3)
    for key, held, selected in [
        (Qt.Key.Key_End, SHIFT, range(3, 5)),
        (Qt.Key.Key_Home, SHIFT, range(2, 4)),
        (Qt.Key.Key_End, SHIFT | CONTROL, range(3, 7)),
        (Qt.Key.Key_Home, SHIFT | CONTROL, range(4)),
    ]:
        type_key(desk, key, held)
        assert viewer.view.highlights.selected == selected
