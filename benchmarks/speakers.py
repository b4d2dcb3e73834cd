"""Speaker labels with an encoder, beside those from segmentation alone."""

import multiprocessing
import re
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import soundfile

from benchmarks.harness import Result
from mediastudio.backends.local.speakers import labelling
from mediastudio.backends.protocol import unreported
from tests.support.diarization import SPEECH, call, error_rate, errors, joined, meetings, readings
from tests.support.speaker_encoder import encoder_file


class Measure(NamedTuple):
    error: float  # Per cent.
    cost: float  # Seconds of work for 100 of sound.
    effort: float  # The same in processor time, which other programs disturb less.
    megabytes: float  # The process's peak.


def run(scratch):
    if not SPEECH.exists():
        raise SystemExit(f"{SPEECH} is absent; set MEDIASTUDIO_TEST_DATA to the folder of speech/")
    scratch.mkdir()
    everything = [call(), *meetings(), *readings(), *reversed(meetings())]
    sets = {
        "call": ([call()], 10),
        "meetings": (meetings(), 25),
        "six_readers": ([joined([*readings(), *reversed(readings())], scratch / "readers.wav", 0.5)], 25),
        "all_joined": ([joined(everything, scratch / "all.wav")], 25),
    }
    results = []
    for name, (recordings, target) in sets.items():
        known_voices, rough = (apart(recordings, encoder) for encoder in (encoder_file(), None))
        results.append(Result(f"speaker_error_{name}", known_voices.error, rough.error, "%", target))
    long = apart([joined(everything * 17, scratch / "long.wav")], encoder_file())
    return [
        *results,
        Result("speakers_time", known_voices.cost, rough.cost, "%", 5),
        Result("speaker_error_3_hours", long.error, known_voices.error, "%", 25),
        Result("speakers_time_3_hours", long.cost, known_voices.cost, "%", 5),
        Result(
            "speakers_processor_3_hours", long.effort, known_voices.effort, "%", 1.2 * known_voices.effort
        ),
        Result(
            "speakers_memory_3_hours",
            long.megabytes,
            known_voices.megabytes,
            "MB",
            1.2 * known_voices.megabytes,
        ),
    ]


def apart(recordings, encoder):
    """In a new process, so that the peak of memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, recordings, encoder).result()


def measure(recordings, encoder):
    model = encoder and labelling.chosen_encoder(str(encoder), unreported)
    with mock.patch.object(labelling, "chosen_encoder", return_value=model):  # Or None would be the default.
        labelling.find_speakers(call().path, None, "", unreported)  # The worker is warm.
        began = time.perf_counter()
        used = time.process_time()
        found = [labelling.find_speakers(path, None, "", unreported).spans for path, _ in recordings]
        work = time.perf_counter() - began
        effort = time.process_time() - used
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    wrong = sum(map(errors, (recording.truth for recording in recordings), found), Counter())
    length = sum(soundfile.info(path).duration for path, _ in recordings)
    return Measure(100 * error_rate(wrong), 100 * work / length, 100 * effort / length, peak)
