"""Finding and downloading Piper's voices."""

import difflib
import json
import re
from pathlib import Path
from typing import Any

from mediastudio.backends.local.hub import cached_file, model_file
from mediastudio.backends.local.specs import SUGGESTED_VOICES
from mediastudio.backends.models import Voice
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError

REPO = "rhasspy/piper-voices"
_VOICE_ID = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_QUALITIES = ("medium", "high", "low", "x_low")


def voice_files(voice: str, report: Report) -> tuple[Path, Path]:
    """The model and its configuration, for a full id or just a name such as `john`."""
    if not is_downloaded(voice):
        try:
            voice = _look_up(voice, report)
        except StudioError as error:
            # Without the list a full id can still be tried, and its failure names the voice.
            if error.code != "model_unavailable" or not _file_name(voice):
                raise
    name, label = str(_file_name(voice)), f"the voice {voice}"
    return model_file(REPO, name, label, report), model_file(REPO, f"{name}.json", label, report)


def listing() -> list[Voice]:
    """Those on this computer first. Offline, the suggested ones stand in for the whole list."""
    try:
        known = _known(lambda _progress: None)
    except StudioError:
        known = {voice: {} for voice in SUGGESTED_VOICES}
    voices = [_voice(match, row) for key, row in known.items() if (match := _VOICE_ID.fullmatch(key))]
    return sorted(
        voices, key=lambda voice: ("downloaded" not in voice.tags, voice.id not in SUGGESTED_VOICES)
    )


def _voice(match: re.Match[str], row: dict[str, Any]) -> Voice:
    voice_id, (locale, language, name, quality) = match[0], match.groups()
    place = row.get("language", {})
    about = f"{place.get('name_english', language)} ({place.get('country_english', locale[-2:])})"
    tags = ("piper", "downloaded" if is_downloaded(voice_id) else "downloads on first use")
    tongues = (language, locale.replace("_", "-"))
    return Voice(voice_id, name, f"{about}, {quality} quality", tongues, tags, "local/speech/piper")


def _known(report: Report) -> dict[str, dict[str, Any]]:
    return dict(json.loads(model_file(REPO, "voices.json", "the list of voices", report).read_bytes()))


def is_downloaded(voice: str) -> bool:
    return bool((name := _file_name(voice)) and cached_file(REPO, name))


def _file_name(voice: str) -> str | None:
    match = _VOICE_ID.fullmatch(voice)
    return f"{match[2]}/{match[1]}/{match[3]}/{match[4]}/{voice}.onnx" if match else None


def _look_up(voice: str, report: Report) -> str:
    known = _known(report)
    wanted = voice.strip().casefold()
    matches = [key for key, row in known.items() if wanted in (key.casefold(), row["name"].casefold())]
    if matches:
        return str(min(matches, key=lambda key: _QUALITIES.index(known[key]["quality"])))
    close = difflib.get_close_matches(voice, known, cutoff=0.4)
    hint = f"Did you mean {' or '.join(close)}?" if close else f"Its voices are at huggingface.co/{REPO}."
    raise StudioError("voice_not_found", f"Piper has no voice “{voice}”. {hint}")
