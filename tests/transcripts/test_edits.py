import itertools
import typing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.backends.local.whisper.sizes import SIZES
from mediastudio.errors import StudioError
from mediastudio.settings import Settings
from mediastudio.studio.transcripts.languages import language_code
from mediastudio.transcripts import edits
from mediastudio.transcripts.answer import mentions
from mediastudio.transcripts.excerpts import between, span_around
from mediastudio.transcripts.search import SearchTerms, find
from mediastudio.transcripts.stored import packed, unpacked
from mediastudio.transcripts.times import read_time
from mediastudio.transcripts.transcript import Transcript, Word, text_of
from tests.support.transcripts import INTERVIEW, spoken

TALK = spoken(*INTERVIEW)
TYPED = st.lists(
    st.sampled_from(["you", "the", "Tape,", "winter.", "東京", "[sigh]", "x", "\\1"]), max_size=12
)

pytestmark = pytest.mark.fast


def times(words):
    return [(word.start, word.end) for word in words]


def test_a_correction_keeps_every_time():
    _, first, stop = TALK.turns[3]
    text = text_of(TALK.words[first:stop]).replace("For Stornaway.", "From Stornoway!")
    after = edits.corrected(TALK, first, stop, text)
    assert text_of(after.words[first:stop]) == text and times(after.words) == times(TALK.words)


def test_new_words_share_the_time_of_those_they_replace():
    before = Transcript(
        (Word("one", 0, 1), Word("icecream", 2, 4, confidence=0.1), Word("two", 5, 6)), ("A",)
    )
    after = edits.corrected(before, 0, 3, "one I scream and two")
    assert [(w.text, w.start, w.end, w.is_doubtful) for w in after.words] == [
        ("one", 0, 1, False),
        ("I", 2, 2.2, False),
        ("scream", 2.2, 3.4, False),
        ("and", 3.4, 4, False),
        ("two", 5, 6, False),
    ]
    inserted = edits.corrected(before, 0, 3, "one small icecream two").words
    assert (inserted[1].start, inserted[1].end) == (1, 2) and inserted[2] == before.words[1]


@pytest.mark.parametrize(
    ("heard", "typed"), [("I need to design.", "Neither did I."), ("So did I.", "I see no sign.")]
)
def test_a_word_that_two_phrases_share_by_chance_leaves_the_new_words_their_time(heard, typed):
    before = spoken(heard)
    after = edits.corrected(before, 0, len(before.words), typed).words
    assert (after[0].start, after[-1].end) == (before.words[0].start, before.words[-1].end)
    assert all(word.end > word.start for word in after)


def test_a_japanese_correction_moves_only_its_own_characters():
    words = (Word("今日は", 0, 3), Word("東京", 3, 5, is_joined=True), Word("です。", 5, 7, is_joined=True))
    after = edits.corrected(Transcript(words, ("A",)), 0, 3, "今日は京都です。")
    assert after.text == "今日は京都です。" and [word.start for word in after.words if word.text == "で"] == [
        5
    ]


@given(st.integers(0, len(TALK.words) - 1), st.integers(1, 12), TYPED)
def test_any_correction_says_what_was_typed_and_stays_in_order(first, count, typed):
    stop = min(first + count, len(TALK.words))
    after = edits.corrected(TALK, first, stop, " ".join(typed))
    kept = len(TALK.words) - stop
    assert (
        after.words[:first] == TALK.words[:first]
        and after.words[len(after.words) - kept :] == TALK.words[stop:]
    )
    assert text_of(after.words[first : len(after.words) - kept]) == " ".join(typed)
    assert all(a.start <= b.start and a.start <= a.end for a, b in itertools.pairwise(after.words))
    assert unpacked(packed(after)).text == after.text


@pytest.mark.parametrize(
    ("wanted", "text"),
    [
        (SearchTerms("Stornaway", True), "Stornoway"),
        (SearchTerms("a whole winter"), "two years"),
        (SearchTerms("e", match_case=True), "ee"),
        (SearchTerms("honestly. [laughter]"), r"\g<0> honestly."),
    ],
)
def test_replacing_is_like_replacing_in_the_text(wanted, text):
    after = edits.replaced(TALK, find(TALK.words, wanted), text)
    assert after.text == TALK.text.replace(wanted.text, text) != TALK.text


def test_finding_ignores_case_and_quotes_and_can_keep_to_whole_words():
    words = spoken("Ann’s planning, said ANN's aunt. 東京都へ").words
    assert [hit.first for hit in find(words, SearchTerms("ann"))] == [0, 1, 3]
    assert [hit.first for hit in find(words, SearchTerms("ann's", True))] == [0, 3]
    assert [(hit.first, hit.stop) for hit in find(words, SearchTerms("京都", True))] == [(6, 8)]
    assert not find(words, SearchTerms(".*"))


def test_speakers_are_renamed_merged_and_reassigned():
    named = edits.renamed(TALK, 0, "  Ann \x00 Lee ")
    third = edits.reassigned(edits.with_speaker(named, "Cy"), 0, 2, 2)
    assert [third.speakers[turn.speaker] for turn in third.turns][:3] == ["Cy", "Ann Lee", "Guest"]
    assert len(edits.merged(TALK, 1, 0).turns) == 1
    for name in ("guest", " "):
        with pytest.raises(StudioError):
            edits.renamed(TALK, 0, name)


def test_a_clip_has_exactly_the_chosen_words_on_its_own_clock():
    [hit] = find(TALK.words, SearchTerms("a whole winter"))
    clip = between(TALK, *span_around(TALK, hit.first, hit.stop))
    assert clip.text == "a whole winter" and clip.words[0].start == 0 and clip.words[-1].end <= clip.duration


def test_times_in_an_answer():
    text = "At 1:05, and 01:02:03 (or at 12 seconds). Not 9:30 pm, 3:1, 16:9, 99:59:59 or 5 seconds."
    assert [(text[m.begin : m.end], m.seconds) for m in mentions(text, 4000)] == [
        ("1:05", 65),
        ("01:02:03", 3723),
        ("12 seconds", 12),
    ]


def test_times_and_languages_as_people_type_them():
    assert [read_time(text) for text in ("90", " 1:30", "1:30,0", "0:01:30", "90s")] == [90] * 5
    assert {language_code(text) for text in ("en", "EN", "en-GB", "en_us", " English ")} == {"en"}
    for read, text in ((read_time, "1:x"), (read_time, "-3"), (language_code, "klingon")):
        with pytest.raises(StudioError, match=text):
            read(text)


def test_the_setting_takes_every_size():
    assert typing.get_args(Settings.__annotations__["whisper_size"]) == ("", *SIZES)
