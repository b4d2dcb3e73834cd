"""`local/transcribe`: Whisper's words, with their speakers. The task kind `transcribe` prepares its input."""

import dataclasses
from pathlib import Path

from mediastudio.backends.local import hub_names
from mediastudio.backends.local.extending import LocalModel, NeededDownload, Report, Schema, Values
from mediastudio.backends.text_models import LOCAL_TRANSCRIBE
from mediastudio.errors import StudioError
from mediastudio.transcripts.transcript import ROUGH_LABELS_NOTE, Transcript, Word, numbered_speakers

TRANSLATED_NOTE = "Whisper translated this from {language}. Its times fit phrases, and not single words."
NO_FILLERS_NOTE = "Fillers cannot be kept in {language}, so most of them are left out."

FIELDS: dict[str, Schema] = {
    "media": {"type": "string", "description": "The recording or the video."},
    "track": {"type": "integer", "description": "Which of its sound tracks to hear."},
    "size": {"type": "string", "description": "The size of Whisper."},
    "language": {
        "type": "string",
        "description": "A code such as en. Left empty, it is detected.",
        "default": "",
    },
    "names": {"type": "array", "description": "Names whose spelling to favour.", "default": []},
    "verbatim": {"type": "boolean", "description": "Whether to keep fillers such as um.", "default": False},
    "translate": {"type": "boolean", "description": "Whether to write it in English.", "default": False},
    "diarize": {"type": "boolean", "description": "Whether to tell the speakers apart.", "default": True},
    "speakers": {"type": "integer", "description": "How many people speak, if that is known."},
    "typed": {"type": "array", "description": "For speech that we made: the passages that were typed."},
    "receipt": {
        "type": "string",
        "description": "The name of the file that gets the words as they are heard.",
    },
}


def whisper_downloads(values: Values) -> list[NeededDownload]:
    from mediastudio.backends.local.whisper.sizes import DEFAULT_SIZE, needed_downloads

    return needed_downloads(str(values["size"] or values["whisper_size"] or DEFAULT_SIZE).strip().lower())


def downloads(values: Values) -> list[NeededDownload]:
    if values["typed"]:
        return []
    tells_speakers_apart = values["diarize"] and values["speakers"] != 1
    speaker_models = _speaker_downloads(values["speaker_encoder"].strip()) if tells_speakers_apart else []
    return whisper_downloads(values) + speaker_models


def _speaker_downloads(chosen_encoder: str) -> list[NeededDownload]:
    from mediastudio.backends.local.hub import cached_file, cached_folder, on_disk

    encoder = chosen_encoder or hub_names.DEFAULT_ENCODER
    folder = cached_folder("/".join(encoder.split("/")[:2]))
    has_encoder = on_disk(encoder) or (folder and any(folder.rglob("*.onnx")))
    has_segmentation = cached_file(hub_names.SEGMENTATION_MODEL, hub_names.SEGMENTATION_FILE)
    size = 0 if has_segmentation else hub_names.SEGMENTATION_BYTES
    size += 0 if has_encoder or chosen_encoder else hub_names.DEFAULT_ENCODER_BYTES
    needed = [NeededDownload("the speaker models", size)] if size else []
    if chosen_encoder and not has_encoder:
        needed.append(NeededDownload(f"the speaker encoder {chosen_encoder}", None))
    return needed


def run(values: Values, folder: Path, report: Report) -> list[Path]:
    from mediastudio.transcripts.stored import packed

    if values["typed"]:
        from mediastudio.backends.local.alignment.typed_transcript import typed_transcript

        transcript = typed_transcript(Path(values["media"]), values["typed"], values["language"], report)
    else:
        transcript = _recognised(values, folder, report)
        if transcript.words and values["diarize"] and values["speakers"] != 1:
            transcript = _with_speakers(transcript, values, report)
    target = folder / "transcript"
    target.write_text(packed(transcript), encoding="utf-8")
    return [target]


def _recognised(values: Values, folder: Path, report: Report) -> Transcript:
    from mediastudio.backends.local.whisper.recogniser import recognise
    from mediastudio.transcripts.stored import packed_words

    words: list[Word] = []
    # The studio reads this file while it grows, to show the text as it is recognised.
    with (folder / values["receipt"]).open("w", encoding="utf-8", buffering=1) as so_far:

        def on_words(heard: list[Word]) -> None:
            words.extend(heard)
            so_far.write(packed_words(heard))

        recognition = recognise(
            Path(values["media"]),
            size=values["size"],
            language=values["language"],
            names=values["names"],
            on_words=on_words,
            report=report,
            track=values["track"],
            verbatim=values["verbatim"],
            translate=values["translate"],
        )
    if not words:
        return Transcript(duration=recognition.duration)
    return Transcript(
        words=tuple(words),
        speakers=numbered_speakers(1),
        language="en" if values["translate"] else recognition.language,
        duration=recognition.duration,
        is_verbatim=values["verbatim"],
        notes=_wording_notes(values, spoken=recognition.language),
    )


def _wording_notes(values: Values, spoken: str) -> tuple[str, ...]:
    from mediastudio.backends.local.whisper.fillers import HESITATIONS
    from mediastudio.backends.local.whisper.sizes import LANGUAGES

    if values["translate"] and spoken != "en":
        return (TRANSLATED_NOTE.format(language=LANGUAGES[spoken]),)
    if values["verbatim"] and spoken not in HESITATIONS:
        return (NO_FILLERS_NOTE.format(language=LANGUAGES[spoken]),)
    return ()


def _with_speakers(transcript: Transcript, values: Values, report: Report) -> Transcript:
    from mediastudio.backends.local.speakers.labelling import find_speakers
    from mediastudio.backends.local.speakers.words import label_words

    try:
        found = find_speakers(
            Path(values["media"]),
            count=values["speakers"],
            encoder=values["speaker_encoder"],
            report=report,
            track=values["track"],
        )
    except StudioError as error:  # The words may have taken an hour, and are worth having without names.
        note = f"The speakers are not told apart. {error.message}"
        return dataclasses.replace(transcript, notes=(*transcript.notes, note))
    words = tuple(label_words(transcript.words, found.spans))
    count = max(word.speaker for word in words) + 1
    return dataclasses.replace(
        transcript,
        words=words,
        speakers=numbered_speakers(count),
        notes=(*transcript.notes, ROUGH_LABELS_NOTE) if found.is_rough and count > 1 else transcript.notes,
    )


MODEL = LocalModel(
    id=LOCAL_TRANSCRIBE,
    name="Whisper",
    kind="text",
    category="audio-to-text",
    description="Timed words and their speakers, in 100 languages.",
    fields=FIELDS,
    required=["media", "receipt"],
    settings=["speaker_encoder"],
    downloads=downloads,
    download_fields=["size", "diarize", "speakers", "typed"],
    run=run,
)
