"""What a plugin implements. The built-in producers and refiners use the same interfaces."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

from mediastudio.library.asset import Asset
from mediastudio.media.progress import Report


class Source(NamedTuple):
    asset: Asset
    path: Path  # Its bytes, to be read and not changed.
    workspace: Path  # An empty folder for the result, deleted afterwards.
    report: Report  # Takes the fraction done, and raises once the work has been canceled.


class Produced(NamedTuple):
    content: bytes | Path  # A large result should be a file in the workspace.
    mime_type: str
    width: int | None = None
    height: int | None = None
    duration: float | None = None


class Producer(Protocol):
    @property
    def plugin(self) -> str: ...

    @property
    def operation(self) -> str: ...

    @property
    def source_types(self) -> Collection[str]:
        """MIME types, such as `text/csv`. Each but an image type may then be imported."""

    @property
    def source_extensions(self) -> Collection[str]:
        """Such as `csv`. An asset of any type with one of these is offered too."""

    @property
    def formats(self) -> Mapping[str, str]:
        """The extension of each format that it makes, with its name for a menu."""

    def produce(self, source: Source, format: str, options: Mapping[str, Any]) -> Produced:
        """May refuse by raising. The caller sees the error's text."""


class Refiner(Protocol):
    @property
    def types(self) -> Collection[str]:
        """Every type that `refine` can return."""

    def refine(self, mime_type: str, filename: str, content: BinaryIO) -> str | None:
        """A sharper type than `mime_type`, or None. Reading over 4 MiB of `content` raises."""
