"""Operations on what the service holds for the whole organization: its jobs, and its Drive."""

import dataclasses
from pathlib import PurePosixPath

from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.protocol import InputFile, ListedJob, unreported
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.job import Job
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.records import AssetRecords
from mediastudio.studio.events import AssetChanged, Events, LibraryChanged
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.library.assets import Assets

DRIVE_FOLDER = "Media Studio"


class Organization:
    def __init__(
        self,
        engine: Engine,
        hosted: HostedBackend,
        account: Account,
        assets: Assets,
        records: AssetRecords,
        events: Events,
    ) -> None:
        self._engine = engine
        self._recovery = engine.recovery
        self._hosted = hosted
        self._account = account
        self._assets = assets
        self._records = records
        self._events = events

    async def jobs(self) -> list[tuple[ListedJob, Job | None]]:
        """Its recent jobs, the newest first, each with this studio's job for it if there is one."""
        await self._account.load_key()
        with self._account.watching():
            return await self._recovery.organization()

    async def collect(self, handle: str) -> Job:
        """Brings in the results of a job that someone else started. That is free."""
        await self._account.load_key()
        return self._engine.admit(await self._recovery.collect(handle, PERSON))

    async def candidates(self, job_id: str) -> list[ListedJob]:
        """The jobs at the service that could be one of ours whose outcome is unknown."""
        await self._account.load_key()
        return await self._recovery.candidates(self._engine.get(job_id))

    async def adopt(self, job_id: str, handle: str) -> Job:
        await self._account.load_key()
        return self._engine.admit(await self._recovery.adopt(job_id, handle))

    async def confirm(self, job_id: str) -> Job:
        """The person says that a recovered result is theirs, so later work may use it."""
        job = self._recovery.confirm(job_id)
        self._events.send(LibraryChanged())
        return job

    async def not_mine(self, job_id: str) -> Job:
        """Undoes an adoption. Its files stay in the library, without our name and recipe."""
        return self._engine.disown(job_id)

    async def keep_in_drive(self, asset_id: str) -> Asset:
        """Moves the service's copy out of `tmp/`, uploading one first if need be."""
        await self._account.load_key()
        asset = self._records.get(asset_id)
        drive = self._hosted.drive
        file = InputFile(await self._assets.checked_path(asset), asset.info.mime_type, asset.drive)
        copy = await drive.copy_of(file, unreported)
        if not copy.is_kept:
            # Until the move is confirmed the old path may be gone, so it is forgotten first.
            self._records.set_drive(asset.id, None)
            name = PurePosixPath(asset.filename)
            # The id keeps two files of one name from becoming versions of each other.
            copy = await drive.keep(copy, f"{DRIVE_FOLDER}/{name.stem}-{asset.id[-6:]}{name.suffix}")
            self._records.set_drive(asset.id, copy)
        asset = dataclasses.replace(asset, drive=copy)
        self._events.send(AssetChanged(asset))
        return asset
