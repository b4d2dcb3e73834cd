import random

import pytest

from mediastudio.errors import StudioError
from mediastudio.transcripts.phrases import place_of, places_said, span_between
from mediastudio.transcripts.transcript import Transcript, Word, text_of

pytestmark = pytest.mark.fast


def saying(text, language="en"):
    """A word a second. A plus sign joins a word to the one before it."""
    words = (
        Word(each.removeprefix("+"), place + 0.25, place + 0.75, is_joined=each.startswith("+"))
        for place, each in enumerate(text.split())
    )
    return Transcript(tuple(words), ("Ann",), language, len(text.split()))


@pytest.mark.parametrize(
    ("said", "phrase", "found"),
    [
        ("You know, it is. YOU — KNOW!", "you know", ["You know,", "YOU — KNOW!"]),
        ("The cat sat; a category.", "Cat.", ["cat"]),
        ("We’re where we were.", "we're", ["We’re"]),
        ("We're where we were.", "were", ["were."]),
        ("A well-known well", "well known", ["well-known"]),
        ("A well +-known well", "well", ["well"]),
        ("It is 3.5 or 35 or 3, 5", "3.5", ["3.5"]),
        ("no no no", "no no", ["no no"]),
        ("Low, um, tide and um high", "low tide", ["Low, um, tide"]),
        ("[laughter] Such laughter.", "[Laughter]", ["[laughter]"]),
        ("Die STRASSE am Café", "Straße am Cafe\u0301", ["STRASSE am Café"]),
        ("İyi günler", "iyi", ["İyi"]),
        ("今日 +は、 +いい +天気 +です。", "はいい天気", ["は、いい天気"]),
        ("कि की कु", "की", ["की"]),
    ],
)
def test_whole_words_match_whatever_their_case_and_punctuation(said, phrase, found):
    transcript = saying(said)
    assert [
        text_of(transcript.words[each.start : each.stop]) for each in places_said(transcript, phrase)
    ] == found


@pytest.mark.parametrize("phrase", ["apart", "par", "a part way", "", " … ", ".*"])
def test_what_is_not_said_is_refused(phrase):
    with pytest.raises(StudioError, match=r"is not said|no words"):
        places_said(saying("a part of the way"), phrase)


def test_any_passage_is_found_by_its_own_text():
    chance = random.Random(17)
    transcript = saying(
        " ".join(f"{chance.choice('(“ ')}w{place}{chance.choice(',.?” ')}" for place in range(200))
    )
    for _ in range(50):
        first = chance.randrange(190)
        passage = range(first, first + chance.randint(1, 10))
        assert places_said(transcript, text_of(transcript.words[first : passage.stop]).upper()) == [passage]


def test_a_moment_is_a_time_or_the_first_place_that_says_it():
    transcript = saying("end one two three end two")
    assert (place_of(transcript, "two"), place_of(transcript, 2.5)) == (2, 3)
    assert span_between(transcript, "one", "end") == pytest.approx((1.05, 4.95))
    assert span_between(transcript, "two three", None) == pytest.approx((2.05, 3.95))
    assert span_between(transcript, 4, None) == (4, 6)
    with pytest.raises(StudioError, match="not said after 0:03"):
        span_between(transcript, "three", "one")
    with pytest.raises(StudioError, match="Nothing is said from 60 s"):
        place_of(transcript, 60)
