"""The one service that makes derivatives. These methods block."""

import dataclasses
import logging
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, or_, select

from mediastudio.errors import StudioError
from mediastudio.library.asset import PERSON, Asset, Derivation
from mediastudio.library.asset_writer import AssetWriter, StagedFile
from mediastudio.library.extending import Produced, Producer, Source
from mediastudio.library.files import AssetFiles
from mediastudio.library.plugins import Plugins
from mediastudio.library.producers import BuiltInProducer
from mediastudio.library.records import read_asset, read_assets
from mediastudio.media.info import MediaInfo
from mediastudio.media.progress import Report, unreported
from mediastudio.store.tables import assets, job_inputs, transcripts

log = logging.getLogger(__name__)

_SPELLINGS = {"jpeg": "jpg", "markdown": "md"}


class Offer(NamedTuple):
    key: Derivation
    name: str  # For a menu.
    producer: Producer


class Derivatives:
    def __init__(self, plugins: Plugins, writer: AssetWriter, files: AssetFiles, scratch: Path) -> None:
        self._plugins = plugins
        self._writer = writer
        self._files = files
        self._scratch = scratch

    def offers(self, asset: Asset) -> list[Offer]:
        extension = PurePath(asset.filename).suffix.lower().lstrip(".")
        types = {asset.info.mime_type, asset.info.mime_type.partition("/")[0] + "/*"}
        return [
            Offer(Derivation(format, producer.plugin, producer.operation), name, producer)
            for producer in self._plugins.producers
            if not types.isdisjoint(map(str.lower, producer.source_types))
            or extension in (taken.lower().lstrip(".") for taken in producer.source_extensions)
            for format, name in producer.formats.items()
        ]

    def offer_for(self, asset: Asset, format: str, plugin: str = "", operation: str = "") -> Offer:
        """The first offer that makes this format, which is the built-in one if there is one."""
        offers = self.offers(asset)
        format = format.strip().lower().lstrip(".")
        if fitting := [offer for offer in offers if offer.key.format in (format, _SPELLINGS.get(format))]:
            return _named(_named(fitting, "plugin", plugin), "operation", operation)[0]
        formats = ", ".join(dict.fromkeys(offer.key.format for offer in offers))
        way = f"It converts to {formats}." if formats else "Nothing converts its type."
        raise StudioError("unsupported_format", f"Cannot convert {asset.filename} to {format}. {way}")

    def create(
        self,
        parent: Asset,
        offer: Offer,
        options: Mapping[str, Any],
        report: Report = unreported,
        maker: str | None = None,
        keeps_earlier: bool = False,
    ) -> Asset:
        """Makes a derivative, in place of one with the same key unless someone has used or marked that.

        `maker` is who asked for it. Text that is extracted on import has none. With `keeps_earlier`, one
        with other bytes is never replaced.
        """
        with self.made(parent, offer, options, report) as staged:
            self._writer.check_size(staged.filename, staged.path.stat().st_size, maker)
            storing = self._writer.storing(staged, parent_id=parent.id, derivation=offer.key, maker=maker)
            with storing as (db, new):
                parent = read_asset(db, parent.id)  # It may have been kept or deleted meanwhile.
                new = dataclasses.replace(
                    new, owner=parent.owner, temporary=parent.temporary, trashed_at=parent.trashed_at
                )
                siblings = read_assets(db, assets.c.parent_id == parent.id)
                if old := next((asset for asset in siblings if asset.derivation == offer.key), None):
                    is_kept = keeps_earlier and old.sha256 != new.sha256
                    if not is_kept and not _is_someones_work(db, old, maker):
                        return self._writer.replace(db, old, new)
                    self._writer.set_apart(db, old)
                return self._writer.insert(db, new)

    @contextmanager
    def made(
        self, parent: Asset, offer: Offer, options: Mapping[str, Any], report: Report = unreported
    ) -> Iterator[StagedFile]:
        """Runs a producer. Its result lasts until the block ends, unless the library takes it."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = self._source_file(parent, offer.producer, Path(folder, "source"), report)
            (workspace := Path(folder, "work")).mkdir()
            try:
                produced = offer.producer.produce(
                    Source(parent, path, workspace, report), offer.key.format, options
                )
                info = _take(produced, workspace, target := Path(folder, "made"))
            except (StudioError, OSError):
                raise
            except (Exception, SystemExit) as error:  # A wrapped command-line tool exits to refuse.
                log.warning("The producer %s failed", offer.key, exc_info=True)
                cause = f"{offer.key.plugin} could not make {offer.name} of {parent.filename}: {error}"
                raise StudioError("producer_failed", cause) from error
            yield StagedFile.of(target, f"{PurePath(parent.filename).stem}.{offer.key.format}", info)

    def _source_file(self, parent: Asset, producer: Producer, folder: Path, report: Report) -> Path:
        """A plugin gets a copy of its own, since it may wrap a tool that changes its input."""

        def stay_cancelable(_fraction: float) -> None:
            report(0)

        if isinstance(producer, BuiltInProducer):
            return self._files.path(parent, stay_cancelable)
        folder.mkdir()
        self._files.write_copy(parent, path := folder / parent.filename, stay_cancelable)
        return path


def _named(offers: list[Offer], part: str, name: str) -> list[Offer]:
    if found := [offer for offer in offers if name in ("", getattr(offer.key, part))]:
        return found
    known = ", ".join(dict.fromkeys(getattr(offer.key, part) for offer in offers))
    cause = f"No {part} named {name[:80]} makes {offers[0].key.format} of this file."
    raise StudioError("producer_not_found", f"{cause} Leave it out, or choose from: {known}.")


def _take(produced: Produced, workspace: Path, target: Path) -> MediaInfo:
    content, mime_type, width, height, duration = produced
    if not isinstance(content, Path):
        target.write_bytes(content)
    elif content.resolve().parent == workspace.resolve() and content.stat().st_nlink == 1:
        content.resolve().replace(target)
    else:
        shutil.copyfile(content, target)  # It is not ours to move: it may even be the source.
    if not target.stat().st_size or "/" not in mime_type:
        raise ValueError("it returned no content, or no MIME type.")
    return MediaInfo(
        mime_type=mime_type.partition(";")[0].strip().lower(),
        width=int(width) if width else None,
        height=int(height) if height else None,
        duration=float(duration) if duration else None,
    )


def _is_someones_work(db: Connection, old: Asset, maker: str | None) -> bool:
    """Whether replacing a derivative would lose something: it is marked, in use, or another agent's."""
    is_anothers = maker != PERSON and old.maker not in (None, maker)
    if old.starred or old.path or is_anothers:
        return True
    named_in = (assets.c.source_id, assets.c.parent_id, job_inputs.c.asset_id, transcripts.c.asset_id)
    return bool(db.scalar(select(or_(*(exists().where(column == old.id) for column in named_in)))))
