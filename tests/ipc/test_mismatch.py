"""A command and an owner that do not understand each other, as after an update with the window open."""

import json

import pytest

from mediastudio.ipc.calls import OperationCall
from mediastudio.ipc.claim import hosting
from mediastudio.ipc.client import StudioClient
from mediastudio.ipc.owner import Role
from tests.library.helpers import refused


@pytest.mark.parametrize(
    "change",
    [
        {"operation": "films.render"},
        {"operation": "account.disconnect", "arguments": {}},  # It exists, and is not declared.
        {"arguments": {"asset_id": 7}},
        {"arguments": {"asset_id": "ast_1", "added_later": True}},
        {"arguments": {}},
    ],
)
async def test_a_call_that_the_owner_cannot_read_gets_one_message(folder, monkeypatch, change):
    request = {"operation": "assets.get", "arguments": {"asset_id": "ast_1"}, "caller": None} | change
    async with hosting(folder, Role.WINDOW):
        client = StudioClient(folder, print)
        await client.find_owner()
        with monkeypatch.context() as patch, refused("version_mismatch", "Close its window"):
            patch.setattr(OperationCall, "request", lambda _call, is_remote: json.dumps(request).encode())
            await client.assets.get("ast_1")
        assert await client.account.load_key() is False
        await client.close()


async def test_a_result_with_a_field_from_another_version_gets_the_same_message(folder, monkeypatch):
    reply = {"kind": "result", "value": {"paused": False, "hold": None, "added_later": 1}}
    async with hosting(folder, Role.WINDOW):
        client = StudioClient(folder, print)
        await client.find_owner()
        monkeypatch.setattr(OperationCall, "result_reply", lambda _call, _result: json.dumps(reply).encode())
        with refused("version_mismatch", "Close its window"):
            await client.jobs.status()


@pytest.mark.parametrize("version", ["0.1.0", "0.1.0 (protocol 999)"])
async def test_an_owner_with_another_protocol_is_named_and_not_called(folder, version):
    async with hosting(folder, Role.WINDOW) as host:
        address = json.loads(folder.owner_card.read_text())
        assert address.keys() == {"port", "key", "version"}  # The first release can read no others.
        folder.owner_card.write_text(json.dumps(address | {"version": version}))
        with refused(
            "folder_in_use", r"Media Studio 0.1.0.* is using .* this is .*\(protocol \d+\). Close it"
        ):
            await StudioClient(folder, print).jobs.set_paused(True)
        assert not (await host.studio.jobs.status()).paused


async def test_an_owner_that_drops_every_call_is_given_up(folder, monkeypatch):
    monkeypatch.setattr("mediastudio.ipc.client.MOST_ATTEMPTS", 3)
    async with hosting(folder, Role.WINDOW) as host:
        answer = host.answer

        async def drop_waits(request, send):
            if json.loads(request)["operation"] != "jobs.wait":
                await answer(request, send)

        monkeypatch.setattr(host, "answer", drop_waits)
        with refused("owner_stopped", "keeps dropping"):
            await StudioClient(folder, print).jobs.wait("job_1")


def test_a_property_of_the_owner_never_passes_for_true(folder):
    with pytest.raises(TypeError, match=r"account\.has_key"):
        bool(StudioClient(folder, print).account.has_key)
