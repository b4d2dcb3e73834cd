"""Installing plugins into a folder of the test's own."""

import shutil
import subprocess
import sys

from tests.support.shared import ROOT


def install_example(name, target):
    """Really builds and installs one of `examples/`, as a person would."""
    uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
    options = ["--quiet", "--no-deps", "--python", sys.executable, "--target", target]
    subprocess.run([uv, "pip", "install", *options, ROOT / "examples" / name], check=True)
    return target
