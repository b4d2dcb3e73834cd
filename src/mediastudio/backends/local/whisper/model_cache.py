"""Converted models, cached per user."""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from mediastudio.backends.local import hub
from mediastudio.backends.local.whisper.convert import OriginalFiles, convert
from mediastudio.backends.local.whisper.sizes import SIZES, is_ready, model_folder
from mediastudio.backends.protocol import Progress, Report

_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def fetched(size: str, report: Report) -> Path:
    """The model's folder, downloaded and converted if need be. It appears whole or not at all."""
    folder = model_folder(size)
    label = f"Whisper {size}"
    if is_ready(size):
        return folder
    originals = OriginalFiles(*(hub.model_file(SIZES[size].repo, name, label, report) for name in _FILES))
    report(Progress(f"Preparing {label}", 0))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{size}.lock")):  # The system frees it if its holder is killed.
        if not is_ready(size):
            partial = folder.with_name(f"{size}.partial")
            for leftover in (partial, folder):
                shutil.rmtree(leftover, ignore_errors=True)
            partial.mkdir()
            convert(originals, partial, lambda done: report(Progress(f"Preparing {label}", done)))
            _flush(partial)
            partial.rename(folder)
    return folder


def discard(size: str) -> None:
    shutil.rmtree(model_folder(size), ignore_errors=True)


def _flush(folder: Path) -> None:
    """Without this, a power cut could leave the renamed folder with empty files."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
