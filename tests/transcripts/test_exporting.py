import json

import docx
import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mediastudio.errors import StudioError
from mediastudio.transcripts.cues import Layout
from mediastudio.transcripts.exporting import (
    FORMATS,
    as_json,
    as_markdown,
    as_text,
    subtitles,
    write_transcript,
)
from mediastudio.transcripts.importing import read_subtitles
from mediastudio.transcripts.splitting import words_between
from mediastudio.transcripts.transcript import Transcript, Word

CALL = Transcript(
    (
        Word("Hello", 0.5, 1),
        Word("there.", 1, 2, confidence=0.25),
        Word("[laughter]", 2, 2.5),
        Word("你", 3661, 3661.2, 1),
        Word("好。", 3661.2, 3661.5, 1, is_joined=True),
    ),
    ("Ann", "Bo"),
    "en",
    3661.75,
    ("The labels are rough.",),
)
MARKUP = [
    *("<b>", "</b>", "{\\an8}", "&", "&amp;", "*a*", "_b_", "`c`", "[d](e)", "[f]:", "#", "1.", "-", "---"),
    *(
        ">",
        ">>",
        "<v",
        "\\N",
        "\\",
        "~~g~~",
        "|",
        "42",
        "NOTE",
        "10:30",
        "->",
        "00:00:01,000",
        "word",
        "end.",
    ),
]

pytestmark = pytest.mark.fast


def said(text, seconds=5):
    return Transcript(tuple(words_between(text, 0, seconds)), ("Ann",))


def test_json_has_the_words_and_the_turns():
    assert as_json(CALL) == {
        "text": "Hello there. [laughter] 你好。",
        "language_code": "en",
        "duration": 3661.75,
        "segments": [
            {"text": "Hello", "start": 0.5, "end": 1, "speaker": "Ann", "confidence": 1},
            {"text": "there.", "start": 1, "end": 2, "speaker": "Ann", "confidence": 0.25},
            {"text": "你", "start": 3661, "end": 3661.2, "speaker": "Bo", "confidence": 1},
            {"text": "好。", "start": 3661.2, "end": 3661.5, "speaker": "Bo", "confidence": 1},
        ],
        "speaker_turns": [
            {"speaker": "Ann", "text": "Hello there. [laughter]", "start": 0.5, "end": 2.5},
            {"speaker": "Bo", "text": "你好。", "start": 3661, "end": 3661.5},
        ],
        "notes": ["The labels are rough."],
    }


def test_text_names_speakers_only_if_there_are_several():
    assert as_text(CALL) == "Ann: Hello there. [laughter]\n\nBo: 你好。\n"
    assert as_text(said("Only me.")) == "Only me.\n"
    assert as_text(Transcript(CALL.words)).startswith("Speaker 1: Hello")


@pytest.mark.parametrize("phrase", ["This is one more sentence of it. ", "and on it goes ", "天气很好。"])
def test_a_long_turn_comes_in_paragraphs(phrase):
    paragraphs = as_text(said(phrase * 300, 600)).strip().split("\n\n")
    assert len(paragraphs) > 2 and max(map(len, paragraphs)) < 1100
    assert "".join(paragraphs).replace(" ", "") == phrase.replace(" ", "") * 300
    assert "and" in phrase or all(paragraph[-1] in ".。" for paragraph in paragraphs)


def test_subtitles_name_speakers_as_each_format_does():
    assert subtitles(CALL, "srt") == (
        "1\n00:00:00,500 --> 00:00:02,500\nHello there. [laughter]\n\n"
        "2\n01:01:01,000 --> 01:01:01,750\n你好。\n"
    )
    assert "\nAnn: Hello" in subtitles(CALL, "srt", Layout(names_speakers=True))
    assert subtitles(CALL, "vtt", Layout(names_speakers=True)) == (
        "WEBVTT\n\n00:00:00.500 --> 00:00:02.500\n<v Ann>Hello there. [laughter]\n\n"
        "01:01:01.000 --> 01:01:01.750\n<v Bo>你好。\n"
    )
    assert subtitles(said("Me.", 1), "vtt") == "WEBVTT\n\n00:00:00.000 --> 00:00:01.000\nMe.\n"


@pytest.mark.parametrize("format", ["srt", "vtt"])
def test_speakers_come_back_through_import(tmp_path, format):
    write_transcript(CALL, "", format, path := tmp_path / "a", Layout(names_speakers=True))
    assert as_text(read_subtitles(path)) == as_text(CALL)


def test_another_reader_sees_no_markup_in_srt():
    (cue,) = pysubs2.SSAFile.from_string(subtitles(said("a <b>b</b> --> c & d"), "srt"), "srt")
    assert cue.plaintext.replace("\u2060", "") == "a <b>b</b> → c & d"


def test_documents_have_the_title_the_speakers_and_the_times(tmp_path):
    assert as_markdown(CALL, "A call") == (
        "# A call\n\n> The labels are rough.\n\n"
        "**Ann** (0:00)\n\nHello there. [laughter]\n\n**Bo** (1:01:01)\n\n你好。\n"
    )
    text = " ".join(MARKUP)
    odd = Transcript((*said(text).words, Word("a\x00\x0b\ud800z", 5, 5)), ("*Ann* <3",))
    write_transcript(odd, "#1 _call_\x01", "docx", path := tmp_path / "a.docx")
    paragraphs = [paragraph.text for paragraph in docx.Document(path).paragraphs if paragraph.text]
    assert paragraphs == ["#1 _call_", "*Ann* <3 (0:00)", f"{text} a z"]


def test_no_speech_gives_valid_files(tmp_path):
    for format in FORMATS:
        write_transcript(Transcript(duration=3), "Hum", format, tmp_path / format)
    data = json.loads((tmp_path / "json").read_bytes())
    assert (data["text"], data["segments"], data["speaker_turns"]) == ("", [], [])
    assert [(tmp_path / name).read_bytes() for name in ("txt", "srt", "vtt")] == [b"", b"", b"WEBVTT\n"]
    nothing = Transcript(notes=("The file has no subtitles in it.",))
    assert read_subtitles(tmp_path / "srt") == read_subtitles(tmp_path / "vtt") == nothing
    assert docx.Document(tmp_path / "docx").paragraphs[1].text == "No speech."


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(StudioError, match="cannot be saved as pdf"):
        write_transcript(CALL, "", "pdf", tmp_path / "a.pdf")


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*MARKUP, "-->"]), min_size=1, max_size=20), st.integers(24, 42))
def test_words_that_look_like_markup_stay_words(tmp_path_factory, bits, length):
    text = " ".join(bits)
    path = tmp_path_factory.getbasetemp() / "markup"
    talk = Transcript((*said(text).words, Word("Yes.", 6, 7, 1)), ("A&B", "Bo"))
    for format, expected in (("vtt", text), ("srt", text.replace("-->", "→"))):
        write_transcript(talk, "", format, path, Layout(length))
        assert read_subtitles(path).text == f"{expected} Yes."
        assert all(len(line) <= length for line in path.read_text("utf-8").split("\n") if " --> " not in line)
    shown = MarkdownIt().enable(["table", "strikethrough"]).parse(as_markdown(said(text), "A"))[6:]
    assert [token.type for token in shown] == ["paragraph_open", "inline", "paragraph_close"]
    assert [(child.type, child.content) for child in shown[1].children] == [("text", text)]
