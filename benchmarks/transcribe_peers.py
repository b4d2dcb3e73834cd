"""Read speech that nothing was tuned on, beside faster-whisper's fastest setting and its defaults.

The readers have no transcripts, so their words and the times of those are model-labelled, by wav2vec2.
"""

import sys
from contextlib import ExitStack, closing
from difflib import SequenceMatcher

import jiwer
import numpy as np
import soundfile

from benchmarks import wav2vec2
from benchmarks.harness import Result
from benchmarks.transcribe import ENGLISH, ERRORS_MARGIN, GAP, normaliser, spare_busy_cores, text
from benchmarks.transcribers import Side, batched, defaults, in_turns, media_studio
from mediastudio.backends.local.whisper import model_cache
from mediastudio.backends.local.whisper.sizes import DEFAULT_SIZE
from mediastudio.backends.protocol import unreported
from mediastudio.media.speech import RATE, speech_blocks
from tests.support.shared import SPEECH

UTTERANCES = sorted(SPEECH.glob("speakers/*/*-000[012].flac"))
SPEED_UP = 1.3


def run(scratch):
    if not UTTERANCES:
        print(f"{SPEECH} is absent; set MEDIASTUDIO_TEST_DATA to the folder of speech/", file=sys.stderr)
        return []
    scratch.mkdir()
    spare_busy_cores()
    sounds = [
        np.concatenate([*speech_blocks(path), np.zeros(int(GAP * RATE), np.float32)]) for path in UTTERANCES
    ]
    soundfile.write(joined := scratch / "readers.flac", np.concatenate(sounds).clip(-1, 1), RATE)
    ours, fastest, usual = readings_of(joined)
    labels = labelled_words(sounds)
    print(f"{sum(map(len, sounds)) / RATE:.0f} s, {len(labels)} words", file=sys.stderr)
    errors, fastest_errors, usual_errors = (
        word_errors(labels, side.words) for side in (ours, fastest, usual)
    )
    misses, usual_misses = (start_misses(labels, side.words) for side in (ours, usual))
    return [
        Result("wall_time_to_batched", ours.wall, fastest.wall, "s", fastest.wall / SPEED_UP),
        Result("cpu_time_to_batched", ours.cpu, fastest.cpu, "s", fastest.cpu / SPEED_UP),
        Result("wall_time_to_defaults", ours.wall, usual.wall, "s", usual.wall / SPEED_UP),
        Result("cpu_time_to_defaults", ours.cpu, usual.cpu, "s", usual.cpu / SPEED_UP),
        Result("word_errors_to_defaults", errors, usual_errors, "%", usual_errors + ERRORS_MARGIN),
        Result("word_errors_to_batched", errors, fastest_errors, "%", fastest_errors + ERRORS_MARGIN),
        Result("word_start_median_error", np.median(misses).item(), np.median(usual_misses).item(), "ms", 50),
        Result("word_starts_over_100_ms", share_over(misses, 100), share_over(usual_misses, 100), "%", 10),
    ]


def readings_of(path):
    model_cache.fetched(DEFAULT_SIZE, unreported)
    with ExitStack() as stack:
        sides = [
            stack.enter_context(closing(Side(make, DEFAULT_SIZE, turn)))
            for make, turn in ((media_studio, 2), (batched, 3), (defaults, 6))
        ]
        in_turns(sides, ENGLISH[-1])  # Loads the models.
        return in_turns(sides, path)


def labelled_words(sounds):
    """Each word, and its start in the joined recording."""
    labels = []
    offset = 0
    for sound in sounds:
        scores = wav2vec2.letter_scores(sound)
        heard = wav2vec2.heard_text(scores)
        labels += zip(heard.split(), offset + wav2vec2.word_starts(scores, heard), strict=True)
        offset += len(sound) / RATE
    return labels


def word_errors(labels, words):
    normal = normaliser()
    return 100 * jiwer.wer(normal(" ".join(word for word, _ in labels)), normal(text(words)))


def start_misses(labels, words):
    """In milliseconds, for the words on which the two agree."""
    spellings = (["".join(filter(str.isalpha, word[0].lower())) for word in side] for side in (labels, words))
    blocks = SequenceMatcher(None, *spellings, autojunk=False).get_matching_blocks()
    return [1000 * abs(labels[a + n][1] - words[b + n][1]) for a, b, size in blocks for n in range(size)]


def share_over(misses, limit):
    return 100 * sum(bool(miss > limit) for miss in misses) / len(misses)
