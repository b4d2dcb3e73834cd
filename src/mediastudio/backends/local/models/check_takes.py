"""`local/check`: what Whisper hears in each of some takes. The task kind `check-takes` prepares its input."""

import json
from pathlib import Path

from mediastudio.backends.local.extending import LocalModel, Report, Values
from mediastudio.backends.local.models.transcribe import whisper_downloads
from mediastudio.backends.text_models import LOCAL_CHECK


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from mediastudio.backends.local.whisper.takes import TakeSound, hear_takes

    takes = [TakeSound(Path(take["path"]), take["seconds"], take["language"]) for take in values["takes"]]
    heard = hear_takes(takes, values["size"], alone=values["alone"], scratch=folder, report=report)
    by_content = {take["content"]: each._asdict() for take, each in zip(values["takes"], heard, strict=True)}
    target = folder / "heard.json"
    target.write_text(json.dumps(by_content), encoding="utf-8")
    return [target]


MODEL = LocalModel(
    id=LOCAL_CHECK,
    name="Check",
    kind="text",
    category="audio-to-text",
    description="The words in each take of a script.",
    fields={
        "takes": {"type": "array", "description": "The path, content, seconds and language of each."},
        "size": {"type": "string", "description": "The size of Whisper."},
        "alone": {"type": "boolean", "description": "Whether to hear each by itself.", "default": False},
    },
    required=["takes", "size"],
    downloads=whisper_downloads,
    download_fields=["size"],
    run=run,
)
