"""What is known of each piece of speech, on a scale that is the same for every encoder.

The unit of distance is how much one voice varies in this very recording. So no threshold has to know whether
an encoder puts strangers at a similarity of 0 or of 0.6.
"""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from mediastudio.backends.local.speakers.cepstra import MeanCepstra
from mediastudio.backends.local.speakers.encoder import SpeakerEncoder
from mediastudio.backends.local.speakers.pieces import SpeechPiece
from mediastudio.backends.local.speakers.segmentation import VOICES
from mediastudio.media.audio import Samples

Numbers = NDArray[np.float64]
Labels = NDArray[np.intp]  # Each piece's speaker, from 0, or -1 for none.

_ENCODER_WEIGHT = 0.7  # The cepstra have the rest.
_SHORTEST_RELIABLE = 0.85  # Seconds. Shorter pieces sound like nobody, and would make a speaker of their own.
# Even in quick turns, more than this share of the pieces have the same speaker as the piece before.
_SAME_SPEAKER_QUANTILE = 0.35
_SAME_SOUND = 0.3  # A distance between cepstra. Different pieces of one voice are about 1.2 apart.


class VoiceVectors(NamedTuple):
    """One way of describing voices, such as an encoder's."""

    vectors: Numbers  # A row for each piece.
    weight: float  # The weights of all the ways add up to 1.


class SpeakerEvidence(NamedTuple):
    """Each array has a row for each piece of speech, in the order of time."""

    seconds: Numbers
    is_reliable: NDArray[
        np.bool_
    ]  # The piece helps to define a speaker: it is long enough, and not a repeat.
    descriptions: list[VoiceVectors]  # One speaker's piece of `s` seconds has a variance of about 1 / `s`.
    vectors: Numbers  # All of the descriptions side by side, each by its weight.
    # For each pair of pieces, the product of their seconds in the windows of the segmentation that...
    heard_together: sparse.csr_array  # ...heard both,
    heard_as_one: sparse.csr_array  # ...and took them for one voice.
    exchanges: Labels  # Which stretch between long pauses the piece lies in.
    follows_at_once: NDArray[np.bool_]  # There is no pause before the piece.

    @property
    def has_encoder(self) -> bool:
        return len(self.descriptions) > 1

    def members(self, labels: Labels) -> Numbers:
        """A column for each speaker, with 1 for each of their reliable pieces."""
        speakers = np.unique(labels[self.is_reliable & (labels >= 0)])
        return np.asarray((labels[:, None] == speakers) & self.is_reliable[:, None], np.float64)

    def centres(self, members: Numbers, vectors: Numbers) -> Numbers:
        """Each speaker's mean vector, in which longer pieces count for more."""
        seconds = members * self.seconds[:, None]
        return np.asarray(seconds.T @ vectors / seconds.sum(axis=0)[:, None])


def describe_voices(sounds: Iterable[Samples], encoder: SpeakerEncoder | None) -> list[VoiceVectors]:
    """The cepstra come last."""
    cepstra = MeanCepstra()
    embeddings = []
    for sound in sounds:
        cepstra.add(sound)
        if encoder:
            embeddings.append(encoder.embed(sound))
    if not encoder:
        return [VoiceVectors(cepstra.vectors(), weight=1)]
    return [
        VoiceVectors(np.array(embeddings, np.float64), weight=_ENCODER_WEIGHT),
        VoiceVectors(cepstra.vectors(), weight=1 - _ENCODER_WEIGHT),
    ]


def gather_evidence(
    pieces: Sequence[SpeechPiece],
    descriptions: Sequence[VoiceVectors],
    heard: sparse.csr_array,
    fewest_speakers: int = 1,
) -> SpeakerEvidence:
    """`heard` has each piece's seconds in each voice of each window."""
    seconds = np.array([piece.seconds for piece in pieces])
    is_long = seconds >= _SHORTEST_RELIABLE
    scaled = [
        VoiceVectors(vectors / _variation(vectors[is_long], seconds[is_long]), weight)
        for vectors, weight in descriptions
    ]
    is_reliable = is_long & ~_repeats(scaled[-1].vectors)
    if is_reliable.sum() < fewest_speakers:
        is_reliable[:] = True
    by_window = heard @ sparse.kron(sparse.eye_array(heard.shape[1] // VOICES), np.ones((VOICES, 1)), "csr")
    return SpeakerEvidence(
        seconds=seconds,
        is_reliable=is_reliable,
        descriptions=scaled,
        vectors=np.hstack([vectors * np.sqrt(weight) for vectors, weight in scaled]),
        heard_together=_products_of_pairs(by_window),
        heard_as_one=_products_of_pairs(heard),
        exchanges=np.array([piece.exchange for piece in pieces]),
        follows_at_once=np.array([False, *(b.first == a.stop for a, b in itertools.pairwise(pieces))]),
    )


def squared_distances(rows: Numbers, columns: Numbers) -> Numbers:
    return np.asarray(cdist(rows, columns, "sqeuclidean"))


def _variation(vectors: Numbers, seconds: Numbers) -> float:
    """The standard deviation of one second of one voice, judged from pieces that follow each other."""
    if len(vectors) < 2:
        return 1
    variances = (np.diff(vectors, axis=0) ** 2).sum(axis=1) / (1 / seconds[1:] + 1 / seconds[:-1])
    return float(np.sqrt(np.quantile(variances, _SAME_SPEAKER_QUANTILE))) or 1


def _repeats(cepstra: Numbers) -> NDArray[np.bool_]:
    """Which pieces are an earlier sound played again. Its copies would be a group with no variance at all."""
    tree = KDTree(cepstra)
    is_repeat = np.zeros(len(cepstra), np.bool_)
    for row, point in enumerate(cepstra):
        if not is_repeat[row]:
            is_repeat[[near for near in tree.query_ball_point(point, _SAME_SOUND) if near > row]] = True
    return is_repeat


def _products_of_pairs(seconds: sparse.csr_array) -> sparse.csr_array:
    """A piece shares windows with only its neighbours, so this grows in step with the recording."""
    products = seconds @ seconds.T
    return sparse.csr_array(products - sparse.diags_array(products.diagonal()))
