"""Exporting a book: its memory, open files and work at two lengths, and its files by FFmpeg's meters.

BOOK_EXPORT_HOURS sets the longer book's length, and the shorter is a tenth of it. BOOK_EXPORT_KINDS may be
`m4b`, `acx` or `m4b,acx`.
"""

import asyncio
import json
import os
import subprocess
import sys

from benchmarks.harness import Result
from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.script import Line, Script
from tests.support import samples
from tests.support.books import metered, outside_acx, wav

TAKES_AN_HOUR = 600
# A line lasts 6 s, as a real book's does. Most of that is its pause, which costs the export as much memory as
# speech would, and spares the benchmark 1.5 GB of takes.
TAKE_SECONDS = 1
TAKE_RATE = 8000

PROSE = (
    "The lamp had been lit all night, and nobody had thought to ask who paid for the oil. "
    "The pilot came up the stairs with her boots in her hand, and set them by the stove."
)
AWKWARD_BOOK = (
    Line("Narrator", "Oh."),
    Line("Narrator", "Slack water", role="heading"),
    Line("Narrator", PROSE),
    Line("Keeper", "You are late,"),
    Line("Narrator", "said the keeper, without turning round.", role="run_on"),
    Line("Keeper", "The tide went an hour ago, and it will not be back before the morning."),
    Line("Narrator", "Waiting", role="heading", pause=10),
    Line("Keeper", "No.", pause=10),
    Line("Narrator", "Nobody came.", pause=10),
    Line("Narrator", "End", role="heading"),
)


def export_growth(scratch):
    """Each export runs in a process of its own, which holds the script and its plan as a command would."""
    hours = float(os.environ.get("BOOK_EXPORT_HOURS", 10))
    lengths = (hours / 10, hours)
    books = [scratch / f"book-{length:g}" for length in lengths]
    for book, length in zip(books, lengths, strict=True):
        asyncio.run(_stock(book, round(length * TAKES_AN_HOUR)))
    results = []
    for kind in os.environ.get("BOOK_EXPORT_KINDS", "m4b").split(","):
        short, long = (_exported(book, kind) for book in books)
        name = f"{kind.upper()} of {hours:g} h beside {hours / 10:g} h"
        results += [
            Result(f"{name}: peak memory", long["memory"], short["memory"], "MB", 1.2 * short["memory"]),
            Result(f"{name}: most open files", long["files"], short["files"], "files", short["files"]),
            Result(f"{name}: processor time", long["seconds"], short["seconds"], "s", 12 * short["seconds"]),
        ]
    return results


def acx_limits(scratch):
    """Piper speaks a book with a one-word chapter, a chapter of pauses and two voices."""
    exported = asyncio.run(_awkward_book(scratch / "awkward"))
    meters = [metered(path) for path in exported.paths]
    differences = [
        abs(ours - theirs)
        for file, each in zip(exported.report.files, meters, strict=True)
        for ours, theirs in ((file.rms, each.rms), (file.peak, each.peak))
    ]
    return [
        Result("ACX limits missed, by FFmpeg's meters", sum(len(outside_acx(m)) for m in meters), 0, "", 0),
        Result("Highest peak of an ACX file", max(each.peak for each in meters), -3, "dB", -3),
        Result("Largest difference of our report from FFmpeg's", max(differences), 0, "dB", 0.1),
    ]


async def _awkward_book(folder):
    folder.mkdir(parents=True)
    script = Script("book", "Awkward", AWKWARD_BOOK).fully_cast()
    async with open_studio(DataFolder(folder / "data")) as studio:
        plan = await studio.speech_jobs.plan_script(script)
        for job in await studio.speech_jobs.speak(plan.unspoken()):
            plan.note(await studio.jobs.wait(job.id))
        return await studio.script_exports.save(script, plan, folder / "acx", ExportOptions(preset="acx"))


async def _stock(book, count):
    (takes := book / "takes").mkdir(parents=True)
    sound = samples.syllables(TAKE_SECONDS, rate=TAKE_RATE)
    for number in range(count):  # Each has another level, so that no two are the same asset.
        (takes / f"{number:05}.wav").write_bytes(wav(sound * (1 + 0.9 * number / count), TAKE_RATE))
    async with open_studio(DataFolder(book / "data")) as studio:
        imported = await studio.assets.import_paths([takes])
    (book / "takes.json").write_text(json.dumps([asset.id for asset in imported.done]))


def _exported(book, kind):
    command = [sys.executable, "-m", "benchmarks.book_export_probe", book, kind, str(6 - TAKE_SECONDS)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
