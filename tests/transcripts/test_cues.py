import itertools
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediastudio.errors import StudioError
from mediastudio.transcripts.cue_problems import problems_of
from mediastudio.transcripts.cues import Layout, cues_of
from mediastudio.transcripts.splitting import words_between
from mediastudio.transcripts.transcript import Word, text_of

STORY = (
    "Late on Tuesday evening Mr. Smith went to the market with a basket of eggs and a very small dog that "
    "nobody in the village had ever seen before. He hoped there would be stew for dinner, but the inn had "
    "closed for the winter and so he walked all the way home again."
)
JAPANESE = (
    "今日はとても天気がいいので、友達と一緒に近くの公園へ散歩に行きました。"
    "「コンピューターでちょっと調べてみましょう」と彼女は言ったが、私はiPhoneしか持っていなかった。"
)


def lines_of(text, seconds=None, **layout):
    words = words_between(text, 0, seconds or len(text) / 15)
    return [cue.lines for cue in cues_of(words, Layout(**layout))]


def flat(cues):
    return [line for lines in cues for line in lines]


def test_a_span_is_shared_by_length():
    assert words_between(" a\n[door slams]  bbb ", 2, 18, 1) == [
        Word("a", 2, 3, 1),
        Word("[door slams]", 3, 15, 1),
        Word("bbb", 15, 18, 1),
    ]
    assert words_between(" \x00", 0, 1) == []
    assert words_between("late", 5, 4) == [Word("late", 5, 5)]


def test_chinese_and_japanese_come_apart_into_joined_characters():
    words = words_between(text := "他说：「好！」[笑]我用iPhone 15。か\u3099 한국어 말", 0, 1)
    assert [word.text for word in words] == [
        *("他", "说：", "「好！」", "[笑]", "我", "用", "iPhone", "15。", "か\u3099", "한국어", "말")
    ]
    assert text_of(words) == text


def test_cues_end_at_sentences_and_lines_at_clauses():
    text = (
        "And so, my fellow Americans, ask not what your country can do for you. Ask what you can do for it."
    )
    assert lines_of(text) == [
        ("And so, my fellow Americans,", "ask not what your country can do for you."),
        ("Ask what you can do for it.",),
    ]


@pytest.mark.parametrize("length", range(26, 50, 3))
def test_no_line_ends_on_a_leaning_word_or_holds_an_orphan(length):
    cues = lines_of(STORY, line_length=length)
    assert " ".join(flat(cues)) == STORY
    assert not {line.split()[-1] for line in flat(cues)} & {"a", "the", "Mr."}
    assert all(" " in line for line in flat(cues))
    assert all(min(map(len, lines)) * 3 > max(map(len, lines)) for lines in cues)


def test_a_pause_or_another_speaker_ends_a_cue():
    words = [Word("One", 0, 1), Word("two", 3, 4), Word("three", 4, 5), Word("four", 5, 6, 1)]
    cues = cues_of(words)
    assert [cue[:4] for cue in cues] == [(0, 1, ("One",), 0), (3, 5, ("two three",), 0), (5, 6, ("four",), 1)]
    assert cues[1].words == tuple(words[1:3])


def test_cues_stay_long_enough_to_read_and_no_longer():
    assert [cue[:4] for cue in cues_of([Word("Oh.", 2, 2)])] == [(2, 3, ("Oh.",), 0)]
    assert cues_of([Word("[music]", 0, 90)])[0].end == 7
    slow = cues_of(words_between("one two three four five six seven eight nine ten", 0, 20))
    assert all(1 <= cue.end - cue.start <= 7.5 for cue in slow) and slow[-1].end == 20


def test_people_who_speak_at_once_are_shown_in_turn():
    first, second = cues_of([Word("Yes.", 1, 1.4), Word("No.", 1, 1.5, 1)])
    assert (first.start, first.end, second.start) == (1, 1.4, 1.4)


def test_a_name_opens_each_turn_and_counts_towards_the_line():
    words = words_between("This line has just room for all its words.", 0, 3) + words_between("No.", 3, 4, 1)
    assert cues_of(words, speakers=["Ann", "Bo"])[0].lines == ("This line has just room for all its words.",)
    named = cues_of(words, Layout(names_speakers=True), ["Ann", "Bo"])
    assert [cue.lines for cue in named] == [
        ("Ann: This line has just room", "for all its words."),
        ("Bo: No.",),
    ]


@pytest.mark.parametrize("length", [6, 9, 13, 16, 42])
def test_japanese_gains_no_spaces_and_no_line_opens_badly(length):
    lines = flat(lines_of(JAPANESE, 15, line_length=length))
    assert "".join(lines) == JAPANESE
    assert not {line[0] for line in lines} & set("、。」ょっュー") and not any(a[-1] == "「" for a in lines)
    assert any("iPhone" in line for line in lines) and max(map(len, lines)) <= min(length, 24)


@pytest.mark.parametrize("letter", ["e\u0301\u0323", "か\u3099", "क्षि", "👩\u200d👩\u200d👧", "น้ำ"])
def test_a_long_word_is_split_between_whole_letters(letter):
    lines = flat(cue.lines for cue in cues_of([Word(letter * 40, 0, 9)], Layout(line_length=11)))
    assert "".join(lines) == letter * 40
    assert all(line == letter * (len(line) // len(letter)) and len(line) <= 11 for line in lines)


def test_a_layout_with_no_room_is_refused():
    with pytest.raises(StudioError, match="at least one line"):
        cues_of([Word("a", 0, 1)], Layout(lines=0))


TEXTS = [
    "a",
    "the",
    "Mr.",
    "end.",
    "so,",
    "x" * 50,
    "[a door slams]",
    "好",
    "。",
    "っ",
    "「",
    "é\u0323",
    "?",
    " ",
]
STEPS = st.sampled_from([0, 0, 0.0004, 0.1, 0.4, 3])
SPOKEN = st.tuples(st.sampled_from(TEXTS), STEPS, STEPS, st.sampled_from([0, 0, 0, 0, 1]), st.booleans())


@settings(max_examples=60)
@given(st.lists(SPOKEN, max_size=30), st.integers(2, 45), st.integers(1, 3))
def test_any_words_give_ordered_cues_that_fit_and_lose_nothing(spoken, length, most_lines):
    starts = itertools.accumulate(step for _, step, *_ in spoken)
    words = [
        Word(text, start, start + lasts, speaker, 1, is_joined)
        for start, (text, _, lasts, speaker, is_joined) in zip(starts, spoken, strict=True)
    ]
    cues = cues_of(words, Layout(length, most_lines))
    times = [(round(cue.start * 1000), round(cue.end * 1000)) for cue in cues]
    assert all(start < end for start, end in times)
    assert all(before[1] <= after[0] for before, after in itertools.pairwise(times))
    for cue in cues:
        assert 1 <= len(cue.lines) <= most_lines
        assert all(0 < len(line) <= length and line == line.strip() for line in cue.lines)
        assert not any(unicodedata.combining(line[0]) for line in cue.lines)
    shown = [(letter, cue.speaker) for cue in cues for letter in "".join(cue.lines) if letter != " "]
    assert shown == [(letter, word.speaker) for word in words for letter in word.text if letter != " "]


def test_slow_speech_is_not_cut_into_cues_that_are_marked_too_long():
    words = words_between(
        " ".join(["We came down to the sea at last, and there we sat in the sun."] * 6), 0, 44
    )
    assert not [
        problem for cue in cues_of(words) for problem in problems_of(cue) if problem.kind == "too_long"
    ]
