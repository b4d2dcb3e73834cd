"""Finding a transcript, shaping its subtitles and pricing a question, from what a person gives."""

from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.errors import StudioError
from mediastudio.jobs.quote import Quote
from mediastudio.library.asset import is_asset_id
from mediastudio.media.progress import Report, unreported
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


def in_language(opened: "OpenedTranscript", language: str | None) -> "OpenedTranscript":
    """With its translation into that language in place of the transcript, if one is named."""
    from mediastudio.transcripts.translations import translated

    return opened._replace(transcript=translated(opened.transcript, language)) if language else opened


async def translate_transcript(
    studio: "Studio", transcript_id: str, language: str, subtitles: Path | None, report: Report = unreported
) -> "OpenedTranscript":
    """Takes the translation from a subtitle file, or with none has Whisper make it."""
    from mediastudio.transcripts.translations import language_tag

    if subtitles:
        return await studio.translations.import_file(transcript_id, subtitles, language)
    if language_tag(language) != "en":
        message = f"Whisper translates only into English. For {language}, give a file of subtitles."
        raise StudioError("invalid_input", message)
    return await studio.translations.into_english(transcript_id, report=report)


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
