"""Taking files into the library. These methods block."""

import dataclasses
import os
import tempfile
from pathlib import Path
from typing import Any

from mediastudio.backends.protocol import DriveCopy
from mediastudio.errors import StudioError
from mediastudio.library.asset import PERSON, Asset, joined_cautions
from mediastudio.library.disk import copy_hashing
from mediastudio.library.files import AssetFiles
from mediastudio.library.recipes import Recipe, read_recipe
from mediastudio.library.records import AssetRecords, read_assets
from mediastudio.library.shelf import Shelf, Staged
from mediastudio.library.sniffing import Sniffer
from mediastudio.library.texts import Texts
from mediastudio.media.info import SVG, MediaInfo
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.store.tables import assets


class Intake:
    def __init__(
        self,
        sniffer: Sniffer,
        shelf: Shelf,
        records: AssetRecords,
        files: AssetFiles,
        texts: Texts,
        scratch: Path,
    ) -> None:
        self._records = records
        self._sniffer, self._shelf, self._files = sniffer, shelf, files
        self._texts, self._scratch = texts, scratch

    def import_file(
        self,
        source: Path,
        filename: str | None = None,
        owner: str = PERSON,
        any_type: bool = False,
        report: Report = unreported,
        asset_id: str | None = None,
    ) -> Asset:
        """Copies a file in. The same content under the same name again gives the same asset.

        `any_type` is for a model's input, such as a zip of pictures to train on.
        `asset_id` is one that has been promised, and always makes a new asset.
        """
        filename = filename or source.name
        before = self._check_size(source, filename)
        info, thumbnail = self._examine(source, filename, any_type)
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder, source.open("rb") as file:
            sha256 = copy_hashing(file, copy := Path(folder, "import"), part_of(report, before.st_size))
            if ((after := source.stat()).st_size, after.st_mtime_ns) != (before.st_size, before.st_mtime_ns):
                raise StudioError(
                    "file_changed", f"{filename} is still being written. Try again when it is done."
                )
            recipe = read_recipe(source, info)
            origin = {"owner": owner, "temporary": owner != PERSON, "recipe": recipe}
            origin["caution"] = self._caution_of(sha256, recipe)
            asset = self._add_once(Staged.of(copy, filename, info, sha256), origin, asset_id)
        if thumbnail:
            self._files.keep_thumbnail(asset, thumbnail)
        return self._texts.extract(asset, report)

    def add_result(
        self, staged: Path, stem: str, job_id: str, job_output: int, owner: str, drive: DriveCopy | None
    ) -> Asset:
        """Moves a job's result in. It may be paid for, so it is never refused, whatever its type or size."""
        result = Staged.of(staged, stem, self._sniffer.identify(staged, stem))
        origin = {"job_id": job_id, "job_output": job_output, "owner": owner, "temporary": owner != PERSON}
        return self._texts.extract(self._shelf.add(result, drive=drive, **origin))

    def _caution_of(self, sha256: str, recipe: Recipe | None) -> str | None:
        """An exported file that comes back, under any name, is no more cleared than it was."""
        twins = [asset.caution for asset in self._records.with_content(sha256)]
        return joined_cautions([*twins, (recipe or {}).get("caution", "")[:1000]])

    def _check_size(self, source: Path, filename: str) -> os.stat_result:
        if source.is_dir():
            os.scandir(source).close()  # Which raises the cause, for a folder that could not be listed.
        if not source.is_file():
            reason = "is a folder or a device, not a file" if source.exists() else "does not exist"
            raise StudioError("file_not_found", f"{source} {reason}.")
        self._shelf.check_size(filename, (status := source.stat()).st_size)
        return status

    def _examine(self, source: Path, filename: str, any_type: bool) -> tuple[MediaInfo, bytes | None]:
        from mediastudio.media.wholeness import check_whole

        info = self._sniffer.identify(source, filename)
        check_whole(source, info)
        if not any_type:
            self._sniffer.check_allowed(filename, info)
        # Only decoding shows that a picture is whole, and the grid will want this anyway.
        is_decoded = info.kind == "image" and info.width and info.mime_type != SVG
        return info, _thumbnail(source, info) if is_decoded else None

    def _add_once(self, staged: Staged, origin: dict[str, Any], asset_id: str | None) -> Asset:
        with self._shelf.storing(staged, **origin) as (db, new):
            if asset_id:
                return self._shelf.insert(db, dataclasses.replace(new, id=asset_id))
            twins = read_assets(db, assets.c.sha256 == new.sha256)
            # An agent is not handed another's asset, which it may have no right to see.
            same = (a for a in twins if a.filename == new.filename and new.owner in (PERSON, a.owner))
            if (twin := next((asset for asset in same if asset.parent_id is None), None)) is None:
                return self._shelf.insert(db, new)
            return self._shelf.renew(db, twin, new)


def _thumbnail(source: Path, info: MediaInfo) -> bytes:
    from mediastudio.media.thumbnail import thumbnail

    try:
        return thumbnail(source, info)
    except StudioError as error:
        if error.code != "unreadable_file":
            raise
        raise StudioError(error.code, f"{source.name} is cut off or damaged. Copy it again.") from error
