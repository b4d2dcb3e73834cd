"""Opening and following a three-hour transcript in a real window."""

import asyncio
import statistics
import time

import av
import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTextEdit

from benchmarks.harness import Result, in_window, painted_milliseconds
from benchmarks.library_probe import until
from mediastudio.folders import DataFolder
from mediastudio.transcripts.exporting import as_text
from tests.support import samples
from tests.support.sound import SoundServer
from tests.support.transcripts import long_talk

HOURS = 3
ROUNDS = 5
PLAYED_SECONDS = 12  # At each of three places, at double speed.


def recording(target, hours=HOURS):
    """One minute is encoded, and its packets repeated."""
    minute = target.with_name("minute.mp3")
    minute.write_bytes(samples.babble(60, 0.5, 16_000, "MP3"))
    with av.open(str(minute)) as source, av.open(str(target), "w") as whole:
        track = whole.add_stream_from_template(source.streams.audio[0])
        packets = [(bytes(p), p.duration, p.time_base) for p in source.demux(audio=0) if p.size]
        at = 0
        while at * packets[0][2] < hours * 3600:
            for content, duration, time_base in packets:
                packet = av.Packet(content)
                packet.stream = track
                packet.time_base = time_base
                packet.pts = at
                packet.dts = at
                whole.mux(packet)
                at += duration
    return target


async def longest_stall(work):
    """The longest that a 5 ms timer was kept waiting, in milliseconds."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    await work
    timer.stop()
    return float(np.diff(ticks).max()) * 1000


async def opening(bench, transcript_id):
    began = time.perf_counter()
    workspace = bench.workspaces.show_transcripts()
    workspace.open(transcript_id)
    await until(lambda: (listed := workspace.viewer.draft.listed) and listed.id == transcript_id)
    painted_milliseconds(workspace.viewer.view.viewport().update)
    return (time.perf_counter() - began) * 1000


async def following(viewer):
    viewer.playback.player.set_speed(2)
    for part in (0, 0.5, 0.98):
        viewer.go_to(word := round(part * len(viewer.draft.transcript.words)))
        viewer.playback.player.play()
        await asyncio.sleep(PLAYED_SECONDS)
        assert viewer.view.highlights.current > word + 4 * PLAYED_SECONDS, "The current word did not follow."


async def correcting(viewer):
    for word in range(100, 105):
        viewer.corrections.retype(word, word + 1, "Stornoway")
        await asyncio.sleep(2)


def plain_editor(text):
    editor = QTextEdit()
    editor.resize(790, 700)
    editor.show()
    taken = painted_milliseconds(lambda: (editor.setPlainText(text), editor.document().size()))
    editor.close()
    return taken


def run(scratch):
    scratch.mkdir()
    sound = recording(scratch / "talk.mp3")
    talk = long_talk(HOURS)

    async def measure(bench):
        run = bench.link.run
        studio = bench.link.studio
        asset = await run(studio.assets.import_file(sound))
        ids = [(await run(studio.transcripts.add(asset, talk, "Test"))).listed.id for _ in range(2)]
        await asyncio.sleep(3)
        idle = await longest_stall(asyncio.sleep(3 * PLAYED_SECONDS))
        first = await opening(bench, ids[0])
        viewer = bench.workspaces.transcripts.viewer
        await until(lambda: viewer.playback.player.duration)
        followed = await longest_stall(following(viewer))  # While its waveform is first worked out.
        corrected = await longest_stall(correcting(viewer))
        viewer.playback.player.pause()
        later = statistics.median([await opening(bench, ids[(n + 1) % 2]) for n in range(ROUNDS)])
        editor = plain_editor(as_text(talk))
        await bench.stop()
        return [
            Result("three hours, first opening", first, editor, "ms", 1000),
            Result("three hours, later openings", later, editor, "ms", 1000),
            Result("longest stall, following", followed, idle, "ms", 50),
            Result("longest stall, correcting", corrected, idle, "ms", 50),
        ]

    with SoundServer():
        return in_window(DataFolder(scratch / "data"), measure)
