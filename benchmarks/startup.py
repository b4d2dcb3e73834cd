"""From launching the process to its first paint, and to a painted start page whose offers can be opened."""

import os
import statistics
import subprocess
import sys
import time

from benchmarks.harness import Result, stocked_folder
from tests.support.stock import stock

ROUNDS = 15
ASSETS = 100_000


def launch(what, home):
    command = [sys.executable, "-m", "benchmarks.startup_probe", what]
    environment = os.environ | {"MEDIASTUDIO_HOME": str(home)}
    began = time.time()
    marks = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True, timeout=60).stdout
    return [(float(mark) - began) * 1000 for mark in marks.split()]


def run(scratch):
    stocked = stock(stocked_folder(scratch / "stocked"), ASSETS).root
    os.sync()  # Or the disk would still be busy with the stocking.
    # Taken in turn, so that a busy moment weighs on all alike.
    rounds = [
        launch("bare", stocked) + launch("studio", stocked) + launch("studio", scratch / f"empty{number}")
        for number in range(ROUNDS)
    ]
    bare, painted, usable, _, first_usable = (statistics.median(times) for times in zip(*rounds, strict=True))
    return [
        Result("first_paint", painted, bare, "ms", 1.5 * bare),
        Result("usable_start_page", usable, bare, "ms", 4 * bare),
        Result("usable_start_page_first_run", first_usable, bare, "ms", 4 * bare),
    ]
