import pytest

from mediastudio.library.extending import Produced
from mediastudio.library.stores import DatabaseStore
from mediastudio.library.texts import INLINE_BYTES, PREVIEW_BYTES
from tests.library.helpers import Maker, names, picture, refused, text
from tests.support import ordinary


@pytest.mark.parametrize(("build", "name"), [(ordinary.pdf, "report.pdf"), (ordinary.word, "report.docx")])
async def test_a_document_gets_its_markdown_on_arrival_and_again_when_read(studio, build, name):
    report = await studio.assets.import_bytes(build("Zebra counts"), name)
    [first] = await studio.conversions.derivatives(report)
    assert (first.filename, first.info.mime_type) == ("report.md", "text/markdown")
    await studio.curation.delete([first.id])
    await studio.curation.empty_trash()
    assert await names(studio, "zebra") == []
    assert await studio.assets.inline_text(report) == "Zebra counts\n"
    assert len(await studio.conversions.derivatives(report)) == 1 and await names(studio, "zebra") == [name]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (ordinary.scanned_pdf, "has no text: its pages are scans"),
        (ordinary.encrypted_pdf, "is encrypted with a password, so it has no text"),
        (lambda: ordinary.pdf("Words")[:900], "is cut off or damaged, so it has no text"),
        (lambda: ordinary.word("Words")[:-900], "is cut off or damaged, so it has no text"),
    ],
)
async def test_a_document_with_no_text_still_imports_and_says_why(studio, build, cause):
    asset = await studio.assets.import_bytes(build(), "a")
    assert cause in asset.note and asset == await studio.assets.get(asset.id)
    with refused("no_text", cause):
        await studio.assets.text_preview(asset)


async def test_a_picture_has_no_text(studio):
    with refused("no_text", "photo.png has no text"):
        await studio.assets.inline_text(await picture(studio))


async def test_text_within_the_budget_is_read_whole_and_gets_no_second_copy(studio):
    note = await text(studio, "." * INLINE_BYTES)
    assert INLINE_BYTES == 512 * 1024 and await studio.assets.inline_text(note) == "." * INLINE_BYTES
    assert await studio.conversions.derivatives(note) == []


async def test_the_size_is_checked_before_any_read(studio, monkeypatch):
    note = await text(studio, "." * (INLINE_BYTES + 1))
    monkeypatch.delattr(DatabaseStore, "open")
    assert await studio.assets.inline_text(note) is None


async def test_text_over_the_budget_gives_its_markdown_if_that_fits(studio, plug_in):
    plug_in([Maker(make=lambda _source, options: Produced(b"#" * options["size"], "text/markdown"))])
    note = await text(studio, "." * (INLINE_BYTES + 1))
    for size, inline in [(3, "###"), (INLINE_BYTES + 1, None)]:
        await studio.conversions.convert(note.id, "md", {"size": size})
        assert await studio.assets.inline_text(note) == inline
    assert (await studio.assets.text_page(note, 0, 5)).text == "....."


async def test_a_nul_byte_in_the_first_4_kb_is_not_text(studio, plug_in):
    def with_nul(_source, options):
        return Produced(b"." * options["at"] + b"\0", "text/plain")

    plug_in([Maker(format="txt", make=with_nul)])
    note = await text(studio)
    assert await studio.assets.inline_text(await studio.conversions.convert(note.id, "txt", {"at": 4096}))
    binary = await studio.conversions.convert(note.id, "txt", {"at": 4095})
    assert await studio.assets.inline_text(binary) is None
    with refused("no_text", "is not text"):
        await studio.assets.text_page(binary)


async def test_a_preview_is_at_most_8_kib_of_whole_characters(studio):
    preview = await studio.assets.text_preview(await text(studio, "語" * 5000))
    assert PREVIEW_BYTES == 8192 and preview == ("語" * 2730, 8190)


async def test_pages_of_any_size_join_up_to_the_whole_text(studio):
    words = "aé語🙂\r\n\ufeff" * 3
    note = await text(studio, f"\ufeff{words}")
    for size in (0, 1, 4, 5, 7, 1000):
        pages = [await studio.assets.text_page(note, 0, size)]
        while pages[-1].next_offset is not None and len(pages) < 100:
            pages.append(await studio.assets.text_page(note, pages[-1].next_offset, size))
        assert "".join(page.text for page in pages) == words
    for offset in (-1, note.size + 1):
        with refused("invalid_input", f"no place {offset}"):
            await studio.assets.text_page(note, offset)
