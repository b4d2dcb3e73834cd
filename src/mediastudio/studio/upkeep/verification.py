"""Operations that check the library's stored files, and bring back those that it no longer lists."""

import asyncio
import functools

from mediastudio.library.asset import Asset
from mediastudio.library.verification import UnlistedFile, Verification, Verifier
from mediastudio.media.progress import Report, in_thread, unreported
from mediastudio.studio.events import Events, LibraryChanged


class LibraryVerification:
    def __init__(self, verifier: Verifier, events: Events) -> None:
        self._verifier = verifier
        self._events = events

    async def verify(self, repair: bool = False, report: Report = unreported) -> Verification:
        """Checks every stored file against its hash. `repair` also recovers the unlisted ones."""
        try:
            return await in_thread(functools.partial(self._verifier.verify, repair), report)
        finally:
            self._events.send(LibraryChanged())

    async def unlisted(self) -> list[UnlistedFile]:
        return await asyncio.to_thread(self._verifier.unlisted)

    async def recover_unlisted(self, report: Report = unreported) -> list[Asset]:
        """Lists stored files that no asset names as recovered assets, without checking the rest."""
        try:
            return await in_thread(self._verifier.recover_unlisted, report)
        finally:
            self._events.send(LibraryChanged())
