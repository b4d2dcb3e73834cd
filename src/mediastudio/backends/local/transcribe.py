"""`local/transcribe`: Whisper's words, with their speakers."""

import dataclasses
from pathlib import Path
from typing import Any

from mediastudio.backends.local.speakers.labelling import find_speakers, label_words
from mediastudio.backends.local.whisper.recogniser import recognise
from mediastudio.backends.protocol import Report
from mediastudio.errors import StudioError
from mediastudio.transcripts.stored import packed, packed_words
from mediastudio.transcripts.transcript import Transcript, Word, numbered_speakers

ROUGH = (
    "The speaker labels are rough, since no speaker encoder is at hand. "
    "Go online to download one, or choose one in Settings or with MEDIASTUDIO_SPEAKER_ENCODER."
)


def run(values: dict[str, Any], folder: Path, report: Report) -> list[Path]:
    transcript = _recognised(values, folder, report)
    if transcript.words and values.get("diarize", True) and values.get("speakers") != 1:
        transcript = _with_speakers(transcript, values, report)
    (target := folder / "transcript").write_text(packed(transcript), encoding="utf-8")
    return [target]


def _recognised(values: dict[str, Any], folder: Path, report: Report) -> Transcript:
    words: list[Word] = []
    media = Path(values["media"])
    hint = values.get("language", "")
    names = values.get("names", ())
    # The studio reads this file while it grows, to show the text as it is recognised.
    with (folder / values["receipt"]).open("w", encoding="utf-8", buffering=1) as so_far:

        def on_words(heard: list[Word]) -> None:
            words.extend(heard)
            so_far.write(packed_words(heard))

        language, duration = recognise(
            media, values["size"], hint, names, on_words, report, values.get("track")
        )
    return Transcript(tuple(words), numbered_speakers(bool(words)), language if words else "", duration)


def _with_speakers(transcript: Transcript, values: dict[str, Any], report: Report) -> Transcript:
    try:
        found = find_speakers(
            Path(values["media"]),
            values.get("speakers"),
            values["speaker_encoder"],
            report,
            values.get("track"),
        )
    except StudioError as error:  # The words may have taken an hour, and are worth having without names.
        return dataclasses.replace(transcript, notes=(f"The speakers are not told apart. {error.message}",))
    words = tuple(label_words(transcript.words, found.spans))
    speakers = numbered_speakers(max(word.speaker for word in words) + 1)
    return dataclasses.replace(
        transcript, words=words, speakers=speakers, notes=(ROUGH,) if found.is_rough else ()
    )
