import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediastudio.backends.local.speakers.clustering import cluster
from tests.support.made_up_voices import evidence_of, vectors_of


def is_same_grouping(labels, truth):
    return len(set(labels)) == len(set(truth)) == len(set(zip(labels, truth, strict=True)))


@pytest.mark.parametrize("speakers", [1, 2, 4])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (0.01, 0), (0.2, 5)])
def test_the_count_does_not_depend_on_how_alike_an_encoder_makes_strangers(speakers, scale, shift):
    truth = np.repeat(np.arange(20) % speakers, 2)
    embeddings, cepstra = vectors_of(truth)
    assert is_same_grouping(cluster(evidence_of(embeddings * scale + shift, cepstra), None), truth)


@pytest.mark.slow
@pytest.mark.parametrize("count", [None, 7])
def test_a_brief_speaker_is_found_among_more_pieces_than_are_compared_at_once(count):
    truth = np.repeat(np.random.default_rng(0).integers(6, size=210), 10)
    truth[700:715] = 6
    assert is_same_grouping(cluster(evidence_of(*vectors_of(truth)), count), truth)


def test_sound_that_is_played_again_makes_no_new_speakers():
    truth = np.repeat(np.arange(10) % 2, 3)
    looped = [np.tile(vectors, (20, 1)) for vectors in vectors_of(truth)]
    assert is_same_grouping(cluster(evidence_of(*looped), None), np.tile(truth, 20))


def test_a_cough_does_not_take_one_of_the_places_asked_for():
    truth = np.repeat(np.arange(12) % 2, 3)
    embeddings, cepstra = vectors_of(truth)
    embeddings[10] += 20
    labels = cluster(evidence_of(embeddings, cepstra), 2)
    assert is_same_grouping(np.delete(labels, 10), np.delete(truth, 10))


@settings(max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=25), st.none() | st.integers(1, 6), st.booleans())
def test_a_count_is_honoured_as_far_as_there_are_pieces(truth, count, is_encoder_mute):
    embeddings, cepstra = vectors_of(np.array(truth))
    labels = cluster(evidence_of(embeddings * (not is_encoder_mute), cepstra, count or 1), count)
    speakers = set(labels) - {-1}
    assert speakers == set(range(min(count, len(truth)) if count else max(len(speakers), 1)))
