"""Calling the process that owns a data folder."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.ipc.calls import Notice, OperationCall, Unanswered
from mediastudio.ipc.channel import GREETING_SECONDS, LOOPBACK, Channel
from mediastudio.ipc.owner import OwnerAddress, Role
from mediastudio.studio.upkeep.ownership import is_owned

_STOPPED = "The running Media Studio stopped before it answered. See what it did before you try again."


async def call_owner(
    folder: DataFolder, call: OperationCall, on_notice: Callable[[Notice], None] = lambda _notice: None
) -> Any:
    request = call.request(is_remote=True)
    channel = await _connect(folder)
    try:
        channel.send(request)
        while True:
            if result := call.take_reply(await _receive(channel, call), on_notice):
                return result.value
    finally:
        await channel.close()


async def owner_role(folder: DataFolder) -> Role | None:
    """None if nobody owns the folder, or its owner takes no calls."""
    with suppress(Unanswered):
        return Role(await call_owner(folder, OperationCall.of("owner.role")))
    return None


async def ask_owner_to_leave(folder: DataFolder) -> None:
    with suppress(Unanswered):  # It is leaving already.
        await call_owner(folder, OperationCall.of("owner.leave"))


async def raise_window(folder: DataFolder) -> bool:
    """False if no window is open on the folder."""
    with suppress(Unanswered, StudioError):
        return bool(await call_owner(folder, OperationCall.of("owner.raise_window")))
    return False


async def _connect(folder: DataFolder) -> Channel:
    # The port in a dead owner's address may be another program's by now.
    if not folder.owner_card.exists() or not is_owned(folder):
        raise Unanswered
    try:
        address = OwnerAddress.read(folder.owner_card)
        channel = Channel(*await asyncio.open_connection(LOOPBACK, address.port))
    except OSError:
        raise Unanswered from None
    try:
        await asyncio.wait_for(channel.greet_host(address.key), GREETING_SECONDS)
    except BaseException as error:
        await channel.close()
        if isinstance(error, TimeoutError):
            message = f"The Media Studio that is using {folder.root} does not answer. Close it and try again."
            raise StudioError("folder_in_use", message) from None
        if isinstance(error, OSError | EOFError):
            raise Unanswered from None
        raise
    return channel


async def _receive(channel: Channel, call: OperationCall) -> bytes:
    try:
        return await channel.receive()
    except (OSError, EOFError):
        # An owner that leaves in good order says so. This one died, perhaps with the work done.
        if call.is_repeatable:
            raise Unanswered from None
        raise StudioError("owner_stopped", _STOPPED) from None
