"""How well typed words are timed against speech, beside Whisper's alignment and spreading by length.

It also times burning captions that mark each word.
"""

import difflib
import itertools
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from piper import PiperVoice, SynthesisConfig

from benchmarks import video, wav2vec2
from benchmarks.harness import Result
from mediastudio.backends.local.alignment.typed_words import align_text
from mediastudio.backends.local.speech import piper_voices
from mediastudio.backends.local.whisper.model_cache import fetched
from mediastudio.backends.local.whisper.network import WhisperModel
from mediastudio.backends.protocol import unreported
from mediastudio.media.audio import levels, resample
from mediastudio.media.speech import RATE, speech_blocks
from mediastudio.timeline.model import CaptionStyle
from mediastudio.timeline.renderer import render
from mediastudio.timeline.sources import captioned
from mediastudio.transcripts.captions import captions_of
from mediastudio.transcripts.exporting import subtitles
from mediastudio.transcripts.splitting import words_between
from mediastudio.transcripts.transcript import Transcript
from tests.support.ffmpeg import ffmpeg
from tests.support.shared import SPEECH

# The acoustic model has heard neither these voices nor these sentences.
VOICES = ("en_US-norman-medium", "en_GB-cori-high")
SPEEDS = (1, 0.8, 1.3)
SENTENCES = (
    "Twice a day, the sea climbs the beach and slips away again.",
    "As the earth turns, your coast passes through both of them.",
    "Nobody on the island could remember a colder winter, or a longer one.",
    "Would you rather walk along the river, or wait here for the evening bus?",
    "Fold the eggs in gently, then leave the mixture somewhere warm for an hour.",
    "The orchestra tuned up while the audience hunted for their seats in the dark.",
    "Her grandfather mended clocks, radios and anything else that the neighbours brought round.",
    "A young heron stood in the shallows all morning and caught nothing whatever.",
    "Tickets cost $49.95, and Dr. Okafor bought 3 of them on the 21st.",
    "In 1969 about 600 million people watched, which was 16% of the world.",
    "The NASA probe weighed 722 kg and reached Jupiter in 1979.",
    "Turn left at the bakery; if you reach the harbour wall, you have gone too far.",
)


class Speech(NamedTuple):
    path: Path
    text: str
    edges: np.ndarray  # Each word's start and end by the reference, or NaN where it gives none.


def run(scratch):
    if not SPEECH.exists():
        raise SystemExit(f"{SPEECH} is absent; set MEDIASTUDIO_TEST_DATA to the folder of speech/")
    scratch.mkdir()
    whisper = WhisperModel(fetched("base", unreported))
    voices = list(synthesised(scratch))
    results = []
    for name, speeches in (("voices", voices), ("readers", list(readers()))):
        ours = errors(aligned, speeches)
        peers = {
            "whisper": errors(lambda speech: by_whisper(whisper, speech), speeches),
            "by_length": errors(by_length, speeches),
        }
        for peer, theirs in peers.items():
            results += compared(f"{name}_vs_{peer}", ours, theirs)
    whole = joined(voices, scratch / "joined.wav")
    long = joined([whole] * round(3600 / soundfile.info(whole.path).duration), scratch / "long.wav")
    began = time.process_time()
    over_an_hour = errors(aligned, [long])
    effort = (time.process_time() - began) / soundfile.info(long.path).duration * 100
    began = time.process_time()
    errors(lambda speech: by_whisper(whisper, speech), voices)
    whisper_effort = (time.process_time() - began) / soundfile.info(whole.path).duration * 100
    return [
        *results,
        *compared("hour_vs_sentences", over_an_hour, errors(aligned, voices)),
        Result("timing_processor", effort, whisper_effort, "%", 2),
        burning_highlight(scratch),
    ]


def compared(name, ours, theirs):
    medians = (float(np.median(each)) for each in (ours, theirs))
    far_off = (float(np.mean(each > 100) * 100) for each in (ours, theirs))
    return [Result(f"{name}_median", *medians, "ms", 60), Result(f"{name}_over_100_ms", *far_off, "%", 15)]


def burning_highlight(folder):
    """Three words a second. ffmpeg draws the same lines with no mark."""
    material = video.Material(folder)
    words = words_between(" ".join(" ".join(SENTENCES).split()[:90]), 0, 30)
    (subtitle_file := material.new(".srt")).write_text(subtitles(Transcript(tuple(words)), "srt"))
    source = material.video
    style = CaptionStyle(look="highlight")
    encoding = [*video.X264, "-c:a", "copy", *video.MP4]
    return video.compared(
        "burning_highlight",
        lambda: render(captioned(material.unseen(source), captions_of(words), style), material.new()),
        lambda: ffmpeg("-i", source, "-vf", f"subtitles={subtitle_file}", *encoding, material.new()),
        target=1,
    )


def errors(method, speeches):
    """In milliseconds, for every edge that the reference gives."""
    differences = np.concatenate([np.array(method(speech)) - speech.edges for speech in speeches])
    return np.round(np.abs(differences[np.isfinite(differences)]) * 1000)


def aligned(speech):
    return [(word.start, word.end) for word in align_text(speech.path, speech.text, "en").words]


def by_whisper(whisper, speech):
    """CTranslate2's `align`, given the text. A word's closing punctuation is no part of its time."""
    tokenizer = whisper.tokenizer("en")
    words = speech.text.split()
    tokens = [tokenizer.encode(f" {word}") for word in words]
    sound = whisper.encode(np.concatenate([*speech_blocks(speech.path)]))
    times, _ = whisper.align(sound, tokenizer, [*itertools.chain(*tokens)])
    firsts = itertools.accumulate(map(len, tokens), initial=0)
    return [
        (times[first], times[first + len(tokenizer.encode(f" {word.rstrip('.,;?')}"))])
        for first, word in zip(firsts, words, strict=False)
    ]


def by_length(speech):
    """Each word gets a share of the audible time by its letters."""
    peaks = levels(speech.path, 100)
    heard = np.cumsum(peaks >= peaks.max() * 0.05)
    sizes = np.cumsum([0, *(len(word) + 1 for word in speech.text.split())])
    shares = sizes / sizes[-1] * heard[-1]
    starts = np.searchsorted(heard, shares[:-1], side="right")
    return np.column_stack([starts, np.searchsorted(heard, shares[1:]) + 1]) / 100


def synthesised(folder, names=VOICES):
    """The reference is the duration that Piper itself gave each phoneme."""
    for name in names:
        files = piper_voices.files(piper_voices.find(name, [], unreported), unreported)
        voice = PiperVoice.load(*files, include_alignments=True)
        for number, (text, speed) in enumerate(zip(SENTENCES, itertools.cycle(SPEEDS))):
            options = SynthesisConfig(length_scale=voice.config.length_scale / speed)
            chunks = list(voice.synthesize(text, options, include_alignments=True))
            sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
            path = folder / f"{name}-{number}.wav"
            soundfile.write(path, resample(sound, voice.config.sample_rate, RATE), RATE)
            phonemes = [each for chunk in chunks for each in chunk.phoneme_alignments]
            yield Speech(path, text, piper_edges(voice, text, phonemes))


def piper_edges(voice, text, phonemes):
    """An edge is left out if the word has another phoneme there when it is spoken alone."""
    times = np.cumsum([0, *(each.num_samples for each in phonemes)]) / voice.config.sample_rate
    words = [[p for p in itertools.chain(*voice.phonemize(word)) if p.isalpha()] for word in text.split()]
    spoken = [each.phoneme for each in phonemes]
    matcher = difflib.SequenceMatcher(None, [*itertools.chain(*words)], spoken, autojunk=False)
    places = {a + n: b + n for a, b, size in matcher.get_matching_blocks() for n in range(size)}
    bounds = itertools.pairwise(itertools.accumulate(map(len, words), initial=0))
    return np.array(
        [
            (
                times[places[first]] if first in places else np.nan,
                times[places[stop - 1] + 1] if stop - 1 in places else np.nan,
            )
            for first, stop in bounds
        ]
    )


def readers():
    """People reading aloud. The text and the starts are model-labelled, by wav2vec2, which gives no ends."""
    for path in sorted(SPEECH.glob("speakers/*/*")):
        scores = wav2vec2.letter_scores(np.concatenate([*speech_blocks(path)]))
        text = wav2vec2.heard_text(scores)
        starts = wav2vec2.word_starts(scores, text)
        yield Speech(path, text, np.column_stack([starts, np.full(len(starts), np.nan)]))


def joined(speeches, path):
    edges = []
    with soundfile.SoundFile(path, "w", RATE, 1) as file:
        for speech in speeches:
            edges.append(speech.edges + file.frames / RATE)
            file.write(np.pad(soundfile.read(speech.path)[0], (0, RATE // 4)))
    return Speech(path, " ".join(speech.text for speech in speeches), np.concatenate(edges))
