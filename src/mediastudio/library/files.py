"""Real files made from assets: to play, to drag out, to export and to preview. These methods block."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.stores import Stores
from mediastudio.media.info import extensions_of

WAVEFORM_POINTS = 2000


class AssetFiles:
    """All but exports go in the cache folder, which can be deleted at any time."""

    def __init__(self, stores: Stores, cache: Path) -> None:
        self._stores, self._cache = stores, cache

    def path(self, asset: Asset) -> Path:
        target = self._cache / "files" / asset.id / asset.filename
        return _made(target, lambda new: self._stores[asset.mode].place(asset.sha256, new))

    def export(self, asset: Asset, target: Path) -> Path:
        """Writes the bytes unchanged if the extension fits them, and converts them otherwise."""
        fitting = ("", Path(asset.filename).suffix.lower(), *extensions_of(asset.info.mime_type))

        def write(new: Path) -> None:
            if target.suffix.lower() in fitting:
                with self._stores[asset.mode].open(asset.sha256) as source, new.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            else:
                from mediastudio.media.convert import convert

                convert(self.path(asset), asset.kind, new)

        return write_whole(target, write)

    def thumbnail(self, asset: Asset) -> bytes:
        """A small PNG of a picture or a video."""

        def write(new: Path) -> None:
            from mediastudio.media.thumbnail import thumbnail

            new.write_bytes(thumbnail(self.path(asset), asset.info))

        return _made(self._cache / "thumbnails" / f"{asset.sha256}.png", write).read_bytes()

    def waveform(self, asset: Asset) -> bytes:
        """Peaks across the whole recording, one byte each."""

        def write(new: Path) -> None:
            from mediastudio.media.audio import waveform

            peaks = waveform(self.path(asset), WAVEFORM_POINTS)
            new.write_bytes((peaks.clip(0, 1) * 255).round().astype("uint8").tobytes())

        return _made(self._cache / "waveforms" / asset.sha256, write).read_bytes()


def _made(target: Path, write: Callable[[Path], None]) -> Path:
    return target if target.exists() else write_whole(target, write)


def write_whole(target: Path, write: Callable[[Path], None]) -> Path:
    """Writes beside the target and then renames, so that a failure leaves any earlier file as it was."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".part-") as folder:
            write(new := Path(folder, target.name))
            new.replace(target)
    except OSError as error:
        raise StudioError("file_error", f"Cannot write {target}: {error.strerror or error}.") from error
    return target
