"""The built-in producers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mediastudio.errors import StudioError
from mediastudio.library.extending import Produced, Producer, Source
from mediastudio.media.formats import FORMAT_NAMES
from mediastudio.media.info import MARKDOWN, PDF, SVG, WORD, types_of

BUILT_IN_NAME = "mediastudio"
LARGEST_MARKDOWN = 4_000_000  # Bytes that are made into a Word file: some 1,500 pages.

_PICTURES = ("png", "jpg", "webp")
_SOUNDS = ("wav", "mp3", "flac", "opus", "m4a")
_VIDEOS = ("mp4", "webm", "gif")


@dataclass(frozen=True)
class BuiltInProducer:
    operation: str
    source_types: tuple[str, ...]
    makes: tuple[str, ...]
    source_extensions: tuple[str, ...] = ()
    plugin: str = BUILT_IN_NAME

    @property
    def formats(self) -> dict[str, str]:
        return {format: FORMAT_NAMES[format] for format in self.makes}


@dataclass(frozen=True)
class MediaProducer(BuiltInProducer):
    may_use_hardware: bool = False

    def produce(self, source: Source, format: str, options: Mapping[str, Any]) -> Produced:
        from mediastudio.media.changes import read_changes
        from mediastudio.media.probe import probe
        from mediastudio.timeline.convert import convert

        info = source.asset.info
        target = source.workspace / f"made.{format}"
        changes = read_changes(options, info)
        convert(source.path, info.kind, target, changes, source.report, self.may_use_hardware)
        made = probe(target)
        return Produced(target, made.mime_type, made.width, made.height, made.duration)


class TextExtractor(BuiltInProducer):
    def produce(self, source: Source, format: str, options: Mapping[str, Any]) -> Produced:
        from mediastudio.media import pdf, word

        is_pdf = source.asset.info.mime_type == PDF
        text = pdf.markdown_of(source.path, source.report) if is_pdf else word.markdown_of(source.path)
        return Produced(text.encode(errors="replace"), MARKDOWN)


class WordProducer(BuiltInProducer):
    def produce(self, source: Source, format: str, options: Mapping[str, Any]) -> Produced:
        from mediastudio.media.word_writer import write_plain_word, write_word

        if source.asset.size > LARGEST_MARKDOWN:
            sizes = f"{source.asset.size:,} bytes, and the limit for a Word file is {LARGEST_MARKDOWN:,}"
            raise StudioError("too_large", f"{source.asset.filename} has {sizes}.")
        text = source.path.read_text(encoding="utf-8-sig", errors="replace")
        target = source.workspace / "made.docx"
        write = write_word if source.asset.info.mime_type == MARKDOWN else write_plain_word
        write(text, target)
        return Produced(target, WORD)


def built_in_producers(may_use_hardware: bool) -> list[Producer]:
    return [
        TextExtractor("extract-text", (PDF, WORD), ("md",)),
        WordProducer("write-word", (MARKDOWN, "text/plain"), ("docx",)),
        MediaProducer("convert", tuple(name for name in types_of("image") if name != SVG), _PICTURES),
        MediaProducer("convert", ("audio/*",), _SOUNDS),
        MediaProducer("convert", ("video/*",), _VIDEOS, may_use_hardware=may_use_hardware),
        MediaProducer("take-frame", ("video/*",), _PICTURES),
        MediaProducer("take-sound", ("video/*",), _SOUNDS),
    ]
