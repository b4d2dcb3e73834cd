"""Operations that give a transcript a translation. `transcripts.translations` has the changes to one."""

import asyncio
import dataclasses
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.library.transcripts import OpenedTranscript
from mediastudio.media.progress import Report, unreported
from mediastudio.studio.free_work import FreeWork
from mediastudio.studio.transcripts.operations import Transcripts
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import language_tag, with_translation, without_translation


class Translations:
    """Each replaces any translation into the same language, and an open window takes the change in."""

    def __init__(self, transcripts: Transcripts, work: FreeWork) -> None:
        self._transcripts = transcripts
        self._work = work

    async def read_file(self, path: Path, language: str) -> Transcript:
        """A subtitle file as a translation, for `with_translation`. It stores nothing."""
        from mediastudio.transcripts.importing import read_subtitles

        language = language_tag(language)
        read = await asyncio.to_thread(read_subtitles, path)
        if not read.words:
            raise StudioError("no_text", f"{path.name} has no subtitles in it.")
        return dataclasses.replace(read, language=language)

    async def import_file(self, transcript_id: str, path: Path, language: str) -> OpenedTranscript:
        translation = await self.read_file(path, language)
        return await self._transcripts.change(transcript_id, lambda now: with_translation(now, translation))

    async def into_english(self, transcript_id: str, report: Report = unreported) -> OpenedTranscript:
        """Queues the local job in which Whisper translates the recording, and waits for it."""
        await self._work.do(await self._work.quote("translate", {"transcript": transcript_id}), report)
        return await self._transcripts.open(transcript_id)

    async def remove(self, transcript_id: str, language: str) -> OpenedTranscript:
        return await self._transcripts.change(transcript_id, lambda now: without_translation(now, language))
