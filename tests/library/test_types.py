import logging
import sys

import pytest

from mediastudio.library import refiners
from mediastudio.library.plugins import Plugins
from mediastudio.library.sniffing import REFINER_BYTES, Sniffer
from mediastudio.media.info import WORD, ZIP
from mediastudio.settings import IMAGE_TYPES
from mediastudio.studio.studio import open_studio
from tests.library.helpers import SMALL, Maker, refused, text, zipped
from tests.support import ordinary, samples

SHEET = zipped({"[Content_Types].xml": "", "xl/workbook.xml": "", "xl/embeddings/word/document.xml": ""})
BOOK = zipped({"mimetype": "application/epub+zip", "about.txt": "word/document.xml"})


class Guesser:
    """A refiner that answers with `guess(content)`."""

    types = ("text/csv", "text/html")

    def __init__(self, guess):
        self.refine = lambda _mime_type, _filename, content: guess(content)


async def test_the_type_comes_from_the_content_and_the_name_follows(studio):
    for body, name, mime_type, filename in [
        (samples.picture(format="JPEG"), "photo.png", "image/jpeg", "photo.jpg"),
        (samples.tone(), "voice", "audio/wav", "voice.wav"),
        (samples.clip(), "clip.txt", "video/mp4", "clip.mp4"),
        (ordinary.pdf("Words"), "report.docx", "application/pdf", "report.pdf"),
        (ordinary.word("Words"), "letter.zip", WORD, "letter.docx"),
        (b"GIF89a is a format", "essay.gif", "text/plain", "essay.txt"),
        (b"print(1)", "tool.py", "text/plain", "tool.py"),
        (b"# Title", "notes.MD", "text/markdown", "notes.MD"),
        (b"a,b\n1,2\n", "table.csv", "text/csv", "table.csv"),
        (b'\xef\xbb\xbf {"a": 1}', "data", "application/json", "data.json"),
        (b"[a link](b)", "links.md", "text/markdown", "links.md"),
        (b"WEBVTT\r\n\r\n", "captions", "text/vtt", "captions.vtt"),
        (b"1\r\n00:00:01,000 --> 00:00:02,000\r\nHi", "captions", "application/x-subrip", "captions.srt"),
        (b"<!DOCTYPE html><p>Hi", "page.png", "text/html", "page.html"),
        (b'<?xml version="1.0"?>\n<svg/>', "logo.png", "image/svg+xml", "logo.svg"),
    ]:
        asset = await studio.assets.import_bytes(body, name)
        assert (asset.info.mime_type, asset.filename) == (mime_type, filename)


async def test_a_spreadsheet_or_a_book_is_not_a_word_file(studio):
    for body in (SHEET, BOOK):
        with refused("unsupported_type", "^a.docx is not a kind of file"):
            await studio.assets.import_bytes(body, "a.docx")


async def test_text_that_is_not_utf_8_is_refused_however_it_starts(studio):
    for name, start in [("a.txt", ""), ("a.html", "<!DOCTYPE html>"), ("a.vtt", "WEBVTT\n\n")]:
        for encoding in ("cp1252", "utf-16"):
            with refused("unsupported_type", "is not UTF-8 text"):
                await studio.assets.import_bytes(f"{start}café au lait".encode(encoding), name)


async def test_refiners_run_in_order_until_one_answers(studio, plug_in):
    asked = []
    answers = [None, "text/csv", "text/html"]
    plug_in(refiners=[Guesser(lambda c, answer=a: asked.append(c.read()) or answer) for a in answers])
    assert (await text(studio, "Words")).info.mime_type == "text/csv" and asked == [b"Words"] * 2
    assert (await text(studio, "{}")).info.mime_type == "application/json" and len(asked) == 2


@pytest.mark.parametrize(
    ("guess", "cause"),
    [
        (lambda _content: 1 / 0, "ZeroDivisionError"),
        (lambda _content: sys.exit("no licence"), "no licence"),
        (lambda _content: "text/x-undeclared", "not among its types"),
        (lambda content: content.read() and "text/html", "at most 4,194,304 bytes"),
    ],
)
async def test_a_refiner_that_fails_is_logged_and_skipped(studio, plug_in, caplog, guess, cause):
    plug_in(refiners=[Guesser(guess), Guesser(lambda content: content.read(REFINER_BYTES) and "text/csv")])
    asset = await text(studio, "." * (REFINER_BYTES + 1 if "bytes" in cause else 1))
    assert asset.info.mime_type == "text/csv" and cause in caplog.text
    assert [record.levelno for record in caplog.records] == [logging.WARNING]


def test_each_type_that_a_refiner_can_return_is_allowed():
    returned = {name for refiner in refiners.BUILT_IN for name in refiner.types}
    assert WORD in returned and returned <= set(Sniffer(Plugins(), IMAGE_TYPES).allowed)


async def test_a_producer_widens_the_allowlist_but_not_for_images(folder, monkeypatch, plug_in):
    monkeypatch.setenv("MEDIASTUDIO_ALLOWED_IMAGE_TYPES", "JPG, image/webp")
    maker = Maker(types=("Application/ZIP", "image/png", "audio/*", "xlsx"))
    maker.source_extensions = ("exe",)
    plug_in([maker])
    async with open_studio(folder) as studio:
        sheet = await studio.assets.import_bytes(SHEET, "a.xlsx")
        assert sheet.info.mime_type == ZIP and len(await studio.conversions.offers(sheet)) == 1
        assert (await studio.assets.import_bytes(samples.picture(format="JPEG"), "a")).kind == "image"
        with refused("unsupported_type", "a.exe is not a kind of file"):
            await studio.assets.import_bytes(bytes(64), "a.exe")
        with refused("unsupported_type", "in PNG format.*allowed_image_types allows JPEG, WEBP.$"):
            await studio.assets.import_bytes(SMALL, "a.jpg")


async def test_an_image_type_that_cannot_be_read_stops_start_up(folder, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_ALLOWED_IMAGE_TYPES", "png, psd")
    with refused("bad_setting", "ALLOWED_IMAGE_TYPES.*image/psd.*image/png"):
        async with open_studio(folder):
            pass
