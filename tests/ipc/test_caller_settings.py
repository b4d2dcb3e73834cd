import json
from contextlib import asynccontextmanager

import pytest

from mediastudio.ipc.caller_settings import CallerSettings
from mediastudio.ipc.calls import OperationCall
from mediastudio.ipc.claim import hosting
from mediastudio.ipc.client import StudioClient
from mediastudio.ipc.owner import Role
from tests.library.helpers import refused
from tests.support.agent import message, serve_command
from tests.support.driving import TITLE, command, submit, title
from tests.support.standin import KEY, OTHER_KEY
from tests.support.standin_models import PICTURES

BUDGET = "MEDIASTUDIO_DAILY_BUDGET_CREDITS"

pytestmark = pytest.mark.fast


@pytest.fixture
def guest(folder, service, monkeypatch):
    """A command's client, once the environment has changed under an owner with a paused queue."""

    @asynccontextmanager
    async def connected(role, **variables):
        async with hosting(folder, role) as host:
            await host.studio.account.load_key()
            await host.studio.jobs.set_paused(True)
            for name, value in variables.items():
                monkeypatch.setenv(name, value)
            client = StudioClient(folder, (warnings := []).append)
            yield client, host.studio, warnings
            await client.close()

    return connected


@pytest.mark.parametrize(
    ("name", "value"),
    [
        (BUDGET, "200"),
        ("CORESPEED_API_KEY", OTHER_KEY),
        ("MEDIASTUDIO_AGENT_ALLOWANCE", "9"),
        (BUDGET, "100.0"),
    ],
)
async def test_other_settings_give_one_warning(guest, monkeypatch, name, value):
    monkeypatch.setenv(BUDGET, "100")
    async with guest(Role.WINDOW, **{name: value}) as (client, _, warnings):
        await submit(client, PICTURES, prompt="A fox")
    assert [name in said and "Close the window" in said for said in warnings] == [True] * (value != "100.0")


@pytest.mark.parametrize("name", [BUDGET, "MEDIASTUDIO_SERVICE_URL"])
async def test_a_stricter_budget_or_another_service_stops_paid_work_alone(guest, dead_origin, name):
    value = "50" if name == BUDGET else f"{dead_origin}/mcp"
    async with guest(Role.SERVER, **{name: value}) as (client, owner, _):
        canceled = await owner.jobs.cancel((await submit(owner, PICTURES, prompt="A fox")).id)
        with refused("settings_differ", f"{name}.*serve --stop"):
            await submit(client, PICTURES, prompt="A fox")
        with refused("settings_differ"):
            await client.jobs.retry(canceled.id)
        free = await title(client)
        owners = await submit(owner, PICTURES, prompt="A fox")
        assert [job.id for job in await client.jobs.listing(0)] == [free.id, owners.id]


async def test_a_key_that_the_owner_lacks_is_named_and_never_sent(guest, folder, monkeypatch):
    monkeypatch.delenv("CORESPEED_API_KEY")
    async with guest(Role.SERVER, CORESPEED_API_KEY=KEY) as (client, _, _):
        with refused("not_connected", "has no key, and cannot use your CORESPEED_API_KEY"):
            await submit(client, PICTURES, prompt="A fox")
    call = OperationCall.of("owner.role", caller=CallerSettings.from_environment(folder))
    assert KEY.encode() not in call.request(is_remote=True)


@pytest.mark.slow
def test_commands_and_the_bridge_warn_on_stderr_and_spend_nothing(service, monkeypatch):
    monkeypatch.setenv("MEDIASTUDIO_AGENT_ALLOWANCE", "100")
    paid = message("media__generate", {"model": PICTURES, "input": {"prompt": "A fox"}})
    with serve_command():
        monkeypatch.setenv(BUDGET, "1")
        run = command("generate", PICTURES, "prompt=A fox", "--json")
        bridged = command("mcp", input=json.dumps(paid))
    for result, said in (
        (run, json.loads(run.stdout)),
        (bridged, json.loads(bridged.stdout)["result"]["structuredContent"]),
    ):
        assert (
            said["error"]["code"] == "settings_differ" and result.stderr.count(f"ignores your {BUDGET}") == 1
        )
    assert not service.tools.jobs


def through_bridge(tool, arguments):
    reply = json.loads(command("mcp", input=json.dumps(message(tool, arguments))).stdout)
    return reply["result"]["structuredContent"]


@pytest.mark.slow
def test_a_stricter_bridge_still_gets_free_work_and_a_job_that_is_paid_for(service, monkeypatch):
    """The bridge sends a call again after a hand-over, and must not then say that nothing was sent."""
    monkeypatch.setenv("MEDIASTUDIO_AGENT_ALLOWANCE", "100")
    paid = {"model": PICTURES, "input": {"prompt": "A fox"}, "request_id": "fox"}
    with serve_command():
        first = through_bridge("media__generate", paid)
        monkeypatch.setenv(BUDGET, "1")
        again = through_bridge("media__generate", paid)
        another = through_bridge("media__generate", paid | {"request_id": "another fox"})
        question = through_bridge(
            "media__understand",
            {"media": first["assets"][0]["asset_id"], "prompt": "What?", "backend": "hosted"},
        )
        free = through_bridge(
            "media__generate", {"model": TITLE, "input": {"text": "Hi", "resolution": "480p"}}
        )
        monkeypatch.delenv(BUDGET)
        unbound = through_bridge("media__generate", paid | {"request_id": "a third fox"})
    assert again["job_id"] == first["job_id"]
    assert another["error"]["code"] == question["error"]["code"] == "settings_differ"
    assert free["status"] == unbound["status"] == "succeeded"
    assert len(service.tools.ledger) == 2


@pytest.mark.slow
def test_the_bridge_names_a_key_that_the_owner_lacks(service, monkeypatch):
    monkeypatch.delenv("CORESPEED_API_KEY")
    with serve_command():
        monkeypatch.setenv("CORESPEED_API_KEY", KEY)
        error = through_bridge("media__generate", {"model": PICTURES, "input": {"prompt": "A fox"}})["error"]
    assert error["code"] == "not_connected" and "cannot use your CORESPEED_API_KEY" in error["message"]
