"""Writing the whole library to one zip archive: its rows, and each content once under its hash."""

import json
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select

from mediastudio.errors import StudioError
from mediastudio.library.disk import CHUNK, sync_file, write_whole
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

MANIFEST, ROWS, CONTENT = "mediastudio-backup.json", "studio.db", "assets/"
FORMAT = 1
TABLES = (jobs, job_inputs, doubtful_calls, assets, labels, notes, documents, transcripts, answers)


class BackedUp(NamedTuple):
    assets: int
    missing: list[str]  # The names of assets whose bytes were not there to be saved.


def back_up(
    database: Database, stores: Stores, scratch: Path, target: Path, report: Report = unreported
) -> BackedUp:
    """Blocks. Work may go on meanwhile: the archive has the library as it was at the start."""
    missing: list[str] = []
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        with closing(Database.open(rows := Path(folder, ROWS))) as snapshot, snapshot.read() as db:
            _copy_rows(database.path, snapshot)
            count = db.scalar(select(func.count()).select_from(assets)) or 0
            about = select(assets.c.sha256, assets.c.mode, assets.c.size, assets.c.filename)
            contents = db.execute(about.group_by(assets.c.sha256)).all()

        def write(new: Path) -> None:
            done, total = 0, sum(content.size for content in contents)
            with zipfile.ZipFile(new, "w") as archive:
                archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "assets": count}))
                archive.write(rows, ROWS, zipfile.ZIP_DEFLATED, 1)  # Media is compressed already.
                for sha256, mode, size, filename in contents:
                    if not _add(archive, stores, mode, sha256, part_of(report, total, done)):
                        missing.append(filename)
                    done += size
            sync_file(new)

        write_whole(target, write)
    return BackedUp(count, missing)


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


def _add(archive: zipfile.ZipFile, stores: Stores, mode: str, sha256: str, report: Report) -> bool:
    try:
        source = stores[mode].open(sha256)
    except StudioError as error:
        if error.code != "asset_missing":
            raise
        return False
    with source, archive.open(CONTENT + sha256, "w", force_zip64=True) as member:
        while chunk := source.read(CHUNK):
            member.write(chunk)
            report(source.tell())
    return True
