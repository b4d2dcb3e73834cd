"""Files at the service: uploading inputs, downloading results, and keeping either for good."""

import asyncio
import hashlib
import math
import time
from dataclasses import dataclass
from pathlib import Path

from mediastudio.backends.hosted import assumptions
from mediastudio.backends.hosted.failures import failure
from mediastudio.backends.hosted.replies import Json, as_object, drive_copy, text_of
from mediastudio.backends.hosted.service import Service
from mediastudio.backends.protocol import (
    DriveCopy,
    InputFile,
    Output,
    Progress,
    Refused,
    Report,
    StagedInput,
    unreported,
)
from mediastudio.errors import StudioError

UPLOAD_TRIES = 3
HELD = Progress("Waiting for approval at CoreSpeed")

# These refusals are about the call, and say nothing of the file.
_CANNOT_ASK = ("drive_unavailable", "service_changed", "invalid_arguments", "jwt_session_required")


@dataclass(frozen=True)
class DriveFile:
    """A file as Drive describes it. A short text comes as `text`, and anything else as a `link`."""

    copy: DriveCopy
    link: str
    text: str
    size: int | None
    sha256: str


class HostedDrive:
    def __init__(self, service: Service, service_url: str, account: str) -> None:
        self._service = service
        self._url = service_url
        self._account = account

    async def find(self, name: str) -> DriveFile | None:
        """By path or file id. None if Drive has no such file for this account."""
        argument = "file_id" if name.startswith("drv_") else "path"
        try:
            reply = await self._service.read_patiently("drive__get", {argument: name})
        except Refused as error:
            if error.code in _CANNOT_ASK or error.code.startswith("http_"):
                raise
            return None  # The code for a missing file is not published, so any other refusal counts as that.
        path = text_of(reply, "path") or name
        is_temporary = path.startswith("tmp/")
        copy = drive_copy(path, self._account) if is_temporary else DriveCopy(path, self._account, math.inf)
        return DriveFile(
            copy=copy,
            link=text_of(reply, "url", "uri"),
            text=text_of(reply, "content"),
            size=next((reply[key] for key in assumptions.FILE_SIZE if isinstance(reply.get(key), int)), None),
            sha256=text_of(reply, "sha256").lower(),
        )

    async def download(self, file: DriveFile, target: Path) -> None:
        if file.text and not file.link:
            await asyncio.to_thread(target.write_bytes, file.text.encode(errors="replace"))
        else:
            await self.fetch(Output(file.link, file.size), target, unreported)

    async def copy_of(self, file: InputFile, report: Report) -> DriveCopy:
        """The copy that the service still has, or else a new upload."""
        copy = (await self.stage(file, report)).drive
        assert copy
        return copy

    async def stage(self, file: InputFile, report: Report) -> StagedInput:
        """A file in Drive can be deleted or overwritten, so an earlier copy is checked before each use."""
        copy = file.drive
        if copy and copy.account == self._account and copy.expires_at > time.time():
            try:
                found = await self.find(copy.path)
            except Refused:
                return StagedInput(copy.path, copy, is_checked=False)
            if found is not None and await asyncio.to_thread(_is_copy_of, found, file.path):
                return StagedInput(copy.path, copy)
        copy = await self._upload(file, report)
        return StagedInput(copy.path, copy)

    async def _upload(self, file: InputFile, report: Report) -> DriveCopy:
        if (size := file.path.stat().st_size) > assumptions.LARGEST_UPLOAD:
            raise failure("too_large", f"{file.path.name} is over 2 GB")
        for _ in range(UPLOAD_TRIES):
            # A ticket works once and for ten minutes, so each try has its own.
            asked = {"mime_type": file.mime_type, "size_bytes": size}
            ticket = await self._service.call_through_approval(
                "drive__create_upload", asked, result_key="upload_url", on_held=lambda: report(HELD)
            )
            if not (trouble := await self._put(ticket, file.path, size, report)):
                return drive_copy(text_of(ticket, *assumptions.UPLOADED), self._account)
        raise failure("upload_failed", trouble)

    async def keep(self, copy: DriveCopy, path: str) -> DriveCopy:
        """Moves a file out of `tmp/`, which ends its expiry."""
        await self._service.call_through_approval(
            "drive__move", {"from": copy.path, "to": path}, result_key="path"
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


def _is_copy_of(found: DriveFile, path: Path) -> bool:
    """Compares the size and the digest, where Drive states them."""
    if found.size is not None and found.size != path.stat().st_size:
        return False
    if not found.sha256:
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == found.sha256
