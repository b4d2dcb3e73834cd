"""Quick edits. Each makes a new asset, which remembers its source. These methods block."""

import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.library.asset import PERSON, Asset, new_asset_id
from mediastudio.library.asset_writer import AssetWriter, StagedFile
from mediastudio.library.derivatives import Derivatives
from mediastudio.media.progress import Report, unreported

# For each edit: the kinds that it suits, and the word that it adds to the name.
EDITS = {
    "crop": (("image", "video"), "cropped"),
    "trim": (("audio", "video"), "trimmed"),
    "frame": (("video",), "frame"),
    "sound": (("video",), "sound"),
}
# Where we can write the source's own format, the edit keeps it. Any other becomes one that loses nothing.
_OWN_FORMATS = {
    "image/jpeg": "jpg",
    "image/heic": "jpg",
    "image/webp": "webp",
    "audio/mpeg": "mp3",
    "audio/flac": "flac",
    "audio/mp4": "m4a",
    "video/webm": "webm",
}
_USUAL_FORMATS = {"image": "png", "audio": "wav", "video": "mp4", "frame": "png", "sound": "wav"}


class Edits:
    def __init__(self, derivatives: Derivatives, writer: AssetWriter, scratch: Path) -> None:
        self._derivatives = derivatives
        self._writer = writer
        self._scratch = scratch

    def make(
        self,
        source: Asset,
        name: str,
        options: Mapping[str, Any],
        report: Report = unreported,
        asset_id: str | None = None,
        owner: str = PERSON,
    ) -> Asset:
        """`asset_id` is the id that the new asset is to have. An agent's edit is temporary."""
        check_edit(source, name)
        _kinds, ending = EDITS[name]
        format = _USUAL_FORMATS.get(name) or format_for_edit(source)
        ending = "resized" if name == "crop" and not options.get("crop") else ending
        offer = self._derivatives.offer_for(source, format)
        with self._derivatives.made(source, offer, options, report) as staged:
            return self._add(
                source, staged, ending, {"name": name, "options": dict(options)}, asset_id, owner
            )

    def add_mask(self, source: Asset, png: bytes) -> Asset:
        """`png` is white where a model is to change the picture, and black elsewhere."""
        from mediastudio.media.probe import probe

        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            (path := Path(folder, "mask.png")).write_bytes(png)
            info = probe(path)
            if (info.mime_type, info.width, info.height) != (
                "image/png",
                source.info.width,
                source.info.height,
            ):
                raise StudioError(
                    "invalid_input", f"A mask must be a PNG of the same size as {source.filename}."
                )
            return self._add(
                source, StagedFile.of(path, path.name, info), "mask", {"name": "mask", "options": {}}
            )

    def _add(
        self,
        source: Asset,
        staged: StagedFile,
        ending: str,
        edit: dict[str, Any],
        asset_id: str | None = None,
        owner: str = PERSON,
    ) -> Asset:
        name = f"{PurePath(source.filename).stem}-{ending}{PurePath(staged.filename).suffix}"
        named = StagedFile.of(staged.path, name, staged.info, staged.sha256)
        self._writer.check_size(named.filename, named.path.stat().st_size, owner)
        return self._writer.add(
            named,
            id=asset_id or new_asset_id(),
            source_id=source.id,
            edit=edit,
            owner=owner,
            temporary=owner != PERSON,
        )


def format_for_edit(source: Asset) -> str:
    return _OWN_FORMATS.get(source.info.mime_type, _USUAL_FORMATS[source.kind])


def check_edit(source: Asset, name: str) -> None:
    fitting = [edit for edit, (kinds, _ending) in EDITS.items() if source.kind in kinds]
    if name not in fitting:
        message = f"There is no edit {name} for {source.filename}. It has: {', '.join(fitting) or 'none'}."
        raise StudioError("invalid_input", message)
