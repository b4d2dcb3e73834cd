"""Calling on the process that owns a data folder."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.ipc.channel import (
    GREETING_SECONDS,
    LOOPBACK,
    Channel,
    OperationCall,
    OwnerAddress,
    ProgressPlaceholder,
    Role,
    Unanswered,
)
from mediastudio.studio.upkeep.ownership import is_owned

_STOPPED = "The running Media Studio stopped before it answered. See what it did before you try again."


async def ask(
    folder: DataFolder, call: OperationCall, on_event: Callable[[Any], None] = lambda _event: None
) -> Any:
    line = await _connect(folder)
    watchers = [value for value in (*call.arguments, *call.options.values()) if callable(value)]
    options = {name: _portable(value) for name, value in call.options.items()}
    try:
        line.send(call._replace(arguments=tuple(map(_portable, call.arguments)), options=options))
        while True:
            kind, value = await _receive(line, call)
            if kind == "result":
                return value
            if kind == "error":
                raise value
            on_event(value) if kind == "event" else watchers[0](*value)
    finally:
        await line.close()


async def owner_role(folder: DataFolder) -> Role | None:
    """None if nobody owns the folder, or its owner takes no calls."""
    with suppress(Unanswered):
        return Role(await ask(folder, OperationCall("owner.role")))
    return None


async def raise_window(folder: DataFolder) -> bool:
    """False if no window is open on the folder."""
    with suppress(Unanswered, StudioError):
        return bool(await ask(folder, OperationCall("owner.raise_window")))
    return False


async def _connect(folder: DataFolder) -> Channel:
    # The port on a dead owner's card may be another program's by now.
    if not folder.owner_card.exists() or not is_owned(folder):
        raise Unanswered
    try:
        card = OwnerAddress.read(folder.owner_card)
        line = Channel(*await asyncio.open_connection(LOOPBACK, card.port))
    except OSError:
        raise Unanswered from None
    try:
        await asyncio.wait_for(line.greet_host(card.key), GREETING_SECONDS)
    except BaseException as error:
        await line.close()
        if isinstance(error, TimeoutError):
            message = f"The Media Studio that is using {folder.root} does not answer. Close it and try again."
            raise StudioError("folder_in_use", message) from None
        raise Unanswered if isinstance(error, OSError | EOFError) else error from None
    return line


async def _receive(line: Channel, call: OperationCall) -> Any:
    try:
        return await line.receive()
    except (OSError, EOFError):
        # An owner that leaves in good order says so. This one died, perhaps with the work done.
        is_harmless = call.is_repeatable or call.operation.startswith("owner.")
        raise Unanswered if is_harmless else StudioError("owner_stopped", _STOPPED) from None


def _portable(value: Any) -> Any:
    """The owner has another working folder, and cannot call a function of ours."""
    if isinstance(value, list) and value and isinstance(value[0], Path):
        return [path.absolute() for path in value]
    return (
        value.absolute() if isinstance(value, Path) else ProgressPlaceholder() if callable(value) else value
    )
