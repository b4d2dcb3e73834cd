"""The words that were typed, timed against the speech that was made from them. These functions block."""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mediastudio.backends.directions import DIRECTION, marked_turns, without_directions
from mediastudio.backends.local.alignment import acoustic_model
from mediastudio.backends.local.alignment.acoustic_model import FRAMES_A_SECOND
from mediastudio.backends.local.alignment.phones import ANY_SPEECH, phones_of
from mediastudio.backends.local.alignment.viterbi import PhonePath, Pronunciation, best_path
from mediastudio.backends.reading.said_words import said_words
from mediastudio.backends.text_language import guess_language
from mediastudio.media.audio import Samples, sound_shape
from mediastudio.media.speech import speech_blocks
from mediastudio.timeline.model import Caption, CaptionWord
from mediastudio.timeline.sources import describe
from mediastudio.transcripts.captions import captions_of
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout
from mediastudio.transcripts.splitting import words_in
from mediastudio.transcripts.transcript import Word

_LEAST_FIT = -2.7  # The mean score of speech along its path. Below it, the sound does not say the text.
_USUAL_PHONE = 8  # This and the next are in frames.
_LONGEST_PHONE = 30
_MOST_DRAWN_OUT = 0.2  # The share of speech that may lie beyond that length.
_BREAK = "\ue000"  # It stands where a direction or the end of a line was, while the text is cut into words.


class Alignment(NamedTuple):
    words: list[Word]  # As they were written. `speaker` follows the text's markers, such as <|speaker:1|>.
    # Whether the sound seems to say them. If not, they are only spread over its audible parts.
    is_heard: bool


class _WrittenWord(NamedTuple):
    word: Word
    pronunciation: Pronunciation


def typed_captions(
    sound: Path, text: str, language: str = "", layout: Layout = USUAL_LAYOUT
) -> list[Caption]:
    """Captions with word times, counted from the start of `sound`. None outlasts it.

    They keep the written form, such as `$49.95`, and leave out directions such as `[laughs]`. `language` is
    a code such as `de` or `en-GB`. Without it, the language is guessed from the text.
    """
    duration = describe(sound).duration
    captions = captions_of(align_text(sound, text, language).words, layout)
    return [
        Caption(each.start, min(each.end, duration), each.text, each.words)
        for each in captions
        if each.start < duration
    ]


def align_text(sound: Path, text: str, language: str = "", respelled: str = "") -> Alignment:
    """`respelled` is what the voice was given, if that is not `text`."""
    language = language or guess_language(without_directions(text))
    return _aligned(_powers_of(sound), _written_words(text, language, respelled), first_frame=0)


def with_word_times(sound: Path, captions: Sequence[Caption], language: str = "") -> list[Caption]:
    """Times the words of captions that have only a start and an end, each within those."""
    language = language or guess_language(" ".join(caption.text for caption in captions))
    powers = _powers_of(sound)
    timed = []
    for caption in captions:
        first = max(0, round(caption.start * FRAMES_A_SECOND))
        stop = max(0, round(caption.end * FRAMES_A_SECOND))
        words = _aligned(powers[first:stop], _written_words(caption.text, language), first).words
        spoken = tuple(CaptionWord(word.start, word.end, word.text) for word in words)
        timed.append(Caption(caption.start, caption.end, caption.text, spoken))
    return timed


def _powers_of(sound: Path) -> Samples:
    """A video with no sound counts as silent throughout."""
    if sound_shape(sound):
        return acoustic_model.band_powers(speech_blocks(sound))
    return np.zeros((round(describe(sound).duration * FRAMES_A_SECOND), acoustic_model.BANDS), np.float32)


def _written_words(text: str, language: str, respelled: str = "") -> list[_WrittenWord]:
    words_and_breaks = list(_words_and_breaks(text))
    given = [word.text for word in _words_and_breaks(respelled) if word]
    said = iter(said_words([word.text for word in words_and_breaks if word], given, language))
    written = []
    follows_break = True
    for word in words_and_breaks:
        if word is None:
            follows_break = True
            continue
        follows_break = follows_break or not word.text[0].isalnum()
        phones = tuple(phone for part in next(said).split() for phone in phones_of(part, language))
        written.append(_WrittenWord(word, Pronunciation(phones, follows_break)))
        follows_break = not word.text[-1].isalnum()
    return written


def _words_and_breaks(text: str) -> Iterator[Word | None]:
    """None stands for a direction, a new line or a new speaker, at which the speech may well stop."""
    for speaker, turn in marked_turns(text.replace(_BREAK, "")):
        marked = DIRECTION.sub(lambda tag: without_directions(tag[0]) and _BREAK, turn)
        for part in re.split(f"[{_BREAK}\n]", marked):
            yield None
            yield from words_in(part, speaker)


def _aligned(powers: Samples, written: Sequence[_WrittenWord], first_frame: int) -> Alignment:
    spoken = [each.pronunciation for each in written if each.pronunciation.phones]
    if not spoken or not len(powers):
        moment = first_frame / FRAMES_A_SECOND
        return Alignment([each.word._replace(start=moment, end=moment) for each in written], is_heard=False)
    path = path_through(spoken, powers)
    is_heard = path is not None and _says_the_text(path)
    edges = edges_on(path, spoken) if path and is_heard else _spread(spoken, powers)
    spans = iter(((edges + first_frame) / FRAMES_A_SECOND).tolist())
    words = []
    end = float(edges[0, 0] + first_frame) / FRAMES_A_SECOND
    for word, pronunciation in written:
        start, end = next(spans) if pronunciation.phones else (end, end)  # A dash takes no time.
        words.append(word._replace(start=start, end=end))
    return Alignment(words, is_heard)


def path_through(
    spoken: Sequence[Pronunciation], powers: Samples, expected: Samples | None = None
) -> PhonePath | None:
    """There is none for a text of which eSpeak can read nothing."""
    if all(ANY_SPEECH in word.phones for word in spoken):
        return None
    frames = acoustic_model.features(powers)
    return best_path(
        spoken,
        functools.partial(acoustic_model.phone_scores, frames),
        frame_count=len(frames),
        audible_count=int(acoustic_model.audible(powers).sum()),
        expected=expected,
    )


def _says_the_text(path: PhonePath) -> bool:
    firsts = np.flatnonzero(np.diff(path.phones, prepend=-1) | np.diff(path.words, prepend=-2))
    lengths = np.diff(firsts, append=len(path.phones))
    totals = np.add.reduceat(path.scores, firsts)
    is_phone = path.words[firsts] >= 0
    # Each phone counts alike, and speech that is left over for the gaps counts by its length.
    left_over = totals[~is_phone].sum() / _USUAL_PHONE
    fit = ((totals / lengths)[is_phone].sum() + left_over) / is_phone.sum()
    # Music fits any text by being one very long phone.
    drawn_out = np.maximum(0, lengths[is_phone] - _LONGEST_PHONE).sum() / lengths[is_phone].sum()
    return bool(fit >= _LEAST_FIT and drawn_out <= _MOST_DRAWN_OUT)


def edges_on(path: PhonePath, spoken: Sequence[Pronunciation]) -> Samples:
    """Each word's first frame, and the frame after its last."""
    frames = np.flatnonzero(path.words >= 0)
    bounds = np.searchsorted(path.words[frames], np.arange(len(spoken) + 1))
    # The path cannot tell unreadable words apart, so each row of them shares its frames evenly.
    for is_unreadable, row in itertools.groupby(range(len(spoken)), lambda n: ANY_SPEECH in spoken[n].phones):
        if is_unreadable:
            first, *others = row
            stop = first + len(others) + 1
            bounds[first:stop] = np.linspace(bounds[first], bounds[stop], stop - first, endpoint=False)
    return np.column_stack([frames[bounds[:-1]], frames[bounds[1:] - 1] + 1]).astype(np.float64)


def _spread(spoken: Sequence[Pronunciation], powers: Samples) -> Samples:
    """Gives each word a share of the audible frames, by its number of phones."""
    heard = np.flatnonzero(acoustic_model.audible(powers))
    sizes = np.cumsum([0, *(len(word.phones) for word in spoken)])
    edges = []
    for first, stop in itertools.pairwise(sizes * len(heard) // sizes[-1]):
        # A word does not reach across a pause, but stays on the side that has more of it.
        own = heard[first:stop]
        run = max(np.split(own, 1 + np.flatnonzero(np.diff(own) > _LONGEST_PHONE)), key=len)
        edges.append((run[0], run[-1] + 1) if len(run) else (heard[first], heard[first]))
    return np.array(edges, np.float64)
