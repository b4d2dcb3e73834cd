"""Taking files into the library. These methods block. The bytes are stored before the row that names them."""

import hashlib
import secrets
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from mediastudio.backends.protocol import DriveCopy
from mediastudio.errors import StudioError
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.names import clean_name
from mediastudio.library.records import AssetRecords
from mediastudio.library.stores import Stores
from mediastudio.media.info import MediaInfo


class Intake:
    def __init__(self, records: AssetRecords, stores: Stores, scratch: Path, largest: int) -> None:
        self._records, self._stores, self._scratch = records, stores, scratch
        self.largest = largest

    def import_file(self, source: Path, filename: str | None = None) -> Asset:
        """Copies a file in. The same content under the same name again gives the same asset."""
        filename = filename or source.name
        self._check_size(source, filename)
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            staged = Path(shutil.copyfile(source, Path(folder, "import")))
            info, sha256 = _examine(staged)
            name = clean_name(filename, info.mime_type)
            same = (asset for asset in self._records.with_content(sha256) if asset.filename == name)
            return next(same, None) or self._add(staged, name, info, sha256)

    def add_result(
        self, staged: Path, stem: str, job_id: str, job_output: int, owner: str, drive: DriveCopy | None
    ) -> Asset:
        """Moves a job's result in. It may be paid for, so it is never refused, whatever its type or size."""
        info, sha256 = _examine(staged)
        origin = {"job_id": job_id, "job_output": job_output, "owner": owner, "temporary": owner != PERSON}
        return self._add(staged, clean_name(stem, info.mime_type), info, sha256, drive=drive, **origin)

    def _check_size(self, source: Path, filename: str) -> None:
        if not source.is_file():
            reason = "is a folder or a device, not a file" if source.exists() else "does not exist"
            raise StudioError("file_not_found", f"{source} {reason}.")
        if not (size := source.stat().st_size):
            raise StudioError("empty_file", f"{filename} is empty.")
        if size > self.largest:
            limit = f"{self.largest:,} (MEDIASTUDIO_ASSET_STORE_MAX_BYTES)"
            raise StudioError("too_large", f"{filename} has {size:,} bytes, and the limit is {limit}.")

    def _add(self, staged: Path, filename: str, info: MediaInfo, sha256: str, **origin: Any) -> Asset:
        size = staged.stat().st_size
        twins = self._records.with_content(sha256)
        mode = twins[0].mode if twins else self._stores.mode_for(size)
        self._stores[mode].put(sha256, staged)
        asset = Asset(
            f"ast_{secrets.token_hex(8)}", filename, info, size, sha256, mode, time.time(), **origin
        )
        self._records.add(asset)
        return asset


def _examine(path: Path) -> tuple[MediaInfo, str]:
    from mediastudio.media.probe import probe  # The decoders load on first use.

    with path.open("rb") as file:
        return probe(path), hashlib.file_digest(file, "sha256").hexdigest()
