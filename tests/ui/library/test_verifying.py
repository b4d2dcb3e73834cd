"""Damage in the Library, and the copies that a drag carries."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from mediastudio.ui.library.grid_tile import second_line
from mediastudio.ui.widgets import drag_files
from mediastudio.ui.widgets.dragging import sources_in
from tests.library.helpers import LARGE, SMALL
from tests.library.test_copies import copied, overwrite
from tests.library.test_damage import execute, harm


def test_verifying_names_damage_and_recovers_what_is_unlisted(shelves, folder):
    shelves.add(**{"lost.png": SMALL, "cut.png": LARGE})
    shelves.library.backups.verify()
    shelves.says("Checked 2 assets: nothing is damaged or missing.")

    harm(folder, LARGE, "cut")
    execute(folder, "DELETE FROM assets WHERE filename = 'lost.png'")
    shelves.library.backups.verify()
    report = shelves.wait(QApplication.activeModalWidget)
    assert report.names.toPlainText() == "Damaged: cut.png"
    assert not shelves.library.status_area.message.isVisible()  # The first check's verdict has gone.
    shelves.desk.click(report.recover_button)
    shelves.says("Recovered 1 unlisted file")
    shelves.wait(lambda: "Its file is damaged" in [tile and second_line(tile) for tile in shelves.tiles()])


def test_the_preview_says_how_to_mend_and_shows_the_mended_file(shelves, folder):
    shelves.add(**{"cut.png": LARGE})
    harm(folder, LARGE, "cut")
    shelves.click(0)
    preview = shelves.detail.preview
    shelves.wait(lambda: "Import the original" in preview.empty.words.text())
    shelves.wait(lambda: any(asset.damage for asset in shelves.detail.details.assets))
    shelves.add(**{"cut.png": LARGE})
    shelves.wait(lambda: preview.currentWidget() is preview.picture)


def test_a_large_file_is_copied_only_for_a_drag_to_another_program(shelves, folder, monkeypatch):
    monkeypatch.setattr(drag_files, "AHEAD_BYTES", 0)
    monkeypatch.setattr(drag_files, "WAITING_BYTES", 0)
    asset = shelves.add(**{"large.png": LARGE})
    shelves.click(0)
    shelves.wait(lambda: shelves.detail.preview.currentWidget() is shelves.detail.preview.picture)
    mime = shelves.wait(shelves.library.mime)
    assert sources_in(mime) == [asset.id] and copied(folder) == []
    mime.on_dropped_elsewhere()
    [url] = shelves.wait(lambda: shelves.library.mime().urls())
    assert Path(url.toLocalFile()).read_bytes() == LARGE


def test_a_copy_that_its_receiver_changed_is_not_dragged_again(shelves):
    shelves.add(**{"large.png": LARGE})
    shelves.click(0)
    for _ in range(2):
        [url] = shelves.wait(shelves.library.mime).urls()
        assert Path(url.toLocalFile()).read_bytes() == LARGE
        overwrite(Path(url.toLocalFile()))
