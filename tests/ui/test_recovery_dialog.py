import asyncio

from PySide6.QtWidgets import QWidget

from mediastudio.ui.shell.recovery_dialog import RecoveryDialog
from tests.store.test_recovery import fill, listed
from tests.support.window import PATIENCE, finish


def off_the_window(qtbot, work):
    return finish(qtbot, asyncio.to_thread(asyncio.run, work))


def test_it_leads_from_a_lost_database_to_the_open_library(qtbot, loop, folder, tmp_path):
    off_the_window(qtbot, fill(folder))
    folder.database.write_bytes(b"")
    qtbot.addWidget(parent := QWidget())
    dialog = RecoveryDialog(parent, folder, "The database is empty.")
    dialog.open()
    assert "snapshot of" in dialog.plan.text() and not dialog.open_button.isVisible()

    (tmp_path / "wrong.zip").write_bytes(b"Not a backup")
    finish(qtbot, dialog.recover(tmp_path / "wrong.zip"))
    assert "wrong.zip is not a Media Studio backup" in dialog.failure.text()

    dialog.recover_button.click()
    qtbot.waitUntil(dialog.open_button.isVisible, timeout=PATIENCE)
    with qtbot.waitSignal(dialog.accepted):
        dialog.open_button.click()
    assert off_the_window(qtbot, listed(folder)) == ["large.png", "note.txt"]
