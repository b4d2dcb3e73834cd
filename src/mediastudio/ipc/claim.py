"""Becoming a data folder's owner, if need be by asking the present one to leave."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress

from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.ipc.guest import ask_owner_to_leave, owner_role
from mediastudio.ipc.host import Host
from mediastudio.ipc.owner import Role
from mediastudio.store.locks import try_lock
from mediastudio.studio.studio import Studio, open_studio
from mediastudio.studio.upkeep.ownership import PATIENCE, FolderInUse

HANDOVER_SECONDS = 60
_POLL_SECONDS = 0.03


class AlreadyHosted(StudioError):
    def __init__(self, folder: DataFolder, role: Role) -> None:
        who = "A Media Studio window" if role is Role.WINDOW else "Another Media Studio"
        super().__init__("folder_in_use", f"{who} is already serving {folder.root}.")
        self.role = role


@asynccontextmanager
async def hosting(folder: DataFolder, role: Role) -> AsyncIterator[Host]:
    """Raises `AlreadyHosted` if the owner's role is as high as ours."""
    async with AsyncExitStack() as stack:
        async with _claim_lock(folder):
            host = Host(await _open(stack, folder, role), role)
            stack.push_async_callback(host.leave)
            await host.listen()
        yield host


@asynccontextmanager
async def _claim_lock(folder: DataFolder) -> AsyncIterator[None]:
    """One claim at a time, or a waiting command would seize the folder that a window had just had freed."""
    folder.root.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + 2 * HANDOVER_SECONDS
    while (lock := try_lock(folder.claim_lock)) is None:
        if time.monotonic() > deadline:
            raise FolderInUse(folder)
        await asyncio.sleep(_POLL_SECONDS)
    with closing(lock):
        yield


async def _open(stack: AsyncExitStack, folder: DataFolder, role: Role) -> Studio:
    began_at = time.monotonic()
    address_seen_at = began_at
    while True:
        with suppress(FolderInUse):
            opening = open_studio(folder, has_window=role is Role.WINDOW, patience=0)
            return await stack.enter_async_context(opening)
        present_role = await owner_role(folder)
        if present_role and present_role >= role:
            raise AlreadyHosted(folder, present_role)
        if present_role:
            await ask_owner_to_leave(folder)
        # An owner with no address is a script that opened the studio itself, and it will not leave.
        if folder.owner_card.exists():
            address_seen_at = time.monotonic()
        if time.monotonic() > min(address_seen_at + PATIENCE, began_at + HANDOVER_SECONDS):
            raise FolderInUse(folder)
        await asyncio.sleep(_POLL_SECONDS)
