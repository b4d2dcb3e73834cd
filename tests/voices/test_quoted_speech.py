import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.voices.chapters import paragraphs_of
from mediastudio.voices.dialogue import lines_in
from mediastudio.voices.quoted_speech import QuotedSpeech, with_quoted_speech
from mediastudio.voices.script import MOST_SPEAKERS

pytestmark = pytest.mark.fast


def speakers(text):
    """Who has each quotation. A guess has a question mark, and so has a quotation with no speaker."""
    lines = [line for line in with_quoted_speech(lines_in(text)) if line.attribution]
    marks = {"named": "{}", "guessed": "{}?", "unknown": "?"}
    return [marks[line.attribution].format(line.speaker) for line in lines]


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»", "»«", "„“"])
def test_speech_is_cut_out_of_its_paragraph_in_any_marks(marks):
    first, second = (words.join(marks) for words in ("You're late,", "The boys' boat isn’t in."))
    lines = with_quoted_speech(lines_in(f"{first} said the keeper, without turning. {second}"))
    assert [(line.speaker, line.text, line.role, line.attribution) for line in lines] == [
        ("Keeper", first, "paragraph", "named"),
        ("Narrator", "said the keeper, without turning.", "run_on", ""),
        ("Keeper", second, "run_on", "named"),
    ]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("“Why?” Tom asked.", ["Tom"]),
        ("“No,” Mrs. O’Neil said quietly, “not yet.”", ["Mrs. O’Neil", "Mrs. O’Neil"]),
        ("Then Tom said to Ann, “Go.”", ["Tom"]),
        ("“Go,” said the old man sadly.", ["Old man"]),
        ("“Go,” the pilot told Tom.", ["Pilot"]),
        ("„Geh“, sagte der Wärter.", ["Wärter"]),
        ("« Va », dit Marie.", ["Marie"]),
        ("“Go,” I said.", ["Narrator"]),
        ("“Go,” said Tom. “No,” said Ann. “Never.”", ["Tom", "Ann", "Ann"]),
        ("“Go.” Tom said, “No.”", ["Tom", "Tom"]),
        ("“Go,” said Tom Reed.\n\nIt rained.\n\n“Now,” said Tom.", ["Tom", "Tom"]),
        ("“Go,” said Tom. “No,” she said.", ["Tom", "?"]),
        ("“Go,” said Tom. “Now,” he added.", ["Tom", "Tom?"]),
        ("Ann looked at Tom and said, “Go.”", ["Ann?"]),
        ("“Go.” Tom said nothing.", ["?"]),
        ("“Go.” Tom laughed.", ["?"]),
        ("“Go,” said her faithful maid.", ["?"]),
        ("“Go,” said Mr. Reed.\n\nIt rained.\n\n“Now”--said Reed.", ["Reed", "Reed"]),
        ("He caught the words “late,” “tide,” and no more.", []),
        ("She laughed. “It is very true, I see”; and she left.", ["?"]),
        ("“Go,” said Tom’s mother.", ["?"]),
        ("“Which one?” she asked at last.", ["?"]),
        ("Tom said, “It began.\n\n“It went on.\n\n“It ended.”\n\n“Oh.”", ["Tom", "Tom", "Tom", "?"]),
        (
            "“A,” said Tom.\n\n“B,” said Ann.\n\n“C.”\n\n“D.”\n\nRain.\n\n“E.”",
            ["Tom", "Ann", "Tom?", "Ann?", "?"],
        ),
        ("The so-called “experts,” he knew, had read “Moby Dick.”", []),
        ("“Slack water” is the turn of the tide.", []),
        ("'Tis the boys' 6\" nail from the '90s, rock 'n' roll.", []),
        ("Ann: “Go,” said Tom.\nBob: No.", []),
    ],
)
def test_a_speaker_is_named_only_where_the_text_says_who(text, found):
    assert speakers(text) == found


def test_a_crowd_stays_within_the_limit_on_speakers():
    names = [f"{first}{second}n" for first in "BCDFGHJKLMNP" for second in "abcdefghij"]
    text = "\n\n".join(f"“Here,” said {name}." for name in [*names, names[-1]])
    found = {line.speaker for line in with_quoted_speech(lines_in(text))}
    assert len(found) == MOST_SPEAKERS and names[-1] in found


def test_only_the_characters_with_a_voice_are_cut_out():
    lines = lines_in("“A,” said Tom.\n\n“B,” said Ann.\n\n“C.”")
    speech = QuotedSpeech(lines)
    assert (speech.named_speakers(), speech.count_unnamed()) == ({"Tom": 1, "Ann": 1}, 1)
    assert [line.text for line in speech.as_lines(only={"Tom"})] == [
        "“A,”",
        "said Tom.",
        "“B,” said Ann.",
        "“C.”",
    ]
    assert speech.as_lines(only=()) == lines


BITS = st.sampled_from([*"\"“”'‘’«»„.,— ", "said ", "Tom ", "she ", "Go", "\n\n", "word " * 70, "「", "」"])


@given(st.lists(BITS, max_size=40))
def test_no_sign_is_lost_and_no_paragraph_is_made(bits):
    plain = lines_in("".join(bits))
    lines = with_quoted_speech(plain)
    assert "".join(line.text for line in lines).replace(" ", "") == "".join(
        line.text for line in plain
    ).replace(" ", "")
    assert len(paragraphs_of(lines)) == len(paragraphs_of(plain))
    assert all(line.text == line.text.strip() != "" for line in lines)
