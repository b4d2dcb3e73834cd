"""Plain text is never read as Markdown."""

import docx
import pytest
from markdown_it import MarkdownIt

from mediastudio.media import pdf, word
from mediastudio.media.word_writer import write_plain_word
from mediastudio.transcripts.exporting import write_transcript
from mediastudio.transcripts.importing import read_subtitles
from mediastudio.voices.importing import read_script
from tests.support import ordinary

LINES = [
    "2*3*4 = 24",
    "# of guests: 12",
    "",
    "",
    r"See __init__.py and me\_old &amp; `this` ~~or~~ [that](there) <https://a.example> ![x](y)",
    "1. not a list",
    "---",
    "> | a | b |",
    "    indented\tand spaced  ",
    "שלום",
]


async def test_a_word_file_has_every_character_and_line(studio):
    for line_end in ("\n", "\r\n"):
        notes = await studio.assets.import_bytes((line_end.join(LINES) + line_end).encode(), "notes.txt")
        made = await studio.conversions.convert(notes.id, "docx")
        document = docx.Document(await studio.assets.path(made))
        assert [paragraph.text for paragraph in document.paragraphs] == LINES
        assert {paragraph.style.name for paragraph in document.paragraphs} == {"Normal"}


def test_a_script_and_a_transcript_keep_signs_that_look_like_markup(tmp_path):
    for line in (line for line in LINES[:8] if line):
        (tmp_path / "script.txt").write_text(line, encoding="utf-8")
        assert [spoken.text for spoken in read_script(tmp_path / "script.txt")] == [line]
        (tmp_path / "a.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\n{line}\n", encoding="utf-8")
        transcript = read_subtitles(tmp_path / "a.srt")
        write_transcript(transcript, "Title", "docx", tmp_path / "a.docx")
        assert transcript.text in [
            paragraph.text for paragraph in docx.Document(tmp_path / "a.docx").paragraphs
        ]


@pytest.mark.parametrize("kind", ["pdf", "docx"])
def test_text_taken_from_a_document_shows_as_it_was_written(tmp_path, kind):
    line = "> 2*3*4 in __init__.py &amp; ~~this~~ me\\_old"
    path = tmp_path / f"a.{kind}"
    if kind == "pdf":
        path.write_bytes(ordinary.pdf(line))
    else:
        write_plain_word(line, path)
    markdown = (pdf if kind == "pdf" else word).markdown_of(path)
    [_, inline, _] = MarkdownIt().enable("strikethrough").parse(markdown)
    assert [(token.type, token.content) for token in inline.children] == [("text", line)]
