"""Links are fetched through a fake resolver and a fake transport: no packet leaves this process."""

import asyncio
import base64
import functools
import os
import time
from contextlib import suppress
from urllib.parse import quote

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.errors import StudioError
from mediastudio.library.import_sources import from_base64, from_data_url, from_hex
from mediastudio.net import guard
from mediastudio.studio.studio import open_studio
from tests.library.helpers import SMALL, content, names, refused, stored, text
from tests.support.samples import saved

ADDRESSES = {"files.invalid": ["93.184.216.34"], "inner.invalid": ["10.0.0.1"]}


@pytest.fixture
def requests(monkeypatch):
    """Every public link answers with a PNG that claims to be a web page."""
    seen = []

    async def resolve(host):
        return ADDRESSES[host]

    def answer(request):
        seen.append(request)
        return httpx.Response(200, content=SMALL, headers={"content-type": "text/html"})

    fake = functools.partial(guard.Guard, resolver=resolve, transport=httpx.MockTransport(answer))
    monkeypatch.setattr(guard, "Guard", fake)
    return seen


async def test_every_source_gives_the_same_asset(studio, tmp_path, requests):
    assets = studio.assets
    name = "写真 #1.png"
    found = [
        await assets.import_file(saved(tmp_path / name, SMALL)),
        await assets.import_url(f"https://files.invalid/a/{quote(name)}?signature=1"),
        await assets.import_bytes(SMALL, name),
        await assets.import_encoded(base64.encodebytes(SMALL).decode(), "base64", name),
        await assets.import_encoded(SMALL.hex(" "), "hex", name),
        await assets.import_url(f"data:audio/wav;base64,{base64.b64encode(SMALL).decode()}", name),
    ]
    assert {(asset.id, asset.filename, asset.info.mime_type) for asset in found} == {
        (found[0].id, name, "image/png")
    }
    assert await content(studio, found[0]) == SMALL and stored(studio.folder) == (1, 0)
    assert list(studio.folder.scratch.iterdir()) == []


async def test_plain_text_is_kept_as_utf_8_and_gets_a_name(studio):
    asset = await text(studio, "Grüße, 世界", "")
    assert (asset.filename, await content(studio, asset)) == ("untitled.txt", "Grüße, 世界".encode())
    with refused("empty_file", "^untitled is empty"):
        await text(studio, "", "")


@pytest.mark.parametrize(
    "url", ["https://inner.invalid/a.png", "http://files.invalid/a.png", "file:///a.png"]
)
async def test_only_a_public_https_link_is_fetched(studio, requests, url):
    with refused("url_refused", "public"):
        await studio.assets.import_url(url)
    assert requests == []


async def test_a_download_stops_at_the_size_limit(folder, monkeypatch, requests):
    monkeypatch.setenv("MEDIASTUDIO_ASSET_STORE_MAX_BYTES", "100")
    async with open_studio(folder) as studio:
        with refused("too_large", "limit of 100 bytes"):
            await studio.assets.import_url("https://files.invalid/")
    assert list(folder.scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("decode", "given_text", "words"),
    [
        (from_hex, "abc", "hex has an odd length"),
        (from_hex, "abzz", "not valid hex: it holds 'z'"),
        (from_base64, "QUJD$", "not valid base64"),
        (from_base64, "QUJDR", "not valid base64"),
        (from_base64, "QUJé", "not valid base64"),
        (from_base64, "QQ==QQ==", "not valid base64"),
        (from_data_url, "data:image/png;base64,!!!!", "not valid base64"),
        (from_data_url, "data:image/png;base64", "data: URL looks like"),
    ],
)
def test_broken_encodings_are_refused_by_name(decode, given_text, words):
    with refused("invalid_input", words):
        decode(given_text)


@given(st.binary(max_size=200))
def test_each_usual_spelling_decodes(raw):
    wrapped = base64.encodebytes(raw).decode()
    safe = base64.urlsafe_b64encode(raw).decode()
    assert from_base64(wrapped.replace("\n", "\r\n")) == from_base64(safe.rstrip("=")) == raw
    assert from_hex(raw.hex(" ")) == from_hex(f"0X{raw.hex().upper()}\n") == raw
    assert from_data_url(f"DATA:;charset=x;Base64,{quote(wrapped)}") == raw
    assert from_data_url(f" data:text/plain,{quote(raw)}\n") == raw


@given(st.lists(st.sampled_from([*"0aZ+/-_=%, \né\udce9", "data:", ";base64,"])).map("".join))
def test_any_other_text_decodes_or_is_refused(given_text):
    for decode in (from_base64, from_hex, from_data_url):
        with suppress(StudioError):
            assert isinstance(decode(given_text), bytes)


async def test_a_folder_goes_in_without_its_litter_and_a_bad_file_is_reported(studio, tmp_path):
    (inner := tmp_path / "shoot" / "day 2").mkdir(parents=True)
    for name in ("../a.png", "b.png", ".hidden.png", "Thumbs.db", "~$draft.docx", "b.png.recipe.json"):
        saved(inner / name, SMALL)
    saved(inner / "a-empty.png", b"")
    os.mkfifo(inner / "pipe")
    (inner / "loop").symlink_to(inner.parent)
    await text(studio)  # The data folder is in there too, and must not be taken into itself.
    fractions = []
    outcome = await studio.assets.import_paths(
        [tmp_path, tmp_path / "gone.png"], lambda _words, fraction: fractions.append(fraction)
    )
    assert [asset.filename for asset in outcome.done] == ["a.png", "b.png"]
    assert [(name, error.code) for name, error in outcome.failures] == [
        (str(inner / "a-empty.png"), "empty_file"),
        (str(inner / "pipe"), "file_not_found"),
        (str(tmp_path / "gone.png"), "file_not_found"),
    ]
    assert fractions == sorted(fractions) and 0.5 < fractions[-1] <= 1


async def test_canceling_keeps_what_is_in_and_leaves_nothing_half_done(studio, tmp_path):
    paths = [saved(tmp_path / f"{name}.txt", name.encode()) for name in "abc"]

    def cancel_at_b(words, _fraction):
        if words.startswith("2 of 3"):
            importing.get_loop().call_soon_threadsafe(importing.cancel)
            time.sleep(0.2)  # Or the importing thread may finish these tiny files before the loop wakes.

    importing = asyncio.ensure_future(studio.assets.import_paths(paths, cancel_at_b))
    with pytest.raises(asyncio.CancelledError):
        await importing
    assert await names(studio) in (["a.txt"], ["a.txt", "b.txt"])
    assert list(studio.folder.scratch.iterdir()) == []


async def test_a_file_that_is_still_growing_is_refused(studio, tmp_path):
    path = saved(tmp_path / "log.txt", b"one")
    with refused("file_changed", "still being written"):
        await studio.assets.import_file(path, report=lambda _done: path.write_bytes(b"one two"))
    assert await names(studio) == []
