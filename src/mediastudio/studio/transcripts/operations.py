"""Operations that read, correct and import transcripts."""

import asyncio
import dataclasses
from collections.abc import Callable
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.jobs.job import new_id
from mediastudio.library.asset import PERSON, Asset
from mediastudio.library.library import Library
from mediastudio.library.query import Query
from mediastudio.library.search_terms import terms_of
from mediastudio.library.speech_search import first_said
from mediastudio.library.texts import TextPage
from mediastudio.library.transcripts import OpenedTranscript, RemovedTranscript, TranscriptSummary
from mediastudio.studio.events import Events, TranscriptChanged, WordsChanged
from mediastudio.transcripts.exporting import as_text
from mediastudio.transcripts.transcript import Transcript

MOST_LISTED = 500
_OVERRUN = 5  # The seconds by which a last subtitle may outlast its recording without remark.


class Transcripts:
    def __init__(self, library: Library, events: Events) -> None:
        self._library = library
        self._records = library.transcripts
        self._events = events

    async def listing(self, text: str = "", limit: int = MOST_LISTED) -> list[TranscriptSummary]:
        """The transcripts in which `text` is said, or whose file the library finds by it."""

        def read() -> list[TranscriptSummary]:
            found = self._library.search.find(Query(text, ("audio", "video")), limit) if text.strip() else []
            return self._records.listing(text, [asset.id for asset in found], limit)

        return await asyncio.to_thread(read)

    async def open(self, transcript_id: str, original: bool = False) -> OpenedTranscript:
        return await asyncio.to_thread(self._records.open, transcript_id, original)

    async def of_asset(self, asset_id: str) -> TranscriptSummary | None:
        return await asyncio.to_thread(self._records.of_asset, asset_id)

    async def text_page(self, asset: Asset, offset: int, size: int) -> TextPage:
        """Up to `size` characters of its transcript as plain text."""
        if (listed := await self.of_asset(asset.id)) is None:
            raise StudioError("no_text", f"{asset.filename} has no text until it is transcribed.")
        text = await asyncio.to_thread(as_text, (await self.open(listed.id)).transcript)
        return TextPage(text[offset : offset + size], offset + size if offset + size < len(text) else None)

    async def save(
        self, listed: TranscriptSummary, transcript: Transcript, base: Transcript | None = None
    ) -> None:
        """Stores a corrected transcript. Its original stays as it is.

        Give the transcript from which the corrections began as `base`, to keep what others changed meanwhile.
        """
        await asyncio.to_thread(self._records.save, listed, transcript, base)
        self._events.send(WordsChanged())

    async def change(
        self, transcript_id: str, change: Callable[[Transcript], Transcript], requester: str = PERSON
    ) -> OpenedTranscript:
        """Reads, changes and stores a transcript as one step, which a window that has it open takes in.

        `change` runs on another thread, and again if the transcript is saved meanwhile. If it raises, nothing
        is stored. To store what slower work has made of a transcript that was `read` earlier, give
        `lambda now: merged_changes(read, now, made)`.
        """
        changed = await asyncio.to_thread(self._records.change, transcript_id, change, requester)
        self._events.send(TranscriptChanged(transcript_id))
        self._events.send(WordsChanged())
        return changed

    async def first_said(self, transcript: Transcript, text: str) -> int | None:
        """The place of the word at which a search of the library would open it."""
        return (
            await asyncio.to_thread(first_said, transcript.words, terms_of(text)) if terms_of(text) else None
        )

    async def levels(self, asset: Asset) -> bytes:
        return await asyncio.to_thread(self._library.files.levels, asset)

    async def fine_levels(self, asset: Asset, start: int, end: int) -> bytes:
        return await asyncio.to_thread(self._library.files.fine_levels, asset, start, end)

    async def import_subtitles(self, asset: Asset, path: Path) -> OpenedTranscript:
        """Adds a subtitle file as one more transcript of `asset`, named after that file."""
        if asset.kind not in ("audio", "video"):
            raise StudioError(
                "unsupported_type", f"{asset.filename} is no sound or video, so it takes no subtitles."
            )
        return await self.add(asset, await asyncio.to_thread(_fitted, path, asset), f"From {path.name}")

    async def add(self, asset: Asset, transcript: Transcript, maker: str) -> OpenedTranscript:
        await asyncio.to_thread(
            self._records.add, transcript_id := new_id("trn"), asset.id, transcript, maker
        )
        self._events.send(WordsChanged())
        return await self.open(transcript_id)

    async def delete(self, transcript_id: str) -> RemovedTranscript:
        """Deletes a transcript and leaves its recording. Giving the result to `put_back` undoes this."""
        removed = await asyncio.to_thread(self._records.remove, transcript_id)
        self._events.send(WordsChanged())
        return removed

    async def put_back(self, removed: RemovedTranscript) -> None:
        await asyncio.to_thread(self._records.put_back, removed)
        self._events.send(WordsChanged())


def _fitted(path: Path, asset: Asset) -> Transcript:
    from mediastudio.transcripts.importing import read_subtitles

    read = read_subtitles(path)
    length = asset.info.duration or 0
    if not read.words:
        raise StudioError("no_text", f"{path.name} has no subtitles in it.")
    if (over := read.duration - length) > _OVERRUN:
        note = (
            f"These subtitles go on for {over:,.0f} s after the recording ends. They may be another file's."
        )
        return dataclasses.replace(read, notes=(*read.notes, note))
    return dataclasses.replace(read, duration=max([length, *(word.end for word in read.words[-1:])]))
