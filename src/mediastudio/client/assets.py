"""A file of the library, as the client gives it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from mediastudio.catalog.validation import MAX_NESTING
from mediastudio.client.arguments import FilePath, absolute
from mediastudio.client.connection import Connection
from mediastudio.library.asset import Asset as StoredAsset
from mediastudio.studio.requests.files import names_folder


@dataclass(frozen=True)
class Asset:
    id: str
    filename: str
    kind: str  # `image`, `video`, `audio`, `document` or `unknown`.
    mime_type: str
    size: int  # In bytes.
    width: int | None
    height: int | None
    duration: float | None  # In seconds.
    caution: str | None  # Why it is not cleared for commercial work.
    is_unconfirmed: bool  # It was recovered after a lost reply, and may be a colleague's.
    _stored: StoredAsset = field(repr=False, compare=False)
    _connection: Connection = field(repr=False, compare=False)

    def save(self, path: FilePath, *, recipe: Literal["none", "inside", "beside"] = "none") -> Path:
        """Writes it to `path`, replacing a file there, and converts it if the extension asks for that.

        Into a folder, it goes under its own name, with a number if that is taken. `recipe` also saves the
        model and the input that made it.
        """
        exports = self._connection.studio.exports
        target = absolute(path)
        if not names_folder(os.fspath(path)):
            return self._connection.run(exports.save(self._stored, target, recipe))
        outcome = self._connection.run(exports.save_all([self.id], target, "", recipe))
        if outcome.failures:
            raise outcome.failures[0].error
        return outcome.done[0]

    def local_path(self) -> Path:
        """A read-only copy in the studio's cache. Use `save` for one that lasts."""
        return self._connection.run(self._connection.studio.assets.path(self._stored))

    def convert(self, format: str, *, plugin: str = "", **options: Any) -> "Asset":
        """A derivative, such as `jpg`, `mp3` or `md`.

        Pictures and video take `width`, `height`, `quality` and `crop`. Sound and video take `start`, `end`
        and `track`.
        """
        work = self._connection.studio.conversions.convert(self.id, format, options, plugin=plugin)
        return public_asset(self._connection.run(work), self._connection)

    def text(self) -> str:
        """All of a text file, or the Markdown of a PDF or Word file."""
        pages = []
        offset: int | None = 0
        while offset is not None:
            page = self._connection.run(self._connection.studio.assets.text_page(self._stored, offset))
            pages.append(page.text)
            offset = page.next_offset
        return "".join(pages)

    def recipe(self) -> dict[str, Any] | None:
        """The model and the input that made it, if they are known."""
        return self._connection.run(self._connection.studio.recipes.of_asset(self._stored))


# An asset, its id, a path or an https link.
File = Asset | FilePath


def public_asset(stored: StoredAsset, connection: Connection) -> Asset:
    return Asset(
        id=stored.id,
        filename=stored.filename,
        kind=stored.kind,
        mime_type=stored.info.mime_type,
        size=stored.size,
        width=stored.info.width,
        height=stored.info.height,
        duration=stored.info.duration,
        caution=stored.caution,
        is_unconfirmed=stored.unconfirmed,
        _stored=stored,
        _connection=connection,
    )


def name_of(file: File) -> str:
    """As a command would be given it. A path object is never taken for an id, a link or a place in Drive."""
    if isinstance(file, Asset):
        return file.id
    return file if isinstance(file, str) else str(absolute(file))


def as_json(value: Any, depth: int = 0) -> Any:
    """With each asset and path as the text that names it. What is nested too deeply is refused later."""
    if isinstance(value, Asset | os.PathLike):
        return name_of(value)
    if isinstance(value, Mapping) and depth <= MAX_NESTING:
        return {key: as_json(part, depth + 1) for key, part in value.items()}
    if isinstance(value, list | tuple) and depth <= MAX_NESTING:
        return [as_json(part, depth + 1) for part in value]
    return value
