import base64
import json
import time
import zipfile

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mediastudio.endpoint import uploads
from mediastudio.errors import StudioError
from mediastudio.library.drive_paths import clean_path
from mediastudio.net import guard
from tests.support import ordinary, samples
from tests.support.driving import TITLE

CARD = {"model": TITLE, "input": {"text": "Secret", "resolution": "480p"}}


async def test_a_ticket_works_once_for_its_type_and_size(here, agent, monkeypatch):
    content = samples.picture()
    ticket = await agent.call("drive__create_upload", mime_type="image/png", size_bytes=len(content))

    async def put(body=content, **headers):
        return (
            await here.http.put(ticket["upload_url"], content=body, headers=ticket["headers"] | headers)
        ).status_code

    assert await put(Authorization=f"Bearer {agent.token}") == 401
    assert await put(**{"Content-Type": "image/jpeg"}) == 415
    assert [await put(content[:-1]), await put(content + b"0"), await put(), await put()] == [
        400,
        413,
        200,
        401,
    ]
    assert ticket["lands_at"].startswith("tmp/uploads/")
    assert (await agent.call("drive__get", path=ticket["lands_at"]))["file_id"] == ticket["file_id"]
    again = await agent.upload(content, "image/png")
    assert (await agent.call("drive__get", file_id=again["file_id"]))["path"] == again["lands_at"]

    ticket = await agent.call("drive__create_upload", mime_type="image/png", size_bytes=5)
    assert await put(b"hello") == 422
    ticket = await agent.call("drive__create_upload", mime_type="image/png", size_bytes=len(content))
    later = time.time() + uploads.TICKET_SECONDS + 1
    monkeypatch.setattr(uploads.time, "time", lambda: later)
    assert await put() == 401
    assert (await agent.error("drive__create_upload", mime_type="video/mp4", size_bytes=2**32))[
        "code"
    ] == "too_large"


async def test_moving_out_of_tmp_keeps_a_file(here, agent):
    first, second = [await agent.upload(text, "text/plain", path="tmp/notes/") for text in (b"One", b"Two")]
    assert (await agent.call("drive__get", path="tmp/notes/upload.txt"))["content"] == "Two"
    moved = await agent.call("drive__move", **{"from": first["file_id"], "to": "film/notes/plan.txt"})
    assert (moved["path"], moved["filename"], moved["file_id"]) == (
        "film/notes/plan.txt",
        "plan.txt",
        first["file_id"],
    )
    assert (await agent.call("drive__list"))["folders"] == ["film/", "tmp/"]
    assert (await agent.call("drive__move", **{"from": "film/", "to": "final"}))["moved"] == 1
    listed = await agent.every("drive__list", "files", recursive=True, limit=1)
    assert [file["path"] for file in listed] == ["tmp/notes/upload.txt", "final/notes/plan.txt"]
    assert (await agent.error("drive__move", **{"from": first["file_id"], "to": "tmp/a"}))[
        "code"
    ] == "invalid_path"
    assert [(await here.studio.assets.get(t["file_id"])).temporary for t in (first, second)] == [False, True]
    await here.studio.curation.set_starred([second["file_id"]], True)
    assert (await agent.call("drive__get", path="tmp/notes/upload.txt"))["path"].startswith("library/")


@pytest.mark.slow
async def test_another_agents_temporary_files_are_hidden_until_the_person_allows(here, agent):
    scout = await here.another("scout")
    job = await scout.call("media__generate", **CARD)
    [theirs] = job["assets"]
    mine = await here.studio.assets.import_bytes(b"Secret plans", "mine.txt")
    named = {"asset_id": theirs["asset_id"]}
    attempts = [
        (f"library__{tool}", named)
        for tool in ("get_media", "get_source", "get_embed_code", "list_derivatives")
    ]
    attempts += [
        ("library__create_derivative", named | {"format": "jpg"}),
        ("drive__get", {"path": theirs["path"]}),
        ("drive__move", {"from": theirs["path"], "to": "taken.png"}),
        ("drive__move", {"from": "tmp/", "to": "taken/"}),
        ("studio__ask_to_pick", {"question": "?", "asset_ids": [theirs["asset_id"]]}),
    ]
    assert {(await agent.error(tool, **given))["code"] for tool, given in attempts} == {"asset_not_found"}
    as_input = {"text": "a", "image_url": theirs["asset_id"]}
    assert (await agent.error("media__generate", model=TITLE, input=as_input))["code"] == "invalid_input"
    assert (await agent.error("media__get_result", job_id=job["job_id"]))["code"] == "access_denied"
    refusal = await agent.rpc("resources/read", uri=f"mediastudio://assets/{theirs['asset_id']}")
    assert refusal["error"]["code"] == -32602

    async def seen():
        found = await agent.call("library__search", query="secret")
        files = await agent.call("drive__list", recursive=True)
        resources = await agent.rpc("resources/list")
        assert len(found["assets"]) == len(files["files"]) == len(resources["result"]["resources"])
        return {asset["asset_id"] for asset in found["assets"]}

    assert await seen() == {mine.id}
    await here.studio.agents.change("default", sees_others=True)
    assert await seen() == {mine.id, theirs["asset_id"]}
    await here.studio.curation.delete([mine.id])
    assert await seen() == {theirs["asset_id"]}


async def test_no_tool_reads_the_disk(here, agent, tmp_path):
    outside = samples.saved(tmp_path / "private.png", samples.noise())
    for name in (str(outside), outside.as_uri(), "../private.png", "~/private.png"):
        refused = await agent.error("media__generate", model=TITLE, input={"text": "a", "image_url": name})
        assert "no local paths" in refused["message"]
        assert (await agent.error("drive__get", path=name))["code"] == "invalid_path"
        assert (await agent.error("library__create_media", filename="a", url=name))["code"] == "url_refused"
    note = await agent.call("library__create_media", filename="../../a.md", text=f"# A\n\n![]({outside})")
    word = await agent.call("library__create_derivative", asset_id=note["asset_id"], format="docx")
    with zipfile.ZipFile(word["local_path"]) as archive:
        assert note["filename"] == "a.md" and not [name for name in archive.namelist() if "media/" in name]


@given(st.text() | st.from_regex(r"[a./\\~:]{0,8}", fullmatch=True))
def test_a_clean_path_stays_inside_and_is_stable(text):
    try:
        path = clean_path(text)
    except StudioError as error:
        assert error.code == "invalid_path"
    else:
        assert not {".", ".."} & set(path.split("/")) and not path.startswith("/")
        assert clean_path(path) == path and not {"\0", "\n", "\u202e"} & set(path)


@pytest.fixture
def web(monkeypatch):
    """Made-up names, and a transport that opens no socket. Returns the addresses that were asked for."""
    names = {
        "files.example": ["93.184.216.34"],
        "inner.example": ["10.0.0.5"],
        "nat.example": ["64:ff9b::a00:5"],
    }
    names["mixed.example"] = ["93.184.216.34", "127.0.0.1"]
    asked = []

    async def resolve(host):
        return names.get(host, [host])

    def answer(request):
        asked.append(request.url.host)
        if target := request.url.params.get("to"):
            return httpx.Response(302, headers={"location": target})
        return httpx.Response(200, content=samples.picture() + b"\0" * int(request.url.params.get("pad", 0)))

    making = guard.Guard.__init__
    monkeypatch.setattr(
        guard.Guard, "__init__", lambda self, url: making(self, url, resolve, httpx.MockTransport(answer))
    )
    return asked


async def test_only_public_https_is_fetched(paid, service, web):
    agent = paid.agent
    assert (await agent.call("library__create_media", filename="a", url="https://files.example/a"))[
        "filename"
    ] == "a.png"
    inward = [
        "http://files.example/a",
        "https://inner.example/a",
        "https://nat.example/",
        "https://mixed.example/",
        service.url,
    ]
    for url in inward + [f"https://files.example/?to={url}" for url in inward]:
        assert (await agent.error("library__create_media", filename="a", url=url))["code"] == "url_refused"
        assert (
            "public"
            in (await agent.error("media__generate", model=TITLE, input={"text": "a", "image_url": url}))[
                "message"
            ]
        )
    assert set(web) == {"93.184.216.34"}
    huge = f"https://files.example/?pad={16 * 2**20}"
    assert (await agent.error("library__create_media", filename="a", url=huge))["code"] == "too_large"


async def test_each_encoding_gives_the_same_asset_and_bad_ones_are_named(agent):
    encoded = base64.b64encode(b"Hello").decode()
    forms = [
        {"text": "Hello"},
        {"hex": b"Hello".hex()},
        {"base64": encoded},
        {"url": f"data:;base64,{encoded}"},
    ]
    assert (
        len(
            {
                (await agent.call("library__create_media", filename="a.txt", **form))["asset_id"]
                for form in forms
            }
        )
        == 1
    )
    bad = [
        ({"hex": "abc"}, "odd"),
        ({"base64": "!"}, "base64"),
        ({}, "none"),
        (forms[0] | forms[1], "hex and text"),
    ]
    bad += [({"hex": "61" * (16 * 2**20 + 1)}, "16 MiB")]
    for form, words in bad:
        assert words in (await agent.error("library__create_media", filename="a", **form))["message"]


async def test_a_document_is_searched_previewed_and_read(agent):
    report = await agent.add("report.pdf", ordinary.pdf("The keeper saw a harbour"))
    [found] = (await agent.call("library__search", query="harbour", kind="document"))["assets"]
    assert (found["asset_id"], found["match"]["filename"]) == (report["asset_id"], "report.md")
    shown = await agent.result("library__get_media", asset_id=report["asset_id"])
    about = shown["structuredContent"]
    assert "harbour" in about["preview"] and about["embed"].startswith("[report.pdf](http://127.0.0.1:")
    assert [made["format"] for made in about["derivatives"]] == ["md"] and shown["content"][1][
        "type"
    ] == "image"
    [attached] = (await agent.rpc("resources/read", uri=f"mediastudio://assets/{report['asset_id']}"))[
        "result"
    ]["contents"]
    assert attached["mimeType"] == "text/markdown" and "harbour" in attached["text"]
    scan = await agent.add("scan.pdf", ordinary.scanned_pdf())
    assert (
        scan["note"]
        and (await agent.error("library__get_source", asset_id=scan["asset_id"]))["code"] == "no_text"
    )


@pytest.mark.slow
@pytest.mark.parametrize("line", ["Plain words.\n", "灯塔🌊\n", '"\\\t\n'])
async def test_a_long_text_is_paged_and_not_attached(agent, line):
    text = "Log\n" + line * (530_000 // len(line.encode()))
    named = {
        "asset_id": (await agent.call("library__create_media", filename="long.txt", text=text))["asset_id"]
    }
    assert "".join(await agent.every("library__get_source", "text", **named)) == text
    shown = await agent.call("library__get_media", **named)
    assert text.startswith(shown["preview"]) and 2000 < len(shown["preview"].encode()) <= 8192
    [attached] = (await agent.rpc("resources/read", uri=f"mediastudio://assets/{named['asset_id']}"))[
        "result"
    ]["contents"]
    assert "library__get_source" in json.loads(attached["text"])["message"]


async def test_an_embed_that_would_not_fit_is_a_link(agent):
    small = await agent.add("s.png", samples.picture())
    large = await agent.add("l.png", samples.noise((100, 100)))
    assert small["mode"] == large["mode"] == "data_url"
    assert (
        "](data:image/png;base64,"
        in (await agent.call("library__get_embed_code", asset_id=small["asset_id"]))["embed"]
    )
    assert (
        "](http://127.0.0.1:"
        in (await agent.call("library__get_embed_code", asset_id=large["asset_id"]))["embed"]
    )


async def test_a_derivative_is_made_and_listed(agent):
    named = {"asset_id": (await agent.add("clip.mp4", samples.clip()))["asset_id"]}
    made = await agent.call("library__create_derivative", **named, format="jpg", options={"width": 80})
    listed = await agent.call("library__list_derivatives", **named)
    assert (made["filename"], made["width"]) == ("clip.jpg", 80) and "mp3" in listed["formats"]
    assert [each["asset_id"] for each in listed["derivatives"]] == [made["asset_id"]]
    assert "mp3" in (await agent.error("library__create_derivative", **named, format="pdf"))["message"]


async def test_a_page_of_long_names_is_cut_to_fit_and_loses_none(here, agent):
    for number in range(40):
        await here.studio.assets.import_bytes(b"%d" % number, f"{'灯' * 55}{number}.txt")
    assert len((await agent.call("library__search", limit=100))["assets"]) < 40
    assert len({row["asset_id"] for row in await agent.every("library__search", "assets", limit=100)}) == 40


@pytest.mark.parametrize("name", ["会議\u3000メモ", "می\u200cروم", "9.41\u202fAM", "cafe\u0301"])
async def test_any_files_name_is_good_in_a_path(agent, name):
    note = await agent.call("library__create_media", filename=f"{name}.txt", text="Words")
    moved = await agent.call("drive__move", **{"from": note["asset_id"], "to": f"{name}/"})
    assert (await agent.call("drive__get", path=moved["path"]))["asset_id"] == note["asset_id"]
    ticket = await agent.upload(b"More", "text/plain", path="sent/", filename=f"{name}.txt")
    assert (await agent.call("drive__get", path=ticket["lands_at"]))["content"] == "More"


async def test_an_upload_has_both_its_name_and_its_path(agent):
    await agent.upload(b"Words", "text/plain", path="notes/1.txt", filename="Plan.txt")
    assert (await agent.call("drive__get", path="notes/1.txt"))["filename"] == "Plan.txt"
    assert "slash: notes/" in (await agent.error("drive__move", **{"from": "notes", "to": "old/"}))["message"]


async def test_an_agent_replaces_only_its_own_unmoved_derivative(here, agent):
    photo = await here.studio.assets.import_bytes(samples.picture(), "photo.png")

    async def convert(caller, width):
        given = {"asset_id": photo.id, "format": "jpg", "options": {"width": width}}
        return (await caller.call("library__create_derivative", **given))["asset_id"]

    persons = (await here.studio.conversions.convert(photo.id, "jpg", {"width": 10})).id
    scouts = await convert(await here.another("scout"), 20)
    moved = await convert(agent, 30)
    await agent.call("drive__move", **{"from": moved, "to": "site/small.jpg"})
    last = await convert(agent, 40)
    assert await convert(agent, 50) == last
    names = (persons, scouts, "site/small.jpg", last)
    assert [(await agent.call("drive__get", path=name))["width"] for name in names] == [10, 20, 30, 50]


@pytest.mark.parametrize("text", ["Plain words " * 1500, "灯" * 2200, "Plain words " * 4700], ids=len)
async def test_a_text_too_long_to_give_twice_still_gives_a_usable_text_block(agent, text):
    note = await agent.call("library__create_media", filename=f"{'灯' * 55}.txt", text=text)
    result = await agent.result("drive__get", file_id=note["asset_id"])
    whole = result["structuredContent"]
    block = result["content"][0]["text"]
    told = json.loads(block)
    assert (told["asset_id"], told["uri"]) == (
        whole["asset_id"],
        whole["uri"],
    ) and "library__get_source" in block
    if len(text) < 50_000:
        assert whole["content"] == text and told["content"].startswith(text[:200])
