"""Kokoro's voice files, which tests take from its author's npm package in one download, and cache."""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import platformdirs
import pytest


def kokoro_folder():
    folder = platformdirs.user_cache_path("mediastudio-tests") / "kokoro-js-1.2.1"
    if not folder.exists():
        if not shutil.which("npm"):
            pytest.skip("Kokoro's voices for the tests come by npm, which is not installed")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            subprocess.run(["npm", "pack", "--silent", "kokoro-js@1.2.1"], cwd=scratch, check=True)
            with tarfile.open(next(Path(scratch).glob("*.tgz"))) as package:
                package.extractall(scratch, filter="data")
            if not folder.exists():
                Path(scratch, "package", "voices").rename(folder)
    return folder
