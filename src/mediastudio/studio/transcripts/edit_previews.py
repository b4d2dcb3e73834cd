"""Operations that work out what an edit's export would be, and make nothing."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.cuts.output import EditOutput, check_output
from mediastudio.errors import InvalidInput, Problem, StudioError
from mediastudio.library.asset import Asset
from mediastudio.library.edits import format_for_edit
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.transcripts.captions import Captions
from mediastudio.studio.transcripts.cuts import bumper_files
from mediastudio.timeline.caption_style import style_as_json, style_from_json
from mediastudio.transcripts.transcript import Transcript

if TYPE_CHECKING:
    from mediastudio.cuts.finishing import FinishedEdit


class EditPreviews:
    def __init__(
        self, assets: Assets, captions: Captions, backdrops: Path, resolve_palette: Callable[[str], str] = str
    ) -> None:
        self._resolve_palette = resolve_palette
        self.backdrops = backdrops
        self._assets = assets
        self._captions = captions

    async def settled(self, recording: Asset, output: EditOutput) -> EditOutput:
        """`output`, checked, with its format, its colours and the whole of its caption style."""
        if recording.kind not in ("audio", "video"):
            raise StudioError("unsupported_type", f"{recording.filename} is no sound or video.")
        is_audiogram = bool(output.shape) and recording.kind == "audio"
        usual_format = "mp4" if is_audiogram else format_for_edit(recording)
        output = replace(output, format=output.format.lower().removeprefix(".") or usual_format)
        check_output(output, recording)
        try:
            output = replace(output, palette=self._resolve_palette(output.palette))
        except StudioError as error:
            raise InvalidInput([Problem(("palette",), error.message)]) from None
        if output.captions is None:
            return output
        style = style_from_json(output.captions, await self._captions.style())
        return replace(output, captions=style_as_json(style))

    async def finished(self, recording: Asset, transcript: Transcript, output: EditOutput) -> "FinishedEdit":
        """Its timeline, for a player, and its retimed transcript. It raises whatever saving it would."""
        from mediastudio.cuts.finishing import finish

        output = await self.settled(recording, output)
        if output.captions is not None and not transcript.words:
            raise StudioError(
                "no_speech", f"{recording.filename} has no speech, so there is nothing to caption."
            )
        path = await self._assets.reading_path(recording)
        if output.within:
            transcript = replace(transcript, edit=replace(transcript.edit, intro=None, outro=None))
        files = await bumper_files(self._assets, transcript.edit)
        edit = await asyncio.to_thread(finish, path, transcript, files, output, self.backdrops)
        if output.is_rendered and not (edit.timeline.sounds or edit.timeline.pictures):
            raise StudioError("no_sound", f"{recording.filename} has no sound to save as .{output.format}.")
        return edit
