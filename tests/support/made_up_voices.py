"""Random vectors in place of voices, to try the clustering with no sound and no model."""

import numpy as np
from scipy import sparse

from mediastudio.backends.local.speakers.evidence import VoiceVectors, gather_evidence
from mediastudio.backends.local.speakers.pieces import SpeechPiece
from mediastudio.backends.local.speakers.segmentation import VOICES, frames_in

PIECE_SECONDS = 1.5


def vectors_of(speakers):
    """An embedding and a cepstrum for each piece. People differ by as much as one person's pieces do."""
    random = np.random.default_rng(0)
    return [
        random.normal(size=(speakers.max() + 1, size))[speakers] + random.normal(size=(len(speakers), size))
        for size in (256, 19)
    ]


def evidence_of(embeddings, cepstra, fewest_speakers=1):
    """The pieces follow each other with no pause, and the segmentation says nothing about them."""
    length = frames_in(PIECE_SECONDS)
    pieces = [SpeechPiece(n * length, (n + 1) * length, voices=1, exchange=0) for n in range(len(cepstra))]
    descriptions = [VoiceVectors(embeddings, weight=0.7), VoiceVectors(cepstra, weight=0.3)]
    return gather_evidence(pieces, descriptions, sparse.csr_array((len(pieces), VOICES)), fewest_speakers)
