"""Speaker labels with an encoder, beside those with none."""

import functools
import multiprocessing
import re
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import soundfile
from scipy.optimize import linear_sum_assignment

from benchmarks.harness import Result
from benchmarks.speaker_sets import HELD_OUT, TUNING
from mediastudio.backends.local.speakers import labelling
from mediastudio.backends.local.speakers.clustering import cluster
from mediastudio.backends.local.speakers.segmentation import segment
from mediastudio.backends.local.speakers.words import label_words
from mediastudio.backends.local.whisper.recogniser import recognise
from mediastudio.backends.protocol import unreported
from tests.support import made_up_voices
from tests.support.conversations import conversation, microphones, saved, truth_of, with_bleed
from tests.support.diarization import (
    SPEECH,
    Recording,
    annotated,
    call,
    error_rate,
    errors,
    joined,
    meetings,
    readings,
    speaker_count,
)
from tests.support.speaker_encoder import encoder_file

BLEED = -12  # Decibels.
REPEATS = 3  # Of all the recordings, to make a long one.


class Case(NamedTuple):
    recording: Recording
    words: tuple = ()  # Each with the name of its true speaker.


class Cost(NamedTuple):
    error: float  # Per cent.
    processor: float  # Seconds of processor time for 100 of sound.
    megabytes: float  # The process's peak.


def run(scratch):
    if not SPEECH.exists():
        raise SystemExit(f"{SPEECH} is absent; set MEDIASTUDIO_TEST_DATA to the folder of speech/")
    scratch.mkdir()
    return [*accuracy(scratch), *costs(scratch), clustering_growth()]


def accuracy(scratch):
    """Each result's baseline is the same with no encoder."""
    results = []
    for name, cases, measures in scored_sets(scratch):
        ours, rough = (spans_in(cases, encoder) for encoder in (encoder_file(), None))
        results += [
            Result(f"{name}_{measure.__name__}", measure(cases, ours), measure(cases, rough), "%", target)
            for measure, target in measures.items()
        ]
    return results


def scored_sets(scratch):
    """Each with its name, its cases, and the target for each measure."""
    yield "call", [Case(call())], {diarization_error: 10, wrong_count: 0}
    for half in (TUNING, HELD_OUT):
        talks = [conversation(cast, seed) for seed, cast in enumerate(half.casts())]
        mixed = [
            spoken(turns, microphones(turns).sum(axis=1), scratch / f"{half.name}-{number}.wav")
            for number, turns in enumerate(talks)
        ]
        yield f"{half.name}_readers", mixed, {wrong_words: 5, wrong_count: 20}
        alone = [
            joined(
                [Recording(path, [(0, 1, voice.name)]) for path in sorted(SPEECH.glob(voice.pattern))],
                scratch / f"{half.name}-alone-{number}.wav",
                pause=0.5,
            )
            for number, voice in enumerate([*half.readers, *half.alone])
        ]
        yield f"{half.name}_alone", [Case(recording) for recording in alone], {wrong_count: 0}
        excerpts = [Case(annotated(SPEECH / "meetings" / f"{name}.flac")) for name in half.meetings]
        yield f"{half.name}_meetings", excerpts, {diarization_error: 25, taken_for_one: 0, wrong_count: 20}
        separate = [
            spoken(turns, with_bleed(microphones(turns), BLEED), scratch / f"{half.name}-apart-{number}.wav")
            for number, turns in enumerate([*talks[:3], talks[9], talks[-1]])
        ]
        yield f"{half.name}_channels", separate, {wrong_words: 5, wrong_count: 20}


def spoken(turns, sound, target):
    """Each turn brings the words that Whisper heard in that part of its source."""
    words = []
    for turn in turns:
        for word in words_in(turn.source):
            start = turn.start + word.start / turn.voice.speed - turn.source_start
            end = turn.start + word.end / turn.voice.speed - turn.source_start
            if turn.start <= (start + end) / 2 < turn.end:
                moved = word._replace(start=max(start, turn.start), end=min(end, turn.end))
                words.append((moved, turn.voice.name))
    return Case(Recording(saved(sound, target), truth_of(turns)), tuple(words))


@functools.cache
def words_in(path):
    words = []
    recognise(path, size="base", language="", names=[], on_words=words.extend, report=unreported)
    return words


def spans_in(cases, encoder):
    with encoder_in_use(encoder), mock.patch.object(labelling, "segment", segment_once):
        return [labelling.find_speakers(case.recording.path, None, "", unreported).spans for case in cases]


def encoder_in_use(encoder):
    """An empty setting would mean the default encoder, so having none takes a patch."""
    model = encoder and labelling.chosen_encoder(str(encoder), unreported)
    return mock.patch.object(labelling, "chosen_encoder", return_value=model)


_segmented = {}


def segment_once(blocks, report):
    """Most of the work is the segmentation, which is the same with any encoder."""
    sound = np.concatenate(list(blocks))
    key = hash(sound.tobytes())
    if key not in _segmented:
        _segmented[key] = list(segment([sound], report))
    return _segmented[key]


def wrong_words(cases, found):
    """Labels are paired with people one to one, so a second label for one person is wrong too."""
    right = 0
    for case, spans in zip(cases, found, strict=True):
        words, names = zip(*case.words, strict=True)
        people = np.unique(names, return_inverse=True)[1]
        labels = [word.speaker for word in label_words(words, spans)]
        table = np.zeros((people.max() + 1, max(labels) + 1))
        np.add.at(table, (people, labels), 1)
        right += table[linear_sum_assignment(table, maximize=True)].sum()
    return float(100 - 100 * right / sum(len(case.words) for case in cases))


def wrong_count(cases, found):
    pairs = zip(cases, found, strict=True)
    wrong = sum(speaker_count(spans) != speaker_count(case.recording.truth) for case, spans in pairs)
    return 100 * wrong / len(cases)


def taken_for_one(cases, found):
    return 100 * sum(speaker_count(spans) == 1 for spans in found) / len(cases)


def diarization_error(cases, found):
    return 100 * error_rate(sum(map(errors, (case.recording.truth for case in cases), found), Counter()))


def costs(scratch):
    """A long recording, beside the eleven minutes that it repeats."""
    once = joined([call(), *meetings(), *readings(), *reversed(meetings())], scratch / "all.wav")
    short = cost_in_new_process(once)
    long = cost_in_new_process(joined([once] * REPEATS, scratch / "long.wav"))
    return [
        Result("speakers_error_long", long.error, short.error, "%", 25),
        Result("speakers_processor_long", long.processor, short.processor, "%", 1.2 * short.processor),
        Result("speakers_memory_long", long.megabytes, short.megabytes, "MB", 1.2 * short.megabytes),
    ]


def cost_in_new_process(recording):
    """So that the peak of memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(cost_of, recording).result()


def cost_of(recording):
    encoder = str(encoder_file())
    labelling.find_speakers(call().path, None, encoder, unreported)  # The worker is warm.
    began = time.process_time()
    spans = labelling.find_speakers(recording.path, None, encoder, unreported).spans
    used = time.process_time() - began
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6
    return Cost(
        error=100 * error_rate(errors(recording.truth, spans)),
        processor=100 * used / soundfile.info(recording.path).duration,
        megabytes=peak,
    )


def clustering_growth():
    """Repeated sound is clustered only once, so made-up vectors stand for hours in which nothing repeats."""
    seconds_an_hour = {}
    for hours in (1, 6):
        turns = round(hours * 3600 / made_up_voices.PIECE_SECONDS / 3)
        vectors = made_up_voices.vectors_of(np.repeat(np.random.default_rng(0).integers(6, size=turns), 3))
        began = time.process_time()
        cluster(made_up_voices.evidence_of(*vectors), None)
        seconds_an_hour[hours] = (time.process_time() - began) / hours
    return Result(
        "clustering_6_hours", seconds_an_hour[6], seconds_an_hour[1], "s/h", 1.2 * seconds_an_hour[1]
    )
