"""Where a model runs, at what precision, and on how many threads."""

import ctypes
import logging
import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np

# CTranslate2's wheel opens this by name and does not bring it. torch brings cuBLAS 13, which will not do.
_CUBLAS = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"

log = logging.getLogger(__name__)


class LoadedModel(NamedTuple):
    model: Any
    lanes: int  # Windows that it works on at once. They share the weights.


class Processor(NamedTuple):
    name: str  # "GPU" or "CPU".
    obstacle: str = ""  # Why a GPU that is here goes unused.
    fix: str = ""


def expected_processor() -> Processor:
    """Where `load` will put a model, as far as can be told without loading one."""
    if not ctranslate2.get_cuda_device_count():
        return Processor("CPU")
    try:
        ctypes.CDLL(_CUBLAS, winmode=0)  # This mode has Windows search PATH, as CTranslate2 does.
    except OSError:
        return Processor(
            "CPU",
            obstacle=f"Whisper cannot use the GPU, because cuBLAS 12 ({_CUBLAS}) does not load.",
            fix="For faster transcripts, install NVIDIA's cuBLAS for CUDA 12.",
        )
    return Processor("GPU")


def load(folder: Path) -> LoadedModel:
    if ctranslate2.get_cuda_device_count():
        try:
            return _on_gpu(folder)
        except (RuntimeError, ValueError) as error:
            log.warning("Whisper runs on the CPU, because the GPU failed: %s", error)
    return _on_cpu(folder)


def _on_gpu(folder: Path) -> LoadedModel:
    lanes = 2
    model = ctranslate2.models.Whisper(str(folder), "cuda", inter_threads=lanes)
    # CUDA's libraries are loaded at their first use, so only real work shows that one is missing.
    model.detect_language(ctranslate2.StorageView.from_array(np.zeros((1, model.n_mels, 3000), np.float32)))
    return LoadedModel(model, lanes)


def _on_cpu(folder: Path) -> LoadedModel:
    """It uses more threads than cores, so that one window has them all and several leave none idle."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    lanes = min(cores, max(2, cores // 4), 4)
    model = ctranslate2.models.Whisper(
        str(folder), "cpu", compute_type="auto", inter_threads=lanes, intra_threads=min(cores, 4)
    )
    return LoadedModel(model, lanes)
