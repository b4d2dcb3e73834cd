"""`local/understand`: a vision-language model's answer about a picture, a video or a recording."""

import json
from pathlib import Path
from typing import Any

from mediastudio.backends.local.vision.answering import answer
from mediastudio.backends.protocol import Report
from mediastudio.transcripts.stored import unpacked


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    """The answer, and then the transcript of a recording that had none."""
    stored = values["transcript"]
    made = []
    if values["kind"] == "audio" and stored is None:
        from mediastudio.backends.local import transcribe

        made = transcribe.run(values, folder, report)
        stored = made[0].read_text(encoding="utf-8")
    media = Path(values["media"])
    transcript = unpacked(stored) if stored else None
    start = values.get("start_seconds", 0)
    end = values.get("end_seconds")
    given = answer(
        values["prompt"], media, values["kind"], transcript, start, end, values["vision_model"], report
    )
    said = {
        "text": given.text,
        "truncated": given.truncated,
        "analyzed_seconds": given.analyzed_seconds,
        "model_name": given.model or "Media Studio",
    }
    (target := folder / "answer").write_text(json.dumps(said), encoding="utf-8")
    return [target, *made]
