"""A book gives the same headings and paragraphs whatever its format."""

import random
import textwrap

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.errors import StudioError
from mediastudio.studio.requests.scripts import ScriptOptions, plan_script
from mediastudio.voices.chapters import paragraphs_of
from mediastudio.voices.dialogue import lines_in
from mediastudio.voices.documents import archive
from mediastudio.voices.importing import read_script, read_script_file
from tests.support.book_files import cover_picture, write_epub, write_pdf

pytestmark = pytest.mark.fast

TITLE = "The Northern Grounds"
WORDS = """the keeper climbed a tower every night and would reduce its flame before fishermen returned across
bay with extraordinary patience while understanding nothing about navigation or unpredictable weather"""


def story(seed, paragraphs=6):
    chance = random.Random(seed)

    def sentence():
        return " ".join(chance.choices(WORDS.split(), k=chance.randint(7, 22))).capitalize() + "."

    return {
        f"Chapter {number}: {name}": [
            " ".join(sentence() for _ in range(chance.randint(1, 8))) for _ in range(paragraphs)
        ]
        for number, name in enumerate(["Landfall", "Slack water", "Low cloud"], start=1)
    }


def outline(lines):
    """Each paragraph's text, with a # before a heading's."""
    return [
        "#" * (lines[places.start].role == "heading") + " ".join(lines[at].text for at in places)
        for places in paragraphs_of(lines)
    ]


def expected(chapters):
    return [text for name, paragraphs in chapters.items() for text in (f"#{name}", *paragraphs)]


def test_markdown_has_a_title_an_author_a_cover_and_no_footnotes(tmp_path):
    (tmp_path / "art.png").write_bytes(cover_picture())
    (path := tmp_path / "a.md").write_text(
        f"--- \nauthor: 'A. Writer' \n\ncover: art.png\n--- \n# {TITLE}\n\n"
        "## Contents\n\n- [One](#one)\n- [Two](#two)\n\n"
        "## One {#one}\n\nIt rained.[^a] It *poured*.\n\n[^a]: A note.\n    More of it.\n\n"
        "Two\n---\n\nIt stopped."
    )
    read = read_script_file(path)
    assert outline(read.lines) == [f"#{TITLE}", "#One", "It rained. It poured.", "#Two", "It stopped."]
    assert (read.title, read.author, read.cover.content) == (TITLE, "A. Writer", cover_picture())


def test_a_first_chapter_is_no_title_and_a_cover_is_not_fetched_from_elsewhere(tmp_path):
    (tmp_path / "private.png").write_bytes(cover_picture())
    (tmp_path / "book").mkdir()
    (path := tmp_path / "book/a.md").write_text("---\ncover: ../private.png\n---\n# One\n\nA.\n\n# Two\n\nB.")
    read = read_script_file(path)
    assert (read.title, read.cover) == ("", None)


def test_word_styles_give_the_headings(tmp_path):
    document = docx.Document()
    document.add_heading(TITLE, 0)
    own = document.styles.add_style("My chapter", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
    own.base_style = document.styles["Heading 1"]
    document.styles.add_style("toc 1", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
    document.add_paragraph("Landfall\t3", "toc 1")
    for name, paragraphs in story(1).items():
        document.add_paragraph(name, own)
        for text in paragraphs:
            document.add_paragraph(text).add_run("A hidden note.").font.hidden = True
    document.save(path := tmp_path / "a.docx")
    read = read_script_file(path)
    assert outline(read.lines) == [f"#{TITLE}", *expected(story(1))]
    assert (read.title, read.author) == (TITLE, "")


def test_an_epub_is_read_in_the_order_of_its_spine_without_notes(tmp_path):
    notes = '<a epub:type="noteref" href="#n">1</a><sup><a href="#m">2</a></sup>'
    notes += '<span role="doc-pagebreak">7</span>'
    pages = [
        f"<h2>{name}</h2>"
        + "".join(f"<p>{textwrap.fill(text)}{notes}</p>" for text in paragraphs)
        + '<aside epub:type="footnote"><p>A note.</p></aside>'
        for name, paragraphs in story(2).items()
    ]
    read = read_script_file(write_epub(tmp_path / "a.epub", pages))
    assert outline(read.lines) == expected(story(2))
    assert (read.title, read.author, read.cover.content) == (TITLE, "A. Writer", cover_picture())


def test_an_epub_with_no_headings_takes_them_from_its_contents(tmp_path):
    pages = ['<p>LANDFALL</p><p>Ten m<sup>2</sup>&nbsp;of deck.</p><p id="b">It stopped.</p>']
    contents = [("text/page%200.xhtml", "1. Landfall"), ("text/page%200.xhtml#b", "Slack <i>water</i>")]
    lines = read_script(write_epub(tmp_path / "a.epub", pages, contents))
    assert outline(lines) == ["#LANDFALL", "Ten m2 of deck.", "#Slack water", "It stopped."]


@pytest.mark.parametrize(
    "setting",
    [
        "#set par(justify: true, first-line-indent: 1.5em, spacing: 0.65em)",
        "#set par(justify: false); #show heading: set text(11pt)",
        "#set par(justify: true); #set page(width: 21cm, columns: 2)",
    ],
)
def test_a_pdf_runs_across_pages_without_its_numbers_heads_contents_and_notes(tmp_path, setting):
    chapters = story(3, paragraphs=9)
    source = f"""#set document(title: "{TITLE}", author: "A. Writer")
        #set page(paper: "a6", numbering: "1", header: context if counter(page).get().first() > 1 [{TITLE}])
        {setting}\n#outline()\n"""
    for name, paragraphs in chapters.items():
        noted = [paragraphs[0].replace(".", ".#footnote[A note.]", 1), *paragraphs[1:]]
        source += f"#pagebreak()\n= {name}\n\n" + "\n\n".join(noted) + "\n\n"
    read = read_script_file(write_pdf(tmp_path / "a.pdf", source))
    found = outline(read.lines)
    assert " ".join(found).split() == " ".join(expected(chapters)).split()
    # A page that ends with a full row and a full stop does not show whether its paragraph has ended.
    assert len(set(expected(chapters)) - set(found)) <= 2
    assert (read.title, read.author) == (TITLE, "A. Writer")


@pytest.mark.parametrize(("pages", "size"), [(2, 11), (4, 11), (4, 16)])
def test_a_short_pdf_loses_its_running_head_and_keeps_a_refrain(tmp_path, pages, size):
    verse = "Row, and the boats will follow after you across the whole of the bay, and row again. " * 3
    head = f"context if {size} > 11 or here().page() > 1 {{ text({size}pt)[{TITLE}] }}"
    source = f'#set document(title: "{TITLE}")\n#set page(paper: "a6", numbering: "1", header: {head})\n'
    lines = read_script(write_pdf(tmp_path / "a.pdf", source + "#pagebreak()\n".join([verse] * pages)))
    assert " ".join(line.text for line in lines).removeprefix(TITLE).split() == verse.split() * pages


@pytest.mark.parametrize("page_end", ["\n\n{}\n\f" + TITLE + "\n\n", "\n\n- {} -\n\n", "\n\n{}\n\n"])
def test_text_copied_from_pages_loses_their_numbers_and_heads(page_end):
    blocks = [textwrap.fill(text.lstrip("#"), 72) for text in expected(story(4))]
    rows = "\n\n".join(blocks).splitlines()
    pages = ["\n".join(rows[at : at + 20]) + page_end.format(at // 20 + 1) for at in range(0, len(rows), 20)]
    assert " ".join(outline(lines_in("".join(pages)))) == " ".join(expected(story(4)))


@given(st.integers(0, 10_000), st.integers(75, 95))
def test_wrapping_changes_no_paragraph(seed, width):
    chapters = story(seed, paragraphs=2)
    text = "\n\n".join(textwrap.fill(text.lstrip("#"), width) for text in expected(chapters))
    assert outline(lines_in(text)) == expected(chapters)


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("he would re-\nduce the well-\nknown flame", "he would reduce the well-known flame"),
        ("self-\nish and blue-\neyed at twenty-\none", "selfish and blue-eyed at twenty-one"),
        ("a co-op, and the co-\nop", "a co-op, and the co-op"),
        ("his mother-in-\nlaw, an Anglo-\nSaxon", "his mother-in-law, an Anglo-Saxon"),
        ("pre-\nand post-war light\xad\nhouses", "pre- and post-war lighthouses"),
        ("EXTRA-\nORDINARY, pages 10-\n12", "EXTRAORDINARY, pages 10-12"),
        ("It rained.¹ On 9 m² of deck.[2]", "It rained. On 9 m² of deck."),
    ],
)
def test_a_broken_word_is_joined_and_a_compound_keeps_its_hyphen(text, whole):
    assert [line.text for line in lines_in(text)] == [whole]


@pytest.mark.parametrize(
    ("row", "is_heading"),
    [
        ("Chapter 3", True),
        ("CHAPTER III.", True),
        ("Chapter Twenty-One: Low cloud", True),
        ("PART II THE SEA", True),
        ("Epilogue", True),
        ("Chapter 3 was the best.", False),
        ("Part of it.", False),
        ("Part I liked least", False),
        ("Book Lovers", False),
        ("1984", False),
    ],
)
def test_a_chapter_is_known_by_its_words(row, is_heading):
    assert outline(lines_in(f"Before.\n\n{row}\n\nAfter.")) == ["Before.", "#" * is_heading + row, "After."]


def test_a_published_books_notes_are_no_speakers_and_a_play_is_still_one(tmp_path):
    manual = "<p>Note: mind it.</p><p>It rained.</p><p>It stopped.</p>" * 4
    play = "<p>Ann: Go.</p><p>Bo: No.</p>" * 2
    found = [
        {line.speaker for line in read_script(write_epub(tmp_path / "a.epub", [text]))}
        for text in (manual, play)
    ]
    assert found == [{"Narrator"}, {"Ann", "Bo"}]


def test_a_countdown_is_no_page_numbering_and_contents_are_no_chapters():
    assert outline(lines_in("Count with me\n\n1\n\n2\n\n3\n\nand go.")) == [
        "Count with me",
        *"123",
        "and go.",
    ]
    text = (
        "CONTENTS\n\nChapter I. Landfall\nChapter II. Fog\n\nCHAPTER I.\n\nIt rained.\n\nCHAPTER II.\n\nNo."
    )
    assert outline(lines_in(text)) == ["#CHAPTER I.", "It rained.", "#CHAPTER II.", "No."]


def test_a_book_that_cannot_be_read_is_refused_with_its_cause(tmp_path, monkeypatch):
    locked = '<encryption><CipherReference URI="book/text/page%200.xhtml"/></encryption>'
    write_epub(tmp_path / "locked.epub", ["x"], more={"META-INF/encryption.xml": locked})
    write_epub(tmp_path / "broken.epub", ["x"], more={"book/content.opf": "<package>"})
    write_epub(tmp_path / "large.epub", ["word " * 3000])
    write_pdf(tmp_path / "scan.pdf", '#set page(numbering: "1")\n#rect(width: 5cm, height: 5cm)')
    monkeypatch.setattr(archive, "MOST_MARKUP", 10_000)
    causes = {"locked.epub": "DRM", "broken.epub": "damaged", "large.epub": "unpacks to", "scan.pdf": "scans"}
    for name, cause in causes.items():
        with pytest.raises(StudioError, match=cause):
            read_script(tmp_path / name)


@given(st.integers(0, 1500), st.binary(min_size=1, max_size=4))
def test_a_damaged_epub_is_read_or_refused_in_words(tmp_path_factory, place, noise):
    path = write_epub(tmp_path_factory.getbasetemp() / "any.epub", ["<h1>One</h1><p>It rained.</p>"])
    content = path.read_bytes()
    path.write_bytes(content[: -place - 5] + noise + content[-place - 5 + len(noise) :])
    try:
        assert outline(read_script(path)) == ["#One", "It rained."]
    except StudioError as error:
        assert "any.epub" in error.message


async def test_prose_that_was_paid_for_whole_is_not_cut_at_its_quotations(speech_service, studio, tmp_path):
    (path := tmp_path / "a.txt").write_text("“Late,” said Tom.")
    planned = await plan_script(studio, path, ScriptOptions(other_voices=["Narrator 6"]))
    [job] = await studio.speech_jobs.speak(planned.plan.unspoken())
    await studio.jobs.wait(job.id)
    path.write_text("“Late,” said Tom.\n\n“Yes,” said Ann.")
    script = await studio.scripts.read(path)
    assert [line.text for line in script.lines] == ["“Late,” said Tom.", "“Yes,”", "said Ann."]


async def test_the_studio_keeps_the_cover_and_finds_the_speech(studio, tmp_path):
    script = await studio.scripts.read(write_epub(tmp_path / "a.epub", ["<p>“Late,” said Tom.</p>"]))
    assert (script.title, script.author, script.speakers) == (TITLE, "A. Writer", ["Tom", "Narrator"])
    assert (await studio.assets.get(script.cover)).kind == "image"
    spoiled = write_epub(tmp_path / "b.epub", ["<p>Late.</p>"], more={"book/cover.png": "no picture"})
    assert (await studio.scripts.read(spoiled)).cover == ""


def test_a_rule_between_paragraphs_is_a_scene_break(tmp_path):
    (markdown := tmp_path / "a.md").write_text(
        "---\n\n# One\n\n***\n\nDusk.\n\n* * *\n\nDawn.\n\n---\n\n# Two"
    )
    epub = write_epub(
        tmp_path / "a.epub", ["<hr/><h1>One</h1><hr/><p>Dusk.</p><hr/><p>Dawn.</p><hr/><h1>Two</h1>"]
    )
    for path in (markdown, epub):
        assert outline(read_script(path)) == ["#One", "Dusk.", "* * *", "Dawn.", "#Two"]


def test_a_printed_play_has_its_speakers_and_the_narrator_reads_the_rest(tmp_path):
    paragraphs = [
        "SCENE I. A kitchen.",
        "MRS. HALE. Is it risen?",
        "OLD JOSÉ.<br/>Not yet.<br/>Wait.",
        "She sits.",
        "MRS. HALE (softly). It never is.",
        "OLD JOSÉ.",
        "I heard that.",
    ]
    path = write_epub(
        tmp_path / "a.epub", ["<h1>Act I</h1>" + "".join(f"<p>{each}</p>" for each in paragraphs)]
    )
    assert [(line.speaker, line.text) for line in read_script(path)] == [
        ("Narrator", "Act I"),
        ("Narrator", "SCENE I. A kitchen."),
        ("Mrs. Hale", "Is it risen?"),
        ("Old José", "Not yet."),
        ("Old José", "Wait."),
        ("Narrator", "She sits."),
        ("Mrs. Hale", "[softly] It never is."),
        ("Old José", "I heard that."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "II. Mix.\n\nIII. Bake.\n\nII. Cool.\n\nIII. Eat.",
        "NOTE. Mix.\n\nNOTE. Bake.\n\nTIP. Eat.",
        "Yes. Mix.\n\nNo. Bake.\n\nYes. Cool.\n\nNo. Eat.",
        "NOTE. Mix.\n\nTIP. Bake.\n\nCool it.\n\nCut it.\n\nEat it.\n\n" * 2,
    ],
)
def test_prose_with_labels_is_no_play(text):
    assert [line.text for line in lines_in(text)] == text.strip().split("\n\n")


def test_the_narrator_reads_the_headings_of_a_dialogue():
    lines = lines_in("Ann: Hello.\n\nBen: Go.\n\nChapter 2\n\nAnn: Again?\n\nBen: Yes.")
    assert [line.speaker for line in lines] == ["Ann", "Ben", "Narrator", "Ann", "Ben"]
