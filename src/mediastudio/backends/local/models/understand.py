"""`local/understand`: a vision-language model's answer. The task kind `ask` prepares its input."""

import json
from pathlib import Path

from mediastudio.backends.local.extending import LocalModel, NeededDownload, Report, Schema, Values
from mediastudio.backends.local.models import transcribe
from mediastudio.backends.text_models import LOCAL_UNDERSTAND

# A recording with no transcript is transcribed first, so the fields of that model are here too.
FIELDS: dict[str, Schema] = transcribe.FIELDS | {
    "media": {"type": "string", "description": "The picture, the video or the recording."},
    "kind": {"enum": ["image", "video", "audio"], "description": "Which of the three it is."},
    "prompt": {"type": "string", "description": "The question."},
    "transcript": {"type": "string", "description": "Its transcript as stored, if it has one."},
    "start_seconds": {"type": "number", "description": "The start of the part to consider.", "default": 0},
    "end_seconds": {"type": "number", "description": "The end of the part to consider."},
}


def downloads(values: Values) -> list[NeededDownload]:
    from mediastudio.backends.local.vision.files import needed_downloads

    is_transcribed_first = values["kind"] == "audio" and values["transcript"] is None
    for_transcript = transcribe.downloads(values) if is_transcribed_first else []
    return needed_downloads(values["vision_model"]) + for_transcript


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    """Returns the answer, and then the transcript of a recording that had none."""
    from mediastudio.backends.local.vision.answering import answer
    from mediastudio.transcripts.stored import unpacked

    stored_transcript = values["transcript"]
    transcript_files = []
    if values["kind"] == "audio" and stored_transcript is None:
        transcript_files = transcribe.run(values, folder, report)
        stored_transcript = transcript_files[0].read_text(encoding="utf-8")
    given = answer(
        question=values["prompt"],
        path=Path(values["media"]),
        kind=values["kind"],
        transcript=unpacked(stored_transcript) if stored_transcript else None,
        start=values["start_seconds"],
        end=values["end_seconds"],
        model=values["vision_model"],
        report=report,
    )
    reply = {
        "text": given.text,
        "truncated": given.truncated,
        "analyzed_seconds": given.analyzed_seconds,
        "model_name": given.model or "Media Studio",
    }
    target = folder / "answer"
    target.write_text(json.dumps(reply), encoding="utf-8")
    return [target, *transcript_files]


MODEL = LocalModel(
    id=LOCAL_UNDERSTAND,
    name="Answers",
    kind="text",
    category="media-to-text",
    description="An answer about a picture, a video or a recording. It needs the torch extra.",
    fields=FIELDS,
    required=["media", "kind", "prompt"],
    settings=["vision_model", *transcribe.MODEL.settings],
    downloads=downloads,
    download_fields=["kind", "transcript", *transcribe.MODEL.download_fields],
    run=run,
)
