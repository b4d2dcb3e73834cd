"""Operations that make a file or an asset of a transcript's edit, or of a clip from it."""

import asyncio
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mediastudio.cuts.output import EditOutput
from mediastudio.errors import StudioError
from mediastudio.jobs.job import TARGET
from mediastudio.jobs.quote import Quote
from mediastudio.jobs.target_file import target_for
from mediastudio.jobs.task_kind import Json
from mediastudio.library.asset import Asset
from mediastudio.library.disk import sha256_of
from mediastudio.library.library import Library
from mediastudio.library.names import clean_name
from mediastudio.library.recipes import PACKED_TRANSCRIPT
from mediastudio.media.progress import Report, unreported
from mediastudio.studio.free_work import FreeWork
from mediastudio.studio.tasks.render_edit import RenderEditTask, files_of, unused_target
from mediastudio.studio.transcripts.edit_previews import EditPreviews
from mediastudio.transcripts.stored import packed
from mediastudio.transcripts.transcript import Transcript
from mediastudio.transcripts.translations import translation_of

AS_RECORDED = EditOutput()


class SavedEdit(NamedTuple):
    files: list[Path]  # The one that was asked for, then its subtitles, then an OpenTimelineIO file's media.
    duration: float
    caution: str  # Why it is not cleared for commercial work, or nothing.


class EditExports:
    """Each refuses what cannot be made before any work. To hear an export first, see `EditPreviews`."""

    def __init__(self, library: Library, previews: EditPreviews, work: FreeWork) -> None:
        self._library = library
        self._previews = previews
        self._work = work

    async def save(
        self,
        recording: Asset,
        transcript: Transcript,
        target: Path,
        output: EditOutput = AS_RECORDED,
        report: Report = unreported,
    ) -> SavedEdit:
        """Replaces `target`, whose extension picks the format. Nothing is added to the library."""
        output = await self.check_target(recording, transcript, target, output)
        values = await _input_of(recording, transcript, output)
        values[TARGET] = target_for(*files_of(target, output))
        quote = await self._work.quote(RenderEditTask.name, values)
        job = await self._work.do(quote, report)
        caution = await asyncio.to_thread(self._library.records.caution_on, [*quote.assets.values()])
        return SavedEdit(
            files=[Path(saved) for saved in (job.result or {})["saved"]],
            duration=job.facts["duration"],
            caution=caution or "",
        )

    async def check_target(
        self, recording: Asset, transcript: Transcript, target: Path, output: EditOutput = AS_RECORDED
    ) -> EditOutput:
        """Raises if the edit cannot be saved there. Otherwise it gives `output` with that file's format."""
        if not target.suffix:
            raise StudioError(
                "unsupported_format", f"{target.name} needs an extension, such as .mp3, to pick the format."
            )
        output = await self._previews.settled(recording, replace(output, format=target.suffix))
        if output.language:
            translation_of(transcript, output.language)
        for source in (recording, *self._library.records.with_ids(transcript.edit.asset_ids)):
            if await asyncio.to_thread(_is_original, target, source):
                raise StudioError(
                    "invalid_input", f"Saving would replace {source.filename} itself. Give another name."
                )
        return output

    async def free_target(self, folder: Path, stem: str, output: EditOutput) -> Path:
        """A path at which neither it nor its subtitles replace anything. `output` must have its format."""
        return await asyncio.to_thread(
            unused_target, folder / clean_name(f"{stem}.{output.format}", ""), output
        )

    async def make(
        self,
        recording: Asset,
        transcript: Transcript,
        output: EditOutput = AS_RECORDED,
        report: Report = unreported,
    ) -> Asset:
        """Makes it in the library, or finds it there. A sound or a video gets its retimed transcript."""
        return (await self._work.do(await self.quote(recording, transcript, output), report)).assets[0]

    async def quote(
        self, recording: Asset, transcript: Transcript, output: EditOutput = AS_RECORDED
    ) -> Quote:
        """The job that `make` waits for. `agent_jobs.request` queues it for an agent.

        Its assets are the file, and then any subtitles. OpenTimelineIO is one ZIP file with its media.
        """
        return await self._work.quote(RenderEditTask.name, await _input_of(recording, transcript, output))


async def _input_of(recording: Asset, transcript: Transcript, output: EditOutput) -> Json:
    return {
        "asset": recording.id,
        PACKED_TRANSCRIPT: await asyncio.to_thread(packed, transcript),
        "output": vars(output),
    }


def _is_original(path: Path, asset: Asset) -> bool:
    """Whether it is the file from which the asset was imported."""
    is_alike = path.name == asset.filename and path.is_file() and path.stat().st_size == asset.size
    return is_alike and sha256_of(path) == asset.sha256
