"""Whether fillers are found, and whether a cut takes out its word and no other, on real recordings."""

import functools
import random
import re
from pathlib import Path
from typing import NamedTuple

import jiwer
import numpy as np
import soundfile

from benchmarks import wav2vec2
from benchmarks.harness import Result
from mediastudio.backends.local.whisper.recogniser import recognise
from mediastudio.backends.protocol import unreported
from mediastudio.cuts.assembly import assemble
from mediastudio.cuts.edges import word_cuts
from mediastudio.media.speech import RATE, speech_blocks
from mediastudio.studio.transcripts.languages import DEFAULT_SIZE
from mediastudio.timeline.renderer import render
from mediastudio.transcripts.cutting import cut_of, with_cuts
from mediastudio.transcripts.fillers import filler_places
from mediastudio.transcripts.heard_fillers import heard_fillers, with_heard_fillers
from mediastudio.transcripts.subsequence import matches
from mediastudio.transcripts.transcript import Transcript
from tests.support.shared import SPEECH

CUTS = 100
CUT_SHARE = 0.1  # Of the words of one copy of a recording. There are as many copies as it takes.
FILLERS = {"uh", "um"}  # As the references spell them.
# The edges were tuned on three of the readers and on the first of these, which is left out of the cuts.
TUNED_ON = SPEECH / "transcribed/acoustic_corpus.wav"
TALK = (SPEECH / "transcribed/cold_corpus.wav", SPEECH / "conversation/sample.wav")
READ = [
    SPEECH / "transcribed" / name for name in ("jfk.flac", "1089-134686-0000.flac", "1089-134686-0001.flac")
]


class Recording(NamedTuple):
    path: Path
    transcript: Transcript
    reference: list  # Its words, without fillers.


class Tally(NamedTuple):
    cut: int
    still_heard: int
    kept: int
    errors: int


@functools.cache
def transcribed(path, verbatim=False):
    words = []
    heard = recognise(path, DEFAULT_SIZE, "en", [], words.extend, unreported, verbatim=verbatim)
    return Transcript(tuple(words), language="en", duration=heard.duration)


def bare(text):
    return re.sub("[^a-z0-9]", "", text.lower())


def real_words(text):
    return [word for word in map(bare, text.replace("-", " ").split()) if word and word not in FILLERS]


def reference_text(path):
    if path.with_suffix(".stm").exists():
        return " ".join(
            line.split(maxsplit=5)[5] for line in path.with_suffix(".stm").read_text().splitlines()
        )
    return path.with_suffix(".txt").read_text(encoding="utf-8")


def unseen_paths(folder):
    """The short readings are joined, since Whisper takes as long over 3 s as over 30."""
    folder.mkdir(exist_ok=True)
    joined = folder.parent / "readings.wav"
    soundfile.write(joined, np.concatenate([block for path in READ for block in speech_blocks(path)]), RATE)
    joined.with_suffix(".txt").write_text(" ".join(map(reference_text, READ)), encoding="utf-8")
    return [*TALK, joined]


def recordings(paths):
    return [Recording(path, transcribed(path), real_words(reference_text(path))) for path in paths]


def errors_in(reference, heard):
    counts = jiwer.process_words(" ".join(reference), " ".join(heard) or "nothing")
    return counts.substitutions + counts.deletions + counts.insertions


def by_whisper(path):
    return real_words(transcribed(path).text)


def by_letters(path):
    """wav2vec2 has no model of the language, so it does not supply a word that the sentence seems to need."""
    return real_words(wav2vec2.heard_text(wav2vec2.letter_scores(np.concatenate([*speech_blocks(path)]))))


def edited(recording, transcript, target):
    render(assemble(recording.path, transcript, {}).timeline, target)
    return target


def filler_results(folder):
    """As `transcripts cut --fillers` does it, from a transcript that was made without them."""
    spoken = found = real_cut = lost = left = 0
    for number, recording in enumerate(recordings([TUNED_ON, *unseen_paths(folder)])):
        reference = [bare(word) for word in reference_text(recording.path).split()]
        heard = heard_fillers(transcribed(recording.path, verbatim=True))
        transcript = with_heard_fillers(recording.transcript, heard)
        places = filler_places(transcript)
        written = [
            "uh" if place in places else bare(word.text) for place, word in enumerate(transcript.words)
        ]
        pairs = matches(["uh" if word in FILLERS else word for word in reference], written)
        right = sum(place in places for _, place in pairs)
        spoken += sum(word in FILLERS for word in reference)
        found += right
        real_cut += len(places) - right
        if places:
            cuts = word_cuts(
                recording.path, transcript, [range(place, place + 1) for place in places], "filler"
            )
            after = transcribed(
                edited(recording, with_cuts(transcript, cuts), folder / f"{number}.wav"), True
            )
            before = len(matches(recording.reference, real_words(recording.transcript.text)))
            lost += max(0, before - len(matches(recording.reference, real_words(after.text))))
            left += len(filler_places(after))
    return [
        Result("fillers_missed", 100 * (spoken - found) / spoken, 100, "%", 15),
        Result("fillers_not_in_reference", real_cut, 0, "", 0),
        Result("words_lost_with_fillers", lost, 0, "", 0),
        Result("fillers_heard_after_cutting", left, spoken, "", 0.15 * spoken),
    ]


def seeded_choices(material):
    """Each is a recording, and its words to cut as pairs of places in its reference and its transcript."""
    chance = random.Random(17)
    left = CUTS
    while left:
        for recording in material:
            right = matches(recording.reference, [bare(word.text) for word in recording.transcript.words])
            count = min(left, max(1, round(len(right) * CUT_SHARE)))
            if count:
                yield recording, sorted(chance.sample(right, count))
            left -= count


def tally(reference, cut_places, heard):
    """A cut word is still heard if it stands, unaccounted for, between the kept words around it."""
    kept = [word for place, word in enumerate(reference) if place not in cut_places]
    kept_matches = len(matches(kept, heard))
    still_heard = [
        place
        for place in cut_places
        if len(matches([w for p, w in enumerate(reference) if p == place or p not in cut_places], heard))
        > kept_matches
    ]
    expected = [
        word for place, word in enumerate(reference) if place not in cut_places or place in still_heard
    ]
    return Tally(len(cut_places), len(still_heard), len(kept), errors_in(expected, heard))


def at_whispers_times(path, transcript, passages):
    words = transcript.words
    return [cut_of(words, each, words[each.start].start, words[each[-1]].end) for each in passages]


def cut_figures(material, folder, find_cuts, listeners):
    """For each listener: the points of word error that cutting adds, and the share of cut words it hears."""
    whole = {
        (listen, each.path): errors_in(each.reference, listen(each.path))
        for each in material
        for listen in listeners
    }
    tallies = {listen: [] for listen in listeners}
    errors_before = dict.fromkeys(listeners, 0)
    for number, (recording, pairs) in enumerate(seeded_choices(material)):
        passages = [range(place, place + 1) for _, place in pairs]
        cuts = find_cuts(recording.path, recording.transcript, passages)
        path = edited(
            recording, with_cuts(recording.transcript, cuts), folder / f"{find_cuts.__name__}-{number}.wav"
        )
        for listen in listeners:
            tallies[listen].append(tally(recording.reference, {place for place, _ in pairs}, listen(path)))
            errors_before[listen] += whole[listen, recording.path]
    totals = {listen: Tally(*map(sum, zip(*rows, strict=True))) for listen, rows in tallies.items()}
    return [
        (100 * (total.errors - errors_before[listen]) / total.kept, 100 * total.still_heard / total.cut)
        for listen, total in totals.items()
    ]


def cut_results(folder):
    """The baseline cuts at the transcript's own times. For wav2vec2's figures, it is Whisper's figure."""
    material = recordings(unseen_paths(folder))
    (errors, heard), (letter_errors, letters_heard) = cut_figures(
        material, folder, word_cuts, [by_whisper, by_letters]
    )
    [(plain_errors, plain_heard)] = cut_figures(material, folder, at_whispers_times, [by_whisper])
    return [
        Result("added_errors", errors, plain_errors, "%", 3),
        Result("cut_words_heard", heard, plain_heard, "%", 5),
        Result("added_errors_by_wav2vec2", letter_errors, errors, "%", 3),
        Result("cut_words_heard_by_wav2vec2", letters_heard, heard, "%", 5),
    ]
