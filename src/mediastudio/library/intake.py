"""Taking files into the library. These methods block."""

import dataclasses
import os
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from mediastudio.backends.protocol import DriveCopy
from mediastudio.errors import StudioError
from mediastudio.library.asset import PERSON, Asset, joined_cautions
from mediastudio.library.asset_writer import AssetWriter, StagedFile
from mediastudio.library.disk import copy_hashing
from mediastudio.library.files import AssetFiles
from mediastudio.library.recipes import Recipe, caution_in, read_recipe
from mediastudio.library.records import read_assets
from mediastudio.library.sniffing import Sniffer, check_not_playlist
from mediastudio.library.texts import Texts
from mediastudio.media.info import SVG, MediaInfo
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.store.database import among
from mediastudio.store.tables import assets


class Arrival(NamedTuple):
    """A file that has been checked and copied, and is not in the library yet."""

    staged: StagedFile
    size: int
    owner: str
    recipe: Recipe | None
    thumbnail: bytes | None
    promised_id: str | None
    folder: str | None = None


class Intake:
    def __init__(
        self,
        sniffer: Sniffer,
        writer: AssetWriter,
        files: AssetFiles,
        texts: Texts,
        scratch: Path,
    ) -> None:
        self._sniffer = sniffer
        self._writer = writer
        self._files = files
        self._texts = texts
        self._scratch = scratch

    def import_file(
        self,
        source: Path,
        filename: str | None = None,
        owner: str = PERSON,
        any_type: bool = False,
        report: Report = unreported,
        asset_id: str | None = None,
        folder: str | None = None,
    ) -> Asset:
        """Copies a file in. The same content under the same name again gives the same asset.

        `any_type` is for a model's input, such as a zip of pictures to train on.
        `asset_id` is one that has been promised, and always makes a new asset.
        """
        with self.workspace() as workspace:
            copy = Path(workspace, "import")
            arrival = self.prepare(source, copy, filename, owner, any_type, report, asset_id)
            [asset] = self.add_all([arrival._replace(folder=folder)])
        return self.extract_text(asset, report)

    def workspace(self) -> "tempfile.TemporaryDirectory[str]":
        """A folder for the copies that `prepare` makes."""
        return tempfile.TemporaryDirectory(dir=self._scratch)

    def prepare(
        self,
        source: Path,
        copy: Path,
        filename: str | None = None,
        owner: str = PERSON,
        any_type: bool = False,
        report: Report = unreported,
        asset_id: str | None = None,
    ) -> Arrival:
        """Checks a file and copies it to `copy`. The library is unchanged until `add_all`."""
        filename = filename or source.name
        before = self._check_size(source, filename, owner)
        info, thumbnail = self._examine(source, filename, any_type)
        with source.open("rb") as file:
            sha256 = copy_hashing(file, copy, part_of(report, before.st_size))
        after = source.stat()
        if (after.st_size, after.st_mtime_ns) != (before.st_size, before.st_mtime_ns):
            raise StudioError(
                "file_changed", f"{filename} is still being written. Try again when it is done."
            )
        return Arrival(
            staged=StagedFile.of(copy, filename, info, sha256),
            size=before.st_size,
            owner=owner,
            recipe=read_recipe(source, info),
            thumbnail=thumbnail,
            promised_id=asset_id,
        )

    def add_all(self, arrivals: Sequence[Arrival]) -> list[Asset]:
        """Stores all their bytes, and then commits all their rows together. It gives an asset for each."""
        with self._writer.storing_all([arrival.staged for arrival in arrivals]) as (db, stored):
            added = self._add_rows(db, arrivals, stored)
        for arrival, asset in zip(arrivals, added, strict=True):
            if arrival.thumbnail:
                self._files.keep_thumbnail(asset, arrival.thumbnail)
        return added

    def extract_text(self, asset: Asset, report: Report = unreported) -> Asset:
        """The last step of an import, which gives a PDF or a Word file its Markdown."""
        return self._texts.extract(asset, report)

    def add_result(
        self,
        staged: Path,
        stem: str,
        job_id: str,
        job_output: int,
        owner: str,
        drive: DriveCopy | None,
        place: int | None = None,
    ) -> Asset:
        """Moves a job's result in. It may be paid for, so it is never refused, whatever its type or size."""
        result = StagedFile.of(staged, stem, self._sniffer.identify(staged, stem))
        asset = self._writer.add(
            result,
            place=place,
            job_id=job_id,
            job_output=job_output,
            owner=owner,
            temporary=owner != PERSON,
            drive=drive,
        )
        return self._texts.extract(asset)

    def _check_size(self, source: Path, filename: str, owner: str) -> os.stat_result:
        if source.is_dir():
            os.scandir(source).close()  # For a folder that could not be listed, this raises the cause.
        if not source.is_file():
            reason = "is a folder or a device, not a file" if source.exists() else "does not exist"
            raise StudioError("file_not_found", f"{source} {reason}.")
        self._writer.check_size(filename, (status := source.stat()).st_size, owner)
        return status

    def _examine(self, source: Path, filename: str, any_type: bool) -> tuple[MediaInfo, bytes | None]:
        from mediastudio.media.integrity import check_whole

        info = self._sniffer.identify(source, filename)
        check_whole(source, info)
        if not any_type:
            check_not_playlist(source, filename)
            self._sniffer.check_allowed(filename, info)
        # Only decoding shows that a picture is whole, and the grid will want this anyway.
        is_decoded = info.kind == "image" and info.width and info.mime_type != SVG
        return info, _thumbnail(source, info) if is_decoded else None

    def _add_rows(self, db: Connection, arrivals: Sequence[Arrival], stored: Sequence[Asset]) -> list[Asset]:
        same_content: dict[str, list[Asset]] = defaultdict(list)
        for asset in read_assets(db, among(assets.c.sha256, [each.sha256 for each in stored])):
            same_content[asset.sha256].append(asset)
        fresh: list[Asset] = []
        repeats: list[tuple[Asset, Asset]] = []
        asset_ids = []
        for arrival, asset in zip(arrivals, stored, strict=True):
            twins = same_content[asset.sha256]
            new = _described(asset, arrival, twins)
            earlier = None if arrival.promised_id else _same_file_among(twins, new)
            if earlier:
                repeats.append((earlier, new))
            else:
                fresh.append(new)
                twins.append(new)
            asset_ids.append((earlier or new).id)
        added = {asset.id: asset for asset in self._writer.insert_imports(db, fresh)}
        added |= {earlier.id: self._writer.renew(db, earlier, new) for earlier, new in repeats}
        return [added[asset_id] for asset_id in asset_ids]


def _described(stored: Asset, arrival: Arrival, twins: Sequence[Asset]) -> Asset:
    # An exported file that comes back, under any name, is no more cleared than it was.
    cautions = [*(twin.caution for twin in twins), caution_in(arrival.recipe)]
    return dataclasses.replace(
        stored,
        id=arrival.promised_id or stored.id,
        owner=arrival.owner,
        temporary=arrival.owner != PERSON,
        recipe=arrival.recipe,
        folder=arrival.folder,
        caution=joined_cautions(cautions),
    )


def _same_file_among(twins: Sequence[Asset], new: Asset) -> Asset | None:
    for twin in twins:
        # An agent is not handed another's asset, which it may have no right to see.
        if twin.filename == new.filename and twin.parent_id is None and new.owner in (PERSON, twin.owner):
            return twin
    return None


def _thumbnail(source: Path, info: MediaInfo) -> bytes | None:
    """None for a picture so small that making its thumbnail later costs no more than storing it now."""
    from mediastudio.media.images import open_image
    from mediastudio.media.thumbnail import SIDE, thumbnail

    try:
        if max(info.width or 0, info.height or 0) > SIDE:
            return thumbnail(source, info)
        with open_image(source) as picture:
            picture.load()
        return None
    except StudioError as error:
        if error.code != "unreadable_file":
            raise
        raise StudioError(error.code, f"{source.name} is cut off or damaged. Copy it again.") from error
