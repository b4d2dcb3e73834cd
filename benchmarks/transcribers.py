"""The sides of the transcription benchmarks, each in its own process so that they share no setting.

CTranslate2 reads its settings as it is imported, so each side imports it only once it is in that process.
"""

import importlib
import multiprocessing
import os
import signal
import time
from pathlib import Path
from typing import NamedTuple

from mediastudio.backends.local.whisper.sizes import model_folder
from mediastudio.backends.protocol import unreported


class Reading(NamedTuple):
    words: list  # Of (text with the space before it, start, end).
    language: str
    cpu: float
    peak_megabytes: float  # Of the process so far.
    wall: float = 0


def media_studio(size, verbatim=False):
    from mediastudio.backends.local.whisper.recogniser import recognise

    def transcribe(path):
        words = []
        language, _ = recognise(path, size, "", [], words.extend, unreported, verbatim=verbatim)
        return [(w.text if w.is_joined else f" {w.text}", w.start, w.end) for w in words], language

    return transcribe


def defaults(size):
    """The folder holds float16 weights, as the usual conversion does."""
    return _with_word_times(_faster_whisper().WhisperModel(str(model_folder(size))))


def batched(size):
    """faster-whisper's fastest setting: 8-bit weights, greedy, no silence, and eight windows at once."""
    peer = _faster_whisper()
    model = peer.WhisperModel(str(model_folder(size)), compute_type="int8")
    return _with_word_times(peer.BatchedInferencePipeline(model), beam_size=1)


def _faster_whisper():
    del os.environ["CT2_CPU_ALLOCATOR_CACHE_MB"]  # Our package set this, and the peer runs as it comes.
    return importlib.import_module("faster_whisper")


def _with_word_times(model, **options):
    def transcribe(path):
        segments, info = model.transcribe(str(path), word_timestamps=True, **options)
        return [(w.word, w.start, w.end) for segment in segments for w in segment.words], info.language

    return transcribe


def _serve(make, size, pipe):
    transcribe = make(size)
    while path := pipe.recv():
        began = time.process_time()
        words, language = transcribe(path)
        peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
        pipe.send(Reading(words, language, time.process_time() - began, peak))


class Side:
    """Its process is stopped except during its turns, of `turn` seconds."""

    def __init__(self, make, size, turn):
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(make, size, theirs))
        self.turn = turn
        self.process.start()
        theirs.close()

    def close(self):
        if self.process.is_alive():
            os.kill(self.process.pid, signal.SIGCONT)
            self.pipe.send(None)
        self.process.join(5)
        self.process.kill()
        self.process.join()

    def take_turn(self):
        began = time.perf_counter()
        os.kill(self.process.pid, signal.SIGCONT)
        reading = self.pipe.recv() if self.pipe.poll(self.turn) else None
        os.kill(self.process.pid, signal.SIGSTOP)
        return reading, time.perf_counter() - began


def in_turns(sides, path):
    """Each side's reading. They alternate every few seconds, so that a change of load falls on all alike."""
    readings = dict.fromkeys(sides)
    walls = dict.fromkeys(sides, 0.0)
    for side in sides:
        os.kill(side.process.pid, signal.SIGSTOP)
        side.pipe.send(path)
    while working := [side for side in sides if readings[side] is None]:
        for side in working:
            readings[side], seconds = side.take_turn()
            walls[side] += seconds
    return [readings[side]._replace(wall=walls[side]) for side in sides]
