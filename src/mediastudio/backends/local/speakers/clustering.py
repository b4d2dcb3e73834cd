"""Grouping pieces of speech by speaker, from how alike they sound and from what the windows heard."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mediastudio.backends.local.speakers.segmentation import VOICES

Numbers = NDArray[np.float64]
Labels = NDArray[np.intp]

_AT_ONCE = 256  # The most groups that are compared each with each.
_KEPT = 64  # What so many are merged down to, before they meet the rest.
# The segmentation model often takes two voices for one, and seldom one for two.
_HEARD_TOGETHER, _HEARD_APART = 0.1, 0.6
_DOUBT = 4  # Square seconds. So little shared hearing counts for half.
_LEAST_SHARE, _LEAST_SECONDS = (
    0.01,
    (1.5, 10),
)  # A group with less speech is a cough or a laugh, not a person.


class Clues(NamedTuple):
    """With a row for each piece."""

    seconds: Numbers
    heard: sparse.csr_array  # Its seconds in each voice of each window.
    vectors: Numbers  # The encoder's. Without one they have no columns.
    same_speaker: float  # The similarity that divides one voice from two.

    def likeness(self, similarity: Numbers) -> Numbers:
        """On one scale for every encoder: above 0 for one voice, and 1 for the very same sound."""
        return (similarity - self.same_speaker) / (1 - self.same_speaker)


def cluster(clues: Clues, count: int | None) -> Labels:
    """Each piece's speaker, from 0, or -1 for those that fit nobody."""
    labels = _gathered(clues, max(_KEPT, min(count or 0, _AT_ONCE // 2)))
    seconds = np.bincount(labels, clues.seconds)
    least = np.clip(_LEAST_SHARE * seconds.sum(), *_LEAST_SECONDS)
    steps = list(_merges(clues, _membership(labels)))
    if count is None:
        groups = list(itertools.takewhile(lambda step: step.score >= 0, steps))[-1].groups
        count = max(1, _people(groups, seconds, least))
    else:
        groups = _holding(count, [step.groups for step in steps], seconds, least)
    sizes = np.bincount(groups, seconds)
    largest = np.argsort(-sizes)[: min(count, np.count_nonzero(sizes))]
    speakers = np.full(len(sizes), -1)
    speakers[largest] = np.arange(len(largest))
    return speakers[groups[labels]]


class _Step(NamedTuple):
    score: float  # Of the merge that led here.
    groups: Labels


def _people(groups: Labels, seconds: Numbers, least: float) -> int:
    return int(np.count_nonzero(np.bincount(groups, seconds) >= least))


def _holding(count: int, groupings: list[Labels], seconds: Numbers, least: float) -> Labels:
    """The most merged one with that many people. It asks less of a person until there is one."""
    for enough in least / 2 ** np.arange(6):
        for groups in reversed(groupings):
            if _people(groups, seconds, enough) >= count:
                return groups
    return groupings[0]


def _gathered(clues: Clues, kept: int) -> Labels:
    """Merges neighbours in time until few groups are left, which keeps the work linear."""
    labels = np.arange(len(clues.seconds))
    while (total := labels.max() + 1) > _AT_ONCE:
        members, merged = _membership(labels), np.arange(total)
        for first in range(0, total, _AT_ONCE):
            block = members[first : first + _AT_ONCE]
            steps = _merges(clues, block)
            step = next(itertools.islice(steps, max(0, block.shape[0] - kept), None))
            merged[first : first + _AT_ONCE] = first + step.groups
        labels = np.unique(merged, return_inverse=True)[1][labels]
    return labels


def _membership(labels: Labels) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))


def _merges(clues: Clues, members: sparse.csr_array) -> Iterator[_Step]:
    """Average linkage, from no merge at all to one group."""
    sums = _pair_sums(clues, members)
    groups = np.arange(members.shape[0])
    scores = _scores(clues, sums)
    np.fill_diagonal(scores, -np.inf)
    yield _Step(np.inf, groups)
    for _ in range(len(groups) - 1):
        kept, gone = sorted(divmod(int(scores.argmax()), len(groups)))
        groups = np.where(groups == gone, kept, groups)
        yield _Step(scores[kept, gone], groups)
        sums[:, kept] += sums[:, gone]
        sums[:, :, kept] += sums[:, :, gone]
        scores[gone] = scores[:, gone] = -np.inf
        is_open = np.isfinite(scores[kept])
        scores[kept] = scores[:, kept] = np.where(is_open, _scores(clues, sums[:, kept]), -np.inf)


def _pair_sums(clues: Clues, members: sparse.csr_array) -> Numbers:
    """What `_scores` needs for each pair of groups, in a form that adds up when groups merge."""
    seconds = members @ clues.seconds
    vectors = members.multiply(clues.seconds).tocsr() @ clues.vectors
    voices = members @ clues.heard
    windows = sum(voices[:, voice::VOICES] for voice in range(VOICES))
    together, met = ((heard @ heard.T).toarray() for heard in (voices, windows))
    return np.stack([vectors @ vectors.T, np.outer(seconds, seconds), together, met])


def _scores(clues: Clues, sums: Numbers) -> Numbers:
    """Below 0, two groups are different people."""
    products, weights, together, met = sums
    hearing = (_HEARD_TOGETHER * together - _HEARD_APART * (met - together)) / (met + _DOUBT)
    return np.asarray(clues.likeness(products / weights) + hearing)
