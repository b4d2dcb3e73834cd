"""Operations that make something of a transcript: a file, a captioned video, a clip or an audiogram."""

import asyncio
import functools
import tempfile
from pathlib import Path, PurePath

from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.library.asset import Asset
from mediastudio.library.disk import write_whole
from mediastudio.library.library import Library
from mediastudio.library.names import clean_name, unused_paths
from mediastudio.library.shelf import Staged
from mediastudio.media.progress import Report, in_thread, unreported
from mediastudio.studio.conversions import Conversions
from mediastudio.studio.events import Events, LibraryChanged
from mediastudio.studio.jobs import Jobs
from mediastudio.studio.transcripts import Transcripts
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout, cues_of
from mediastudio.transcripts.excerpts import between
from mediastudio.transcripts.exporting import FORMATS, subtitles, write_transcript
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.transcript import Transcript

BURNED = "mp4"
AUDIOGRAM = "local/video/audiogram"


def check_format(format: str, asset: Asset) -> None:
    if format not in FORMATS and (format, asset.kind) != (BURNED, "video"):
        formats = f"Use {', '.join(FORMATS)}, or for a video {BURNED}, which burns the captions in."
        raise StudioError(
            "unsupported_format",
            f"The transcript of {asset.filename} cannot be saved as .{format}. {formats}",
        )


class TranscriptExports:
    def __init__(
        self,
        library: Library,
        transcripts: Transcripts,
        conversions: Conversions,
        jobs: Jobs,
        scratch: Path,
        events: Events,
    ) -> None:
        self._library, self._transcripts, self._conversions = library, transcripts, conversions
        self._jobs, self._scratch, self._events = jobs, scratch, events

    async def save(
        self,
        asset: Asset,
        transcript: Transcript,
        target: Path,
        layout: Layout = USUAL_LAYOUT,
        report: Report = unreported,
    ) -> Path:
        """Replaces `target`, whose extension picks the format. With none it is plain text."""
        check_format(format := target.suffix.lower().lstrip(".") or "txt", asset)
        if format == BURNED:
            burned = await self.burn(asset, transcript, layout, report)
            return await asyncio.to_thread(self._library.exporter.save, burned, target)
        write = functools.partial(write_transcript, transcript, PurePath(asset.filename).stem, format)
        return await asyncio.to_thread(write_whole, target, lambda new: write(new, layout))

    async def free_path(self, folder: Path, stem: str, format: str) -> Path:
        """Numbered, if that name is taken."""
        return await asyncio.to_thread(next, unused_paths(folder, clean_name(f"{stem}.{format}", "")))

    async def burn(
        self, video: Asset, transcript: Transcript, layout: Layout = USUAL_LAYOUT, report: Report = unreported
    ) -> Asset:
        """Makes a new video in the library."""
        check_format(BURNED, video)
        if not transcript.words:
            raise StudioError("no_speech", f"{video.filename} has no speech, so there is nothing to caption.")
        made = await in_thread(functools.partial(self._burn, video, transcript, layout), report)
        self._events.send(LibraryChanged())
        return made

    async def clip(
        self, asset: Asset, transcript: Transcript, span: Span, report: Report = unreported
    ) -> Asset:
        """That part of the recording as a new asset, with its part of the transcript."""
        options: dict[str, float] = {"start": span[0], "end": span[1]}
        if track := await asyncio.to_thread(self._track_of, asset, transcript):
            options["track"] = track
        made = await self._conversions.edit(asset, "trim", options, report)
        await self._transcripts.add(made, between(transcript, *span), "Clip")
        return made

    async def audiogram(
        self, asset: Asset, transcript: Transcript, span: Span, report: Report = unreported
    ) -> Job:
        clip = await self.clip(asset, transcript, span, report)
        values = {"audio_url": clip.id, "captions": subtitles(between(transcript, *span), "vtt")}
        values["title"] = PurePath(asset.filename).stem[:200]
        return await self._jobs.submit(await self._jobs.quote(AUDIOGRAM, values))

    def _track_of(self, asset: Asset, transcript: Transcript) -> int | None:
        """Of a film in several languages, the track that goes with this transcript."""
        from mediastudio.media.audio import track_in_language

        return track_in_language(self._library.files.path(asset), transcript.language)

    def _burn(self, video: Asset, transcript: Transcript, layout: Layout, report: Report) -> Asset:
        from mediastudio.media.burning import burn_captions
        from mediastudio.media.probe import probe

        cues = cues_of(transcript.words, layout, transcript.speakers if transcript.turns[1:] else ())
        captions = [(cue.start, cue.end, "\n".join(cue.lines)) for cue in cues]
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            made = Path(folder, "made.mp4")
            burn_captions(self._library.files.path(video), captions, made, report, transcript.language)
            staged = Staged.of(made, f"{PurePath(video.filename).stem}-captioned.mp4", probe(made))
            return self._library.shelf.add(
                staged, source_id=video.id, edit={"name": "captions", "options": {}}
            )
