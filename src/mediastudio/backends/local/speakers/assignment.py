"""Giving each piece of speech to one of the speakers that are known so far."""

import numpy as np

from mediastudio.backends.local.speakers.evidence import Labels, Numbers, SpeakerEvidence, squared_distances

# Only the ratios of these matter.
_SOUND_WEIGHT = 8
_SOUND_WEIGHT_OF_CEPSTRA = 3  # With no encoder.
_SEGMENTATION_WEIGHT = 3
_COST_OF_CHANGE = 0.8  # In the middle of what the segmentation heard as one voice, with no pause.

_LONE_PIECE_VARIANCE = 1.3  # How badly a piece is taken to fit a speaker who has no other piece.


def reassigned(evidence: SpeakerEvidence, labels: Labels) -> Labels:
    """Each piece goes to the speaker that its sound, the segmentation and its neighbours suggest."""
    members = evidence.members(labels)
    sound_weight = _SOUND_WEIGHT if evidence.has_encoder else _SOUND_WEIGHT_OF_CEPSTRA
    # Under a second, a piece's sound says more about its word than about its speaker.
    sound_weights = sound_weight * np.minimum(evidence.seconds[:, None], 1) ** 2
    scores = _SEGMENTATION_WEIGHT * _agreement(evidence, members) - sound_weights * _misfit(evidence, members)
    heard_as_one = evidence.heard_as_one.diagonal(1) / np.maximum(evidence.heard_together.diagonal(1), 1e-9)
    return _best_path(scores, costs=_COST_OF_CHANGE * heard_as_one * evidence.follows_at_once[1:])


def _misfit(evidence: SpeakerEvidence, members: Numbers) -> Numbers:
    """Each piece's distance from each speaker's other pieces. Counting itself would keep it where it is."""
    seconds = evidence.seconds[:, None]
    spoken = evidence.seconds @ members
    others = spoken - members * seconds
    has_others = others > 1e-6
    others[~has_others] = 1
    distances = squared_distances(evidence.vectors, evidence.centres(members, evidence.vectors))
    # The centre of little speech is itself uncertain, which is no sign of another speaker.
    distances = distances * (spoken / others) ** 2 - 1 / others
    return np.where(has_others, seconds * distances, _LONE_PIECE_VARIANCE)


def _agreement(evidence: SpeakerEvidence, members: Numbers) -> Numbers:
    """From 1, if the segmentation always heard the piece and the speaker as one voice, to -1 if never."""
    as_one = evidence.heard_as_one @ members
    as_two = evidence.heard_together @ members - as_one
    return np.asarray((as_one - as_two) / np.maximum(evidence.heard_together.sum(axis=1), 1e-9)[:, None])


def _best_path(scores: Numbers, costs: Numbers) -> Labels:
    """Viterbi's search. `costs` has what it costs to change the speaker after each piece but the last."""
    totals = scores.copy()
    for row, cost in enumerate(costs):
        totals[row + 1] += np.maximum(totals[row], totals[row].max() - cost)
    path: Labels = totals.argmax(axis=1)
    for row in reversed(range(len(costs))):
        if totals[row, path[row + 1]] > totals[row, path[row]] - costs[row]:
            path[row] = path[row + 1]
    return path
