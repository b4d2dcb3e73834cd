import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.backends.directions import ignored_sentence
from mediastudio.backends.local.speech.sentences import split_script
from mediastudio.backends.mixes import mix_text, read_mix, sample_mixes
from mediastudio.backends.writing_systems import cannot_read
from mediastudio.errors import StudioError
from mediastudio.voices.dialogue import USUAL_LINE, lines_in
from mediastudio.voices.pronunciations import Pronouncer, read_pronunciations
from mediastudio.voices.script import Line, as_dialogue

pytestmark = pytest.mark.fast


def said(text):
    return [(line.speaker, line.text) for line in lines_in(text)]


def test_a_local_model_is_given_no_tag_and_says_which_it_ignores():
    text = "[whispers] It was <emphasis>here</emphasis>. [PAUSE] If a < b > c, <|speaker:1|>[laughs] go."
    assert [(piece.speaker, piece.text or piece.pause) for piece in split_script(text)] == [
        (0, "It was here."),
        (0, 0.6),
        (0, "If a < b > c,"),
        (1, "go."),
    ]
    assert ignored_sentence("Piper", text) == "Piper ignores [whispers], <emphasis>, [laughs]."


@pytest.mark.parametrize(
    ("languages", "text", "words"),
    [
        (["en", "en-US"], "Café, naïve, π and 😀 [低声]", ""),
        (["en"], "He said 你好 to me", "Chinese characters, as in “你好”"),
        (["zh"], "你好, OK", ""),
        (["zh"], "こんにちは", "Japanese"),
        (["en"], "Привет", "Cyrillic"),
        (["ru_RU"], "Привет", ""),
        (["de"], "καλημέρα", "Greek"),
        ([], "مرحبا", ""),
    ],
)
def test_a_voice_knows_which_scripts_it_reads(languages, text, words):
    reason = cannot_read("Ann", languages, text)
    assert words in reason and bool(reason) == bool(words)


def test_named_lines_are_dialogue():
    text = """The Boat

    KEEPER: It was here
    an hour ago.
    Dr. Lee (softly): At 10:30?
    keeper:
    Yes.
    李明：你好。
    """
    assert said(text) == [
        ("Narrator", "The Boat"),
        ("KEEPER", "It was here an hour ago."),
        ("Dr. Lee", "[softly] At 10:30?"),
        ("KEEPER", "Yes."),
        ("李明", "你好。"),
    ]


def test_a_colon_in_prose_costs_no_word():
    rows = [
        "Note: this matters.",
        "Step 1: unplug it.",
        "It rained.",
        "See https://example.org/a.",
        "He said one thing: run.",
        "Then it ended.",
    ]
    assert said("\n".join(rows)) == [("Narrator", row) for row in rows]


def test_markup_is_read_and_written_in_speaker_order():
    lines = lines_in("<|speaker:1|>Who? <|speaker:0|>Me.\n\nOnly me.<|speaker:1|>Oh.")
    assert [line.speaker for line in lines] == ["Speaker 2", "Speaker 1", "Speaker 1", "Speaker 2"]
    assert as_dialogue(lines) == (
        "<|speaker:0|>Who?\n<|speaker:1|>Me.\n\nOnly me.\n<|speaker:0|>Oh.",
        ["Speaker 2", "Speaker 1"],
    )
    assert as_dialogue([Line("A", "Alone.")]) == ("Alone.", ["A"])


PIECES = st.sampled_from(
    ["word ", "Word. ", "a, ", "语言", "。", "\n", "\n\n", "क्या। ", "x" * 90, "?! ", "\r\n"]
)


@given(st.lists(st.tuples(PIECES, st.integers(1, 90)), max_size=30))
def test_no_word_of_any_text_is_lost_and_no_line_is_long(runs):
    text = "".join(piece * count for piece, count in runs)
    lines = lines_in(text)
    assert "".join("".join(line.text.split()) for line in lines) == "".join(text.split())
    assert all(0 < len(line.text) <= USUAL_LINE for line in lines)


def test_with_no_punctuation_the_cuts_fall_between_words():
    words = [f"w{number}" for number in range(3000)]
    assert [word for line in lines_in(" ".join(words)) for word in line.text.split()] == words


def test_pronunciations_match_whole_words_outside_directions():
    listed = read_pronunciations(
        "sql = sequel\n\nUS\tyou ess\nC++ -> see plus plus\n行 = 航\nsql server = the server\na = \\1"
    )
    text = "SQL, MySQL and sql server help us in the US. [sql] C++ 银行 a"
    assert Pronouncer(listed).apply(text) == (
        "sequel, MySQL and the server help us in the you ess. [sql] see plus plus 银航 \\1"
    )


def test_a_mix_is_written_as_an_id():
    assert mix_text(read_mix("a*3 + b + c*0")) == "a*0.75+b*0.25"
    mixes = sample_mixes(["a", "b"], [3, 1], 4)
    assert [round(mix["a"], 2) for mix in mixes] == [0.75, 0.85, 0.45, 0.93]
    for wrong in ("a*x", "a*0", "a*-1+b*2", "a*nan", "a*inf", "+".join("abcdefghi")):
        with pytest.raises(StudioError, match=re.escape("mix")):
            read_mix(wrong)


def test_the_largest_mix_can_be_sampled():
    mixes = sample_mixes(list("abcdefgh"), None, 4)
    assert [max(mix, key=mix.get) for mix in mixes[1:]] == ["a", "b", "c"] and all(
        len(mix) == 8 for mix in mixes
    )
