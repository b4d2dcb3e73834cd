"""The manual's links lead somewhere."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

pytestmark = pytest.mark.fast

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def anchors_of(page):
    """Each heading's anchor, as GitHub writes it. A heading that comes again gets a number."""
    tokens = tokens_of(page)
    seen = Counter()
    anchors = set()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            words = "".join(part.content for part in heading.children)
            anchor = re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")
            anchors.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return anchors


def local_links_of(page):
    parts = [part for token in tokens_of(page) for part in token.children or []]
    links = [part.attrs.get("href") or part.attrs.get("src") for part in parts]
    return [unquote(link) for link in links if link and not urlsplit(link).scheme]


def broken_links_of(page):
    broken = []
    for link in sorted(set(local_links_of(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    assert broken_links_of(page) == []


def test_every_page_is_listed_in_the_readme():
    listed = {ROOT / link.partition("#")[0] for link in local_links_of(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page not in listed] == []


def test_a_missing_file_picture_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `torch` extra\n\n## Keys\n\n## Keys\n\n```sh\n# Comment\n```\n\n"
        "[a](#the-torch-extra) [b](page.md#keys-1) [c](#comment) ![d](gone.png)\n\n"
        "| Table |\n|---|\n| [e](gone.md) |\n"
    )
    assert broken_links_of(page) == ["#comment", "gone.md", "gone.png"]
