"""Keeping the cached catalog fresh while the window is open."""

import asyncio
from contextlib import suppress

from PySide6.QtCore import QObject

from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import LatestTask, StudioLink

REFRESH_SECONDS = 6 * 3600
RETRY_SECONDS = 60


class CatalogRefresher:
    def __init__(self, owner: QObject, link: StudioLink) -> None:
        self._link = link
        self._refreshing_task = LatestTask(owner)

    def start(self) -> None:
        """Refreshes now, even if it was started before."""
        self._refreshing_task.start(self._keep_fresh())

    async def _keep_fresh(self) -> None:
        while True:
            wait = RETRY_SECONDS
            # The status bar shows the error, and the cached catalog serves meanwhile.
            with suppress(StudioError):
                await self._link.run(self._link.studio.models.refresh())
                wait = REFRESH_SECONDS
            await asyncio.sleep(wait)
