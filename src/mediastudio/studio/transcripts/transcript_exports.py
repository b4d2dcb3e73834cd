"""Operations that make something of a transcript: a file, a captioned video, a clip or an audiogram."""

import asyncio
import functools
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from mediastudio.cuts.output import EditOutput
from mediastudio.errors import StudioError
from mediastudio.jobs.job import TARGET, Job
from mediastudio.jobs.target_file import target_for
from mediastudio.library.asset import Asset
from mediastudio.library.disk import write_whole
from mediastudio.library.names import clean_name, unused_paths
from mediastudio.media.progress import Report, unreported
from mediastudio.runs.step import Step, result_of
from mediastudio.studio.free_work import FreeWork
from mediastudio.studio.jobs.runs import Runs
from mediastudio.studio.transcripts.captions import caption_rows
from mediastudio.transcripts.captions import transcript_captions
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout
from mediastudio.transcripts.exporting import FORMATS, write_transcript
from mediastudio.transcripts.parts import Span
from mediastudio.transcripts.transcript import Transcript

if TYPE_CHECKING:
    from mediastudio.studio.transcripts.edit_exports import EditExports

BURNED = "mp4"


def check_format(format: str, asset: Asset) -> None:
    if format not in FORMATS and (format, asset.kind) != (BURNED, "video"):
        formats = f"Use {', '.join(FORMATS)}, or for a video {BURNED}, which burns the captions in."
        raise StudioError(
            "unsupported_format",
            f"The transcript of {asset.filename} cannot be saved as .{format}. {formats}",
        )


class TranscriptExports:
    def __init__(self, edit_exports: "EditExports", runs: Runs, work: FreeWork) -> None:
        self._edit_exports = edit_exports
        self._runs = runs
        self._work = work

    async def save(
        self,
        asset: Asset,
        transcript: Transcript,
        target: Path,
        layout: Layout = USUAL_LAYOUT,
        report: Report = unreported,
        style: dict[str, Any] | None = None,
    ) -> Path:
        """Replaces `target`, whose extension picks the format. With none it is plain text.

        `style` has what is to differ from the saved style, for captions that are burned in.
        """
        check_format(format := target.suffix.lower().lstrip(".") or "txt", asset)
        if format == BURNED:
            burning = await _burn_input(asset, transcript, layout) | {"style": style}
            steps = [
                Step("captions", task="burn-captions", input=burning, fresh=True),
                Step(
                    "save", task="export", input={"asset": result_of("captions"), TARGET: target_for(target)}
                ),
            ]
            await self._work.do_plan(
                await self._runs.plan(steps, name=f"Captions of {asset.filename}"), report
            )
            return target
        write = functools.partial(write_transcript, transcript, PurePath(asset.filename).stem, format)
        return await asyncio.to_thread(write_whole, target, lambda new: write(new, layout))

    async def free_path(self, folder: Path, stem: str, format: str) -> Path:
        """An unused path for an export, which is numbered if its name is taken."""
        return await asyncio.to_thread(next, unused_paths(folder, clean_name(f"{stem}.{format}", "")))

    async def burn(
        self, video: Asset, transcript: Transcript, layout: Layout = USUAL_LAYOUT, report: Report = unreported
    ) -> Asset:
        """Makes a new video in the library."""
        quote = await self._work.quote("burn-captions", await _burn_input(video, transcript, layout))
        return (await self._work.do(quote, report)).assets[0]

    async def clip(
        self, asset: Asset, transcript: Transcript, span: Span, report: Report = unreported
    ) -> Asset:
        """That part of the recording as a new asset, with its part of the transcript."""
        return await self._edit_exports.make(asset, transcript, EditOutput(within=span), report)

    async def audiogram(
        self, asset: Asset, transcript: Transcript, span: Span, report: Report = unreported
    ) -> Job:
        """A square, captioned clip of that part. `EditExports` makes one in any shape."""
        output = EditOutput(within=span, shape="1:1", captions={}, title=PurePath(asset.filename).stem)
        return await self._work.do(await self._edit_exports.quote(asset, transcript, output), report)


async def _burn_input(video: Asset, transcript: Transcript, layout: Layout) -> dict[str, Any]:
    check_format(BURNED, video)
    if not transcript.words:
        raise StudioError("no_speech", f"{video.filename} has no speech, so there is nothing to caption.")
    captions = await asyncio.to_thread(transcript_captions, transcript, layout)
    return {"asset": video.id, "captions": caption_rows(captions), "language": transcript.language}
