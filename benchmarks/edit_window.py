"""How long the window stalls while an hour of speech with 1,000 cuts is being edited."""

import asyncio
import random

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.harness import Result, in_window
from benchmarks.library_probe import until
from benchmarks.viewer import longest_stall, recording
from mediastudio.folders import DataFolder
from mediastudio.timeline.model import Chapter
from mediastudio.transcripts import cutting
from mediastudio.transcripts.edit import Cut, Proposal
from tests.support.sound import SoundServer
from tests.support.transcripts import long_talk

WORD_CUTS = 800
PAUSE_CUTS = 200
PROPOSALS = 100
PRESSES = 20
PLAYED_SECONDS = 6  # At each of three places, at double speed.
TARGET_MILLISECONDS = 50


def edited_hour():
    """The cuts are at seeded places, and none touches another."""
    talk = long_talk(1)
    words = talk.words
    places = random.Random(1).sample(range(8, len(words) - 8, 8), WORD_CUTS + PAUSE_CUTS + PROPOSALS)

    def of_words(place):
        return cutting.cut_of(words, range(place, place + 2), words[place].start, words[place + 1].end)

    def of_pause(place):
        silence = words[place].end, words[place + 1].start
        return Cut(silence[0] + 0.01, silence[1] - 0.01, "pause", *silence)

    cuts = [*map(of_words, places[:WORD_CUTS]), *map(of_pause, places[WORD_CUTS:-PROPOSALS])]
    proposals = [Proposal(str(place), of_words(place), "Editor", "an aside") for place in places[-PROPOSALS:]]
    chapters = tuple(Chapter(word.start, "A chapter") for word in words[::500])
    talk = cutting.with_proposals(cutting.with_cuts(talk, cuts), proposals)
    return cutting.with_edit(talk, chapters=chapters, longest_pause=1.0)


async def pressing(viewer, key, modifier=Qt.KeyboardModifier.NoModifier):
    """Presses come quickly at first, and then slowly enough for the autosave to run between them."""
    for number in range(PRESSES):
        QTest.keyClick(viewer.view, key, modifier)
        await asyncio.sleep(0.1 if number < PRESSES - 4 else 1.2)
    await viewer.corrections.queue.emptied()


async def scrolling(viewer):
    bar = viewer.view.verticalScrollBar()
    for number in range(200):
        bar.setValue(bar.value() + 78 if number % 10 else bar.maximum() * number // 200)
        await asyncio.sleep(0.02)


async def following(viewer):
    viewer.playback.player.set_speed(2)
    for part in (0, 0.5, 0.98):
        viewer.go_to(word := round(part * len(viewer.draft.transcript.words)))
        viewer.playback.player.play()
        await asyncio.sleep(PLAYED_SECONDS)
        assert viewer.view.highlights.current > word + 2 * PLAYED_SECONDS, "The current word did not follow."
    viewer.playback.player.pause()


async def entering_cut(workspace):
    """It ends once the side panel has listened through the hour."""
    await asyncio.sleep(0.05)
    workspace.viewer.set_mode("cut")
    while workspace.cut.survey.levels is None:
        assert not workspace.cut.survey.problem, workspace.cut.survey.problem
        await asyncio.sleep(0.1)


async def beside_idle(bench, stalls):
    idle = await longest_stall(asyncio.sleep(10))
    await bench.stop()
    return [
        Result(f"1,000 cuts, longest stall, {activity}", stall, idle, "ms", TARGET_MILLISECONDS)
        for activity, stall in stalls.items()
    ]


def window_stalls(scratch):
    """Returns a `Result` for each activity. The baseline is the same window with nothing to do."""
    scratch.mkdir()
    sound = recording(scratch / "talk.mp3", hours=1)
    talk = edited_hour()

    async def measure(bench):
        run = bench.link.run
        studio = bench.link.studio
        asset = await run(studio.assets.import_file(sound))
        opened = await run(studio.transcripts.add(asset, talk, "Test"))
        workspace = bench.workspaces.show_transcripts()
        workspace.open(opened.listed.id)
        viewer = workspace.viewer
        await until(lambda: viewer.draft.listed and viewer.playback.player.duration)
        stalls = {"entering Cut": await longest_stall(entering_cut(workspace))}
        viewer.go_to(len(talk.words) // 16 * 8 + 4)  # No cut is there, so Delete restores none.
        stalls["cutting"] = await longest_stall(pressing(viewer, Qt.Key.Key_Delete))
        assert len(viewer.draft.transcript.edit.cuts) == len(talk.edit.cuts) + PRESSES, "A cut was lost."
        undoing = pressing(viewer, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        stalls["undoing"] = await longest_stall(undoing)
        assert len(viewer.draft.transcript.edit.cuts) == len(talk.edit.cuts), "An undo was lost."
        stalls["scrolling"] = await longest_stall(scrolling(viewer))
        stalls["following"] = await longest_stall(following(viewer))
        return await beside_idle(bench, stalls)

    with SoundServer():
        return in_window(DataFolder(scratch / "data"), measure)
