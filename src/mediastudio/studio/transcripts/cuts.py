"""Operations that find cuts in a recording's sound, and that give the timeline of its edit.

They store nothing. `transcripts.cutting` adds what they return to a transcript, and `Transcripts` saves that.
"""

import asyncio
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.errors import StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.library.asset import Asset
from mediastudio.media.language_tags import short_code
from mediastudio.media.progress import Report, unreported
from mediastudio.studio.free_work import FreeWork
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.transcripts.transcription import Transcription
from mediastudio.transcripts.edit import Bumper, Cut, CutKind, Edit
from mediastudio.transcripts.edit_clock import Span
from mediastudio.transcripts.fillers import filler_places
from mediastudio.transcripts.heard_fillers import with_heard_fillers
from mediastudio.transcripts.transcript import Transcript

if TYPE_CHECKING:
    from mediastudio.cuts.assembly import AssembledEdit
    from mediastudio.cuts.levelling import SpeakerLevels

USUAL_PAUSE = 1.0
PAUSE_RANGE = (0.1, 60.0)  # Seconds. Speech has silences of its own that are shorter.


class Cuts:
    def __init__(self, assets: Assets, transcription: Transcription, work: FreeWork) -> None:
        self._work = work
        self._assets = assets
        self._transcription = transcription
        self._paths: dict[str, Path] = {}  # Of the recording that was last edited, by its hash.

    async def of_words(
        self,
        recording: Asset,
        transcript: Transcript,
        passages: Sequence[range],
        kind: CutKind = "words",
        report: Report = unreported,
    ) -> list[Cut]:
        """A cut for each range of words, with its edges in the quiet on either side."""
        from mediastudio.cuts.edges import word_cuts

        if not all(each and each.start >= 0 and each.stop <= len(transcript.words) for each in passages):
            raise StudioError("invalid_input", "There are no such words in this transcript.")
        path = await self._path_of(recording)
        return await asyncio.to_thread(word_cuts, path, transcript, passages, kind, report)

    async def with_fillers(
        self, recording: Asset, transcript: Transcript, report: Report = unreported
    ) -> Transcript:
        """Listens again for the fillers that the recogniser left out, unless it `is_verbatim` already.

        What it hears is kept, so asking again with a corrected transcript takes no time.
        """
        from mediastudio.studio.tasks.fillers import fillers_in

        if (quote := await self.quote_fillers(recording, transcript)) is None:
            return transcript
        heard = fillers_in(await self._work.do(quote, report))
        return await asyncio.to_thread(with_heard_fillers, transcript, heard)

    async def quote_fillers(self, recording: Asset, transcript: Transcript) -> Quote | None:
        """The job that `with_fillers` waits for, if it needs one."""
        if transcript.is_verbatim or not transcript.words:
            return None
        language = short_code(transcript.language)
        return await self._work.quote("fillers", {"media": recording.id, "language": language})

    async def of_fillers(
        self, recording: Asset, transcript: Transcript, report: Report = unreported
    ) -> list[Cut]:
        """A cut for each filler among its words."""
        passages = [range(place, place + 1) for place in await asyncio.to_thread(filler_places, transcript)]
        return await self.of_words(recording, transcript, passages, "filler", report)

    async def of_pauses(self, recording: Asset, transcript: Transcript, longest: float) -> list[Cut]:
        """The cuts that shorten each longer pause to `longest` seconds."""
        from mediastudio.cuts.pauses import pause_cuts

        least, most = PAUSE_RANGE
        if not (math.isfinite(longest) and least <= longest <= most):
            raise StudioError("invalid_input", f"Pauses can be shortened to from {least:g} to {most:g} s.")
        path = await self._transcription.sound_of(recording)
        return await asyncio.to_thread(pause_cuts, path, transcript, longest)

    async def speaker_levels(self, recording: Asset, transcript: Transcript) -> "SpeakerLevels":
        """How far apart the speakers are in loudness, and the gains that make them equal."""
        from mediastudio.cuts.levelling import speaker_levels

        path = await self._transcription.sound_of(recording)
        return await asyncio.to_thread(speaker_levels, path, transcript)

    async def bumper(self, asset: Asset) -> Bumper:
        """This asset as an intro or an outro."""
        if asset.kind not in ("audio", "video") or not asset.info.duration:
            raise StudioError("unsupported_type", f"{asset.filename} is no sound or video.")
        return Bumper(asset.id)

    async def assemble(
        self, recording: Asset, transcript: Transcript, within: Span | None = None
    ) -> "AssembledEdit":
        """The timeline that a player shows and an export renders, and the clock that leads back from it."""
        from mediastudio.cuts.assembly import assemble

        path = await self._path_of(recording)
        files = await bumper_files(self._assets, transcript.edit)
        return await asyncio.to_thread(assemble, path, transcript, files, within)

    async def _path_of(self, recording: Asset) -> Path:
        """Asking the library after every cut would hash a small recording each time. An export still does."""
        path = self._paths.get(recording.sha256)
        if path is None or not await asyncio.to_thread(path.exists):
            path = await self._assets.reading_path(recording)
            self._paths = {recording.sha256: path}
        return path


async def bumper_files(assets: Assets, edit: Edit) -> dict[str, Path]:
    """The files of the intro and the outro, by their assets' ids."""
    files = {}
    for role, bumper in (("intro", edit.intro), ("outro", edit.outro)):
        try:
            if bumper:
                files[bumper.asset_id] = await assets.reading_path(await assets.get(bumper.asset_id))
        except StudioError as error:
            message = f"The {role} cannot be read. Choose another, or remove it. {error.message}"
            raise StudioError(error.code, message) from error
    return files
