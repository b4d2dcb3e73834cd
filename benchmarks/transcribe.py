"""Local transcription of the shared recordings, beside faster-whisper's defaults on the same weights."""

import functools
import json
import os
import random
import statistics
import sys
from contextlib import closing

import jiwer
import numpy as np
import soundfile
from transformers.models.whisper.english_normalizer import BasicTextNormalizer, EnglishTextNormalizer

from benchmarks.harness import Result
from benchmarks.transcribers import Side, defaults, in_turns, media_studio
from mediastudio.backends.local import hub
from mediastudio.backends.local.whisper import model_cache
from mediastudio.backends.local.whisper.sizes import DEFAULT_SIZE, SIZES
from mediastudio.backends.protocol import unreported
from mediastudio.media.speech import RATE, speech_blocks
from tests.support.shared import SPEECH

CALL = SPEECH / "conversation/sample.wav"
ENGLISH = [
    CALL,
    *(SPEECH / "transcribed" / name for name in ("jfk.flac", "acoustic_corpus.wav", "cold_corpus.wav")),
    *sorted(SPEECH.glob("transcribed/1089-*.flac")),
]
SPANISH = SPEECH / "transcribed/13697_11991_000000.opus"
JAPANESE = SPEECH / "transcribed/common_voice_ja_24511055.mp3"
# When each filler of the transcripts sounds. These times are model-labelled, from spectrograms.
FILLER_SOUNDS = {
    SPEECH / "transcribed/cold_corpus.wav": [
        (1.19, 1.68),
        (3.66, 4.05),
        (7.32, 7.86),
        (9.88, 10.3),
        (17.8, 18.3),
    ],
    SPEECH / "transcribed/acoustic_corpus.wav": [(8.02, 8.55), (14.52, 14.95), (22.88, 23.55)],
    CALL: [],
}
GAP = 0.5  # Seconds between joined recordings.
SPEED_UP = 1.5
MOST_ERRORS = 6
ERRORS_MARGIN = 0.5


def run(scratch):
    if not CALL.exists():
        print(f"{SPEECH} is absent; set MEDIASTUDIO_TEST_DATA to the folder of speech/", file=sys.stderr)
        return []
    scratch.mkdir()
    spans = join(joined := scratch / "joined.flac")
    spare_busy_cores()
    return [
        *compared(DEFAULT_SIZE, joined, spans),
        *verbatim(DEFAULT_SIZE),
        memory("tiny", joined, scratch / "long.flac"),
    ]


def spare_busy_cores():
    if os.getloadavg()[0] > os.cpu_count() / 2:
        # OpenMP's threads spin while they wait. With cores in short supply, that would cripple the baseline.
        os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def verbatim(size):
    """Keeping fillers, beside not keeping them. The normaliser leaves fillers out of the word errors."""
    with (
        closing(Side(functools.partial(media_studio, verbatim=True), size, turn=3)) as keeping,
        closing(Side(media_studio, size, turn=3)) as tidying,
    ):
        in_turns([keeping, tidying], ENGLISH[-1])  # Loads both models.
        sides = list(zip(*(in_turns([keeping, tidying], path) for path in FILLER_SOUNDS), strict=True))
    missed, invented = zip(*map(filler_faults, sides), strict=True)
    errors = [word_errors(FILLER_SOUNDS, [text(reading.words) for reading in side]) for side in sides]
    seconds = [sum(reading.cpu for reading in side) for side in sides]
    return [
        Result("verbatim_fillers_missed", *missed, "%", 15),
        Result("verbatim_fillers_invented", *invented, "", 0),
        Result("verbatim_word_errors", *errors, "%", errors[1]),
        Result("verbatim_cpu_time", *seconds, "s", 2 * seconds[1]),
    ]


def filler_faults(readings):
    """The share of fillers with no word that lies mostly on their sound, and the count of those on none."""
    found = 0
    written = 0
    for sounds, reading in zip(FILLER_SOUNDS.values(), readings, strict=True):
        fillers = [word[1:] for word in reading.words if word[0].lower().strip(" ,.") in ("um", "uh")]
        written += len(fillers)
        for first, last in sounds:
            found += any(min(end, last) - max(start, first) > (end - start) / 2 for start, end in fillers)
    return 100 * (1 - found / sum(map(len, FILLER_SOUNDS.values()))), written - found


def compared(size, joined, spans):
    model_cache.fetched(size, unreported)
    with closing(Side(media_studio, size, turn=2)) as first, closing(Side(defaults, size, turn=6)) as second:

        def read(path):
            readings = in_turns([first, second], path)
            walls = " and ".join(f"{reading.wall:.1f} s ({reading.cpu:.1f} s of CPU)" for reading in readings)
            print(f"{path.name}: {walls}, load {os.getloadavg()[0]:.1f}", file=sys.stderr)
            return readings

        read(ENGLISH[-1])  # Loads both models.
        singly = list(zip(*map(read, ENGLISH), strict=True))
        others = [other_language("spanish", SPANISH, read), other_language("japanese", JAPANESE, read)]
        whole = read(joined)
    single_errors = [word_errors(ENGLISH, [text(reading.words) for reading in side]) for side in singly]
    joined_errors = [errors_within(spans, reading.words) for reading in whole]
    return [
        *speed("singly", singly),
        typical(singly),
        *speed("joined", [[reading] for reading in whole]),
        accuracy("singly", *single_errors),
        accuracy("joined", *joined_errors),
        *others,
        turn_edges([side[ENGLISH.index(CALL)].words for side in singly]),
        Result("peak_memory", *(reading.peak_megabytes for reading in whole), "MB", whole[1].peak_megabytes),
    ]


def join(path):
    """Every English recording, and those with a transcript twice. Returns where the latter lie."""
    others = sorted([*SPEECH.glob("meetings/*.flac"), *SPEECH.glob("speakers/*/*.flac")])
    spans = []
    shuffle = random.Random(0).sample
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for half in (ENGLISH + others[::2], ENGLISH + others[1::2]):
            for part in shuffle(half, len(half)):
                start = file.frames / RATE - GAP / 2
                file.write(np.concatenate([*speech_blocks(part), np.zeros(int(GAP * RATE))]).clip(-1, 1))
                spans.append((part, start, file.frames / RATE - GAP / 2))
        print(f"{path.name} lasts {file.frames / RATE:.0f} s", file=sys.stderr)
    return [span for span in spans if span[0] in ENGLISH]


def speed(name, sides):
    for clock in ("wall", "cpu"):
        value, baseline = (sum(getattr(reading, clock) for reading in side) for side in sides)
        yield Result(f"{name}_{clock}_time", value, baseline, "s", baseline / SPEED_UP)


def typical(sides):
    """The recording with the median ratio, since one on which the baseline loops can swamp the sum."""
    pairs = sorted(zip(*sides, strict=True), key=lambda pair: pair[1].wall / pair[0].wall)
    value, baseline = (reading.wall for reading in pairs[(len(pairs) - 1) // 2])
    return Result("singly_median_wall_time", value, baseline, "s", baseline / SPEED_UP)


def accuracy(name, value, baseline):
    return Result(f"{name}_word_errors", value, baseline, "%", min(MOST_ERRORS, baseline + ERRORS_MARGIN))


def other_language(name, path, read):
    """By characters, as Japanese has no spaces. One sentence shows only that the language works."""

    def letters(sentence):
        return "".join(BasicTextNormalizer()(sentence).split())

    value, baseline = (100 * jiwer.cer(letters(reference(path)), letters(text(r.words))) for r in read(path))
    return Result(f"{name}_letter_errors", value, baseline, "%", baseline + 5)


def turn_edges(sides):
    """From each start and end of an utterance in the call's STM file to the nearest such edge of a word."""

    def distance(words):
        edges = np.array([word[1:] for word in words])
        marked = np.array([row[3:5] for row in utterances()], float)
        return 1000 * statistics.fmean(np.abs(marked[:, None] - edges[None]).min(axis=1).ravel())

    return Result("word_time_error", *map(distance, sides), "ms", 200)


def memory(size, joined, long):
    """The peak after five times the joined recording, beside the peak after it once."""
    with soundfile.SoundFile(long, "w", RATE, 1) as file:
        for _ in range(5):
            file.write(soundfile.read(joined, dtype="int16")[0])
    with closing(Side(media_studio, size, turn=60)) as side:
        once, longer = (in_turns([side], path)[0].peak_megabytes for path in (joined, long))
    return Result("memory_5_times_as_long", longer, once, "MB", 1.1 * once)


def errors_within(spans, words):
    heard = [text(word for word in words if start <= sum(word[1:]) / 2 < end) for _, start, end in spans]
    return word_errors([path for path, _, _ in spans], heard)


def word_errors(paths, heard):
    normal = normaliser()
    return 100 * jiwer.wer([normal(reference(path)) for path in paths], [normal(one) for one in heard])


@functools.cache
def normaliser():
    spellings = hub.model_file(SIZES[DEFAULT_SIZE].repo, "normalizer.json", "the normaliser", unreported)
    return EnglishTextNormalizer(json.loads(spellings.read_bytes()))


def reference(path):
    if path == CALL:
        return " ".join(row[5] for row in utterances())
    return path.with_suffix(".txt").read_text(encoding="utf-8")


def utterances():
    return [line.split(maxsplit=5) for line in CALL.with_suffix(".stm").read_text().splitlines()]


def text(words):
    return "".join(word[0] for word in words)
