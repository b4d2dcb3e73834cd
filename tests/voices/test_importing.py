import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.errors import StudioError
from mediastudio.voices.importing import read_script

SCENE = [
    ("Ann", "Well, who is there?"),
    ("Bo", "[whispers] Only <emphasis>me</emphasis>."),
    ("Ann", "Come in."),
]
(_, FIRST), (_, SECOND), (_, THIRD) = SCENE


def read(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    return [(line.speaker, line.text) for line in read_script(path)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", f"\ufeffAnn: {FIRST}\r\n\r\nBo:{SECOND}\r\nANN : {THIRD}"),
        (
            "a.MD",
            "---\ntitle: x\n---\n<!-- a note -->\n"
            f"**Ann:** {FIRST}\n\n- *Bo*: {SECOND}\n\n> Ann: [Come](x) in.",
        ),
        ("a.csv", f'speaker,text\nAnn,"{FIRST}"\nBo,{SECOND}\nAnn,{THIRD}\n'),
        (
            "a.csv",
            "\ufeffAct one;;\n\nLine; Character ;DIALOGUE\n"
            f"1;Ann;{FIRST}\n;;\n2;Bo;{SECOND}\n3;ａnn.;{THIRD}\n",
        ),
        ("a.tsv", f"Ann\t{FIRST}\nBo\t{SECOND}\nAnn\t{THIRD}\n"),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\nAnn: Well, <i>who</i>\n\n"
            "2\n00:00:02,000 --> 00:00:03,000\nis there?\n\n"
            f'3\n00:00:04,000 --> 00:00:05,000\n- Bo: {SECOND}\n- <font color="red">Ann: {THIRD}</font>\n',
        ),
        (
            "a.vtt",
            "WEBVTT\n\n"
            + "".join(
                f"00:0{n}.000 --> 00:0{n}.900\n<v {who}>{text}\n\n" for n, (who, text) in enumerate(SCENE)
            ),
        ),
    ],
)
def test_every_form_gives_the_same_scene(tmp_path, name, text):
    assert read(tmp_path, name, text) == SCENE


def test_a_word_file_gives_it_too(tmp_path):
    document = docx.Document()
    for speaker, text in SCENE:
        paragraph = document.add_paragraph()
        paragraph.add_run(f"{speaker}:").bold = True
        paragraph.add_run(f" {text}")
    document.save(path := tmp_path / "a.docx")
    assert [(line.speaker, line.text) for line in read_script(path)] == SCENE


def test_words_that_look_like_markup_are_kept(tmp_path):
    rows = ["1984. That was the year.", "[sighs]: Fine"]
    document = docx.Document()
    for row in [*rows, "*One* & <two>.\nThree."]:
        document.add_paragraph(row)
    document.save(path := tmp_path / "a.docx")
    assert [line.text for line in read_script(path)] == [*rows, "*One* & <two>.", "Three."]
    assert [text for _, text in read(tmp_path, "a.md", "\n\n".join(rows))] == rows
    assert read(tmp_path, "a.md", "**1st Guard:**Halt.\n\nWoman at door: Come in.") == [
        ("1st Guard", "Halt."),
        ("Woman at door", "Come in."),
    ]


def test_only_the_words_of_webvtt_are_read(tmp_path):
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>Tom &amp; I.\n\n"
    text += "NOTE later\n\ntwo\n00:03.000 --> 00:04.000\nYes.\n"
    assert read(tmp_path, "a.vtt", text) == [("Ann", "Tom & I."), ("Ann", "Yes.")]


def test_a_subtitle_that_is_a_number_is_spoken_and_a_voice_keeps_its_rows(tmp_path):
    text = "1\n00:00:01,000 --> 00:00:02,000\n<v Ann>It was\nin\n\n2\n00:00:02,000 --> 00:00:03,000\n1984\n\n"
    text += "3\n00:00:05,000 --> 00:00:06,000\n<v Bo>Oh.\n"
    assert read(tmp_path, "a.srt", text) == [("Ann", "It was in 1984"), ("Bo", "Oh.")]


def test_a_blank_speaker_is_the_one_above(tmp_path):
    assert read(tmp_path, "a.csv", "name,line\nAnn,One.\n,Two.\n") == [("Ann", "One."), ("Ann", "Two.")]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", b"caf\xe9", "not UTF-8"),
        ("a.txt", "Hello".encode("utf-16-le"), "not UTF-8"),
        ("a.txt", b" \n", "no words"),
        ("a.rtf", b"{", "a script is text"),
        ("a.pdf", b"%PDF", "damaged"),
        ("a.docx", b"PK", "damaged"),
        ("a.csv", b"speaker,text\nAnn,Well, no\n", "line 2 has more columns"),
        ("a.csv", b"speaker\nAnn\nBo\n", "no column with the heading text"),
        ("a.csv", b'speaker,text\nAnn,Hi\nBo,"No\nAnn,Oh\n', "a quote after line 2 is never closed"),
        ("a.csv", b"Well,no\nYes,please\n", "no known headings"),
        ("a.srt", b"1\n00:00:0x,000 --> 00:00:02,000\nHi\n", "a.srt. The times on line 2 are not clear"),
        ("a.txt", b"Go.\n" * 50_001, "50,000 lines"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name, content, words):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(StudioError, match=words):
        read_script(path)


BITS = st.sampled_from(
    [*'Aa:,;"\n <>[]*#(-', "text", "speaker", "00:00:01,000 --> 00:00:02,000", "<|speaker:1|>"]
)


@given(st.sampled_from(["txt", "md", "csv", "srt", "vtt"]), st.lists(BITS, max_size=25))
def test_any_text_is_read_or_refused_in_words(tmp_path_factory, suffix, bits):
    try:
        lines = read(tmp_path_factory.getbasetemp(), f"any.{suffix}", "".join(bits))
    except StudioError as error:
        assert error.code == "invalid_input"
    else:
        assert all(speaker and text == text.strip() != "" for speaker, text in lines)
