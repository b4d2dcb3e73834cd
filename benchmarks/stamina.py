"""2,000 mixed jobs, 50 films and 50 workflows with the window open, and then a minute of rest."""

import json
import os
import subprocess
import sys

from benchmarks.harness import Result
from tests.support.sound import SoundServer
from tests.support.standin import KEY, StandIn


def run(scratch):
    """The window has a process of its own, so that what the stand-in remembers is not counted."""
    with StandIn() as service, SoundServer():
        account = {"MEDIASTUDIO_SERVICE_URL": service.url, "CORESPEED_API_KEY": KEY}
        command = [sys.executable, "-m", "benchmarks.stamina_probe", scratch]
        found = json.loads(subprocess.check_output(command, env=os.environ | account))
    early = found["early"]
    late = found["late"]
    return [
        Result("memory after 100 rounds", late["memory"], early["memory"], "MB", 1.1 * early["memory"]),
        Result("worker's memory", late["worker"], early["worker"], "MB", 1.1 * early["worker"]),
        Result("threads", late["threads"], early["threads"], "", early["threads"] + 4),
        Result("open files", late["files"], early["files"], "", early["files"] + 4),
        Result("Qt objects", late["objects"], early["objects"], "", 1.1 * early["objects"]),
        Result("idle, share of a core", found["idle_after"], found["idle_before"], "%", 1),
    ]
