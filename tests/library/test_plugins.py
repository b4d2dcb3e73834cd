"""The example plugin, really built and installed, and plugins that do not load."""

import pytest

from mediastudio.cli.main import run_command
from mediastudio.library.plugins import Plugins
from mediastudio.library.sniffing import Sniffer
from tests.library.helpers import names, refused, zipped
from tests.support.plugins import install_example
from tests.support.samples import saved

PAGE = '<?xml version="1.0"?><html><head><title>Unseen</title></head><body class="a">{}</body></html>'
BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container xmlns="urn:a"><rootfile full-path="book/list.opf"/></container>',
    "book/list.opf": """<package xmlns="urn:b">
        <manifest><item id="a" href="../end.xhtml"/><item id="b" href="text/the%20start.xhtml"/></manifest>
        <spine><itemref idref="b"/><itemref idref="a"/></spine></package>""",
    "end.xhtml": PAGE.format('<p>Zebra &amp; <em>縞馬</em><img src="a.png"/></p>'),
    "book/text/the start.xhtml": PAGE.format("<h1>One</h1>"),
}
LOCK = {"META-INF/encryption.xml": '<encryption><CipherReference URI="end.xhtml"/></encryption>'}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_example("epub-plugin", tmp_path_factory.mktemp("site"))


@pytest.fixture
def example(site, monkeypatch):
    monkeypatch.syspath_prepend(site)


async def test_the_example_takes_in_a_book_and_makes_its_text_searchable(example, studio):
    book = await studio.assets.import_bytes(zipped(BOOK), "novel")
    assert (book.filename, book.info.mime_type) == ("novel.epub", "application/epub+zip")
    assert [offer.name for offer in await studio.conversions.offers(book)] == ["Markdown"]
    made = await studio.conversions.convert(book.id, "md")
    assert (made.filename, made.derivation) == ("novel.md", ("md", "epub", "extract-text"))
    assert await studio.assets.inline_text(book) == "# One\n\nZebra & *縞馬*\n"
    assert await names(studio, "縞馬") == ["novel.epub"] and await studio.conversions.plugin_failures() == []

    locked = await studio.assets.import_bytes(zipped(BOOK | LOCK), "locked")
    with refused("producer_failed", "Markdown of locked.epub: the book is encrypted"):
        await studio.conversions.convert(locked.id, "md")
    with refused("unsupported_type", "is not a kind of file"):
        await studio.assets.import_bytes(zipped(BOOK | {"mimetype": "text/plain"}), "other.epub")


def test_each_type_that_the_examples_refiner_can_return_is_allowed(example):
    returned = {name for refiner in Plugins().refiners for name in refiner.types}
    assert "application/epub+zip" in returned and returned <= set(Sniffer(Plugins(), ()).allowed)


def test_a_plugin_that_fails_to_load_is_reported_and_skipped(example, tmp_path, monkeypatch, capsys):
    (info := tmp_path / "site" / "broken-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[mediastudio.producers]\nabsent = no_such_module:Producer\nshapeless = builtins:object\n"
        "[mediastudio.refiners]\nabrupt = exits_on_import:Refiner\n"
    )
    (info.parent / "exits_on_import.py").write_text("raise SystemExit('needs a licence')")
    monkeypatch.syspath_prepend(info.parent)
    assert run_command(["import", str(saved(tmp_path / "novel.epub", zipped(BOOK)))]) == 0
    printed = capsys.readouterr()
    assert printed.out.endswith("  novel.epub\n") and printed.err.splitlines() == [
        "The plugin abrupt was skipped (SystemExit: needs a licence).",
        "The plugin absent was skipped (ModuleNotFoundError: No module named 'no_such_module').",
        "The plugin shapeless was skipped (AttributeError: 'object' object has no attribute 'plugin').",
    ]
