"""Enter presses the button that has the focus, and otherwise the dialog's default."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog

from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.dialogs import fill_dialog

pytestmark = pytest.mark.fast


def test_enter_presses_the_focused_button_and_a_choice_passes_it_on(qtbot):
    pressed = []
    qtbot.addWidget(dialog := QDialog())
    chips = Chips({"square": "1:1"}, lambda: pressed.append("chip"))
    cancel = button("Cancel", lambda: pressed.append("cancel"))
    export = button("Export", lambda: pressed.append("export"))
    export.setDefault(True)
    fill_dialog(dialog, "Export", chips, cancel, export)
    dialog.show()
    qtbot.keyClick(cancel, Qt.Key.Key_Return)
    qtbot.keyClick(chips.buttons["square"], Qt.Key.Key_Return)
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_Return, Qt.KeyboardModifier.NoModifier, "", True)
    QApplication.sendEvent(cancel, held)
    assert pressed == ["cancel", "export"]
