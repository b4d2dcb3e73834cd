"""What the commands and the Python client do alike to say where an edit or a clip goes."""

from dataclasses import replace
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from mediastudio.cuts.output import VIDEOS, EditOutput
from mediastudio.errors import StudioError
from mediastudio.library.transcripts import OpenedTranscript
from mediastudio.studio.requests.files import check_writable, names_folder

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio


async def target_named(studio: "Studio", opened: OpenedTranscript, name: str, output: EditOutput) -> Path:
    """The file to write, once it is known that it can be. In a folder, it is one that replaces nothing."""
    recording = opened.listed.asset
    target = Path(name).expanduser().absolute()
    check_writable(target if names_folder(name) else target.parent)
    if names_folder(name):
        output = await studio.edit_previews.settled(recording, output)
        return await studio.edit_exports.free_target(target, output.stem_for(recording), output)
    if output.format and output.format != _format_of(name):
        message = f"The extension picks the format, so end {target.name} with .{output.format}."
        raise StudioError("invalid_input", message)
    await studio.edit_exports.check_target(recording, opened.transcript, target, output)
    return target


def with_clip_defaults(output: EditOutput, opened: OpenedTranscript, name: str | None) -> EditOutput:
    """A clip is a video unless another format is asked for, and only a video keeps its captions.

    `name` is where it is to be saved. A sound with no shape becomes a square audiogram.
    """
    format = output.format or (_format_of(name) if name and not names_folder(name) else "")
    if format and format not in VIDEOS:
        return replace(output, captions=output.captions or None)
    is_sound = opened.listed.asset.kind == "audio"
    return replace(output, shape=output.shape or ("1:1" if is_sound else ""))


def _format_of(name: str) -> str:
    return PurePath(name).suffix.lower().removeprefix(".")
