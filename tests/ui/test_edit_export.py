import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from tests.support.edits import heard_in, sound_recording, video_recording, without
from tests.support.ffmpeg import pictures_of
from tests.support.transcripts_workspace import opened


def opened_on(desk, recording, transcript):
    return opened(desk, transcript, recording.read_bytes(), recording.name)


def news_of(desk, viewer):
    return desk.wait(lambda: viewer.lasting_status_area.message.text())


def clip_dialog(desk, viewer, words):
    viewer.view.select(words)
    viewer.selection_actions.clip()
    dialog = desk.wait(QApplication.activeModalWidget)
    desk.wait(lambda: dialog.preview.player.timeline)
    return dialog


class TestExportingTheEdit:
    def test_it_goes_to_a_folder_with_its_subtitles_and_replaces_nothing(self, open_window, tmp_path):
        desk = open_window()
        workspace, viewer = opened_on(desk, sound_recording(tmp_path), without(2))
        (tmp_path / "final.srt").write_text("Mine")
        viewer.set_mode("cut")
        desk.click(workspace.cut.panel.export_button)
        dialog = desk.wait(QApplication.activeModalWidget)
        desk.wait(lambda: dialog.summary.text() == "It lasts 0:05, with 1 cut.")
        dialog.destination.folder.edit.setText(str(tmp_path))
        dialog.destination.name.setText("final.flac")
        dialog.subtitles.setCurrentText("Beside it, as SRT")
        desk.answer("Export")

        assert news_of(desk, viewer) == f"Saved {tmp_path / 'final-2.flac'}, with final-2.srt."
        assert heard_in(tmp_path / "final-2.flac") == "Low tide, comes at noon."
        assert "Low tide, comes" in (tmp_path / "final-2.srt").read_text()
        assert (tmp_path / "final.srt").read_text() == "Mine"

    def test_it_goes_into_the_library(self, open_window, tmp_path):
        desk = open_window()
        workspace, viewer = opened_on(desk, video_recording(tmp_path), without(2))
        workspace.export_edit()
        desk.wait(QApplication.activeModalWidget)
        desk.answer("Add to the library")
        assert news_of(desk, viewer) == "talk-edit.mp4 is in the library."

    def test_with_everything_cut_it_says_so_and_offers_no_export(self, open_window, tmp_path):
        desk = open_window()
        workspace, _viewer = opened_on(desk, sound_recording(tmp_path), without(*range(6)))
        workspace.export_edit()
        destination = desk.wait(QApplication.activeModalWidget).destination
        desk.wait(lambda: destination.problem.text().startswith("Everything is cut"))
        assert not destination.export_button.isEnabled()
        desk.answer("Cancel")


class TestMakingAClip:
    def test_the_shape_and_the_point_in_view_are_seen_before_anything_renders(self, open_window, tmp_path):
        desk = open_window()
        _, viewer = opened_on(desk, video_recording(tmp_path), without(2))
        dialog = clip_dialog(desk, viewer, range(1, 4))
        player = dialog.preview.player
        assert player.timeline.size == (192, 108) and player.duration == pytest.approx(2)
        assert [caption.text for caption in player.timeline.captions] == ["tide, comes"]

        desk.click(dialog.shapes.buttons["9:16"])
        picker = dialog.focus_picker
        desk.qtbot.mouseClick(picker, Qt.MouseButton.LeftButton, pos=QPoint(1, picker.height() // 2))
        desk.click(dialog.captions.looks.tiles["highlight"])
        desk.wait(lambda: player.timeline.caption_style.look == "highlight")
        assert player.timeline.size == (108, 192) and player.timeline.pictures[0].focus[0] == 0
        assert desk.run(desk.studio.jobs.listing()) == []

        dialog.destination.folder.edit.setText(str(tmp_path))
        desk.qtbot.keyClick(dialog.shapes.buttons["9:16"], Qt.Key.Key_Return)
        assert news_of(desk, viewer) == f"Saved {tmp_path / 'talk-clip.mp4'}."
        top = pictures_of(tmp_path / "talk-clip.mp4")[:, :60]
        assert top.shape[2] == 108 and top[..., 0].mean() > 200
        assert [job.task for job in desk.run(desk.studio.jobs.listing())] == ["render-edit"]

    def test_a_sound_is_an_audiogram_unless_only_the_sound_is_wanted(self, open_window, tmp_path):
        desk = open_window()
        _, viewer = opened_on(desk, sound_recording(tmp_path), without(2))
        dialog = clip_dialog(desk, viewer, range(1, 4))
        player = dialog.preview.player
        assert player.timeline.size == (1080, 1080)
        assert player.timeline.overlays[0].spans == ((1, 2), (3, 4))

        desk.click(dialog.shapes.buttons[""])
        desk.wait(lambda: not player.timeline.pictures)
        desk.answer("Add to the library")
        assert news_of(desk, viewer) == "talk-clip.mp3 is in the library."
