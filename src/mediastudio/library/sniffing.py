"""Telling a file's type from its content, and whether the library takes that type."""

import dataclasses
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


class TypeRefused(StudioError):
    """In two parts, so that a report on many files can give the long second one once."""

    def __init__(self, cause: str, allowed: str) -> None:
        super().__init__("unsupported_type", f"{cause} {allowed}")
        self.cause, self.allowed = cause, allowed


class Sniffer:
    def __init__(self, plugins: Plugins, image_types: Collection[str]) -> None:
        self._plugins, self._image_types = plugins, image_types

    @property
    def allowed(self) -> list[str]:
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
        if info.mime_type in self.allowed:
            return
        if info.kind == "unknown" and any(
            PurePath(filename).suffix.lower() in e for e in TEXT_EXTENSIONS.values()
        ):
            raise StudioError("unsupported_type", f"{filename} is not UTF-8 text. Save it as UTF-8.")
        setting = " (allowed_image_types)" if info.kind == "image" else ""
        cause = f"{filename} is {info.mime_type}, which the library does not take{setting}."
        raise TypeRefused(cause, f"It takes {', '.join(self.allowed)}.")


class _Rationed(io.RawIOBase):
    """A file of which only so much can be read, from wherever the reader likes."""

    def __init__(self, path: Path) -> None:
        self._file, self._left = path.open("rb", buffering=0), REFINER_BYTES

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
