import itertools
import math
import random

from hypothesis import given, settings
from hypothesis import strategies as st

from mediastudio.transcripts.alignment import join_reply
from mediastudio.transcripts.subsequence import matches
from mediastudio.transcripts.transcript import text_of


def each_second(text, first=0):
    return [(word, second, second + 1) for second, word in enumerate(text.split(), first)]


def times(text, timed, turns=(), duration=0):
    return [word[:3] for word in join_reply(text, timed, turns, duration)]


def test_punctuated_words_get_their_times_and_speakers():
    text = "[music] <|speaker:4|> Hello, Bo! [laughter]<|speaker:1|>Hi. <|speaker:4|> Well?"
    words = join_reply(text, [*each_second("hello bo", 1), *each_second("hi well", 4)], [], 6)
    assert [word[:4] for word in words] == [
        ("[music]", 0, 1, 0),
        ("Hello,", 1, 2, 0),
        ("Bo!", 2, 3, 0),
        ("[laughter]", 3, 4, 0),
        ("Hi.", 4, 5, 1),
        ("Well?", 5, 6, 0),
    ]


def test_numbers_and_compounds_may_be_spelled_otherwise():
    timed = each_second("its twenty five well known 100 ways")
    assert times("It’s $25, well-known: one hundred ways.", timed) == [
        ("It’s", 0, 1),
        ("$25,", 1, 3),
        ("well-known:", 3, 5),
        ("one", 5, 5.3),
        ("hundred", 5.3, 6),
        ("ways.", 6, 7),
    ]


def test_chinese_is_timed_by_character():
    timed = [("我", 0, 0), ("有", 1, 2), ("二", 2, 3), ("十", 3, 4), ("个", 4, 5), ("你好", 6, 8)]
    words = join_reply("<|speaker:0|>我有20个。<|speaker:0|>你好！", timed, [], 8)
    assert text_of(words) == "我有20个。你好！"
    assert [word[1:3] for word in words] == [(0, 0), (1, 2), (2, 4), (4, 5), (6, 7), (7, 8)]


def test_words_with_no_time_stay_with_their_sentence_across_a_silence():
    found = times("Go home. Then rest.", [("go", 0, 1), ("rest", 60, 61)])
    assert found[1:3] == [("home.", 1, 1.4), ("Then", 59.68, 60)]


def test_a_passage_that_the_segments_lack_does_not_draw_its_neighbours_in():
    timed = [*each_second("top of the"), *each_second("hill", 30)]
    found = times("top of the old end of the long hill", timed)
    assert found[:3] == timed[:3] and found[-1] == timed[-1]


def test_with_no_segments_the_turns_give_the_times():
    text = "<|speaker:0|> One two. <|speaker:1|> Six ten. <|speaker:0|> End. Now."
    turns = [("speaker:0", "One two.", 2, 6), ("speaker:1", "Six ten.", 5, 9)]
    turns += [("speaker:0", "End.", 20, 21), ("speaker:0", "[sighs] Now.", 30, 31)]
    assert [word.start for word in join_reply(text, [], turns, 40)] == [2, 4, 5, 7, 20, 30]


def test_with_no_times_at_all_the_words_fill_the_duration():
    assert times("One two", [], duration=10) == [("One", 0, 5), ("two", 5, 10)]
    assert times("One", []) == [("One", 0, 0.24)]
    assert times(" <|speaker:0|> ", each_second("uh"), duration=10) == []


def test_a_long_repetitive_recording_stays_in_step():
    chosen = random.Random(1).choices("哈哈哈哈好的", k=3000)
    timed = [(letter, n, n + 1) for n, letter in enumerate(chosen) if n % 97]
    words = join_reply("".join(chosen), timed, [], 3000)
    assert len(words) == 3000 and max(abs(word.start - n) for n, word in enumerate(words)) <= 1


LETTERS = st.text("abc", max_size=12)


@settings(max_examples=60)
@given(LETTERS, LETTERS)
def test_as_many_are_matched_as_can_be(first, second):
    row = [0] * (len(second) + 1)
    for letter in first:
        above = row
        row = [0]
        for place, other in enumerate(second):
            row.append(above[place] + 1 if letter == other else max(above[place + 1], row[-1]))
    pairs = matches(first, second)
    assert len(pairs) == row[-1] and all(first[a] == second[b] for a, b in pairs)
    assert all(a < c and b < d for (a, b), (c, d) in itertools.pairwise(pairs))


SAID = ["no", "No.", "25", "twenty five", "好", "。", "[a laugh]", "—", "x-ray", ""]
MARKERS = ["<|speaker:0|>", "<|speaker:7|>"]
TIMES = st.sampled_from([0, 0.5, 1, 7, 90, -1, math.nan])
SEGMENTS = st.lists(st.tuples(st.sampled_from(SAID), TIMES, TIMES), max_size=8)


@settings(max_examples=60)
@given(st.lists(st.sampled_from(SAID + MARKERS), max_size=12), SEGMENTS, SEGMENTS, TIMES)
def test_any_reply_keeps_every_word_in_order(bits, timed, turns, duration):
    words = join_reply(" ".join(bits), timed, [("speaker:0", *turn) for turn in turns], duration)
    said = "".join(bit for bit in bits if bit not in MARKERS)
    assert text_of(words).replace(" ", "") == said.replace(" ", "")
    assert all(0 <= word.start <= word.end < 200 for word in words)
    assert all(before.start <= after.start for before, after in itertools.pairwise(words))
    speakers = list(dict.fromkeys(word.speaker for word in words))
    assert speakers == list(range(len(speakers)))
