"""The Library at three sizes, each in a process of its own, and the import of a 2 GB video."""

import json
import os
import struct
import subprocess
import sys

from benchmarks.harness import FRAME, Result
from mediastudio.folders import DataFolder
from tests.support import samples
from tests.support.stock import stock

SIZES = (1_000, 10_000, 100_000)
VIDEO_BYTES = 2_000_000_000


def run(scratch):
    probes = {size: probe(stock(DataFolder(scratch / str(size)), size), "browse") for size in SIZES}
    small = probes[SIZES[0]]
    results = []
    for size, found in probes.items():
        rows = [
            ("open", "ms", small["open"], 1.5 * small["open"]),
            ("jump_to_end", "ms", small["jump_to_end"], 1.5 * small["jump_to_end"]),
            ("search_median", "ms", small["search_median"], 50),
            ("search_p95", "ms", small["search_p95"], 50),
            ("scroll_p95", "ms", found["plain_scroll_p95"], FRAME),
            ("scroll_stall", "ms", found["plain_scroll_stall"], 100),
            ("unseen_loads", "", 0, 0),
            ("sort", "ms", small["sort"], 100),
            ("list_search_median", "ms", small["list_search_median"], 50),
            ("list_scroll_p95", "ms", found["plain_scroll_p95"], FRAME),
            ("list_scroll_stall", "ms", found["plain_scroll_stall"], 100),
            ("list_unseen_loads", "", 0, 0),
            ("view_shift", "px", 0, 0),
            ("memory", "MB", found["memory_before"], 400),
        ]
        results += [
            Result(f"{name}_{size // 1000}k", found[name], base, unit, most)
            for name, unit, base, most in rows
        ]
    grown = [
        probe(DataFolder(scratch / f"import-{size}"), "import", padded_video(scratch / "long.mp4", size))
        for size in (VIDEO_BYTES, VIDEO_BYTES // 1000)
    ]
    return [*results, Result("import_2gb_memory", grown[0]["growth"], grown[1]["growth"], "MB", 100)]


def probe(folder, *arguments):
    os.sync()  # Or the disk would still be busy with the stocking.
    command = [sys.executable, "-m", "benchmarks.library_probe", folder.root, *arguments]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def padded_video(path, size):
    """A real clip, and a box of padding that players skip."""
    with path.open("wb") as file:
        file.write(samples.clip())
        file.write(struct.pack(">I4s", size - file.tell(), b"free"))
        file.truncate(size)
    return path
