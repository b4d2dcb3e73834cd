"""Telling a file's type from its content, and whether the library takes that type."""

import dataclasses
import functools
import io
import logging
import re
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.library.plugins import Plugins
from mediastudio.media.info import TEXT_EXTENSIONS, MediaInfo, types_of

log = logging.getLogger(__name__)

REFINER_BYTES = 4 << 20

_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_PLAYLIST_START = re.compile(
    rb"(\xef\xbb\xbf)?\s*(#EXTM3U|ffconcat version |\[playlist\]\s+(File|NumberOf|Version)"
    rb"|(<\?[^>]*>\s*|<!--.*?-->\s*)*+<(MPD|asx|playlist|smil)[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_WHAT_IS_TAKEN = "The library takes pictures, sound, video, text, PDF and Word files."


class TypeRefused(StudioError):
    """Its cause and the list of allowed types are apart, so that a report on many files gives one list."""

    def __init__(self, cause: str, allowed: str) -> None:
        super().__init__("unsupported_type", f"{cause} {allowed}")
        self.cause = cause
        self.allowed = allowed


class Sniffer:
    def __init__(self, plugins: Plugins, image_types: Collection[str]) -> None:
        self._plugins = plugins
        self._image_types = image_types

    @functools.cached_property
    def allowed(self) -> list[str]:
        """The MIME types that may be imported, besides any sound or video that can be decoded."""
        accepted = {name.lower() for producer in self._plugins.producers for name in producer.source_types}
        widening = {name for name in accepted if _TYPE.fullmatch(name) and not name.startswith("image/")}
        return sorted(
            {*self._image_types, *types_of("audio"), *types_of("video"), *TEXT_EXTENSIONS, *widening}
        )

    def identify(self, path: Path, filename: str) -> MediaInfo:
        from mediastudio.media.probe import probe  # The decoders load on first use.

        info = probe(path)
        for refiner in self._plugins.refiners:
            try:
                with io.BufferedReader(_Rationed(path)) as content:
                    sharper = refiner.refine(info.mime_type, filename, content)
                if sharper and sharper in refiner.types:
                    return dataclasses.replace(info, mime_type=sharper)
                if sharper:
                    raise ValueError(f"{sharper!r} is not among its types")
            except (Exception, SystemExit):
                log.warning("The refiner %s was skipped", type(refiner).__name__, exc_info=True)
        return info

    def check_allowed(self, filename: str, info: MediaInfo) -> None:
        if info.mime_type in self.allowed or (info.kind in ("audio", "video") and info.duration):
            return
        if info.kind == "unknown" and any(
            PurePath(filename).suffix.lower() in e for e in TEXT_EXTENSIONS.values()
        ):
            raise StudioError("unsupported_type", f"{filename} is not UTF-8 text. Save it as UTF-8.")
        if info.kind == "image":
            formats = ", ".join(_format_name(mime_type) for mime_type in self._image_types) or "none"
            cause = f"{filename} is a picture in {_format_name(info.mime_type)} format, which is not allowed."
            raise TypeRefused(cause, f"The setting allowed_image_types allows {formats}.")
        if info.kind in ("audio", "video"):
            cause = f"{filename} holds no sound or video that can be decoded."
        else:
            cause = f"{filename} is not a kind of file that can be imported."
        raise TypeRefused(cause, _WHAT_IS_TAKEN)


def check_not_playlist(path: Path, filename: str) -> None:
    """Refuses a playlist, which would otherwise be imported as text in place of its recordings."""
    with path.open("rb") as file:
        if _PLAYLIST_START.match(file.read(1024)):
            message = f"{filename} is a playlist, which only names other files. Import those files."
            raise StudioError("unsupported_type", message)


def _format_name(mime_type: str) -> str:
    """Such as SVG for `image/svg+xml`, or PHOTOSHOP for `image/vnd.adobe.photoshop`."""
    return re.split("[/.-]", mime_type.partition("+")[0])[-1].upper()


class _Rationed(io.RawIOBase):
    """A file of which only so much can be read, from wherever the reader likes."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb", buffering=0)
        self._left = REFINER_BYTES

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(memoryview(buffer)[: self._left + 1])
        if count > self._left:
            raise ValueError(f"a refiner may read at most {REFINER_BYTES:,} bytes")
        self._left -= count
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
