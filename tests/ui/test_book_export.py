import pysubs2
import pytest
from PySide6.QtWidgets import QApplication

from mediastudio.ui.voices.book_details import BookDetailsDialog
from mediastudio.ui.voices.export_report_dialog import ExportReportDialog
from mediastudio.voices.script import Line, Script
from tests.support import samples
from tests.support.books import metered, outside_acx
from tests.support.ffmpeg import ffprobe
from tests.support.window import unnamed

LINES = (
    Line("Narrator", "Landfall", role="heading"),
    Line("Keeper", "You are late."),
    Line("Narrator", "Slack water", role="heading"),
    Line("Narrator", "Nobody came."),
)


def modal(desk, kind):
    desk.wait(lambda: isinstance(QApplication.activeModalWidget(), kind))
    return QApplication.activeModalWidget()


@pytest.fixture
def desk(open_window):
    """A window with a spoken book of two chapters."""
    desk = open_window()
    desk.press("Ctrl+3")
    desk.script = desk.bench.workspaces.voices.script
    draft = desk.script.draft
    desk.wait(lambda: desk.bench.workspaces.voices.main_pane.isEnabled() and draft.is_planned)
    cover = desk.run(desk.studio.assets.import_bytes(samples.picture(), "cover.png"))
    cast = {"Narrator": "john", "Keeper": "john"}
    draft.open(Script("book", "The Northern Grounds", LINES, cast, cover=cover.id))
    desk.wait(lambda: draft.is_planned)
    desk.run(desk.studio.speech_jobs.speak(draft.takes.plan.unspoken()))
    desk.wait(lambda: all(draft.takes.plan.takes(place) for place in range(len(LINES))))
    return desk


def open_export(desk, folder):
    desk.script.player.export()
    dialog = desk.wait(QApplication.activeModalWidget)
    dialog.folder.edit.setText(str(folder))
    return dialog


@pytest.mark.slow
def test_a_book_is_exported_as_an_m4b_and_for_acx_with_a_report(desk, tmp_path):
    dialog = open_export(desk, tmp_path)
    assert dialog.kinds.value == "m4b" and not dialog.format.isVisible() and not unnamed(dialog)
    desk.click(dialog.details_button)
    details = modal(desk, BookDetailsDialog)
    details.title.setText("Grounds")
    details.author.setText("Zoë Brandt")
    desk.answer("Save")
    desk.wait(lambda: dialog.author.text() == "Zoë Brandt" == desk.script.draft.script.author)
    dialog.subtitles.setCurrentText("SRT, no names")
    desk.answer("Export")
    assert modal(desk, ExportReportDialog).table.item(0, 0).text() == "Grounds.m4b"
    desk.answer("Close")
    assert ffprobe(tmp_path / "Grounds.m4b", "-show_format")["format"]["tags"]["artist"] == "Zoë Brandt"
    assert [cue.plaintext for cue in pysubs2.load(tmp_path / "Grounds.srt")] == [line.text for line in LINES]

    dialog = open_export(desk, tmp_path)
    desk.click(dialog.kinds.buttons["acx"])
    desk.answer("Export")
    report = modal(desk, ExportReportDialog)
    files = sorted((tmp_path / "Grounds").iterdir())
    assert [report.table.item(number, 0).text() for number in range(2)] == [file.name for file in files]
    assert [outside_acx(metered(file)) for file in files] == [[], []]
    assert report.verdict.text() == "Both files are within ACX's limits."
    assert "synthetic voices" in report.notes.text() and not unnamed(report)
    desk.answer("Close")
    assert desk.script.status_area.offer_button.text() == "Show the report"
