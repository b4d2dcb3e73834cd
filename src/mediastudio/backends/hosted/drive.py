"""Files at the service: uploading inputs, downloading results, and keeping either for good."""

import math
import time
from pathlib import Path

from mediastudio.backends.hosted import assumptions
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.hosted.replies import Json, as_object, drive_copy, text_of
from mediastudio.backends.hosted.service import Service
from mediastudio.backends.protocol import DriveCopy, InputFile, Output, Progress, Report
from mediastudio.errors import StudioError

UPLOAD_TRIES = 3
HELD = Progress("Waiting for approval at CoreSpeed")


class Drive:
    def __init__(self, service: Service, service_url: str, account: str) -> None:
        self._service, self._url, self._account = service, service_url, account

    async def copy_of(self, file: InputFile, report: Report) -> DriveCopy:
        """The copy that the service still has, or else a new upload."""
        if file.drive and file.drive.account == self._account and file.drive.expires_at > time.time():
            return file.drive
        if (size := file.path.stat().st_size) > assumptions.LARGEST_UPLOAD:
            raise failure("too_large", f"{file.path.name} is over 2 GB")
        for _ in range(UPLOAD_TRIES):
            # A ticket works once and for ten minutes, so each try has its own.
            asked = {"mime_type": file.mime_type, "size_bytes": size}
            ticket = await self._service.call_through_approval(
                "drive__create_upload", asked, "upload_url", lambda: report(HELD)
            )
            if not (trouble := await self._put(ticket, file.path, size, report)):
                return drive_copy(text_of(ticket, *assumptions.UPLOADED), self._account)
        raise failure("upload_failed", trouble)

    async def keep(self, copy: DriveCopy, path: str) -> DriveCopy:
        """Moves a file out of `tmp/`, which ends its expiry."""
        await self._service.call_through_approval(
            "drive__move", {"from": copy.path, "to": path}, "path", lambda: None
        )
        return DriveCopy(path, self._account, math.inf)

    async def fetch(self, output: Output, target: Path, report: Report) -> None:
        from mediastudio.net.guard import Guard
        from mediastudio.net.transfers import download

        def on_bytes(done: int) -> None:
            report(Progress("Downloading", min(1, done / output.size) if output.size else None))

        if not output.location:
            raise StudioError("link_dead", "CoreSpeed gave no link for one of the files.")
        had_more = await download(Guard(self._url), output.location, target, on_bytes=on_bytes)
        # If the server itself says that there is no more, the stated size was wrong and the file is whole.
        if had_more and target.stat().st_size < (output.size or 1):
            raise StudioError("download_failed", "The download was cut short.", retryable=True)
        if had_more and output.size and target.stat().st_size > output.size:
            raise StudioError("download_failed", "The download is longer than stated.", retryable=True)

    async def _put(self, ticket: Json, source: Path, size: int, report: Report) -> str:
        """Returns what went wrong, if another ticket could mend it."""
        from mediastudio.net.guard import Guard
        from mediastudio.net.transfers import upload

        def on_bytes(done: int) -> None:
            report(Progress(f"Uploading {source.name}", done / size))

        if not text_of(ticket, "upload_url") or not text_of(ticket, *assumptions.UPLOADED):
            raise failure("service_changed", "The upload ticket cannot be read")
        headers = {name: str(value) for name, value in as_object(ticket.get("headers")).items()}
        method = text_of(ticket, "method") or "PUT"
        try:
            status = await upload(Guard(self._url), method, ticket["upload_url"], headers, source, on_bytes)
        except StudioError as error:
            if not error.retryable:
                raise
            return error.message
        if status == 413:
            raise failure("too_large", f"{source.name} has {size / 1e6:,.1f} MB")
        return "" if 200 <= status < 300 else f"CoreSpeed answered with HTTP {status}"
