"""Real files made from assets: to play, to drag out and to preview. These methods block."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.folders import remove_tree
from mediastudio.library.asset import Asset
from mediastudio.library.disk import write_whole
from mediastudio.library.stores import Stores

WAVEFORM_POINTS = 2000
LEVELS_A_SECOND = 20


class AssetFiles:
    """They go in the cache folder, which can be deleted at any time."""

    def __init__(self, stores: Stores, cache: Path, scratch: Path) -> None:
        self._stores, self._cache, self._scratch = stores, cache, scratch

    def path(self, asset: Asset) -> Path:
        return _made(self._place_for(asset), lambda new: self._stores[asset.mode].place(asset.sha256, new))

    def placed(self, asset: Asset) -> Path | None:
        """The same, if it is there already. This does not block."""
        return target if (target := self._place_for(asset)).exists() else None

    @contextmanager
    def borrowed(self, asset: Asset) -> Iterator[Path]:
        """A file for a moment. Looking through the library must not copy all of it to the cache."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            self._stores[asset.mode].place(asset.sha256, path := Path(folder, asset.filename))
            yield path

    def thumbnail(self, asset: Asset) -> bytes:
        """A small JPEG or PNG of a picture, a video or a PDF."""

        def write(new: Path) -> None:
            from mediastudio.media.thumbnail import thumbnail

            with self.borrowed(asset) as path:
                new.write_bytes(thumbnail(path, asset.info))

        return _made(self._cached("thumbnails", asset.sha256), write).read_bytes()

    def keep_thumbnail(self, asset: Asset, picture: bytes) -> None:
        with suppress(StudioError):  # It can be made again.
            _made(self._cached("thumbnails", asset.sha256), lambda new: new.write_bytes(picture))

    def waveform(self, asset: Asset) -> bytes:
        """Peaks across the whole recording, one byte each."""

        def write(new: Path) -> None:
            from mediastudio.media.audio import waveform

            with self.borrowed(asset) as path:
                peaks = waveform(path, WAVEFORM_POINTS)
            new.write_bytes((peaks.clip(0, 1) * 255).round().astype("uint8").tobytes())

        return _made(self._cached("waveforms", asset.sha256), write).read_bytes()

    def levels(self, asset: Asset) -> bytes:
        """`LEVELS_A_SECOND` peaks for each second, one byte each, on the file's own clock."""

        def write(new: Path) -> None:
            from mediastudio.media.audio import levels, sound_delay

            with self.borrowed(asset) as path:
                peaks, delay = levels(path, LEVELS_A_SECOND), sound_delay(path)
            heights = (peaks / peaks.max(initial=1e-3) * 255).round().astype("uint8")
            new.write_bytes(bytes(round(delay * LEVELS_A_SECOND)) + heights.tobytes())

        return _made(self._cached("levels", asset.sha256), write).read_bytes()

    def forget(self, asset_ids: Iterable[str], hashes: Iterable[str]) -> None:
        """For assets and bytes that are gone. A link left here would keep a large file on the disk."""
        for asset_id in asset_ids:
            remove_tree(self._cache / "files" / asset_id)
        for sha256 in hashes:
            for kind in ("thumbnails", "waveforms", "levels"):
                self._cached(kind, sha256).unlink(missing_ok=True)

    def forget_content(self, hashes: Iterable[str]) -> None:
        """For the earlier bytes of derivatives that were made again."""
        starts = {sha256[:8] for sha256 in hashes}
        for folder in self._cache.glob("files/*/*") if starts else ():
            if folder.name in starts:
                remove_tree(folder)

    def _place_for(self, asset: Asset) -> Path:
        # A derivative that is made again keeps its id, so the id alone would find the old bytes.
        return self._cache.joinpath("files", asset.id, asset.sha256[:8], asset.filename)

    def _cached(self, kind: str, sha256: str) -> Path:
        return self._cache / kind / sha256[:2] / sha256


def _made(target: Path, write: Callable[[Path], object]) -> Path:
    return target if target.exists() else write_whole(target, write)
