"""A hosted transcript's times that lie just outside the part that was sent."""

import pytest

from mediastudio.backends.hosted.text_replies import read_transcript


def times_of(spans, start=0, key="segments"):
    words = ["one", "two", "three"][: len(spans)]
    rows = [{"text": word, "start": a, "end": b} for word, (a, b) in zip(words, spans, strict=True)]
    transcript = read_transcript({"text": " ".join(words), "data": {key: rows}}, start, start + 30)
    return [(round(word.start - start, 3), round(word.end - start, 3)) for word in transcript.words]


@pytest.mark.parametrize("start", [0, 3500])
@pytest.mark.parametrize("key", ["segments", "speaker_turns"])
@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([(-0.02, 0.3), (20, 20.5)], [(0, 0.3), (20, 20.5)]),
        ([(-0.3, -0.1), (-0.1, 0.2), (20, 20.5)], [(0, 0), (0, 0.2), (20, 20.5)]),
        ([(1, 2), (29.8, 30.04)], [(1, 2), (29.8, 30)]),
        ([(1, 2), (30.02, 30.3)], [(1, 2), (29.998, 30)]),
    ],
)
def test_a_time_just_outside_is_brought_to_the_edge(spans, expected, key, start):
    assert times_of(spans, start, key) == expected


def test_a_negative_time_later_on_is_taken_as_not_known():
    assert times_of([(10, 10.3), (-1, -1), (10.6, 11)]) == [(10, 10.3), (10.3, 10.6), (10.6, 11)]
