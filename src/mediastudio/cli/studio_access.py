"""Running a command's work in a studio."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar, cast

from mediastudio.cli.output import WAITING_FOR_PAID_REPLY, tell
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

T = TypeVar("T")

log = logging.getLogger(__name__)

_PRESSES_TO_GIVE_UP = 2


def in_studio(work: "Callable[[Studio], Awaitable[T]]") -> T:
    """Runs `work` in the studio that owns the data folder, or else in one opened for this command.

    `work` gets a `StudioClient`, which has only the operations that `ipc/operations.py` declares.
    """
    from mediastudio.ipc.client import StudioClient
    from mediastudio.ipc.owner import stay_for_replies

    async def run() -> T:
        client = StudioClient(DataFolder.from_environment(), tell)
        try:
            return await work(cast("Studio", client))
        except Exception as error:
            log.info("The command failed: %s", error, exc_info=not isinstance(error, StudioError))
            raise
        finally:
            try:
                if not _is_given_up():
                    await stay_for_replies(client.may_leave, lambda: tell(WAITING_FOR_PAID_REPLY))
            finally:
                await client.close()

    return asyncio.run(run())


def _is_given_up() -> bool:
    """Whether Ctrl+C has been pressed again while the command stayed for a paid reply."""
    task = asyncio.current_task()
    return task is not None and task.cancelling() >= _PRESSES_TO_GIVE_UP
