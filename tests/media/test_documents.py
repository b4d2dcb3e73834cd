import io
import zipfile

import docx
import pytest

from mediastudio.errors import StudioError
from mediastudio.media import pdf, word
from mediastudio.media.info import PDF, WORD, MediaInfo
from mediastudio.media.integrity import check_whole
from mediastudio.media.probe import probe
from mediastudio.media.thumbnail import SIDE, thumbnail
from mediastudio.media.word_writer import write_word
from tests.media.measures import colours, opened
from tests.support import ordinary

REPORT = r"""# Отчёт 報告

Some **bold**, *slanted*, ~~gone~~, `code`, a [link](https://example.org/a?b=1&c=2), snake_case and 2\*3.

## قائمة

- one
  - inner
    - deep
- two

  more of two

1. first
2. second
   1. inner

\# Not a heading, nor \<b>a tag\</b>.

1. counted afresh

> A quote

```
a = 1
  b * 2
```

| Name | 値 |
| --- | --- |
| a \| b | 2 |

| Next |
| --- |
| 3 |
"""


def test_markdown_comes_back_from_word_as_it_was(put):
    assert word.markdown_of(put(ordinary.word(REPORT))) == REPORT


def test_word_s_own_styles_become_markdown(put):
    document = docx.Document()
    for text, style in [("T", "Title"), ("a", "List Bullet"), ("b", "List Bullet 2"), ("c", "List Number")]:
        document.add_paragraph(text, style)
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "wide"
    table.cell(1, 0).text = "two\nlines"
    table.cell(1, 1).text = "x"
    document.add_picture(io.BytesIO(ordinary.PICTURES["16-bit.png"]()))
    document.save(file := io.BytesIO())
    expected = "# T\n\n- a\n  - b\n\n1. c\n\n| wide | |\n| --- | --- |\n| two lines | x |\n"
    assert word.markdown_of(put(file.getvalue())) == expected


def test_word_gets_directions_and_only_safe_text_and_links(tmp_path):
    write_word("שלום\n\na\x07\nb [run](tool.exe)", path := tmp_path / "a.docx", keep_line_breaks=True)
    hebrew, latin, _ = docx.Document(path).paragraphs
    assert "<w:bidi" in hebrew._p.xml and "<w:bidi" not in latin._p.xml
    assert (latin.text, latin.hyperlinks) == ("a\nb run (tool.exe)", [])


def test_a_very_deep_list_loses_no_words(put):
    text = "".join(f"{'  ' * depth}- item{depth}\n" for depth in range(15))
    assert word.markdown_of(put(ordinary.word(text))).count("item") == 15


def with_part(name, content):
    with zipfile.ZipFile(file := io.BytesIO(ordinary.word("Text")), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("name", ["word/more.xml", "word/media/disguised.png"])
def test_a_zip_bomb_is_refused_before_it_is_parsed(put, monkeypatch, name):
    monkeypatch.setattr(word, "MAX_UNPACKED_XML", 2_000_000)
    path = put(with_part(name, b"<a>" * 1_000_000))
    for use in (word.markdown_of, lambda path: check_whole(path, MediaInfo(WORD))):
        with pytest.raises(StudioError, match="unpacks to 4 MB of text and markup, and the limit is 2 MB"):
            use(path)


def test_an_embedded_font_counts_only_towards_the_whole(put, monkeypatch):
    monkeypatch.setattr(word, "MAX_UNPACKED_XML", 2_000_000)
    path = put(with_part("word/fonts/font1.odttf", b"font" * 1_000_000))
    assert word.markdown_of(path) == "Text\n"
    monkeypatch.setattr(word, "MAX_UNPACKED", 3_000_000)
    with pytest.raises(StudioError, match="unpacks to 5 MB, and the limit is 3 MB"):
        word.markdown_of(path)


def test_a_pdf_keeps_its_headings_lists_and_tables(put):
    markup = """= Title
An opening that is long enough to count as the body, and ends here.

\\# Not a heading.
== Part
- one
- two
+ first
+ second
#table(columns: 2, [Full name], [Size], [Ada], [1 | 2])
"""
    assert pdf.markdown_of(put(ordinary.typeset_pdf(markup))).split("\n\n") == [
        "# Title",
        "An opening that is long enough to count as the body, and ends here.",
        "\\# Not a heading.",
        "## Part",
        "- one\n- two",
        "1. first\n2. second",
        "| Full name | Size |\n| --- | --- |\n| Ada | 1 \\| 2 |\n",
    ]


def test_justified_columns_are_not_taken_for_a_table(put):
    markup = "#set page(columns: 4)\n#set par(justify: true)\n#set text(hyphenate: false)\n#lorem(600)"
    text = pdf.markdown_of(put(ordinary.typeset_pdf(markup)))
    assert "| --- |" not in text and " ".join(text.split()).count("Lorem ipsum dolor sit amet") == 1


def test_each_page_of_a_pdf_is_headed_in_any_script(put):
    pages = ("Привет office", "", "日本語のテキスト", "مرحبا بالعالم", "שלום עולם", "𝐀 ภาษาไทย")
    expected = [f"## Page {number}\n\n{text}" for number, text in enumerate(pages, 1) if text]
    assert pdf.markdown_of(put(ordinary.pdf(*pages))) == "\n\n".join(expected) + "\n"


def test_a_scan_has_a_thumbnail(put):
    picture = opened(thumbnail(path := put(ordinary.scanned_pdf()), probe(path)))
    assert picture.width == SIDE
    assert colours(picture) == pytest.approx(colours(ordinary.quarters()), abs=6)


@pytest.mark.parametrize(
    ("reader", "build", "cause"),
    [
        (pdf, ordinary.scanned_pdf, "its pages are scans"),
        (pdf, ordinary.encrypted_pdf, "is encrypted with a password"),
        (pdf, lambda: ordinary.pdf("One")[:2000], "is cut off or damaged"),
        (word, lambda: ordinary.word("One")[:2000], "is cut off or damaged"),
        (word, lambda: ordinary.word(""), "has no text"),
    ],
)
def test_a_document_with_no_text_is_taken_in_and_says_why(put, reader, build, cause):
    check_whole(path := put(build()), MediaInfo(PDF if reader is pdf else WORD))
    with pytest.raises(StudioError, match=cause):
        reader.markdown_of(path)


def test_too_many_pages_are_refused(put):
    path = put(ordinary.blank_pdf(pdf.MAX_PAGES + 1))
    with pytest.raises(StudioError, match="5,001 pages, and the limit is 5,000"):
        check_whole(path, probe(path))
