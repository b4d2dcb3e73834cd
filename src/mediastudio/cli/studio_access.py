"""Running a command's work in a studio."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from mediastudio.cli.output import STAYING, tell
from mediastudio.errors import StudioError
from mediastudio.folders import DataFolder
from mediastudio.library.asset import Asset, is_asset_id

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

T = TypeVar("T")

log = logging.getLogger(__name__)

_PRESSES_TO_GIVE_UP = 2


def in_studio(work: "Callable[[Studio], Awaitable[T]]") -> T:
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
                    await stay_for_replies(client.may_leave, lambda: tell(STAYING))
            finally:
                await client.close()

    return asyncio.run(run())


def check_database() -> None:
    """Reads all of the database, where opening the studio reads only its first pages."""
    from mediastudio.studio.upkeep.database_recovery import find_problem

    if damage := find_problem(DataFolder.from_environment()):
        raise damage


def mend_database() -> None:
    """Recovers a lost or damaged database, so that the studio can open, and says what was done."""
    from mediastudio.studio.upkeep.database_recovery import recover_database

    if recovery := recover_database(DataFolder.from_environment()):
        tell(f"{recovery.problem} {recovery.sentence}")


def _is_given_up() -> bool:
    task = asyncio.current_task()
    return task is not None and task.cancelling() >= _PRESSES_TO_GIVE_UP


async def asset_named(studio: "Studio", name: str) -> Asset:
    """From an asset's id, or from a link or a path, whose file comes into the library."""
    if is_asset_id(name):
        return await studio.assets.get(name)
    if re.match("https?://", name, re.IGNORECASE):
        return await studio.assets.import_url(name)
    return await studio.assets.import_file(Path(name).expanduser())
