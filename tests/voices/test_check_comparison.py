"""What counts as a difference between a line and what was heard."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.backends.reading.changes import TextChange
from mediastudio.backends.reading.spoken_form import spoken_form
from mediastudio.voices.check_comparison import compare
from mediastudio.voices.check_marks import Hearing, LineCheck

pytestmark = pytest.mark.fast

WORDS = [
    "lamp",
    "harbour",
    "keeper",
    "the",
    "window",
    "of",
    "stairs",
    "pilot",
    "morning",
    "she",
    "yellow",
    "bridge",
]


def marks(written, *heard, language="en", changes=(), unsure=()):
    hearings = tuple(Hearing(text, language, unsure=unsure) for text in heard)
    _, differences = compare(written, changes, hearings)
    return [(each.kind, written[each.start : each.end], each.heard) for each in differences]


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("It cost $49.95.", "it cost forty-nine dollars and ninety-five cents"),
        ("It cost forty-nine dollars and ninety-five cents.", "It cost $49.95."),
        ("It cost $49.95.", "It cost 49 dollars and 95 cents."),
        ("Be up by six, for the 7:45 train.", "Be up by 6 for the 7.45 train."),
        ("At seven forty-five he left.", "At 7.45 he left."),
        ("A hundred and five, or one hundred and six.", "A hundred five or 106."),
        ("Dr. Hale came on the 3rd of March, 1908.", "Doctor Hale came on the third of March 1908."),
        ("The grey neighbour's aeroplane left the theatre.", "The gray neighbors airplane left the theater."),
        ("Their boat is at the quay, too.", "There boat is at the key two"),
        ("The light-house was any one's.", "The lighthouse was anyone's."),
        ("It is late, and I cannot stay.", "It's late and I can't stay."),
        ("[whispers] *Come* <emphasis>here</emphasis>. [pause] Now!", "Come here. Now."),
        ("“Don’t,” said Zoë.", "Don't, said Zoe."),
        ("[pause]", ""),
    ],
)
def test_another_way_to_write_the_same_sound_is_no_difference(written, heard):
    assert marks(written, heard) == []
    assert marks(written, heard, changes=spoken_form(written, "en-GB").changes) == []


@pytest.mark.parametrize(
    ("language", "written", "heard", "misheard"),
    [
        ("de", "Er ist 21 Jahre alt.", "Er ist einundzwanzig Jahre alt", "Er ist 22 Jahre alt."),
        ("fr", "Ils parlent de la mer.", "Il parle de la mère.", "Ils parlent de mer."),
        ("ru", "Она ещё дома.", "она еще дома", "Она дома."),
        ("hi", "वह घर में है।", "वह घर में है", "वह घर है"),
        ("zh", "他今天很高兴。", "她今天很高興", "他很高兴"),
        ("ja", "私は学校へ行きます。", "わたしは学校へ行きます", "私は行きます"),
    ],
)
def test_other_languages(language, written, heard, misheard):
    assert marks(written, heard, language=language) == []
    assert len(marks(written, misheard, language=language)) == 1


@pytest.mark.parametrize(
    ("written", "heard", "expected"),
    [
        (
            "The boats from Scalloway came.",
            "The boats from scale away came.",
            ("different", "Scalloway", "scale away"),
        ),
        ("For $15 he did not go.", "For $15 he did go.", ("skipped", "not", "")),
        ("He paid $15 for it.", "He paid $50 for it.", ("different", "$15", "$50")),
        ("He ran 1.5 miles.", "He ran 15 miles.", ("different", "1.5", "15")),
        ("She set the boots down.", "She set the old boots down.", ("added", "the boots", "old")),
        ("She set the boots down.", "She the set boots down.", ("different", "set the", "the set")),
        ("😀 [sighs] *He* saw the cat.", "He saw the dog.", ("different", "cat", "dog")),
        ("He can come.", "He can't come.", ("different", "can", "can't")),
        ("Then he left.", "Then she left.", ("different", "he", "she")),
        ("Come here.", "", ("skipped", "Come here", "")),
    ],
)
def test_a_difference_is_placed_in_the_written_line(written, heard, expected):
    assert marks(written, heard) == [expected]


def test_a_respelled_word_may_be_heard_as_said_or_as_written():
    changes = (TextChange(7, 10, "sequel"),)
    assert marks("We use SQL.", "We use sequel.", changes=changes) == []
    assert marks("We use SQL.", "We use SQL.", changes=changes) == []
    assert marks("We use SQL.", "We use paper.", changes=changes) == [("different", "SQL", "paper")]


def test_one_wrong_phone_passes_and_more_only_where_whisper_was_unsure():
    assert marks("On the step.", "On the stop.") == []
    assert marks("On the step.", "On the skid.", unsure=((7, 12),)) == []
    assert marks("On the step.", "On the skid.") == [("different", "step", "skid")]
    assert marks("On the step.", "On the floor.", unsure=((7, 13),)) == [("different", "step", "floor")]


def test_a_difference_needs_both_hearings():
    line = "The pilot came up the stairs with her boots."
    assert (
        marks(line, "Pilot came up the stairs with her boots.", "The pilot came up the stairs with her.")
        == []
    )
    assert marks(line, "", "The pilot came up the stairs with her.") == [("skipped", "boots", "")]


def test_the_summary_is_short_however_much_is_wrong():
    written = " and ".join(WORDS)
    heard, differences = compare(written, (), (Hearing(" and ".join(["x" * 200] * len(WORDS)), "en"),))
    summary = LineCheck("job", "sha", heard, differences).summary
    assert summary.startswith("Heard as “xxx")
    assert len(summary) < 320


@given(st.permutations(WORDS), st.integers(0, len(WORDS) - 2), st.booleans())
def test_any_dropped_or_swapped_word_is_marked(words, at, is_swap):
    heard = [*words[:at], words[at + 1], *[words[at]] * is_swap, *words[at + 2 :]]
    [(_, marked, _)] = marks(" ".join(words), " ".join(heard))
    assert marked.split() == words[at : at + 1 + is_swap]


@given(
    st.text("ab 19$.:'*[]é中\n", max_size=30), st.text(max_size=30), st.sampled_from(["en", "de", "haw", ""])
)
def test_any_text_matches_itself_and_marks_lie_within_the_line(written, heard, language):
    assert marks(written, written, language=language) == []
    for each in compare(written, (), (Hearing(heard, language),))[1]:
        assert 0 <= each.start <= each.end <= len(written)
