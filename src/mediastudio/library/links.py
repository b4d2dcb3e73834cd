"""Signed links to assets, for the loopback endpoint to serve."""

import functools
import hmac
import math
import secrets
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.disk import sync_file, write_whole
from mediastudio.library.records import AssetRecords

LINK_SECONDS = 12 * 3600
SPARE_SECONDS = 60


class Link(NamedTuple):
    path: str  # To follow the endpoint's origin.
    expires_at: int


class Links:
    def __init__(self, records: AssetRecords, key_file: Path) -> None:
        self._records = records
        self._key_file = key_file
        self._making_key = threading.Lock()
        self._spared: set[str] = set()
        self._spared_until = 0

    def issue_all(self, found: Sequence[Asset]) -> list[Link]:
        """A fresh link for each asset. `gc` spares the assets until the links expire."""
        expires_at = math.ceil(time.time()) + LINK_SECONDS
        if self.needs_writing(found):
            # A minute to spare, so that an agent's polling does not wait for the disk at every call.
            if expires_at > self._spared_until:
                self._spared = set()
                self._spared_until = expires_at + SPARE_SECONDS
            spared = self._spared
            ids = [asset.id for asset in found]
            self._records.change_all(ids, linked_until=self._spared_until)
            spared.update(ids)
        return [
            Link(self._path(a.id, str(expires_at), quote(a.filename, safe="")), expires_at) for a in found
        ]

    def needs_writing(self, found: Sequence[Asset]) -> bool:
        """Whether issuing links for these assets writes to the database, and so blocks."""
        is_current = time.time() + LINK_SECONDS + 1 <= self._spared_until
        return any(not is_current or asset.id not in self._spared for asset in found)

    def follow(self, path: str) -> Asset:
        """The asset at a link. An altered or expired link gets the same error as one to nothing."""
        match path.split("/"):
            case ["", "assets", asset_id, expires_at, _, name] if path.isascii():
                if (
                    hmac.compare_digest(path, self._path(asset_id, expires_at, name))
                    and int(expires_at) > time.time()
                ):
                    for asset in self._records.with_ids([asset_id]):
                        if not asset.trashed_at:
                            return asset
        raise StudioError("link_not_found", "There is no such link. Links last 12 hours: ask for a new one.")

    def _path(self, asset_id: str, expires_at: str, name: str) -> str:
        signature = hmac.new(self._key, f"{asset_id}/{expires_at}/{name}".encode(), "sha256").hexdigest()
        return f"/assets/{asset_id}/{expires_at}/{signature[:32]}/{name}"

    @functools.cached_property
    def _key(self) -> bytes:
        with self._making_key:
            if not self._key_file.exists():
                write_whole(self._key_file, _write_key)
        return self._key_file.read_bytes()


def _write_key(path: Path) -> None:
    path.touch(0o600)
    path.write_bytes(secrets.token_bytes(32))
    sync_file(path)  # A power cut could leave it empty, and anyone could sign with that.
