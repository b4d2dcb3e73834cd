"""A film of stills and clips at 1080p with captions and music: its first export, and what an edit costs.

`FILM_SHOTS=4 scripts/bench films` measures a shorter film than the usual minute.
"""

import asyncio
import os
import statistics
import time
from dataclasses import replace

from benchmarks import film_window
from benchmarks.harness import FRAME, Result
from benchmarks.video import AAC, MP4, X264, Material, seconds_for
from mediastudio.films.document import read_film
from mediastudio.films.film import FilmScope
from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from mediastudio.timeline.compositor import Compositor
from mediastudio.timeline.planes import planes_of
from tests.support.ffmpeg import ffmpeg
from tests.support.films import render_film, speak

SHOTS = 12
LINE = "In part {}, the sea climbs the beach, and then it falls again."
OTHER_LINE = "This line is new, and it takes a little longer to say, so all the rest moves."
RAW_FRAMES = 300  # A minute of them at once would take over 5 GB.
EDITS = 15


def narrated_film(material, count):
    """Stills in motion and parts of a video take turns, and each clip dissolves in."""
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=45:c=brown:r=44100", "-ac", 2, music := material.new(".mp3"))
    shots = [
        {"file": str(material.video), "start": 2 * (number % 12), "transition": "dissolve"}
        if number % 2
        else {"file": str(material.still), "motion": "zoom_in", "focus": [0.3 + number / 3 / count, 0.5]}
        for number in range(count)
    ]
    shots = [shot | {"narration": LINE.format(number)} for number, shot in enumerate(shots, 1)]
    return read_film(
        {"voice": "john", "music": str(music), "captions": {"style": "highlight"}, "shots": shots}
    )


def with_shot(film, place, **changes):
    shots = list(film.shots)
    shots[place] = replace(shots[place], **changes)
    return replace(film, shots=tuple(shots))


async def milliseconds_for(work):
    began = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - began)


async def export(studio, film):
    job = await render_film(studio, film)
    assert job.assets, job.error_message
    return await studio.assets.path(job.assets[0])


def encoding_milliseconds(material, timeline, exported):
    """The peer is given the finished frames as raw video, and the finished sound, so it only encodes."""
    ffmpeg("-i", exported, sound := material.new(".wav"))
    seconds = seconds_for(lambda: ffmpeg("-i", sound, *AAC, material.new(".m4a")))
    raw = material.new(".yuv")
    frames = ["-f", "rawvideo", "-s", "1920x1080", "-r", 30, "-i", raw]
    with Compositor(timeline) as compositor:
        for first in range(0, timeline.frame_count, RAW_FRAMES):
            with raw.open("wb") as file:
                for number in range(first, min(first + RAW_FRAMES, timeline.frame_count)):
                    file.writelines(plane.tobytes() for plane in planes_of(compositor.frame(number)))
            seconds += seconds_for(lambda: ffmpeg(*frames, *X264, *MP4, material.new()))
    raw.unlink()
    return 1000 * seconds


async def exports(studio, material):
    """The lines are spoken beforehand, since that is the voice's time and not the film's."""
    film = narrated_film(material, int(os.environ.get("FILM_SHOTS", SHOTS)))
    await speak(studio, film)
    first = await milliseconds_for(export(studio, film))
    timeline = (await studio.films.assembled(film, FilmScope())).timeline
    peer = encoding_milliseconds(material, timeline, await export(studio, film))

    opened = await studio.films.open(on_stale=lambda: None)
    await opened.show(film)
    edited = with_shot(film, len(film.shots) // 2, narration=OTHER_LINE)
    await opened.show(edited)
    speaking = await milliseconds_for(speak(studio, edited))
    preview = await milliseconds_for(opened.show(edited))
    await opened.close()
    second = await milliseconds_for(export(studio, edited))
    return [
        Result(f"exporting {timeline.duration:.0f} s", first, peer, "ms", 1.3 * peer),
        Result("preview after a line is spoken", preview, speaking, "ms", 1000),
        Result("exporting after one line changed", second, first, "ms", first / 4),
    ]


async def edit_milliseconds(studio, material, count):
    """Each edit changes the first shot's length, and so moves all the others. The shots share ten lines."""
    ten = narrated_film(material, 10)
    film = replace(ten, shots=tuple(replace(ten.shots[n % 10], id=str(n)) for n in range(count)))
    film = await studio.films.with_files_in_library(film)
    await speak(studio, film)
    opened = await studio.films.open(on_stale=lambda: None)
    await opened.show(film)
    times = [await milliseconds_for(opened.show(with_shot(film, 0, duration=10 + n))) for n in range(EDITS)]
    await opened.close()
    return statistics.median(times)


async def measure(scratch):
    material = Material(scratch)
    async with open_studio(DataFolder(scratch / "home")) as studio:
        results = await exports(studio, material)
        few = await edit_milliseconds(studio, material, 10)
        many = await edit_milliseconds(studio, material, 300)
    return [*results, Result("an edit among 300 shots", many, few, "ms", few + FRAME)]


def run(scratch):
    scratch.mkdir(parents=True)
    return asyncio.run(measure(scratch)) + film_window.run(scratch / "window")
