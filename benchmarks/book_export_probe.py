"""Exports the book in a folder that `book_export` has stocked, and prints what that took."""

import asyncio
import json
import sys
import time
from pathlib import Path

import psutil

from mediastudio.folders import DataFolder
from mediastudio.studio.studio import open_studio
from mediastudio.voices.export_options import ExportOptions
from mediastudio.voices.script import Line, Script
from tests.support.books import plan_of

LINES_A_CHAPTER = 150


def peak_megabytes():
    """`ru_maxrss` would start from the peak of the process that started this one."""
    status = dict(row.split(":", 1) for row in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) / 1000


async def export(book, kind, pause):
    async with open_studio(DataFolder(book / "data")) as studio:
        takes = [await studio.assets.get(each) for each in json.loads((book / "takes.json").read_text())]
        lines = tuple(
            Line(
                speaker=f"Speaker {place % 3}",
                text=f"Line {place} has about as many words as a voice can say in six seconds, and no more.",
                pause=pause,
                role="paragraph" if place % LINES_A_CHAPTER else "heading",
            )
            for place in range(len(takes))
        )
        target = book / ("acx" if kind == "acx" else f"book.{kind}")
        options = ExportOptions(preset="acx" if kind == "acx" else "")
        began = time.process_time()
        saving = asyncio.ensure_future(
            studio.script_exports.save(Script("book", "A book", lines), plan_of(takes), target, options)
        )
        process = psutil.Process()
        files = 0
        while not saving.done():
            files = max(files, process.num_fds())
            await asyncio.wait([saving], timeout=0.02)
        saving.result()
        return {"memory": peak_megabytes(), "files": files, "seconds": time.process_time() - began}


if __name__ == "__main__":
    print(json.dumps(asyncio.run(export(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3])))))
