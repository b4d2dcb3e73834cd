"""Editing and scrolling a film of 300 shots in a real window, beside one of 10."""

import asyncio
import statistics
import time

from benchmarks.harness import Result, in_window, painted_milliseconds
from benchmarks.library_probe import until
from mediastudio.films import edits, starting
from mediastudio.films.film import Shot
from mediastudio.folders import DataFolder
from mediastudio.ui.films.shot_list import ROW_HEIGHT
from tests.support import samples
from tests.support.sound import SoundServer

SHORT, LONG = 10, 300
ROUNDS = 30
FRAME_MILLISECONDS = 16


async def narrated_photos(studio, count):
    """Each shot has a photo of its own. They share a recording, so no voice competes for the processor."""
    line = await studio.assets.import_bytes(samples.babble(3), "line.wav")
    files = [await studio.assets.import_bytes(samples.babble(20), "music.wav")]
    for number in range(count):
        photo = samples.picture((1280, 720), colour=(number % 256, 90 + number // 256, 160), format="JPEG")
        files.append(await studio.assets.import_bytes(photo, f"photo-{number}.jpg"))
    film = await studio.film_sources.blank(f"{count} shots")
    shots = [
        Shot(narration="Twice a day, the sea climbs the beach.", recording=line.id) for _ in range(count)
    ]
    return await studio.film_store.put(starting.with_files(edits.with_shots(film, shots), files))


async def settled(workspace):
    await until(
        lambda: workspace.draft.is_planned and workspace.lookups.is_idle and workspace.narrator.is_idle
    )


async def median_of(workspace, step):
    """The milliseconds for which a step holds the window, and those until the preview has its timeline."""
    held, followed = [], []
    for number in range(ROUNDS):
        began = time.perf_counter()
        held.append(painted_milliseconds(lambda number=number: step(number)))
        while not workspace.draft.is_planned:
            await asyncio.sleep(0.001)
        followed.append((time.perf_counter() - began) * 1000)
        await asyncio.sleep(0.1)
    await settled(workspace)
    return statistics.median(held), statistics.median(followed)


async def measure_film(bench, count):
    film = await bench.link.run(narrated_photos(bench.link.studio, count))
    bench.workspaces.open_film(film.id)
    workspace = bench.workspaces.films
    await until(lambda: workspace.draft.film.id == film.id)
    await settled(workspace)
    workspace.draft.choose(count // 2)
    await settled(workspace)
    box = workspace.forms.shot.narration.words.box
    rows = workspace.shots_pane.list.verticalScrollBar()

    def scroll(number):
        rows.setValue((rows.value() + ROW_HEIGHT) % rows.maximum())

    typed, followed = await median_of(workspace, lambda number: box.insertPlainText("a "[number % 2]))
    moved, _ = await median_of(workspace, lambda number: workspace.shots.move(1 if number % 2 else -1))
    scrolled, _ = await median_of(workspace, scroll)
    workspace.zoom(4)  # Or the short film would have nothing to scroll.
    strip = workspace.strip.horizontalScrollBar()
    slid, _ = await median_of(
        workspace, lambda _number: strip.setValue((strip.value() + 60) % strip.maximum())
    )
    return {
        "a key typed": (typed, FRAME_MILLISECONDS),
        "a shot moved": (moved, 2 * FRAME_MILLISECONDS),
        "the list scrolled": (scrolled, FRAME_MILLISECONDS),
        "the strip scrolled": (slid, FRAME_MILLISECONDS),
        "from a key to the preview": (followed, 250),
    }


def run(scratch):
    async def measure(bench):
        bench.window.setGeometry(0, 0, 1440, 900)
        short = await measure_film(bench, SHORT)
        long = await measure_film(bench, LONG)
        await bench.stop()
        return [
            Result(f"{LONG} shots, {name}", value, short[name][0], "ms", target)
            for name, (value, target) in long.items()
        ]

    scratch.mkdir(parents=True, exist_ok=True)
    with SoundServer():
        return in_window(DataFolder(scratch / "window"), measure)
