"""A 100,000-word novel becoming a script, beside a library that only takes the text out of the same file."""

import random
import textwrap
import time
import zipfile

import bs4
import docx
import pypdfium2
from markdown_it import MarkdownIt

from benchmarks.harness import Result
from mediastudio.voices.importing import read_script
from mediastudio.voices.quoted_speech import with_quoted_speech
from tests.support.book_files import write_epub, write_pdf

WORDS = 100_000
CHAPTERS = 30
TARGET_SECONDS = 2
PROSE = (
    "the tide had turned before anyone thought to look for boat it was tied here an hour ago then somebody "
    "has taken and they knew channel neither of them looked at lighthouse morning harbour water golden"
)


def import_book(scratch):
    """The times are CPU seconds, the least of three rounds."""
    scratch.mkdir(exist_ok=True)
    peers = {
        ".txt": lambda path: path.read_text(encoding="utf-8").split("\n\n"),
        ".md": lambda path: MarkdownIt().parse(path.read_text(encoding="utf-8")),
        ".docx": lambda path: [paragraph.text for paragraph in docx.Document(path).paragraphs],
        ".epub": _epub_text,
        ".pdf": lambda path: [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)],
    }
    results = []
    for path in _write_books(scratch, _novel()):
        assert sum(line.role == "heading" for line in read_script(path)) == CHAPTERS
        ours = _seconds(lambda path: with_quoted_speech(read_script(path)), path)
        peer = _seconds(peers[path.suffix], path)
        results.append(Result(f"book_import_{path.suffix[1:]}", ours, peer, "s", TARGET_SECONDS))
    return results


def _seconds(read, path):
    times = []
    for _round in range(3):
        began = time.process_time()
        read(path)
        times.append(time.process_time() - began)
    return min(times)


def _epub_text(path):
    with zipfile.ZipFile(path) as archive:
        pages = (archive.read(name) for name in archive.namelist() if name.endswith(".xhtml"))
        return [bs4.BeautifulSoup(page, "lxml").get_text() for page in pages]


def _novel():
    """Each chapter's paragraphs, two in three of them with speech, by its heading."""
    chance = random.Random(1)

    def words(count):
        return " ".join(chance.choices(PROSE.split(), k=count)).capitalize()

    def three_paragraphs():
        speaker = chance.choice(("Tom", "Anna", "the keeper"))
        return [
            f"{words(26)}. {words(22)}.",
            f"“{words(10)},” said {speaker}. “{words(14)}.”",
            f"“{words(10)}?” {words(16)}.",
        ]

    rounds = WORDS // CHAPTERS // 100 + 1
    return {
        f"Chapter {number}": [text for _ in range(rounds) for text in three_paragraphs()]
        for number in range(1, CHAPTERS + 1)
    }


def _write_books(folder, chapters):
    def marked_up(sign, width):
        blocks = (text for name, paragraphs in chapters.items() for text in (sign + name, *paragraphs))
        return "\n\n".join(textwrap.fill(text, width) for text in blocks)

    (folder / "book.txt").write_text(marked_up("", 72), encoding="utf-8")
    (folder / "book.md").write_text(marked_up("# ", 1000), encoding="utf-8")
    document = docx.Document()
    for name, paragraphs in chapters.items():
        document.add_heading(name)
        for text in paragraphs:
            document.add_paragraph(text)
    document.save(folder / "book.docx")
    pages = [f"<h1>{name}</h1><p>{'</p><p>'.join(paragraphs)}</p>" for name, paragraphs in chapters.items()]
    layout = '#set page(paper: "a5", numbering: "1", header: [The Tide])\n#set par(justify: true)\n'
    return [
        *(folder / f"book.{ending}" for ending in ("txt", "md", "docx")),
        write_epub(folder / "book.epub", pages),
        write_pdf(folder / "book.pdf", layout + marked_up("= ", 1000)),
    ]
