import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediastudio.errors import StudioError
from mediastudio.transcripts import importing, subtitle_reader
from mediastudio.transcripts.importing import read_subtitles
from mediastudio.transcripts.transcript import text_of

SRT = (
    "1\n00:00:01,000 --> 00:00:02,500\nTom & Jerry\nare\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n42\n\n"
    "3\n00:01:05,000 --> 00:01:06,000\ntoday.\n"
)
UNNUMBERED = SRT[2:].replace("\n2\n", "\n").replace("\n3\n", "\n")
VTT = (
    "WEBVTT - A film\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
    "intro\n00:01.000 --> 00:02.500 align:start position:0%\n<c.loud>Tom</c> &amp; Jerry\nare\n\n"
    "NOTE it was\n00:02 --> later\n\n00:03.000 --> 00:04.000\n&lrm;42\n\n"
    "the end\n01:05.000 --> 01:06.000\n<ruby>today.<rt>now</rt></ruby>\n\nNOTE done\n"
)
ROLLING = """WEBVTT

00:00:00.000 --> 00:00:01.990 align:start position:0%
\x20
we<00:00:00.200><c> said</c><00:00:01.500><c> no</c>

00:00:01.990 --> 00:00:02.000 align:start position:0%
we said no
\x20

00:00:02.000 --> 00:00:02.990 align:start position:0%
we said no
no

00:00:02.990 --> 00:00:03.000 align:start position:0%
no
\x20

00:00:03.000 --> 00:00:05.000 align:start position:0%
no
no<00:00:04.000><c> more</c>
"""

pytestmark = pytest.mark.fast


@pytest.fixture
def read(tmp_path):
    def transcript_of(content):
        (path := tmp_path / "Film.TXT").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_subtitles(path)

    return transcript_of


def cued(*texts):
    return "".join(f"00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{text}\n\n" for n, text in enumerate(texts))


def turns_of(transcript):
    return [(transcript.speakers[who], text_of(transcript.words[a:b])) for who, a, b in transcript.turns]


FORMS = {
    "plain": SRT,
    "windows": "\ufeff" + SRT.replace("\n", "\r\n"),
    "old mac": SRT.replace("\n", "\r"),
    "double spaced": SRT.replace("\n", "\r\r\n"),
    "no blank lines": SRT.replace("\n\n", "\n"),
    "no numbers": UNNUMBERED,
    "neither": UNNUMBERED.replace("\n\n", "\n"),
    "one number missing": SRT.replace("\n3\n", "\n"),
    "first number missing, no blank lines": SRT[2:].replace("\n\n", "\n"),
    "a number missing, no blank lines": SRT.replace("\n2\n", "\n").replace("\n\n", "\n"),
    "a number missing, double spaced": SRT.replace("\n2\n", "\n").replace("\n", "\n\n"),
    "a blank line in the text": SRT.replace("Jerry\n", "Jerry\n\n"),
    "wrong numbers": SRT.replace("\n2\n", "\n7\n").replace("\n3\n", "\n7\n"),
    "cut after a number": SRT + "\n4\n",
    "padded": SRT.replace("\n", " \t\n "),
    "dots": SRT.replace(",", "."),
    "short times": SRT.replace("00:0", "0:").replace(",000", "").replace(",500", ",5"),
    "other arrows": SRT.replace(" --> ", "->", 1).replace("-->", "—>", 1).replace("-->", "→"),
    "translated": SRT.replace(":", ": "),
    "beside the times": SRT.replace("500\n", "500 ").replace("04,000", "04,000  X1:40 X2:600"),
    "title": "My film, part 2\n\n" + SRT,
    "tags": SRT.replace("Tom &", '{\\an8}<font color="red"><I>Tom</I></font>\\h&#38;').replace(
        "y\na", "y<br>a"
    ),
    "terminal colours": SRT.replace("Tom &", "\x1b[38;5;71mTom\x1b[0m &"),
    "unordered": "\n\n".join(reversed(SRT.split("\n\n"))),
    "twice over": f"{SRT}\n\ufeff{SRT}",
    "empty cue": SRT.replace("\n2\n", "\n2\n00:00:02,600 --> 00:00:02,700\n\n2\n"),
    "webvtt": VTT,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_words(read, form):
    transcript = read(FORMS[form])
    assert [word[:3] for word in transcript.words] == [
        ("Tom", 1, 1.375),
        ("&", 1.375, 1.5),
        ("Jerry", 1.5, 2.125),
        ("are", 2.125, 2.5),
        ("42", 3, 4),
        ("today.", 65, 66),
    ]
    assert (transcript.speakers, transcript.duration) == (("Speaker 1",), 66)


def test_text_that_only_looks_like_markup_is_kept(read):
    texts = [
        "a < b > c <inaudible>",
        "R&D this&not {that}",
        "A --> B at 10:30",
        "-5 degrees",
        "NOTE this",
        "7",
    ]
    assert read(cued(*texts)).text == " ".join(texts)


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\n" + cued("[music]", "<v.loud Ann Lee>Well,", "who?</v> <v Bo>Me.", "<v Ann Lee>Oh: you."),
        cued("[music]", "Ann Lee: Well,", "- who?\n- Bo: Me.", "ANN LEE (softly):\nOh: you."),
        cued("[Ann Lee]: [music] Well,", "who?", ">> Bo: Me.", "[Ann Lee]: Oh: you."),
    ],
)
def test_voice_tags_and_names_are_speakers(read, text):
    assert turns_of(read(text)) == [("Ann Lee", "[music] Well, who?"), ("Bo", "Me."), ("Ann Lee", "Oh: you.")]


def test_a_stray_colon_makes_no_speaker(read):
    texts = [
        "Note: mind the step.",
        "He said: no.",
        "Paris: a city.",
        "Step 1: go.",
        "See https://a.b",
        "Bye.",
    ]
    assert turns_of(read(cued(*texts))) == [("Speaker 1", " ".join(texts))]


def test_words_before_the_first_name_are_someone_elses(read):
    assert turns_of(read(cued("Hello.", "<v Speaker 1>Hi."))) == [
        ("Speaker 2", "Hello."),
        ("Speaker 1", "Hi."),
    ]


def test_dialogue_dashes_are_not_words(read):
    transcript = read(cued("- Who?\n-Me.", "– Oh - you."))
    assert transcript.text == "Who? Me. Oh - you." and "name nobody" in transcript.notes[-1]


def test_rolling_captions_give_each_word_once_at_its_own_time(read):
    words = [word[:2] for word in read(ROLLING).words]
    assert words == [("we", 0), ("said", 0.2), ("no", 1.5), ("no", 2), ("no", 3), ("more", 4)]
    assert read(cued("a b", "a b\nc d", "c d\ne f", "e f\ng")).text == "a b c d e f g"


def test_a_refrain_is_not_taken_for_rolling(read):
    assert read(cued("Go.", "Go.", "Go.", "Go.\nNow.")).text == "Go. Go. Go. Go. Now."


def test_chinese_lines_run_on_with_no_spaces(read):
    transcript = read(cued("你好，\n世界", "再见。\nGoodbye."))
    assert transcript.text == "你好，世界再见。 Goodbye." and len(transcript.words) == 7


def test_overlapping_cues_keep_their_words_together(read):
    text = "0:01 --> 0:05\none two\n\n0:03 --> 0:07\nsix ten\n\n0:03 --> 0:07\nend\n\n0:09 --> 0:02\nOops."
    transcript = read(text)
    assert transcript.text == "one two six ten end Oops." and "line 10 ends before" in transcript.notes[-1]
    assert [word.start for word in transcript.words[:3]] == [1, 2, 3]
    assert all(word.start < word.end for word in transcript.words)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (SRT.replace("today", "café").encode("cp1252"), "Line 12 is not UTF-8 text. Save the file as UTF-8"),
        (SRT.encode("utf-16"), "not UTF-8"),
        (SRT.encode("utf-16-le"), "not UTF-8"),
        ("Just some words.", "No line has times"),
        (SRT.replace("00:00:04,000", "soon"), "times on line 7"),
        (SRT.replace("00:00:03,000", "-00:00:03,000"), "times on line 7"),
        (SRT.replace("00:00:03,000", "00:00:03:12"), "times on line 7"),
        (SRT.replace(":", "："), "times on line 2"),
        (SRT[: SRT.index("> 00:01:06")], "times on line 11"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_with_the_cause(read, content, words):
    with pytest.raises(StudioError, match=f"Cannot read Film.TXT.*{words}"):
        read(content)


FIRST_TIMES = "00:00:01,000 --> 00:00:02,500\n"
SECOND_TIMES = "00:00:03,000 --> 00:00:04,000\n"
LAST_TIMES = "00:01:05,000 --> 00:01:06,000\n"
WITHOUT_TIMES = {
    "second": (SRT.replace(SECOND_TIMES, ""), "Subtitle 2, on line 6, has no times. Put them on line 7"),
    "first": (SRT.replace(FIRST_TIMES, ""), "Subtitle 1, on line 1,"),
    "last": (SRT.replace(LAST_TIMES, ""), "Subtitle 3, on line 10,"),
    "two in a row": (SRT.replace(SECOND_TIMES, "").replace(LAST_TIMES, ""), "Subtitle 2, on line 6,"),
    "garbled": (SRT.replace(SECOND_TIMES, "OO:OO:O3 to OO:OO:O4\n"), "Put them on line 7"),
    "and its text": (SRT.replace(SECOND_TIMES + "42\n", ""), "Subtitle 2, on line 6,"),
    "and its number": (SRT.replace(f"2\n{SECOND_TIMES}42", "Lost"), "text on line 6 has no times: “Lost”"),
    "and the first number": (SRT.replace(f"1\n{FIRST_TIMES}", ""), "text on line 1 "),
    "no blank lines": (SRT.replace(SECOND_TIMES, "").replace("\n\n", "\n"), "Subtitle 2, on line 5,"),
    "double spaced": (SRT.replace(SECOND_TIMES, "").replace("\n", "\n\n"), "Subtitle 2, on line 11,"),
    "no numbers": (UNNUMBERED.replace(SECOND_TIMES + "42", "Lost"), "text on line 5 "),
    "webvtt": (VTT.replace("00:03.000 --> 00:04.000\n", ""), "text on line 15 "),
    "webvtt, first": ("WEBVTT\n\nAnn: Lost\n\n00:03.000 --> 00:04.000\nKept\n", "text on line 3 "),
    "webvtt, last": (VTT.replace("01:05.000 --> 01:06.000\n", ""), "text on line 18 .*“the end”"),
}


@pytest.mark.parametrize("form", WITHOUT_TIMES)
def test_a_cue_that_has_lost_its_times_is_named_by_its_line(read, form):
    content, words = WITHOUT_TIMES[form]
    with pytest.raises(StudioError, match=words):
        read(content)


def test_a_countdown_is_not_taken_for_the_numbers_of_cues(read):
    cues = [f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nReady\n{n + 1}\ngo\n\n" for n in (1, 2)]
    assert read("".join(cues)).text == "Ready 2 go Ready 3 go"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lambda: b"a" * (importing.MOST_BYTES + 1), "8 MB"),
        (lambda: "\n" * (subtitle_reader.MOST_LINES + 1), "400,000 lines"),
        (lambda: cued("a" * (importing.MOST_CHARACTERS + 1)), "1,500,000 characters"),
    ],
)
def test_too_much_is_refused(read, content, words):
    with pytest.raises(StudioError, match=words):
        read(content())


BITS = st.sampled_from(
    [
        *"\n\n\r -7好[]<>&:",
        *(
            "\n0:01 --> 0:03\n",
            "\n0:02 --> 0:02\n",
            "\n0:02.5 --> 0:01\n",
            "\n0:00 --> 0:09\n",
            "-->",
            "word",
        ),
        *("WEBVTT", "NOTE", "<v Ann>", "<v>", "Bo: ", "<0:02.000>", "<0:00.5>", "<i>", "&#0;", "\u2060"),
    ]
)


@settings(max_examples=60)
@given(st.lists(BITS, max_size=30))
def test_any_text_is_read_or_refused_in_words(tmp_path_factory, bits):
    (path := tmp_path_factory.getbasetemp() / "any.srt").write_bytes("".join(bits).encode())
    try:
        transcript = read_subtitles(path)
    except StudioError as error:
        assert error.code == "invalid_input"
        return
    words = transcript.words
    assert all(word.text == word.text.strip() != "" for word in words)
    assert all(0 <= word.start <= word.end <= transcript.duration for word in words)
    assert all(before.start <= after.start for before, after in itertools.pairwise(words))
    assert {word.speaker for word in words} == set(range(len(transcript.speakers)))
