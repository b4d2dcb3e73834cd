"""A command and an owner that do not understand each other, as after an update with the window open."""

import pytest

from mediastudio.ipc.channel import Role
from mediastudio.ipc.claim import hosting
from mediastudio.ipc.client import StudioClient
from tests.library.helpers import refused


class FromAnotherVersion:
    def __reduce__(self):
        return int, ("cannot be unpickled",)


async def test_a_call_that_the_owner_cannot_read_gets_one_message(folder):
    async with hosting(folder, Role.WINDOW):
        seat = StudioClient(folder, print)
        with refused("version_mismatch", "Close its window"):
            await seat.assets.get(FromAnotherVersion())
        assert await seat.account.load_key() is False
        await seat.close()


async def test_an_owner_that_drops_every_call_is_given_up(folder, monkeypatch):
    monkeypatch.setattr("mediastudio.ipc.client.MOST_ATTEMPTS", 3)
    async with hosting(folder, Role.WINDOW) as host:
        answer = host._answer

        async def drop_waits(line, call):
            if call.operation != "jobs.wait":
                await answer(line, call)

        monkeypatch.setattr(host, "_answer", drop_waits)
        with refused("owner_stopped", "keeps dropping"):
            await StudioClient(folder, print).jobs.wait("job_1")


def test_a_property_of_the_owner_never_passes_for_true(folder):
    with pytest.raises(TypeError, match=r"account\.has_key"):
        bool(StudioClient(folder, print).account.has_key)
