"""Finding a transcript, shaping its subtitles and pricing a question, from what a person gives."""

from typing import TYPE_CHECKING

from mediastudio.errors import StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.library.asset import is_asset_id
from mediastudio.studio.requests.files import asset_named
from mediastudio.transcripts.cues import USUAL_LAYOUT, Layout

if TYPE_CHECKING:
    from mediastudio.library.transcripts import OpenedTranscript
    from mediastudio.studio.studio import Studio
    from mediastudio.studio.transcripts.questions import VideoRange

SHORTEST_LINE = 10
LONGEST_LINE = 200
MOST_LINES = 4


async def transcript_named(studio: "Studio", name: str, original: bool = False) -> "OpenedTranscript":
    """By its own id, or by its asset's."""
    if not is_asset_id(name):
        return await studio.transcripts.open(name, original)
    summary = await studio.transcripts.of_asset(name)
    if summary is None:
        raise StudioError("transcript_not_found", f"{name} has no transcript. `transcribe` makes one.")
    return await studio.transcripts.open(summary.id, original)


async def quote_question(
    studio: "Studio", file: str, question: str, backend: str, video_range: "VideoRange", fresh: bool
) -> Quote:
    from mediastudio.studio.transcripts.questions import is_left_to_service

    is_link = is_left_to_service(file, backend)
    subject = file.strip() if is_link else await asset_named(studio, file, backend)
    return await studio.questions.quote(subject, question, backend, video_range, fresh=fresh)


def subtitle_layout(line_length: int | None, lines: int, name_speakers: bool) -> Layout:
    """A length that is asked for holds for every script, wide or not."""
    layout = USUAL_LAYOUT._replace(lines=lines, names_speakers=name_speakers)
    if line_length is not None:
        layout = layout._replace(line_length=line_length, wide_line_length=line_length)
    if not (SHORTEST_LINE <= layout.line_length <= LONGEST_LINE and 1 <= lines <= MOST_LINES):
        limits = f"1 to {MOST_LINES} lines, of {SHORTEST_LINE} to {LONGEST_LINE} characters"
        raise StudioError("invalid_input", f"A subtitle can have {limits}.")
    return layout
