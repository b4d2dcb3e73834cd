"""Operations on files that the person names by their place in the hosted service's Drive."""

import re
import tempfile
from pathlib import Path

from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.drive import DriveFile
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.names import clean_name
from mediastudio.library.records import AssetRecords
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.library.assets import Assets

# An absolute path, one that starts from the home or the working folder, or a link to anywhere but Drive.
_NEVER_IN_DRIVE = re.compile(r"[/~]|\.\.?/|.*\\|(?!drive://)[a-z][a-z0-9+.-]*:", re.IGNORECASE)


def may_be_in_drive(name: str) -> bool:
    return bool(name.strip()) and not _NEVER_IN_DRIVE.match(name)


class DriveFiles:
    def __init__(
        self, hosted: HostedBackend, account: Account, assets: Assets, records: AssetRecords, scratch: Path
    ) -> None:
        self._hosted = hosted
        self._account = account
        self._assets = assets
        self._records = records
        self._scratch = scratch

    async def has(self, name: str) -> bool:
        """Asks Drive, which is free. Raises if it cannot be asked."""
        return await self._find(name) is not None

    async def import_file(self, name: str) -> Asset:
        """Brings a Drive file into the library, for a name that is no file on this computer."""
        try:
            file = await self._find(name)
        except StudioError as error:
            message = f"There is no file {name} here, and Drive could not be asked. {error.message}"
            raise StudioError("file_not_found", message) from error
        if file is None:
            raise StudioError("file_not_found", f"There is no file {name}, here or in Drive.")
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = Path(folder, clean_name(file.copy.path, ""))
            await self._hosted.drive.download(file, path)
            asset = await self._assets.import_file(path)
        # Remembering the copy spares an upload, unless that would forget one which never expires.
        if asset.drive is None or not asset.drive.is_kept:
            self._records.set_drive(asset.id, file.copy)
        return self._records.get(asset.id)

    async def _find(self, name: str) -> DriveFile | None:
        if not may_be_in_drive(name):
            return None
        await self._account.load_key()
        return await self._hosted.drive.find(name)
