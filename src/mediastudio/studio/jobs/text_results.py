"""Answers and transcripts as JSON."""

from mediastudio.library.transcripts import TranscriptSummary
from mediastudio.studio.jobs.results import Json
from mediastudio.transcripts.answer import Answer


def answer_json(answer: Answer) -> Json:
    known = {
        "asset_id": answer.asset_id,
        "analyzed_seconds": answer.analyzed_seconds,
        "next_start_seconds": answer.next_start,
    }
    said = {"text": answer.text, "truncated": answer.truncated, "usage": answer.usage}
    return said | {"answered_by": answer.model_name} | {k: v for k, v in known.items() if v is not None}


def listed_json(listed: TranscriptSummary) -> Json:
    return {
        "transcript_id": listed.id,
        "asset_id": listed.asset.id,
        "filename": listed.asset.filename,
        "duration": listed.asset.info.duration,
        "language_code": listed.language,
        "speakers": listed.speakers,
        "made_by": listed.maker,
        "corrected": listed.is_corrected,
        "missing_parts": list(listed.missing_parts),
    }
