"""Becoming a data folder's owner, if need be by asking the present one to leave."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.ipc.channel import OperationCall, Role, Unanswered
from mediastudio.ipc.guest import ask, owner_role
from mediastudio.ipc.host import Host
from mediastudio.store.locks import try_lock
from mediastudio.studio.studio import Studio, open_studio
from mediastudio.studio.upkeep.ownership import PATIENCE, FolderInUse

HANDOVER_SECONDS = 60
_PAUSE = 0.03


class AlreadyHosted(StudioError):
    def __init__(self, folder: DataFolder, role: Role) -> None:
        who = "A Media Studio window" if role is Role.WINDOW else "Another Media Studio"
        super().__init__("folder_in_use", f"{who} is already serving {folder.root}.")
        self.role = role


@asynccontextmanager
async def hosting(folder: DataFolder, role: Role) -> AsyncIterator[Host]:
    """Raises `AlreadyHosted` if the owner's role is as high as ours."""
    async with AsyncExitStack() as stack:
        async with _turn(folder):
            host = Host(await _open(stack, folder, role), role)
            stack.push_async_callback(host.leave)
            await host.listen()
        yield host


@asynccontextmanager
async def _turn(folder: DataFolder) -> AsyncIterator[None]:
    """One claim at a time, or a waiting command would seize the folder that a window had just had freed."""
    folder.root.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + 2 * HANDOVER_SECONDS
    while (lock := try_lock(folder.claim_lock)) is None:
        if time.monotonic() > deadline:
            raise FolderInUse(folder)
        await asyncio.sleep(_PAUSE)
    with closing(lock):
        yield


async def _open(stack: AsyncExitStack, folder: DataFolder, role: Role) -> Studio:
    began = card_seen = time.monotonic()
    while True:
        with suppress(FolderInUse):
            opening = open_studio(folder, has_window=role is Role.WINDOW, patience=0)
            return await stack.enter_async_context(opening)
        if (found := await owner_role(folder)) and found >= role:
            raise AlreadyHosted(folder, found)
        if found:
            with suppress(Unanswered):
                await ask(folder, OperationCall("owner.leave"))
        # With no card, the owner is a script that opened the studio itself, and it will not leave.
        card_seen = time.monotonic() if folder.owner_card.exists() else card_seen
        if time.monotonic() > min(card_seen + PATIENCE, began + HANDOVER_SECONDS):
            raise FolderInUse(folder)
        await asyncio.sleep(_PAUSE)
