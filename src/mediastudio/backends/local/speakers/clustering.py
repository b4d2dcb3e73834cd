"""Grouping pieces of speech by speaker, and choosing how many speakers there are.

It starts with too many groups. Two that cannot be told apart are merged, every piece is assigned afresh, and
so on until each group stands clear of all the others.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, ward

from mediastudio.backends.local.speakers.assignment import reassigned
from mediastudio.backends.local.speakers.evidence import Labels, Numbers, SpeakerEvidence, squared_distances

_PIECES_IN_A_FIRST_GROUP = 4
_MOST_FIRST_GROUPS = 64
_MOST_COMPARED = 2000  # The first groups come from a sample of this many pieces, which keeps the work linear.

# Separation is the logarithm of how much further apart two groups' pieces are than those within each.
# Any one voice can be cut into groups with some separation. Two people must have more, by the sum of these.
_LEAST_SEPARATION = 0.2
_FOR_LITTLE_SPEECH = 0.5  # Divided by each group's seconds.
_FOR_UNEQUAL_SHARES = 0.04  # A voice's few oddest moments lie further out than half of it does.
_FOR_NO_TURNS = 0.3  # One who never hands over and comes back may be the same person in another take.
_FOR_LENGTH = 0.05  # Times the logarithm of their minutes, in which a voice has more moods.
_WHEN_HEARD_AS_TWO = -0.3  # The segmentation often takes two voices for one, but seldom one for two.
_OFTEN_HEARD_AS_TWO = 0.2  # A share that no mood reaches, so the length then adds nothing.
_CEPSTRA_ALONE = 1.55  # A factor. They vary more with what is said than an encoder's vectors do.

_DOUBT = 4  # In square seconds. What the segmentation heard in so little time counts for half.
_PRIOR_PIECES = 2  # A group's variance is drawn towards the recording's, as if by so many more pieces.
_NARROWEST_VARIANCE = 1  # A group that is narrower than any one voice is so by chance.
_WIDEST_VARIANCE = 1.5  # Without a limit, a group of two people would be wide enough to swallow a third.
_TYPICAL_PIECE = 1.4  # Seconds.


def cluster(evidence: SpeakerEvidence, count: int | None, caution: float = 0) -> Labels:
    """Each piece's speaker, from 0. With no `count`, `caution` adds to the separation that people need."""
    fewest = count or 1
    labels = _first_groups(evidence, fewest)
    while True:
        labels = _settled(evidence, labels, fewest)
        members = evidence.members(labels)
        if members.shape[1] <= fewest:
            break
        seconds = evidence.seconds @ members
        has_stray_group = seconds.min() < _least_speech(seconds.sum())
        are_alike = _separation(evidence, members) < _needed_separation(evidence, members) + caution
        np.fill_diagonal(are_alike, False)
        # With a count, a cough must go first, or it would keep its place while two people were merged.
        if has_stray_group and (count or not are_alike.any()):
            labels[labels == seconds.argmin()] = -1
        elif are_alike.any() or count:
            kept, merged = _closest_pair(evidence, members, are_alike)
            labels[labels == merged] = kept
        else:
            break
    return labels


def _first_groups(evidence: SpeakerEvidence, fewest: int) -> Labels:
    rows = np.flatnonzero(evidence.is_reliable)
    rows = rows[:: math.ceil(len(rows) / _MOST_COMPARED)]
    groups = max(min(math.ceil(len(rows) / _PIECES_IN_A_FIRST_GROUP), _MOST_FIRST_GROUPS), fewest + 1)
    labels = np.full(len(evidence.seconds), -1)
    labels[rows] = fcluster(ward(evidence.vectors[rows]), groups, "maxclust") if len(rows) > 1 else 0
    return labels


def _settled(evidence: SpeakerEvidence, labels: Labels, fewest: int) -> Labels:
    """After the pieces have been assigned afresh, with the groups that are left numbered from 0."""
    for _ in range(2):
        better = reassigned(evidence, labels)
        if len(np.unique(better[evidence.is_reliable])) >= fewest:
            labels = better
    groups = np.unique(labels[evidence.is_reliable & (labels >= 0)])
    return np.where(np.isin(labels, groups), np.searchsorted(groups, labels), -1)


def _least_speech(total: float) -> float:
    """The seconds that make a person. The longer a recording, the more coughs and laughs it gathers."""
    return min(max(1.8, total / 100), 15)


def _closest_pair(
    evidence: SpeakerEvidence, members: Numbers, are_alike: NDArray[np.bool_]
) -> tuple[int, int]:
    """By Ward's criterion, and among the pairs that are alike if there are any."""
    centres = evidence.centres(members, evidence.vectors)
    costs = squared_distances(centres, centres) / _sums_of_pairs(1 / (evidence.seconds @ members))
    np.fill_diagonal(costs, np.inf)
    if are_alike.any():
        costs[~are_alike] = np.inf
    return divmod(int(costs.argmin()), len(costs))


def _separation(evidence: SpeakerEvidence, members: Numbers) -> Numbers:
    """For each pair of groups. It is 0 for two random samples of one voice."""
    seconds = evidence.seconds @ members
    freedom = _sums_of_pairs(members.sum(axis=0) - 1)
    separation = np.zeros_like(freedom)
    for vectors, weight in evidence.descriptions:
        centres = evidence.centres(members, vectors)
        scatter = evidence.seconds * (vectors**2).sum(axis=1) @ members - seconds * (centres**2).sum(axis=1)
        variance = (_sums_of_pairs(scatter) + _PRIOR_PIECES) / (freedom + _PRIOR_PIECES)
        distances = squared_distances(centres, centres) / variance.clip(_NARROWEST_VARIANCE, _WIDEST_VARIANCE)
        beyond_chance = np.maximum(distances - _sums_of_pairs(1 / seconds), 0)
        separation += weight * np.log1p(beyond_chance * _TYPICAL_PIECE / 2)
    return separation


def _needed_separation(evidence: SpeakerEvidence, members: Numbers) -> Numbers:
    """For each pair of groups, the separation at which they are two people."""
    seconds = evidence.seconds @ members
    shares = seconds[:, None] / _sums_of_pairs(seconds)
    changes = _changes_of_speaker(evidence, members)
    as_two = _share_heard_as_two(evidence, members)
    minutes = np.maximum(_sums_of_pairs(seconds) / 60, 1)
    needed = (
        _LEAST_SEPARATION
        + _FOR_LITTLE_SPEECH * _sums_of_pairs(1 / seconds)
        - _FOR_UNEQUAL_SHARES * np.log(4 * shares * shares.T)
        + _FOR_NO_TURNS / np.minimum.outer(changes, changes) ** 2
        + _FOR_LENGTH * np.log(minutes) * np.maximum(1 - as_two / _OFTEN_HEARD_AS_TWO, 0)
        + _WHEN_HEARD_AS_TWO * as_two
    )
    return np.asarray(needed if evidence.has_encoder else needed * _CEPSTRA_ALONE)


def _changes_of_speaker(evidence: SpeakerEvidence, members: Numbers) -> Numbers:
    """How often each group takes over or hands over."""
    return np.asarray(np.maximum(np.abs(np.diff(members[evidence.is_reliable], axis=0)).sum(axis=0), 1))


def _share_heard_as_two(evidence: SpeakerEvidence, members: Numbers) -> Numbers:
    """What was heard across a long pause is left out, since a voice-over may have been spliced there."""
    as_two = (evidence.heard_together - evidence.heard_as_one).tocoo()
    as_two.data *= evidence.exchanges[as_two.row] == evidence.exchanges[as_two.col]
    return np.asarray(
        members.T @ (as_two @ members) / (members.T @ (evidence.heard_together @ members) + _DOUBT)
    )


def _sums_of_pairs(values: Numbers) -> Numbers:
    return np.add.outer(values, values)
