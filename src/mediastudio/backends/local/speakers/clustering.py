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

_AT_ONCE = 256  # The most groups of which every pair is compared.
_KEPT = 64  # A block of that many is merged down to this, before it is compared with the rest.
# What it counts for that a window heard two pieces as one voice, or as two. The model often takes two voices
# for one. It seldom takes one for two, except after a pause, where a voice-over may have been spliced.
_TOGETHER = 0.1
_APART = -0.8
_APART_AFTER_A_PAUSE = -0.15
_DOUBT = 4  # In square seconds. Evidence from so little time in shared windows counts for half.
_SHORTEST_TO_CLUSTER = (
    0.85  # Seconds. Shorter pieces sound like nobody, and would make a speaker of their own.
)


class SpeakerEvidence(NamedTuple):
    """All that is known about who speaks. Each array has a row for each piece of speech."""

    seconds: Numbers
    heard: sparse.csr_array  # Its seconds in each voice of each window.
    exchanges: Labels  # Which stretch between long pauses it lies in.
    vectors: Numbers  # The encoder's. Without one they have no columns.
    same_speaker: float  # The similarity that divides one voice from two.

    def likeness(self, similarity: Numbers) -> Numbers:
        """On one scale for every encoder: above 0 for one voice, and 1 for the very same sound."""
        if not self.vectors.size:  # With no encoder, a pause alone must never make a second speaker.
            return np.full_like(similarity, -_APART_AFTER_A_PAUSE)
        return (similarity - self.same_speaker) / (1 - self.same_speaker)

    def only(self, rows: Labels) -> "SpeakerEvidence":
        return SpeakerEvidence(
            self.seconds[rows], self.heard[rows], self.exchanges[rows], self.vectors[rows], self.same_speaker
        )


def cluster(evidence: SpeakerEvidence, count: int | None) -> Labels:
    """Each piece's speaker, from 0, or -1 for those that are short or fit nobody."""
    rows = np.flatnonzero(evidence.seconds >= _SHORTEST_TO_CLUSTER)
    if len(rows) < (count or 1) or not evidence.vectors.size:
        rows = np.arange(len(evidence.seconds))
    labels = np.full(len(evidence.seconds), -1)
    labels[rows] = _clustered(evidence.only(rows), count)
    return labels


def _clustered(evidence: SpeakerEvidence, count: int | None) -> Labels:
    labels = _merged_neighbours(evidence, max(_KEPT, min(count or 0, _AT_ONCE // 2)))
    members = _membership(labels)
    steps = list(_merges(evidence, members))
    if count is None:
        groups = list(itertools.takewhile(lambda step: step.score >= 0, steps))[-1].groups[labels]
        people = _people(evidence, groups)
    else:
        groups = _grouping_with(count, [step.groups for step in steps], members @ evidence.seconds)[labels]
        sizes = np.bincount(groups, evidence.seconds)
        people = np.argsort(-sizes)[: min(count, np.count_nonzero(sizes))]
    speakers = np.full(groups.max() + 1, -1)
    speakers[people] = np.arange(len(people))
    return speakers[groups]


class _Merge(NamedTuple):
    score: float  # Of the merge that led here.
    groups: Labels


def _people(evidence: SpeakerEvidence, groups: Labels) -> Labels:
    """Coughs and laughs make small groups too, so a small one must have been heard as another voice."""
    sizes = np.bincount(groups, evidence.seconds)
    sums = _pair_sums(evidence, _membership(groups))
    with_the_rest = sums.sum(axis=2) - sums.diagonal(axis1=1, axis2=2)
    least = _least_speech(sizes.sum()) * np.where(_segmentation_score(with_the_rest) < _APART / 4, 1 / 3, 1)
    return np.flatnonzero(sizes >= np.minimum(least, sizes.max()))


def _least_speech(total: float) -> float:
    """The seconds that make a person. The longer a recording, the more stray sounds it gathers."""
    return min(max(4, total / 100), 15)


def _grouping_with(count: int, groupings: list[Labels], seconds: Numbers) -> Labels:
    """The most merged grouping with `count` people. It halves the speech that a person needs, as it must."""
    for least in _least_speech(seconds.sum()) / 2 ** np.arange(1, 6):
        for groups in reversed(groupings):
            if np.count_nonzero(np.bincount(groups, seconds) >= least) >= count:
                return groups
    return groupings[0]


def _merged_neighbours(evidence: SpeakerEvidence, kept: int) -> Labels:
    """Merges neighbours in time until few groups are left, which keeps the work linear."""
    labels = np.arange(len(evidence.seconds))
    while (total := labels.max() + 1) > _AT_ONCE:
        members = _membership(labels)
        merged = np.arange(total)
        for first in range(0, total, _AT_ONCE):
            block = members[first : first + _AT_ONCE]
            steps = _merges(evidence, block)
            step = next(itertools.islice(steps, max(0, block.shape[0] - kept), None))
            merged[first : first + _AT_ONCE] = first + step.groups
        labels = np.unique(merged, return_inverse=True)[1][labels]
    return labels


def _membership(labels: Labels) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))


def _merges(evidence: SpeakerEvidence, members: sparse.csr_array) -> Iterator[_Merge]:
    """Average linkage, from no merge at all to one group."""
    sums = _pair_sums(evidence, members)
    groups = np.arange(members.shape[0])
    scores = _scores(evidence, sums)
    np.fill_diagonal(scores, -np.inf)
    yield _Merge(np.inf, groups)
    for _ in range(len(groups) - 1):
        kept, gone = sorted(divmod(int(scores.argmax()), len(groups)))
        groups = np.where(groups == gone, kept, groups)
        yield _Merge(scores[kept, gone], groups)
        sums[:, kept] += sums[:, gone]
        sums[:, :, kept] += sums[:, :, gone]
        scores[gone] = scores[:, gone] = -np.inf
        is_open = np.isfinite(scores[kept])
        scores[kept] = scores[:, kept] = np.where(is_open, _scores(evidence, sums[:, kept]), -np.inf)


def _pair_sums(evidence: SpeakerEvidence, members: sparse.csr_array) -> Numbers:
    """What `_scores` needs for each pair of groups, in a form that adds up when groups merge."""
    seconds = members @ evidence.seconds
    vectors = members.multiply(evidence.seconds).tocsr() @ evidence.vectors
    rows, voices = evidence.heard.tocoo().coords
    windows = voices // VOICES
    exchanges = np.unique(np.stack([windows, evidence.exchanges[rows]]), axis=1, return_inverse=True)[1]
    together = _shared(evidence, members, voices)
    met = _shared(evidence, members, windows)
    close = _shared(evidence, members, exchanges) - _shared(
        evidence, members, exchanges * VOICES + voices % VOICES
    )
    hearing = _TOGETHER * together + _APART * close + _APART_AFTER_A_PAUSE * (met - together - close)
    return np.stack([vectors @ vectors.T, np.outer(seconds, seconds), hearing, met])


def _shared(evidence: SpeakerEvidence, members: sparse.csr_array, places: Labels) -> Numbers:
    """For each pair of groups, the product of their seconds in the same place, over all places."""
    heard = evidence.heard.tocoo()
    seconds = members @ sparse.csr_array(
        (heard.data, (heard.row, places)), (heard.shape[0], places.max(initial=0) + 1)
    )
    return np.asarray((seconds @ seconds.T).toarray())


def _scores(evidence: SpeakerEvidence, sums: Numbers) -> Numbers:
    """Below 0, two groups are different people."""
    return evidence.likeness(sums[0] / sums[1]) + _segmentation_score(sums)


def _segmentation_score(sums: Numbers) -> Numbers:
    return np.asarray(sums[2] / (sums[3] + _DOUBT))
