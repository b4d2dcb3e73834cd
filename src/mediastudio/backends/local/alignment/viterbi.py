"""The likeliest way through a text's phones, a frame at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mediastudio.backends.local.alignment.phones import ANY_SPEECH, SILENCE
from mediastudio.media.audio import Samples

Numbers = NDArray[np.intp]

_ANY_SOUND = ANY_SPEECH + 1  # A gap that may hold a laugh, music or words that the text lacks.
# These are logs of chances. The first two are for each frame, against the class that fits it best.
_ANY_SPEECH_SCORE = -1.5
_ANY_SOUND_SCORE = -3.0
_PAUSE_SCORE = -8.0  # Of a gap where the text has no punctuation.
_STRAY_SCORE = -0.2  # For a frame, times its distance from where its word is expected.
# Long speech is searched a window at a time. The end of each is a guess, so the next goes over it again.
_WINDOW = 3000
_KEPT = 2000


class Pronunciation(NamedTuple):
    phones: tuple[int, ...]  # At least one.
    follows_break: bool  # Punctuation or a direction comes before it.


class PhonePath(NamedTuple):
    """It has an entry for each frame."""

    words: Numbers  # The number of the word being spoken, or -1 in a gap.
    phones: Numbers
    scores: Samples


class _Chain(NamedTuple):
    """A row of states: a gap, a word's phones, a gap, and so on. A gap may be passed over."""

    words: Numbers
    phones: Numbers
    entry_scores: Samples
    skip_scores: Samples  # Of arriving from two states back.


def best_path(
    words: Sequence[Pronunciation],
    scores_in: Callable[[range], Samples],
    *,
    frame_count: int,
    audible_count: int,
    expected: Samples | None = None,
) -> PhonePath | None:
    """`scores_in` gives frames by classes. There is no path if the sound is too short for the words.

    `expected` has a row for each word, with about the frames at which it starts and ends.
    """
    # A phone is several states, which gives it a least length. Fast speech needs that to be less.
    frames_a_phone = audible_count / sum(len(word.phones) for word in words)
    chain = _chain(words, states_a_phone=int(np.clip(frames_a_phone / 2, 1, 3)))
    states = []
    scores = []
    state = 0
    for first in range(0, frame_count, _KEPT):
        is_last = first + _WINDOW >= frame_count
        window = _with_wildcards(scores_in(range(first, min(frame_count, first + _WINDOW))))
        part = _Chain._make(column[state : state + 2 * _WINDOW] for column in chain)
        must_end_at = len(chain.words) - 1 - state if is_last else None
        state_scores = window.take(part.phones, axis=1)
        if expected is not None:
            state_scores += _stray_scores(expected, range(first, first + len(window)))[:, part.words]
        if (found := _search(part, state_scores, must_end_at)) is None:
            return None
        kept = found if is_last else found[:_KEPT]
        states.append(state + kept)
        scores.append(window[np.arange(len(kept)), part.phones[kept]])
        state += int(kept[-1])
        if is_last:
            break
    path = np.concatenate(states)
    return PhonePath(chain.words[path], chain.phones[path], np.concatenate(scores))


def _chain(words: Sequence[Pronunciation], states_a_phone: int) -> _Chain:
    numbers = []
    phones = []
    for number, word in enumerate(words):
        numbers += [-1, *[number] * (len(word.phones) * states_a_phone)]
        phones.append(_ANY_SOUND if word.follows_break or number == 0 else SILENCE)
        phones += [phone for phone in word.phones for _ in range(states_a_phone)]
    word_numbers = np.array([*numbers, -1])
    all_phones = np.array([*phones, _ANY_SOUND])
    follows_gap = np.roll(word_numbers < 0, 1)
    return _Chain(
        words=word_numbers,
        phones=all_phones,
        entry_scores=np.where(all_phones == SILENCE, _PAUSE_SCORE, 0).astype(np.float32),
        skip_scores=np.where(follows_gap, 0, -np.inf).astype(np.float32),
    )


def _with_wildcards(scores: Samples) -> Samples:
    """Adds the columns of `ANY_SPEECH` and `_ANY_SOUND`."""
    speech = scores[:, SILENCE + 1 :].max(axis=1)
    any_sound = np.maximum(scores[:, SILENCE], speech + _ANY_SOUND_SCORE)
    return np.column_stack([scores, speech + _ANY_SPEECH_SCORE, any_sound])


def _stray_scores(expected: Samples, frames: range) -> Samples:
    """Frames by words: the cost of lying outside the expected span. The last column is for the gaps."""
    at = np.asarray(frames, np.float32)[:, None]
    distances = np.maximum(0, np.maximum(expected[:, 0] - at, at - expected[:, 1]))
    return np.pad(_STRAY_SCORE * distances, ((0, 0), (0, 1)))


def _search(chain: _Chain, scores: Samples, must_end_at: int | None) -> Numbers | None:
    """The state in each frame. It sets out from the chain's first state. `scores` is frames by states."""
    count = len(chain.phones)
    totals = np.full(count + 2, -np.inf, np.float32)  # Two more at the front stand for no state.
    totals[2] = 0
    steps = np.empty((len(scores), count), np.uint8)
    for frame, row in enumerate(scores):
        advanced = totals[1:-1] + chain.entry_scores
        skipped = totals[:-2] + chain.skip_scores
        moved = np.maximum(advanced, skipped)
        steps[frame] = (moved > totals[2:]).view(np.uint8) << (skipped > advanced).view(np.uint8)
        totals[2:] = np.maximum(moved, totals[2:]) + row
    totals = totals[2:]
    if must_end_at is not None:
        totals[: max(0, must_end_at - 1)] = -np.inf  # The sound may stop with its last word, before the gap.
    state = int(totals.argmax())
    if totals[state] == -np.inf:
        return None
    path = np.empty(len(scores), np.intp)
    for frame in range(len(scores) - 1, -1, -1):
        path[frame] = state
        state -= int(steps[frame, state])
    return path
