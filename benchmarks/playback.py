"""Playing 1080p across cuts in a real window, heard at a PulseAudio null sink.

The baseline is Qt's own media player, in a view of the same size, on one of the files without any cuts.
"""

import asyncio
import itertools
import random
import statistics
import subprocess
import time
from dataclasses import replace

import numpy as np
import soundfile
from PySide6.QtCore import QEvent, QLoggingCategory, QObject, QSizeF, QUrl
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from benchmarks.harness import Result, in_window
from benchmarks.library_probe import until
from benchmarks.viewer import longest_stall
from mediastudio.folders import DataFolder
from mediastudio.timeline.model import Caption, CaptionStyle, CaptionWord, PictureClip, SoundClip, Timeline
from mediastudio.timeline.sources import timeline_of
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.video import VideoView
from tests.support import samples
from tests.support.sound import RATE, Ear, SoundServer

FPS = 30
SOURCE_SECONDS = 60
PLAYED_SECONDS = 30
VIEW = (1408, 792)
SEEKS = 15
WORDS = ("the", "tide", "had", "turned", "before", "anyone", "thought", "to", "look", "for", "a", "boat")


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def footage(target, hue):
    """H.264 at 8 Mb/s with grain, and with a key frame every five seconds. Ten seconds are repeated."""
    short = target.with_stem("short")
    picture = f"testsrc2=s=1920x1080:r={FPS}:d=10,hue=h={hue},noise=alls=12:allf=t"
    encoder = ["-c:v", "libx264", "-preset", "veryfast", "-b:v", "8M", "-g", 5 * FPS, "-colorspace", "bt709"]
    ffmpeg("-f", "lavfi", "-i", picture, *encoder, short)
    sound = ["-f", "lavfi", "-i", f"sine={300 + hue}:r={RATE}"]
    ffmpeg("-stream_loop", -1, "-i", short, *sound, "-c:v", "copy", "-t", SOURCE_SECONDS, target)
    return target


def photograph(target, hue):
    ffmpeg("-f", "lavfi", "-i", f"testsrc2=s=4000x3000,hue=h={hue},noise=alls=12", "-frames:v", 1, target)
    return target


def edited(clips):
    """A timeline of these clips, each video with its own sound."""
    starts = itertools.accumulate((clip.duration for clip in clips), initial=0)
    sounds = [
        SoundClip(clip.source, at=at, duration=clip.duration, start=clip.start, fade_in=0.01, fade_out=0.01)
        for clip, at in zip(clips, starts, strict=False)
        if clip.source.suffix == ".mp4"
    ]
    return Timeline(pictures=tuple(clips), sounds=tuple(sounds), fps=FPS)


def captioned(timeline):
    """A new caption every three seconds, whose marked word moves three times a second."""
    captions = []
    for start in range(0, round(timeline.duration), 3):
        texts = random.Random(start).sample(WORDS, 9)
        words = [CaptionWord(start + n / 3, start + (n + 1) / 3, text) for n, text in enumerate(texts)]
        captions.append(Caption(start, start + 3, " ".join(texts), tuple(words)))
    return replace(timeline, captions=tuple(captions), caption_style=CaptionStyle(look="highlight"))


def cuts_between_files(videos):
    """Every two seconds, to anywhere in the other file."""
    dice = random.Random(1)
    starts = (dice.uniform(0, SOURCE_SECONDS - 2) for _ in range(PLAYED_SECONDS // 2))
    return edited([PictureClip(video, 2, start) for video, start in zip(itertools.cycle(videos), starts)])


def cuts_by_words(video):
    """About one a second, each taking out up to a second."""
    dice = random.Random(2)
    clips = []
    start = 0
    while sum(clip.duration for clip in clips) < PLAYED_SECONDS:
        clips.append(PictureClip(video, duration=dice.uniform(0.3, 1.7), start=start))
        start += clips[-1].duration + dice.uniform(0.1, 1)
    return captioned(edited(clips))


def film(videos, photographs, speech):
    """Moving stills and videos that dissolve into each other, with narration over ducked sound."""
    clips = []
    for number in range(PLAYED_SECONDS // 6):
        clips.append(PictureClip(photographs[number % 2], 3, motion="zoom_in", transition="dissolve"))
        clips.append(PictureClip(videos[number % 2], 3, start=7 * number, transition="dissolve"))
    music = SoundClip(videos[0], at=0, duration=PLAYED_SECONDS, duck_decibels=12)
    narration = [SoundClip(speech, at, duration=4, is_speech=True) for at in range(0, PLAYED_SECONDS, 6)]
    return captioned(Timeline(pictures=tuple(clips), sounds=(music, *narration), fps=FPS, loudness=-16))


class PaintLog(QObject):
    """Notes when a widget first paints each frame."""

    def __init__(self, widget, frame_number):
        super().__init__(widget)
        self.painted_at = {}
        self._frame_number = frame_number
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        # The first frame is on show before playing starts, and the last comes after it has ended.
        if event.type() == QEvent.Type.Paint and 0 < (number := self._frame_number()) < PLAYED_SECONDS * FPS:
            self.painted_at.setdefault(number, time.perf_counter())
        return False

    def dropped_percent(self):
        return 100 * (1 - len(self.painted_at) / (max(self.painted_at) - min(self.painted_at) + 1))

    def longest_stall(self):
        """The longest that a frame stayed on show beyond its own time, in milliseconds."""
        return (np.diff(list(self.painted_at.values())).max() - 1 / FPS) * 1000


async def played(timeline):
    """The paint log, the longest stall of the window's thread, and the time lost to gaps in the sound."""
    view = VideoView()
    view.resize(*VIEW)
    view.show()
    player = Player(view, view)
    player.set_timeline(timeline)
    await asyncio.sleep(2)
    log = PaintLog(view, lambda: view.frame.number if view.frame else 0)
    player.play_range(0, PLAYED_SECONDS)
    origins = []  # When it would have begun, had it always kept time.
    player.position_changed.connect(lambda seconds: origins.append((seconds, time.perf_counter() - seconds)))
    window_stall = await longest_stall(until_ended(player))
    assert not player.notice, player.notice
    moving = [origin for seconds, origin in origins if 0.1 < seconds < PLAYED_SECONDS - 0.1]
    player.close()
    view.close()
    return log, window_stall, abs(moving[-1] - moving[0]) * 1000


async def until_ended(player):
    ended = asyncio.Event()
    player.ended.connect(ended.set)
    await ended.wait()


async def played_by_qt(video):
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")
    from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer
    from PySide6.QtMultimediaWidgets import QGraphicsVideoItem

    view = QGraphicsView()
    view.setScene(QGraphicsScene(view))
    view.scene().addItem(item := QGraphicsVideoItem())
    item.setSize(QSizeF(*VIEW))
    view.resize(VIEW[0] + 4, VIEW[1] + 4)
    view.show()
    player = QMediaPlayer(view)
    player.setAudioOutput(QAudioOutput(view))
    player.setVideoOutput(item)
    player.setSource(QUrl.fromLocalFile(video))
    player.pause()
    await asyncio.sleep(2)

    def frame_number():
        return round(item.videoSink().videoFrame().startTime() * FPS / 1e6)

    log = PaintLog(view.viewport(), frame_number)
    player.play()
    window_stall = await longest_stall(asyncio.sleep(PLAYED_SECONDS))
    player.pause()
    seek = await median_seek(lambda seconds: player.setPosition(round(seconds * 1000)), frame_number)
    player.setSource(QUrl())
    view.close()
    return log, window_stall, seek


async def median_seek(seek, frame_number):
    """The milliseconds from a seek until its frame is there."""
    times = []
    for wanted in random.Random(3).sample(range(0, SOURCE_SECONDS * FPS, 7), SEEKS):
        began = time.perf_counter()
        seek(wanted / FPS)
        await until(lambda wanted=wanted: abs(frame_number() - wanted) <= 1)
        times.append((time.perf_counter() - began) * 1000)
        await asyncio.sleep(0.3)
    return statistics.median(times)


async def seeking(video):
    view = VideoView()
    view.resize(*VIEW)
    view.show()
    player = Player(view, view)
    player.set_timeline(timeline_of(video))
    await until(lambda: view.frame)
    taken = await median_seek(player.seek, lambda: view.frame.number)
    view.close()
    return taken


async def sound_offset(path):
    """The milliseconds between the player's reaching a beep, and the beep's reaching the speaker."""
    soundfile.write(path, np.concatenate([np.zeros(RATE), np.full(RATE // 4, 0.5)]), RATE)
    owner = QObject()
    player = Player(owner)
    player.set_timeline(timeline_of(path))
    began_at = []
    player.position_changed.connect(lambda seconds: began_at.append(time.perf_counter() - seconds))
    offsets = []
    with Ear(keeps=False) as ear:
        for _ in range(7):
            ear.clear()
            player.play()
            await until(lambda: ear.sounded_at)
            offsets.append((ear.sounded_at - (began_at[-1] + 1)) * 1000)
            await until(lambda: not player.is_playing)
            await asyncio.sleep(0.3)
    return abs(statistics.median(offsets))


def run(scratch):
    scratch.mkdir()
    videos = [footage(scratch / f"{hue}.mp4", hue) for hue in (0, 90)]
    photographs = [photograph(scratch / f"{hue}.jpg", hue) for hue in (0, 90)]
    timelines = {
        "one file": timeline_of(videos[0]),
        "two files": cuts_between_files(videos),
        "cut by words": cuts_by_words(videos[0]),
        "film": film(videos, photographs, samples.saved(scratch / "speech.wav", samples.babble(4))),
    }

    async def measure(_bench):
        await asyncio.sleep(3)
        logs = {name: await played(timeline) for name, timeline in timelines.items()}
        seek = await seeking(videos[0])
        offset = await sound_offset(scratch / "beep.wav")
        qt_log, qt_window_stall, qt_seek = await played_by_qt(videos[0])
        results = []
        for name, (log, window_stall, lost) in logs.items():
            results += [
                Result(f"{name}, dropped", log.dropped_percent(), qt_log.dropped_percent(), "%", 1),
                Result(f"{name}, picture stall", log.longest_stall(), qt_log.longest_stall(), "ms", 50),
                Result(f"{name}, window stall", window_stall, qt_window_stall, "ms", 50),
                Result(f"{name}, sound lost", lost, 0, "ms", 50),
            ]
        return [
            *results,
            Result("seek", seek, qt_seek, "ms", 1.5 * qt_seek),
            Result("sound against the clock", offset, 0, "ms", 1000 / FPS),
        ]

    with SoundServer():
        return in_window(DataFolder(scratch / "data"), measure)
