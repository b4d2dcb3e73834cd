"""Adding to the library, searching it and keeping it safe."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mediastudio.client.arguments import FilePath, absolute, as_list, check_at_least, check_choice
from mediastudio.client.assets import Asset, File, name_of, public_asset
from mediastudio.client.connection import Feature
from mediastudio.client.jobs import wait_for_success
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset as StoredAsset
from mediastudio.library.framing import Framing, KeptPart
from mediastudio.library.query import SORTS, Query, Sort
from mediastudio.studio.requests.files import (
    ASSET_KINDS,
    asset_named,
    find_assets,
    import_sources,
    reframe_files,
)
from mediastudio.studio.requests.joining import start_join
from mediastudio.studio.requests.upkeep import backup_target, check_database, mend_database


@dataclass(frozen=True)
class Imported:
    assets: list[Asset]
    failures: dict[str, StudioError]  # By the path or the link that did not go in.


@dataclass(frozen=True)
class Cropped:
    assets: list[Asset]
    skipped: dict[str, str]  # By the file's name: it fits already, or is no picture or video.
    failures: dict[str, StudioError]


@dataclass(frozen=True)
class Verification:
    checked: int
    damaged: list[Asset]
    missing: list[Asset]
    unlisted: int  # Stored files that the library did not list.
    recovered: list[Asset]  # What a repair made of those.

    @property
    def is_whole(self) -> bool:
        return not self.damaged and not self.missing


@dataclass(frozen=True)
class Backup:
    path: Path
    assets: int
    left_out: list[str]  # The names of assets whose bytes were damaged or missing.


@dataclass(frozen=True)
class Restoration:
    added: int
    present: int  # In the library already.
    mended: int  # Of those present: their bytes were damaged or missing.
    recovered: int  # Stored files that neither the library nor the backup listed.
    damaged: list[str]  # The names of assets that the backup does not hold whole.


class Library(Feature):
    def get(self, asset_id: str) -> Asset:
        return public_asset(self._connection.run(self._studio.assets.get(asset_id)), self._connection)

    def add(self, file: File) -> Asset:
        """One file or https link. A file that is in the library already is not stored twice."""
        return public_asset(self._connection.run(asset_named(self._studio, name_of(file))), self._connection)

    def add_all(
        self, *sources: FilePath, tags: Sequence[str] = (), collection: str | None = None
    ) -> Imported:
        """Files, folders and https links. A bad file is reported, and the rest go in."""
        names = [name_of(source) for source in sources]
        outcome = self._connection.run(import_sources(self._studio, names, as_list(tags), collection))
        return Imported(
            assets=self._public(outcome.done),
            failures={failure.name: failure.error for failure in outcome.failures},
        )

    def search(
        self,
        words: str = "",
        *,
        kind: str | None = None,
        model: str | None = None,
        tag: str | None = None,
        collection: str | None = None,
        starred: bool = False,
        limit: int = 50,
        before: Asset | None = None,
        sort: Sort = "newest",
        reverse: bool = False,
    ) -> list[Asset]:
        """By name, folder, prompt, tag, text or spoken words.

        `sort` is newest, oldest, name, size, length, cost, kind or model. Amounts put the most first.
        For the next page, give the last asset of this one as `before`.
        """
        check_at_least(1, limit=limit)
        check_choice(ASSET_KINDS, kind=kind)
        check_choice(SORTS, sort=sort)
        query = Query(
            text=words,
            kinds=(kind,) if kind else (),
            model_id=model,
            tag=tag,
            collection=collection,
            starred=starred,
            sort=sort,
            reverse=reverse,
            after=before._stored.number if before else None,
        )
        return self._public(self._connection.run(find_assets(self._studio, query, limit)))

    def join(self, *files: File, output: FilePath | None = None) -> Asset:
        """Joins videos, or sounds, in order. The first sets the shape. `output` also saves the result."""
        saved_as = os.fspath(output) if output else None
        job = self._connection.run(start_join(self._studio, [name_of(file) for file in files], saved_as))
        [ended] = wait_for_success(self._connection, [job.id])
        asset = public_asset(ended.assets[0], self._connection)
        if output:
            asset.save(output)
        return asset

    def crop(
        self,
        *files: File,
        shape: str = "",
        width: int | None = None,
        height: int | None = None,
        keep: KeptPart = "middle",
        enlarge: bool = False,
    ) -> Cropped:
        """Crops pictures and videos to a shape such as `9:16`, and fits them within a width and a height.

        With no shape it only resizes. Each file gives a new asset, and one that fits already is skipped.
        """
        framing = Framing(shape=shape, width=width, height=height, keep=keep, enlarge=enlarge)
        reframed = self._connection.run(
            reframe_files(self._studio, [name_of(file) for file in files], framing)
        )
        return Cropped(
            assets=self._public(reframed.done),
            skipped={each.name: each.error.message for each in reframed.skipped},
            failures={each.name: each.error for each in reframed.failures},
        )

    def collect_garbage(self, max_age_days: float, *, dry_run: bool = False) -> list[str]:
        """Removes temporary assets and trash older than that, and returns their ids."""
        check_at_least(0, max_age_days=max_age_days)
        return self._connection.run(self._studio.curation.collect_garbage(max_age_days, dry_run)).asset_ids

    def verify(self, *, repair: bool = False) -> Verification:
        """Checks every stored file against its hash.

        `repair` recovers a lost or damaged database, and lists unlisted files again.
        """
        if repair:
            mend_database(self._connection.folder, self._connection.warn)
        else:
            check_database(self._connection.folder)
        found = self._connection.run(self._studio.verification.verify(repair))
        return Verification(
            checked=found.checked,
            damaged=self._public(found.damaged),
            missing=self._public(found.missing),
            unlisted=len(found.unlisted),
            recovered=self._public(found.recovered),
        )

    def back_up(self, path: FilePath = ".") -> Backup:
        """Saves the whole library as a new zip archive. In a folder, it is named by the date."""
        target = backup_target(os.fspath(path)).absolute()
        saved = self._connection.run(self._studio.exports.back_up(target))
        if saved.warning:
            self._connection.warn(f"Saved {target}, but {saved.warning}")
        return Backup(path=target, assets=saved.assets, left_out=[*saved.damaged, *saved.missing])

    def restore(self, archive: FilePath) -> Restoration:
        """Adds what a backup holds and the library lacks, and mends damaged files. Nothing is removed."""
        mend_database(self._connection.folder, self._connection.warn)
        restored = self._connection.run(self._studio.exports.restore(absolute(archive)))
        recovered = self._connection.run(self._studio.verification.recover_unlisted())
        return Restoration(
            added=restored.added,
            present=restored.present,
            mended=restored.mended,
            recovered=len(recovered),
            damaged=restored.damaged,
        )

    def _public(self, stored: Sequence[StoredAsset]) -> list[Asset]:
        return [public_asset(asset, self._connection) for asset in stored]
