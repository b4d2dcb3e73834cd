"""How long the window stalls on the waveform and in Subtitles, with an hour of speech and 1,000 cuts."""

import asyncio

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from benchmarks.edit_window import beside_idle, edited_hour
from benchmarks.harness import in_window
from benchmarks.library_probe import until
from benchmarks.viewer import longest_stall, recording
from mediastudio.folders import DataFolder
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.cues import USUAL_LAYOUT
from mediastudio.transcripts.translations import TimedText, with_translated_cues
from tests.support.sound import SoundServer

FRAME_SECONDS = 0.016
DRAGS = 5
PLAYED_SECONDS = 4  # At each of three places, at double speed.


async def zooming(view):
    """From the whole hour down to single words and back, and then along at each of three scales."""
    view.show_all()
    for factor in [1.25] * 40 + [0.8] * 40:
        view.zoom(factor, about=1800)
        await asyncio.sleep(FRAME_SECONDS)
    for seconds in (1200, 120, 6):
        view.show_closely(600, 600 + seconds, margin=0)
        for _ in range(30):
            view.pan(seconds / 20)
            await asyncio.sleep(FRAME_SECONDS)


async def drag(lane, seconds, pixels):
    x = lane.x_of(seconds)
    QTest.mousePress(lane, Qt.MouseButton.LeftButton, pos=QPoint(x, 16))
    for step in range(1, pixels + 1):
        QTest.mouseMove(lane, QPoint(x + step, 16))
        await asyncio.sleep(FRAME_SECONDS)
    QTest.mouseRelease(lane, Qt.MouseButton.LeftButton, pos=QPoint(x + pixels, 16))
    await asyncio.sleep(1)  # The autosave runs.


async def dragging_cuts(viewer):
    for cut in viewer.draft.transcript.edit.cuts[500 : 500 + DRAGS]:
        viewer.trimmer.trim(cut)
        await drag(viewer.playback.waveform, cut.end, 30)
        assert cut not in viewer.draft.transcript.edit.cuts, "The cut's edge did not move."


async def entering_subtitles(workspace):
    await asyncio.sleep(0.05)
    workspace.viewer.set_mode("subtitles")
    await until(lambda: workspace.subtitles.listing.cue)
    await asyncio.sleep(0.5)


async def changing_cues(viewer, mode):
    for row in range(300, 300 + 10 * DRAGS, 10):
        mode.actions.go_to(row)
        cue = mode.listing.cue
        mode.lane.view.show_closely(cue.start, cue.end, margin=5)
        await drag(mode.lane, (cue.start + cue.end) / 2, 30)
        mode.actions.set_text(f"{cue.text} indeed")
        mode.actions.split()
        await viewer.corrections.queue.emptied()
        assert mode.listing.cue.start > cue.start, "The cue did not move."


async def following(viewer):
    playback = viewer.playback
    playback.player.set_speed(2)
    for seconds in (0, 1800, 3500):
        playback.seek(seconds)
        playback.player.play()
        await asyncio.sleep(PLAYED_SECONDS)
        assert playback.view.shows(playback.position), "The waveform did not follow."
        assert playback.position > seconds + PLAYED_SECONDS, "It did not play."
    playback.player.pause()


def window_stalls(scratch):
    """Returns a `Result` for each activity. The baseline is the same window with nothing to do."""
    scratch.mkdir()
    sound = recording(scratch / "talk.mp3", hours=1)
    talk = edited_hour()
    # Other line lengths leave the window to cut its own cues, and to match the translation's to them.
    others = cue_list(talk, USUAL_LAYOUT._replace(line_length=37))
    talk = with_translated_cues(talk, "fr", [TimedText(cue.start, cue.end, cue.text) for cue in others])

    async def measure(bench):
        run = bench.link.run
        studio = bench.link.studio
        asset = await run(studio.assets.import_file(sound))
        listed = (await run(studio.transcripts.add(asset, talk, "Test"))).listed
        workspace = bench.workspaces.show_transcripts()
        workspace.open(listed.id)
        viewer = workspace.viewer
        await until(lambda: viewer.draft.listed and viewer.playback.peaks.level(0, 60))
        stalls = {"entering Subtitles": await longest_stall(entering_subtitles(workspace))}
        stalls["zooming"] = await longest_stall(zooming(viewer.playback.view))
        stalls["changing cues"] = await longest_stall(changing_cues(viewer, workspace.subtitles))
        stalls["following cues"] = await longest_stall(following(viewer))
        viewer.set_mode("cut")
        while workspace.cut.survey.levels is None:  # The side panel first listens through the hour.
            await asyncio.sleep(0.1)
        stalls["dragging a cut's edge"] = await longest_stall(dragging_cuts(viewer))
        return await beside_idle(bench, stalls)

    with SoundServer():
        return in_window(DataFolder(scratch / "data"), measure)
