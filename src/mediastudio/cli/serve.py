"""The `serve` and `mcp` commands, which serve agents with no window."""

import asyncio
import signal
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from mediastudio.cli.options import json_option
from mediastudio.cli.output import WAITING_FOR_PAID_REPLY, print_json, print_result, tell
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder

if TYPE_CHECKING:
    from mediastudio.ipc.host import Host


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), help="0 picks a free one. The default is the last one."
)
@click.option(
    "--stop", is_flag=True, help="Stop the `serve` that is running, such as one that `mcp` started."
)
@json_option
def serve(port: int | None, stop: bool, as_json: bool) -> None:
    """Run the engine and the MCP endpoint with no window, until Ctrl+C or until a window takes over."""
    folder = DataFolder.from_environment()
    asyncio.run(_stop(folder, as_json) if stop else _serve(folder, port, as_json))


@click.command("mcp")
def bridge() -> None:
    """Connect an MCP client that speaks only stdio, starting `serve` if nothing runs.

    It acts as the agent whose token is in MEDIASTUDIO_AGENT_TOKEN, or else as `default`.
    """
    from mediastudio.cli.bridge import Bridge

    asyncio.run(Bridge(DataFolder.from_environment()).run())


async def _serve(folder: DataFolder, port: int | None, as_json: bool) -> None:
    from mediastudio.endpoint.listener import serving
    from mediastudio.ipc.claim import hosting
    from mediastudio.ipc.owner import Role

    async with hosting(folder, Role.SERVER) as host, serving(host.studio, port) as endpoint:
        signals_received = _leave_on_signals(host)
        await host.studio.account.load_key()
        await host.studio.jobs.carry_on()
        await endpoint.load()
        if endpoint.notice:
            tell(endpoint.notice)
        print_result({"url": endpoint.url}, endpoint.url, as_json)
        tell(f"Serving agents. The token is in {folder.endpoint}, and `mediastudio agents` has more.")
        await host.asked_to_leave.wait()
    cause = "" if signals_received else ", since a window or `serve --stop` asked for the data folder"
    with suppress(OSError):  # Whoever started it may have gone.
        tell(f"Stopped{cause}.")


def _leave_on_signals(host: "Host") -> list[int]:
    """After one signal the server still waits for any paid reply, and after a second it does not.

    Each signal is added to the list that this returns.
    """
    from mediastudio.ipc.owner import stay_for_replies

    loop = asyncio.get_running_loop()
    signals = list[int]()

    def on_signal(number: int, _frame: object) -> None:
        signals.append(number)
        if len(signals) > 1:
            loop.call_soon_threadsafe(host.asked_to_leave.set)
        else:
            asyncio.run_coroutine_threadsafe(
                stay_for_replies(host.may_leave, lambda: tell(WAITING_FOR_PAID_REPLY)), loop
            )

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return signals


async def _stop(folder: DataFolder, as_json: bool) -> None:
    from mediastudio.ipc.guest import ask_owner_to_leave, owner_role
    from mediastudio.ipc.owner import Role
    from mediastudio.studio.upkeep.ownership import is_owned

    if (role := await owner_role(folder)) is Role.WINDOW:
        raise StudioError("folder_in_use", "The window is serving. Close it to stop the endpoint.")
    if role is Role.SERVER:
        await ask_owner_to_leave(folder)
        while is_owned(folder) and await owner_role(folder) is None:
            await asyncio.sleep(0.05)
    if as_json:
        print_json({"stopped": role is Role.SERVER})
    else:
        tell("Stopped." if role is Role.SERVER else "Nothing is serving.")
