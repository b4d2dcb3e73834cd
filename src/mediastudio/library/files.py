"""Real files made from assets: to read, to hand out and to preview. These methods block."""

import secrets
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.folders import remove_tree
from mediastudio.library.asset import Asset
from mediastudio.library.copies import Copies
from mediastudio.library.disk import clone_file, writing_to
from mediastudio.library.integrity import SMALL_BYTES, AssetDamaged, Integrity
from mediastudio.library.stores import Stores
from mediastudio.media.progress import Report, unreported

WAVEFORM_POINTS = 2000
LEVELS_A_SECOND = 20
FINE_LEVELS_A_SECOND = 200

# Folders of the cache. Those without a number were drawn from the first sound track alone.
_WAVEFORMS = "waveforms-2"
_LEVELS = "levels-2"
_PREVIEWS = ("thumbnails", _WAVEFORMS, _LEVELS)


class AssetFiles:
    """`path`, `playable` and `borrowed` may lead to the stored file itself, so they are for our own code.

    Whatever another program or a plugin gets must come from `copy` or `write_copy`.
    """

    def __init__(self, stores: Stores, integrity: Integrity, cache: Path, scratch: Path) -> None:
        self._stores = stores
        self._integrity = integrity
        self._cache = cache
        self._scratch = scratch
        self.preview_folders = [cache / kind for kind in _PREVIEWS]
        self.copies_folder = cache / "copies"
        self._copies = Copies(self.copies_folder)
        self._links = scratch / "reading"
        # Earlier versions handed out hard links from here, through which the stored files could be changed.
        remove_tree(cache / "files")
        remove_tree(cache / "waveforms")
        remove_tree(cache / "levels")
        integrity.listeners.append(self._distrust_previews)

    def path(self, asset: Asset, report: Report = unreported) -> Path:
        """A file to read, checked against its hash: for a model's input, an upload or an export."""
        self._integrity.require_whole(asset, report)
        return self._readable(asset)

    def playable(self, asset: Asset) -> Path:
        """A file to play or show. A large one is not hashed first."""
        self._integrity.require_playable(asset)
        return self._readable(asset)

    @contextmanager
    def borrowed(self, asset: Asset) -> Iterator[Path]:
        """Like `playable`, for a moment. Looking through the library must not copy all of it to the cache."""
        self._integrity.require_playable(asset)
        store = self._stores[asset.mode]
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            path = Path(folder, asset.filename)
            if stored := store.file(asset.sha256):
                yield _under_name(stored, path)
            else:
                store.place(asset.sha256, path)
                yield path

    def copy(self, asset: Asset, report: Report = unreported) -> Path:
        """A file to hand out. Nothing that is done to it can change the library."""
        return self._copies.get(asset, lambda new: self.write_copy(asset, new, report))

    def write_copy(self, asset: Asset, target: Path, report: Report = unreported) -> None:
        """Clones or copies the bytes to a new, writable file, and raises if they are damaged."""
        stored = self._stores[asset.mode].file(asset.sha256)
        if stored and clone_file(stored, target):
            target.chmod(0o644)  # On macOS a clone is as read-only as the stored file.
            self._integrity.require_whole(asset, report)
            return
        with target.open("wb") as file:
            damage = self._integrity.examine(asset, report, copy_to=file.write)
        if damage:
            raise AssetDamaged(asset.filename, damage)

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

        return _made(self._cached(_WAVEFORMS, asset.sha256), write).read_bytes()

    def levels(self, asset: Asset) -> bytes:
        """`LEVELS_A_SECOND` peaks for each second, one byte each, on the file's own clock."""

        def write(new: Path) -> None:
            from mediastudio.media.audio import levels, sound_delay

            with self.borrowed(asset) as path:
                peaks = levels(path, LEVELS_A_SECOND)
                delay = sound_delay(path)
            heights = (peaks / peaks.max(initial=1e-3) * 255).round().astype("uint8")
            new.write_bytes(bytes(round(delay * LEVELS_A_SECOND)) + heights.tobytes())

        return _made(self._cached(_LEVELS, asset.sha256), write).read_bytes()

    def fine_levels(self, asset: Asset, start: int, end: int) -> bytes:
        """Like `levels`, and on the same scale, with `FINE_LEVELS_A_SECOND` between these seconds."""
        from mediastudio.media.audio import levels, sound_delay

        highest = max(self.levels(asset)[start * LEVELS_A_SECOND : end * LEVELS_A_SECOND], default=0)
        if not highest:
            return b""
        with self.borrowed(asset) as path:
            delay = sound_delay(path)
            peaks = levels(path, FINE_LEVELS_A_SECOND, start=start - delay, end=end - delay)
        return bytes((peaks / peaks.max(initial=1e-6) * highest).round().astype("uint8"))

    def forget(self, asset_ids: Iterable[str], hashes: Iterable[str]) -> None:
        """Deletes the copies and previews of assets and contents that are gone."""
        self._copies.forget(asset_ids)
        for sha256 in hashes:
            self._forget_previews(sha256)
            remove_tree(self._links / sha256[:16])

    def forget_content(self, hashes: Iterable[str]) -> None:
        """Deletes the copies of what derivatives held before they were made again, and trims the cache."""
        self._copies.forget_content(hashes)

    def clear_copies(self) -> None:
        self._copies.clear()

    def _distrust_previews(self, asset: Asset) -> None:
        """Deletes a damaged asset's previews if it is large, since they may be drawn from bad bytes.

        A small asset is checked at every read, so its previews are true and help to find the original.
        """
        if asset.size > SMALL_BYTES:
            self._forget_previews(asset.sha256)

    def _forget_previews(self, sha256: str) -> None:
        for kind in _PREVIEWS:
            self._cached(kind, sha256).unlink(missing_ok=True)

    def _readable(self, asset: Asset) -> Path:
        store = self._stores[asset.mode]
        if stored := store.file(asset.sha256):
            return _under_name(stored, self._links / asset.sha256[:16] / asset.filename)
        return self._copies.get(asset, lambda new: store.place(asset.sha256, new), purpose="reading")

    def _cached(self, kind: str, sha256: str) -> Path:
        return self._cache / kind / sha256[:2] / sha256


def _under_name(stored: Path, link: Path) -> Path:
    """The stored file under the asset's name, which decoders' messages and uploads use."""
    with suppress(OSError):
        if link.samefile(stored):
            return link
    # Windows lets few users make a symbolic link.
    for make_link in (link.symlink_to, link.hardlink_to):
        with suppress(OSError):
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.is_symlink():
                link.unlink(missing_ok=True)  # A hard link to bytes that have since been replaced.
                make_link(stored)
            return link
    return stored  # Some file systems, such as exFAT, have no links, and a full disk has no room for one.


def _made(target: Path, write: Callable[[Path], object]) -> Path:
    """Returns a file of the cache, which `write` makes first if it is missing."""
    if target.exists():
        return target
    draft = target.with_suffix(f".{secrets.token_hex(4)}")
    with writing_to(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            write(draft)
            draft.replace(target)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
    return target
