"""`tools/list` and every reply stay small, as real tokenizers count them."""

import base64
import json
import random
import string

import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from mediastudio.endpoint.replies import MOST_TOKENS, Reply, failed
from mediastudio.endpoint.tokens import most_picture_tokens, most_tokens
from mediastudio.endpoint.tools.model_schemas import schema_reply
from mediastudio.errors import StudioError
from tests.support import samples

TOKENIZERS = ("openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct")
HAN = [chr(code) for code in range(0x4E00, 0x9FFF)]
EMOJI = [chr(code) for code in range(0x1F600, 0x1F640)]
ALPHABETS = {
    "han": HAN,
    "emoji": EMOJI,
    "cyrillic": [*map(chr, range(0x430, 0x450)), " "],
    "hex": "0123456789abcdef",
    "base64": string.ascii_letters + string.digits + "+/",
    "letters": string.ascii_lowercase + "     ",
    "rare letters": "qxzjvku ",
    "syllables": [f" {first}{second}" for first in "qxzjvk" for second in "aeiou"],
    "punctuation": string.punctuation,
    "escapes": '"\\\n',
    "spaces": " ",
}


def noise(alphabet, length, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


@pytest.fixture(scope="module")
def tokens_in():
    """The most that either tokenizer makes of a result, as it is or with everything but ASCII escaped."""
    tokenizers = [Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")) for name in TOKENIZERS]

    def count(result):
        forms = [json.dumps(result, ensure_ascii=is_escaped) for is_escaped in (True, False)]
        return max(len(tokenizer.encode(form).ids) for tokenizer in tokenizers for form in forms)

    return count


def packed(reply):
    return reply.result().model_dump(by_alias=True, exclude_none=True)


async def test_the_list_of_tools_is_at_most_55_kb(agent):
    assert len(json.dumps(await agent.rpc("tools/list"))) <= 55_000


@pytest.mark.slow
@pytest.mark.parametrize("name", ALPHABETS)
def test_the_estimate_is_above_the_real_count(tokens_in, name):
    text = noise(ALPHABETS[name], 3000)
    assert tokens_in(text) <= most_tokens(text)


@pytest.mark.slow
def test_a_picture_is_counted_as_its_base64(tokens_in):
    picture = random.Random(0).randbytes(12_000)
    assert tokens_in(base64.b64encode(picture).decode()) <= most_picture_tokens(picture)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["han", "emoji", "base64", "escapes"])
def test_a_reply_of_any_shape_is_cut_to_fit_and_keeps_its_job(tokens_in, name):
    """Every tool's reply goes this way, so this bounds even one that does not page."""
    text = noise(ALPHABETS[name], 40_000)
    job = {"job_id": "job_0123456789abcdef"}
    for reply in (
        Reply(job | {"text": text}),
        Reply(job | {"text": text}, words=text),
        Reply(job | {"rows": [{"name": text[:60]}] * 3000}),
        Reply(job | {"cast": {text[at : at + 100]: 1 for at in range(3000)}}),
        Reply(job | {"text": text[:900]}, pictures=[random.Random(0).randbytes(7000)] * 4),
        failed(StudioError("generation_failed", text), job),
        failed(StudioError("invalid_arguments", text), job),
    ):
        result = packed(reply)
        assert tokens_in(result) < MOST_TOKENS
        assert result["structuredContent"].keys() >= reply.data.keys()
        assert result["structuredContent"]["job_id"] == job["job_id"]


def test_data_that_fits_only_once_stays_whole():
    for data in ({"choices": ["word"] * 2500}, {f"field{number}": 1 for number in range(1300)}):
        result = Reply(data).result()
        assert result.structured_content == data and next(iter(data)) in result.content[0].text


def test_a_page_that_is_asked_for_by_number_loses_words_and_no_row():
    voices = [{"voice_id": f"{number:032}", "licence": noise(HAN, 400)} for number in range(40)]
    shown = Reply({"voices": voices}).result().structured_content["voices"]
    assert [row["voice_id"] for row in shown] == [row["voice_id"] for row in voices]


def test_the_choices_of_a_schema_too_long_for_a_reply_come_in_pages():
    names = [f"Avatar {number} in a Beige Dress (Front)" for number in range(1500)]
    schema = {"properties": {"avatar": {"enum": names}, "size": {"enum": [1, 2]}}}
    listed = []
    cursor = "0"
    while cursor:
        page = schema_reply({"id": "a/b"}, schema, int(cursor)).result().structured_content
        assert page["input_schema"]["properties"]["size"] == {"enum": [1, 2]}
        listed += [value for row in page["choices"] if row["field"] == "avatar" for value in row["values"]]
        cursor = page["next_cursor"]
    assert listed == names


@pytest.fixture
def pages(agent, tokens_in):
    """Every page of a call, each of which must be under the limit and whole."""

    async def read(tool, **arguments):
        found = []
        while not found or arguments["cursor"]:
            result = await agent.result(tool, **arguments)
            assert tokens_in(result) < MOST_TOKENS and "abridged" not in result["structuredContent"]
            found.append(result["structuredContent"])
            arguments["cursor"] = found[-1].get("next_cursor")
        return found

    return read


def rows_of(pages, name):
    return [row for page in pages for row in page[name]]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hex", "han", "emoji"])
async def test_lists_of_assets_and_folders_lose_no_row(here, agent, pages, name):
    ids = []
    for number in range(100 if name == "hex" else 30):
        label = noise(ALPHABETS[name], 55, number)
        asset = await here.studio.assets.import_bytes(f"needle {label * 4}".encode(), f"{label}.txt")
        await agent.call("drive__move", **{"from": asset.id, "to": f"{label * 6}/a.txt"})
        ids.append(asset.id)
    loose = await agent.call("library__create_media", filename="loose.txt", text="needle")
    await agent.call("drive__move", **{"from": loose["asset_id"], "to": "loose.txt"})
    newest_first = [loose["asset_id"], *reversed(ids)]

    found = rows_of(await pages("library__search", query="needle", limit=100), "assets")
    everything = rows_of(await pages("drive__list", recursive=True, limit=100), "files")
    top = await pages("drive__list", limit=100)

    assert [row["asset_id"] for row in found] == [row["asset_id"] for row in everything] == newest_first
    assert len({*rows_of(top, "folders")}) == len(rows_of(top, "folders")) == len(ids)
    assert [row["path"] for row in rows_of(top, "files")] == ["loose.txt"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["han", "emoji", "base64"])
async def test_a_long_text_is_read_whole(agent, pages, name):
    text = noise(ALPHABETS[name], 15_000)
    note = await agent.call("library__create_media", filename=f"{text[:55]}.txt", text=text)
    named = {"asset_id": note["asset_id"]}
    assert "".join(page["text"] for page in await pages("library__get_source", **named)) == text
    assert text.startswith((await pages("library__get_media", **named))[0]["preview"])
    await pages("library__get_embed_code", **named)
    await pages("drive__get", file_id=note["asset_id"])


@pytest.mark.slow
async def test_derivatives_with_long_names_are_all_listed(agent, pages):
    clip = await agent.add(f"{noise(EMOJI, 60)}.mp4", samples.clip())
    named = {"asset_id": clip["asset_id"]}
    formats = (await agent.call("library__list_derivatives", **named))["formats"]
    for format in formats:
        await pages("library__create_derivative", **named, format=format)
    [media] = await pages("library__get_media", **named)
    listed = rows_of(await pages("library__list_derivatives", **named), "derivatives")
    assert len(listed) == len(formats) == len(media["derivatives"]) + media["derivatives_left_out"]


@pytest.mark.slow
async def test_the_shots_of_a_long_film_and_the_cells_of_a_long_sheet_come_in_pages(pages):
    film = {"shots": [{"title": f"Shot {number}", "duration": 1.234} for number in range(1000)]}
    steps = [{"id": noise(HAN, 50), "model": "local/image/title-card", "input": {"text": "{name}"}}]
    rows = [{"name": f"Row {number}"} for number in range(100)]

    shots = rows_of(await pages("film__render", film=film, dry_run=True), "shots")
    cells = rows_of(await pages("workflow__run", workflow={"steps": steps}, rows=rows, dry_run=True), "cells")

    assert [shot["start"] for shot in shots] == [0, *(shot["end"] for shot in shots[:-1])]
    assert (len(shots), [cell["row"] for cell in cells]) == (1000, [*range(1, 101)])


@pytest.mark.slow
async def test_every_tool_refuses_long_nonsense_briefly(agent, tokens_in):
    text = noise(EMOJI, 999)
    for tool in (await agent.rpc("tools/list"))["result"]["tools"]:
        required = tool["inputSchema"].get("required", ())
        for arguments in (dict.fromkeys(required, text), {text[at:]: text for at in range(20)}):
            assert tokens_in(await agent.result(tool["name"], **arguments)) < MOST_TOKENS
