"""Writing the whole library to one zip archive: its rows, and each content once under its hash."""

import json
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from mediastudio.errors import StudioError
from mediastudio.library.amounts import counted
from mediastudio.library.asset import Asset, Damage
from mediastudio.library.disk import CHUNK, sync_file, write_whole
from mediastudio.library.integrity import HOW_TO_MEND, Integrity
from mediastudio.library.records import read_assets
from mediastudio.library.stores import Stores
from mediastudio.media.progress import Report, part_of, unreported
from mediastudio.store.database import Database
from mediastudio.store.tables import (
    answers,
    assets,
    documents,
    doubtful_calls,
    job_inputs,
    jobs,
    labels,
    notes,
    transcripts,
)

MANIFEST = "mediastudio-backup.json"
ROWS = "studio.db"
CONTENT = "assets/"
FORMAT = 1
TABLES = (jobs, job_inputs, doubtful_calls, assets, labels, notes, documents, transcripts, answers)


class BackedUp(NamedTuple):
    assets: int
    missing: list[str]  # The names of assets whose bytes were not there to be saved.
    damaged: Sequence[str] = ()  # The names of assets that were left out for not matching their hash.

    @property
    def warning(self) -> str:
        """What the archive lacks, or nothing."""
        lacking = [
            f"{counted(len(names), 'asset')} {problem}, such as {names[0]}"
            for names, problem in ((self.missing, "had no file"), (self.damaged, "had damaged bytes"))
            if names
        ]
        return f"{', and '.join(lacking)}. The rest is saved. {HOW_TO_MEND}" if lacking else ""


def back_up(
    database: Database,
    stores: Stores,
    integrity: Integrity,
    scratch: Path,
    target: Path,
    report: Report = unreported,
) -> BackedUp:
    """Blocks. Work may go on meanwhile: the archive has the library as it was at the start."""
    verdicts: dict[str, Damage | None] = {}
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        with closing(Database.open(rows := Path(folder, ROWS))) as snapshot, snapshot.read() as db:
            _copy_rows(database.path, snapshot)
            listed = read_assets(db)
        contents = {asset.sha256: asset for asset in listed}

        def write(new: Path) -> None:
            done = 0
            total = sum(asset.size for asset in contents.values())
            with zipfile.ZipFile(new, "w") as archive:
                archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "assets": len(listed)}))
                archive.write(rows, ROWS, zipfile.ZIP_DEFLATED, 1)  # Media is compressed already.
                for sha256, asset in contents.items():
                    verdicts[sha256] = _add(archive, stores, integrity, asset, part_of(report, total, done))
                    done += asset.size
            sync_file(new)

        write_whole(target, write)
    return BackedUp(
        assets=len(listed),
        missing=[asset.filename for asset in listed if verdicts[asset.sha256] == "missing"],
        damaged=[asset.filename for asset in listed if verdicts[asset.sha256] == "damaged"],
    )


def _copy_rows(live: Path, snapshot: Database) -> None:
    with snapshot.read() as db:
        db.exec_driver_sql("ATTACH ? AS live", (str(live),))
        db.exec_driver_sql("BEGIN")  # One view of all the tables, which keeps no writer waiting.
        for table in TABLES:
            columns = ", ".join(f'"{column.name}"' for column in table.c)
            db.exec_driver_sql(
                f"INSERT INTO main.{table.name} ({columns}) SELECT {columns} FROM live.{table.name}"
            )
        db.commit()
        db.exec_driver_sql("DETACH live")


def _add(
    archive: zipfile.ZipFile, stores: Stores, integrity: Integrity, asset: Asset, report: Report
) -> Damage | None:
    """The bytes are checked first, since a member cannot be taken out again. `report` is given bytes."""
    if damage := integrity.examine(asset, lambda fraction: report(fraction * asset.size / 2)):
        return damage
    try:
        source = stores[asset.mode].open(asset.sha256)
    except StudioError as error:
        if error.code != "asset_missing":
            raise
        return "missing"
    with source, archive.open(CONTENT + asset.sha256, "w", force_zip64=True) as member:
        while chunk := source.read(CHUNK):
            member.write(chunk)
            report((asset.size + source.tell()) / 2)
    return None
