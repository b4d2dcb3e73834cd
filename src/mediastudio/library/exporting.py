"""Saving copies outside the library. These methods block."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Literal

from mediastudio.library.asset import Asset
from mediastudio.library.derivatives import Derivatives
from mediastudio.library.disk import write_whole
from mediastudio.library.files import AssetFiles
from mediastudio.library.names import clean_name, unused_paths
from mediastudio.library.recipes import LARGEST_RECIPE, Recipe, beside, read_recipe_file, recipe_of
from mediastudio.media.info import extensions_of
from mediastudio.media.progress import Report, unreported
from mediastudio.store.database import Database

RecipePlace = Literal["none", "inside", "beside"]


class Exporter:
    """Saves assets as files. A recipe meant to go `inside` goes beside a file that takes no comment."""

    def __init__(self, database: Database, files: AssetFiles, derivatives: Derivatives) -> None:
        self._database = database
        self._files = files
        self._derivatives = derivatives

    def save(
        self, asset: Asset, target: Path, place: RecipePlace = "none", report: Report = unreported
    ) -> Path:
        """Replaces `target`. The bytes are unchanged if the extension fits them, and converted otherwise."""
        recipe = recipe_of(self._database, asset) if place != "none" else None

        def write(new: Path) -> None:
            self._write(asset, new, report)
            if recipe and not (place == "inside" and self._write_inside(new, recipe)):
                text = json.dumps(recipe, indent=2, ensure_ascii=False)
                write_whole(beside(target), lambda file: file.write_text(text, encoding="utf-8"))
            elif target.is_file() and read_recipe_file(beside(target)):
                beside(target).unlink()  # It tells of the file that is being replaced.

        return write_whole(target, write)

    def is_plain_copy(self, asset: Asset, target: Path) -> bool:
        """Whether saving it there converts nothing."""
        return self._fits(asset, target.suffix.lower())

    def check_format(self, asset: Asset, format: str) -> None:
        """Raises if no producer can make that format of a file that the converter cannot read."""
        suffix = f".{format.lstrip('.').lower()}"
        if not self._fits(asset, suffix) and self._needs_producer(asset, suffix):
            self._derivatives.offer_for(asset, suffix)

    def free_paths(self, asset: Asset, folder: Path, format: str = "", stem: str = "") -> Iterator[Path]:
        """Unused paths for an asset, numbered after the first. None has a stray recipe beside it."""
        own = PurePath(asset.filename)
        suffix = f".{format.lstrip('.').lower()}" if format else own.suffix
        name = clean_name((stem or own.stem) + suffix, "")
        return (path for path in unused_paths(folder, name) if not beside(path).exists())

    def _write(self, asset: Asset, new: Path, report: Report) -> None:
        suffix = new.suffix.lower()
        if self._fits(asset, suffix):
            self._files.write_copy(asset, new, report)
        elif self._needs_producer(asset, suffix):
            offer = self._derivatives.offer_for(asset, suffix)
            with self._derivatives.made(asset, offer, {}, report) as staged:
                shutil.move(staged.path, new)
        else:
            from mediastudio.timeline.convert import convert

            path = self._files.path(asset, lambda _fraction: report(0))
            convert(path, asset.kind, new, report=report)

    def _fits(self, asset: Asset, suffix: str) -> bool:
        if suffix == ".opus":  # An Ogg file may hold Vorbis instead.
            with self._files.borrowed(asset) as path, path.open("rb") as source:
                return asset.info.mime_type == "audio/ogg" and b"OpusHead" in source.read(64)
        return suffix in ("", PurePath(asset.filename).suffix.lower(), *extensions_of(asset.info.mime_type))

    def _needs_producer(self, asset: Asset, suffix: str) -> bool:
        """Whether a producer must convert it. The media converter has more formats, but reads only media."""
        is_offered = any(f".{offer.key.format}" == suffix for offer in self._derivatives.offers(asset))
        return is_offered or not (asset.info.width or asset.info.duration)

    def _write_inside(self, path: Path, recipe: Recipe) -> bool:
        from mediastudio.media.comments import write_comment
        from mediastudio.media.probe import probe

        if len(comment := json.dumps(recipe)) > LARGEST_RECIPE:  # Escaped, a script takes six times the room.
            return False
        marked = path.with_name("marked" if path.name != "marked" else "other")
        if is_written := write_comment(path, probe(path), marked, comment):
            marked.replace(path)
        return is_written
