"""`local/voice-blend`: samples of new voices, mixed from Kokoro's."""

import functools
from pathlib import Path
from typing import Any

from mediastudio.backends.local.kokoro import find_mix
from mediastudio.backends.local.speech import speak
from mediastudio.backends.mixes import mix_text, sample_mixes
from mediastudio.backends.protocol import Progress, Report, unreported


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    find = functools.partial(find_mix, values.get("voice_folders", ()), report)
    mixes = sample_mixes(values["voice_ids"], values["weights"], int(values["n"]))
    files = []
    for number, mix in enumerate(mixes):
        report(Progress(f"Sample {number + 1} of {len(mixes)}", number / len(mixes)))
        sample = {"voice_id": mix_text(mix), "text": values["text"], "speed": 1, "sentence_pause": 0.25}
        files.append(speak(sample, find, folder / f"{number}.wav", unreported))
    return files
