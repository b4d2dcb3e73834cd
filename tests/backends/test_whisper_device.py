"""Whisper beside a GPU that cannot be used. The GPU is simulated."""

import ctypes.util
import os
import subprocess
import sys

import ctranslate2
import pytest

from mediastudio.backends.local.whisper import device
from mediastudio.studio.upkeep.doctor import run_checks


@pytest.fixture
def gpu_without_cublas(monkeypatch):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(device, "_CUBLAS", "libabsent.so.12")


async def test_doctor_says_why_the_gpu_is_not_used(gpu_without_cublas, folder):
    [check] = [check for check in await run_checks(folder) if check.name == "transcripts"]
    assert check.status == "warning"
    assert "cannot use the GPU" in check.detail
    assert "for the GPU" not in check.detail
    assert "cuBLAS for CUDA 12" in check.fix


def test_the_gpu_is_expected_once_its_library_loads(gpu_without_cublas, monkeypatch):
    assert device.expected_processor().name == "CPU"
    monkeypatch.setattr(device, "_CUBLAS", ctypes.util.find_library("m"))
    assert device.expected_processor() == device.Processor("GPU")


def test_a_model_goes_to_the_cpu_when_cublas_fails_at_its_first_use(
    gpu_without_cublas, monkeypatch, tmp_path
):
    class Whisper:
        n_mels = 80

        def __init__(self, _folder, device, **_options):
            self.device = device

        def detect_language(self, _features):
            raise RuntimeError("Library libcublas.so.12 is not found or cannot be loaded")

    monkeypatch.setattr(ctranslate2.models, "Whisper", Whisper)
    assert device.load(tmp_path).model.device == "cpu"


def test_the_allocator_is_set_up_before_ctranslate2_is_imported():
    """CTranslate2 reads the setting once, as it is imported."""
    program = (
        "import os, sys, mediastudio.backends.local.whisper;"
        "print('ctranslate2' in sys.modules, os.environ['CT2_CPU_ALLOCATOR_CACHE_MB'])"
    )
    unset = {name: value for name, value in os.environ.items() if not name.startswith("CT2_")}
    assert subprocess.check_output([sys.executable, "-c", program], env=unset, text=True) == "False 512\n"
